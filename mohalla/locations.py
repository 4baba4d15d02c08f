"""Finds where this copy of Mohalla is installed."""

from os import PathLike
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
Folder = str | PathLike[str]


def is_installed() -> bool:
    """Whether Mohalla was installed from a wheel, in which case there is no checkout to be the default town."""
    return (CHECKOUT / "mohalla" / "towns").is_dir()
