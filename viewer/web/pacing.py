"""Finds out when a WebSocket's client has read what it was sent.

The buffers on the way hold hundreds of frames, so a send that returns proves nothing. A client answers a ping only when
it has read up to it. ASGI has no ping, so these are written to the socket itself, between uvicorn's messages.
"""

import asyncio

from websockets.frames import Frame, Opcode
from websockets.protocol import OPEN
from websockets.server import ServerProtocol

MARK = b"read?"
"""The payload of our pings, which distinguishes their answers from the answers to uvicorn's."""


class Pacer:
    def __init__(self, transport: asyncio.Transport, most_message_bytes: int) -> None:
        self._transport = transport
        self._parser = ServerProtocol(state=OPEN, max_size=most_message_bytes)
        self._answered = asyncio.Event()

    def overhear(self, data: bytes) -> None:
        """Takes a copy of everything that the client sends after its handshake."""
        self._parser.receive_data(data)
        self._parser.data_to_send()  # Uvicorn does the answering.
        for frame in self._parser.events_received():
            if isinstance(frame, Frame) and frame.opcode is Opcode.PONG and frame.data == MARK:
                self._answered.set()

    async def until_read(self) -> None:
        self._answered.clear()
        if not self._transport.is_closing():
            self._transport.write(Frame(Opcode.PING, MARK).serialize(mask=False))
        await self._answered.wait()
