"""Drops connections that keep the server waiting, and shares out the places when there are too few.

Uvicorn waits for a request without end, and never frees a closed socket whose last bytes go unread.
"""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from viewer.web.access import SECURITY_HEADERS, is_loopback
from viewer.web.limits import Limits

CHECK_SECONDS = 0.5


class Connection:
    """One socket, from its first request to its close, whether or not it becomes a WebSocket on the way."""

    def __init__(self, transport: asyncio.Transport, http: h11.Connection) -> None:
        self.transport = transport
        self.address: str = (transport.get_extra_info("peername") or [""])[0]
        self.http: h11.Connection | None = http
        """None once it is a WebSocket."""
        self.answered_at = self.read_at = time.monotonic()
        """When it was last sent a whole response, and when it was last seen to read. At first, when it opened."""
        self.unread_bytes = self.received_bytes = 0

    @property
    def owes_a_request(self) -> bool:
        return self.http is not None and self.http.their_state in (h11.IDLE, h11.SEND_BODY)

    @property
    def silent_since(self) -> float:
        """Infinity while the client is waiting for the server, and not the other way round."""
        is_behind = self.transport.get_write_buffer_size() > 0
        return self.read_at if is_behind else self.answered_at if self.owes_a_request else float("inf")

    def drop(self, status: HTTPStatus, why: str) -> None:
        """The client is told why, unless that would cut into something else that it is being sent."""
        if self.http and self.http.our_state in (h11.IDLE, h11.SEND_RESPONSE):
            body = json.dumps({"detail": why})
            headers = {"Connection": "close", "Content-Type": "application/json", "Content-Length": len(body)}
            head = "".join(f"{name}: {value}\r\n" for name, value in {**headers, **SECURITY_HEADERS}.items())
            self.transport.write(f"HTTP/1.1 {status.value} {status.phrase}\r\n{head}\r\n{body}".encode())
        self.transport.abort()


class Connections:
    """All that are open. Only the server's own thread may use it."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._open: dict[asyncio.BaseTransport, Connection] = {}

    def admit(self, connection: Connection) -> None:
        if len(self._open) >= self.limits.connections:
            dropped = self._open.pop(self._least_deserving().transport)
            why = f"The server holds {self.limits.connections} connections at most, and your address has the most."
            dropped.drop(HTTPStatus.SERVICE_UNAVAILABLE, why)
        self._open[connection.transport] = connection

    def of(self, transport: asyncio.BaseTransport) -> Connection:
        return self._open[transport]

    def forget(self, transport: asyncio.BaseTransport) -> None:
        self._open.pop(transport, None)

    @asynccontextmanager
    async def checked(self, app: object) -> AsyncIterator[None]:
        """The application's lifespan."""
        checking = asyncio.create_task(self._keep_checking())
        yield
        checking.cancel()

    def _least_deserving(self) -> Connection:
        """The longest silent, of the address that has the most. Half of the places are this machine's by right."""
        held = defaultdict[str, list[Connection]](list)
        for connection in self._open.values():
            held[connection.address].append(connection)

        def greed(address: str) -> int:
            count = len(held[address])
            return 0 if count < self.limits.connections // 2 and is_loopback(address) else count

        # If none is silent, the newest request goes before any viewer.
        return min(held[max(held, key=greed)], key=lambda one: (one.silent_since, not one.http, -one.answered_at))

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
                    # Nobody is expected to ask again before they have the last answer.
                    connection.answered_at = now
                connection.unread_bytes, connection.received_bytes = unread, 0
                if now - connection.read_at > limits.unread_seconds:
                    connection.transport.abort()
                elif connection.owes_a_request and now - connection.answered_at > limits.request_seconds:
                    connection.drop(HTTPStatus.REQUEST_TIMEOUT, too_slow)


class WatchedHttp(H11Protocol):
    """Uvicorn's HTTP, reporting to `Connections`."""

    def __init__(self, watched: Connections, **options: Any) -> None:
        super().__init__(**options)
        self._watched = watched

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._connection = Connection(transport, self.conn)
        self._watched.admit(self._connection)

    def on_response_complete(self) -> None:
        self._connection.answered_at = time.monotonic()
        super().on_response_complete()

    def resume_writing(self) -> None:
        self._connection.read_at = time.monotonic()
        super().resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._watched.forget(self.transport)
        super().connection_lost(exc)


class WatchedWebSocket(WebSocketsSansIOProtocol):
    """Uvicorn's WebSocket, reporting to `Connections`. It takes a socket over from `WatchedHttp`."""

    def __init__(self, watched: Connections, **options: Any) -> None:
        super().__init__(**options)
        self._watched = watched

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._connection = self._watched.of(transport)
        self._connection.http = None

    def data_received(self, data: bytes) -> None:
        # Each ping is answered, read or not, so a flood of them would fill the memory.
        self._connection.received_bytes += len(data)
        if self._connection.received_bytes > self._watched.limits.socket_burst_bytes:
            self.transport.abort()
        else:
            super().data_received(data)

    def resume_writing(self) -> None:
        self._connection.read_at = time.monotonic()
        super().resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._watched.forget(self.transport)
        super().connection_lost(exc)
