"""Opens history.db in the current format, whichever it was stored in."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.resources import files
from pathlib import Path

from engine.errors import TownError
from engine.store.history import backup, connections, migrations
from engine.store.history.packing import FILE, damaged
from engine.store.text_files import textfile
from engine.store.text_files.paths import inside

FORMAT = len(migrations.STEPS) + 1
# A process shares one index of a database's log. A writer that opened during a look would find it read-only.
_OPENING = threading.Lock()


def refuse_newer(file: str, found: int) -> None:
    if found > FORMAT:
        raise TownError(
            f"{file}: this town is in format {found}, and this Mohalla reads up to format {FORMAT}. "
            "Upgrade Mohalla to open it. Nothing was changed."
        )


def open_for_writing(root: Path, tell: Callable[[str], None] = lambda notice: None) -> sqlite3.Connection:
    """An old town is copied to backups/ and then brought up to date. The caller holds the town's lock."""
    with explained(), ExitStack() as undo:
        with _OPENING:
            database = undo.enter_context(closing(connections.connect(_located(root))))
            found = _format(database)
            # Only a new database takes this. With the usual 4096, more of each page is left unfilled.
            database.execute("PRAGMA page_size = 8192")
            database.execute("PRAGMA journal_mode = WAL")
        if not found:
            schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
            database.executescript(f"BEGIN; {schema}")
            migrations.take_steps(database, 1)
            database.execute("COMMIT")
        elif found < FORMAT:
            with backup.before_migration(root, database, found) as copy, transaction(database):
                # Before the commit, so that a kill cannot leave a migrated town without them.
                for file, text in migrations.take_steps(database, found).items():
                    _add_file(root, file, text)
            tell(f"This town was in format {found}, and is now in format {FORMAT}. The town as it was is in {copy}.")
        # A killed process loses nothing. A power cut may lose the last ticks, but never part of one.
        database.execute("PRAGMA synchronous = NORMAL")
        undo.pop_all()
    return database


def open_for_reading(root: Path, *, even_if_empty: bool = False) -> sqlite3.Connection | None:
    """Returns None for a town that has not begun. It takes no lock, and migrates only a private copy of an old town.

    With `even_if_empty`, it also opens a history that has no tick yet, which may hold a model's replies.
    """
    path = _located(root)
    if not path.exists():
        return None
    with explained(), ExitStack() as undo:
        with _OPENING:
            connect = connections.untouched if _is_old(path) else connections.following
            database = undo.enter_context(closing(connect(path)))
            if not (
                _format(database) and (even_if_empty or database.execute("SELECT 1 FROM states LIMIT 1").fetchone())
            ):
                return None
            if _format(database) < FORMAT:
                with closing(database):
                    database = undo.enter_context(closing(connections.private_copy(database)))
        if (found := _format(database)) < FORMAT:
            with transaction(database):
                migrations.take_steps(database, found)
        undo.pop_all()
    return database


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
            fix = "Free some disk space, check that the folder is writable, and start again. No committed tick is lost."
            raise TownError(f"{FILE}: cannot be written ({error}). {fix}") from error
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise damaged(error) from error
        raise


def _add_file(root: Path, file: str, text: str) -> None:
    try:
        if not inside(root, file).exists():
            textfile.replace_in(root, file, text)
    except OSError as error:
        raise TownError(f"{textfile.unwritable(error, file)}, and start again. Nothing was changed.") from error


def _located(root: Path) -> Path:
    for side in ("wal", "shm", "journal"):
        inside(root, f"{FILE}-{side}")
    return inside(root, FILE).resolve()


def _is_old(path: Path) -> bool:
    try:
        with closing(connections.untouched(path)) as database:
            return 0 < _format(database) < FORMAT
    except (sqlite3.DatabaseError, OSError):
        return False  # An ordinary reader will wait for a writer that is starting or stopping, and name any damage.


def _format(database: sqlite3.Connection) -> int:
    found: int = database.execute("PRAGMA user_version").fetchone()[0]
    if found < 0:
        raise damaged(f"there is no format {found}")
    refuse_newer(FILE, found)
    return found
