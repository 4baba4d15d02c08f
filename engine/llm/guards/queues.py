"""Decides when a request is sent, and to which server. Waiting here does not count against a call's timeout."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from engine.llm.backends import failures
from engine.llm.backends.addresses import without_login
from engine.llm.guards.breaker import Backoff
from engine.llm.prompting import Prompting
from engine.llm.request import Ask, Backend, Failure, Priority, Request
from engine.llm.settings import ModelSettings
from engine.state.records import Reply

LINGER_SHARE, LONGEST_LINGER_SECONDS = 0.01, 0.05
"""How long a free slot waits for the resident whose prompt is cached, as a share of the last call's time."""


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
    async def take(self, priority: Priority, resident: str = "") -> AsyncIterator[None]:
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
        """The resident whose prompt is cached often asks again a moment later, so the others wait that moment."""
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


@dataclass(eq=False)
class _Server:
    address: str
    slots: Slots
    backoff: Backoff


class Servers:
    """The servers of one backend. Each has its own queue, and a resident stays on the one that has their cache."""

    def __init__(self, backend: Backend, settings: ModelSettings, slots: int, tell: Callable[[str], None]) -> None:
        self._backend, self._tell = backend, tell
        one_prompt_warm = Prompting.of(backend, settings).one_prompt_warm
        self._servers = [
            _Server(address, Slots(slots, one_prompt_warm), Backoff(settings.llm_retry_seconds))
            for address in backend.addresses
        ]
        self._arrivals: dict[str, int] = {}

    def add_slots(self, count: int) -> None:
        for server in self._servers:
            server.slots.add(count)

    async def queue(self, ask: Ask, request: Request) -> Reply:
        """Asks once the resident's first choice of server has a free slot."""
        while True:
            server = self._in_order_for(request.resident)[0]
            async with server.slots.take(request.priority, request.resident):
                # It may have failed while this call was in its queue.
                if self._in_order_for(request.resident)[0] is server:
                    return await ask(request)

    async def fail_over(self, ask: Ask, request: Request) -> Reply:
        """Asks each server until one answers. Those that failed come last for a while."""
        failed: dict[_Server, Failure] = {}
        for server in self._in_order_for(request.resident):
            try:
                reply = await ask(replace(request, server=server.address))
            except Failure as failure:
                if failure.kind in ("prompt", "cap"):
                    raise
                failed[server] = failure
                continue
            if server.backoff.failures:
                self._tell(f"The server at {without_login(server.address)} answers again.")
            server.backoff.reset()
            for other in failed:
                other.backoff.start()
                other.backoff.failures += 1
                self._tell(
                    f"The server at {without_login(other.address)} failed a call, so the others take its residents "
                    f'until it answers again. Check that it is running, and that it has the model "{reply.model}".'
                )
            return reply
        raise failures.most_telling(list(failed.values()), self._backend)

    def _in_order_for(self, resident: str) -> list[_Server]:
        """Residents are dealt out among the servers as they first ask, which a hash would not do evenly."""
        servers = self._servers
        lap, own = divmod(self._arrivals.setdefault(resident, len(self._arrivals)), len(servers))
        others = servers[own + 1 :] + servers[:own]
        # Those who share a server each have another second choice, so that its load is spread if it fails.
        turned = lap % max(1, len(others))
        return sorted([servers[own], *others[turned:], *others[:turned]], key=lambda it: it.backoff.seconds_left > 0)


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
