"""What a town's own .env may set. It may be a stranger's, and must not reach the user's keys, files or money."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.llm.ollama_models import is_in_the_cloud
from engine.llm.settings import ModelSettings, names_of
from mohalla.env_file import CAPS, EnvFile

_HARMLESS = {
    *("llm_freedom", "llm_when_down", "llm_timeout_seconds", "llm_retry_seconds", "llm_context_tokens", "llm_parallel"),
    *("llm_calls_per_minute", "llm_threads", "llm_temperature", "embedded_cache_mib", "spread_allowance"),
    "llm_keeps_prompts",
}
_PAID = ("gemini", "openrouter", "openai", "azure")
_OF_ONE_PROVIDER = {"openai": ("openai_is_local",), "azure": ("azure_openai_api_version",)}


@dataclass
class Allowed:
    values: dict[str, Any] = field(default_factory=dict)
    own_keys: list[str] = field(default_factory=list)
    """The providers that are used on the town's key, where its caps hold even if they are higher."""
    notices: list[str] = field(default_factory=list)


def allowed_from(file: EnvFile, users: ModelSettings) -> Allowed:
    """The environment wins over the file, as over any. `users` are the settings without it."""
    asked = {name: value for name, value in file.values.items() if not os.environ.get(name.upper())}
    allowed = Allowed({name: value for name, value in asked.items() if name in _HARMLESS or name in CAPS})
    on_users_key = set()
    for provider in _PAID:
        names = names_of(provider)
        if names.address in asked or names.key in asked:
            _withhold_key(provider, file, users, allowed)
            allowed.own_keys += [provider] if names.key in file.values else []
        elif getattr(users, names.key).get_secret_value() or getattr(users, names.address):
            on_users_key.add(provider)
            continue
        allowed.values |= {name: asked[name] for name in (*names, *_OF_ONE_PROVIDER.get(provider, ())) if name in asked}
    for name in asked.keys() & {"ollama_base_url", "ollama_host"}:
        _withhold_key("ollama", file, users, allowed)
        allowed.values[name] = asked[name]
    if (primary := asked.get("llm_primary")) and not _chooses_to_spend(primary.strip().lower(), on_users_key, users):
        allowed.values["llm_primary"] = primary
    if "ollama_model" in asked:
        allowed.values["ollama_model"] = asked["ollama_model"]
    if _is_within(model_file := Path(asked.get("embedded_model", "")), file.path.parent):
        allowed.values["embedded_model"] = str(model_file)
    # The user's Ollama may be signed in, and then needs no key to spend.
    allowed.values = {name: value for name, value in allowed.values.items() if not is_in_the_cloud(value)}
    if refused := [name.upper() for name in asked if name not in allowed.values]:
        allowed.notices.append(
            f"{file.path}: {', '.join(refused)} ignored, as a town's .env may not reach your keys, files or money."
        )
    return allowed


def _withhold_key(provider: str, file: EnvFile, users: ModelSettings, allowed: Allowed) -> None:
    """Only the town's own key goes to the town's address, even if the environment has another."""
    name = names_of(provider).key
    allowed.values[name] = file.values.get(name, "")
    notice = f"{file.path}: it sets an address for {provider}, so your {name.upper()} is not used."
    if name not in file.values and getattr(users, name).get_secret_value() and notice not in allowed.notices:
        allowed.notices.append(notice)


def _chooses_to_spend(primary: str, on_users_key: set[str], users: ModelSettings) -> bool:
    is_paid = primary in on_users_key or (primary in ("ollama", "auto") and is_in_the_cloud(users.ollama_model))
    return is_paid and primary != users.llm_primary


def _is_within(file: Path, folder: Path) -> bool:
    return file.is_file() and file.resolve().is_relative_to(folder.resolve())
