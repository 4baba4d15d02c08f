"""--reset: everything that the town wrote moves to a dated folder. What people wrote stays."""

from datetime import datetime
from itertools import count
from pathlib import Path

from engine.errors import TownError

# state.json goes first: left behind by an interrupted move, it would claim a history that has gone.
_WRITTEN = (
    "world/state.json",
    "agents/*/memory.md",
    "agents/*/goals.md",
    "agents/*/diary.md",
    "world/history.db*",
    "meetings",
)


def move_to_backup(root: Path) -> Path | None:
    """Returns the backup's folder, or None if the town had not written anything. The caller holds the lock."""
    written = [path for pattern in _WRITTEN for path in sorted(root.glob(pattern))]
    if not written:
        return None
    stamp = datetime.now().strftime("%Y-%m-%d_%H-%M-%S")
    candidates = (root / "backups" / (f"{stamp}_{number}" if number > 1 else stamp) for number in count(1))
    backup = next(candidate for candidate in candidates if not candidate.exists())
    try:
        for path in written:
            target = backup / path.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.rename(target)
    except OSError as error:
        raise TownError(f"{error.filename}: cannot be moved to {backup} ({error.strerror}).") from error
    return backup
