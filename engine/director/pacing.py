"""How long a tick stays on screen, and when in it each line is spoken."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from engine.director.script import moment_of
from engine.state.events import Logged
from engine.state.show import Insert, Shot

TICK_SECONDS = {"normal": 3.0, "dull": 1.25, "night": 0.75}
CAMERA_SECONDS = 1.2
"""Before the first line, for the camera to arrive and the speakers to come together."""
CHARACTERS_A_SECOND = 20
GLANCE_SECONDS = 0.9
INSERT_SECONDS = (4.0, 9.0)


@dataclass(frozen=True)
class Timing:
    seconds: float
    lines: dict[int, tuple[float, float]]
    """From when to when each message, and the protagonist's thought, is up, by its event id."""
    inserts: list[tuple[float, float]]
    """From when to when each insert is up, in order."""


def reading_seconds(text: str) -> float:
    return GLANCE_SECONDS + len(text) / CHARACTERS_A_SECOND


def insert_seconds(insert: Insert) -> float:
    """How long an insert stays up. Large type is read faster than speech."""
    reading = reading_seconds(" ".join([insert.title, insert.text, *(text for _, text in insert.rows)])) * 0.75
    return min(max(INSERT_SECONDS[0], reading), INSERT_SECONDS[1])


def time_tick(shot: Shot, events: list[Logged], inserts: Sequence[Insert] = (), least_seconds: float = 0) -> Timing:
    """A title and introductions come before the scene, and a front page or an ending after it."""
    before = [insert for insert in inserts if insert.kind in ("title", "introduction")]
    ends = list(accumulate(map(insert_seconds, before)))
    # An introduction leaves the picture clear, so the scene may begin under it.
    lead_in = sum(insert_seconds(insert) * (1 if insert.kind == "title" else 0.5) for insert in before)
    seconds, lines = _time_scene(shot, events)
    seconds = max(lead_in + max(seconds, least_seconds), ends[-1] if ends else 0)
    spans = list(pairwise([0, *ends]))
    spans += pairwise(accumulate(map(insert_seconds, inserts[len(before) :]), initial=seconds))
    lines = {event: (start + lead_in, end + lead_in) for event, (start, end) in lines.items()}
    return Timing(round(max(seconds, spans[-1][1] if spans else 0), 2), lines, spans)


def _time_scene(shot: Shot, events: list[Logged]) -> tuple[float, dict[int, tuple[float, float]]]:
    """The tick lasts until the lines on camera have been read. Talk elsewhere fits itself into that time."""
    free_at: dict[object, float] = {}
    lines, needed = {}, TICK_SECONDS[shot.pace]
    said = [event for event in events if event.type == "said"]
    featured = {e.get("conversation") for e in said if {e.actor, e.get("to")} & set(shot.subjects)}
    featured = {shot.conversation} if shot.conversation else featured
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
    return needed + linger, lines
