"""The files that a resident writes and a person may edit: memory.md, goals.md and diary.md."""

import re
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from engine.state.records import DiaryEntry, Input, Rewrite
from engine.store.history import journal, rewrites
from engine.store.history.packing import damaged
from engine.store.mind_files.diary import MAX_BYTES as MAX_DIARY_BYTES
from engine.store.mind_files.diary import Diary, Entry, on_record
from engine.store.text_files import parsing, saving, textfile
from engine.store.text_files.paths import inside
from engine.text import markdown_literal

MAX_NOTES_BYTES = 1_000_000
TITLES = {"memory.md": "# Memory", "goals.md": "# Goals"}
PROGRESS = re.compile(r" \(At stake: .*\)$")
STANDING_LINE = re.compile(rf"^(?:- )?Today: |{PROGRESS.pattern}")
"""Matches a line that the engine wrote in goals.md to repeat an ambition or the day's plan."""
Write = dict[str, Any]
_EVER_EDITED = "SELECT DISTINCT json_extract(json, '$.path') FROM journal WHERE kind = 'file'"
_OWN_FILE = re.compile(r"agents/[^/\\.\0][^/\\\0]*/(?:memory|goals|diary)\.md")
_BLANK = textfile.digest("")
COMMITTING = 0
"""Stands for a turn's id when a file is read during the commit."""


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


@dataclass(frozen=True)
class _Reading:
    signature: textfile.Signature
    found: textfile.Text
    notes: Notes
    due: str | None
    """What the file should hold, if it lags behind the resident's notes."""


def read_notes(root: Path, file: str) -> textfile.Text:
    found = textfile.read_in(root, file, MAX_NOTES_BYTES, or_its_ends=True)
    # A file that was in Windows-1252 keeps its references when it is saved as UTF-8.
    return replace(found, text=textfile.without_references(found.text))


def troubles(file: str, found: textfile.Text) -> Iterator[str]:
    """Messages about what a person should fix in one of these files. The town goes on regardless."""
    if textfile.CUT in found.text:
        limit = f"{(MAX_DIARY_BYTES if file.endswith('diary.md') else MAX_NOTES_BYTES) // 1000} kB"
        yield f"{file}: it is over the limit of {limit}, so only its ends are read and none is rewritten. Shorten it."


def file_of(write: Write) -> str:
    return f"agents/{write['resident']}/{write.get('file', 'diary.md')}"


def pending_in(database: sqlite3.Connection) -> list[Write]:
    """The writes that a crash cut short. A history may be a stranger's, so each must be to a resident's own file."""
    try:
        writes: list[Write] = [
            dict(_PENDING.validate_json(text)) for (text,) in database.execute("SELECT json FROM pending ORDER BY id")
        ]
    except ValidationError as error:
        raise damaged("a write that it has pending is incomplete") from error
    for write in writes:
        if "file" in write and write["file"] not in TITLES:
            raise damaged(f'it would write to "{file_of(write)}", which is not a resident\'s file')
        _owner_and_name(file_of(write))
    return writes


def _owner_and_name(file: str) -> list[str]:
    if not _OWN_FILE.fullmatch(file):
        raise damaged(f'it would write to "{file}", which is not a resident\'s file')
    return file.split("/")[1:]


def as_listed(line: str) -> str:
    """A resident's note or goal, as its file is read back."""
    return textfile.without_references(f"- {markdown_literal(line)}").rstrip()


def _composed(name: str, persons: Sequence[str], own: Sequence[str]) -> str:
    return "\n\n".join(filter(None, (TITLES[name], "\n".join(persons), "\n".join(own)))) + "\n"


