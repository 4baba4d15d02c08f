"""How text and JSON are kept in history.db."""

import json
import zlib
from importlib.resources import files
from typing import Any

import pydantic_core

from engine.errors import TownError

FILE = "world/history.db"
MAX_ENTRY_BYTES = 500_000_000
EVENT = "id, tick, type, json"
"""The columns that `event_json` takes."""
_SMALL_TABLES = 5
"""zlib's memory level. Clearing its usual, larger tables takes longer than packing a short entry."""
# Most entries are too short to compress by themselves. This is part of the format: changing it loses every town.
_COMMON_TEXT = b" ".join(files(__package__).joinpath("common_text.txt").read_bytes().split())
_PRIMED = zlib.compressobj(memLevel=_SMALL_TABLES, zdict=_COMMON_TEXT)


def damaged(cause: object) -> TownError:
    fix = "Put back a copy of it, or start afresh with --reset, which keeps this one under backups/."
    return TownError(f"{FILE}: it is damaged ({cause}). {fix}")


def to_json(value: Any) -> str:
    try:
        return pydantic_core.to_json(value).decode()
    except pydantic_core.PydanticSerializationError:
        # It is three times as fast, but refuses a text with half of a surrogate pair.
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def event_json(event: int, tick: int, event_type: str, rest: str) -> str:
    """A whole event. Its stored JSON need not repeat what has a column of its own."""
    return f'{{"id":{event},"tick":{tick},"type":"{event_type}",{rest[1:]}'


def pack(text: str) -> bytes:
    packer = _PRIMED.copy()
    return packer.compress(text.encode(errors="replace")) + packer.flush()


def unpack_json(body: bytes) -> Any:
    return pydantic_core.from_json(unpack(body))


def unpack(body: bytes) -> str:
    try:
        unpacker = zlib.decompressobj(zdict=_COMMON_TEXT)
        text = unpacker.decompress(body, MAX_ENTRY_BYTES)
        if not unpacker.eof:
            raise zlib.error("an entry is cut short, or far too long")
        return text.decode()
    except zlib.error as error:
        raise damaged(error) from error
