"""Reads text however an editor saved it, and writes it back the same way."""

import codecs
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from engine.errors import TownError

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CHARACTER_REFERENCE = re.compile(r"&#(\d{3,6});")
Signature = tuple[int, int, int] | None


@dataclass(frozen=True)
class Style:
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


def decode(data: bytes) -> Text:
    mark, encoding = next(((mark, name) for mark, name in _MARKS if data.startswith(mark)), (b"", _guess(data)))
    text = data[len(mark) :].decode(encoding, "replace")
    if encoding == "cp1252":
        text = _CHARACTER_REFERENCE.sub(lambda reference: chr(int(reference[1])), text)
    newline = "\r\n" if "\r\n" in text else "\n"
    return Text(text.replace("\r\n", "\n").replace("\r", "\n"), Style(encoding, newline, mark))


def _guess(data: bytes) -> str:
    head = data[:400]
    if head.count(0) > len(head) // 4:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    text = data.decode(errors="replace")
    damaged = text.count("\ufffd")
    # A stray byte in a file that is otherwise UTF-8 must not turn all the rest to nonsense.
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return "cp1252" if damaged > sound else "utf-8"


def read(path: Path, shown_as: str, limit: int) -> Text:
    """A missing file reads as empty."""
    try:
        if (size := path.stat().st_size) > limit:
            raise TownError(f"{shown_as}: it is {size // 1000} kB, and the limit is {limit // 1000} kB. Shorten it.")
        return decode(path.read_bytes())
    except FileNotFoundError:
        return Text()
    except OSError as error:
        raise TownError(f"{shown_as}: cannot be read ({error.strerror}). Check that it is a readable file.") from error


def replace(path: Path, text: str, style: Style | None = None) -> None:
    """A reader sees the old file or the new one, never a part."""
    style = style or Style()
    part = path.with_name(f"{path.name}.part")
    try:
        part.write_bytes(style.mark + style.encode(text))
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def signature(path: Path) -> Signature:
    """Changes whenever the file does, and costs no read."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
