"""Diaries as viewers read them: a page or a search, without parsing the file each time."""

import re
import threading
import zlib
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from engine.store.mind_files import diary
from engine.store.mind_files.diary import Entry
from engine.store.mind_files.past_files import added_by_hand
from engine.store.text_files import textfile
from engine.store.text_files.paths import inside
from engine.text import from_markdown_literal, printable

CHUNK_BYTES = 1 << 20
MOST_ENTRIES_SIFTED = 256
BY_HAND = "Added by hand"
KEPT_BYTES = 64_000_000
"""Of diaries that stay parsed. Those that were read longest ago are let go."""


_QUOTED = re.compile(r'["“”„]([^"“”„]*)(?:["“”„]|$)')
_DAY = re.compile(r"\bday\s*(\d{1,9})\b,?")


@dataclass(frozen=True)
class Search:
    words: frozenset[str]
    """Each must be there, alone or inside a longer one. They include those of the phrases."""
    phrases: tuple[str, ...]
    headings: tuple[str, ...]
    """If there are any, an entry's must start with one of them."""

    @classmethod
    def of(cls, typed: str) -> Self:
        typed = typed.casefold()
        quoted = [" ".join(phrase.split()) for phrase in _QUOTED.findall(typed)]
        phrases = tuple(phrase for phrase in quoted if phrase and not _DAY.fullmatch(phrase))
        loose = " ".join([_QUOTED.sub(" ", typed), *(phrase for phrase in quoted if phrase not in phrases)])
        words = frozenset(" ".join([_DAY.sub(" ", loose), *phrases]).split())
        return cls(words, phrases, tuple(f"Day {int(day)}," for day in _DAY.findall(loose)))

    def is_of_the_day(self, heading: str) -> bool:
        return not self.headings or heading.startswith(self.headings)

    def is_in(self, folded_text: str) -> bool:
        spaced = " ".join(folded_text.split())
        return all(part in spaced for part in (*self.words, *self.phrases))


@dataclass(frozen=True)
class Page:
    total: int
    """Entries that match."""
    entries: list[Entry]
    """The newest first, in plain text."""
    numbers: list[int]
    """Their places in the file."""


@dataclass(frozen=True)
class Cutoff:
    """Leaves out what the resident wrote after some time."""

    minutes: int
    written_since: Callable[[], Mapping[str, str]] | None
    """Bodies by their headings, so that what a person added among them stays. With none, all later entries go."""


class DiaryReader:
    """Any thread may use it. Each answer is of the file as it now stands."""

    def __init__(self, root: Path) -> None:
        self._root, self._lock = root, threading.Lock()
        self._parsed: dict[str, _ParsedDiary] = {}

    def page(
        self,
        resident: str,
        *,
        search: str = "",
        offset: int = 0,
        limit: int,
        before: int | None = None,
        cutoff: Cutoff | None = None,
    ) -> Page:
        """See `Search` for `search`. `offset` skips the newest, and `before` all from that number on."""
        inside(self._root, _file_of(resident))
        with self._lock:
            parsed = self._parsed.pop(resident, None)
            if parsed is None or not parsed.catch_up():
                parsed = _ParsedDiary(self._root, resident)
                kept = parsed.size + sum(other.size for other in self._parsed.values())
                while kept > KEPT_BYTES and self._parsed:
                    kept -= self._parsed.pop(next(iter(self._parsed))).size
            self._parsed[resident] = parsed
            asked, (cut, sifted) = Search.of(search), parsed.cut_at(cutoff)
            sifted |= {-1: Entry("", parsed.foreword)} if parsed.foreword else {}
            apart = [n for n, entry in sorted(sifted.items()) if _is_found(entry, asked)]
            indexed = parsed.numbers_with(asked)
            found = [
                *(n for n in apart if n < 0),
                *indexed[: bisect_right(indexed, cut - 1)],
                *(n for n in apart if n >= 0),
            ]
            end = max(0, (len(found) if before is None else bisect_right(found, before - 1)) - offset)
            wanted = found[max(0, end - limit) : end][::-1]
            return Page(len(found), [_in_plain_text(sifted.get(n) or parsed.entries[n]) for n in wanted], wanted)


