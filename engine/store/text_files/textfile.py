"""Reads and replaces text files. Those of a town go through `read_in` and `replace_in`, which stay inside it."""

import errno
import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import chardet
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from engine.errors import TownError
from engine.store.text_files.paths import inside

ENCODINGS = {"utf-8": "UTF-8", "utf-16": "UTF-16", "utf-32": "UTF-32", "cp1252": "Windows-1252"}
"""The encodings that are read, with editors' names for them. With more, a short file's £ is taken for Cyrillic."""
Signature = tuple[int, int, int] | None
NEVER_READ: Signature = (0, 0, 0)
CUT = "<!-- The middle of this file was too long to read. It is not rewritten while this line is here. -->"
_END_BYTES = 20_000
_CANDIDATES = (*ENCODINGS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_CHARACTER_REFERENCE = re.compile(r"&#(\d{3,6});")
_UTF_8_LETTER = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x82][\x80-\xbf]")
_NO_WESTERN_WORD = re.compile(rb"[\x81-\x84\x86-\x90\x98-\x9f\xa1-\xff]{4}")
_NARROW_FIRST_OR_LAST_LINE = re.compile(rb"\A(?!\xff\xfe|\xfe\xff)[^\0]{4,}\n(?!\0)|[^\0]{4}\n\Z")
_DOCUMENTS = {b"PK\3\4": "a Word or Pages document", b"%PDF-": "a PDF", b"\xd0\xcf\x11\xe0": "a Word document"}
Result = TypeVar("Result")


class Undecodable(TownError):
    pass


@dataclass(frozen=True)
class Style:
    """How a file was saved, so that it can be written back the same way."""

    encoding: str = "utf-8"
    newline: str = "\n"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """What the encoding lacks (cp1252 has no rupee sign) becomes a reference, which Markdown shows rightly."""
        return text.replace("\n", self.newline).encode(self.encoding, "xmlcharrefreplace")


@dataclass(frozen=True)
class Text:
    text: str = ""
    style: Style = Style()


def decode(data: bytes, shown_as: str = "The file", *, is_whole: bool = True) -> Text:
    """Decodes a file's bytes. A whole file is refused if no one encoding reads all of it."""
    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_CANDIDATES, compat_names=False)
    encoding = (found["encoding"] or "utf-8").removesuffix("-sig").replace("ascii", "utf-8")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data.startswith(b"\xff") else "-be"
    text = data.decode(encoding, "replace")
    if is_whole and (fault := _misreading(data, encoding, text)):
        raise Undecodable(f"{shown_as}: {fault}")
    text = without_references(text) if encoding == "cp1252" else text
    mark = "\ufeff".encode(encoding) if text.startswith("\ufeff") else b""
    style = Style(encoding, "\r\n" if "\r\n" in text else "\n", mark)
    return Text(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), style)


def without_references(text: str) -> str:
    """Undoes what `Style.encode` does to a character that the encoding lacks."""
    return _CHARACTER_REFERENCE.sub(lambda found: chr(int(found[1])) if int(found[1]) > 127 else found[0], text)


def _misreading(data: bytes, encoding: str, text: str) -> str | None:
    """Why `text` is not what the file says, and how to fix the file."""
    if kind := next((kind for start, kind in _DOCUMENTS.items() if data.startswith(start)), None):
        return f"it is {kind}, whatever its name. Save it as plain text."
    fix = "Correct the lines that look wrong in an editor, and save it as UTF-8."
    if text.count("\0") == 1:
        line = text.partition("\0")[0].count("\n") + 1
        return f"line {line} holds a null character, which is no part of any text. Type that line again."
    if "\0" in text or (encoding.startswith("utf-16") and _NARROW_FIRST_OR_LAST_LINE.search(data)):
        return f"it mixes encodings: part of it is UTF-16 and part is not, as PowerShell's >> leaves a file. {fix}"
    if encoding == "cp1252" and _NO_WESTERN_WORD.search(data) and not _UTF_8_LETTER.search(data):
        return "all or part of it is in an old encoding other than Windows-1252. Save it as UTF-8."
    if (encoding == "cp1252" and _UTF_8_LETTER.search(data)) or text.encode(encoding, "replace") != data:
        return f"it mixes encodings, so that no one of them reads all of it. {fix}"
    return None


def patiently(action: Callable[[], Result]) -> Result:
    """Retries a file operation, as Windows refuses a file while a virus scanner or an indexer has it open."""
    with suppress(PermissionError):
        return action()  # Setting up the retries costs more than most reads do.
    when_refused = retry_if_exception_type(PermissionError)
    return Retrying(retry=when_refused, wait=wait_exponential(0.02), stop=stop_after_attempt(6), reraise=True)(action)


def read(path: Path, shown_as: str, limit: int, *, or_its_ends: bool = False) -> Text:
    """A missing file reads as empty. One past the limit is refused, or else has CUT in place of its middle."""
    if or_its_ends and (found := signature(path)) and found[1] > limit:
        with suppress(OSError):
            return _ends(path, found[1])
    return decode(data, shown_as) if (data := read_bytes(path, shown_as, limit)) else Text()


def read_bytes(path: Path, shown_as: str, limit: int) -> bytes:
    try:
        if (size := path.stat().st_size) <= limit:
            return patiently(path.read_bytes)
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise TownError(f"{shown_as}: cannot be read ({error.strerror}). Check that it is a readable file.") from error
    raise TownError(f"{shown_as}: it is {-(-size // 1000)} kB, and the limit is {limit // 1000} kB. Shorten it.")


def read_in(root: Path, file: str, limit: int, *, or_its_ends: bool = False) -> Text:
    return read(inside(root, file), file, limit, or_its_ends=or_its_ends)


def _ends(path: Path, size: int) -> Text:
    with path.open("rb") as file:
        start = decode(file.read(_END_BYTES), is_whole=False)
        file.seek((size - _END_BYTES) // 4 * 4)
        end = file.read(2 * _END_BYTES).decode(start.style.encoding, "replace").replace("\r\n", "\n")
    first_lines, last_lines = start.text.rsplit("\n", 1)[0], end.split("\n", 1)[-1]
    return Text(f"{first_lines}\n{CUT}\n{last_lines}", start.style)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a file to fill, which becomes `path` only if all goes well. A reader never sees a part of it."""
    part = path.with_name(f"{path.name}.part")
    part.unlink(missing_ok=True)  # One that was left here might be a link.
    try:
        yield part
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def replace_at_once(path: Path, text: str) -> None:
    with replacing(path) as part, part.open("xb") as file:
        file.write(Style().encode(text))


def replace(path: Path, text: str) -> None:
    patiently(lambda: replace_at_once(path, text))


def replace_in(root: Path, file: str, text: str) -> None:
    replace(inside(root, file), text)


def unwritable(error: OSError, file: object) -> str:
    fix = "Free some disk space" if _no_room(error) else "Close any program that has it open, see that it is writable"
    return f"{file}: cannot be written ({error.strerror}). {fix}"


@contextmanager
def explained(what: str, usual_fix: str) -> Iterator[None]:
    """Turns a failed write into an error for the user. `what` is such as "out.csv: cannot be written"."""
    try:
        yield
    except OSError as error:
        fix = "Free some disk space, and try again." if _no_room(error) else usual_fix
        raise TownError(f"{what} ({error.strerror}). {fix}") from error


def _no_room(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def signature(path: Path | str) -> Signature:
    """A value that changes whenever the file does, and costs no read. It is None for a missing file."""
    try:
        status = os.stat(path)  # noqa: PTH116 (making a Path costs more than the call)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
