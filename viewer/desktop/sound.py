"""Soft chimes for the director's cues, made from sine waves."""

import io
import math
import wave
from array import array
from concurrent.futures import Executor, Future
from functools import lru_cache

from pyglet import media

Notes = tuple[tuple[int, int], ...]
RATE, LOUDNESS, RING_SECONDS, ATTACK_SECONDS, DECAY = 22050, 0.12, 0.35, 0.008, 9


class Speaker:
    def __init__(self, maker: Executor) -> None:
        self.muted = False
        self.works = True
        self._maker = maker
        self._making: Future[bytes] | None = None
        self._player: media.Player | None = None

    def play(self, notes: Notes) -> None:
        if notes and self.works and not self.muted:
            self._making = self._maker.submit(chime, notes)

    def keep_up(self) -> None:
        if self._making and self._making.done():
            sound, self._making = self._making.result(), None
            try:
                self.hush()
                self._player = media.load("cue.wav", io.BytesIO(sound), streaming=False).play()
            except Exception:  # Each audio driver fails in its own way, and silence is no fault.
                self.works = False

    def hush(self) -> None:
        player, self._player = self._player, None
        if player:
            player.delete()


@lru_cache(maxsize=32)
def chime(notes: Notes) -> bytes:
    """A WAV file. Each note is hertz and milliseconds, and rings on under the next."""
    samples, start = [0.0] * int(RATE * (sum(length for _, length in notes) / 1000 + RING_SECONDS) + 1), 0
    for hertz, length in notes:
        ring = int(RATE * (length / 1000 + RING_SECONDS))
        for index in range(min(ring, len(samples) - start)) if hertz else ():
            seconds = index / RATE
            swell = min(1, seconds / ATTACK_SECONDS) * math.exp(-DECAY * seconds) * (1 - index / ring)
            angle = math.tau * hertz * seconds
            samples[start + index] += swell * (math.sin(angle) + 0.2 * math.sin(2 * angle))
        start += RATE * length // 1000
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes(array("h", (int(max(-1, min(1, sample * LOUDNESS)) * 32767) for sample in samples)))
    return file.getvalue()
