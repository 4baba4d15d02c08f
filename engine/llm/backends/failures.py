"""A true message for each way that a backend can fail."""

import json
import re
from collections.abc import Sequence
from typing import Any

from engine.llm.backends.addresses import login_header, without_login
from engine.llm.request import Backend, Failure
from engine.llm.settings import ModelSettings, names_of
from engine.text import one_line

REASON_CHARACTERS = 300
DAILY_QUOTA_REST_SECONDS, NO_CREDIT_REST_SECONDS = 3600, 900
"""A provider may name a wait of seconds for a quota that comes back tomorrow."""
_FILTER = re.compile(
    r"content_filter|content[_ ](?:management )?policy|ResponsibleAI|moderation|flagged|request blocked|invalid_prompt"
    r"|PROHIBITED_CONTENT|data_inspection_failed|Content Exists Risk",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(r"context[_ ](?:length|size|window)|prompt is too long|input token count.*exceeds", re.I)
_DAILY_QUOTA = re.compile(r"per[ _-]?day|daily (?:quota|limit)|(?:weekly|monthly) (?:usage )?limit", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|billing_hard_limit|Key limit exceeded|credit balance", re.IGNORECASE)
_RATE_LIMIT = re.compile(r"rate[_ ]limit[_ ](?:error|exceeded)", re.IGNORECASE)
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')
NO_ROUTE = "requested parameters"
"""OpenRouter's 404, when none of a model's providers takes all that was sent."""


def unreachable(backend: Backend) -> Failure:
    address = " or ".join(map(without_login, backend.addresses))
    local_mend = "Start it with: ollama serve" if backend.provider == "ollama" else "Start the server"
    mend = "Check the network" if backend.hosted and backend.provider != "ollama" else local_mend
    setting = names_of(backend.provider).address.upper()
    return Failure("connection", f"Cannot connect to {backend.provider} at {address}. {mend}, or correct {setting}.")


def most_telling(failed: Sequence[Failure], backend: Backend) -> Failure:
    """Of one from each server."""
    return next((failure for failure in failed if failure.kind != "connection"), unreachable(backend))


def dropped(backend: Backend) -> Failure:
    return Failure("server", f"{backend.provider} dropped the connection before it had answered. Check the network.")


def passed_over(backend: Backend, address: str) -> str:
    return (
        f"The server at {without_login(address)} failed a call, so the others take its residents until it "
        f'answers again. Check that it is running, and that it has the model "{backend.model}".'
    )


def timed_out(backend: Backend, seconds: float) -> Failure:
    message = f"{backend} timed out after {seconds:g} s. Raise LLM_TIMEOUT_SECONDS, or use a faster model."
    return Failure("timeout", message, may_be_billed=True)


def filtered(provider: str) -> Failure:
    return Failure("prompt", f"{provider}'s content filter blocked a turn.")


def may_lack_v1(backend: Backend) -> bool:
    return backend.provider == "openai" and not re.search(r"/v\d", backend.address)


def not_a_reply(backend: Backend) -> Failure:
    mend = f"Check {names_of(backend.provider).address.upper()}{': it may lack /v1' if may_lack_v1(backend) else ''}."
    return Failure("model", f"{backend.provider} answered HTTP 200 with an error in place of a reply. {mend}")


def from_status(
    backend: Backend, status: int, body: str, settings: ModelSettings, retry_after: float | None = None
) -> Failure:
    name, reason = backend.provider, one_line(settings.without_keys(_reason_in(body)))[:REASON_CHARACTERS]
    key, model, address, price = map(str.upper, names_of(name))
    quoted = f"(HTTP {status}): {reason.rstrip('.')}." if reason else f"(HTTP {status})."
    if delay := _RETRY_DELAY.search(body):
        retry_after = retry_after or float(delay[1])
    # OpenRouter relays some of its providers' limits as a bad request.
    sent, status = status, 429 if status == 400 and _RATE_LIMIT.search(body) else status
    if status not in (401, 429) and _FILTER.search(body):
        return filtered(name)
    if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(body)) or "Request too large" in body:
        return Failure("prompt", f"A prompt was too long for {backend}. Lower LLM_CONTEXT_TOKENS.")
    if status == 402 or _NO_CREDIT.search(body):
        message = f"The {name} account has no credit or quota left {quoted} Add credit, or choose another backend."
        return Failure("quota", message, max(retry_after or 0, NO_CREDIT_REST_SECONDS))
    if status == 429 and _DAILY_QUOTA.search(body):
        message = f"The daily quota on {backend} is used up (HTTP 429). Wait for it, or choose another backend."
        return Failure("quota", message, max(retry_after or 0, DAILY_QUOTA_REST_SECONDS))
    # Gemini answers a bad key with 400.
    if status == 401 or "API_KEY_INVALID" in body or "API key not valid" in body:
        if not backend.key and login_header(backend.address):
            return Failure("key", f"{name} refused the user and password (HTTP {status}). Check {address}.")
        return Failure("key", f"{name} refused the API key (HTTP {status}). {'Check' if backend.key else 'Set'} {key}.")
    if status == 403:
        return Failure("request", f"{name} refused access {quoted} If it always does, check what the account may use.")
    if status == 404 and "max price" in reason:
        cause = f'Every provider of "{backend.model}" asks more than the cap allows for.'
        return Failure("model", f"{cause} Set {price}=READ,WRITTEN to its true price, with {model} as its name.")
    if status == 404 and NO_ROUTE not in reason:
        return Failure("model", _not_found(backend, reason, quoted, f"Check {model} and {address}."))
    if status == 429:
        mend = "Set a lower LLM_CALLS_PER_MINUTE, or check the account's quota."
        return Failure("rate", f"{name} is rate limiting this account (HTTP {sent}). {mend}", retry_after)
    if status >= 500 or status == 408:
        return Failure("server", f"{name} had a server error {quoted}", retry_after)
    return Failure("request", f"{name} rejected the request {quoted}", complaint=reason)


def _not_found(backend: Backend, reason: str, quoted: str, check: str) -> str:
    if re.search(r"data policy|guardrail|allowed providers", reason):
        return f'No provider of "{backend.model}" fits the account\'s settings {quoted} Change them, or the model.'
    if re.search(r"no longer available|deprecat|retired|must be verified", reason):
        return f'{backend.provider} will not serve "{backend.model}" {quoted} {check}'
    if may_lack_v1(backend) and "model" not in reason.casefold():
        return f"There is no chat API at that address {quoted} OPENAI_BASE_URL may lack /v1."
    mend = f"Fetch it with: ollama pull {backend.model}" if backend.provider == "ollama" else check
    return f'{backend.provider} has no model "{backend.model}" to serve {quoted} {mend}'


def _reason_in(body: str) -> str:
    """Servers nest their message in many ways, and a proxy may send a whole page."""
    try:
        return _message_of(json.loads(body)) or body
    except (ValueError, RecursionError):
        return re.sub(r"<[^<>]*>", " ", body) if body.lstrip().startswith("<") else body


def _message_of(error: Any) -> str:
    if isinstance(error, list):
        return " ".join(map(_message_of, error))
    if not isinstance(error, dict):
        return _reason_in(error) if isinstance(error, str) and error.startswith("{") else str(error or "")
    # OpenRouter puts its provider's own words in the metadata, and a validator puts the field's name in `loc`.
    parts = ("error", "message", "detail", "metadata", "raw", "loc", "msg")
    return " ".join(filter(None, (_message_of(error.get(part)) for part in parts)))
