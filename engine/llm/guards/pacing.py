"""Lets a task, and all that it starts, be kept from sending requests. Those that are already out are answered."""

import asyncio
from contextvars import ContextVar

from engine.llm.request import Ask, Request
from engine.state.records import Reply

MAY_ASK: ContextVar[asyncio.Event] = ContextVar("may_ask")
"""In a task that has set this, requests wait while the event is clear."""


class _Held(Exception):
    """It carries a request back out of the queue, so that the place is free for an interview or a meeting."""


def refusing_while_held(ask: Ask) -> Ask:
    """Goes last before any money is booked."""

    async def ask_unless_held(request: Request) -> Reply:
        if (may_ask := MAY_ASK.get(None)) and not may_ask.is_set():
            raise _Held
        return await ask(request)

    return ask_unless_held


async def ask_when_released(ask: Ask, request: Request) -> Reply:
    """Goes outside the queue."""
    while True:
        try:
            return await ask(request)
        except _Held:
            await MAY_ASK.get().wait()
