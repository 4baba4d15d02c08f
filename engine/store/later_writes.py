"""What residents wrote after a tick, so that their files can be read as of it. A person's edits always show."""

import json
from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from engine.store import diary
from engine.store.archive import Archive
from engine.store.diary import Diary
from engine.store.minds import MindFiles, Notes, Write
from engine.store.packing import unpack


class LaterWrites:
    """Read a file before asking about it: a write is committed before it is made, so none is then missed."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._rewritten_at = defaultdict[tuple[str, str], list[int]](list)
        self._indexed = -1

    def entries(self, resident: str, tick: int) -> dict[str, str]:
        """The body of each diary entry after `tick`, by its heading."""
        rows = self._archive.rows("SELECT body FROM writes WHERE tick > ?", tick)
        writes = (write for (body,) in rows for write in json.loads(unpack(body)))
        return {w["heading"]: w["body"] for w in writes if w["resident"] == resident and "heading" in w}

    def undone(self, resident: str, file: str, text: str, tick: int) -> str:
        """The `text` of memory.md or goals.md, with the resident's own lines as they were after `tick`."""
        if not (change := self.own_lines(resident, file, tick)):
            return text
        then, since = change
        return "\n".join([*(line for line in text.splitlines() if line.rstrip() not in {*then, *since}), *then])

    def own_lines(self, resident: str, file: str, tick: int) -> tuple[list[str], set[str]] | None:
        """Those of then, and those that the file may hold in their place. None if it has not been rewritten since."""
        self._index()
        ticks = self._rewritten_at[resident, file]
        split = bisect_right(ticks, tick)
        if split == len(ticks):
            return None

        def own(at: int) -> list[str]:
            ((body,),) = self._archive.rows("SELECT body FROM writes WHERE tick = ?", at)
            writes: list[Write] = json.loads(unpack(body))
            return [line for w in writes if (w["resident"], w.get("file")) == (resident, file) for line in w["own"]]

        # The very last may not have reached the file yet.
        return own(ticks[split - 1]) if split else [], {line for at in ticks[split:][-2:] for line in own(at)}

    def _index(self) -> None:
        for tick, body in self._archive.rows("SELECT tick, body FROM writes WHERE tick > ?", self._indexed):
            self._indexed, text = tick, unpack(body)
            for write in json.loads(text) if '"file"' in text else ():
                if "file" in write:
                    self._rewritten_at[write["resident"], write["file"]].append(tick)


def added_by_hand(entry: diary.Entry, written: str) -> str:
    """Whatever an entry holds beyond what the resident wrote."""
    own = set(written.splitlines())
    return "\n".join(line for line in entry.body.splitlines() if line not in own).strip()


class MindFilesAt(MindFiles):
    """For reading only: the files without what was written after a tick."""

    def __init__(self, root: Path, archive: Archive, tick: int) -> None:
        super().__init__(root, archive.database)
        self._later, self._tick = LaterWrites(archive), tick

    def notes(self, resident: str, name: str) -> Notes:
        notes = super().notes(resident, name)
        change = self._later.own_lines(resident, name, self._tick)
        return replace(notes, own=tuple(change[0])) if change else notes

    def diary(self, resident: str) -> Diary:
        found, later = super().diary(resident), self._later.entries(resident, self._tick)
        if later:
            text = ""
            for entry in diary.entries(diary.read(self._root, resident)[-diary.TAIL_CHARACTERS * (len(later) + 1) :]):
                body = added_by_hand(entry, later[entry.heading]) if entry.heading in later else entry.body
                text += diary.spaced(text, entry.heading, body) if body else ""
            found.tail = text[-diary.TAIL_CHARACTERS :]
        return found
