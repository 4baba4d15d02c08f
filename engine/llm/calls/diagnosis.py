"""Reads what went wrong from the errors beneath litellm's own, which names some causes wrongly and drops others."""

from typing import Any

from engine.llm.backends import failures
from engine.llm.request import Backend, Failure
from engine.llm.settings import ModelSettings

_NEVER_CONNECTED = {"ConnectError", "ConnectTimeout", "ClientConnectorError", "ConnectionRefusedError", "gaierror"}
_CUT_OFF = {"ReadError", "WriteError", "RemoteProtocolError", "ServerDisconnectedError", "ClientPayloadError"}
_SERVER_ERRORS_BEFORE_ANY_WORK = (500, 501, 503, 529)
"""The others come from a gateway, behind which the model may have run."""


def diagnose(error: BaseException, backend: Backend, settings: ModelSettings) -> Failure:
    """A call may have been billed unless it is known not to have been: it never left, or the server turned it down."""
    chain = [error]
    while (inner := chain[-1].__cause__ or chain[-1].__context__) and inner not in chain:
        chain.append(inner)
    kinds = {kind.__name__ for link in chain for kind in type(link).__mro__}
    if kinds & _NEVER_CONNECTED:
        return failures.unreachable(backend)
    # litellm makes up responses of its own, so only the HTTP client's count.
    refusal: Any = next((link for link in reversed(chain) if "HTTPStatusError" in type(link).__name__), None)
    if refusal:
        status, wait = refusal.response.status_code, refusal.response.headers.get("retry-after", "")
        seconds = float(wait) if wait.replace(".", "", 1).isdecimal() else None
        failure = failures.from_status(backend, status, _body_of(refusal), settings, seconds)
        worked = status == 408 or (status >= 500 and status not in _SERVER_ERRORS_BEFORE_ANY_WORK)
        # Azure bills a prompt that its filter blocks.
        failure.may_be_billed = worked or (failure.kind == "prompt" and backend.provider == "azure")
        return failure
    failure = failures.dropped(backend) if kinds & _CUT_OFF else _within_a_200(chain, backend, settings)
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
            return failures.not_a_reply(backend)
        if isinstance(status, int) and status >= 400:
            return failures.from_status(backend, status, said, settings)
    return failures.from_status(backend, 502, f"its answer could not be read ({chain[0]})", settings)
