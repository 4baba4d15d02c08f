"""Plays a tune a note at a time, so that the loop never waits for it."""

import time

from M5 import Speaker

VOLUME = 96
BREATH_MS = 25
"""Cut from each note, or the three B flats that open the Funeral March would be one."""


class Player:
    def __init__(self):
        self.muted = False
        self._notes, self._due = [], 0
        Speaker.setVolume(VOLUME)

    def play(self, notes):
        self._notes, self._due = [] if self.muted else notes, time.ticks_ms()

    def toggle_mute(self):
        self.muted, self._notes = not self.muted, []
        Speaker.stop()

    def step(self):
        now = time.ticks_ms()
        if self._notes and time.ticks_diff(now, self._due) >= 0:
            hertz, ms = self._notes.pop(0)
            if hertz:
                Speaker.tone(hertz, max(ms // 2 + 1, ms - BREATH_MS))
            self._due = time.ticks_add(now, ms)
