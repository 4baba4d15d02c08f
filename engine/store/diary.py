"""diary.md: opened by path and appended in place, in its own encoding, so that `tail -f` keeps working."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from engine.store import textfile
from engine.store.paths import inside

INSTINCT_MARK = "*(instinct)*"
"""Follows any words that no model wrote."""
MAX_BYTES = 50_000_000
TAIL_CHARACTERS = 6000
_NEVER_READ = (0, 0, 0)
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


def read(root: Path, resident: str) -> str:
    return textfile.read_in(root, f"agents/{resident}/diary.md", MAX_BYTES, or_its_ends=True).text


class Diary:
    """Keeps the file's end in memory, and reads the whole again only after somebody else has changed it."""

    def __init__(self, root: Path, resident: str) -> None:
        self.file = f"agents/{resident}/diary.md"
        self.tail = ""
        self._root, self._path = root, root / self.file
        self._style = textfile.Style()
        self._hash = hashlib.sha256()
        self._signature: textfile.Signature = _NEVER_READ

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    @property
    def size(self) -> int:
        signature = textfile.signature(self._path)
        return signature[1] if signature else 0

    def reload(self) -> str | None:
        """The whole text, if it had to be read."""
        signature = textfile.signature(self._path)
        if signature == self._signature:
            return None
        found = textfile.read_in(self._root, self.file, MAX_BYTES, or_its_ends=True)
        self._signature, self._style, self.tail = signature, found.style, found.text[-TAIL_CHARACTERS:]
        self._hash = hashlib.sha256(found.text.encode(errors="replace"))
        return found.text

    def append(self, heading: str, body: str) -> None:
        self.reload()
        text = spaced(self.tail, heading, body)
        self._write(self._style.encode(text))
        self._signature, self.tail = textfile.signature(self._path), (self.tail + text)[-TAIL_CHARACTERS:]
        self._hash.update(text.encode(errors="replace"))

    def complete(self, heading: str, body: str, size_before: int) -> None:
        """Finishes an entry that a crash may have left unwritten, half written or whole."""
        data = inside(self._root, self.file).read_bytes() if self._path.exists() else b""
        before, written = textfile.decode(data[:size_before]), data[size_before:]
        whole = before.style.encode(spaced(before.text, heading, body))
        if written and whole.startswith(written):
            self._write(whole[len(written) :])
        elif heading not in (entry.heading for entry in entries(textfile.decode(data).text)):
            self.append(heading, body)
        self.reload()

    def _write(self, data: bytes) -> None:
        with textfile.patiently(lambda: inside(self._root, self.file).open("ab")) as file:
            file.write(data)


def spaced(before: str, heading: str, body: str) -> str:
    gap = "" if not before or before.endswith("\n\n") else "\n" if before.endswith("\n") else "\n\n"
    return f"{gap}## {heading}\n\n{body}\n"
