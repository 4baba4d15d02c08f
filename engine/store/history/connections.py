"""Ways of connecting to a SQLite file that has a write-ahead log: the -wal file beside it, indexed by the -shm file.

An ordinary read-only connection makes both of those and leaves them behind, and so fails on a read-only disk.
"""

import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

BUSY_SECONDS = 30


def connect(path: Path, options: str = "") -> sqlite3.Connection:
    # SQLite refuses file://server/share, which is how a Windows network path comes. It wants file:////server/share.
    address = re.sub(r"^file://(?!/)", "file:////", path.as_uri())
    return _connect(f"{address}?{options}")


def following(path: Path) -> sqlite3.Connection:
    """A reader that sees whatever a writer goes on to commit, and leaves no new file behind."""
    if not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        return untouched(path)
    # Only a connection that could write removes the side files as it closes. It would also fold in a log that it found.
    database = connect(path, "mode=ro" if beside(path, "wal").exists() else "mode=rw")
    database.execute("PRAGMA query_only = ON")
    return database


def untouched(path: Path) -> sqlite3.Connection:
    """A reader that writes nothing at all, and so may not notice a writer that starts later."""
    if not beside(path, "wal").exists():
        return connect(path, "immutable=1")
    if beside(path, "shm").exists():
        return connect(path, "mode=ro&readonly_shm=1")
    # A log cannot be read without an index, and one can be made only beside it.
    with TemporaryDirectory() as scratch:
        for file in (path, beside(path, "wal")):
            shutil.copyfile(file, Path(scratch) / file.name)
        with closing(connect(Path(scratch) / path.name)) as whole:
            return private_copy(whole)


def private_copy(database: sqlite3.Connection) -> sqlite3.Connection:
    """Copies a database to a temporary one, which is gone when it is closed or the process is killed."""
    copy = _connect("")
    database.backup(copy)
    return copy


def save_copy(database: sqlite3.Connection, path: Path) -> None:
    with closing(connect(path)) as copy:
        database.backup(copy)


def beside(path: Path, side: str) -> Path:
    return path.with_name(f"{path.name}-{side}")


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False, timeout=BUSY_SECONDS)
