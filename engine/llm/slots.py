"""The client-side queue. Waiting here does not count against a call's timeout, as waiting at a server would."""

import asyncio
import heapq
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from typing import Any

from engine.llm.request import Priority


class Slots:
    """A semaphore that serves by priority, then in order of arrival. A background call is cut short for any other."""

    def __init__(self, free: int) -> None:
        self._free = free
        self._waiting: list[tuple[int, int, asyncio.Future[None]]] = []
        self._arrivals = count()
        self._in_background: list[asyncio.Task[Any]] = []

    @asynccontextmanager
    async def hold(self, priority: Priority) -> AsyncIterator[None]:
        if self._free:
            self._free -= 1
        else:
            if priority != Priority.BACKGROUND and self._in_background:
                self._in_background.pop().cancel()
            await self._wait(priority)
        holder = asyncio.current_task()
        if priority == Priority.BACKGROUND and holder:
            self._in_background.append(holder)
        try:
            yield
        finally:
            if holder in self._in_background:
                self._in_background.remove(holder)
            self._pass_on()

    async def _wait(self, priority: Priority) -> None:
        called: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (priority, next(self._arrivals), called))
        try:
            await called
        except asyncio.CancelledError:
            if not called.cancelled():
                self._pass_on()
            raise

    def _pass_on(self) -> None:
        while self._waiting:
            *_, called = heapq.heappop(self._waiting)
            if not called.cancelled():
                called.set_result(None)
                return
        self._free += 1
