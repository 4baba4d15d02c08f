"""Which backends can be used now, and why not when one cannot. Looking costs no tokens and needs no litellm."""

import re
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import httpx

from engine.llm import failures, weights
from engine.llm.request import Backend, Failure
from engine.llm.settings import ModelSettings, Provider

SUGGESTED_OLLAMA_MODEL = "gemma4:e4b"
LOOK_SECONDS = 4
MOST_SERVERS = 16
_USUAL_ADDRESSES = {
    "gemini": "https://generativelanguage.googleapis.com/v1beta",
    "openrouter": "https://openrouter.ai/api/v1",
    "openai": "https://api.openai.com/v1",
}
# Models that cannot hold a conversation, or that Ollama runs in its cloud, where they may cost money.
_UNSUITABLE = re.compile(r"embed|bert|rerank|guard|ocr|whisper|[:-]cloud\b|[:-]base\b", re.IGNORECASE)
_BEST_BILLIONS = 4
_ADDRESS = re.compile(r"https?://(?:[^/]*@)?(?:\[[^]]+\]|[^/:]+)(?::\d{1,5})?(?:/.*)?", re.IGNORECASE)


def describe(provider: Provider, settings: ModelSettings, model: str = "") -> Backend:
    """A backend as the settings give it, without asking anyone whether it works."""
    if provider == "ollama":
        listed = _addresses(settings.ollama_base_url, "OLLAMA_BASE_URL")
        addresses = tuple(dict.fromkeys(re.sub(r"/(v1|api)$", "", address) for address in listed))
        model = model or settings.ollama_model
        return Backend(provider, model, f"ollama_chat/{model}", addresses)
    if provider == "embedded":
        if find_spec("xllamacpp") is None:
            raise Failure("setup", "embedded needs xllamacpp, which has no build for this machine. Use Ollama.")
        path = weights.on_disk(model or settings.embedded_model)
        name = path.stem[:16] if path.stem.startswith("sha256") else path.stem
        return Backend(provider, name, "embedded/model", (str(path),))
    key_name, model_name, address_name = failures.setting_names(provider)
    key = getattr(settings, key_name.lower()).get_secret_value().strip()
    model = (model or getattr(settings, model_name.lower())).removeprefix(f"{provider}/")
    own_address = getattr(settings, address_name.lower())
    # A server of one's own often wants no key, but the client library insists on some.
    key = key or ("none" if provider == "openai" and own_address else "")
    address = own_address or _USUAL_ADDRESSES.get(provider, "")
    if missing := [
        name for name, value in ((key_name, key), (model_name, model), (address_name, address)) if not value
    ]:
        raise Failure("setup", f"{provider} needs {' and '.join(missing)}. Set that in .env or the environment.")
    if not (key.isascii() and key.isprintable()):
        raise Failure("setup", f"{key_name} holds a character that no key has. Paste it again, without quotes.")
    return Backend(provider, model, f"{provider}/{model}", _addresses(address, address_name), key, hosted=True)


async def find(provider: Provider, settings: ModelSettings, model: str = "") -> Backend:
    """Like `describe`, once one of its servers has been seen to be there and to take the key."""
    backend, failed = describe(provider, settings, model), list[Failure]()
    for address in backend.addresses:
        try:
            return replace(await _seen(replace(backend, addresses=(address,)), settings), addresses=backend.addresses)
        except Failure as failure:
            failed.append(failure)
    raise next((failure for failure in failed if failure.kind != "connection"), failures.unreachable(backend))


async def unusable_servers(backend: Backend, settings: ModelSettings) -> list[str]:
    """What is wrong with each that is."""
    faults = []
    for address in backend.addresses:
        try:
            await _seen(replace(backend, addresses=(address,)), settings)
        except Failure as failure:
            faults.append(f"The server at {failures.without_password(address)} cannot be used. {failure}")
    return faults


