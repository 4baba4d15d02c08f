"""Makes one call through litellm. Importing this module takes seconds, so it is done in a thread, on first need."""

import asyncio
import logging
import os
import time
import unicodedata
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

# Read as litellm is imported. Without them it fetches a price list, and loads whatever .env it can find.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ["LITELLM_MODE"] = "PRODUCTION"

import litellm

from engine.llm.backends import failures, machine, prices
from engine.llm.calls.arguments import Parameters, arguments_for, reply_note
from engine.llm.calls.embedded import EMBEDDED
from engine.llm.request import Backend, Failure, Request
from engine.llm.settings import ModelSettings
from engine.state.records import Reply
from engine.text import estimate_tokens

litellm.disable_hf_tokenizer_download = True
litellm.suppress_debug_info = True
# Its log lines can quote a request, key and all.
logging.getLogger("LiteLLM").disabled = True
# Its own warnings, one of them for each call that is cancelled as it starts, are nothing that a user can fix.
warnings.filterwarnings(
    "ignore", message="Pydantic serializer warnings|.*`ReadOnly` qualifier|coroutine '.*completion'"
)

LOCAL_TIMEOUT_SECONDS, HOSTED_TIMEOUT_SECONDS = 240, 60
THINKING_ROOM_TOKENS, MOST_THINKING_ROOM_TOKENS = 600, 2400
"""Thinking that cannot be turned off counts against a reply's limit, and would otherwise leave the reply empty."""
FRAMING_TOKENS = 1000
"""What a provider may add to a prompt: its chat template, and its own words about the schema."""
_FREE = {"input_cost_per_token": 0, "output_cost_per_token": 0}


@dataclass
class _Received:
    text: str | None = None
    thinking: str = ""
    finish_reason: str | None = None
    usage: Any = None
    model: str | None = None
    tier: str | None = None


@dataclass(frozen=True)
class Bound:
    """The most that one call can use and cost."""

    tokens: int
    limit: int
    """The limit on the reply's tokens, as it is sent."""
    price: prices.Price
    dollars: float


