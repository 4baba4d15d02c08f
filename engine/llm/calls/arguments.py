"""Builds the arguments of one call to litellm, leaving out the optional ones that the server has complained of."""

import hashlib
import json
import os
import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from engine.llm.backends.addresses import host_of, login_header, without_login
from engine.llm.backends.failures import NO_ROUTE
from engine.llm.backends.prices import Listing, Price
from engine.llm.prompting import Prompting
from engine.llm.request import OVERRUN_CHARACTERS, Backend, Request
from engine.llm.settings import ModelSettings, names_of
from engine.text import estimate_tokens

LOCAL_TEMPERATURES, HOSTED_TEMPERATURE = {"reading": 0, "choosing": 0, "wording": 0.25, "rewording": 0.7}, 0.7
"""A small model is seldom sure of the obvious choice, and at a higher temperature would often pass it over, or
wander from what it has to say. But without more chance, a second try would be the first again."""
AGAINST_PARROTING = {"repeat_penalty": 1.05, "repeat_last_n": 16}
"""The penalty is mild, since a line must repeat its move's sums and names. A mere echo is asked for again."""
NO_KEY = "none"
EXPLICIT, MOST_MARKED_LINES = {"mode": "explicit"}, 50
"""OpenAI looks for a cached prefix at the first two breakpoints and the latest 50, and saves one at the last four."""
NOTE_TOKENS = 512
"""Ollama's context is this much larger than what a prompt is fitted to, for the note on the reply's form."""
_NOTE_OPENING, _IF_THEY_APPLY = Path(__file__).with_name("reply_note.txt").read_text(encoding="utf-8").splitlines()
_TYPES = {"string": "text", "boolean": "true or false", "integer": "a whole number", "number": "a number"}
_as_json = partial(json.dumps, ensure_ascii=False)
LIMITS = ("max_tokens", "max_completion_tokens")
EFFORTS = ("none", "minimal", "low")
_UNKNOWN = re.compile(r"unrecognized|unknown (?:param|field|name)|not permitted|unsupported parameter")
_OF_THE_FORMAT = re.compile(
    r"response_format|json_schema|json_object|json mode|structured output|response_?(?:json_?)?schema"
)


@dataclass(frozen=True)
class Parameters:
    """The optional parameters to send. In each tuple the first is sent, and the rest are what to try next."""

    efforts: tuple[str, ...]
    """Levels of reasoning effort, the least first. With none, reasoning is not mentioned."""
    formats: tuple[str, ...] = ("json_schema", "json_object")
    """Response formats. With none, only the prompt asks for JSON."""
    limits: tuple[str, ...] = ()
    """Names for the limit on a reply. With none, litellm chooses."""
    sampling: bool = True
    """Whether to send a temperature and a seed."""
    extras: bool = True
    """Whether to send hints for the cache, and a local server's own options."""
    breakpoints: bool = False
    """Whether the model caches a prompt only up to the places that are marked in it, as OpenAI's newer ones do."""
    json_mode: bool = False
    """Whether a request with fields to leave out asks only for JSON. A schema has every field written, and stands
    before the prompt, so that two kinds of turn share nothing in the cache."""

    @classmethod
    def first(cls, backend: Backend, listing: Listing) -> Self:
        if backend.always_thinks:
            return cls(("low",), json_mode=backend.hosted)
        if backend.provider in ("ollama", "embedded") or (listing and not listing.get("supports_reasoning")):
            return cls((), json_mode=backend.hosted)
        # The list is complete for OpenAI's own models. For others, it only rules efforts out.
        unsaid = not (listing and backend.provider in ("openai", "azure"))
        efforts = tuple(e for e in EFFORTS if listing.get(f"supports_{e}_reasoning_effort", unsaid or e == "low"))
        breakpoints = not unsaid and bool(listing.get("supports_prompt_cache_breakpoint"))
        return cls(efforts, breakpoints=breakpoints, json_mode=backend.hosted)

    def is_loose(self, request: Request) -> bool:
        """Whether the request goes without its schema, and its reply may leave fields out."""
        return self.json_mode and bool(request.may_leave_out)

    def after(self, complaint: str, first: Self, request: Request) -> Self | None:
        """The parameters to try after a `complaint`, or None if there is nothing left to give up."""
        complaint = complaint.casefold()
        if NO_ROUTE in complaint:
            return self._with_fewer_parameters(first)
        if (refused := re.search("|".join(LIMITS), complaint)) and len(self.limits) != 1:
            return replace(self, limits=self.limits[1:] or tuple(sorted(LIMITS, key=refused[0].__eq__)))
        if re.search("temperature|seed", complaint) and self.sampling:
            return replace(self, sampling=False)
        if re.search("reasoning|thinking", complaint) and self.efforts:
            return replace(self, efforts=() if _UNKNOWN.search(complaint) else self.efforts[1:])
        if _OF_THE_FORMAT.search(complaint) and self.formats:
            return replace(self, json_mode=False) if self.is_loose(request) else replace(self, formats=self.formats[1:])
        if self.breakpoints and re.search("breakpoint|cache_options", complaint):
            return replace(self, breakpoints=False)
        if self.extras and re.search("cache|session|repeat|chat_template|stream_options", complaint):
            return replace(self, extras=False)
        return None

    def _with_fewer_parameters(self, first: Self) -> Self | None:
        """OpenRouter does not say which parameter it lacks, so the least valuable is given up first."""
        if self.sampling:
            return replace(self, sampling=False)
        if self.efforts:
            return replace(self, efforts=())
        return replace(self, formats=self.formats[1:], efforts=first.efforts) if self.formats else None


