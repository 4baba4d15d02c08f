"""world/inbox: how another process hands a command to the one that is running a town, and hears back."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from engine.store.text_files import textfile
from engine.store.text_files.paths import inside, is_inside

MAX_BYTES = 1_000_000
ABANDONED_SECONDS = 20


@dataclass(frozen=True)
class Letter:
    """A command in the inbox. Its sender keeps touching the file, so a stale one is from a sender that died."""

    path: Path

    @classmethod
    def post(cls, root: Path, text: str) -> Self:
        path = inside(root, "world/inbox") / f"{secrets.token_hex(8)}.json"
        with textfile.explained(f"{path.parent}: cannot be written", "Make it writable."):
            path.parent.mkdir(exist_ok=True)
            textfile.replace(path, text)
        return cls(path)

    @property
    def text(self) -> str:
        return textfile.read(self.path, self.path.name, MAX_BYTES).text

    @property
    def is_wanted(self) -> bool:
        signature = textfile.signature(self.path)
        return signature is not None and abs(time.time() - signature[0] / 1e9) < ABANDONED_SECONDS

    def answer(self, text: str) -> None:
        textfile.replace(self._answer_path, text)
        self.path.unlink(missing_ok=True)

    def look_for_answer(self) -> str:
        with suppress(FileNotFoundError):
            os.utime(self.path)
        return textfile.read(self._answer_path, self.path.name, MAX_BYTES).text

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self._answer_path.unlink(missing_ok=True)

    @property
    def _answer_path(self) -> Path:
        return self.path.with_suffix(".answer")


def letters(root: Path) -> Iterator[Letter]:
    found = sorted(root.glob("world/inbox/*.json"))
    return (Letter(path) for path in found if is_inside(root, f"world/inbox/{path.name}"))
