"""Diaries as viewers read them: the latest entries, a page or a search, without parsing the file each time."""

import threading
import zlib
from array import array
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from engine.store import diary, textfile
from engine.store.diary import Entry
from engine.store.paths import inside
from engine.text import from_markdown_literal, printable

END_BYTES, CHUNK_BYTES = 32_768, 1 << 20
KEPT_BYTES = 64_000_000
"""Of diaries that stay parsed. Those that were read longest ago are let go."""


@dataclass(frozen=True)
class Page:
    total: int
    """Entries that match."""
    entries: list[Entry]
    """The newest first, in plain text."""


class DiaryReader:
    """Any thread may use it. Each answer is of the file as it now stands."""

    def __init__(self, root: Path) -> None:
        self._root, self._lock = root, threading.Lock()
        self._parsed: dict[str, _ParsedDiary] = {}

    def latest(self, resident: str, count: int) -> list[Entry]:
        """From the end of the file alone, if it is UTF-8 and they fit there."""
        with suppress(OSError), inside(self._root, _file_of(resident)).open("rb") as file:
            file.seek(max(0, file.seek(0, 2) - END_BYTES))
            after_a_line_break = file.read(END_BYTES).partition(b"\n")[2]
            entries = diary.entries(printable(_decoded(after_a_line_break, "utf-8") or ""))
            if len(entries) >= count:
                return [_in_plain_text(entry) for entry in entries[::-1][:count]]
        return self.page(resident, limit=count).entries

    def page(self, resident: str, *, search: str = "", offset: int = 0, limit: int) -> Page:
        """`search` keeps the entries that hold all of its words, in any case. `offset` skips the newest."""
        inside(self._root, _file_of(resident))
        with self._lock:
            parsed = self._parsed.pop(resident, None)
            if parsed is None or not parsed.catch_up():
                parsed = _ParsedDiary(self._root, resident)
                kept = parsed.size + sum(other.size for other in self._parsed.values())
                while kept > KEPT_BYTES and self._parsed:
                    kept -= self._parsed.pop(next(iter(self._parsed))).size
            self._parsed[resident] = parsed
            found = parsed.numbers_with(set(search.casefold().split()))
            end = max(0, len(found) - offset)
            wanted = reversed(found[max(0, end - limit) : end])
            return Page(len(found), [_in_plain_text(parsed.entries[number]) for number in wanted])


class _ParsedDiary:
    """Parsed whole once, and from then on only as far as it has been added to."""

    def __init__(self, root: Path, resident: str) -> None:
        self._path = inside(root, _file_of(resident))
        self._signature = textfile.signature(self._path)
        whole = textfile.read(self._path, _file_of(resident), diary.MAX_BYTES)
        self.size, self._encoding = self._signature[1] if self._signature else 0, whole.style.encoding
        self.entries: list[Entry] = []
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

    def numbers_with(self, words: set[str]) -> Sequence[int]:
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


def _searched(entry: Entry) -> str:
    return f"{entry.heading} {_in_plain_text(entry).body}".casefold()
