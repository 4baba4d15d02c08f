"""Keeps a request from being sent too soon: while the town is paused, or faster than LLM_CALLS_PER_MINUTE."""

import asyncio
import time
from contextvars import ContextVar

from engine.llm.request import Ask, Failure, Priority, Request
from engine.state.records import Reply

MAY_ASK: ContextVar[asyncio.Event] = ContextVar("may_ask")
"""While this event is clear, the task that set it, and any that it starts, send no new request."""


class Paused(Exception):
    """Carries a request back out of the queue, so that its slot is free for an interview or a meeting."""


async def unless_paused(ask: Ask, request: Request) -> Reply:
    if (may_ask := MAY_ASK.get(None)) and not may_ask.is_set():
        raise Paused
    return await ask(request)


class RateLimit:
    def __init__(self, ask: Ask, calls_per_minute: float) -> None:
        self._ask, self._gap_seconds = ask, 60 / calls_per_minute
        self._next_call_at = 0.0

    async def ask(self, request: Request) -> Reply:
        now = time.monotonic()
        start = max(now, self._next_call_at)
        if start > now and request.priority == Priority.BACKGROUND:
            raise Failure("rate", "The backend has no call to spare.")
        self._next_call_at = start + self._gap_seconds
        await asyncio.sleep(start - now)
        return await self._ask(request)
