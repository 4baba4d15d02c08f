"""The servers of one backend. Each has its own queue, and a resident stays on the one that holds their cache."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from engine.llm.request import Request
from engine.llm.slots import Slots


@dataclass(eq=False)
class Server:
    address: str
    slots: Slots
    rests_until: float = 0
    misses: int = 0
    """Calls in a row that another server had to take."""


class Servers:
    def __init__(self, addresses: Sequence[str], slots_each: int) -> None:
        self._servers = [Server(address, Slots(slots_each)) for address in addresses]
        self._arrivals: dict[str, int] = {}

    def for_resident(self, resident: str) -> list[Server]:
        """In the order to try them. Residents are dealt out as they first ask, which a hash would not do evenly."""
        servers, now = self._servers, time.monotonic()
        lap, own = divmod(self._arrivals.setdefault(resident, len(self._arrivals)), len(servers))
        others = servers[own + 1 :] + servers[:own]
        # Those who share a server each have another second choice, so that its load is spread if it fails.
        turned = lap % max(1, len(others))
        return sorted([servers[own], *others[turned:], *others[:turned]], key=lambda server: server.rests_until > now)

    @asynccontextmanager
    async def hold(self, request: Request) -> AsyncIterator[list[Server]]:
        """A slot on the first of the servers that it yields."""
        while True:
            server = self.for_resident(request.resident)[0]
            async with server.slots.hold(request.priority):
                # It may have failed while this call was in its queue.
                if (order := self.for_resident(request.resident))[0] is server:
                    yield order
                    return
