"""Reads a portrait that someone has put beside a resident's folder."""

from pathlib import Path

from PIL import Image, ImageOps

from engine.store.text_files.paths import is_inside
from viewer.art.drawing.palette import CREAM

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
FORMATS = ("PNG", "JPEG", "WEBP")
MOST_PIXELS = 64_000_000


def portrait_files(root: Path, resident: str) -> list[Path]:
    files = [f"agents/{resident}{suffix}" for suffix in SUFFIXES]
    return [root / file for file in files if (root / file).is_file() and is_inside(root, file)]


def portrait_dates(root: Path) -> dict[str, int]:
    """The time at which each portrait file was changed, to notice one being added, replaced or removed."""
    try:
        return {path.name: path.stat().st_mtime_ns for path in (root / "agents").iterdir() if path.suffix in SUFFIXES}
    except OSError:
        return {}


def read_portrait(files: list[Path], side: int) -> Image.Image | None:
    """Reads the first readable file, and crops it to a square near the top, where a tall picture's face usually is."""
    for path in files:
        try:
            with Image.open(path, formats=FORMATS) as opened:
                if opened.width * opened.height > MOST_PIXELS:
                    continue
                opened.draft("RGB", (side, side))
                upright = (ImageOps.exif_transpose(opened) or opened).convert("RGBA")
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            continue
        square = ImageOps.fit(upright, (side, side), Image.Resampling.LANCZOS, centering=(0.5, 0.25))
        return Image.alpha_composite(Image.new("RGBA", square.size, CREAM), square)
    return None
