"""Puts the guards between a request and one backend, in their order."""

import asyncio
from collections.abc import Callable
from functools import partial
from importlib import import_module

from engine.llm.backends.prices import Price
from engine.llm.guards.breaker import Breaker
from engine.llm.guards.health import HealthMonitor
from engine.llm.guards.queues import MAY_ASK, Paused, RateLimit, Servers, unless_paused
from engine.llm.guards.spending import Cap, FirstAlone, Spending
from engine.llm.request import Ask, Backend, Failure, Priority, Request
from engine.llm.settings import ModelSettings
from engine.llm.threads import in_background
from engine.state.records import Reply

HOSTED_SLOTS = 4
IDLE_SECONDS = 0.05


class BackendClient:
    """A request passes the queue, the monitor, the breaker, the rate limit, the failover, the pause and the cap."""

    def __init__(self, backend: Backend, settings: ModelSettings, tell: Callable[[str], None]) -> None:
        self.backend = backend
        self._settings, self._tell = settings.for_provider(backend.provider), tell
        self.spending = Spending(self._settings)
        slots = settings.llm_parallel or (HOSTED_SLOTS if backend.hosted else 1)
        self._servers = Servers(backend, settings, slots, tell)
        self._breaker = Breaker(self._ask_once_loaded, settings.llm_retry_seconds)
        self.monitor = HealthMonitor(self._breaker.ask, backend, settings.llm_retry_seconds)
        self._price = Price("local")
        self._loading: asyncio.Task[Ask] | None = None

    @property
    def down(self) -> Failure | None:
        """Why the backend is being left alone, if it is."""
        return self._breaker.down or self.monitor.resting

    @property
    def last_failure(self) -> Failure | None:
        """The failure of the latest call, until a reply comes."""
        return self._breaker.last_failure or self.monitor.resting

    @property
    def has_answered(self) -> bool:
        return self._breaker.has_answered

    def seconds_until_retry(self) -> float:
        return max(self._breaker.backoff.seconds_left, self.monitor.backoff.seconds_left)

    def try_again_now(self) -> None:
        self._breaker.backoff.until = self.monitor.backoff.until = 0

    async def price(self) -> Price:
        if self.backend.hosted:
            await asyncio.shield(self.warm_up())
        return self._price

    def warm_up(self) -> "asyncio.Task[Ask]":
        """Imports litellm and loads the weights, off the event loop."""
        if self._loading is None:
            self._loading = asyncio.create_task(self._load())
            self._loading.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._loading

    async def ask(self, request: Request) -> Reply:
        if request.priority == Priority.BACKGROUND:
            # Asking straight after a tick would only be cut short by the next one, at the same price.
            await asyncio.sleep(IDLE_SECONDS)
        while True:
            try:
                return await self._servers.queue(self.monitor.ask, request)
            except Paused:
                await MAY_ASK.get().wait()

    async def _ask_once_loaded(self, request: Request) -> Reply:
        ask = await asyncio.shield(self.warm_up())
        return await ask(request)

    async def _load(self) -> Ask:
        await in_background(import_module, "engine.llm.calls.transport")
        from engine.llm.calls.transport import Transport

        settings = self._settings
        transport = await in_background(Transport, self.backend, settings)
        self._price = transport.price
        if not settings.llm_parallel:
            self._servers.add_slots(transport.replies_at_once - 1)
        cap = Cap(transport, self.spending, self._tell) if self.backend.hosted else None
        # The pause is checked last, just before any money is booked.
        ask: Ask = partial(unless_paused, cap.ask if cap else transport.ask)
        if cap and (cap.is_guessing or self.backend.provider == "openrouter"):
            ask = FirstAlone(ask).ask
        ask = partial(self._servers.fail_over, ask)
        return RateLimit(ask, settings.llm_calls_per_minute).ask if settings.llm_calls_per_minute else ask
