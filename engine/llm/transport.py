"""One call through litellm. Importing this takes seconds, so it is done in the background, on first need."""

import asyncio
import logging
import os
import re
import time
import warnings
from collections.abc import Callable
from typing import Any

# Read as litellm is imported. Without them it fetches a price list, and loads whatever .env it can find.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

import litellm

from engine.llm import failures
from engine.llm.embedded import EMBEDDED
from engine.llm.request import Backend, Failure, Request
from engine.llm.settings import ModelSettings
from engine.state.records import Reply
from engine.text import estimate_tokens

litellm.disable_hf_tokenizer_download = True
litellm.suppress_debug_info = True
litellm.drop_params = True
# Its log lines can quote a request, key and all.
logging.getLogger("LiteLLM").disabled = logging.getLogger("LiteLLM Router").disabled = True
# Its own warnings, one of them for each call that is cancelled as it starts, are nothing that a user can mend.
warnings.filterwarnings(
    "ignore", message="Pydantic serializer warnings|.*`ReadOnly` qualifier|coroutine '.*completion'"
)

LOCAL_TIMEOUT_SECONDS, HOSTED_TIMEOUT_SECONDS = 240, 60
LOCAL_TEMPERATURE, HOSTED_TEMPERATURE = 0.3, 0.7
"""A small model is seldom sure of the obvious choice, and a warm draw would often pass it over."""
AGAINST_PARROTING = {"repeat_penalty": 1.15, "repeat_last_n": 320}
"""Without it, a small model drawn that coolly says the last speaker's line back."""
THINKING_ROOM_TOKENS = 600
"""A hosted model's thinking counts against its limit, and would otherwise leave the reply empty."""
_LITELLMS_PREFIX = re.compile(r'^.*?Exception(?: \w+)? - (?:\{"error": ")?')
_NOT_IN_STRICT_MODE = ("minLength", "maxLength")


