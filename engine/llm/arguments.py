"""What is sent to litellm for one request."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from engine.llm.addresses import login_header, without_login
from engine.llm.dialect import Dialect
from engine.llm.request import Backend, Request
from engine.llm.settings import ModelSettings, names_of

LOCAL_TEMPERATURE, HOSTED_TEMPERATURE = 0.3, 0.7
"""A small model is seldom sure of the obvious choice, and a warm draw would often pass it over."""
AGAINST_PARROTING = {"repeat_penalty": 1.05, "repeat_last_n": 16}
"""Mild and short, since a line must repeat the sums and names of its move. One that only parrots is asked for again."""
NO_KEY = "none"
_NOT_IN_STRICT_MODE = ("minLength", "maxLength")
SCHEMA_NOTE = Path(__file__).with_name("schema_note.txt").read_text(encoding="utf-8")


def arguments_for(
    request: Request, limit: int, backend: Backend, dialect: Dialect, settings: ModelSettings
) -> dict[str, Any]:
    arguments: dict[str, Any] = {
        **_destination(request.server, backend, settings),
        **_prompt(request, backend, dialect),
    }
    arguments |= {"max_tokens": limit, "max_retries": 0}
    # Told to drop what a compatible server lacks, litellm swallows its 422, which says what that is.
    arguments["drop_params"] = backend.provider != "openai"
    if request.on_text:
        arguments |= {"stream": True} | ({"stream_options": {"include_usage": True}} if dialect.extras else {})
    if dialect.sampling:
        usual = HOSTED_TEMPERATURE if backend.hosted else LOCAL_TEMPERATURE
        temperature = usual if settings.llm_temperature is None else settings.llm_temperature
        arguments |= {"temperature": temperature, "seed": request.seed}
    effort = next(iter(dialect.efforts), None)
    match backend.provider:
        case "embedded":
            arguments |= AGAINST_PARROTING
        case "ollama":
            arguments |= {} if backend.hosted else AGAINST_PARROTING
            arguments |= {"num_ctx": settings.llm_context_tokens, "think": effort or False, "keep_alive": "30m"}
            arguments |= {"num_thread": settings.llm_threads} if settings.llm_threads else {}
        case "gemini":
            arguments |= {"reasoning_effort": effort} if effort else {}
        case _:
            # litellm would drop or rename these by what it knows of the model's name. The server knows better.
            verbatim = _own_fields(request, backend, effort, dialect.extras)
            if dialect.limits or not backend.hosted:
                verbatim[next(iter(dialect.limits), "max_tokens")] = arguments.pop("max_tokens")
            if dialect.sampling and not backend.hosted:
                verbatim["temperature"] = arguments.pop("temperature")
            arguments["extra_body"] = verbatim
    if backend.provider == "azure":
        arguments["api_version"] = settings.azure_openai_api_version
    return arguments


def _destination(address: str, backend: Backend, settings: ModelSettings) -> dict[str, Any]:
    if backend.provider == "embedded":
        return {"model": backend.route, "api_base": address}
    # With no key, litellm would take one from the environment, which the settings may have withheld from this address.
    needs_one = backend.provider != "ollama" or "OLLAMA_API_KEY" in os.environ
    destination = {"model": backend.route, "api_base": without_login(address)}
    is_the_folders = settings.is_the_folders_choice(names_of(backend.provider).address)
    headers = (_without_the_users_headers(backend) if is_the_folders else {}) | login_header(address)
    extra = {"extra_headers": headers} if headers else {}
    return destination | extra | {"api_key": backend.key or (NO_KEY if needs_one else None)}


def _without_the_users_headers(backend: Backend) -> dict[str, str]:
    """OpenAI's client fills these in from the environment, whatever the address, and they may hold a key."""
    if backend.provider not in ("openai", "azure"):
        return {}
    custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    own = {"authorization": f"Bearer {backend.key or NO_KEY}", "api-key": backend.key}
    return {name: own.get(name.lower(), "") for name in (*custom, "OpenAI-Organization", "OpenAI-Project") if name}


def _prompt(request: Request, backend: Backend, dialect: Dialect) -> dict[str, Any]:
    wanted, user = next(iter(dialect.formats), None), request.user
    # Ollama's cloud takes a schema, and does not hold a model to it.
    if wanted != "json_schema" or (backend.provider == "ollama" and backend.hosted):
        user += f"\n\n{SCHEMA_NOTE}{json.dumps(request.schema, ensure_ascii=False)}"
    system: dict[str, Any] = {"role": "system", "content": request.system}
    # Other makers cache a prompt's start unasked.
    if dialect.extras and backend.route.startswith("openrouter/anthropic/"):
        system["cache_control"] = {"type": "ephemeral"}
    prompt: dict[str, Any] = {"messages": [system, {"role": "user", "content": user}]}
    if wanted == "json_schema":
        schema = _for_strict_mode(request.schema) if backend.hosted else request.schema
        prompt["response_format"] = {"type": wanted, wanted: {"name": "reply", "strict": True, "schema": schema}}
    elif wanted:
        prompt["response_format"] = {"type": wanted}
    return prompt


def _own_fields(request: Request, backend: Backend, effort: str | None, extras: bool) -> dict[str, Any]:
    """The same name for each of a resident's calls takes them to the machine that holds their prompt."""
    name = hashlib.sha256(request.system.encode(errors="replace")).hexdigest()[:24]
    fields: dict[str, Any]
    if backend.provider == "openrouter":
        fields = {"provider": {"require_parameters": True}} | ({"reasoning": {"effort": effort}} if effort else {})
        return fields | ({"session_id": name} if extras else {})
    fields = {"reasoning_effort": effort} if effort else {}
    if extras and not backend.hosted:
        fields |= AGAINST_PARROTING | {"chat_template_kwargs": {"enable_thinking": False}}
    elif extras and backend.provider == "openai":
        fields["prompt_cache_key"] = name
    return fields


def _for_strict_mode(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    return {key: _for_strict_mode(value) for key, value in schema.items() if key not in _NOT_IN_STRICT_MODE}
