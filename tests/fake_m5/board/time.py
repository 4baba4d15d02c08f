"""The ESP32's clock, for MicroPython. Its ticks wrap round, as they do after 12 days, but a second after boot."""

import os

import utime

PERIOD = 1 << 30
sleep_ms = utime.sleep_ms
_offset = -utime.ticks_ms() - 1000


def ticks_ms():
    return (utime.ticks_ms() + _offset) % PERIOD


def ticks_add(ticks, delta):
    return (ticks + delta) % PERIOD


def ticks_diff(later, earlier):
    return (later - earlier + PERIOD // 2) % PERIOD - PERIOD // 2


def take_skip(path):
    """A test moves the clock on by leaving milliseconds in a file."""
    global _offset
    try:
        with open(path) as skip:  # noqa: PTH123
            _offset += int(skip.read())
        os.remove(path)  # noqa: PTH107
    except OSError:
        pass
