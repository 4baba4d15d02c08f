"""The replies that an experiment has had, kept beside its results so that none is paid for twice."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from engine.errors import TownError
from engine.state.records import Reply


class ReplyCache:
    """The replies for one `seed`. Any number of processes may share the file."""

    def __init__(self, path: Path, seed: int) -> None:
        self.unusable: set[str] = set()
        self._path, self._seed = path, seed

    def find(self, asking: str) -> Reply | None:
        rows = self._run("SELECT json FROM replies WHERE seed = ? AND asking = ?", asking)
        return Reply.model_validate_json(rows[0][0]) if rows else None

    def keep(self, asking: str, reply: Reply) -> Reply:
        """Stores a reply, and returns the one that counts: the first, if two processes asked the same at once."""
        self._run("INSERT OR IGNORE INTO replies VALUES (?, ?, ?)", asking, reply.model_dump_json())
        return self.find(asking) or reply

    def forget_the_unusable(self) -> None:
        """Removes the replies that could not be used, so that a model which has been fixed is asked again."""
        for asking in self.unusable:
            self._run("DELETE FROM replies WHERE seed = ? AND asking = ?", asking)

    def _run(self, query: str, *values: str) -> list[Any]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, isolation_level=None, timeout=30)) as database:
                database.execute("PRAGMA synchronous = NORMAL")
                database.execute("CREATE TABLE IF NOT EXISTS replies (seed, asking, json, PRIMARY KEY (seed, asking))")
                return database.execute(query, (self._seed, *values)).fetchall()
        except (sqlite3.Error, OSError) as error:
            raise TownError(
                f"{self._path}: replies cannot be kept ({error}). Free some space, or remove it."
            ) from error
