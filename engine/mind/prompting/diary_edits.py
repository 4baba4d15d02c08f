"""What a person has added to the end of a diary or struck from it, found by comparing it with what was written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.mind.diary import without_markup
from engine.state.basics.clock import MINUTES_A_DAY
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.store.history.experiences import Experience
from engine.store.mind_files.diary import TAIL_CHARACTERS, entries
from engine.text import markdown_literal

DAYS_AN_ADDITION_COUNTS = 3


@dataclass(frozen=True)
class DiaryEdits:
    added: Sequence[str] = ()
    """The sentences that a person added, the newest first."""
    struck: frozenset[int] = frozenset()
    """Ids of today's events whose sentences a person has deleted."""


def find(archive: Archive, world: WorldState, resident: str, tail: str, day: Sequence[Experience]) -> DiaryEdits:
    found = [(_tick_of(world, entry.heading), entry.body) for entry in entries(tail)]
    since = min([world.tick - DAYS_AN_ADDITION_COUNTS * world.clock.ticks_a_day, *(tick for tick, _ in found[-1:])])
    written = {
        tick: write["body"]
        for tick, writes in archive.writes(since=since).items()
        for write in writes
        if write["resident"] == resident and "heading" in write
    }
    whole = len(tail) < TAIL_CHARACTERS
    # Above the first heading of a tail that is cut lies the end of an entry.
    added = re.split(r"(?m)^## Day \d", tail)[0].splitlines() if whole or not found else []
    for tick, body in found:
        added += [line for line in body.splitlines() if tick >= since and line not in written.get(tick, "")]
    in_sight = 0 if whole or not found else found[0][0]
    sentences = {one.event: (one.tick, markdown_literal(one.words.removeprefix("I thought: "))) for one in day}
    struck = frozenset(
        event
        for event, (tick, sentence) in sentences.items()
        if tick >= in_sight and sentence in written.get(tick, "") and sentence not in tail
    )
    return DiaryEdits([text for line in reversed(added) if (text := without_markup(line))], struck)


def _tick_of(world: WorldState, heading: str) -> int:
    day, hour, minute = (int(number[:9]) for number in re.findall(r"\d+", heading))
    return min(world.clock.tick_of((day - 1) * MINUTES_A_DAY + 60 * hour + minute), 2**62)
