"""Keeps any headline or narration from recurring word for word within a week."""

from collections.abc import Iterable

from engine.state.basics.clock import Clock
from engine.state.show import Notebook
from engine.store.history.director_store import DirectorStore

FRESH_DAYS = 7


class Freshness:
    """What has been written lately. It is read back from the director's tables, so a restart or a fork keeps it."""

    def __init__(self, clock: Clock, written: Iterable[tuple[int, str]] = ()) -> None:
        self._clock, self._written = clock, {_plain(text): tick for tick, text in sorted(written)}

    @classmethod
    def of(cls, book: DirectorStore, notebook: Notebook, clock: Clock) -> "Freshness":
        return cls(clock, [*notebook.billed, *book.words_since(notebook.tick - FRESH_DAYS * clock.ticks_a_day)])

    def claim(self, text: str, tick: int) -> bool:
        """Whether it is fresh. If so, it is not from now on."""
        oldest = tick - FRESH_DAYS * self._clock.ticks_a_day
        while self._written and self._written[first := next(iter(self._written))] < oldest:
            del self._written[first]
        is_fresh = _plain(text) not in self._written
        self._written.setdefault(_plain(text), tick)
        return is_fresh

    def choose(self, wordings: Iterable[str], tick: int, happened: int | None = None) -> str:
        """The first that is fresh. When all are spent, one is told apart by when it `happened`."""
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
