"""Decides when a backend counts as down, and turns calls away until it is worth trying again."""

import time

from engine.llm.request import Ask, Failure, Priority, Request
from engine.state.records import Reply

LONGEST_REST = 8
"""How many times LLM_RETRY_SECONDS something that keeps failing is left alone at most."""
TIMEOUTS_UNTIL_DOWN = 2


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
            self.last_failure = failure
            self._timeouts += failure.kind == "timeout"
            if failure.kind != "timeout" or self._timeouts >= TIMEOUTS_UNTIL_DOWN:
                self._go_down(failure)
            raise
        self.down = self.last_failure = None
        self.has_answered, self._rests, self._timeouts = True, 0, 0
        return reply

    def _go_down(self, failure: Failure) -> None:
        self.down = self.last_failure = failure
        self._retry_at = end_of_rest(self._first_rest_seconds, self._rests)
