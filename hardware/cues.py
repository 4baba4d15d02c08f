"""Turns a director's cue into the messages that make a device show it and play its sound."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.director.script import script
from engine.state.show import Cue
from hardware import protocol
from hardware.lettering import balance, clip, fold, wrap

Notes = Sequence[tuple[int, int]]

NAME_CHARACTERS, CAPTION_CHARACTERS = 22, 140
LARGE_ROWS, SMALL_ROWS = 3, 4
MOST_NOTES, HIGHEST_HERTZ, LONGEST_NOTE_MS = 16, 9999, 4000

FUNERAL_MARCH: Notes = tuple(script().sounds["funeral"])


@dataclass(frozen=True)
class DeviceCue:
    face: str
    tune: str | None
    """The face and the tune are each one whole message of the protocol."""
    drama: float
    tune_seconds: float


def sounds() -> dict[str, Notes]:
    return dict(script().sounds)


def for_device(cue: Cue, notes: Notes = ()) -> DeviceCue:
    """Builds the device's messages for a cue. Without `notes`, the cue's sound is looked up by its name."""
    drama = max(0, min(10, cue.drama))
    face = cue.face if cue.face in protocol.FACES else "shocked"
    name = "".join(clip(fold(cue.name), 18, rows=1, characters=NAME_CHARACTERS))
    caption = fold(cue.caption)
    size, rows = (18, LARGE_ROWS) if len(wrap(caption, 18)) <= LARGE_ROWS else (12, SMALL_ROWS)
    caption_rows = balance(clip(caption, size, rows=rows, characters=CAPTION_CHARACTERS), size)
    playable = [
        (max(0, min(hertz, HIGHEST_HERTZ)), max(1, min(ms, LONGEST_NOTE_MS)))
        for hertz, ms in (notes or sounds().get(cue.sound or "", ()))[:MOST_NOTES]
    ]
    return DeviceCue(
        face=protocol.message("face", face, int(drama), name, size, *caption_rows),
        tune=protocol.message("tune", *(f"{hertz}:{ms}" for hertz, ms in playable)) if playable else None,
        drama=drama,
        tune_seconds=sum(ms for _, ms in playable) / 1000,
    )
