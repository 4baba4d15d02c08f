"""Every version of memory.md and goals.md that a resident wrote, by which their lines are told from a person's."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.store.history.packing import pack, to_json, unpack


@dataclass(frozen=True)
class Version:
    own: Sequence[str] = ()
    persons: Sequence[str] = ()
    missing: Sequence[str] = ()
    """The resident's lines that were gone from the file by then. They count again if they come back, as by an undo."""
    is_written: bool = True
    """Whether it has reached the file."""


def add(database: sqlite3.Connection, file: str, tick: int, version: Version) -> None:
    body = pack(to_json([version.own, version.persons, version.missing]))
    database.execute("INSERT INTO rewrites VALUES (NULL, ?, ?, ?, ?)", (file, tick, version.is_written, body))


def mark_written(database: sqlite3.Connection, file: str) -> None:
    """Records that the newest version is in the file, and that any older unwritten ones never will be."""
    newest = "(SELECT max(id) FROM rewrites WHERE path = ?1)"
    database.execute(f"UPDATE rewrites SET written = nullif(id = {newest}, 0) WHERE path = ?1 AND NOT written", (file,))


def unwritten(database: sqlite3.Connection) -> list[str]:
    return [file for (file,) in database.execute("SELECT DISTINCT path FROM rewrites WHERE NOT written")]


def versions(database: sqlite3.Connection, file: str, until: int | None = None) -> Iterator[Version]:
    """A file's versions, the newest first. `until` is for a file that was restored to that tick."""
    query = "SELECT written, body FROM rewrites WHERE path = ? AND tick <= coalesce(?, tick) ORDER BY id DESC"
    for written, body in database.execute(query, (file, until)):
        own, persons, missing = json.loads(unpack(body))
        yield Version(own, persons, missing, bool(written) or until is not None)


def sort_out(lines: Sequence[str], newest_first: Iterator[Version]) -> tuple[list[str], list[str]]:
    """The person's lines in a file, and the resident's present lines without those that the person struck out.

    An editor may save a version that it opened long ago. So the file is compared with the version that it shares most
    with, and only the difference is the person's doing.
    """
    newest = base = next(newest_first, Version())
    present = {line.rstrip() for line in lines} - {"", *newest.persons}
    if not (newest.is_written and present <= {*newest.own}):
        known = [newest, *newest_first, Version()]
        last_written = next(version for version in known if version.is_written)
        base = max(known, key=lambda it: (len(present & {*it.own}), it is last_written, it.is_written, -len(it.own)))
    struck, residents = {*base.own} - present, present & {*base.own, *newest.own, *newest.missing}
    own = [line for line in newest.missing if line in present] + [line for line in newest.own if line not in struck]
    return [line for line in lines if line.rstrip() not in residents], list(dict.fromkeys(own))
