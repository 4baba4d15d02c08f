"""Runs under MicroPython. Checks each call against the real one's signature, and writes it to a log."""

import json
import os

FOLDER = os.getenv("BOARD_FOLDER")
_log = open(FOLDER + "/calls.jsonl", "a")  # noqa: PTH123, SIM115 (open for the board's whole life)
_has_news = False


def record(*call):
    global _has_news
    _log.write(json.dumps(call) + "\n")
    _log.flush()
    _has_news = True


def end_pass():
    """Marks the log, so that a test never looks at a half-drawn screen."""
    global _has_news
    if _has_news:
        record("update")
    _has_news = False


def check(name, kinds, arguments):
    """i is an integer, c a colour, b a byte, and s a string that the ASCII fonts can draw."""
    if len(arguments) != len(kinds):
        raise TypeError(f"{name} takes {len(kinds)} arguments, not {len(arguments)}")
    for at, value in enumerate(arguments):
        kind = kinds[at]
        if type(value) is not (str if kind == "s" else int):
            raise TypeError(f"{name} cannot take {value!r}")
        # Not a ValueError, which the firmware would take for a bad line and live through.
        if kind == "s":
            assert all(" " <= character <= "~" for character in value), value
        elif kind != "i":
            assert 0 <= value <= (0xFFFFFF if kind == "c" else 255), value


class Recorded:
    """Has the methods in `signatures` and no others."""

    def __init__(self, signatures):
        self._signatures = signatures

    def __getattr__(self, name):
        if name not in self._signatures:
            raise AttributeError(name)

        def call(*arguments):
            check(name, self._signatures[name], arguments)
            record(name, *arguments)

        return call
