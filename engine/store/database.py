"""Opens history.db, and holds its format stamp."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from engine.errors import TownError

FORMAT = 1
FILE = "world/history.db"
# Most entries are too short to compress by themselves. This is part of the format: changing it loses every town.
_COMMON_TEXT = b" ".join(files(__package__).joinpath("common_text.txt").read_bytes().split())
_DAMAGED = "Put back a copy of it, or start afresh with --reset, which keeps this one under backups/."


def refuse_newer(file: str, found: int) -> None:
    if found > FORMAT:
        raise TownError(
            f"{file}: this town is in format {found}, and this Mohalla reads up to format {FORMAT}. "
            "Upgrade Mohalla to open it. Nothing was changed."
        )


def open_for_writing(root: Path) -> sqlite3.Connection:
    with explained():
        database = sqlite3.connect(
            (root / FILE).resolve().as_uri(), uri=True, isolation_level=None, check_same_thread=False, timeout=30
        )
        try:
            found = _format(database)
            database.execute("PRAGMA journal_mode = WAL")
            # A killed process loses nothing. A power cut may lose the last ticks, but never part of one.
            database.execute("PRAGMA synchronous = NORMAL")
            if not found:
                schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
                database.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT;")
        except BaseException:
            database.close()
            raise
    return database


def open_for_reading(root: Path) -> sqlite3.Connection | None:
    """None for a town that has not begun. It takes no lock, and a running town is not held up."""
    path = (root / FILE).resolve()
    if not path.exists():
        return None
    with explained():
        database = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, isolation_level=None, check_same_thread=False)
        try:
            if _format(database) and database.execute("SELECT 1 FROM states LIMIT 1").fetchone():
                return database
        except BaseException:
            database.close()
            raise
    database.close()
    return None


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    with explained():
        database.execute("BEGIN IMMEDIATE")
        try:
            yield
            database.execute("COMMIT")
        finally:
            if database.in_transaction:
                database.execute("ROLLBACK")


@contextmanager
def explained() -> Iterator[None]:
    """Puts SQLite's trouble with the file or the disk in a user's words."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_BUSY")):
            mend = (
                "Free some disk space, check that the folder is writable, and start again. No committed tick is lost."
            )
            raise TownError(f"{FILE}: cannot be written ({error}). {mend}") from error
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise TownError(f"{FILE}: it is damaged ({error}). {_DAMAGED}") from error
        raise


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def pack(text: str) -> bytes:
    packer = zlib.compressobj(zdict=_COMMON_TEXT)
    return packer.compress(text.encode(errors="replace")) + packer.flush()


def unpack(body: bytes) -> str:
    try:
        unpacker = zlib.decompressobj(zdict=_COMMON_TEXT)
        text = unpacker.decompress(body)
        if not unpacker.eof:
            raise zlib.error("an entry is cut short")
        return text.decode()
    except zlib.error as error:
        raise TownError(f"{FILE}: it is damaged ({error}). {_DAMAGED}") from error


def _format(database: sqlite3.Connection) -> int:
    found: int = database.execute("PRAGMA user_version").fetchone()[0]
    refuse_newer(FILE, found)
    return found
