"""The files that a resident writes and a person may edit: memory.md, goals.md and diary.md."""

import json
import re
import sqlite3
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from engine.state.records import DiaryEntry, Input, Rewrite
from engine.store import parsing, textfile
from engine.store.diary import MAX_BYTES as MAX_DIARY_BYTES
from engine.store.diary import Diary
from engine.store.diary import read as read_diary
from engine.store.packing import damaged
from engine.text import markdown_literal

MAX_NOTES_BYTES = 1_000_000
TITLES = {"memory.md": "# Memory", "goals.md": "# Goals"}
STANDING_LINE = re.compile(r"^(?:- )?Today: | \(At stake: .*\)$")
"""Known by its shape, since an editor may save an old one back long after the engine has replaced it."""
Write = dict[str, Any]
_EVER_EDITED = "SELECT DISTINCT json_extract(json, '$.path') FROM journal WHERE kind = 'file'"
COMMITTING = 0
"""In place of a turn's id, for a file that is read as the tick is committed."""


class _PendingEntry(BaseModel):
    resident: str
    heading: str
    body: str
    size_before: int


class _PendingRewrite(BaseModel):
    resident: str
    file: str
    base: str
    text: str
    own: list[str]


_PENDING: TypeAdapter[_PendingEntry | _PendingRewrite] = TypeAdapter(_PendingEntry | _PendingRewrite)


@dataclass(frozen=True)
class Notes:
    """memory.md or goals.md, line by line."""

    persons: tuple[str, ...]
    """Lines that a person wrote or changed. No rewrite touches them."""
    own: tuple[str, ...]
    digest: str
    is_whole: bool = True


def read_notes(root: Path, file: str) -> textfile.Text:
    return textfile.read_in(root, file, MAX_NOTES_BYTES, or_its_ends=True)


def troubles(file: str, found: textfile.Text) -> Iterator[str]:
    """What a person should mend in one of these files. The town goes on regardless."""
    if textfile.CUT in found.text:
        limit = f"{(MAX_DIARY_BYTES if file.endswith('diary.md') else MAX_NOTES_BYTES) // 1000} kB"
        yield f"{file}: it is over the limit of {limit}, so only its ends are read and none is rewritten. Shorten it."
    if found.is_mixed:
        yield (
            f"{file}: part of it is UTF-16 and part is not, as PowerShell's >> leaves a file. Both are read, but an "
            "editor will show nonsense. Remove those lines, and add them with: Add-Content -Encoding utf8"
        )


def pending_in(database: sqlite3.Connection) -> list[Write]:
    """The writes that a crash cut short. A history may be a stranger's, so each must be to a resident's own file."""
    try:
        writes: list[Write] = [
            dict(_PENDING.validate_json(text)) for (text,) in database.execute("SELECT json FROM pending ORDER BY id")
        ]
    except ValidationError as error:
        raise damaged("a write that it has pending is incomplete") from error
    for write in writes:
        name = write.get("file", "diary.md")
        if not re.fullmatch(r"[^/\\.\0][^/\\\0]*", write["resident"]) or ("file" in write and name not in TITLES):
            raise damaged(f'it would write to "agents/{write["resident"]}/{name}", which is not a resident\'s file')
    return writes


