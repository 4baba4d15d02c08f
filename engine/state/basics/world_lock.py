"""The lock that is held while a world is changed."""

import threading


class WorldLock:
    """It is never held across an `await`, so a slow model keeps nobody waiting."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *details: object) -> None:
        self._lock.release()

    def __deepcopy__(self, memo: object) -> "WorldLock":
        return WorldLock()

    def require(self) -> None:
        if not self._lock.locked():
            raise RuntimeError("The world was changed outside its lock. Change it only while a choice is applied.")