async def _seen(backend: Backend, settings: ModelSettings) -> Backend:
    provider = backend.provider
    if provider == "ollama":
        return await _with_installed_model(backend, settings)
    if backend.hosted:
        path, headers = {
            "gemini": ("/models", {"x-goog-api-key": backend.key}),
            "azure": (f"/openai/models?api-version={settings.azure_openai_api_version}", {"api-key": backend.key}),
        }.get(provider, ("/key" if provider == "openrouter" else "/models", {"Authorization": f"Bearer {backend.key}"}))
        answer = await _get(backend, path, headers)
        failure = failures.from_status(backend, answer.status_code, answer.text, settings)
        # A server need not list its models, nor let every key do so. Only a key that it does not know settles it.
        if failure.kind == "key" and answer.status_code in (400, 401):
            raise failure
    return backend


async def primary(settings: ModelSettings) -> Backend | None:
    """What LLM_PRIMARY comes to; None for offline. `auto` never picks a backend that costs money."""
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


async def _with_installed_model(backend: Backend, settings: ModelSettings) -> Backend:
    answer = await _get(backend, "/api/tags", {})
    if answer.status_code not in (200, 404):
        raise failures.from_status(backend, answer.status_code, answer.text, settings)
    try:
        installed = {str(model["name"]): model for model in answer.json()["models"]}
    except (ValueError, KeyError, TypeError) as error:
        raise Failure("setup", f"What answers at {backend.address} is not Ollama. Correct OLLAMA_BASE_URL.") from error
    if backend.model:
        if not {backend.model.casefold(), f"{backend.model}:latest".casefold()} & set(map(str.casefold, installed)):
            mend = f"Fetch it with: ollama pull {backend.model}"
            raise Failure("model", f'ollama has no model "{backend.model}". {mend}')
        return backend
    suitable = [name for name, model in installed.items() if _can_chat_here(model)]
    if not suitable:
        raise Failure("model", f"ollama has no chat model. Fetch one with: ollama pull {SUGGESTED_OLLAMA_MODEL}")
    best = min(suitable, key=lambda name: (name != SUGGESTED_OLLAMA_MODEL, _misfit(installed[name]), name))
    return replace(backend, model=best, route=f"ollama_chat/{best}")


def _can_chat_here(model: dict[str, Any]) -> bool:
    family = (model.get("details") or {}).get("family", "")
    return not model.get("remote_host") and not _UNSUITABLE.search(f"{model['name']} {family}")


def _misfit(model: dict[str, Any]) -> float:
    """How many times too small or too large it is for a town on a laptop."""
    size = re.fullmatch(r"(\d+(?:\.\d+)?)([MB])", str((model.get("details") or {}).get("parameter_size", "")))
    billions = max(0.001, float(size[1]) / (1000 if size[2] == "M" else 1)) if size else 1
    return max(billions / _BEST_BILLIONS, _BEST_BILLIONS / billions)


async def _get(backend: Backend, path: str, headers: dict[str, str]) -> httpx.Response:
    try:
        async with httpx.AsyncClient(timeout=LOOK_SECONDS) as client:
            return await client.get(backend.address + path, headers=headers)
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, OverflowError, ExceptionGroup) as error:
        raise failures.unreachable(backend) from error


def _addresses(typed: str, setting: str) -> tuple[str, ...]:
    listed = [address.rstrip("/") for address in re.findall(r"[^\s,;]+", typed)]
    if not 1 <= len(listed) <= MOST_SERVERS:
        raise Failure("setup", f"{setting} lists {len(listed)} servers. Give from 1 to {MOST_SERVERS}, with commas.")
    addresses = tuple(dict.fromkeys(address if "://" in address else f"http://{address}" for address in listed))
    if wrong := next((address for address in addresses if not _ADDRESS.fullmatch(address)), None):
        shown = failures.without_password(wrong)
        raise Failure("setup", f'{setting}: "{shown}" is not an address. Write it like http://192.168.1.20:11434')
    return addresses