def arguments_for(
    request: Request, limit: int, ceiling: Price, backend: Backend, sent: Parameters, settings: ModelSettings
) -> dict[str, Any]:
    """`limit` is on the reply's tokens, and `ceiling` is the highest price that the call may be billed at."""
    arguments = _destination(request.server, backend, settings) | _prompt(request, backend, sent)
    arguments |= {"max_tokens": limit, "max_retries": 0}
    # Told to drop what a compatible server lacks, litellm swallows its 422, which says what that is.
    arguments["drop_params"] = backend.provider != "openai"
    if request.on_text:
        arguments |= {"stream": True} | ({"stream_options": {"include_usage": True}} if sent.extras else {})
    if sent.sampling:
        usual = HOSTED_TEMPERATURE if backend.hosted else LOCAL_TEMPERATURES[request.task]
        temperature = usual if settings.llm_temperature is None else settings.llm_temperature
        arguments |= {"temperature": temperature, "seed": request.seed}
    effort = next(iter(sent.efforts), None)
    match backend.provider:
        case "embedded":
            arguments |= AGAINST_PARROTING | {"opening": request.opening}
        case "ollama":
            arguments |= {} if backend.hosted else AGAINST_PARROTING
            arguments["num_ctx"] = _context_for(request, backend, settings)
            arguments |= {"think": effort or False, "keep_alive": "30m"}
            arguments |= {"num_thread": settings.llm_threads} if settings.llm_threads else {}
        case "gemini":
            arguments |= {"reasoning_effort": effort} if effort else {}
        case _:
            # litellm would drop or rename these by what it knows of the model's name. The server knows better.
            verbatim = _extra_body(request, backend, effort, sent.extras, ceiling)
            if sent.extras and sent.breakpoints:
                # Left to itself, it would charge extra to cache the whole of each prompt, which never comes again.
                verbatim["prompt_cache_options"] = EXPLICIT
            if sent.limits or not backend.hosted:
                verbatim[next(iter(sent.limits), "max_tokens")] = arguments.pop("max_tokens")
            if sent.sampling and not backend.hosted:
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
    """Overrides the headers that OpenAI's client takes from the environment for any address. They may hold a key."""
    if backend.provider not in ("openai", "azure"):
        return {}
    custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    own = {"authorization": f"Bearer {backend.key or NO_KEY}", "api-key": backend.key}
    return {name: own.get(name.lower(), "") for name in (*custom, "OpenAI-Organization", "OpenAI-Project") if name}


