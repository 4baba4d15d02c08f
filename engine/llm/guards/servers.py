"""The servers of one backend. Each has its own queue, and a resident stays on the one that holds their cache."""

import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from engine.llm.backends import failures
from engine.llm.backends.addresses import without_login
from engine.llm.guards.breaker import end_of_rest
from engine.llm.guards.slots import Slots
from engine.llm.request import Ask, Backend, Failure, Request
from engine.state.records import Reply


@dataclass(eq=False)
class Server:
    address: str
    slots: Slots
    rests_until: float = 0
    misses: int = 0
    """Calls in a row that another server had to take."""


class Servers:
    def __init__(self, addresses: Sequence[str], slots_each: int, one_prompt_warm: bool) -> None:
        self._servers = [Server(address, Slots(slots_each, one_prompt_warm)) for address in addresses]
        self._arrivals: dict[str, int] = {}

    def add_slots(self, count: int) -> None:
        for server in self._servers:
            server.slots.add(count)

    def for_resident(self, resident: str) -> list[Server]:
        """In the order to try them. Residents are dealt out as they first ask, which a hash would not do evenly."""
        servers, now = self._servers, time.monotonic()
        lap, own = divmod(self._arrivals.setdefault(resident, len(self._arrivals)), len(servers))
        others = servers[own + 1 :] + servers[:own]
        # Those who share a server each have another second choice, so that its load is spread if it fails.
        turned = lap % max(1, len(others))
        return sorted([servers[own], *others[turned:], *others[:turned]], key=lambda server: server.rests_until > now)

    @asynccontextmanager
    async def hold(self, request: Request) -> AsyncIterator[None]:
        """A slot on the resident's first choice of server."""
        while True:
            server = self.for_resident(request.resident)[0]
            async with server.slots.hold(request.priority, request.resident):
                # It may have failed while this call was in its queue.
                if self.for_resident(request.resident)[0] is server:
                    yield
                    return


class Failover:
    """Puts a call that one server fails to the next, and rests the one that failed."""

    def __init__(
        self, ask: Ask, backend: Backend, servers: Servers, first_rest_seconds: float, tell: Callable[[str], None]
    ) -> None:
        self._ask, self._backend, self._servers = ask, backend, servers
        self._first_rest_seconds, self._tell = first_rest_seconds, tell

    async def ask(self, request: Request) -> Reply:
        failed: dict[Server, Failure] = {}
        for server in self._servers.for_resident(request.resident):
            try:
                reply = await self._ask(replace(request, server=server.address))
            except Failure as failure:
                if failure.kind in ("prompt", "cap"):
                    raise
                failed[server] = failure
                continue
            if server.misses:
                self._tell(f"The server at {without_login(server.address)} answers again.")
            server.rests_until = server.misses = 0
            for other in failed:
                other.rests_until, other.misses = end_of_rest(self._first_rest_seconds, other.misses), other.misses + 1
                self._tell(failures.passed_over(self._backend, other.address))
            return reply
        raise failures.most_telling(list(failed.values()), self._backend)