class MindFiles:
    """What a resident writes counts once it is committed. It reaches the file when nobody else is saving that.

    Until then the file is read, and journalled, as it will be. So the history does not depend on the wait.
    """

    def __init__(
        self, root: Path, database: sqlite3.Connection, *, as_after: int | None = None, is_shared: bool = True
    ) -> None:
        """`as_after` is for files that were restored to a past tick. `is_shared` is off where no person can edit."""
        self.before_reading: Callable[[int | None], None] = lambda turn: None
        """Called before a turn reads the files. A replay makes its recorded edits here."""
        self.tell: Callable[[str], None] = lambda notice: None
        self.from_record: Callable[[str], str] = lambda file: ""
        self._root, self._database, self._as_after, self._is_shared = root, database, as_after, is_shared
        self._diaries: dict[str, Diary] = {}
        self._readings: dict[str, _Reading] = {}
        self._superseded: dict[tuple[str, str], Notes] = {}
        """By file and digest, the notes that a turn may have been given before an edit."""
        self._digests: dict[str, str] = dict(database.execute("SELECT path, digest FROM files"))
        self.behind = dict.fromkeys(rewrites.unwritten(database), 0)
        """The files that lack something which their resident wrote, each with how often it has had to wait."""
        self.left_as: dict[str, textfile.Signature] = {}
        """Each file's signature after the town last wrote to it."""
        self._edits: list[Input] = []
        self._turn: int | None = None

    @cached_property
    def edited(self) -> set[str]:
        """The diaries that a person has ever changed."""
        return {path for (path,) in self._database.execute(_EVER_EDITED) if path.endswith("/diary.md")}

    def enter(self, turn: int | None) -> None:
        """Says whose turn is about to read the files. None is between ticks."""
        self._turn = turn
        self.before_reading(turn)

    def start_over(self) -> None:
        """After a tick is dropped, journals the edits that it noticed as made before the next tick."""
        self._edits, self._turn = [replace(edit, turn=None) for edit in self._edits], None

    def saw(self, file: str, text: str, *, gone: bool = False) -> None:
        """Journals a file that is not as it was last seen."""
        digest = textfile.digest(text)
        if digest != self._digests.get(file, _BLANK):
            self._digests[file] = digest
            if file.endswith("/diary.md"):
                self.edited.add(file)
            data = {"path": file, "digest": digest} | ({"gone": True} if gone else {})
            self._edits.append(Input("file", data, self._turn, text))

    def saw_only(self, residents: Collection[str]) -> None:
        """Journals every other soul as gone."""
        for file in [file for file in self._digests if file.endswith("/soul.md")]:
            if file.split("/")[1] not in residents:
                self.saw(file, "", gone=True)

    def last_seen(self, file: str) -> str:
        """A file's text as the town last knew it. It is slow, and is for a start that finds the file unreadable."""
        return "" if self._digests.get(file, _BLANK) == _BLANK else self.from_record(file)

    def take_edits(self) -> list[Input]:
        edits, self._edits = self._edits, []
        return edits

    def notes(self, resident: str, name: str) -> Notes:
        """The file is read again only when it has changed."""
        file = f"agents/{resident}/{name}"
        signature, known = textfile.signature(f"{self._root}/{file}"), self._readings.get(file)
        if known and known.signature == signature:
            return known.notes
        if found := self._read_whole(file, signature, known.found if known else None):
            reading = self._understand(file, signature, found)
        elif known:
            return known.notes
        else:
            newest = next(self._versions(file), rewrites.Version())
            last = self.last_seen(file) or _composed(name, newest.persons, newest.own)
            reading = self._understand(file, textfile.NEVER_READ, textfile.Text(last))
        if known:
            self._superseded[file, known.notes.digest] = known.notes
        return reading.notes

    def _read_whole(
        self, file: str, signature: textfile.Signature, before: textfile.Text | None
    ) -> textfile.Text | None:
        """Returns None if the file is halfway through a save, or cannot be decoded."""
        try:
            found = read_notes(self._root, file)
        except textfile.Undecodable as error:
            self._tell_undecodable(file, error)
            return None
        if found == before:
            return found
        is_unfinished = not (before and found.text.startswith(before.text) and found.text.endswith("\n"))
        if self._is_shared and saving.is_under_way(self._root / file, signature) and is_unfinished:
            return None
        for trouble in troubles(file, found):
            self.tell(trouble)
        return found

    def _tell_undecodable(self, file: str, error: textfile.Undecodable) -> None:
        if not saving.is_under_way(self._root / file, textfile.signature(self._root / file)):
            self.tell(f"{error} Until then it is left untouched, and what the resident writes is kept for it.")

    def _understand(self, file: str, signature: textfile.Signature, found: textfile.Text) -> _Reading:
        name, is_whole = file.rpartition("/")[2], textfile.CUT not in found.text
        lines = [line if line.strip() else "" for line in parsing.unformatted(found.text).split("\n")]
        lines = [line for line in lines if line.strip() not in (TITLES[name], textfile.CUT)]
        persons, own = rewrites.sort_out(lines, self._versions(self._first_called(file, lines)))
        listed = [line.rstrip() for line in lines if line.rstrip() in own]
        is_current = len(listed) + len(persons) == len(lines) and {*listed} == {*own}
        persons = joined.split("\n") if (joined := "\n".join(persons).strip("\n")) else []
        is_current &= next(self._versions(file), rewrites.Version()).is_written
        due = None if is_current or not is_whole else _composed(name, persons, own)
        self.saw(file, text := due or found.text)
        if due:
            self.behind.setdefault(file, 0)
        notes = Notes(tuple(persons), tuple(listed if is_current else own), textfile.digest(text), is_whole)
        self._readings[file] = _Reading(signature, found, notes, due)
        return self._readings[file]

    def _versions(self, file: str) -> Iterator[rewrites.Version]:
        return rewrites.versions(self._database, file, self._as_after)

    def _first_called(self, file: str, lines: Sequence[str]) -> str:
        """The path under which a file's versions were recorded, which differs if its folder has been renamed."""
        if any(lines) and not next(self._versions(file), None):
            gone = (soul for soul, digest in self._digests.items() if digest == _BLANK and soul.endswith("/soul.md"))
            for other in sorted(soul.removesuffix("soul.md") + file.rpartition("/")[2] for soul in gone):
                own = next(self._versions(other), rewrites.Version()).own
                if 2 * sum(line in lines for line in own) > len(own):
                    return other
        return file

    def diary(self, resident: str) -> Diary:
        diary = self._diary(resident)
        try:
            if (text := diary.reload()) is not None:
                self.saw(diary.file, text)
        except textfile.Undecodable as error:
            self._tell_undecodable(diary.file, error)
        if not diary.is_known:
            diary.take_as(self.last_seen(diary.file))
        if diary.waiting:
            self.behind.setdefault(diary.file, 0)
        return diary

    def _diary(self, resident: str) -> Diary:
        if resident not in self._diaries:
            recorded = partial(on_record, self._database, resident) if self._is_shared else None
            self._diaries[resident] = Diary(self._root, resident, recorded)
        return self._diaries[resident]

    def plan_entry(self, entry: DiaryEntry) -> Write:
        return {**vars(entry), "size_before": self.diary(entry.resident).size}

    def plan_rewrite(self, rewrite: Rewrite) -> Write | None:
        """The write for a rewrite. Any edit made since the resident read the file is kept beside the new lines."""
        notes, file = self.notes(rewrite.resident, rewrite.file), f"agents/{rewrite.resident}/{rewrite.file}"
        read = notes if notes.digest == rewrite.base else self._superseded.get((file, rewrite.base))
        if not (read and notes.is_whole):
            return None
        unwanted = {*read.own} - {*notes.own} | {line.rstrip() for line in notes.persons}
        own = [line for line in notes.own if line not in read.own]
        own += [line for line in map(as_listed, rewrite.lines) if line not in unwanted]
        text = _composed(rewrite.file, notes.persons, own := list(dict.fromkeys(own)))
        return {"resident": rewrite.resident, "file": rewrite.file, "base": notes.digest, "text": text, "own": own}

    def put_on_record(self, tick: int, writes: Sequence[Write]) -> None:
        """Records the new versions and digests of files. Call it inside the tick's transaction."""
        for write in writes:
            file = file_of(write)
            if "file" in write:
                notes, last = self._readings[file].notes, next(self._versions(file), rewrites.Version())
                persons = [line.rstrip() for line in notes.persons]
                missing = [line for line in last.own if line not in (*notes.own, *write["own"])]
                rewrites.add(self._database, file, tick, rewrites.Version(write["own"], persons, missing, False))
            journal.set_digest(self._database, file, self._digest_after(write))

    def _digest_after(self, write: Write) -> str:
        if "file" in write:
            return textfile.digest(write["text"])
        return self._diary(write["resident"]).digest_with(Entry(write["heading"], write["body"]))

    def take_up(self, writes: Sequence[Write]) -> None:
        """Makes committed writes count in every later reading, whether or not they have reached the files."""
        self._superseded.clear()
        for write in writes:
            self._digests[file := file_of(write)] = self._digest_after(write)
            self.behind.setdefault(file, 0)
            if "file" in write:
                known = self._readings[file]
                notes = replace(known.notes, own=tuple(write["own"]), digest=self._digests[file])
                self._readings[file] = replace(known, notes=notes, due=write["text"])
            else:
                self._diary(write["resident"]).add(Entry(write["heading"], write["body"]))

    def recover(self, pending: Sequence[Write]) -> None:
        for write in (write for write in pending if (self._root / file_of(write)).parent.is_dir()):
            self.behind.setdefault(file_of(write), 0)
            if "heading" in write:
                self._diary(write["resident"]).complete(Entry(write["heading"], write["body"]), write["size_before"])

    def catch_up(self) -> list[str]:
        """Writes to each file that is behind and free, and returns those that are now up to date."""
        done = []
        for file in list(self.behind):
            resident, name = _owner_and_name(file)
            if not (self._root / "agents" / resident).is_dir():
                continue
            if self.diary(resident).catch_up() if name == "diary.md" else self._write_notes(resident, name):
                del self.behind[file]
                self.left_as[file] = textfile.signature(f"{self._root}/{file}")
                done.append(file)
            else:
                self.behind[file] += 1
                if self.behind[file] > 1 and saving.is_open_for_writing(self._root / file):
                    self.tell(f"{file} is open in another program. The resident's lines are added once it is closed.")
        return done

    def _write_notes(self, resident: str, name: str) -> bool:
        self.notes(resident, name)
        known = self._readings[file := f"agents/{resident}/{name}"]
        if known.due is None:
            return known.notes.is_whole and known.signature == textfile.signature(self._root / file)
        path, style = inside(self._root, file), known.found.style
        with saving.undisturbed(path, known.signature) as opened:
            if opened:
                saving.overwrite(opened, style.mark + style.encode(known.due), style.encode(" "))
                found = textfile.Text(known.due, style)
                self._readings[file] = _Reading(textfile.signature(path), found, known.notes, None)
        return opened is not None
