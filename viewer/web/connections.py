"""Drops connections that keep the server waiting, and shares out the places when there are too few.

Uvicorn waits for a request without end, and never frees a closed socket whose last bytes go unread. So each socket is
watched from both sides of it: as an asyncio protocol in front of uvicorn's own, and as ASGI middleware behind.
"""

import asyncio
import json
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import Any, cast

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from viewer.web.access import SECURITY_HEADERS, is_loopback
from viewer.web.limits import Limits
from viewer.web.pacing import Pacer

if sys.platform == "win32":
    from asyncio import ProactorEventLoop as _EventLoop
else:
    from asyncio import SelectorEventLoop as _EventLoop

CHECK_SECONDS = 0.5
Ends = tuple[object, ...]
"""A socket's client host and port, then the server's. Both asyncio and ASGI can identify a socket by these."""


class Connection:
    """One socket, from its first request to its close, whether or not it becomes a WebSocket on the way."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self.transport = transport
        self.address: str = (transport.get_extra_info("peername") or [""])[0]
        self.pacer: Pacer | None = None
        """The WebSocket's pacer, or None while this is plain HTTP."""
        self.answered_at = self.read_at = time.monotonic()
        """When the client was last sent a whole response, and when it last read. Both start as when it connected."""
        self.unread_bytes = self.received_bytes = self.requests_in_hand = 0
        self.is_sending_a_body = self.is_being_answered = False

    @property
    def owes_a_request(self) -> bool:
        return not self.pacer and (self.is_sending_a_body or not self.requests_in_hand)

    @property
    def silent_since(self) -> float:
        """Since when the server has been waiting for the client. Infinity while the client is the one waiting."""
        is_behind = self.transport.get_write_buffer_size() > 0
        return self.read_at if is_behind else self.answered_at if self.owes_a_request else float("inf")

    def drop(self, status: HTTPStatus, why: str) -> None:
        """Closes the connection.

        The client is told why, unless that would cut into something else that it is being sent.
        """
        if not (self.pacer or self.is_being_answered):
            body = json.dumps({"detail": why})
            headers = {"Connection": "close", "Content-Type": "application/json", "Content-Length": len(body)}
            head = "".join(f"{name}: {value}\r\n" for name, value in {**headers, **SECURITY_HEADERS}.items())
            self.transport.write(f"HTTP/1.1 {status.value} {status.phrase}\r\n{head}\r\n{body}".encode())
        self.transport.abort()


class Connections:
    """All the open connections. Only the server's own thread may use this."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._open: dict[Ends, Connection] = {}

    def event_loop(self) -> asyncio.AbstractEventLoop:
        """Makes the loop to run the server on. Every socket that it accepts is watched."""
        return _WatchingLoop(self)

    def opened(self, ends: Ends, transport: asyncio.Transport) -> Connection:
        if len(self._open) >= self.limits.connections:
            dropped = self._open.pop(self._least_deserving())
            why = f"The server holds {self.limits.connections} connections at most, and your address has the most."
            dropped.drop(HTTPStatus.SERVICE_UNAVAILABLE, why)
        self._open[ends] = Connection(transport)
        return self._open[ends]

    def of(self, scope: Scope) -> Connection | None:
        """The socket that a request came by, unless it has closed."""
        return self._open.get((*(scope.get("client") or ()), *(scope.get("server") or ())))

    def forget(self, ends: Ends, connection: Connection) -> None:
        if self._open.get(ends) is connection:
            del self._open[ends]

    @asynccontextmanager
    async def checked(self, app: object) -> AsyncIterator[None]:
        """The application's lifespan, during which slow connections are looked for and dropped."""
        checking = asyncio.create_task(self._keep_checking())
        yield
        checking.cancel()

    def _least_deserving(self) -> Ends:
        """The connection to drop: the longest silent at the address that has the most.

        This machine may always have half.
        """
        held = defaultdict[str, list[Ends]](list)
        for ends, connection in self._open.items():
            held[connection.address].append(ends)

        def greed(address: str) -> int:
            count = len(held[address])
            return 0 if count < self.limits.connections // 2 and is_loopback(address) else count

        def claim(ends: Ends) -> tuple[float, bool, float]:
            # If none is silent, the newest request is dropped before any viewer.
            connection = self._open[ends]
            return connection.silent_since, bool(connection.pacer), -connection.answered_at

        return min(held[max(held, key=greed)], key=claim)

    async def _keep_checking(self) -> None:
        limits = self.limits
        too_slow = f"A request has to arrive whole within {limits.request_seconds:g} seconds."
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            now = time.monotonic()
            for connection in list(self._open.values()):
                unread = connection.transport.get_write_buffer_size()
                if not unread or unread < connection.unread_bytes:
                    connection.read_at = now
                if connection.unread_bytes:
                    # A client is not expected to send another request until it has read the last response.
                    connection.answered_at = now
                connection.unread_bytes, connection.received_bytes = unread, 0
                if now - connection.read_at > limits.unread_seconds:
                    connection.transport.abort()
                elif connection.owes_a_request and now - connection.answered_at > limits.request_seconds:
                    connection.drop(HTTPStatus.REQUEST_TIMEOUT, too_slow)


