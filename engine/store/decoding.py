"""Turns bytes into text, however an editor saved them, and remembers how in order to write them back."""

import codecs
import re
from dataclasses import dataclass

import chardet

ENCODINGS = {
    **{"utf-8": "UTF-8", "utf-16-le": "UTF-16", "utf-16-be": "UTF-16", "utf-32-le": "UTF-32", "utf-32-be": "UTF-32"},
    **{"cp1252": "Windows-1252", "cp1251": "Windows-1251", "gb18030": "GBK", "cp932": "Shift JIS"},
}
"""Those that are told apart, with the names that editors give them. With more, short files are misread."""
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {"\ufeff".encode(name): name for name in ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")}
_CHARACTER_REFERENCE = re.compile(r"&#(\d{3,6});")
_WESTERN_PUNCTUATION = "…‘’“”•–—«»\u00a0".encode("cp1252")
_POWERSHELL_LINE_END = "\r\n".encode("utf-16-le")
_SAMPLE_BYTES = 200_000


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
    is_mixed: bool = False
    """Lines were added to it in another encoding, as PowerShell's >> does."""


def decode(data: bytes) -> Text:
    parts = [_decode(part) for part in _parts(data)]
    text, style = "".join(part.text for part in parts), parts[0].style
    return Text(text.replace("\r\n", "\n").replace("\r", "\n"), style, len(parts) > 1)


def _decode(data: bytes) -> Text:
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    encoding = _MARKS[mark] if mark else _detected(data)
    text = data[len(mark) :].decode(encoding, "replace")
    if not encoding.startswith("utf"):
        text = _CHARACTER_REFERENCE.sub(lambda reference: chr(int(reference[1])), text)
    return Text(text, Style(encoding, "\r\n" if "\r\n" in text else "\n", mark))


def _detected(data: bytes) -> str:
    sample = data[:_SAMPLE_BYTES]
    if b"\0" not in sample[:400]:
        text = data.decode(errors="replace")
        # chardet takes UTF-8 with one stray byte for something else, which would turn all the rest to nonsense.
        if 2 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore")):
            return "utf-8"
        # It also misses one Russian name in a page of English, and takes a curly apostrophe for Japanese. So it sees
        # only the words beyond ASCII, and only if one of them could not be a Western word.
        could_be_western = not re.search(rb"[\x80-\xff]{3}", sample.translate(None, _WESTERN_PUNCTUATION))
        sample = b"" if could_be_western else b" ".join(word for word in sample.split() if not word.isascii())
    found = chardet.detect(sample, include_encodings=ENCODINGS, empty_input_encoding="cp1252")["encoding"]
    return codecs.lookup(found or "utf-8").name


def _parts(data: bytes) -> list[bytes]:
    """The stretches that are in UTF-16, each with a mark, and those that are not. Mostly there is one."""
    if _POWERSHELL_LINE_END not in data or data.startswith((codecs.BOM_UTF16_BE, b"\0")):
        return [data]
    *lines, rest = data.split(_POWERSHELL_LINE_END)
    starts = [_where_utf_16_starts(line) for line in lines]
    rest_is_wide = not rest.endswith(b"\n") and (b"\0" in rest or not any(starts))
    if not any(starts) and (rest_is_wide or not rest):
        return [data]
    parts = []
    for line, start in zip(lines, starts, strict=True):
        parts += [line[:start], _marked(line[start:] + _POWERSHELL_LINE_END)]
    return [part for part in (*parts, _marked(rest) if rest_is_wide else rest) if part]


def _where_utf_16_starts(line: bytes) -> int:
    """After the last line that is plain text, or else at the first Latin letter if the text before it is plain."""
    narrow = line.partition(b"\0")[0]
    first_letter = len(narrow) - (narrow != line)
    if (mark := narrow.find(codecs.BOM_UTF16_LE)) >= 0:
        return mark
    for start in (first_letter, narrow.rfind(b"\n", 0, max(0, first_letter)) + 1):
        last_line = narrow[:start].rstrip(b"\r\n").rpartition(b"\n")[2].decode(errors="replace").lstrip("\ufeff\t")
        is_ended = narrow[:start].endswith(b"\n")
        is_plain = last_line.isprintable() and (is_ended or ("\ufffd" not in last_line and " " in last_line))
        if start > 0 and is_plain and (len(line) - start) % 2 == 0:
            return start
    return 0


def _marked(data: bytes) -> bytes:
    return codecs.BOM_UTF16_LE + data.removeprefix(codecs.BOM_UTF16_LE)
