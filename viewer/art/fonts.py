"""Hind, which has the rupee sign and Devanagari, for the signs and for both viewers."""

from importlib.resources import files
from pathlib import Path
from typing import Literal

FAMILY = "Hind"


def font_file(weight: Literal["Regular", "Medium", "SemiBold", "Bold"]) -> Path:
    return Path(str(files("fontpkg_hind"))) / "files" / f"{FAMILY}-{weight}.ttf"
