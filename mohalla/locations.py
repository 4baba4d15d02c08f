"""Where this copy of Mohalla lies."""

from os import PathLike
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
Folder = str | PathLike[str]


def is_installed() -> bool:
    """From a wheel, and so with no checkout to be the default town."""
    return (CHECKOUT / "mohalla" / "towns").is_dir()
