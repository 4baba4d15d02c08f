"""Reads single key presses from the terminal, without waiting for Enter."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

POLL_SECONDS = 0.2


@contextmanager
def single_keys(on_key: Callable[[str], None], between_keys: Callable[[], None]) -> Iterator[bool]:
    """Calls `on_key` and `between_keys` from a background thread. Yields whether there is a terminal to read."""
    done = threading.Event()
    with ExitStack() as undo:
        next_key = _key_reader(undo) if sys.stdin and sys.stdin.isatty() else None

        def listen() -> None:
            while not done.wait(POLL_SECONDS):
                between_keys()
                if next_key and (key := next_key()):
                    on_key(key)

        listener = threading.Thread(target=listen, name="keys", daemon=True)
        listener.start()
        undo.callback(listener.join)
        undo.callback(done.set)
        yield next_key is not None


def _key_reader(undo: ExitStack) -> Callable[[], str] | None:
    if sys.platform == "win32":
        import msvcrt

        return lambda: msvcrt.getwch() if msvcrt.kbhit() else ""
    import select
    import termios
    import tty

    terminal = sys.stdin.fileno()

    def in_foreground() -> bool:
        # A background job that touches its terminal is stopped by the shell.
        try:
            return os.tcgetpgrp(terminal) == os.getpgrp()
        except OSError:
            return False

    def next_key() -> str:
        ready = in_foreground() and select.select([terminal], [], [], 0)[0]
        return os.read(terminal, 1).decode(errors="ignore") if ready else ""

    if not in_foreground():
        return None
    undo.callback(termios.tcsetattr, terminal, termios.TCSANOW, termios.tcgetattr(terminal))
    tty.setcbreak(terminal)
    return next_key
