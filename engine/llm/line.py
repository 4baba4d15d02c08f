"""The line to one backend: its queue, rate limit, spending cap, retries, and whether it counts as down."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from engine.llm import failures
from engine.llm.request import Backend, Failure, Priority, Request
from engine.llm.servers import Server, Servers
from engine.llm.settings import ModelSettings
from engine.llm.spending import Charge, Spending
from engine.llm.threads import in_background
from engine.state.records import Reply

if TYPE_CHECKING:
    from engine.llm.transport import Transport

HOSTED_SLOTS = 4
BACK_OFF_SHARES = (1 / 30, 1 / 10, 1 / 4)
"""The pauses between tries of one call, as shares of LLM_RETRY_SECONDS."""
LONGEST_REST = 8
"""How many times LLM_RETRY_SECONDS a backend that stays down is left alone at most."""
TIMEOUTS_UNTIL_DOWN = 2
IDLE_SECONDS = 0.05


class Line:
    def __init__(
        self, backend: Backend, settings: ModelSettings, spending: Spending, tell: Callable[[str], None]
    ) -> None:
        self.backend = backend
        self.down: Failure | None = None
        self.last_failure: Failure | None = None
        """Cleared by the next reply."""
        self.has_answered = False
        self.charged = Charge()
        """In this run."""
        self._settings, self._spending, self._tell = settings, spending, tell
        self._servers = Servers(backend.addresses, settings.llm_parallel or (HOSTED_SLOTS if backend.hosted else 1))
        self._transport: asyncio.Task[Transport] | None = None
        self._retry_at = self._next_call_at = 0.0
        self._rests = self._timeouts = 0

    def warm_up(self) -> "asyncio.Task[Transport]":
        """Imports litellm and loads the weights, off the event loop."""
        if self._transport is None:
            self._transport = asyncio.create_task(in_background(partial(_connect, self.backend, self._settings)))
            self._transport.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._transport

    def seconds_until_retry(self) -> float:
        return max(0, self._retry_at - time.monotonic())

    def go_down(self, failure: Failure) -> None:
        self.down = self.last_failure = failure
        self._retry_at = self._end_of_rest(self._rests)

    def _end_of_rest(self, earlier_rests: int) -> float:
        return time.monotonic() + self._settings.llm_retry_seconds * min(1 << earlier_rests, LONGEST_REST)

    async def ask(self, request: Request) -> Reply:
        if request.priority == Priority.BACKGROUND:
            return await self._ask_if_idle(request)
        async with self._servers.hold(request) as servers:
            if self.down:
                if self.seconds_until_retry():
                    raise Failure(self.down.kind, str(self.down))
                # This call is the trial. Others are turned away while it lasts.
                self._rests += 1
                self.go_down(self.down)
            try:
                reply = await self._with_retries(request, servers)
            except Failure as failure:
                self.last_failure = failure
                self._timeouts += failure.kind == "timeout"
                if failure.kind != "timeout" or self._timeouts >= TIMEOUTS_UNTIL_DOWN:
                    self.go_down(failure)
                raise
            self.down = self.last_failure = None
            self.has_answered, self._rests, self._timeouts = True, 0, 0
            return reply

    async def _ask_if_idle(self, request: Request) -> Reply:
        # Asking straight after a tick would only be cut short by the next one, at the same price.
        await asyncio.sleep(IDLE_SECONDS)
        async with self._servers.hold(request) as servers:
            if self.last_failure or self._next_call_at > time.monotonic():
                raise Failure("rate", f"{self.backend} has no call to spare.")
            return await self._within_cap(request, servers)

    async def _with_retries(self, request: Request, servers: list[Server]) -> Reply:
        patience = self._settings.llm_retry_seconds
        for share in () if self.down else BACK_OFF_SHARES:
            try:
                return await self._within_cap(request, servers)
            except Failure as failure:
                if failure.kind not in ("rate", "server") or self.down:
                    raise
                await asyncio.sleep(min(failure.retry_after or share * patience, patience))
        return await self._within_cap(request, servers)

    async def _within_cap(self, request: Request, servers: list[Server]) -> Reply:
        transport = await asyncio.shield(self.warm_up())
        await self._keep_to_rate()
        if not self.backend.hosted:
            return await self._send(transport, request, servers)

        def charge(prompt: int, completion: int) -> Charge:
            return (
                Charge(dollars=transport.cost(prompt, completion))
                if transport.priced
                else Charge(tokens=prompt + completion)
            )

        reserved = charge(*transport.most_tokens(request))
        day = self._spending.reserve(reserved)
        try:
            reply = await self._send(transport, request, servers)
        except Failure as failure:
            # A call that timed out or was cancelled may still be billed, so its reservation stands.
            if failure.kind != "timeout":
                self._spending.settle(day, reserved, Charge())
            raise
        actual = charge(reply.prompt_tokens, reply.completion_tokens)
        self._spending.settle(day, reserved, actual)
        self.charged = Charge(self.charged.dollars + actual.dollars, self.charged.tokens + actual.tokens)
        return reply

    async def _send(self, transport: "Transport", request: Request, servers: list[Server]) -> Reply:
        reply, answered_at = await transport.ask(request, [server.address for server in servers])
        for server in servers:
            if server.address == answered_at:
                if server.misses:
                    self._tell(f"The server at {failures.without_password(server.address)} answers again.")
                server.rests_until = server.misses = 0
                break
            server.rests_until, server.misses = self._end_of_rest(server.misses), server.misses + 1
            self._tell(failures.passed_over(self.backend, server.address))
        return reply

    async def _keep_to_rate(self) -> None:
        if calls := self._settings.llm_calls_per_minute:
            now = time.monotonic()
            start = max(now, self._next_call_at)
            self._next_call_at = start + 60 / calls
            await asyncio.sleep(start - now)


def _connect(backend: Backend, settings: ModelSettings) -> "Transport":
    from engine.llm.transport import Transport

    return Transport(backend, settings)
