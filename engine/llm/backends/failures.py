"""Turns each way that a backend can fail into a Failure whose message gives the true cause and the fix."""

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
"""The least waits when a quota has run out, since a provider may ask for seconds when it comes back tomorrow."""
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
"""Words in OpenRouter's 404 when none of a model's providers takes all the parameters that were sent."""
_NEVER_CONNECTED = {"ConnectError", "ConnectTimeout", "ClientConnectorError", "ConnectionRefusedError", "gaierror"}
_CUT_OFF = {"ReadError", "WriteError", "RemoteProtocolError", "ServerDisconnectedError", "ClientPayloadError"}
_SERVER_ERRORS_BEFORE_ANY_WORK = (500, 501, 503, 529)
"""Any other server error comes from a gateway, behind which the model may have run."""


def unreachable(backend: Backend) -> Failure:
    address = " or ".join(map(without_login, backend.addresses))
    local_fix = "Start it with: ollama serve" if backend.provider == "ollama" else "Start the server"
    fix = "Check the network" if backend.hosted and backend.provider != "ollama" else local_fix
    setting = names_of(backend.provider).address.upper()
    return Failure("connection", f"Cannot connect to {backend.provider} at {address}. {fix}, or correct {setting}.")


def most_telling(failed: Sequence[Failure], backend: Backend) -> Failure:
    """Picks the one to report, given a failure from each server."""
    return next((failure for failure in failed if failure.kind != "connection"), unreachable(backend))


def filtered(provider: str) -> Failure:
    return Failure("prompt", f"{provider}'s content filter blocked a turn.")


def may_lack_v1(backend: Backend) -> bool:
    return backend.provider == "openai" and not re.search(r"/v\d", backend.address)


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
        fix = "Set a lower LLM_CALLS_PER_MINUTE, or check the account's quota."
        return Failure("rate", f"{name} is rate limiting this account (HTTP {sent}). {fix}", retry_after)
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
    fix = f"Fetch it with: ollama pull {backend.model}" if backend.provider == "ollama" else check
    return f'{backend.provider} has no model "{backend.model}" to serve {quoted} {fix}'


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


def from_error(error: BaseException, backend: Backend, settings: ModelSettings) -> Failure:
    """The Failure for an error from litellm. It `may_be_billed` unless the call never left, or was turned down."""
    # litellm's own error names some causes wrongly and drops others, so the errors beneath it are read.
    chain = [error]
    while (inner := chain[-1].__cause__ or chain[-1].__context__) and inner not in chain:
        chain.append(inner)
    kinds = {kind.__name__ for link in chain for kind in type(link).__mro__}
    if kinds & _NEVER_CONNECTED:
        return unreachable(backend)
    # litellm makes up responses of its own, so only the HTTP client's count.
    refusal: Any = next((link for link in reversed(chain) if "HTTPStatusError" in type(link).__name__), None)
    if refusal:
        status, wait = refusal.response.status_code, refusal.response.headers.get("retry-after", "")
        seconds = float(wait) if wait.replace(".", "", 1).isdecimal() else None
        failure = from_status(backend, status, _body_of(refusal), settings, seconds)
        worked = status == 408 or (status >= 500 and status not in _SERVER_ERRORS_BEFORE_ANY_WORK)
        # Azure bills a prompt that its filter blocks.
        failure.may_be_billed = worked or (failure.kind == "prompt" and backend.provider == "azure")
        return failure
    dropped = f"{backend.provider} dropped the connection before it had answered. Check the network."
    failure = Failure("server", dropped) if kinds & _CUT_OFF else _within_a_200(chain, backend, settings)
    failure.may_be_billed = True
    return failure


def _body_of(refusal: Any) -> str:
    try:
        return str(refusal.response.text)
    except RuntimeError:
        # A stream that was never read.
        return str(getattr(refusal, "text", ""))


def _within_a_200(chain: list[BaseException], backend: Backend, settings: ModelSettings) -> Failure:
    for link in reversed(chain):
        status, said = getattr(link, "status_code", None), str(getattr(link, "message", link))
        said = said.partition("Traceback (most")[0]
        if "Error in response object" in said:
            cause = f"{backend.provider} answered HTTP 200 with an error in place of a reply."
            hint = ": it may lack /v1" if may_lack_v1(backend) else ""
            return Failure("model", f"{cause} Check {names_of(backend.provider).address.upper()}{hint}.")
        if isinstance(status, int) and status >= 400:
            return from_status(backend, status, said, settings)
    return from_status(backend, 502, f"its answer could not be read ({chain[0]})", settings)
