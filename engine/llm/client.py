"""All that stands between a request and one backend. Each part wraps one `ask`, and this puts them in order."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from engine.llm.backends.prices import Price
from engine.llm.guards.breaker import Breaker
from engine.llm.guards.health import Fitness
from engine.llm.guards.pacing import ask_when_released, refusing_while_held
from engine.llm.guards.servers import Failover, Servers
from engine.llm.guards.spending import Cap, Charge, FirstAlone, Spending
from engine.llm.prompting import Prompting
from engine.llm.rate_limit import RateLimit
from engine.llm.request import Ask, Backend, Failure, Priority, Request
from engine.llm.retry import Retry
from engine.llm.second_opinion import SecondOpinion
from engine.llm.settings import ModelSettings
from engine.llm.threads import in_background
from engine.state.records import Reply

if TYPE_CHECKING:
    from engine.llm.calls.transport import Transport

HOSTED_SLOTS = 4
IDLE_SECONDS = 0.05


class BackendClient:
    """A request passes through these, in order: the queue, fitness, the breaker, the second opinion, the retries, the
    rate limit, the failover, the hold and the cap.
    """

    def __init__(self, backend: Backend, settings: ModelSettings, tell: Callable[[str], None]) -> None:
        self.backend = backend
        self._settings, self._tell = settings.for_provider(backend.provider), tell
        self.spending = Spending(self._settings)
        slots = settings.llm_parallel or (HOSTED_SLOTS if backend.hosted else 1)
        self._servers = Servers(backend.addresses, slots, Prompting.of(backend, settings).one_prompt_warm)
        retry = Retry(self._ask_once_loaded, settings.llm_retry_seconds, is_down=lambda: self.down is not None)
        self._breaker = Breaker(SecondOpinion(retry.ask, self._ask_once_loaded).ask, settings.llm_retry_seconds)
        self.monitor = Fitness(self._breaker.ask, backend, settings.llm_retry_seconds)
        self._cap: Cap | None = None
        self._price = Price("local")
        self._loading: asyncio.Task[Ask] | None = None

    @property
    def down(self) -> Failure | None:
        """Why the backend is being left alone, if it is."""
        return self._breaker.down or self.monitor.resting

    @property
    def last_failure(self) -> Failure | None:
        """Cleared by the next reply."""
        return self._breaker.last_failure or self.monitor.resting

    @property
    def has_answered(self) -> bool:
        return self._breaker.has_answered

    @property
    def charged(self) -> Charge:
        """What this client has spent since the program started."""
        return self._cap.charged if self._cap else Charge()

    def seconds_until_retry(self) -> float:
        return max(self._breaker.seconds_until_retry(), self.monitor.seconds_until_retry())

    def try_again_now(self) -> None:
        self._breaker.try_again_now()
        self.monitor.try_again_now()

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
        return await ask_when_released(self._ask_in_turn, request)

    async def _ask_in_turn(self, request: Request) -> Reply:
        async with self._servers.hold(request):
            return await self.monitor.ask(request)

    async def _ask_once_loaded(self, request: Request) -> Reply:
        ask = await asyncio.shield(self.warm_up())
        return await ask(request)

    async def _load(self) -> Ask:
        settings = self._settings
        transport = await in_background(partial(_connect, self.backend, settings))
        self._price = transport.price
        if not settings.llm_parallel:
            self._servers.add_slots(transport.replies_at_once - 1)
        ask: Ask = transport.ask
        if self.backend.hosted:
            self._cap = Cap(transport, self.spending, self._tell)
            ask = self._cap.ask
        ask = refusing_while_held(ask)
        if self._cap and (self._cap.is_guessing or self.backend.provider == "openrouter"):
            ask = FirstAlone(ask).ask
        ask = Failover(ask, self.backend, self._servers, settings.llm_retry_seconds, self._tell).ask
        return RateLimit(ask, settings.llm_calls_per_minute).ask if settings.llm_calls_per_minute else ask


def _connect(backend: Backend, settings: ModelSettings) -> "Transport":
    from engine.llm.calls.transport import Transport

    return Transport(backend, settings)
