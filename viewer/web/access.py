"""Decides who may control the town, and limits the size of a request's body. Anyone may watch."""

import ipaddress
import secrets
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 8192
LARGER_BODIES = {"/api/meetings/import": 1_000_000}
PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")
"""A request with one of these headers came through a proxy, so its address does not show who sent it."""
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def may_control(request: HTTPConnection, token: str) -> bool:
    """Whether a request has the token or comes from this machine. The Host check defeats DNS rebinding."""
    offered = request.headers.get("authorization", "").removeprefix("Bearer ") or request.query_params.get("token", "")
    if secrets.compare_digest(offered.encode(errors="replace"), token.encode()):
        return True
    local = request.client is not None and is_loopback(request.client.host)
    local = local and not any(header in request.headers for header in PROXY_HEADERS)
    return local and is_loopback(_host_name(request.headers.get("host", ""))) and not is_foreign(request)


def permission(token: str) -> Callable[[Request], Awaitable[None]]:
    """Makes the dependency that refuses a request from anyone who may not control the town."""

    async def permit(request: Request) -> None:
        if not may_control(request, token):
            raise HTTPException(403, "Controls are for this machine, or for whoever has the token printed at start.")

    return permit


def is_foreign(request: HTTPConnection) -> bool:
    """Whether a request was sent by a page that this server did not serve."""
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2].casefold() != request.headers.get("host", "").casefold()


class Guard:
    """Refuses a large body before reading it, and puts the security headers on every response."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SECURITY_HEADERS)
                headers.setdefault("Cache-Control", "no-cache")
            await send(message)

        headers = HTTPConnection(scope).headers
        limit = LARGER_BODIES.get(scope["path"], MAX_BODY_BYTES)
        too_large = "transfer-encoding" in headers or int(headers.get("content-length", 0)) > limit
        refusal = {"detail": f"A request's body needs a Content-Length of at most {limit} bytes."}
        await (JSONResponse(refusal, 413) if too_large else self._app)(scope, receive, send_guarded)


def _host_name(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host == "localhost"
