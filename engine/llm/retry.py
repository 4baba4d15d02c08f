"""Tries a call again after a failure that may pass: a rate limit or a server's error."""

from collections.abc import Callable

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt

from engine.llm.request import Ask, Failure, Priority, Request
from engine.state.records import Reply

PAUSE_SHARES = (1 / 30, 1 / 10, 1 / 4)
"""The pauses between tries of one call, as shares of LLM_RETRY_SECONDS."""


class Retry:
    def __init__(self, ask: Ask, longest_pause_seconds: float, is_down: Callable[[], bool]) -> None:
        self._ask, self._longest_pause_seconds, self._is_down = ask, longest_pause_seconds, is_down

    async def ask(self, request: Request) -> Reply:
        retrying = AsyncRetrying(
            retry=retry_if_exception(self._may_pass),
            stop=stop_after_attempt(1 if request.priority == Priority.BACKGROUND else 1 + len(PAUSE_SHARES)),
            wait=self._pause,
            reraise=True,
        )
        return await retrying(self._ask, request)

    def _may_pass(self, error: BaseException) -> bool:
        """A longer wait than ours is the breaker's to keep."""
        if not isinstance(error, Failure) or (error.retry_after or 0) > self._longest_pause_seconds:
            return False
        return error.kind in ("rate", "server") and not self._is_down()

    def _pause(self, tries: RetryCallState) -> float:
        asked_for = getattr(tries.outcome and tries.outcome.exception(), "retry_after", None)
        # tenacity works out a pause after the last try too.
        share = PAUSE_SHARES[min(tries.attempt_number, len(PAUSE_SHARES)) - 1]
        return asked_for or share * self._longest_pause_seconds
