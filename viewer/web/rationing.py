"""Limits the time spent on each address's reads, since the town runs in the same interpreter."""

import asyncio
import time
from dataclasses import dataclass, field

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from viewer.web.limits import Limits


@dataclass
class _Ration:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: int = 0
    full_at: float = 0
    """The time at which the address will have its whole allowance again."""


class Rationing:
    """Middleware that answers an address's reads one at a time, and delays them once it is over its share."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits = app, limits
        self._rations: dict[str, _Ration] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] not in ("GET", "HEAD"):
            await self._app(scope, receive, send)
            return
        limits, ration = self._limits, self._ration_of((scope.get("client") or [""])[0])
        if ration.waiting >= limits.waiting_reads:
            refusal = {"detail": f"{limits.waiting_reads} reads from your address are waiting. Let them end first."}
            await JSONResponse(refusal, 429, {"Retry-After": "1"})(scope, receive, send)
            return
        burst = limits.read_burst_seconds / limits.read_share
        began: float | None = None

        def end_turn() -> None:
            nonlocal began
            if began is not None:
                now = time.monotonic()
                owed_until = max(ration.full_at, began) + (now - began) / limits.read_share
                ration.full_at = min(owed_until, now + burst + limits.longest_hold_seconds)
                began = None
                ration.lock.release()

        async def send_after_turn(message: Message) -> None:
            # The work is done by now, and a slow download must not hold up the reads behind it.
            end_turn()
            await send(message)

        ration.waiting += 1
        try:
            await ration.lock.acquire()
            await asyncio.sleep(ration.full_at - time.monotonic() - burst)
        finally:
            ration.waiting -= 1
        began = time.monotonic()
        try:
            await self._app(scope, receive, send_after_turn)
        finally:
            end_turn()

    def _ration_of(self, address: str) -> _Ration:
        if address not in self._rations:
            now = time.monotonic()
            self._rations = {
                other: ration
                for other, ration in self._rations.items()
                if ration.waiting or ration.lock.locked() or ration.full_at > now
            }
        return self._rations.setdefault(address, _Ration())
