"""The typefaces. Hind has the rupee sign and Devanagari, and Fira Sans has Cyrillic and Greek."""

import unicodedata
from importlib.resources import files
from pathlib import Path
from typing import Literal

Face = Literal["Hind", "Fira Sans", "PT Serif"]
FAMILY: Face = "Hind"
_FILES: dict[Face, tuple[str, str]] = {
    "Hind": ("fontpkg_hind", "Hind"),
    "Fira Sans": ("fontpkg_fira_sans", "FiraSans"),
    "PT Serif": ("fontpkg_pt_serif", "PT_Serif-Web"),
}


def font_file(weight: Literal["Regular", "Medium", "SemiBold", "Bold"], face: Face = FAMILY) -> Path:
    package, stem = _FILES[face]
    return Path(str(files(package))) / "files" / f"{stem}-{weight}.ttf"


def face_for(words: str, wanted: Face = FAMILY) -> Face:
    """Returns the wanted typeface, or another if that lacks the script that the words are in."""
    if words.isascii():
        return wanted
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in words}
    if "DEVANAGARI" in scripts or "₹" in words:
        return "Hind"
    is_vietnamese = any("\u1ea0" <= letter <= "\u1ef9" or letter in "ƠơƯư" for letter in words)
    if "GREEK" in scripts or is_vietnamese or ("CYRILLIC" in scripts and wanted == "Hind"):
        return "Fira Sans"
    return wanted


def is_beyond_ours(words: str) -> bool:
    """Whether the words use a script that our typefaces lack, and so need the system's fonts."""
    return any(letter >= "\u0530" and not "\u0900" <= letter <= "\u097f" and letter not in "₹…’" for letter in words)
