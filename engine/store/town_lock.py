"""One process writes a town. The system frees the lock when that process ends, however it ends."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from engine.errors import TownError
from engine.store.authored.folder import TownFolder
from engine.store.text_files import textfile
from engine.store.text_files.paths import inside


class AlreadyRunning(TownError):
    pass


def is_running(root: Path) -> bool:
    try:
        lock_town(root).release()
    except AlreadyRunning:
        return True
    return False


def lock_town(root: Path) -> BaseFileLock:
    TownFolder(root).require_town()
    lock = FileLock(inside(root, "world/.lock"), thread_local=False)
    with textfile.explained(f"{root / 'world'}: cannot be written", "Make it writable."):
        try:
            lock.acquire(blocking=False)
        except Timeout as error:
            raise AlreadyRunning(
                f"The town in {root} is already running in another Mohalla. Stop that one first, "
                "or make a second town with: mohalla new DIR"
            ) from error
    return lock
