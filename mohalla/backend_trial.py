"""Runs a few real turns of a scratch copy of a town on its backend, and estimates a day's time and cost."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from engine.llm.backends.prices import Price
from engine.llm.guards.health import ModelHealth
from engine.llm.request import Backend, Failure, Priority, Request
from engine.llm.switchboard import Switchboard
from engine.state.records import Reply
from engine.store.authored import founding
from engine.text import estimate_tokens
from mohalla.settings import Settings
from mohalla.town import Town

TURNS = 10


class _Sampler(Switchboard):
    """Sends only the first few turns to the model. The rest of the day runs on instinct, and its calls are counted."""

    def __init__(self, settings: Settings, tell: Callable[[str], None]) -> None:
        super().__init__(settings, tell)
        self.replies: list[Reply] = []
        self.faults: list[str | None] = []
        self.failure: Failure | None = None
        self.sizes_asked: list[int] = []
        self.sizes_in_a_day: list[int] = []
        self._turns = 0

    async def ask(self, request: Request) -> Reply | None:
        size, is_a_second_try = estimate_tokens(request.system + request.user), request.key.endswith(".2")
        self.sizes_in_a_day.append(size)
        if request.priority != Priority.RESIDENT or self.failure or (self._turns >= TURNS and not is_a_second_try):
            return None
        self._turns += not is_a_second_try
        try:
            reply = await super().ask(request)
        except Failure as failure:
            if failure.kind == "prompt":
                self.faults.append(str(failure))
            else:
                self.failure = self.failure or failure
            return None
        if reply:
            self.replies.append(reply)
            self.sizes_asked.append(size)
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
            pace = _pace(sampler, price, town.tick) if sampler.replies else None
            return BackendTrial(client.backend, price, ModelHealth.of(sampler.faults), pace, sampler.failure)


def _pace(sampler: _Sampler, price: Price, ticks: int) -> Pace:
    """Estimates a day from the samples, allowing for a slow first call and for prompts that grow through a day."""
    replies, calls = sampler.replies, len(sampler.sizes_in_a_day)
    spent, read = sum(reply.cost for reply in replies), sum(reply.prompt_tokens for reply in replies)
    written = fmean(reply.completion_tokens for reply in replies)
    read_in_a_day = read * sum(sampler.sizes_in_a_day) / sum(sampler.sizes_asked)
    at_its_price = price.cost(read, round(written * len(replies)))
    samples_a_day = (
        price.cost(round(read_in_a_day), round(written * calls)) / at_its_price
        if at_its_price
        else calls / len(replies)
    )
    return Pace(median(reply.seconds for reply in replies), calls, ticks, spent, spent * samples_a_day)
