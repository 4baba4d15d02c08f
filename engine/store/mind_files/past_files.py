"""A town's files as they stood after any tick, from the edits that were journalled and the writes that were made."""

import json
import re
from dataclasses import replace
from pathlib import Path

from engine.store.history import rewrites
from engine.store.history.archive import LARGEST_ID, Archive
from engine.store.history.database import explained
from engine.store.history.packing import damaged
from engine.store.mind_files import diary
from engine.store.mind_files.current_files import MindFiles, Notes, file_of
from engine.store.mind_files.diary import Diary
from engine.store.text_files import textfile
from engine.store.text_files.paths import inside

_KEPT_FILE = re.compile(r"agents/[^/]+/\w+\.md|world/.+\.(?:json|toml)")


def files_after(archive: Archive, tick: int = LARGEST_ID, only: str | None = None) -> dict[str, str]:
    past, writes = dict[str, str](), archive.writes(tick)
    edits: dict[int, list[tuple[str, int]]] = {}
    query = "SELECT tick, json, content FROM journal WHERE kind = 'file' AND tick <= ? ORDER BY id"
    for then, data, content in archive.rows(query, tick):
        edits.setdefault(then, []).append((_vetted(json.loads(data)["path"]), content))
    for then in sorted(edits.keys() | writes.keys()):
        past |= {path: archive.text(content) for path, content in edits.get(then, ()) if only in (None, path)}
        for write in (write for write in writes.get(then, ()) if only in (None, file_of(write))):
            path = _vetted(file_of(write))
            before = past.get(path, "")
            if "heading" not in write:
                if textfile.digest(before) == write["base"]:
                    past[path] = write["text"]
            # An edit made during a meeting is journalled with the tick before, and has that tick's entry in it.
            elif f"## {write['heading']}\n" not in before[-diary.TAIL_CHARACTERS :]:
                past[path] = before + diary.spaced(before, diary.Entry(write["heading"], write["body"]))
    return past


def put(root: Path, file: str, text: str) -> None:
    path = inside(root, _vetted(file))
    path.parent.mkdir(parents=True, exist_ok=True)
    textfile.replace(path, text)


def _vetted(file: str) -> str:
    """A history may have come from a stranger, so its paths are held to the town's own."""
    if not _KEPT_FILE.fullmatch(file) or ".." in file.split("/"):
        raise damaged(f'it names a file "{file}", which is no part of a town')
    return file


def entries_after(archive: Archive, resident: str, tick: int) -> dict[str, str]:
    """The bodies of a resident's later diary entries, by heading. Call it after reading the file, to miss none."""
    with explained():
        return {entry.heading: entry.body for entry in diary.on_record(archive.database, resident, tick)}


def added_by_hand(entry: diary.Entry, written: str) -> str:
    """Whatever an entry holds beyond what the resident wrote."""
    own = set(written.splitlines())
    return "\n".join(line for line in entry.body.splitlines() if line not in own).strip()


class MindFilesAt(MindFiles):
    """Reads the files without what residents wrote after a tick. A person's edits always show."""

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
