"""The client-side queue. Waiting here does not count against a call's timeout, as waiting at a server would."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from engine.llm.request import Priority

LINGER_SHARE, LONGEST_LINGER_SECONDS = 0.01, 0.05
"""How long a slot waits for the resident whose prompt is warm, as a share of the last call's time."""


@dataclass(eq=False)
class _Waiter:
    priority: Priority
    resident: str
    called: asyncio.Future[None]


class Slots:
    """A semaphore that serves by priority, then in order of arrival. A background call is cut short for any other.

    Where the server keeps only `one_prompt_warm`, the resident who was served last goes first.
    """

    def __init__(self, free: int, one_prompt_warm: bool = False) -> None:
        self._free, self._one_prompt_warm = free, one_prompt_warm
        self._waiting: list[_Waiter] = []
        self._in_background: list[asyncio.Task[Any]] = []
        self._warm, self._linger_seconds = "", 0.0

    def add(self, count: int) -> None:
        self._free += count
        self._serve()

    @asynccontextmanager
    async def hold(self, priority: Priority, resident: str = "") -> AsyncIterator[None]:
        if not self._free and priority != Priority.BACKGROUND and self._in_background:
            self._in_background.pop().cancel()
        await self._wait(_Waiter(priority, resident, asyncio.get_running_loop().create_future()))
        holder, began = asyncio.current_task(), time.monotonic()
        if priority == Priority.BACKGROUND and holder:
            self._in_background.append(holder)
        try:
            yield
        finally:
            if holder in self._in_background:
                self._in_background.remove(holder)
            if self._one_prompt_warm:
                self._warm = resident
                self._linger_seconds = min(LINGER_SHARE * (time.monotonic() - began), LONGEST_LINGER_SECONDS)
            self._free += 1
            self._serve_soon()

    async def _wait(self, waiter: _Waiter) -> None:
        self._waiting.append(waiter)
        self._serve_soon()
        try:
            await waiter.called
        except asyncio.CancelledError:
            if not waiter.called.cancelled():
                self.add(1)
            raise

    def _serve_soon(self) -> None:
        """A second try, or the rest of a wave, arrives a moment later."""
        if not (self._free and self._waiting):
            return
        if self._warm and not any(waiter.resident == self._warm for waiter in self._waiting):
            asyncio.get_running_loop().call_later(self._linger_seconds, self._serve)
        else:
            self._serve()

    def _serve(self) -> None:
        self._waiting = [waiter for waiter in self._waiting if not waiter.called.cancelled()]
        while self._free and self._waiting:
            waiter = min(self._waiting, key=lambda one: (one.priority, not self._warm or one.resident != self._warm))
            self._waiting.remove(waiter)
            self._free -= 1
            waiter.called.set_result(None)
