"""Keeps any headline or narration from recurring word for word within a week."""

from collections.abc import Iterable

from engine.state.basics.clock import Clock

FRESH_DAYS = 7


class Freshness:
    """Remembers the texts of the last week. `written` has those so far, each with its tick."""

    def __init__(self, clock: Clock, written: Iterable[tuple[int, str]] = ()) -> None:
        self._clock, self._written = clock, {_plain(text): tick for tick, text in sorted(written)}

    def claim(self, text: str, tick: int) -> bool:
        """Returns whether the text is unused this week, and marks it as used."""
        oldest = tick - FRESH_DAYS * self._clock.ticks_a_day
        while self._written and self._written[first := next(iter(self._written))] < oldest:
            del self._written[first]
        is_fresh = _plain(text) not in self._written
        self._written.setdefault(_plain(text), tick)
        return is_fresh

    def choose(self, wordings: Iterable[str], tick: int, happened: int | None = None) -> str:
        """Claims the first unused wording. If all are used, it puts the time when the thing `happened` before one."""
        spent = []
        for text in wordings:
            if self.claim(text, tick):
                return text
            spent.append(text)
        then = self._clock.at(tick if happened is None else happened)
        dated = [f"{when}: {text}" for when in (then.weekday, f"{then.weekday}, {then.time}", then) for text in spent]
        return next((text for text in dated if self.claim(text, tick)), dated[-1])


def _plain(text: str) -> str:
    return text.casefold().rstrip(".")
