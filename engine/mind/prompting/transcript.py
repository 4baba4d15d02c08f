"""A resident's day as a transcript. It only grows at its end, so a local model reads only what is new."""

import re
from collections.abc import Iterable, Sequence

from engine.rules.lives.intentions import Planned
from engine.rules.ruleset import Reflected
from engine.rules.tool import Decided
from engine.rules.view import View
from engine.state.basics.clock import Clock
from engine.state.tick import Tick
from engine.store.history import experiences
from engine.store.history.archive import Archive
from engine.store.history.experiences import Experience
from engine.talk.messages import Said, gist_in
from engine.text import estimate_tokens

RECENT_AFTER_A_FOLD, KEPT_AFTER_A_FOLD = 0.3, 0.6
"""Shares of the budget. The rest is room to grow, so that the next fold is far off."""
TIME_TOKENS = 2
_SUBTITLED = re.compile(r"“(?P<words>[^“]*)” \(“(?P<english>.*)”\)$")


class Days:
    """Reads days from the history and from the tick in hand, each experience only once."""

    def __init__(self) -> None:
        self._tick: Tick | None = None
        self._read = 0
        self._stored: dict[str, list[Experience]] = {}
        self._known: dict[str, tuple[int, list[Experience]]] = {}
        """Each resident's day as it was last read, with the first tick that was asked for."""
        self._fresh: dict[str, list[Experience]] = {}

    def of(self, view: View, archive: Archive) -> list[Experience]:
        """Everything that the resident has lived since their last bedtime."""
        world, fresh = view.world, self._in_hand(view.tick).get(view.id, ())
        if view.id not in self._stored:
            # A whole day back at the least, and the same all day, or the transcript would lose its start at each tick.
            first_tick = (world.tick // world.clock.ticks_a_day - 1) * world.clock.ticks_a_day
            since, known = self._known.get(view.id, (first_tick, []))
            known = known if since == first_tick else []
            self._stored[view.id] = experiences.since_bedtime(archive, view.id, first_tick, world.last_event, known)
            self._known[view.id] = first_tick, self._stored[view.id]
        day = self._stored[view.id]
        for experience in fresh:
            day = [] if experience.type == Reflected.type else [*day, experience]
        return sorted([*day, *_only_in_the_talk(view, {experience.event for experience in day})])

    def _in_hand(self, tick: Tick) -> dict[str, list[Experience]]:
        if tick is not self._tick:
            self._tick, self._read, self._stored, self._fresh = tick, 0, {}, {}
        for event in tick.events[self._read :]:
            for resident, experience in experiences.of(tick, event):
                self._fresh.setdefault(resident, []).append(experience)
        self._read = len(tick.events)
        return self._fresh


def _only_in_the_talk(view: View, kept: set[int]) -> list[Experience]:
    """The lines of the present talk that the day lacks, such as those of a large chat or from before bedtime."""
    messages = view.conversation.messages if view.conversation else []
    return [
        Experience(line.id, view.world.tick, Said.type, 1, None, f"{view.world.name(line.author)}: “{line.words}”")
        for line in messages
        if view.id in line.heard_by and line.id not in kept
    ]


def in_brief(day: Iterable[Experience]) -> list[Experience]:
    """The day without plans, thoughts, or the words of own or overheard moves. A small model would say them."""
    lived = (it for it in day if it.type not in (Planned.type, Decided.type))
    return [it._replace(words=f"{gist_in(it.words, it.aside)}.") if it.aside else it for it in lived]


def in_one_language(day: Iterable[Experience], *, is_english: bool) -> list[Experience]:
    """The day with only the words of each subtitled line, or only its English. Both would be read and paid for."""
    kept = r"“\g<english>”" if is_english else r"“\g<words>”"
    return [it._replace(words=_SUBTITLED.sub(kept, it.words)) if "” (“" in it.words else it for it in day]


def cost(day: Iterable[Experience]) -> int:
    return sum(estimate_tokens(experience.words) + TIME_TOKENS for experience in day)


def grown(day: Sequence[Experience], tokens: float) -> list[Experience]:
    """The day, cut to a budget. Each time that it outgrew the budget, its oldest part was shortened in one step."""
    kept: list[Experience] = []
    used = 0
    for experience in day:
        kept.append(experience)
        if (used := used + cost([experience])) > tokens:
            kept = folded(kept, KEPT_AFTER_A_FOLD * tokens, RECENT_AFTER_A_FOLD * tokens)
            used = cost(kept)
    return kept


def folded(day: Sequence[Experience], tokens: float, recent_tokens: float) -> list[Experience]:
    """Shortens a day to its latest lines, up to `recent_tokens`, and its weightiest, up to `tokens` in all."""
    older, kept, used = list(day), list[Experience](), 0
    while older and used + (more := cost(older[-1:])) <= (recent_tokens if kept else tokens):
        kept.append(older.pop())
        used += more
    for experience in sorted(older, key=lambda experience: (-experience.weight, -experience.event)):
        if used + (more := cost([experience])) <= tokens:
            kept.append(experience)
            used += more
    return sorted(kept)


def written_out(day: Sequence[Experience], clock: Clock) -> list[str]:
    """The day as lines of a prompt, with the time wherever it has moved on."""
    lines, last = [], None
    for experience in day:
        lines.append(
            experience.words if experience.tick == last else f"{clock.at(experience.tick).time} {experience.words}"
        )
        last = experience.tick
    return lines
