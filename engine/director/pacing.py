"""How long a tick stays on screen, and when in it each line is spoken."""

import unicodedata
from dataclasses import dataclass
from itertools import accumulate, pairwise

from engine.director.script import moment_of
from engine.state.events import Logged
from engine.state.show import Direction, Insert, Shot

TICK_SECONDS = {"normal": 3.0, "dull": 1.25, "skipped": 0.25, "night": 0.75}
CAMERA_SECONDS = 1.2
"""Before the first line, for the camera to arrive and the speakers to come together."""
CHARACTERS_A_SECOND = 20
WIDE_CHARACTER, RIGHT_TO_LEFT_LETTER = 3, 1.5
"""How many Latin letters each takes as long to read as. Japanese packs in syllables, and Arabic leaves out vowels."""
GLANCE_SECONDS = 0.9
OTHER_LANGUAGE = 0.3
"""A viewer reads either a line or its subtitle, and spends this share of its reading time on the other."""
INSERT_SECONDS = (4.0, 9.0)
"""The shortest that any insert stays, and the longest for one that only introduces people."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    lines: dict[int, tuple[float, float]]
    """From when to when each message, and the protagonist's thought, is up, by its event id."""
    inserts: list[tuple[float, float]]
    """From when to when each insert is up, in order."""
    takes: list[tuple[float, float]]
    """From when to when each take is on screen, in order."""


def reading_seconds(text: str) -> float:
    return GLANCE_SECONDS + _length(text) / CHARACTERS_A_SECOND


def _length(text: str) -> float:
    """How many Latin letters a text takes as long to read as."""
    return len(text) if text.isascii() else sum(map(_as_latin_letters, text))


def _as_latin_letters(character: str) -> float:
    if unicodedata.east_asian_width(character) in ("W", "F"):
        return WIDE_CHARACTER
    return RIGHT_TO_LEFT_LETTER if unicodedata.bidirectional(character) in ("R", "AL") else 1


def line_seconds(event: Logged) -> float:
    """How long a spoken line or a thought takes to read, with its subtitle."""
    words = event.get("words") or event.get("thought") or ""
    shorter, longer = sorted((words, event.get("subtitle") or ""), key=_length)
    return reading_seconds(longer) + OTHER_LANGUAGE * _length(shorter) / CHARACTERS_A_SECOND


def insert_seconds(insert: Insert) -> float:
    """How long an insert stays up. Large type is read faster than speech."""
    reading = reading_seconds(" ".join([insert.title, insert.text, *(text for _, text in insert.rows)])) * 0.75
    tells_the_story = insert.kind in ("title", "front_page", "ending")
    return max(INSERT_SECONDS[0], reading if tells_the_story else min(reading, INSERT_SECONDS[1]))


def time_tick(direction: Direction, events: list[Logged]) -> Timing:
    """A title and introductions come before the takes, and a front page or an ending after them."""
    inserts = direction.inserts
    before = [insert for insert in inserts if insert.kind in ("title", "introduction")]
    ends = list(accumulate(map(insert_seconds, before)))
    # An introduction leaves the picture clear, so the scene may begin under it.
    lead_in = sum(insert_seconds(insert) * (1 if insert.kind == "title" else 0.5) for insert in before)
    captions = [reading_seconds(take.narration.text) if take.narration else 0 for take in direction.later]
    seconds, lines, takes = lead_in, dict[int, tuple[float, float]](), []
    for shot, narration in zip(direction.shots, [direction.least_seconds, *captions], strict=True):
        length, own = _time_take(shot, events, narration)
        lines |= {event: (seconds + start, seconds + end) for event, (start, end) in own.items()}
        takes.append((seconds, seconds := seconds + length))
    if direction.shot.pace == "normal":
        seconds = max(seconds + max((moment_of(it).linger for it in events), default=0), ends[-1] if ends else 0)
    lines |= _time_elsewhere([it for it in events if it.type == "said" and it.id not in lines], lead_in, seconds)
    spans = list(pairwise([0, *ends]))
    spans += pairwise(accumulate(map(insert_seconds, inserts[len(before) :]), initial=seconds))
    return Timing(round(max(seconds, spans[-1][1] if spans else 0), 2), lines, spans, takes)


def _time_take(shot: Shot, events: list[Logged], narration: float) -> tuple[float, dict[int, tuple[float, float]]]:
    """A take lasts until its narration, which needs that many seconds, and its lines have been read."""
    if shot.events is None:
        said = [event for event in events if event.type == "said"]
        featured = {e.get("conversation") for e in said if {e.actor, e.get("to")} & set(shot.subjects)}
        featured = {shot.conversation} if shot.conversation else featured
        thoughts = [e for e in events if e.type == "decided" and e.actor == shot.protagonist and e.get("thought")]
        lines = {thought.id: (0.0, CAMERA_SECONDS / 2 + line_seconds(thought)) for thought in thoughts}
        thinking: dict[object, float] = {thought.actor: lines[thought.id][1] for thought in thoughts}
        lines |= _in_turn([e for e in said if e.get("conversation") in featured], CAMERA_SECONDS, thinking)
    else:
        # Nobody can read two things at once, so the lines wait for the narrator.
        words = [e for e in events if e.id in shot.events and (e.type == "said" or e.get("thought"))]
        spans = pairwise(accumulate(map(line_seconds, words), initial=max(CAMERA_SECONDS, narration)))
        lines = dict(zip((event.id for event in words), spans, strict=True))
    return max(TICK_SECONDS[shot.pace], narration, *(end for _, end in lines.values())), lines


def _time_elsewhere(said: list[Logged], first: float, last: float) -> dict[int, tuple[float, float]]:
    """Talk that is off camera fits itself into the tick. A viewer is shown it only if it then lasts long enough."""
    lines = _in_turn(said, CAMERA_SECONDS, {})
    ends = {event.get("conversation"): lines[event.id][1] for event in said}
    for event in said:
        squeeze = min(1, (last - first) / ends[event.get("conversation")])
        lines[event.id] = (first + lines[event.id][0] * squeeze, first + lines[event.id][1] * squeeze)
    return lines


def _in_turn(said: list[Logged], first: float, free_at: dict[object, float]) -> dict[int, tuple[float, float]]:
    """Each line waits for the one before it in its conversation, and for its speaker's last."""
    lines = {}
    for event in said:
        conversation = event.get("conversation")
        start = max(free_at.get(conversation, first), free_at.get(event.actor, 0))
        end = free_at[conversation] = free_at[event.actor] = start + line_seconds(event)
        lines[event.id] = (start, end)
    return lines


def longest_seconds(events: list[Logged], *, is_night: bool) -> float:
    """About how long a tick would last if the director lingered on it."""
    words = (it.get("words") or it.get("thought") or it.get("entry") or "" for it in events if it.get("by") == "model")
    return max(TICK_SECONDS["night" if is_night else "normal"], sum(map(reading_seconds, words)))
