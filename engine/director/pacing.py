"""How long a tick stays on screen, and when in it each line is spoken."""

from dataclasses import dataclass

from engine.director.script import moment_of
from engine.state.events import Logged
from engine.state.show import Shot

TICK_SECONDS = {"normal": 3.0, "dull": 2.0, "night": 0.75}
CAMERA_SECONDS = 1.2
"""Before the first line, for the camera to arrive and the speakers to come together."""
CHARACTERS_A_SECOND = 20
GLANCE_SECONDS = 0.9


@dataclass(frozen=True)
class Timing:
    seconds: float
    lines: dict[int, tuple[float, float]]
    """From when to when each message, and the protagonist's thought, is up, by its event id."""


def reading_seconds(text: str) -> float:
    return GLANCE_SECONDS + len(text) / CHARACTERS_A_SECOND


def time_tick(shot: Shot, events: list[Logged]) -> Timing:
    """The tick lasts until the lines on camera have been read. Talk elsewhere fits itself into that time."""
    free_at: dict[object, float] = {}
    lines, needed = {}, TICK_SECONDS[shot.pace]
    said = [event for event in events if event.type == "said"]
    featured = {e.get("conversation") for e in said if {e.actor, e.get("to")} & set(shot.subjects)}
    for event in events:
        if event.type == "decided" and event.actor == shot.protagonist and event.get("thought"):
            end = free_at[event.actor] = CAMERA_SECONDS / 2 + reading_seconds(event.get("thought"))
            lines[event.id], needed = (0.0, end), max(needed, end)
    for event in said:
        conversation = event.get("conversation")
        start = max(free_at.get(conversation, CAMERA_SECONDS), free_at.get(event.actor, 0))
        end = free_at[conversation] = free_at[event.actor] = start + reading_seconds(event.get("words"))
        lines[event.id] = (start, end)
        if conversation in featured:
            needed = max(needed, end)
    for event in said:
        squeeze = min(1, needed / free_at[event.get("conversation")])
        lines[event.id] = (lines[event.id][0] * squeeze, lines[event.id][1] * squeeze)
    linger = max((moment_of(event).linger for event in events), default=0)
    return Timing(round(needed + linger, 2), lines)
