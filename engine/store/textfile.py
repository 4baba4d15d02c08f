"""Reads and replaces text files. Those of a town go through `read_in` and `replace_in`, which stay inside it."""

import errno
import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace as changed
from pathlib import Path
from typing import TypeVar

from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from engine.errors import TownError
from engine.store.decoding import Style, Text, decode
from engine.store.paths import inside

__all__ = ["Style", "Text", "decode"]
Signature = tuple[int, int, int] | None
CUT = "<!-- The middle of this file was too long to read. It is not rewritten while this line is here. -->"
_END_BYTES = 20_000
Result = TypeVar("Result")


def patiently(action: Callable[[], Result]) -> Result:
    """Windows refuses a file for as long as a virus scanner or an indexer has it open."""
    with suppress(PermissionError):
        return action()  # Setting up the retries costs more than most reads do.
    when_refused = retry_if_exception_type(PermissionError)
    return Retrying(retry=when_refused, wait=wait_exponential(0.02), stop=stop_after_attempt(6), reraise=True)(action)


def read(path: Path, shown_as: str, limit: int, *, or_its_ends: bool = False) -> Text:
    """A missing file reads as empty. One past the limit is refused, or else has CUT in place of its middle."""
    try:
        if (size := path.stat().st_size) <= limit:
            return decode(patiently(path.read_bytes))
        if or_its_ends:
            return _ends(path, size)
        raise TownError(f"{too_long(shown_as, size, limit)} Shorten it.")
    except FileNotFoundError:
        return Text()
    except OSError as error:
        raise TownError(f"{shown_as}: cannot be read ({error.strerror}). Check that it is a readable file.") from error


def read_in(root: Path, file: str, limit: int, *, or_its_ends: bool = False) -> Text:
    return read(inside(root, file), file, limit, or_its_ends=or_its_ends)


def too_long(file: str, size: int, limit: int) -> str:
    return f"{file}: it is {-(-size // 1000)} kB, and the limit is {limit // 1000} kB."


def _ends(path: Path, size: int) -> Text:
    with path.open("rb") as file:
        start = decode(file.read(_END_BYTES))
        file.seek((size - _END_BYTES) // 4 * 4)
        end = file.read(2 * _END_BYTES).decode(start.style.encoding, "replace").replace("\r\n", "\n")
    first_lines, last_lines = start.text.rsplit("\n", 1)[0], end.split("\n", 1)[-1]
    return changed(start, text=f"{first_lines}\n{CUT}\n{last_lines}")


def replace(path: Path, text: str, style: Style | None = None, *, waits: bool = True) -> None:
    """A reader sees the old file or the new one, never a part."""
    style = style or Style()
    part = path.with_name(f"{path.name}.part")

    def attempt() -> None:
        # Made afresh, as one that was left here might be a link.
        part.unlink(missing_ok=True)
        try:
            with part.open("xb") as file:
                file.write(style.mark + style.encode(text))
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)

    if waits:
        patiently(attempt)
    else:
        attempt()


def replace_in(root: Path, file: str, text: str, style: Style | None = None, *, waits: bool = True) -> None:
    replace(inside(root, file), text, style, waits=waits)


def unwritable(error: OSError, file: object) -> str:
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    mend = "Free some disk space" if is_full else "Close any program that has it open, check that it is writable"
    return f"{file}: cannot be written ({error.strerror}). {mend}"


def signature(path: Path | str) -> Signature:
    """Changes whenever the file does, and costs no read."""
    try:
        status = os.stat(path)  # noqa: PTH116 (making a Path costs more than the call)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
