"""The replies that an experiment has had, kept beside its results so that none is paid for twice."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from engine.errors import TownError
from engine.state.records import Reply


class ReplyBook:
    """One `mind` is a seed with the model's settings. Any number of processes may share the file."""

    def __init__(self, path: Path, mind: str) -> None:
        self._path, self._mind = path, mind

    def find(self, asking: str) -> Reply | None:
        rows = self._run("SELECT json FROM replies WHERE mind = ? AND asking = ?", asking)
        return Reply.model_validate_json(rows[0][0]) if rows else None

    def keep(self, asking: str, reply: Reply) -> Reply:
        """Returns the one that counts, which is another's if they asked the same at the same time and were first."""
        self._run("INSERT OR IGNORE INTO replies VALUES (?, ?, ?)", asking, reply.model_dump_json())
        return self.find(asking) or reply

    def forget(self) -> None:
        self._run("DELETE FROM replies WHERE mind = ?")

    def _run(self, query: str, *values: str) -> list[Any]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, isolation_level=None, timeout=30)) as database:
                database.execute("PRAGMA synchronous = NORMAL")
                database.execute("CREATE TABLE IF NOT EXISTS replies (mind, asking, json, PRIMARY KEY (mind, asking))")
                return database.execute(query, (self._mind, *values)).fetchall()
        except (sqlite3.Error, OSError) as error:
            raise TownError(
                f"{self._path}: replies cannot be kept ({error}). Free some space, or remove it."
            ) from error
