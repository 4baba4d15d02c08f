"""Keeps the turns of one wave in step: all look before any acts, and they act in a seeded order."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Wave:
    def __init__(self, turns: int) -> None:
        self._still_looking = turns
        self._may_act = [asyncio.Event() for _ in range(turns + 1)]

    def looked(self) -> None:
        self._still_looking -= 1
        if not self._still_looking:
            self._may_act[0].set()

    @asynccontextmanager
    async def acting(self, position: int) -> AsyncIterator[None]:
        """Waits for the turn before, holding neither the lock nor a model slot."""
        await self._may_act[position].wait()
        yield
        self._may_act[position + 1].set()