class _WatchingLoop(_EventLoop):
    """An event loop that puts `_Watched` in front of its servers' protocols."""

    def __init__(self, connections: Connections) -> None:
        super().__init__()
        self.connections = connections

    async def create_server(self, protocol_factory: Any, *arguments: Any, **options: Any) -> asyncio.Server:
        return await super().create_server(
            lambda: _Watched(self.connections, protocol_factory()), *arguments, **options
        )


class _WatchedTransport:
    """A transport that reports `set_protocol` instead of obeying it, so that a WebSocket stays watched."""

    def __init__(self, transport: asyncio.BaseTransport, set_protocol: Callable[[asyncio.Protocol], None]) -> None:
        self._transport, self.set_protocol = transport, set_protocol

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)


class _Watched(asyncio.Protocol):
    """Passes asyncio's calls on to another protocol, and reports them to `Connections`."""

    def __init__(self, connections: Connections, inner: asyncio.Protocol) -> None:
        self._connections, self._inner = connections, inner

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        peer, own = (transport.get_extra_info(end) or () for end in ("peername", "sockname"))
        self._ends = (*peer[:2], *own[:2])
        self._connection = self._connections.opened(self._ends, cast(asyncio.Transport, transport))
        self._inner.connection_made(cast(asyncio.Transport, _WatchedTransport(transport, self._become_a_websocket)))

    def _become_a_websocket(self, protocol: asyncio.Protocol) -> None:
        self._inner = protocol
        self._connection.pacer = Pacer(self._connection.transport, self._connections.limits.socket_message_bytes)

    def data_received(self, data: bytes) -> None:
        connection = self._connection
        if connection.pacer:
            # Each ping is answered, read or not, so a flood of them would fill the memory.
            connection.received_bytes += len(data)
            if connection.received_bytes > self._connections.limits.socket_burst_bytes:
                connection.transport.abort()
                return
            connection.pacer.overhear(data)
        self._inner.data_received(data)

    def eof_received(self) -> bool | None:
        return self._inner.eof_received()

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._connection.read_at = time.monotonic()
        self._inner.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.forget(self._ends, self._connection)
        self._inner.connection_lost(exc)


class RequestWatcher:
    """Middleware that tells each connection how far its request has got."""

    def __init__(self, app: ASGIApp, connections: Connections) -> None:
        self._app, self._connections = app, connections

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not (connection := self._connections.of(scope)):
            await self._app(scope, receive, send)
            return
        has_more_body = True

        async def receive_watched() -> Message:
            nonlocal has_more_body
            connection.is_sending_a_body = has_more_body
            try:
                message = await receive()
            finally:
                connection.is_sending_a_body = False
            has_more_body = message.get("more_body", False)
            return message

        async def send_watched(message: Message) -> None:
            connection.is_being_answered = True
            await send(message)
            connection.is_being_answered = message["type"] == "http.response.start" or message.get("more_body", False)

        connection.requests_in_hand += 1
        try:
            await self._app(scope, receive_watched, send_watched)
        finally:
            connection.requests_in_hand -= 1
            connection.answered_at = time.monotonic()
