"""Decides when a backend counts as down, and turns calls away until it is worth trying again."""

import time

from engine.llm.request import Ask, Failure, Priority, Request
from engine.state.records import Reply

LONGEST_REST = 8
"""How many times LLM_RETRY_SECONDS something that keeps failing is left alone at most."""
LONGEST_WAIT_ASKED_FOR_SECONDS = 86_400
TIMEOUTS_UNTIL_DOWN = 2
REJECTED_UNTIL_DOWN, REJECTED_UNTIL_DOWN_AT_FIRST = 3, 2
"""Residents in a row whose requests are rejected. One alone may have something in their prompt."""


def end_of_rest(first_rest_seconds: float, earlier_rests: int) -> float:
    """A time on the monotonic clock. Each rest in a row is twice as long as the last."""
    return time.monotonic() + first_rest_seconds * min(1 << earlier_rests, LONGEST_REST)


class Breaker:
    def __init__(self, ask: Ask, first_rest_seconds: float) -> None:
        self.down: Failure | None = None
        self.last_failure: Failure | None = None
        self.has_answered = False
        self._ask, self._first_rest_seconds = ask, first_rest_seconds
        self._retry_at = 0.0
        self._rests = self._timeouts = 0
        self._rejected: set[str] = set()

    def try_again_now(self) -> None:
        self._retry_at = 0

    def seconds_until_retry(self) -> float:
        return max(0, self._retry_at - time.monotonic())

    async def ask(self, request: Request) -> Reply:
        if request.priority == Priority.BACKGROUND:
            if self.last_failure:
                raise Failure("rate", "The backend has no call to spare.")
            return await self._ask(request)
        if self.down:
            if self.seconds_until_retry():
                raise Failure(self.down.kind, str(self.down))
            # This call finds out whether it is back. Others are turned away while it lasts.
            self._rests += 1
            self._go_down(self.down)
        try:
            reply = await self._ask(request)
        except Failure as failure:
            if self._is_the_prompts_own(failure, request):
                self.down = self.last_failure = None
                raise Failure("prompt", str(failure)) from None
            self.last_failure = failure
            self._timeouts += failure.kind == "timeout"
            if failure.kind != "timeout" or self._timeouts >= TIMEOUTS_UNTIL_DOWN:
                self._go_down(failure, failure.retry_after)
            raise
        self.down = self.last_failure = None
        self.has_answered, self._rests, self._timeouts = True, 0, 0
        self._rejected.clear()
        return reply

    def _is_the_prompts_own(self, failure: Failure, request: Request) -> bool:
        if failure.kind != "request":
            return failure.kind == "prompt"
        self._rejected.add(request.resident)
        return len(self._rejected) < (REJECTED_UNTIL_DOWN if self.has_answered else REJECTED_UNTIL_DOWN_AT_FIRST)

    def _go_down(self, failure: Failure, asked_for: float | None = None) -> None:
        self.down = self.last_failure = failure
        wait = min(asked_for or 0, LONGEST_WAIT_ASKED_FOR_SECONDS)
        self._retry_at = max(end_of_rest(self._first_rest_seconds, self._rests), time.monotonic() + wait)
