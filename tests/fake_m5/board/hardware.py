"""UIFlow 2's `hardware` module, for MicroPython: the M5GO's LED bar and nothing else."""

from recorder import Recorded


def RGB(*, io, n, type):
    assert (io, n, type) == (15, 10, "SK6812")
    return Recorded({"set_color": "bc", "fill_color": "c"})
