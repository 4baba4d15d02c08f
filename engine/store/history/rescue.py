"""Notices that history.db has been deleted or replaced under a running town, and saves the one that is still open."""

import sqlite3
from pathlib import Path

from engine.errors import TownError
from engine.store.history import backup, connections
from engine.store.history.database import explained
from engine.store.history.packing import FILE
from engine.store.text_files import textfile
from engine.store.text_files.paths import inside


class LossWatcher:
    def __init__(self, root: Path, database: sqlite3.Connection) -> None:
        self._root, self._database, self._path = root, database, inside(root, FILE).resolve()
        database.execute("SELECT 1 FROM states LIMIT 1").fetchall()  # A first read makes the log.
        self._opened = self._identities()
        self.loss = ""
        """The message about a lost history.db. Once it is set, nothing more may be committed."""

    def look(self) -> str:
        if not self.loss and (found := self._identities()) != self._opened:
            self.loss = self._save(is_replaced=found[0] not in (None, self._opened[0]))
        return self.loss

    def _identities(self) -> list[int | None]:
        signatures = map(textfile.signature, (self._path, connections.beside(self._path, "wal")))
        return [signature[2] if signature else None for signature in signatures]

    def _save(self, *, is_replaced: bool) -> str:
        target = backup.vacant(self._root, "_rescued") / FILE if is_replaced else self._path
        part = connections.beside(target, "rescued")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            part.unlink(missing_ok=True)
            with explained():
                connections.save_copy(self._database, part.resolve())
            # They belong to the open database, and would damage any other.
            for side in ("wal", "shm"):
                connections.beside(self._path, side).unlink(missing_ok=True)
            part.replace(target)
        except OSError as error:
            raise TownError(
                f"{FILE} was removed while the town ran, and {target} cannot be written ({error.strerror})."
            ) from error
        if is_replaced:
            return f"{FILE} was replaced while the town ran. The history that was running is saved, whole, as {target}."
        return (
            f"{FILE}, or its log, was deleted while the town ran. It has been put back, whole. Start again to go on, "
            "or start afresh with --reset."
        )
