"""Spaces calls evenly, for LLM_CALLS_PER_MINUTE."""

import asyncio
import time

from engine.llm.request import Ask, Failure, Priority, Request
from engine.state.records import Reply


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
