"""Routes each request to the backend in use, and changes that backend without losing a turn."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress

from engine.errors import TownError
from engine.llm.backends import catalogue, failures, weights
from engine.llm.backends.weights import Download
from engine.llm.client import BackendClient
from engine.llm.guards.breaker import retest
from engine.llm.prompting import Prompting
from engine.llm.request import Backend, Failure, FailureKind, Priority, Request
from engine.llm.settings import PROVIDERS, ModelSettings, Provider
from engine.llm.threads import in_background
from engine.state.records import Reply

FAILURES_UNTIL_RETEST = 2
_MAY_BE_THE_PROMPTS: tuple[FailureKind, ...] = ("timeout", "server", "request")
_ONE_TURN_LOST = "Instinct takes such a turn, and the others go on."


class Switchboard:
    def __init__(self, settings: ModelSettings, tell: Callable[[str], None]) -> None:
        self.settings = settings
        self.client: BackendClient | None = None
        """The client of the backend in use, or None when residents act on instinct."""
        self.why_offline = ""
        self.download: Download | None = None
        """The download of the embedded model that is on offer or under way."""
        self.paid_offer: Backend | None = None
        """A paid backend that a key press or a menu has picked, and that waits for a yes."""
        self.fail_fast = False
        """Whether to give up on a backend that is down and has never answered."""
        self.on_switch: list[Callable[[], None]] = []
        self.prompting: dict[str, Prompting] = {}
        """How to prompt in the current tick, by the `model` that souls name. "" stands for the town's model."""
        self._tell = tell
        self._clients: dict[Backend, BackendClient] = {}
        self._own_clients: dict[str, BackendClient] = {}
        self._switched = asyncio.Event()
        self._background: set[asyncio.Task[None]] = set()
        self._wants_embedded = False

    @property
    def provider(self) -> Provider:
        return self.client.backend.provider if self.client else "offline"

    @property
    def health_warning(self) -> str | None:
        """A warning, if the town's model or a resident's own has too many of its replies thrown away."""
        for client in filter(None, (self.client, *self._own_clients.values())):
            if warning := client.monitor.health.warning:
                return warning if client is self.client else f"{client.backend}: {warning}"
        return None

    @property
    def is_awaited(self) -> bool:
        """Whether the town is waiting for a backend that was asked for and is not there yet."""
        named = self.settings.llm_primary != "auto"
        return named and self.client is None and bool(self.why_offline) and self.settings.llm_when_down == "wait"

    @property
    def offer(self) -> str | None:
        """What a yes would do, worded to follow "Press Y to"."""
        if paid := self.paid_offer:
            return f"pay for {paid}, up to ${self.settings.for_provider(paid.provider).daily_cap_usd:g} a day"
        return f"download {self.download.wanted}" if self.download and not self.download.started else None

    async def start(self) -> None:
        """Starts to use LLM_PRIMARY. If that cannot be used, `why_offline` says why, and it is tried again."""
        primary = self.settings.llm_primary
        for notice in self.settings.notices:
            self._tell(notice)
        try:
            self._use(await catalogue.primary(self.settings))
        except Failure as failure:
            self.why_offline = str(failure)
            if isinstance(failure, weights.NotDownloaded):
                self._offer_download(failure)
            elif primary != "auto" and failure.kind != "setup":
                self._start_task(self._keep_trying(primary))

    async def switch(self, provider: Provider, *, ask_first: bool = False) -> str:
        """Returns a sentence for the user, or raises a Failure that says why not. A missing model is only offered.

        With `ask_first`, so is a backend that costs money.
        """
        self.paid_offer = None
        try:
            backend = None if provider == "offline" else await catalogue.find(provider, self.settings)
        except weights.NotDownloaded as missing:
            self._offer_download(missing)
            if self.download and self.download.started:
                self._wants_embedded = True
                raise Failure("setup", "The embedded model is still being downloaded.") from None
            raise
        if ask_first and backend and backend.hosted and provider != self.provider:
            self.paid_offer = backend
            return f"{backend} may cost money, so it waits for a yes."
        self._wants_embedded = False
        self._use(backend)
        if not self.client:
            return "Residents now act on instinct, with no language model."
        self.client.try_again_now()
        self.client.warm_up()
        return f"Residents now think on {backend}."

    async def pinned_to(self, provider: Provider) -> "Switchboard":
        """A second switchboard that stays on `provider`. The two share clients, so no model is loaded twice."""
        pinned = Switchboard(self.settings, self._tell)
        pinned._clients, pinned.fail_fast = self._clients, self.fail_fast
        if self.client and provider == self.provider:
            pinned._use(self.client.backend)
            return pinned
        try:
            await pinned.switch(provider)
        except weights.NotDownloaded as missing:
            # The viewers show only the town's own offers.
            self._offer_download(missing)
            raise
        return pinned

    async def switch_to_next(self) -> str:
        """Goes on to the next usable backend, from the one in use or on offer. It neither downloads nor spends."""
        position = PROVIDERS.index(self.paid_offer.provider if self.paid_offer else self.provider)
        reasons = list[str]()
        for provider in (*PROVIDERS[position + 1 :], *PROVIDERS[:position]):
            try:
                return " ".join([await self.switch(provider, ask_first=True), *reasons])
            except Failure as failure:
                # A provider that was never set up is not news.
                if failure.kind != "setup" or provider == "embedded":
                    reasons.append(str(failure))
        raise Failure(
            "setup", " ".join(["No other backend is usable.", *reasons, "No hosted provider has a working key."])
        )

    async def answer(self, yes: bool) -> str:
        """Accepts the `offer`, or withdraws it."""
        if self.offer is None:
            raise Failure("setup", "Nothing is on offer.")
        if yes:
            return await self.switch(self.paid_offer.provider) if self.paid_offer else self.accept_download()
        if self.paid_offer:
            self.paid_offer = None
        else:
            self.download = None
        return "The offer is withdrawn."

    def accept_download(self) -> str:
        if self.download is None:
            raise Failure("setup", "There is no download on offer.")
        self._wants_embedded = True
        if not self.download.started:
            self.download.started, self.download.failure = True, ""
            self._start_task(self._fetch(self.download))
        return f"Downloading {self.download.wanted}. The town will switch to it when it is ready."

    def require_backend(self) -> None:
        """Raises if the backend that was asked for cannot be used, for a run that nobody watches."""
        if self.why_offline:
            raise TownError(self.why_offline)

    def gives_up_on(self, client: BackendClient) -> bool:
        return self.fail_fast and client.down is not None and not client.has_answered

    def uses_model(self, own: str | None) -> bool:
        return self.client is not None and (own or "").casefold() != "offline"

    async def settle_prompting(self, own_models: Iterable[str | None]) -> None:
        """Fixes `prompting` for a whole tick: a replay could not tell at which turn a switch came."""
        self.prompting = self.prompting | {
            own: Prompting.of(await self.backend_for(own), self.settings)
            for own in sorted({"", *filter(None, own_models)})
        }

    def context_tokens(self, own: str | None) -> int:
        return self.prompting_for(own).context_tokens or self.settings.llm_context_tokens

    def prompting_for(self, own: str | None) -> Prompting:
        """How to prompt a resident whose soul names the model `own`, or none. An interview may come before any tick."""
        return self.prompting.get(own or "") or Prompting.of(
            self.client.backend if self.client else None, self.settings
        )

    async def ask(self, request: Request) -> Reply | None:
        """Returns the reply, or None if no model is in use. A switch moves a request under way to the new backend."""
        while self.client and self.uses_model(request.backend):
            asking = asyncio.create_task(self._ask_or_wait(self.client, request))
            switched = asyncio.create_task(self._switched.wait())
            try:
                await asyncio.wait((asking, switched), return_when=asyncio.FIRST_COMPLETED)
                if asking.cancelled():
                    raise Failure("rate", "It gave way to a resident's call.")
                if asking.done():
                    return asking.result()
            finally:
                asking.cancel()
                switched.cancel()
        return None

    def judge(self, request: Request, reply: Reply, fault: str | None) -> None:
        """Records whether a reply was used. `fault` says why not."""
        client = self._own_clients.get(request.backend or "", self.client)
        if client and client.backend.model == reply.model:
            client.monitor.judge(fault, of_the_prompt=reply.filtered)
        if reply.filtered:
            self._tell(f"{failures.filtered(reply.backend)} {_ONE_TURN_LOST}")

    async def backend_for(self, own: str | None) -> Backend | None:
        if not (self.client and self.uses_model(own)):
            return None
        return (await self._client_for(own, self.client)).backend

    async def _ask_or_wait(self, town_client: BackendClient, request: Request) -> Reply:
        """Under LLM_WHEN_DOWN=wait, a resident's call is repeated until it is answered or its prompt is to blame."""
        client, failed = await self._client_for(request.backend, town_client), 0
        while True:
            try:
                if failed >= FAILURES_UNTIL_RETEST:
                    return await retest(client.ask, request, _MAY_BE_THE_PROMPTS)
                return await client.ask(request)
            except Failure as failure:
                if request.priority != Priority.RESIDENT:
                    raise
                if failure.kind == "prompt":
                    client.monitor.judge(str(failure), of_the_prompt=True)
                    self._tell(f"{failure} {_ONE_TURN_LOST}")
                    raise
                if client.down and client is not town_client:
                    self._tell(f'A resident\'s own model, "{request.backend}", is down. {failure}')
                if self.settings.llm_when_down != "wait" or self.gives_up_on(client):
                    raise
                failed += failure.kind in _MAY_BE_THE_PROMPTS
                await asyncio.sleep(client.seconds_until_retry())

    async def _client_for(self, own: str | None, town_client: BackendClient) -> BackendClient:
        if not own:
            return town_client
        if own not in self._own_clients:
            try:
                client = self._client_to(await catalogue.for_soul(own, town_client.backend, self.settings))
            except Failure as failure:
                self._tell(f'A soul asks for the model "{own}", and gets the town\'s until the next start. {failure}')
                client = town_client
            # What a soul may use depends on the town's backend, which may have been switched meanwhile.
            if town_client is not self.client:
                return self.client or client
            self._own_clients[own] = client
        return self._own_clients[own]

    def _client_to(self, backend: Backend) -> BackendClient:
        if backend not in self._clients:
            self._clients[backend] = BackendClient(backend, self.settings, self._tell)
        return self._clients[backend]

    def _use(self, backend: Backend | None) -> None:
        client, self.why_offline = self._client_to(backend) if backend else None, ""
        if client is not self.client:
            self.client = client
            self._own_clients.clear()
            self._switched.set()
            self._switched = asyncio.Event()
            for listener in self.on_switch:
                listener()

    async def _keep_trying(self, provider: Provider) -> None:
        """Looks for the provider until it answers, or the user picks another backend."""
        while self.why_offline:
            await asyncio.sleep(self.settings.llm_retry_seconds)
            with suppress(Failure):
                backend = await catalogue.find(provider, self.settings)
                if self.why_offline:
                    self._use(backend)

    def _offer_download(self, missing: weights.NotDownloaded) -> None:
        if self.download is None:
            self.download = Download(missing.wanted)
            self._start_task(self._learn_size(self.download))

    async def _learn_size(self, download: Download) -> None:
        with suppress(Failure):
            download.wanted = await in_background(weights.look_up, download.wanted)

    async def _fetch(self, download: Download) -> None:
        def progress(done: int, total: int) -> None:
            download.done, download.total = done, total

        try:
            download.wanted = await in_background(weights.look_up, download.wanted)
            await in_background(weights.download, download.wanted, progress)
            backend = catalogue.describe("embedded", self.settings)
        except Failure as failure:
            download.started, download.failure = False, str(failure)
            self._tell(str(failure))
            return
        self.download = None
        if self._wants_embedded:
            self._use(backend)

    def _start_task(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
