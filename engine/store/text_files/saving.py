"""Keeps the town out of the way of another program that is saving one of its files.

Linux says who has a file open, and can keep others out for a moment, through a lease. Elsewhere a file counts as being
saved until it has been still for QUIET_SECONDS.
"""

import os
import re
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import FileIO
from pathlib import Path

from engine.store.text_files import textfile

if sys.platform == "linux":
    import fcntl

QUIET_SECONDS = 0.2
LONGEST_SAVE_SECONDS = 10
"""After this long without a change, what a file holds is taken as meant."""
_ENDING_CHARACTERS = 40
_TRIES_FOR_A_LEASE = 3


def is_recent(signature: textfile.Signature) -> bool:
    return _age(signature) < LONGEST_SAVE_SECONDS


def is_under_way(path: Path, signature: textfile.Signature) -> bool:
    """Whether the file, which was read when it had this `signature`, may have been caught halfway through a save."""
    if is_recent(signature):
        if (is_open := is_open_for_writing(path)) is None:
            time.sleep(max(0, QUIET_SECONDS - _age(signature)))
        elif is_open:
            return True
    return textfile.signature(path) != signature


def looks_cut_short(text: str, before: str) -> bool:
    """Whether `text` stops at a point where the file went on `before`."""
    text, before = text.rstrip(), before.rstrip()
    ending = text[-_ENDING_CHARACTERS:]
    return text != before and (before.startswith(text) or (ending in before and not before.endswith(ending)))


@contextmanager
def undisturbed(path: Path, signature: textfile.Signature, *, appending: bool = False) -> Iterator[FileIO | None]:
    """Yields the file, open for writing, or None if it has changed or another program is writing to it."""
    mode = "a" if appending or not signature else "r+"
    for tries_left in reversed(range(_TRIES_FOR_A_LEASE)):
        if textfile.signature(path) != signature or is_open_for_writing(path):
            break
        with textfile.patiently(partial(FileIO, path, mode)) as file, _lease(file, writing=True) as is_alone:
            # The lease is refused for a writer that has only just come, and also for a reader, such as `tail -f`.
            if is_alone is not False or not tries_left:
                is_same = textfile.signature(path) == signature if signature else not file.seek(0, os.SEEK_END)
                yield file if is_same else None
                return
    yield None


def overwrite(file: FileIO, data: bytes, space: bytes) -> None:
    """Replaces a file's contents in place, so that a program that has it open keeps hold of the same file.

    A full disk or a kill leaves the old contents or the new, followed at worst by some `space`.
    """
    if size := file.seek(0, os.SEEK_END):
        write_all(file, space * ((len(data) - size) // len(space)))
        file.seek(0)
    write_all(file, data + space * ((size - len(data)) // len(space)))
    file.truncate(len(data))


def write_all(file: FileIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]


def _age(signature: textfile.Signature) -> float:
    return abs(time.time() - signature[0] / 1e9) if signature else LONGEST_SAVE_SECONDS


def is_open_for_writing(path: Path) -> bool | None:
    """Returns None if the system cannot say."""
    with suppress(OSError), FileIO(path) as file, _lease(file, writing=False) as is_granted:
        return None if is_granted is None else not is_granted
    return None


@contextmanager
def _lease(file: FileIO, *, writing: bool) -> Iterator[bool | None]:
    """Yields whether a lease was granted, or None where there are none. Other programs wait until it ends."""
    is_granted = None
    if sys.platform == "linux":
        try:
            # The holder is signalled when somebody waits, and the usual signal would end the process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK if writing else fcntl.F_RDLCK)
        except OSError as error:
            is_granted = False if isinstance(error, BlockingIOError) and not _is_remote(file) else None
        else:
            try:
                yield True
            finally:
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
            return
    yield is_granted


def _is_remote(file: FileIO) -> bool:
    """A network disk refuses a lease for reasons of its own."""
    device = os.fstat(file.fileno()).st_dev
    with suppress(OSError):
        mounts = Path("/proc/self/mountinfo").read_text("utf-8", "replace")
        return bool(re.search(rf" {os.major(device)}:{os.minor(device)} .* - (nfs|cifs|smb)", mounts))
    return True