class _ParsedDiary:
    """Parsed whole once, and from then on only as far as it has been added to."""

    def __init__(self, root: Path, resident: str) -> None:
        self._path = inside(root, _file_of(resident))
        self._signature = textfile.signature(self._path)
        whole = textfile.read(self._path, _file_of(resident), diary.MAX_BYTES)
        self.size, self._encoding = self._signature[1] if self._signature else 0, whole.style.encoding
        self.entries: list[Entry] = []
        self.foreword = ""
        """Whatever a person has put above the first entry."""
        self._last_entry = ""
        """As Markdown. What is added next may belong to it."""
        self._take_in(whole.text)
        self._checksum: int | None = None
        with suppress(OSError), self._path.open("rb") as file:
            checksum = _checksum_of(file, self.size)
            self._checksum = checksum if textfile.signature(self._path) == self._signature else None
        self._index: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        """For each word, the numbers of the entries that have it. The first search makes it."""
        self._indexed = 0

    def catch_up(self) -> bool:
        """False if the file has changed in any other way than by being added to."""
        signature = textfile.signature(self._path)
        if signature == self._signature:
            return True
        # More words on an unfinished line could unmake a heading.
        if not self._last_entry.endswith("\n"):
            return False
        if signature is None or not self.size <= signature[1] <= diary.MAX_BYTES:
            return False
        with suppress(OSError), self._path.open("rb") as file:
            # Nothing less finds a corrected letter. It is quick, and holds no other thread up.
            if _checksum_of(file, self.size) != self._checksum or self._checksum is None:
                return False
            added = file.read(signature[1] - self.size)
            if (text := _decoded(added, self._encoding)) is not None:
                self._signature, self.size = signature, self.size + len(added)
                self._checksum = zlib.crc32(added, self._checksum)
                self._take_in(text)
                return True
        return False

    def cut_at(self, cutoff: Cutoff | None) -> tuple[int, dict[int, Entry]]:
        """How many entries stay whole, and by number what stays of the others."""
        entries = self.entries
        if cutoff and not cutoff.written_since:
            return bisect_right(entries, cutoff.minutes, key=_minutes_of), {}
        later = cutoff.written_since() if cutoff and cutoff.written_since else {}
        latest = range(max(0, len(entries) - MOST_ENTRIES_SIFTED), len(entries))
        cut, sifted = next((n for n in latest if entries[n].heading in later), len(entries)), {}
        for number, entry in enumerate(entries[cut:], cut):
            if entry.heading not in later:
                sifted[number] = entry
            elif added := added_by_hand(entry, later[entry.heading]):
                sifted[number] = Entry(BY_HAND, added)
        return cut, sifted

    def numbers_with(self, asked: Search) -> Sequence[int]:
        numbers = self._numbers_with_words(asked.words)
        if asked.headings:
            numbers = [number for number in numbers if asked.is_of_the_day(self.entries[number].heading)]
        return [number for number in numbers if _is_found(self.entries[number], asked)] if asked.phrases else numbers

    def _numbers_with_words(self, words: frozenset[str]) -> Sequence[int]:
        """Of the entries that hold each of the words, alone or inside a longer one. The oldest first."""
        if not words or not self.entries:
            return range(len(self.entries))
        last = len(self.entries) - 1
        for number in range(self._indexed, last):
            for word in set(_searched(self.entries[number]).split()):
                self._index[word].append(number)
        self._indexed = last
        found: set[int] | None = None
        # A long word is the likeliest to leave nothing to look for.
        for word in sorted(words, key=len, reverse=True):
            having = set[int]().union(*(numbers for known, numbers in self._index.items() if word in known))
            if not (found := having if found is None else found & having):
                break
        newest = _searched(self.entries[last])
        return sorted(found or ()) + [last] * all(word in newest for word in words)

    def _take_in(self, added: str) -> None:
        text = self._last_entry + printable(added)
        entries = diary.entries(text)
        if not self.entries:
            self.foreword = diary.foreword(text)
        self.entries[-1:] = entries
        # The space keeps the first words of its text from passing for a heading.
        self._last_entry = (
            f"## {entries[-1].heading}\n {entries[-1].body}{text[len(text.rstrip()) :]}" if entries else text
        )


def _file_of(resident: str) -> str:
    return f"agents/{resident}/diary.md"


def _decoded(piece: bytes, encoding: str) -> str | None:
    """None if it could read otherwise as a part of its whole file."""
    try:
        text = piece.decode(encoding)
    except UnicodeError:
        return None
    if "\0" in text or "&#" in text or text.endswith("\r"):
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _checksum_of(file: BinaryIO, size: int) -> int:
    checksum = 0
    for start in range(0, size, CHUNK_BYTES):
        checksum = zlib.crc32(file.read(min(CHUNK_BYTES, size - start)), checksum)
    return checksum


def _in_plain_text(entry: Entry) -> Entry:
    return Entry(entry.heading, from_markdown_literal(entry.body.replace(diary.INSTINCT_MARK, "(instinct)")))


def _minutes_of(entry: Entry) -> int:
    day, hour, minute = map(int, re.findall(r"\d{1,9}", entry.heading)[-3:])
    return ((day - 1) * 24 + hour) * 60 + minute


def _is_found(entry: Entry, asked: Search) -> bool:
    return asked.is_of_the_day(entry.heading) and asked.is_in(_searched(entry))


def _searched(entry: Entry) -> str:
    return f"{entry.heading} {_in_plain_text(entry).body}".casefold()
