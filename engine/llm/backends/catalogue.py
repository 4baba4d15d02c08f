"""Finds out whether a backend can be used now, and why not. Looking costs no tokens and needs no litellm."""

import re
from dataclasses import replace
from importlib.util import find_spec
from typing import cast

import httpx

from engine.llm.backends import addresses, failures, ollama_models, weights
from engine.llm.request import Backend, Failure
from engine.llm.settings import PROVIDERS, ModelSettings, Provider, names_of

LOOK_SECONDS = 4
_USUAL_ADDRESSES = {
    "gemini": "https://generativelanguage.googleapis.com/v1beta",
    "openrouter": "https://openrouter.ai/api/v1",
    "openai": "https://api.openai.com/v1",
}
_SEARCHES = re.compile(r"-(?:re)?search\b|:online\b")
_KEY_HEADERS = {"gemini": "x-goog-api-key", "azure": "api-key"}


def describe(provider: Provider, settings: ModelSettings, model: str = "") -> Backend:
    """A backend as the settings give it, without asking anyone whether it works."""
    if provider == "embedded":
        if find_spec("xllamacpp") is None:
            raise Failure("setup", "embedded needs xllamacpp, which has no build for this machine. Use Ollama.")
        path = weights.on_disk(model or settings.embedded_model)
        name = path.stem[:16] if path.stem.startswith("sha256") else path.stem
        return Backend(provider, name, (str(path),))
    names = names_of(provider)
    key = getattr(settings, names.key).get_secret_value().strip()
    if not (key.isascii() and key.isprintable()):
        fix = "Paste it again, without quotes."
        raise Failure("setup", f"{names.key.upper()} holds a character that no key has. {fix}")
    model = (model or getattr(settings, names.model)).removeprefix(f"{provider}/")
    backend = _on_ollama(settings, model, key) if provider == "ollama" else _on_another(provider, settings, model, key)
    if key and provider not in _KEY_HEADERS and any(map(addresses.login_header, backend.addresses)):
        cause = f"{names.address.upper()} holds a user and password, and only that or {names.key.upper()} can be sent."
        raise Failure("setup", f"{cause} Take out the one that the server does not need.")
    return backend


def _on_ollama(settings: ModelSettings, model: str, key: str) -> Backend:
    typed = settings.ollama_base_url or addresses.from_ollama_host(settings.ollama_host)
    listed = addresses.listed_in(typed, "OLLAMA_BASE_URL" if settings.ollama_base_url else "OLLAMA_HOST")
    servers = tuple(dict.fromkeys(re.sub(r"/(v1|api)$", "", address) for address in listed))
    at_ollamas = any(f".{addresses.host_of(server)}".endswith(".ollama.com") for server in servers)
    hosted = at_ollamas or ollama_models.is_in_the_cloud(model)
    return Backend("ollama", model, servers, key, hosted)


def _on_another(provider: Provider, settings: ModelSettings, model: str, key: str) -> Backend:
    names = names_of(provider)
    own_address = getattr(settings, names.address)
    address = own_address or _USUAL_ADDRESSES.get(provider, "")
    may_be_ones_own = provider == "openai" and bool(own_address)
    given = {names.key: key or may_be_ones_own, names.model: model, names.address: address}
    if missing := [name.upper() for name, value in given.items() if not value]:
        raise Failure("setup", f"{provider} needs {' and '.join(missing)}. Set that in .env or the environment.")
    servers = addresses.listed_in(address, names.address.upper())
    local = settings.openai_is_local
    if local is None:
        # With a key, even a server on this machine may be a proxy for a paid one.
        local = not key and all(map(addresses.is_on_this_network, servers))
    hosted = not (may_be_ones_own and local) or ollama_models.is_in_the_cloud(model)
    if hosted and _SEARCHES.search(model):
        cause = f'"{model}" searches the web at a cost that no cap can foresee.'
        raise Failure("setup", f"{cause} Set {names.model.upper()} to a model that does not.")
    return Backend(provider, model, servers, key, hosted, ollama_models.always_thinks(model))


async def find(provider: Provider, settings: ModelSettings, model: str = "") -> Backend:
    """Returns the backend once one of its servers has answered and accepted the key, or raises a Failure."""
    backend, failed = describe(provider, settings, model), list[Failure]()
    for address in backend.addresses:
        try:
            seen = await _seen(replace(backend, addresses=(address,)), settings)
        except Failure as failure:
            failed.append(failure)
            continue
        if seen.hosted and provider == "ollama" and not model and _has_the_folder_chosen_ollama(settings):
            raise Failure("setup", f'"{seen.model}" may cost money, so the current folder\'s .env cannot choose it.')
        if seen.hosted and settings.cap_in_doubt:
            raise Failure("setup", f"No paid call is made while the cap is in doubt. {settings.cap_in_doubt}")
        return replace(seen, addresses=backend.addresses)
    raise failures.most_telling(failed, backend)


