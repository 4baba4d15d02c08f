"""Estimates what the remaining trials will cost, from a rehearsal on instinct."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from engine.lab.outcomes import Run
from engine.lab.outcomes.minds import prompt_sizes
from engine.llm.backends.prices import Price
from engine.llm.client import BackendClient
from engine.llm.guards.spending import Spending
from engine.llm.request import Backend
from engine.store.copies.origin import Origin
from mohalla.experiments.plan import ExperimentPlan, PlannedCondition
from mohalla.experiments.trial import Trial
from mohalla.settings import load_settings
from mohalla.town import Town

REPLY_TOKENS = 80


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
            f"run{'s' * (self.runs != 1)}, costing about ${self.cost:,.{2 if self.cost >= 0.1 else 4}f}. "
            "That is judged from instinct, and a talkative model can take twice as much."
        )
        spending = Spending(load_settings())
        left = max(0, spending.cap.dollars - spending.today().dollars)
        if self.cost > left:
            said += f" Today's cap has ${left:,.2f} left, so it will stop there, and go on when it is run again."
        return " ".join([said, *(price.describe(backend) for backend, price in self.prices.items())])


def is_paid(arm: PlannedCondition) -> bool:
    return any(backend and backend.hosted for backend in arm.mind.backends.values())


def estimate(plan: ExperimentPlan, waiting: list[Trial]) -> Estimate:
    """Estimates calls and cost. It is too high if conditions share replies, and too low if replies are retried."""
    total, keys = Estimate(), {trial.key for trial in waiting}
    for arm in plan.arms:
        trials = [trial for trial in arm.trials if trial.key in keys and trial.llm != "offline"]
        if not trials:
            continue
        total.runs += len(trials)
        prompts, share = _rehearse(plan.origin, trials[0])
        # A trial that leaves a message out runs twice, and the second run may repeat most of the calls.
        times = len(trials) * (2 if trials[0].without else 1) / share
        for resident, sizes in prompts.items():
            surveys = sum(resident in (one.who or [resident]) for one in trials[0].measurements.surveys.values())
            calls = len(sizes) * times + surveys * len(trials)
            if backend := arm.mind.backends[arm.own_models.get(resident)]:
                asked, answered = calls * fmean(sizes), calls * REPLY_TOKENS
                total.calls += calls
                total.tokens += asked + answered
                if backend.hosted:
                    price = total.prices[backend] = total.prices.get(backend) or asyncio.run(_price(backend))
                    total.cost += price.cost(round(asked), round(answered))
    return total


def _rehearse(origin: Origin, trial: Trial) -> tuple[dict[str, list[int]], float]:
    """Runs up to a day of a trial on instinct. Returns each resident's prompt sizes, and the share of the trial run."""
    settings = load_settings().model_copy(update=trial.settings | {"llm_primary": "offline"})
    with TemporaryDirectory() as scratch:
        folder = trial.set_up(origin, Path(scratch))
        with Town(folder, seed=trial.seed, settings=settings, on_notice=lambda _: None) as town:
            town.run(ticks := min(trial.ticks, town.history.archive.clock.ticks_a_day))
            run = Run(town.history.archive, "", start=origin.start)
            return prompt_sizes(run), 1 if run.world.ending else ticks / trial.ticks


async def _price(backend: Backend) -> Price:
    return await BackendClient(backend, load_settings(), lambda notice: None).price()