def _context_for(request: Request, backend: Backend, settings: ModelSettings) -> int:
    """The context size for Ollama, which reloads the model when it changes but silently cuts a longer prompt."""
    context = (Prompting.of(backend, settings).context_tokens or settings.llm_context_tokens) + NOTE_TOKENS
    needed = estimate_tokens(request.system + request.user + reply_note(request)) + request.max_tokens
    return context * -(-needed // context)


def _prompt(request: Request, backend: Backend, sent: Parameters) -> dict[str, Any]:
    is_loose, user = sent.is_loose(request), request.user
    wanted = next(iter(sent.formats[-1:] if is_loose else sent.formats), None)
    # Ollama's cloud, its MLX builds and some compatible servers take a schema, and do not hold the model to it.
    may_ignore_it = backend.provider in ("ollama", "openai") and host_of(request.server) != "api.openai.com"
    if wanted != "json_schema" or may_ignore_it or backend.hosted:
        user += f"\n\n{reply_note(request, is_hosted=backend.hosted, is_loose=is_loose)}"
    system: dict[str, Any] = {"role": "system", "content": request.system}
    # Other makers cache a prompt's start unasked.
    if sent.extras and backend.route.startswith("openrouter/anthropic/"):
        system["cache_control"] = {"type": "ephemeral"}
    messages = [system, {"role": "user", "content": user}]
    prompt: dict[str, Any] = {"messages": _marked(request, user) if sent.extras and sent.breakpoints else messages}
    if wanted == "json_schema":
        schema = _types_only(request.schema) if backend.hosted else request.schema
        prompt["response_format"] = {"type": wanted, wanted: {"name": "reply", "strict": True, "schema": schema}}
    elif wanted:
        prompt["response_format"] = {"type": wanted}
    return prompt


def _marked(request: Request, user: str) -> list[dict[str, Any]]:
    """The messages, with a breakpoint after the opening, after the system prompt, and after each line of the day."""
    day = [f"{line}\n" for line in request.lasting.split("\n") if request.lasting][:MOST_MARKED_LINES]

    def parts(*texts: str) -> list[dict[str, Any]]:
        return [{"type": "text", "text": text, "prompt_cache_breakpoint": EXPLICIT} for text in texts if text]

    return [
        {"role": "system", "content": parts(request.opening, request.system.removeprefix(request.opening))},
        {"role": "user", "content": [*parts(*day), {"type": "text", "text": user.removeprefix("".join(day))}]},
    ]


def _extra_body(request: Request, backend: Backend, effort: str | None, extras: bool, ceiling: Price) -> dict[str, Any]:
    """A resident's calls all carry the same name, which takes them to the machine that has cached their prompt."""
    name = hashlib.sha256((request.opening or request.system).encode(errors="replace")).hexdigest()[:24]
    fields: dict[str, Any]
    if backend.provider == "openrouter":
        most = {"prompt": ceiling.prompt, "completion": ceiling.completion, "request": ceiling.fee}
        fields = {"provider": {"require_parameters": True, "max_price": most}}
        fields |= {"reasoning": {"effort": effort}} if effort else {}
        return fields | ({"session_id": name} if extras else {})
    fields = {"reasoning_effort": effort} if effort else {}
    if extras and not backend.hosted:
        fields |= AGAINST_PARROTING | {"chat_template_kwargs": {"enable_thinking": False}}
    elif extras and backend.provider == "openai":
        fields["prompt_cache_key"] = name
    return fields


def _types_only(schema: dict[str, Any]) -> dict[str, Any]:
    """A provider caches a prompt only under the same schema, so the choices and the lengths go in the note instead."""
    fields = {name: {"type": field["type"]} for name, field in schema["properties"].items()}
    return schema | {"properties": fields}


def reply_note(request: Request, *, is_hosted: bool = False, is_loose: bool = False) -> str:
    """Puts the reply's schema into words, for a server that ignores schemas.

    The note goes last, after all that a server caches. It points to a menu, which would be long to repeat. If the
    request `is_loose`, it only names the fields that may be left out. Nothing cuts a hosted model's text short, so
    it is told the length that is kept.
    """
    last_list = ["", *re.findall(r"(?:^- .+\n?)+", request.user, re.MULTILINE)][-1]
    menu = [line.removeprefix("- ") for line in last_list.splitlines()]
    optional, overrun = request.may_leave_out if is_loose else (), OVERRUN_CHARACTERS * is_hosted
    fields = {name: field for name, field in request.schema.get("properties", {}).items() if name not in optional}
    lines = []
    for name, field in fields.items():
        first_alike = next(other for other in fields if fields[other] == field)
        is_a_repeat = "enum" in field and first_alike != name
        told = f"as for {_as_json(first_alike)}" if is_a_repeat else _in_words(field, menu, overrun)
        lines.append(f"{_as_json(name)}: {told}")
    return "\n".join([_NOTE_OPENING, *lines, *[f"{_IF_THEY_APPLY} {', '.join(optional)}"] * bool(optional)])


def _in_words(field: dict[str, Any], menu: list[str], overrun: int) -> str:
    if choices := field.get("enum"):
        # A choice may be a line with a few words before it.
        listed = (any(str(one).endswith(line) for line in menu) for one in choices)
        is_the_menu = len(choices) == len(menu) and all(listed)
        return "one of the last list above, word for word" if is_the_menu else f"one of {_as_json(choices)}"
    if str(field.get("type")) not in _TYPES or field.keys() - {"type", "minLength", "maxLength"}:
        return f"a value that fits {_as_json(field)}"
    limit = f", up to {field['maxLength'] - overrun} characters" if "maxLength" in field else ""
    return _TYPES[field["type"]] + limit
