"""How far and how fast the experiment's fact travels."""

from math import ceil

from engine.lab.outcomes.run import Run, measure

OF_A_FACT = {"knowing", "reach", "hops", "speed", "hours_to_half", "unsourced"}


@measure
def knowing(run: Run) -> float:
    """The share of the town that the fact has reached."""
    return reach(run) / _everyone(run)


@measure
def reach(run: Run) -> float:
    """How many residents the fact has reached, with those who had it at first hand."""
    return len(_first_heard(run))


@measure
def hops(run: Run) -> float:
    """The longest chain of tellings that the fact has gone along."""
    return float(max((learned.get("hops") for learned in run.receipts), default=0))


@measure
def speed(run: Run) -> float:
    """How many more residents the fact reached in its first 24 hours, or the run's first if it is older."""
    ticks = _first_heard(run)
    began = max(ticks[0], run.start or 0) if ticks else 0
    return sum(began < tick <= began + run.world.clock.ticks_a_day for tick in ticks)


@measure
def hours_to_half(run: Run) -> float | None:
    """Hours from when the fact arose until half of the town had it. A run in which they never did has no value."""
    ticks, half = _first_heard(run), ceil(_everyone(run) / 2)
    return run.hours(ticks[half - 1], max(1, ticks[0])) if len(ticks) >= half else None


@measure
def unsourced(run: Run) -> float:
    """Beliefs in the fact that nobody passed on, besides the first."""
    heard_by = {line.id: line.witnesses for line in run.archive.events(types=["said"])}
    sourceless = [r for r in run.receipts if not any(r.actor in heard_by.get(cause, ()) for cause in r.causes)]
    return max(0, len(sourceless) - 1)


@measure
def coming(run: Run) -> float:
    """The share of the town that went to a gathering for its own sake."""
    guests = {event.actor for event in run.events("passed_time") if event.get("pastime").startswith("join in")}
    return len(guests) / _everyone(run)


def _first_heard(run: Run) -> list[int]:
    """The tick at which each knower first had it, in order."""
    return sorted({learned.actor: learned.tick for learned in reversed(run.receipts)}.values())


def _everyone(run: Run) -> int:
    """The number of residents, with those who have left, since they may know the fact too."""
    return len(run.world.residents) + len(run.world.away)
