"""Decides what follows a failed call: another try, blaming its prompt, or leaving the backend alone for a while."""

import asyncio
import time
from collections.abc import Collection
from dataclasses import dataclass, replace

from engine.llm.request import Ask, Failure, FailureKind, Priority, Request
from engine.state.records import Reply

PAUSE_SHARES = (1 / 30, 1 / 10, 1 / 4)
"""The pauses between tries of one call, as shares of LLM_RETRY_SECONDS."""
LONGEST_WAIT_ASKED_FOR_SECONDS = 86_400
TIMEOUTS_UNTIL_DOWN = 2
REJECTED_UNTIL_DOWN, REJECTED_UNTIL_DOWN_AT_FIRST = 3, 2
"""How many residents in a row must be rejected. With one alone, the cause may be something in their prompt."""
_TEST_PROMPT, _TEST_TOKENS = 'Reply with {"ok": true}', 20
_TEST_SCHEMA = {
    "type": "object",
    "properties": {"ok": {"type": "boolean"}},
    "required": ["ok"],
    "additionalProperties": False,
}


@dataclass
class Backoff:
    """A wait before something is tried again. It doubles with each of `failures`, up to `most_times` the first."""

    first_seconds: float
    most_times: int = 8
    failures: int = 0
    until: float = 0

    @property
    def seconds_left(self) -> float:
        return max(0, self.until - time.monotonic())

    def start(self, least_seconds: float = 0) -> None:
        seconds = self.first_seconds * min(1 << self.failures, self.most_times)
        self.until = time.monotonic() + max(seconds, least_seconds)

    def reset(self) -> None:
        self.until = self.failures = 0


async def retest(ask: Ask, request: Request, kinds: Collection[FailureKind]) -> Reply:
    """Sends a trivial prompt, and then the request again. A failure of these `kinds` is then blamed on its prompt."""
    trivial = replace(request, system=_TEST_PROMPT, user=_TEST_PROMPT, schema=_TEST_SCHEMA, max_tokens=_TEST_TOKENS)
    await ask(replace(trivial, on_text=None))
    try:
        return await ask(request)
    except Failure as failure:
        if failure.kind in kinds and not failure.retry_after:
            raise Failure("prompt", str(failure)) from None
        raise


class Breaker:
    """Retries a call, and counts the backend as `down` if that does not help. Calls are then refused for a while."""

    def __init__(self, ask: Ask, retry_seconds: float) -> None:
        self.down: Failure | None = None
        self.last_failure: Failure | None = None
        self.has_answered = False
        self.backoff = Backoff(retry_seconds)
        self._ask, self._timeouts = ask, 0
        self._rejected: set[str] = set()

    async def ask(self, request: Request) -> Reply:
        if request.priority == Priority.BACKGROUND:
            if self.last_failure:
                raise Failure("rate", "The backend has no call to spare.")
            return await self._ask(request)
        if self.down:
            if self.backoff.seconds_left:
                raise Failure(self.down.kind, str(self.down))
            # This call finds out whether it is back. Others are turned away while it lasts.
            self.backoff.failures += 1
            self.backoff.start()
        try:
            reply = await self._ask_and_retest(request)
        except Failure as failure:
            if self._is_caused_by_the_prompt(failure, request):
                self.down = self.last_failure = None
                raise Failure("prompt", str(failure)) from None
            self.last_failure = failure
            self._timeouts += failure.kind == "timeout"
            if failure.kind != "timeout" or self._timeouts >= TIMEOUTS_UNTIL_DOWN:
                self.down = failure
                self.backoff.start(min(failure.retry_after or 0, LONGEST_WAIT_ASKED_FOR_SECONDS))
            raise
        self.down = self.last_failure = None
        self.has_answered, self._timeouts = True, 0
        self.backoff.reset()
        self._rejected.clear()
        return reply

    async def _ask_and_retest(self, request: Request) -> Reply:
        """A server that has been answering may be failing on this one prompt only."""
        try:
            return await self._ask_with_retries(request)
        except Failure as failure:
            if failure.kind != "server" or failure.retry_after or not self.has_answered:
                raise
            return await retest(self._ask, request, ["server"])

    async def _ask_with_retries(self, request: Request) -> Reply:
        longest_pause = self.backoff.first_seconds
        for share in PAUSE_SHARES:
            try:
                return await self._ask(request)
            except Failure as failure:
                if self.down or failure.kind not in ("rate", "server") or (failure.retry_after or 0) > longest_pause:
                    raise
                await asyncio.sleep(failure.retry_after or share * longest_pause)
        return await self._ask(request)

    def _is_caused_by_the_prompt(self, failure: Failure, request: Request) -> bool:
        if failure.kind != "request":
            return failure.kind == "prompt"
        self._rejected.add(request.resident)
        return len(self._rejected) < (REJECTED_UNTIL_DOWN if self.has_answered else REJECTED_UNTIL_DOWN_AT_FIRST)
