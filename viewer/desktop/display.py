"""Finds out whether a window can open, without importing Arcade."""

import os
import sys
from importlib.util import find_spec


def why_no_display() -> str | None:
    if sys.platform.startswith("linux") and not os.environ.get("DISPLAY"):
        return "There is no display (DISPLAY is not set)."
    if find_spec("arcade") is None:
        return "Arcade is not installed. With a C compiler at hand, add it with: pip install arcade."
    return None


class NoWindow(Exception):
    """No window can open. The message says why."""
