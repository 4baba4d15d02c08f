"""What residents wrote after a tick, so that their files can be read as of it. A person's edits always show."""

import json
from dataclasses import replace
from pathlib import Path

from engine.store.history import rewrites
from engine.store.history.archive import Archive
from engine.store.history.packing import unpack
from engine.store.mind_files import diary
from engine.store.mind_files.diary import Diary
from engine.store.mind_files.minds import MindFiles, Notes


def entries_after(archive: Archive, resident: str, tick: int) -> dict[str, str]:
    """Each diary entry's body, by its heading. Read the file first: a write is committed before it is made."""
    rows = archive.rows("SELECT body FROM writes WHERE tick > ?", tick)
    writes = (write for (body,) in rows for write in json.loads(unpack(body)))
    return {w["heading"]: w["body"] for w in writes if w["resident"] == resident and "heading" in w}


def added_by_hand(entry: diary.Entry, written: str) -> str:
    """Whatever an entry holds beyond what the resident wrote."""
    own = set(written.splitlines())
    return "\n".join(line for line in entry.body.splitlines() if line not in own).strip()


class MindFilesAt(MindFiles):
    """For reading only: the files without what was written after a tick."""

    def __init__(self, root: Path, archive: Archive, tick: int) -> None:
        super().__init__(root, archive.database)
        self._archive, self._tick = archive, tick

    def notes(self, resident: str, name: str) -> Notes:
        notes, file = super().notes(resident, name), f"agents/{resident}/{name}"
        if not self._archive.rows("SELECT 1 FROM rewrites WHERE path = ? AND tick > ?", file, self._tick):
            return notes
        then = next(rewrites.versions(self._archive.database, file, self._tick), rewrites.Version())
        return replace(notes, own=tuple(then.own))

    def diary(self, resident: str) -> Diary:
        found, later = super().diary(resident), entries_after(self._archive, resident, self._tick)
        if later:
            text = ""
            for entry in diary.entries(diary.read(self._root, resident)[-diary.TAIL_CHARACTERS * (len(later) + 1) :]):
                body = added_by_hand(entry, later[entry.heading]) if entry.heading in later else entry.body
                text += diary.spaced(text, diary.Entry(entry.heading, body)) if body else ""
            found.tail = text[-diary.TAIL_CHARACTERS :]
        return found
