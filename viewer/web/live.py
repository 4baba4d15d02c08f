"""The town as it is now: /api/state, /api/health and the WebSocket."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel
from pydantic_core import to_json

from engine.store import summary
from viewer.stage.playout import Playhead
from viewer.stage.studio import Status, Studio
from viewer.web.access import is_foreign, may_control

MAX_VIEWERS = 500
LOOK_SECONDS = 0.05
STALLED_SECONDS = 20
MOST_TICKS_CAUGHT_UP = 64
DESCRIPTION = """The WebSocket `/ws` sends JSON objects, each with a `type`, and reads nothing:

- `hello`: `controls`, whether this client may use them, and `page_url`.
- `atlas`: `key`, whenever the art changes.
- `frame`: `frame` (the schema `Frame`, with the shot, cue, narration, threads and headlines), and the fields of
  `playhead`. A client that falls behind gets the newest, and can fetch the rest from `/api/frame/{tick}`.
- `playhead`: `progress` from 0 to 1, `seconds` for the whole frame, and `paused`.
- `status`: `status` (the schema `Status`).
- `chronicle`: `edition` (the schema `Edition`), as one comes out.
- `device`: `line`, of the desk device's protocol.
- `turn_start`, `action_complete`, `negotiation_round`, `death`, `game_over` and the other events that docs/api.md
  lists: `text`, and the whole `event`. Each is sent once, in order, as the picture reaches it.
"""


class State(BaseModel):
    format: int
    tick: int
    """The tick on screen. The town has thought one further."""
    time: str
    backend: str
    residents: dict[str, dict[str, Any]]
    status: Status
    turn: int | None = None
    dead: list[str] = []
    ending: str | None = None


class Health(BaseModel):
    status: Literal["ok", "degraded"]
    tick: int
    backend: str
    model: str | None
    problem: str | None
    notices: list[str]


def routes(studio: Studio, token: str) -> APIRouter:
    router = APIRouter(tags=["live"])
    viewers: set[WebSocket] = set()

    @router.get("/api/state")
    def state() -> State:
        """Where everyone is, how they are, and the backend."""
        status = studio.status
        return State(**summary.of(studio.room.world(studio.playhead.frame.tick)), backend=status.backend, status=status)

    @router.get("/api/health")
    async def health() -> Health:
        """Degraded, with the true cause, whenever the viewers show a banner."""
        status = studio.status
        return Health(
            status="degraded" if status.banner else "ok",
            tick=studio.playhead.frame.tick,
            backend=status.backend,
            model=status.model,
            problem=status.banner,
            notices=status.notices,
        )

    @router.websocket("/ws")
    async def watch(socket: WebSocket) -> None:
        controls = may_control(socket, token)
        # Browsers let any page open a socket anywhere, so a foreign one could otherwise read the town.
        if len(viewers) >= MAX_VIEWERS or (is_foreign(socket) and not controls):
            await socket.close()
            return
        viewers.add(socket)
        try:
            await socket.accept()
            await socket.send_json({"type": "hello", "controls": controls, "page_url": studio.page_url})
            sending = asyncio.create_task(_keep_sending(socket, studio))
            listening = asyncio.create_task(_until_closed(socket))
            await asyncio.wait((sending, listening), return_when=asyncio.FIRST_COMPLETED)
            sending.cancel()
            listening.cancel()
        finally:
            viewers.discard(socket)

    return router


class Feed:
    """What one client has not yet been sent. Nothing queues up: a slow one just gets the newest."""

    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._atlas, self._device_line = "", 0
        self._playhead: Playhead | None = None
        self._status: Status | None = None
        self._last_event = 0

    def news(self) -> Iterator[str]:
        studio, last = self._studio, self._playhead
        if studio.atlas.key != self._atlas:
            self._atlas = studio.atlas.key
            yield _message("atlas", key=self._atlas)
        if (playhead := studio.playhead) is not last:
            self._playhead, frame = playhead, playhead.frame
            pace = {"progress": playhead.progress, "seconds": playhead.seconds, "paused": playhead.paused}
            yield (
                _message("playhead", **pace) if last and last.frame is frame else _message("frame", frame=frame, **pace)
            )
            if last and (frame.edition or frame.tick > last.frame.tick + 1):
                # At speed, the frame that brought the paper may have been one of those skipped.
                for paper in studio.room.editions(frame.tick, last=1):
                    if paper.tick > last.frame.tick:
                        yield _message("chronicle", edition=paper)
        if (status := studio.status) != self._status:
            self._status = status
            yield _message("status", status=status)
        yield from self._bulletins(last, playhead)
        for number, line in studio.device_lines(self._device_line):
            self._device_line = number
            yield _message("device", line=line)

    def _bulletins(self, last: Playhead | None, playhead: Playhead) -> Iterator[str]:
        """Unlike frames, these are not skipped at speed."""
        frame, progress, due = playhead.frame, playhead.progress, []
        if last and last.frame.tick < frame.tick:
            skipped = (max(last.frame.tick + 1, frame.tick - MOST_TICKS_CAUGHT_UP), frame.tick - 1)
            due = last.frame.bulletins + (self._studio.room.bulletins(*skipped) if skipped[0] <= skipped[1] else [])
        for bulletin in (*due, *(bulletin for bulletin in frame.bulletins if bulletin.at <= progress)):
            if bulletin.event.id > self._last_event:
                self._last_event = bulletin.event.id
                yield _message(bulletin.type, text=bulletin.event.text, event=bulletin.event)


def _message(kind: str, **fields: Any) -> str:
    return to_json({"type": kind, **fields}).decode()


async def _keep_sending(socket: WebSocket, studio: Studio) -> None:
    feed = Feed(studio)
    with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):
        while True:
            for message in feed.news():
                await asyncio.wait_for(socket.send_text(message), STALLED_SECONDS)
            await asyncio.sleep(LOOK_SECONDS)


async def _until_closed(socket: WebSocket) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass
