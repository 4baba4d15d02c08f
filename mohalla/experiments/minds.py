"""An experiment's models: the settings that it may vary, the backends that they select, and a trial's switchboard."""

import asyncio
import hashlib
import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.errors import TownError
from engine.llm.prompting import Prompting
from engine.llm.request import Backend, Failure, Priority, Request
from engine.llm.settings import PROVIDERS, ModelSettings, names_of
from engine.llm.switchboard import Switchboard
from engine.state.records import Reply
from engine.store.copies.reply_cache import ReplyCache
from engine.store.text_files import parsing, textfile
from mohalla.settings import Settings, load_settings

_HOW_IT_THINKS = ("llm_freedom", "llm_temperature", "llm_context_tokens", "llm_keeps_prompts")
_MODELS = [names_of(provider).model for provider in PROVIDERS if provider != "offline"]
SETTINGS = [name.upper() for name in (*_HOW_IT_THINKS, *_MODELS)]
"""The settings that an experiment may vary. Its file may be a stranger's, so no address, key or cap is here."""
_LAST_REPLIES_SECONDS = 0.05


class CapReached(TownError):
    """Today's allowance is spent."""


@dataclass(frozen=True)
class ModelChoice:
    """The models and model settings that one condition's residents use."""

    settings: dict[str, Any]
    """The settings that a worker must use instead of its own machine's."""
    backends: dict[str | None, Backend | None]
    """The backend for each model that a soul names. The key None is the town's, and the value None is instinct."""

    @property
    def provider(self) -> str:
        return str(self.settings["llm_primary"])

    def identity(self, own: str | None) -> str:
        """A digest of everything, apart from the prompt, that a model's reply depends on."""
        backend = self.backends.get(own)
        weights = backend and backend.provider == "embedded" and textfile.signature(Path(backend.address))
        terms = backend and (
            backend.provider,
            backend.model,
            backend.addresses,
            backend.hosted,
            weights and weights[:2],
        )
        return digest([terms, [self.settings[name] for name in _HOW_IT_THINKS]])


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def varied_settings(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Picks out the keys of a condition that are model settings."""
    varied = {key.lower(): value for key, value in keys.items() if key.lower() in Settings.model_fields}
    for name in varied:
        if name.upper() not in SETTINGS:
            fix = 'Use "llm".' if name == "llm_primary" else "Set it in .env."
            raise TownError(f"An experiment cannot set {name.upper()}. {fix}")
    return parsing.from_values(ModelSettings, varied, "Among the settings,").model_dump(include=set(varied))


def settings_with(varied: Mapping[str, Any]) -> Settings:
    """This machine's settings, overridden by a trial's. A price that was set for a different model is dropped."""
    own = load_settings()
    changed = [names for names in map(names_of, PROVIDERS) if names.model in varied]
    stale = [names.price for names in changed if varied[names.model] != getattr(own, names.model)]
    return own.model_copy(update={**varied, **{name: None for name in stale if name in Settings.model_fields}})


async def resolve(
    llm: str, varied: Mapping[str, Any], own_models: Collection[str], tell: Callable[[str], None]
) -> ModelChoice:
    """Checks, at no cost, that every model a condition needs is available.

    An experiment must not fall back on instinct.
    """
    refusals: list[str] = []
    models = Switchboard(load_settings(llm_primary=llm, **varied), refusals.append)
    await models.start()
    models.require_backend()
    while refusals:
        tell(refusals.pop(0))
    backends = {own: await models.backend_for(own) for own in (None, *sorted(own_models))}
    if refusals:
        raise TownError(f"{refusals[0]} An experiment does not run on a stand-in.")
    settings = models.settings.model_dump(include={name.lower() for name in SETTINGS})
    if (town := backends[None]) and town.provider == "ollama":
        settings["ollama_model"] = town.model
    # A worker treats these settings as explicit, so a hosted model's larger default has to be spelt out.
    settings["llm_context_tokens"] = (
        Prompting.of(town, models.settings).context_tokens or settings["llm_context_tokens"]
    )
    return ModelChoice(settings | {"llm_primary": models.provider}, backends)


class TrialModels(Switchboard):
    """Reuses the reply that a prompt has already had on this seed, so that conditions differ only by their changes."""

    def __init__(
        self, settings: Settings, tell: Callable[[str], None], book: ReplyCache, identities: Mapping[str, str]
    ) -> None:
        super().__init__(settings, tell)
        self._book, self._identities = book, identities
        self._stopped: TownError | None = None
        self._under_way = 0

    async def ask(self, request: Request) -> Reply | None:
        # Nobody watches a trial, so its narration would be money thrown away.
        if request.priority == Priority.BACKGROUND or not self.uses_model(request.backend):
            return None
        if kept := self._book.find(asking := self._asking(request)):
            return kept
        while not self._stopped:
            if reply := await self._ask_afresh(request):
                return self._book.keep(asking, reply)
        # Falling back on instinct would corrupt the results, so the trial stops, once calls already paid for return.
        while self._under_way:
            await asyncio.sleep(_LAST_REPLIES_SECONDS)
        raise self._stopped

    def judge(self, request: Request, reply: Reply, fault: str | None) -> None:
        super().judge(request, reply, fault)
        if fault:
            self._book.unusable.add(self._asking(request))

    def _asking(self, request: Request) -> str:
        identity = self._identities.get(request.backend or "", self._identities[""])
        return digest([identity, request.system, request.user, request.schema, request.seed])

    async def _ask_afresh(self, request: Request) -> Reply | None:
        """Asks the model. Returns None if the trial is stopped or the call times out; two timeouts in a row stop it."""
        self._under_way += 1
        try:
            return await super().ask(request)
        except Failure as failure:
            if failure.kind == "cap":
                self._stopped = self._stopped or CapReached(str(failure))
            elif any(client.down for client in self._clients.values()):
                self._stopped = self._stopped or TownError(str(failure))
            elif failure.kind != "timeout":
                raise
            return None
        finally:
            self._under_way -= 1
