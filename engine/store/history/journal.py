"""Stores a town's outside inputs, and the texts that inputs and prompts share."""

import hashlib
import sqlite3

from engine.state.records import Input
from engine.store.history.packing import pack, to_json


def add(database: sqlite3.Connection, tick: int, day: int, outside: Input) -> None:
    content = None if outside.content is None else text_id(database, day, outside.content)
    row = (tick, outside.turn, outside.kind, to_json(outside.data), content)
    database.execute("INSERT INTO journal (tick, turn, kind, json, content) VALUES (?, ?, ?, ?, ?)", row)
    if outside.kind == "file":
        set_digest(database, outside.data["path"], outside.data["digest"])


def set_digest(database: sqlite3.Connection, file: str, digest: str) -> None:
    """Records what a file holds, so that a person's edit is noticed."""
    database.execute("INSERT OR REPLACE INTO files (path, digest) VALUES (?, ?)", (file, digest))


def text_id(database: sqlite3.Connection, day: int, text: str) -> int | None:
    """Stores a text unless it is there already. Pruning keeps it until the last `day` that used it is pruned."""
    digest = int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8], signed=True)
    row = database.execute("SELECT id, last_day FROM texts WHERE digest = ?", (digest,)).fetchone()
    if row is None:
        return database.execute("INSERT INTO texts VALUES (NULL, ?, ?, ?)", (digest, day, pack(text))).lastrowid
    if row[1] < day:
        database.execute("UPDATE texts SET last_day = ? WHERE id = ?", (day, row[0]))
    return int(row[0])
