"""Runs a few real turns of a scratch copy of a town on its backend, and estimates a day's time and cost."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from engine.llm.backends.prices import Price
from engine.llm.guards.health import ModelHealth
from engine.llm.request import Backend, Failure, Priority, Request
from engine.llm.switchboard import Switchboard
from engine.state.records import Reply
from engine.store.authored import founding
from mohalla.costing import TIMES_A_FIRST_DAY, Rehearsal, Usage, is_made_once
from mohalla.settings import Settings
from mohalla.town import Town

TURNS = 10


class _Sampler(Rehearsal):
    """Sends only the first few turns to the model. The rest of the day is rehearsed."""

    def __init__(self, settings: Settings, tell: Callable[[str], None]) -> None:
        super().__init__(settings, tell)
        self.replies: list[Reply] = []
        self.answered: list[Request] = []
        self.faults: list[str | None] = []
        self.failure: Failure | None = None
        self._turns = 0

    async def ask(self, request: Request) -> Reply | None:
        await super().ask(request)
        is_a_second_try = request.key.endswith(".2")
        if request.priority != Priority.RESIDENT or self.failure or (self._turns >= TURNS and not is_a_second_try):
            return None
        self._turns += not is_a_second_try
        try:
            reply = await Switchboard.ask(self, request)
        except Failure as failure:
            if failure.kind == "prompt":
                self.faults.append(str(failure))
            else:
                self.failure = self.failure or failure
            return None
        if reply:
            self.replies.append(reply)
            self.answered.append(request)
        return reply

    def judge(self, request: Request, reply: Reply, fault: str | None) -> None:
        super().judge(request, reply, fault)
        self.faults.append(fault)


@dataclass(frozen=True)
class Pace:
    seconds_a_call: float
    calls_a_day: int
    ticks_a_day: int
    spent: float
    cost_a_day: float


@dataclass(frozen=True)
class BackendTrial:
    backend: Backend
    price: Price
    health: ModelHealth
    pace: Pace | None
    """The measured speed and cost, or None if no reply came."""
    failure: Failure | None
    """The failure that ended the trial early, if any."""


def try_out(root: Path, settings: Settings) -> BackendTrial:
    """Runs the trial, one call at a time so that each is timed separately. The town's own folder is only read."""
    alone = settings.model_copy(update={"llm_parallel": 1, "llm_when_down": "instinct"})
    with TemporaryDirectory() as scratch:
        founding.new_town(folder := Path(scratch) / "town", root, None)
        with Town(folder, settings=alone, switchboard=_Sampler, on_notice=lambda notice: None, patient=True) as town:
            sampler, client = town.models, town.models.client
            assert isinstance(sampler, _Sampler)
            if client is None:
                raise Failure("setup", sampler.why_offline)
            town.run(days=1)
            price = town.wait_for(client.price())
            pace = _pace(sampler, price, town) if sampler.replies else None
            return BackendTrial(client.backend, price, ModelHealth.of(sampler.faults), pace, sampler.failure)


def _pace(sampler: _Sampler, price: Price, town: Town) -> Pace:
    """An ordinary day, corrected by how the provider counted the samples. The median allows for a slow first call."""
    replies, guessed = sampler.replies, Usage.of(sampler.answered)
    real = Usage(len(replies), sum(it.prompt_tokens for it in replies), sum(it.completion_tokens for it in replies))
    day = sum((usage for it, usage in sampler.expected(town, town.tick) if not is_made_once(it)), Usage())
    day = Usage(day.calls, day.read * real.read / guessed.read, day.written * real.written / guessed.written)
    day *= TIMES_A_FIRST_DAY
    # OpenRouter's bill may not be at the listed price.
    spent, listed = sum(it.cost for it in replies), real.cost(price)
    cost = max(spent, listed) * (day.cost(price) / listed if listed else day.calls / real.calls)
    return Pace(median(it.seconds for it in replies), round(day.calls), town.tick, spent, cost)
