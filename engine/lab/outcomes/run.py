"""A finished trial, and the register of the measures that can be taken of one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from engine.state.event_pattern import EventPattern
from engine.state.events import Logged
from engine.state.world import WorldState
from engine.store.history.archive import Archive


@dataclass
class Run:
    """A finished trial, for a measure to read: its `archive`, its last `world`, and `events(*types)`.

    `fact` is the experiment's, and `parent` is the run that this one is a fork of. `start` is the tick of an existing
    town that the experiment began from, if it did.
    """

    archive: Archive
    fact: str
    parent: "Run | None" = None
    start: int | None = None

    @cached_property
    def world(self) -> WorldState:
        return self.archive.world()

    @property
    def ticks(self) -> tuple[int, int]:
        """The run's first and last tick. The past of an existing town, which all the runs share, is left out."""
        return 0 if self.start is None else self.start + 1, self.world.tick

    def events(self, *types: str) -> list[Logged]:
        return list(self.archive.events(types=types, ticks=self.ticks))

    def hours(self, tick: int, since: int | None = None) -> float:
        """The hours of game time to a `tick`, `since` another or else the run's first. It is never negative."""
        since = (self.start or 0) + 1 if since is None else since
        return max(0, tick - since) * self.world.clock.tick_minutes / 60

    def answer(self, part: str) -> set[str]:
        """The topics that a workshop's answer has "right", or has "wrong"."""
        return {topic for answered in self.archive.events(types=["answered"]) for topic in answered.get(part)}

    @cached_property
    def waits(self) -> list[tuple[str, int]]:
        """Each wait for a turn to speak: who waited, and how many ticks. One that is not over lasts to the end."""
        query = "SELECT resident, coalesce(ended, ?2) - queued FROM tasks WHERE coalesce(ended, ?2) >= ?1"
        return self.archive.rows(query, *self.ticks)

    @cached_property
    def receipts(self) -> list[Logged]:
        """The events in which somebody learned the experiment's fact, since the founding."""
        roots = self.archive.events(types=["fact_arose"])
        facts = {root.id for root in roots if self.fact.casefold() in root.get("claim").casefold()}
        return [learned for learned in self.archive.events(types=["learned"]) if learned.get("fact") in facts]


Measure = Callable[[Run], float | None]
AnyMeasure = TypeVar("AnyMeasure", bound=Measure)
MEASURES: dict[str, Measure] = {}


def measure(function: AnyMeasure) -> AnyMeasure:
    """A decorator. It lets an experiment name `function` as a measure, and its docstring explains it in the report.

    `function` takes a `Run` and returns a number, or None where that run has no value.
    """
    MEASURES[function.__name__] = function
    return function


def counting(name: str, explained: str, event_type: str, **fields: object) -> None:
    """Registers a measure that counts the events of one type that have these `fields`."""
    pattern = EventPattern.model_validate({"type": event_type, **fields})

    def count(run: Run) -> float:
        return sum(pattern.match(event) is not None for event in run.events(event_type))

    count.__name__, count.__doc__ = name, explained
    measure(count)
