"""Reads a character card of version 1, 2 or 3, from JSON or from a PNG's text."""

import base64
import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image, PngImagePlugin, UnidentifiedImageError
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, model_validator

from engine.errors import TownError
from engine.store import textfile

SUFFIXES = (".json", ".png", ".apng", ".charx", ".webp", ".jpg", ".jpeg")
"""What makes an argument a card and not a name. Only the first three can be read."""
MAX_BYTES = 20_000_000
MOST_PIXELS = 25_000_000
PORTRAIT_PIXELS = 768
_SPECS = ("chara_card_v2", "chara_card_v3")
_AGAIN = "Export it again from the program that made it."


class _Part(BaseModel):
    """The specification has unknown fields ignored. Many editors write null for what is empty."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, raw: Any) -> Any:
        return {key: value for key, value in raw.items() if value is not None} if isinstance(raw, dict) else raw


class Lore(_Part):
    content: str = ""
    enabled: bool = True
    constant: bool = False


class Book(_Part):
    entries: list[Lore] | dict[str, Lore] = []


class Asset(_Part):
    type: str = ""
    name: str = ""
    uri: str = ""


def _also(*names: str) -> Any:
    return Field("", validation_alias=AliasChoices(*names))


class Character(_Part):
    name: str = _also("name", "char_name")
    nickname: str = ""
    description: str = _also("description", "char_persona")
    personality: str = ""
    scenario: str = _also("scenario", "world_scenario")
    first_mes: str = _also("first_mes", "char_greeting")
    mes_example: str = _also("mes_example", "example_dialogue")
    system_prompt: str = ""
    post_history_instructions: str = ""
    alternate_greetings: list[str] = []
    group_only_greetings: list[str] = []
    creator: str = ""
    creator_notes: str = ""
    character_book: Book = Book()
    assets: list[Asset] = []
    extensions: Any = None


@dataclass(frozen=True)
class Card:
    character: Character
    portrait: bytes | None
    """A PNG with nothing in it but the picture."""
    notes: list[str]


def read_card(path: Path) -> Card:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TownError(f"{path}: cannot be read ({error.strerror}). Give the path of a character card.") from error
    if len(data) > MAX_BYTES:
        raise TownError(f"{path}: it is over {MAX_BYTES // 10**6} MB, the limit for a card. Export a smaller one.")
    portrait, notes = None, []
    if data.startswith(b"\x89PNG"):
        portrait, data = _from_png(data, path)
    elif data.startswith((b"PK", b"RIFF", b"\xff\xd8")):
        raise TownError(f"{path}: only cards in JSON or PNG can be read. Export it as one of those.")
    raw = _parsed(data, path)
    if ("spec" in raw and str(raw["spec"]) not in _SPECS) or str(raw.get("spec_version", "3.0")) > "3.0":
        notes.append("It is of a version later than 3, or of another kind, so some of it may not have been understood.")
    try:
        character = Character.model_validate(raw["data"] if "data" in raw and "spec" in raw else raw.get("data", raw))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "data"
        raise TownError(f"{path}: the card is damaged ({where}: {fault['msg']}). {_AGAIN}") from error
    return Card(character, _icon(character, notes, has_one=bool(portrait)) or portrait, notes)


def _from_png(data: bytes, path: Path) -> tuple[bytes, bytes]:
    try:
        with _opened(data) as image:
            assert isinstance(image, PngImagePlugin.PngImageFile)
            texts, portrait = {key.casefold(): text for key, text in image.text.items()}, _portrait(image)
        if text := texts.get("ccv3") or texts.get("chara"):
            return portrait, base64.b64decode(text + "==")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = "it is not a whole PNG" if isinstance(error, UnidentifiedImageError) else error
        raise TownError(f"{path}: the card is damaged or too large ({cause}). {_AGAIN}") from error
    raise TownError(
        f"{path}: it is a picture with no card in it. Chat programs and picture editors strip cards out, so get the "
        "original file. To use it as a portrait, put it beside the resident's folder, under the same name."
    )


def _parsed(data: bytes, path: Path) -> dict[str, Any]:
    try:
        raw = json.loads(textfile.decode(data).text, strict=False)
    except (ValueError, RecursionError) as error:
        raise TownError(f"{path}: the card is damaged, as it is not valid JSON ({error}). {_AGAIN}") from error
    if not isinstance(raw, dict):
        raise TownError(f"{path}: it is not a character card, which is one JSON object with a name and a description.")
    return raw


def _icon(character: Character, notes: list[str], *, has_one: bool) -> bytes | None:
    """Version 3 may carry its picture as an asset. One at an address is never fetched."""
    icons = sorted((asset for asset in character.assets if asset.type == "icon"), key=lambda icon: icon.name != "main")
    if icons and icons[0].uri.startswith("data:"):
        try:
            with _opened(base64.b64decode(icons[0].uri.partition(",")[2])) as image:
                return _portrait(image)
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            notes.append("Its icon is damaged or too large, and is left out.")
    elif icons and icons[0].uri != "ccdefault:" and not has_one:
        notes.append("Its picture is not in the file, and is not fetched.")
    return None


def _opened(data: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
    if image.width * image.height > MOST_PIXELS:
        raise ValueError(f"its picture is {image.width} by {image.height}; the limit is {MOST_PIXELS:,} pixels")
    return image


def _portrait(image: Image.Image) -> bytes:
    picture, saved = image.convert("RGBA"), io.BytesIO()
    picture.thumbnail((PORTRAIT_PIXELS, PORTRAIT_PIXELS))
    picture.save(saved, "PNG")
    return saved.getvalue()
