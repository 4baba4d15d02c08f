"""What an experiment can measure. A new measure is one function here."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from engine.state.events import Logged
from engine.state.world import WorldState
from engine.store.archive import Archive
from engine.text import estimate_tokens

STARVED_TICKS = 24


@dataclass
class Run:
    """A finished trial, for a measure to read: its `archive`, its last `world`, and `events(*types)`.

    `fact` is the experiment's, and `parent` is the run that this one is a fork of.
    """

    archive: Archive
    fact: str
    """Words of the fact in question."""
    parent: "Run | None" = None
    """The run that this one is a fork of."""

    @cached_property
    def world(self) -> WorldState:
        return self.archive.world()

    def events(self, *types: str) -> list[Logged]:
        return list(self.archive.events(types=types))

    def answer(self, part: str) -> set[str]:
        """Topics, in a workshop's answer."""
        return {topic for answered in self.events("answered") for topic in answered.get(part)}

    @cached_property
    def waits(self) -> list[tuple[str, int]]:
        """In ticks. A task that is still queued has waited until the end."""
        return self.archive.rows("SELECT resident, coalesce(ended, ?) - queued FROM tasks", self.world.tick)

    @cached_property
    def receipts(self) -> list[Logged]:
        facts = {root.id for root in self.events("fact_arose") if self.fact.casefold() in root.get("claim").casefold()}
        return [learned for learned in self.events("learned") if learned.get("fact") in facts]


MEASURES: dict[str, Callable[[Run], float]] = {}


def measure(function: Callable[[Run], float]) -> Callable[[Run], float]:
    """A decorator. It lets an experiment name `function`, which takes a `Run` and returns a number, as a measure."""
    MEASURES[function.__name__] = function
    return function


def _count(name: str, event_type: str) -> None:
    MEASURES[name] = lambda run: len(run.events(event_type))


for _name, _type in {
    "messages": "said",
    "quarrels": "quarrelled",
    "reconciliations": "reconciled",
    "promises_kept": "promise_kept",
    "promises_broken": "promise_broken",
    "trades": "traded",
    "lies_exposed": "lie_exposed",
}.items():
    _count(_name, _type)


@measure
def calls(run: Run) -> float:
    return float(run.archive.usage()["calls"])


@measure
def model_share(run: Run) -> float:
    """Of all turns. Instinct takes the rest, as when a reply is of no use."""
    return float(run.archive.rows("SELECT coalesce(avg(decider = 'model'), 0) FROM turns")[0][0])


@measure
def tokens(run: Run) -> float:
    """Those of the prompts, estimated from their text so that a run on instinct has a figure too."""
    turns = map(run.archive.turn, range(1, run.world.last_turn + 1))
    return sum(estimate_tokens("".join(turn.context.values())) for turn in turns)


@measure
def facts_in_answer(run: Run) -> float:
    return len(run.answer("right"))


@measure
def errors_in_answer(run: Run) -> float:
    return len(run.answer("wrong"))


@measure
def longest_wait(run: Run) -> float:
    return max((wait for _, wait in run.waits), default=0)


@measure
def starved_residents(run: Run) -> float:
    return len({resident for resident, wait in run.waits if wait > STARVED_TICKS})


@measure
def facts_lost(run: Run) -> float:
    return len((run.parent or run).answer("right") - run.answer("right"))


@measure
def errors_avoided(run: Run) -> float:
    return len((run.parent or run).answer("wrong") - run.answer("wrong"))


@measure
def same_answer(run: Run) -> float:
    return all(run.answer(part) == (run.parent or run).answer(part) for part in ("right", "wrong"))


@measure
def knowing(run: Run) -> float:
    """The share of the town that the fact has reached."""
    return len({learned.actor for learned in run.receipts}) / len(run.world.residents)


@measure
def unsourced(run: Run) -> float:
    """Beliefs in the fact that nobody passed on, besides the first."""
    heard_by = {line.id: line.witnesses for line in run.events("said")}
    sourceless = [r for r in run.receipts if not any(r.actor in heard_by.get(cause, ()) for cause in r.causes)]
    return max(0, len(sourceless) - 1)


@measure
def coming(run: Run) -> float:
    """The share of the town that went to a gathering for its own sake."""
    guests = Counter(event.actor for event in run.events("passed_time") if event.get("pastime").startswith("join in"))
    return len(guests) / len(run.world.residents)