class Transport:
    def __init__(self, backend: Backend, settings: ModelSettings) -> None:
        """Blocks while an embedded model loads."""
        self.backend, self._settings = backend, settings
        self._listing = prices.listing_of(backend, litellm.model_cost) if backend.hosted else {}
        self._is_unlisted = self.price.source == "guessed"
        self.has_reported_a_cost = False
        self.replies_at_once = 1
        """How many replies the embedded model decodes together."""
        self._first = self._parameters = Parameters.first(backend, self._listing)
        self._has_answered = False
        self._thinking_room = THINKING_ROOM_TOKENS if backend.hosted or backend.always_thinks else 0
        if backend.provider == "embedded":
            wanted = settings.llm_parallel or machine.replies_at_once(backend.address, settings)
            self.replies_at_once = EMBEDDED.load(backend.address, settings, wanted)
        elif backend.provider == "ollama":
            # Without this, a model's first call makes two blocking requests to learn about it.
            litellm.model_cost.setdefault(backend.route, {"litellm_provider": "ollama_chat", "mode": "chat", **_FREE})
        usual = HOSTED_TIMEOUT_SECONDS if backend.hosted else LOCAL_TIMEOUT_SECONDS * self.replies_at_once
        self._timeout = settings.llm_timeout_seconds or usual

    @property
    def price(self) -> prices.Price:
        return prices.price_of(self.backend, self._listing, self._settings)

    def bound(self, request: Request) -> Bound:
        """Counts a token for each byte, as none is shorter. Some tokenisers first spell a character out as several."""
        text = f"{request.system}{request.user}{reply_note(request)}{request.schema}"
        forms = (text, unicodedata.normalize("NFKC", text))
        prompt = FRAMING_TOKENS + max(len(form.encode(errors="replace")) for form in forms)
        limit = request.max_tokens + self._thinking_room
        completion = limit + prices.thinking_past_the_limit(self.backend, self._listing)
        price = prices.ceiling_of(self.backend, self._listing, self._settings, prompt)
        surcharge = prices.OPENROUTER_SURCHARGE if self.backend.provider == "openrouter" else 1
        return Bound(prompt + completion, limit, price, surcharge * price.cost(prompt, completion))

    async def ask(self, request: Request) -> Reply:
        """Makes the call. A parameter that the server refuses is left out, in this call and in later ones."""
        started, known, bound = time.monotonic(), self._parameters, self.bound(request)
        sent = known
        while True:
            try:
                received = await self._call(request, bound, sent)
                break
            except Failure as failure:
                if not (other := self._instead_of(sent, failure, request)):
                    raise
                sent = other
        # A server that has taken a schema before refused only this one.
        if sent != known and not (self._has_answered and sent.formats != self._parameters.formats):
            self._parameters = sent
        self._has_answered = True
        return self._reply(request, bound, received, time.monotonic() - started)

    def _instead_of(self, sent: Parameters, failure: Failure, request: Request) -> Parameters | None:
        if failure.kind != "request" or self.backend.provider == "embedded":
            return None
        other = sent.after(failure.complaint, self._first, request)
        if not other and self.backend.provider == "openai" and not self._has_answered:
            # The complaint of a compatible server may name nothing.
            other = replace(sent, efforts=(), extras=False)
        return None if other == sent else other

    async def _call(self, request: Request, bound: Bound, sent: Parameters) -> _Received:
        arguments = arguments_for(request, bound.limit, bound.price, self.backend, sent, self._settings)
        try:
            async with asyncio.timeout(self._timeout):
                # The deadline is ours. litellm's only has to be later.
                response = await litellm.acompletion(**arguments, timeout=self._timeout + 5)
                return await _read_stream(response, request.on_text) if request.on_text else _read(response)
        except TimeoutError as error:
            cause = f"{self.backend} timed out after {self._timeout:g} s."
            fix = "Raise LLM_TIMEOUT_SECONDS, or use a faster model."
            raise Failure("timeout", f"{cause} {fix}", may_be_billed=True) from error
        except Exception as error:
            raise failures.from_error(error, self.backend, self._settings) from None

    def _listing_for(self, received: _Received) -> prices.Listing:
        """The listing of the model that a reply names, since a deployment may have any name and route among models."""
        if not (self._is_unlisted and received.model):
            return self._listing
        listing = prices.listing_of(replace(self.backend, model=received.model), litellm.model_cost)
        if prices.price_of(self.backend, listing, self._settings).completion > self.price.completion:
            self._listing = listing
        return listing or self._listing

    def _reply(self, request: Request, bound: Bound, received: _Received, seconds: float) -> Reply:
        usage, text, cut_off = received.usage, received.text, received.finish_reason == "length"
        is_counted = _count(usage, "prompt_tokens") > 0
        prompt = _count(usage, "prompt_tokens") or estimate_tokens(request.system + request.user)
        # Some providers count thinking only in the total.
        completion = max(_count(usage, "completion_tokens"), _count(usage, "total_tokens") - prompt)
        completion = completion or estimate_tokens(f"{received.thinking}{text or ''}")
        cached = _count(getattr(usage, "prompt_tokens_details", None), "cached_tokens")
        reported = prices.reported_cost(usage) if self.backend.hosted else None
        self.has_reported_a_cost |= reported is not None
        price = prices.price_of(self.backend, self._listing_for(received), self._settings, prompt, received.tier)
        worked_out = price.cost(prompt, completion, cached) if is_counted else bound.dollars
        if not (text or "").strip():
            if cut_off and self.backend.provider != "embedded":
                self._thinking_room = min(2 * self._thinking_room or THINKING_ROOM_TOKENS, MOST_THINKING_ROOM_TOKENS)
            elif not cut_off and received.thinking:
                # A server that takes a whole answer for thinking.
                text = received.thinking
        return Reply(
            # JSON can carry half a surrogate pair, which nothing can store.
            text=text and text.encode(errors="replace").decode(),
            backend=self.backend.provider,
            model=self.backend.model,
            cut_off=cut_off,
            filtered=received.finish_reason == "content_filter",
            prompt_tokens=prompt,
            cached_tokens=cached,
            completion_tokens=completion,
            cost=worked_out if reported is None else reported,
            seconds=round(seconds, 3),
        )


def _count(usage: Any, name: str) -> int:
    count = getattr(usage, name, 0)
    return max(0, count) if isinstance(count, int) else 0


def _read(response: Any) -> _Received:
    received = _Received(usage=getattr(response, "usage", None), model=response.model)
    received.tier = getattr(response, "service_tier", None)
    for choice in response.choices[:1]:
        received.text = choice.message.content if isinstance(choice.message.content, str) else None
        received.thinking = getattr(choice.message, "reasoning_content", None) or ""
        received.finish_reason = choice.finish_reason
    return received


async def _read_stream(response: Any, on_text: Callable[[str], None]) -> _Received:
    received = _Received()
    async for chunk in response:
        received.model, received.tier = chunk.model, getattr(chunk, "service_tier", None) or received.tier
        for choice in chunk.choices:
            received.finish_reason = choice.finish_reason or received.finish_reason
            received.thinking += getattr(choice.delta, "reasoning_content", None) or ""
            if piece := choice.delta.content:
                received.text = (received.text or "") + piece
                on_text(piece)
    # litellm ends a stream with a usage of its own making, which holds its guess at whatever the server left out.
    as_sent = (getattr(chunk, "usage", None) for chunk in reversed(response.chunks))
    received.usage = next(filter(None, as_sent), None)
    return received
