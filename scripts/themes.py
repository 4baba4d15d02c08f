"""Draws docs/images/themes.png: one map of names and kinds, in three themes.

python -m scripts.themes
"""

import json
import tempfile
from pathlib import Path

from PIL import Image

from engine.store.authored.folder import TownFolder
from viewer.stage.postcard import postcard

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "images" / "themes.png"
KINDS = ("cottage", "pub", "church", "shop", "harbour", "school")
NAMES = {
    "coast": ("Rowan Cottage", "The Anchor", "The Old Kirk", "Post Office", "The Harbour", "Village School"),
    "mediterranean": ("Casa Azul", "Bar Paloma", "San Telmo", "La Tienda", "El Puerto", "Escuela"),
    "modern": ("12 Elm Road", "The Crown", "St Mark's", "Corner Store", "The Marina", "Elm Primary"),
}
AGES, WIDTH = (44, 9, 71, 35, 28, 15), 600


def drawn(theme: str, root: Path) -> Image.Image:
    places = dict(zip(NAMES[theme], KINDS, strict=True))
    files = {"world/town.toml": f'theme = "{theme}"', "world/map.json": json.dumps({"locations": places})}
    for number, (place, age) in enumerate(zip(places, AGES, strict=True)):
        files[f"agents/{theme}{number}/soul.md"] = f"---\nage: {age}\nhome: {place}\n---\nYou live here."
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    picture = postcard(TownFolder(root).blueprint(), root)
    return picture.resize((WIDTH, WIDTH * picture.height // picture.width), Image.Resampling.LANCZOS)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pictures = [drawn(theme, Path(scratch) / theme) for theme in NAMES]
    height = min(picture.height for picture in pictures)
    sheet = Image.new("RGB", (sum(picture.width + 8 for picture in pictures) - 8, height), "white")
    for index, picture in enumerate(pictures):
        sheet.paste(picture, (index * (picture.width + 8), height - picture.height))
    sheet.point(lambda level: level // 6 * 6).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
