"""diary.md: opened by path and appended in place, in its own encoding, so that `tail -f` keeps working."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path

from engine.store.history.packing import unpack
from engine.store.text_files import saving, textfile
from engine.store.text_files.paths import inside

INSTINCT_MARK = "*(instinct)*"
"""The mark after any words that no model wrote."""
MAX_BYTES = 50_000_000
TAIL_CHARACTERS = 6000
_HEADING = re.compile(r"^## (Day \d+, \d\d:\d\d)[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    heading: str
    body: str


def entries(text: str) -> list[Entry]:
    _, *parts = _HEADING.split(text)
    return [Entry(heading, body.strip()) for heading, body in zip(parts[::2], parts[1::2], strict=True)]


def foreword(text: str) -> str:
    return _HEADING.split(text, maxsplit=1)[0].strip()


def on_record(database: sqlite3.Connection, resident: str, after: int = -1) -> Iterator[Entry]:
    """The entries that a resident wrote after a tick, from the history. The newest tick comes first."""
    for (body,) in database.execute("SELECT body FROM writes WHERE tick > ? ORDER BY tick DESC", (after,)):
        writes = json.loads(unpack(body))
        yield from (Entry(w["heading"], w["body"]) for w in writes if w["resident"] == resident and "heading" in w)


def read(root: Path, resident: str) -> str:
    return textfile.read_in(root, f"agents/{resident}/diary.md", MAX_BYTES, or_its_ends=True).text


class Diary:
    """The file, followed by any entries that are waiting to be added to it.

    It keeps the end in memory, and reads the whole again only after somebody else has changed the file.
    """

    def __init__(self, root: Path, resident: str, newest_first: Callable[[], Iterator[Entry]] | None) -> None:
        """`newest_first` gives the entries on record. Without it, nobody else is expected to be saving the file."""
        self.file = f"agents/{resident}/diary.md"
        self.tail, self.is_known = "", False
        self.waiting: list[Entry] = []
        self.signature: textfile.Signature = textfile.NEVER_READ
        self._root, self._path, self._newest_first = root, root / self.file, newest_first
        self._style = textfile.Style()
        self._hash = hashlib.sha256()
        self._end_of_file = ""
        self._added_since_read = 0

    @property
    def size(self) -> int:
        return self.signature[1] if self.signature else 0

    def digest_with(self, entry: Entry) -> str:
        grown = self._hash.copy()
        grown.update(spaced(self.tail, entry).encode(errors="replace"))
        return grown.hexdigest()

    def reload(self) -> str | None:
        """Reads the file if it has changed, and returns the whole text. One that is halfway through a save is left."""
        signature = textfile.signature(self._path)
        if signature == self.signature:
            return None
        is_shorter = not signature or signature[1] < self.size
        found = textfile.read_in(self._root, self.file, MAX_BYTES, or_its_ends=True)
        is_unfinished = is_shorter or not found.text.endswith("\n")
        # An append cannot harm one that has only grown, so that is not waited for.
        if self._newest_first and is_unfinished and saving.is_under_way(self._path, signature):
            return None
        present = set(_HEADING.findall(found.text))
        lacking = dict.fromkeys((*self._saved_over(found.text, present), *self.waiting))
        self.waiting = [entry for entry in lacking if entry.heading not in present]
        self.take_as(text := _followed_by(found.text, self.waiting))
        self.signature, self._style, self._end_of_file = signature, found.style, found.text[-2:]
        self._added_since_read = len(self.waiting)
        return text

    def take_as(self, text: str) -> None:
        self.tail, self.is_known = text[-TAIL_CHARACTERS:], True
        self._hash = hashlib.sha256(text.encode(errors="replace"))

    def add(self, entry: Entry) -> None:
        text = spaced(self.tail, entry)
        self.waiting.append(entry)
        self.tail, self._added_since_read = (self.tail + text)[-TAIL_CHARACTERS:], self._added_since_read + 1
        self._hash.update(text.encode(errors="replace"))

    def catch_up(self) -> bool:
        """Appends the waiting entries. Returns False if they must wait longer."""
        with saving.undisturbed(inside(self._root, self.file), self.signature, appending=True) as file:
            if file:
                text = _followed_by(self._end_of_file, self.waiting)
                saving.write_all(file, self._style.encode(text.removeprefix(self._end_of_file)))
                self.waiting, self._end_of_file, self.signature = [], text[-2:], textfile.signature(self._path)
        return not self.waiting

    def complete(self, entry: Entry, size_before: int) -> None:
        """Finishes an entry that a crash may have left unwritten or half written."""
        path, signature = inside(self._root, self.file), textfile.signature(self._path)
        with suppress(FileNotFoundError), path.open("rb") as stored:
            before, written = textfile.decode(stored.read(size_before), is_whole=False), stored.read()
            whole = before.style.encode(spaced(before.text, entry))
            if written and written != whole and whole.startswith(written):
                with saving.undisturbed(path, signature, appending=True) as file:
                    if file:
                        saving.write_all(file, whole[len(written) :])
        # The next reading drops it if the file has it.
        self.waiting.append(entry)
        self.signature = textfile.NEVER_READ

    def _saved_over(self, text: str, present: set[str]) -> list[Entry]:
        """The latest entries, if a person has saved their changes from an editor that opened the file before them."""
        if not (self._newest_first and present):
            return []
        latest = islice(self._newest_first(), self._added_since_read)
        lacking = list(takewhile(lambda entry: entry.heading not in present, latest))[::-1]
        only_deleted = textfile.digest(_followed_by(text.rstrip() + "\n", lacking)) == self._hash.hexdigest()
        return [] if only_deleted else lacking


def _followed_by(text: str, later: list[Entry]) -> str:
    parts = [text]
    for entry in later:
        parts.append(spaced(parts[-1], entry))
    return "".join(parts)


def spaced(before: str, entry: Entry) -> str:
    gap = "" if not before or before.endswith("\n\n") else "\n" if before.endswith("\n") else "\n\n"
    return f"{gap}## {entry.heading}\n\n{entry.body}\n"
