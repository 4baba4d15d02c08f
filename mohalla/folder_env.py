"""Limits what the current folder's .env may set. It may be a stranger's, so it cannot reach keys, files or money."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.llm.backends.ollama_models import is_in_the_cloud
from engine.llm.settings import ModelSettings, names_of
from mohalla.env_file import CAPS, EnvFile

_HARMLESS = {
    *("llm_freedom", "llm_when_down", "llm_timeout_seconds", "llm_retry_seconds", "llm_context_tokens", "llm_parallel"),
    *("llm_keeps_prompts", "llm_threads", "llm_temperature", "embedded_cache_mib", "spread_allowance"),
}
_PAID = ("gemini", "openrouter", "openai", "azure")
_OF_ONE_PROVIDER = {"openai": ("openai_is_local",), "azure": ("azure_openai_api_version",)}


@dataclass
class Allowed:
    values: dict[str, Any] = field(default_factory=dict)
    own_keys: list[str] = field(default_factory=list)
    """The providers whose key comes from the folder's file. For these, its caps apply even if they are higher."""
    notices: list[str] = field(default_factory=list)


def allowed_from(file: EnvFile, users: ModelSettings) -> Allowed:
    """Filters the folder's .env.

    `users` are the settings without it. The environment overrides it, as it does any .env.
    """
    asked = {name: value for name, value in file.values.items() if not os.environ.get(name.upper())}
    allowed = Allowed({name: value for name, value in asked.items() if name in _HARMLESS or name in CAPS})
    if "llm_calls_per_minute" in asked and not users.llm_calls_per_minute:
        allowed.values["llm_calls_per_minute"] = asked["llm_calls_per_minute"]
    # A notebook or an editor may have copied the file into the environment, so those values are not trusted either.
    in_use = asked | {name: value for name, value in file.values.items() if os.environ.get(name.upper()) == value}
    on_users_account = set()
    for provider in _PAID:
        names = names_of(provider)
        if names.address in in_use or (names.key in asked and not getattr(users, names.address)):
            _withhold_key(provider, file, users, allowed)
            allowed.own_keys += [provider] if names.key in file.values else []
        elif getattr(users, names.key).get_secret_value() or getattr(users, names.address):
            on_users_account.add(provider)
            continue
        own = (names.model, names.address, names.price, *_OF_ONE_PROVIDER.get(provider, ()))
        allowed.values |= {name: in_use[name] for name in own if name in in_use}
    for name in in_use.keys() & {"ollama_base_url", "ollama_host"}:
        _withhold_key("ollama", file, users, allowed)
        allowed.values[name] = in_use[name]
    if (primary := asked.get("llm_primary")) and primary.strip().lower() not in on_users_account - {users.llm_primary}:
        allowed.values["llm_primary"] = primary
    if "ollama_model" in asked:
        allowed.values["ollama_model"] = asked["ollama_model"]
    if _is_within(model_file := Path(asked.get("embedded_model", "")), file.path.parent):
        allowed.values["embedded_model"] = str(model_file)
    # The user's Ollama may be signed in, and then needs no key to spend. `catalogue.find` catches a renamed model.
    allowed.values = {name: value for name, value in allowed.values.items() if not is_in_the_cloud(value)}
    if refused := [name.upper() for name in asked if name not in allowed.values]:
        why = "the current folder's .env may not reach your keys, files or money"
        allowed.notices.append(f"{file.path}: {', '.join(refused)} ignored, as {why}.")
    return allowed


def _withhold_key(provider: str, file: EnvFile, users: ModelSettings, allowed: Allowed) -> None:
    """Keeps the user's key from an address that the folder's file names. Only the folder's own key may go there."""
    name = names_of(provider).key
    allowed.values[name] = file.values.get(name, "")
    notice = f"{file.path}: it sets an address for {provider}, so your {name.upper()} is not used."
    if name not in file.values and getattr(users, name).get_secret_value() and notice not in allowed.notices:
        allowed.notices.append(notice)


def _is_within(file: Path, folder: Path) -> bool:
    return file.is_file() and file.resolve().is_relative_to(folder.resolve())
