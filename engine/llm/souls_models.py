"""What a soul's `model:` comes to. A soul may be a stranger's, so it cannot choose to spend or to open a file."""

from typing import cast

from engine.llm import catalogue, weights
from engine.llm.request import Backend, Failure
from engine.llm.settings import PROVIDERS, ModelSettings, Provider


async def backend_named(own: str, towns: Backend | None, settings: ModelSettings) -> Backend:
    """`own` is a provider, "provider/model", or a model on the town's provider. Raises a Failure that says why not."""
    first, _, rest = own.partition("/")
    named = first.casefold() in PROVIDERS and first.casefold() != "offline"
    if named:
        provider, model = cast(Provider, first.casefold()), rest
    elif towns:
        provider, model = towns.provider, own
    else:
        raise Failure("setup", "It names no provider, and the town has none.")
    if towns and provider == towns.provider and model in ("", towns.model):
        return towns
    if provider in settings.souls_may_use:
        return await catalogue.find(provider, settings, model)
    mend = f"To allow it, set SOULS_MAY_USE={provider} in your own .env or the environment."
    if provider == "embedded" and model and not weights.is_a_hub_name(model):
        raise Failure("setup", f"It names a file. {mend}")
    # Looked at twice: first so that no key is sent, then because only Ollama knows which of its models are remote.
    if not catalogue.describe(provider, settings, model).hosted:
        backend = await catalogue.find(provider, settings, model)
        if not backend.hosted:
            return backend
    raise Failure("setup", f"It may cost money. {mend}")
