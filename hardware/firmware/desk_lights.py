"""The LED bar: one light for each point of drama, in the face's colour. High drama throbs."""

import time

from hardware import RGB

LEDS, PIN = 10, 15
THROBBING_DRAMA, THROB_MS = 7, 500
# Five lights go down one side and five come up the other, so this order fills both evenly.
ORDER = (0, 9, 1, 8, 2, 7, 3, 6, 4, 5)


class Lights:
    def __init__(self):
        self._bar = RGB(io=PIN, n=LEDS, type="SK6812")
        self._shown = None

    def show(self, drama, colour):
        is_low = drama >= THROBBING_DRAMA and time.ticks_ms() // THROB_MS % 2
        # At full power they dazzle.
        dimmed = colour >> 3 & 0x1F1F1F if is_low else colour >> 1 & 0x7F7F7F
        state = dimmed << 4 | drama
        if state != self._shown:
            self._shown = state
            for rank, led in enumerate(ORDER):
                self._bar.set_color(led, dimmed if rank < drama else 0)