class Transport:
    def __init__(self, backend: Backend, settings: ModelSettings) -> None:
        """Blocks while an embedded model loads."""
        self.backend, self._settings = backend, settings
        self._timeout = settings.llm_timeout_seconds or (
            HOSTED_TIMEOUT_SECONDS if backend.hosted else LOCAL_TIMEOUT_SECONDS
        )
        self._limit_name = "max_tokens"
        self._fussy = False
        """The server has refused the optional parameters, so they are left out."""
        self._listing = _listing(backend) if backend.hosted else {}
        if backend.provider == "embedded":
            EMBEDDED.load(backend.address, settings)
        elif backend.provider == "ollama":
            # Without this, a model's first call makes two blocking requests to learn about it.
            entry = {
                "litellm_provider": "ollama_chat",
                "mode": "chat",
                "input_cost_per_token": 0,
                "output_cost_per_token": 0,
            }
            litellm.model_cost.setdefault(backend.route, entry)
        self._router = _router(backend) if backend.addresses[1:] else None

    @property
    def priced(self) -> bool:
        return bool(self._listing.get("input_cost_per_token") or self._listing.get("output_cost_per_token"))

    def cost(self, prompt_tokens: int, completion_tokens: int) -> float:
        """At list price, with no discount for cached tokens: it errs high."""
        rates = (self._listing.get(f"{side}_cost_per_token") or 0 for side in ("input", "output"))
        return float(sum(rate * tokens for rate, tokens in zip(rates, (prompt_tokens, completion_tokens), strict=True)))

    def most_tokens(self, request: Request) -> tuple[int, int]:
        """The most that the prompt and the completion can come to."""
        prompt = estimate_tokens(f"{request.system}{request.user}{request.schema}")
        return prompt, request.max_tokens + (THINKING_ROOM_TOKENS if self.backend.hosted else 0)

    async def ask(self, request: Request, addresses: list[str]) -> tuple[Reply, str]:
        """Tries the servers in that order. Returns the reply, and the address of the one that gave it."""
        started, manner = time.monotonic(), (self._limit_name, self._fussy)
        try:
            async with asyncio.timeout(self._timeout * len(addresses)):
                response = await self._call(request, addresses)
                text, finish_reason, usage = await _read(response, request.on_text)
        except TimeoutError as error:
            raise failures.timed_out(self.backend, self._timeout) from error
        except Exception as error:
            failure = self._explain(error)
            if failure.kind == "request":
                self._give_way(str(error))
            # Another call that was under way may have been the one to learn what the server wants.
            if failure.kind == "request" and manner != (self._limit_name, self._fussy):
                return await self.ask(request, addresses)
            raise failure from None
        prompt_tokens = getattr(usage, "prompt_tokens", 0) or self.most_tokens(request)[0]
        completion_tokens = getattr(usage, "completion_tokens", 0) or estimate_tokens(text or "")
        reply = Reply(
            # JSON can carry half a surrogate pair, which nothing can store.
            text=text.encode(errors="replace").decode() if isinstance(text, str) else None,
            backend=self.backend.provider,
            model=self.backend.model,
            cut_off=finish_reason == "length",
            prompt_tokens=prompt_tokens,
            cached_tokens=getattr(getattr(usage, "prompt_tokens_details", None), "cached_tokens", 0) or 0,
            completion_tokens=completion_tokens,
            cost=self.cost(prompt_tokens, completion_tokens),
            seconds=round(time.monotonic() - started, 3),
        )
        return reply, response._hidden_params["model_id"] if self._router else addresses[0]

    async def _call(self, request: Request, addresses: list[str]) -> Any:
        arguments, (first, *others) = self._arguments(request), addresses
        if self._router:
            return await self._router.acompletion(
                model=first, fallbacks=[{first: others}], timeout=self._timeout, **arguments
            )
        # The deadline is ours. litellm's only has to be later.
        return await litellm.acompletion(**_deployment(self.backend, first), timeout=self._timeout + 5, **arguments)

    def _arguments(self, request: Request) -> dict[str, Any]:
        backend, settings = self.backend, self._settings
        schema = _for_strict_mode(request.schema) if backend.hosted else request.schema
        arguments: dict[str, Any] = {
            "messages": [{"role": "system", "content": request.system}, {"role": "user", "content": request.user}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
            self._limit_name: self.most_tokens(request)[1],
            "max_retries": 0,
        }
        if request.on_text:
            arguments |= {"stream": True, "stream_options": {"include_usage": True}}
        if not self._fussy:
            usual = HOSTED_TEMPERATURE if backend.hosted else LOCAL_TEMPERATURE
            temperature = usual if settings.llm_temperature is None else settings.llm_temperature
            arguments |= {"temperature": temperature, "seed": request.seed}
        if not backend.hosted:
            arguments |= AGAINST_PARROTING
        if backend.provider == "ollama":
            arguments |= {"num_ctx": settings.llm_context_tokens, "think": False, "keep_alive": "30m"}
            arguments |= {"num_thread": settings.llm_threads} if settings.llm_threads else {}
        elif backend.provider == "azure":
            arguments["api_version"] = settings.azure_openai_api_version
        return arguments

    def _give_way(self, complaint: str) -> None:
        """A deployment's name does not say which parameters it takes, but its complaint does."""
        if "max_completion_tokens" in complaint:
            self._limit_name = "max_completion_tokens"
        if "temperature" in complaint or "seed" in complaint:
            self._fussy = True

    def _explain(self, error: BaseException) -> Failure:
        """litellm reports some causes under another's name, so the errors beneath its own are read first."""
        if self._router and isinstance(error, litellm.Timeout):
            return failures.timed_out(self.backend, self._timeout)
        chain: list[BaseException] = [error]
        while (inner := chain[-1].__cause__ or chain[-1].__context__) and inner not in chain:
            chain.append(inner)
        if any(
            isinstance(link, OSError) or "Connect" in type(link).__name__ or "Disconnected" in type(link).__name__
            for link in chain[1:]
        ):
            return failures.unreachable(self.backend)
        for link in reversed(chain):
            response = getattr(link, "response", None)
            status = getattr(link, "status_code", None) or getattr(response, "status_code", None)
            if isinstance(status, int) and status >= 400:
                wait = str(getattr(response, "headers", {}).get("retry-after", ""))
                said = _LITELLMS_PREFIX.sub("", str(getattr(error, "message", error)))
                return failures.from_status(
                    self.backend, status, said, self._settings, float(wait) if wait.isdigit() else None
                )
        return failures.from_status(self.backend, 502, f"its answer could not be read ({error})", self._settings)


def _deployment(backend: Backend, address: str) -> dict[str, Any]:
    return {"model": backend.route, "api_base": address, "api_key": backend.key or None}


def _router(backend: Backend) -> Any:
    """Each server is a group of its own, so that a call can name its first choice."""
    servers = [
        {"model_name": address, "litellm_params": _deployment(backend, address), "model_info": {"id": address}}
        for address in backend.addresses
    ]
    return litellm.Router(model_list=servers, num_retries=0, disable_cooldowns=True, max_fallbacks=len(servers))


async def _read(response: Any, on_text: Callable[[str], None] | None) -> tuple[str | None, str | None, Any]:
    """The text, why it ended, and the tokens used."""
    if on_text is None:
        return response.choices[0].message.content, response.choices[0].finish_reason, response.usage
    text, finish_reason, usage = "", None, None
    async for chunk in response:
        usage = getattr(chunk, "usage", None) or usage
        for choice in chunk.choices:
            finish_reason = choice.finish_reason or finish_reason
            if piece := choice.delta.content:
                text += piece
                on_text(piece)
    return text, finish_reason, usage


def _listing(backend: Backend) -> dict[str, Any]:
    """The model's entry in litellm's price list. An Azure deployment is found if it is named after its model."""
    listing: dict[str, Any] = litellm.model_cost.get(backend.route) or litellm.model_cost.get(backend.model) or {}
    return listing


def _for_strict_mode(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    return {key: _for_strict_mode(value) for key, value in schema.items() if key not in _NOT_IN_STRICT_MODE}
