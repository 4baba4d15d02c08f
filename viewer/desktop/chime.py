"""Soft chimes for the director's cues, made from sine waves."""

import io
import math
import wave
from array import array
from functools import lru_cache

Notes = tuple[tuple[int, int], ...]
RATE, LOUDNESS, RING_SECONDS, ATTACK_SECONDS, DECAY = 22050, 0.12, 0.35, 0.008, 9


@lru_cache(maxsize=32)
def chime(notes: Notes) -> bytes:
    """Makes a WAV file from notes, given as hertz and milliseconds. Each note rings on under the next."""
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
