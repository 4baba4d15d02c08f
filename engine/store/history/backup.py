"""backups/: dated folders that keep what --reset or a migration would otherwise lose."""

import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from engine.errors import TownError
from engine.store.history import connections
from engine.store.history.packing import FILE
from engine.store.text_files.paths import inside

# state.json goes first: left behind by an interrupted move, it would claim a history that has gone.
_WRITTEN = (
    "world/state.json",
    "agents/*/memory.md",
    "agents/*/goals.md",
    "agents/*/diary.md",
    "world/history.db*",
    "meetings",
)
_COPIED = ("world/*.json", "world/**/*.toml", "agents/*/*.md", "agents/*.png", "agents/*.jp*g", "agents/*.webp")


def move_to_backup(root: Path) -> Path | None:
    """Moves all that the town wrote, newcomers too, to a backup for --reset. Returns None if there is nothing."""
    written = [path for pattern in _WRITTEN for path in sorted(root.glob(pattern))]
    souls = sorted(root.glob("agents/*/soul.md"))
    written += [soul for soul in souls if re.search(rb'^arrived: "Day \d+"', soul.read_bytes(), re.MULTILINE)]
    if not written:
        return None
    backup = vacant(root, "")
    for path in written:
        inside(root, path.parent.relative_to(root).as_posix() if path.parent != root else "backups")
    try:
        for path in written:
            target = backup / path.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.rename(target)
            if path.name == "soul.md" and not any(path.parent.iterdir()):
                path.parent.rmdir()
    except OSError as error:
        raise TownError(f"{error.filename}: cannot be moved to {backup} ({error.strerror}).") from error
    return backup


@contextmanager
def before_migration(root: Path, database: sqlite3.Connection, found: int) -> Iterator[Path]:
    """Makes a copy that the older release can run. The copy is whole or absent, and goes if the block fails."""
    backup = vacant(root, f"_format-{found}")
    draft = inside(root, "backups/migration.part")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        for path in (path for pattern in _COPIED for path in root.glob(pattern) if path.is_file()):
            target = draft / path.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(inside(root, path.relative_to(root).as_posix()), target)
        connections.save_copy(database, (draft / FILE).resolve())
        draft.rename(backup)
    except OSError as error:
        raise TownError(
            f"{backup}: cannot be written ({error.strerror}). The town is in format {found}, and is copied there "
            "before it is brought up to date. Free some disk space, and start again. Nothing was changed."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    try:
        yield backup
    except Exception:
        # The town is as it was, and each further try would add a copy.
        shutil.rmtree(backup, ignore_errors=True)
        raise


def vacant(root: Path, label: str) -> Path:
    stamp = datetime.now().strftime("%Y-%m-%d_%H-%M-%S") + label
    candidates = (inside(root, "backups") / (f"{stamp}_{number}" if number > 1 else stamp) for number in count(1))
    return next(candidate for candidate in candidates if not os.path.lexists(candidate))
