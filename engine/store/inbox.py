"""world/inbox: how another process hands a command to the one that is running a town."""

import secrets
from collections.abc import Iterator
from pathlib import Path

from engine.errors import TownError
from engine.store import textfile

MAX_BYTES = 1_000_000


def post(root: Path, text: str) -> Path:
    """The file is gone once the town has taken it."""
    path = root / "world" / "inbox" / f"{secrets.token_hex(8)}.json"
    try:
        path.parent.mkdir(exist_ok=True)
        textfile.replace(path, text)
    except OSError as error:
        raise TownError(f"{path.parent}: cannot be written ({error.strerror}). Make it writable.") from error
    return path


def take(root: Path) -> Iterator[str]:
    for path in sorted(root.glob("world/inbox/*.json")):
        text = textfile.read(path, path.name, MAX_BYTES).text
        path.unlink(missing_ok=True)
        yield text