async def unusable_servers(backend: Backend, settings: ModelSettings) -> list[str]:
    """A message for each of the backend's servers that cannot be used."""
    faults = []
    for address in backend.addresses:
        try:
            await _seen(replace(backend, addresses=(address,)), settings)
        except Failure as failure:
            faults.append(f"The server at {addresses.without_login(address)} cannot be used. {failure}")
    return faults


async def primary(settings: ModelSettings) -> Backend | None:
    """The backend that LLM_PRIMARY names, or None for offline. `auto` picks no paid model unless the user named it."""
    if settings.llm_primary != "auto":
        return None if settings.llm_primary == "offline" else await find(settings.llm_primary, settings)
    try:
        return await find("ollama", settings)
    except Failure as failure:
        why = "No Ollama is running." if failure.kind == "connection" else str(failure)
    try:
        return describe("embedded", settings)
    except Failure as failure:
        failure.args = (f"{why} {failure}",)
        raise


async def for_soul(own: str, towns: Backend | None, settings: ModelSettings) -> Backend:
    """The backend that a soul's `model:` names: a provider, "provider/model", or a model on the town's provider.

    A soul may be a stranger's, so it cannot choose to spend money or to open a file.
    """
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
        return await find(provider, settings, model)
    fix = f"To allow it, set SOULS_MAY_USE={provider} in your own .env or the environment."
    if provider == "embedded" and model and not weights.is_a_hub_name(model):
        raise Failure("setup", f"It names a file. {fix}")
    # Looked at twice: first so that no key is sent, then because only Ollama knows which of its models are remote.
    if not describe(provider, settings, model).hosted:
        backend = await find(provider, settings, model)
        if not backend.hosted:
            return backend
    raise Failure("setup", f"It may cost money. {fix}")


def _has_the_folder_chosen_ollama(settings: ModelSettings) -> bool:
    as_primary = settings.is_the_folders_choice("llm_primary") and settings.llm_primary in ("auto", "ollama")
    return as_primary or settings.is_the_folders_choice("ollama_model")


async def _seen(backend: Backend, settings: ModelSettings) -> Backend:
    if backend.provider == "embedded":
        return backend
    if backend.provider == "ollama":
        return ollama_models.choose(backend, await _installed(backend, settings))
    path = {"azure": f"/openai/models?api-version={settings.azure_openai_api_version}", "openrouter": "/key"}
    answer = await _get(backend, path.get(backend.provider, "/models"))
    failure = failures.from_status(backend, answer.status_code, answer.text, settings)
    # A server need not list its models, nor let every key do so. Only a key that it does not know settles it.
    if failure.kind == "key" and answer.status_code in (400, 401):
        raise failure
    if failures.may_lack_v1(backend) and not _lists_models(answer) and _lists_models(await _get(backend, "/v1/models")):
        address = addresses.without_login(backend.address)
        raise Failure("setup", f"The server's API is at {address}/v1. Add /v1 to OPENAI_BASE_URL.")
    return backend


def _lists_models(answer: httpx.Response) -> bool:
    """LM Studio answers a path that it does not know with 200, and an error."""
    return answer.status_code == 200 and '"data"' in answer.text


async def _installed(backend: Backend, settings: ModelSettings) -> dict[str, ollama_models.Installed]:
    answer = await _get(backend, "/api/tags")
    if answer.status_code not in (200, 404):
        raise failures.from_status(backend, answer.status_code, answer.text, settings)
    try:
        return {str(model["name"]): model for model in answer.json()["models"]}
    except (ValueError, KeyError, TypeError) as error:
        fix = "Correct OLLAMA_BASE_URL. For another kind of server, use the openai backend."
        address = addresses.without_login(backend.address)
        raise Failure("setup", f"What answers at {address} is not Ollama. {fix}") from error


async def _get(backend: Backend, path: str) -> httpx.Response:
    own_header = _KEY_HEADERS.get(backend.provider)
    keyed = {own_header: backend.key} if own_header else {"Authorization": f"Bearer {backend.key}"}
    headers = (keyed if backend.key else {}) | addresses.login_header(backend.address)
    try:
        async with httpx.AsyncClient(timeout=LOOK_SECONDS) as client:
            return await client.get(addresses.without_login(backend.address) + path, headers=headers)
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, OverflowError, ExceptionGroup) as error:
        raise failures.unreachable(backend) from error