class MindFiles:
    def __init__(self, root: Path, database: sqlite3.Connection, own_lines: dict[str, list[str]] | None = None) -> None:
        """`own_lines` is for files as they once were: the lines of each that the resident had written."""
        self.before_reading: Callable[[int | None], None] = lambda turn: None
        """A replay makes its recorded edits here."""
        self.tell: Callable[[str], None] = lambda notice: None
        self._root = root
        self._diaries: dict[str, Diary] = {}
        self._notes: dict[str, tuple[textfile.Signature, Notes]] = {}
        rows = database.execute("SELECT path, digest, own_lines FROM files").fetchall()
        self._digests: dict[str, str] = {path: digest for path, digest, _ in rows}
        self._own_lines: dict[str, list[str]] = own_lines or {path: json.loads(lines) for path, _, lines in rows}
        self.edited = {path for (path,) in database.execute(_EVER_EDITED)}
        """The files that a person has ever changed."""
        self._edits: list[Input] = []
        self._turn: int | None = None

    def enter(self, turn: int | None) -> None:
        """Says whose turn is about to read the files. None is between ticks."""
        self._turn = turn
        self.before_reading(turn)

    def start_over(self) -> None:
        """A tick has been dropped, so what it noticed was there before the next began."""
        self._edits, self._turn = [replace(edit, turn=None) for edit in self._edits], None

    def saw(self, file: str, text: str, *, gone: bool = False) -> None:
        """Journals a file that is not as it was last seen."""
        digest = textfile.digest(text)
        if digest != self._digests.get(file, textfile.digest("")):
            self._digests[file] = digest
            self.edited.add(file)
            data = {"path": file, "digest": digest} | ({"gone": True} if gone else {})
            self._edits.append(Input("file", data, self._turn, text))

    def saw_only(self, residents: Collection[str]) -> None:
        """Journals every other soul as gone."""
        for file in [file for file in self._digests if file.endswith("/soul.md")]:
            if file.split("/")[1] not in residents:
                self.saw(file, "", gone=True)

    def take_edits(self) -> list[Input]:
        edits, self._edits = self._edits, []
        return edits

    def notes(self, resident: str, name: str) -> Notes:
        """The file is read again only when it has changed."""
        file = f"agents/{resident}/{name}"
        signature, known = textfile.signature(f"{self._root}/{file}"), self._notes.get(file)
        if known is None or known[0] != signature:
            known = self._notes[file] = signature, self._read_notes(file, name)
        return known[1]

    def _read_notes(self, file: str, name: str) -> Notes:
        text = (found := read_notes(self._root, file)).text
        self.saw(file, text)
        for trouble in troubles(file, found):
            self.tell(trouble)
        own = self._own_lines.get(file, [])
        lines = [
            line.rstrip()
            for line in parsing.unformatted(text).splitlines()
            if line.strip() not in (TITLES[name], textfile.CUT)
        ]
        if name == "goals.md":
            own = [*own, *filter(STANDING_LINE.search, lines)]
        persons = "\n".join(line for line in lines if line not in own).strip("\n").splitlines()
        return Notes(
            tuple(persons),
            tuple(line for line in lines if line in own),
            textfile.digest(text),
            textfile.CUT not in text,
        )

    def diary(self, resident: str) -> Diary:
        diary = self._diaries.get(resident) or self._diaries.setdefault(resident, Diary(self._root, resident))
        if (text := diary.reload()) is not None:
            self.saw(diary.file, text)
        return diary

    def plan_entry(self, entry: DiaryEntry) -> Write:
        return {**vars(entry), "size_before": self.diary(entry.resident).size}

    def plan_rewrite(self, rewrite: Rewrite) -> Write | None:
        notes = self.notes(rewrite.resident, rewrite.file)
        if notes.digest != rewrite.base or not notes.is_whole:
            return None
        own = [line for line in (f"- {markdown_literal(line)}" for line in rewrite.lines) if line not in notes.persons]
        blocks = (TITLES[rewrite.file], "\n".join(notes.persons), "\n".join(own))
        text = "\n\n".join(block for block in blocks if block) + "\n"
        return {"resident": rewrite.resident, "file": rewrite.file, "base": rewrite.base, "text": text, "own": own}

    def carry_out(self, write: Write, *, recovering: bool) -> tuple[str, str, str] | None:
        """Does a planned write, unless a person has been there first. Returns the file's new row, if it changed."""
        resident = write["resident"]
        if not (self._root / "agents" / resident).is_dir():
            return None
        if "heading" in write:
            if recovering:
                diary = Diary(self._root, resident)
                diary.complete(write["heading"], write["body"], write["size_before"])
            else:
                diary = self._diaries[resident]
                edited = diary.reload() is not None
                diary.append(write["heading"], write["body"])
                if edited:
                    self.saw(diary.file, read_diary(self._root, resident))
            file, digest = diary.file, diary.digest
        else:
            file = f"agents/{resident}/{write['file']}"
            self._notes.pop(file, None)
            found = read_notes(self._root, file)
            if textfile.digest(found.text) == write["base"]:
                textfile.replace_in(self._root, file, write["text"], found.style)
            elif found.text != write["text"]:
                return None
            digest, self._own_lines[file] = textfile.digest(write["text"]), write["own"]
        self._digests[file] = digest
        return file, digest, json.dumps(self._own_lines.get(file, []))
