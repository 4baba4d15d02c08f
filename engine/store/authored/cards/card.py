"""Reads a character card of version 1, 2 or 3, from JSON, a PNG's text or a CHARX archive."""

import base64
import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from PIL import Image, PngImagePlugin, UnidentifiedImageError
from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from engine.errors import TownError
from engine.store.text_files import textfile

SUFFIXES = (".json", ".png", ".apng", ".charx", ".webp", ".jpg", ".jpeg")
"""The endings that mark an argument as a card and not a name. A WebP, or a JPEG with no CHARX, is then refused."""
MAX_BYTES = 20_000_000
"""The limit for a card, and for each file that is unpacked from a CHARX."""
MAX_CHARX_BYTES, MOST_CHARX_FILES = 100_000_000, 10_000
MOST_PIXELS = 25_000_000
PORTRAIT_PIXELS = 768
_SPECS = ("chara_card_v2", "chara_card_v3")
_AGAIN = "Export it again from the program that made it."
_EMBEDDED = "embeded://"
"""The misspelling is the specification's own."""
_BAD_PICTURE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)
_Rank = Annotated[float, BeforeValidator(lambda value: value if isinstance(value, int | float) else 0)]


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
    priority: _Rank = 0
    insertion_order: _Rank = 0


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
            data = file.read(MAX_CHARX_BYTES + 1)
    except OSError as error:
        raise TownError(f"{path}: cannot be read ({error.strerror}). Give the path of a character card.") from error
    is_charx = data.startswith(b"PK") or (data.startswith(b"\xff\xd8") and b"PK\x05\x06" in data[-66_000:])
    if len(data) > (limit := MAX_CHARX_BYTES if is_charx else MAX_BYTES):
        raise TownError(f"{path}: it is over {limit // 10**6} MB, the limit for a card. Export a smaller one.")
    portrait, charx, notes = None, None, []
    if is_charx:
        charx, data = _from_charx(data, path)
    elif data.startswith(b"\x89PNG"):
        portrait, data = _from_png(data, path)
    elif data.startswith((b"RIFF", b"\xff\xd8")):
        raise TownError(f"{path}: only cards in JSON, PNG or CHARX can be read. Export it as one of those.")
    raw = _parsed(data, path)
    if ("spec" in raw and str(raw["spec"]) not in _SPECS) or str(raw.get("spec_version", "3.0")) > "3.0":
        notes.append("It is of a version later than 3, or of another kind, so some of it may not have been understood.")
    try:
        character = Character.model_validate(raw["data"] if "data" in raw and "spec" in raw else raw.get("data", raw))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "data"
        raise TownError(f"{path}: the card is damaged ({where}: {fault['msg']}). {_AGAIN}") from error
    return Card(character, _icon(character, notes, charx, has_one=bool(portrait)) or portrait, notes)


def _from_png(data: bytes, path: Path) -> tuple[bytes, bytes]:
    try:
        with _opened(data) as image:
            assert isinstance(image, PngImagePlugin.PngImageFile)
            texts, portrait = {key.casefold(): text for key, text in image.text.items()}, _portrait(image)
        if text := texts.get("ccv3") or texts.get("chara"):
            return portrait, base64.b64decode(text + "==")
    except _BAD_PICTURE as error:
        cause = "it is not a whole PNG" if isinstance(error, UnidentifiedImageError) else error
        raise TownError(f"{path}: the card is damaged or too large ({cause}). {_AGAIN}") from error
    raise TownError(
        f"{path}: it is a picture with no card in it. Chat programs and picture editors strip cards out, so get the "
        "original file. To use it as a portrait, put it beside the resident's folder, under the same name."
    )


def _from_charx(data: bytes, path: Path) -> tuple[zipfile.ZipFile, bytes]:
    """Returns the archive and its card.json. Nothing is unpacked to the disk."""
    # Opening an archive reads its whole list of files, so the marks of that list's entries are counted first.
    if data.count(b"PK\x01\x02") > MOST_CHARX_FILES:
        raise TownError(f"{path}: it holds over {MOST_CHARX_FILES:,} files, the limit for a card. Export it as a PNG.")
    try:
        charx = zipfile.ZipFile(io.BytesIO(data))
        return charx, _unpacked(charx, "card.json")
    except KeyError:
        raise TownError(f"{path}: it is a zip with no card.json at its top, so it is not a CHARX card.") from None
    except _BAD_ZIP as error:
        raise TownError(f"{path}: the card is damaged or too large ({error}). {_AGAIN}") from error


def _unpacked(charx: zipfile.ZipFile, name: str) -> bytes:
    entry = charx.getinfo(name)
    if entry.flag_bits & 1:
        raise ValueError(f"{name} needs a password")
    # zipfile unpacks the other methods with no bound on memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is not packed with the usual method, deflate")
    if entry.file_size > MAX_BYTES:
        raise ValueError(f"{name} unpacks to over {MAX_BYTES // 10**6} MB")
    with charx.open(entry) as file:
        return file.read(MAX_BYTES)


def _parsed(data: bytes, path: Path) -> dict[str, Any]:
    try:
        raw = json.loads(textfile.decode(data, "its text").text, strict=False)
    except (ValueError, RecursionError, TownError) as error:
        raise TownError(f"{path}: the card is damaged, as it is not valid JSON ({error}). {_AGAIN}") from error
    if not isinstance(raw, dict):
        raise TownError(f"{path}: it is not a character card, which is one JSON object with a name and a description.")
    return raw


def _icon(character: Character, notes: list[str], charx: zipfile.ZipFile | None, *, has_one: bool) -> bytes | None:
    """The portrait that a version 3 card carries as an asset. One at a web address is never fetched."""
    icons = sorted((asset for asset in character.assets if asset.type == "icon"), key=lambda icon: icon.name != "main")
    uri = icons[0].uri if icons else "ccdefault:"
    try:
        if charx and uri.startswith(_EMBEDDED):
            data = _unpacked(charx, uri.removeprefix(_EMBEDDED))
        else:
            data = base64.b64decode(uri.partition(",")[2]) if uri.startswith("data:") else b""
        if data:
            with _opened(data) as image:
                return _portrait(image)
    except (KeyError, *_BAD_PICTURE, *_BAD_ZIP):
        notes.append("Its icon is missing, damaged or too large, and is left out.")
        return None
    if uri != "ccdefault:" and not has_one:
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
