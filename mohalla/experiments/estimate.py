"""Estimates what the remaining trials will cost, from a rehearsal of each condition."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.llm.backends.prices import Price
from engine.llm.client import BackendClient
from engine.llm.guards.spending import Spending
from engine.llm.request import Backend, Priority
from engine.store.copies.origin import Origin
from mohalla.costing import TIMES_A_FIRST_DAY, Rehearsal, Usage, is_made_once
from mohalla.experiments.minds import settings_with
from mohalla.experiments.plan import ExperimentPlan, PlannedCondition
from mohalla.experiments.trial import Trial
from mohalla.settings import load_settings
from mohalla.town import Town

A_SURVEY_ANSWER = Usage(calls=1, read=1500, written=80)


@dataclass
class Estimate:
    runs: int = 0
    calls: float = 0
    tokens: float = 0
    cost: float = 0
    prices: dict[Backend, Price] = field(default_factory=dict)
    """The price of each paid model."""

    def __str__(self) -> str:
        said = (
            f"Expect about {self.calls:,.0f} calls and {self.tokens:,.0f} tokens in {self.runs} "
            f"run{'s' * (self.runs != 1)}, costing about ${self.cost:,.{2 if self.cost >= 0.1 else 4}f} "
            "if nothing is cached."
        )
        spending = Spending(load_settings())
        left = max(0, spending.cap.dollars - spending.today().dollars)
        if self.cost > left:
            said += f" Today's cap has ${left:,.2f} left, so it will stop there, and go on when it is run again."
        return " ".join([said, *(price.describe(backend) for backend, price in self.prices.items())])


def is_paid(arm: PlannedCondition) -> bool:
    return any(backend and backend.hosted for backend in arm.mind.backends.values())


def estimate(plan: ExperimentPlan, waiting: list[Trial]) -> Estimate:
    """Estimates calls and cost. It is too high if conditions share replies."""
    total, keys = Estimate(), {trial.key for trial in waiting}
    for arm in plan.arms:
        trials = [trial for trial in arm.trials if trial.key in keys and trial.llm != "offline"]
        total.runs += len(trials)
        for own_model, usage in _in_one(arm, plan.origin, trials[0]) if trials else ():
            if backend := arm.mind.backends[own_model]:
                total.calls += usage.calls * len(trials)
                total.tokens += (usage.read + usage.written) * len(trials)
                if backend.hosted:
                    price = total.prices[backend] = total.prices.get(backend) or asyncio.run(_price(backend))
                    total.cost += (usage * len(trials)).cost(price)
    return total


def _in_one(arm: PlannedCondition, origin: Origin, trial: Trial) -> Iterator[tuple[str | None, Usage]]:
    """The usage of each call in a trial, with any model that its soul names. At most a day of it is rehearsed."""
    with TemporaryDirectory() as scratch:
        folder, settings = trial.set_up(origin, Path(scratch)), settings_with(trial.settings)
        with Town(folder, seed=trial.seed, settings=settings, switchboard=Rehearsal, on_notice=lambda _: None) as town:
            town.run(ticks := min(trial.ticks, town.history.archive.clock.ticks_a_day))
            assert isinstance(town.models, Rehearsal)
            expected, has_ended = list(town.models.expected(town, ticks)), town.engine.world.ending
    later_days = 0 if has_ended else trial.ticks / ticks - 1
    # A trial that leaves a message out runs twice, and the second run may repeat most of the calls.
    times = (1 + TIMES_A_FIRST_DAY * later_days) * (2 if trial.without else 1)
    for request, usage in expected:
        if request.priority != Priority.BACKGROUND:
            yield request.backend, usage * (1 if is_made_once(request) else times)
    for survey in trial.measurements.surveys.values():
        yield from ((arm.own_models.get(who), A_SURVEY_ANSWER) for who in survey.who or arm.own_models)


async def _price(backend: Backend) -> Price:
    return await BackendClient(backend, load_settings(), lambda notice: None).price()
