"""Where the viewers had got to, for the next start. It is no part of the history."""

from dataclasses import astuple, dataclass

from engine.store.history.archive import Archive
from engine.store.history.database import transaction


@dataclass(frozen=True)
class Bookmark:
    tick: int
    """The tick on screen. Any later ones were computed ahead, and have not been shown."""
    paused: bool = False
    speed: float | None = None


def read(archive: Archive) -> Bookmark | None:
    """Returns None if every tick counts as shown."""
    rows = archive.rows("SELECT tick, paused, speed FROM bookmark")
    return next((Bookmark(tick, bool(paused), speed) for tick, paused, speed in rows), None)


def write(archive: Archive, bookmark: Bookmark | None) -> None:
    with transaction(archive.database):
        archive.database.execute("DELETE FROM bookmark")
        if bookmark:
            archive.database.execute("INSERT INTO bookmark VALUES (?, ?, ?)", astuple(bookmark))
