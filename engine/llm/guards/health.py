"""Counts how many of a model's recent replies could be used, and why the rest could not."""

from collections import Counter, deque
from collections.abc import Iterable
from typing import Self

from pydantic import BaseModel

from engine.llm.guards.breaker import Backoff
from engine.llm.request import Ask, Backend, Failure, Priority, Request
from engine.state.records import Reply

RECENT = 20
FEWEST_TO_JUDGE, LEAST_SOUND_SHARE = 4, 2 / 3
WASTED_UNTIL_REST = 10
FIRST_REST, MOST_TIMES_FIRST_REST = 4, 64
"""The first rest is this many times LLM_RETRY_SECONDS. By default that is a minute, and the longest is an hour."""
_FIXES = {
    "it was empty": "The model may spend its reply on thinking. Choose one that need not think.",
    "it was cut off": "The model thinks or rambles past its limit. Choose one that need not think.",
    "it was not a JSON": "The server does not hold the model to a schema. Update it, or choose a larger model.",
    "content filter": "Soften the souls, relax the filter, or choose another provider.",
    "refusal": "The model will not play a part. Choose another.",
    "LLM_CONTEXT_TOKENS": "",
    "(HTTP ": "",
}


class ModelHealth(BaseModel, frozen=True):
    recent: int
    """How many replies are counted: the last 20 at most."""
    used: int
    share_used: float | None
    commonest_fault: str | None

    @classmethod
    def of(cls, faults: Iterable[str | None]) -> Self:
        """`faults` has an entry for each reply, which is None if the reply was used."""
        counts = Counter(faults)
        replies, used = counts.total(), counts.pop(None, 0)
        commonest = counts.most_common(1)[0][0] if counts else None
        return cls(recent=replies, used=used, share_used=used / replies if replies else None, commonest_fault=commonest)

    @property
    def is_poor(self) -> bool:
        if self.recent < FEWEST_TO_JUDGE:
            return self.recent > 1 and not self.used
        return self.used < LEAST_SOUND_SHARE * self.recent

    def __str__(self) -> str:
        share = f"{self.used} of the last {self.recent} replies could be used ({self.share_used or 0:.0%})."
        fault = (self.commonest_fault or "").removesuffix("; keep it shorter").rstrip(".")
        return f"{share} The commonest fault: {fault}." if fault else share

    @property
    def fix(self) -> str:
        found = (fix for sign, fix in _FIXES.items() if sign in (self.commonest_fault or ""))
        return next(found, "The model may be too small. Choose one of 3B or more.")

    @property
    def warning(self) -> str | None:
        return f"Replies are being thrown away: {self} {self.fix}".strip() if self.is_poor else None


class HealthMonitor:
    """Keeps a backend's health. If every reply is thrown away, it stops paying for more, except for a rare try."""

    def __init__(self, ask: Ask, backend: Backend, retry_seconds: float) -> None:
        self._ask, self._backend, self._wasted = ask, backend, 0
        self.has_been_used = False
        self._faults: deque[str | None] = deque(maxlen=RECENT)
        self.backoff = Backoff(FIRST_REST * retry_seconds, MOST_TIMES_FIRST_REST)

    @property
    def health(self) -> ModelHealth:
        return ModelHealth.of(self._faults)

    @property
    def resting(self) -> Failure | None:
        if self._wasted < WASTED_UNTIL_REST:
            return None
        stopped = f"Spending on {self._backend} has stopped, but for a rare try."
        return Failure("unfit", f"{stopped} {self.health.warning or ''}".strip())

    def judge(self, fault: str | None, *, of_the_prompt: bool = False) -> None:
        """`fault` is None if the reply was used. One `of_the_prompt` says nothing about the model's other replies."""
        self._faults.append(fault)
        if fault is None:
            self.has_been_used, self._wasted = True, 0
            self.backoff.reset()
        elif self._backend.hosted and not of_the_prompt:
            self._wasted += 1
            if self._wasted == WASTED_UNTIL_REST:
                self.backoff.start()

    async def ask(self, request: Request) -> Reply:
        if request.priority != Priority.VISITOR and (resting := self.resting):
            if self.backoff.seconds_left or request.priority == Priority.BACKGROUND:
                raise resting
            self.backoff.failures += 1
            self.backoff.start()
        return await self._ask(request)
