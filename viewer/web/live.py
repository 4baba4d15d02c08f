"""The town as it is now: /api/state, /api/health and the WebSocket."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import islice
from typing import Any, Literal

from fastapi import APIRouter, FastAPI, WebSocket, WebSocketDisconnect
from pydantic import BaseModel

from engine.llm.guards.health import ModelHealth
from engine.store.history import state_file
from viewer.stage.studio import Status, Studio
from viewer.web.access import is_foreign, may_control
from viewer.web.audience import Audience, Viewer
from viewer.web.connections import Connections
from viewer.web.feed import Feed, StudioWatcher
from viewer.web.pacing import Pacer

DESCRIPTION = """The WebSocket `/ws` sends JSON objects, each with a `type`, and reads nothing:

- `hello`: `controls`, whether this client may use them, and `page_url`.
- `atlas`: `key`, whenever the art changes.
- `frame`: `frame` (the schema `Frame`, with the shot, cue, narration, threads and headlines), and the fields of
  `playhead`. A client that falls behind gets the newest, and can fetch the rest from `/api/frame/{tick}`.
- `playhead`: `progress` from 0 to 1, `seconds` for the whole frame, and `paused`.
- `status`: `status` (the schema `Status`).
- `chronicle`: `edition` (the schema `Edition`), as one comes out.
- `device`: `line`, of the desk device's protocol.
- `turn_start`, `action_complete`, `negotiation_round`, `death`, `game_over` and the other events that
  docs/reference/api.md lists: `text`, and the whole `event`. Each is sent once, in order, as the picture reaches it.
"""
MESSAGES_BETWEEN_PINGS = 4


class State(BaseModel):
    format: int
    tick: int
    """The tick on screen. The engine may have computed later ones."""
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
    ahead: int
    """The number of ticks that have been computed and not yet shown."""
    backend: str
    model: str | None
    problem: str | None
    replies: ModelHealth | None
    notices: list[str]


def routes(studio: Studio, token: str, connections: Connections) -> APIRouter:
    audience, watcher = Audience(connections.limits.viewers), StudioWatcher(studio)

    @asynccontextmanager
    async def looking(app: FastAPI) -> AsyncIterator[None]:
        task = asyncio.create_task(watcher.keep_looking())
        yield
        task.cancel()

    router = APIRouter(tags=["live"], lifespan=looking)

    @router.get("/api/state")
    def state() -> State:
        """Where everyone is, how they are, and the backend."""
        status = studio.status
        return State(
            **state_file.of(studio.room.world(studio.playhead.frame.tick)), backend=status.backend, status=status
        )

    @router.get("/api/health")
    async def health() -> Health:
        """Whether the town is healthy. It is degraded, with the cause, whenever the viewers show a banner."""
        status = studio.status
        return Health(
            status="degraded" if status.banner else "ok",
            tick=studio.playhead.frame.tick,
            ahead=studio.ticks_ahead,
            backend=status.backend,
            model=status.model,
            problem=status.banner,
            replies=status.health,
            notices=status.notices,
        )

    @router.websocket("/ws")
    async def watch(socket: WebSocket) -> None:
        controls = may_control(socket, token)
        viewer = Viewer(socket.client.host if socket.client else "", controls)
        connection = connections.of(socket.scope)
        pacer = connection.pacer if connection else None
        # Browsers let any page open a socket anywhere, so a foreign one could otherwise read the town.
        if not pacer or (is_foreign(socket) and not controls) or not audience.admit(viewer):
            await socket.close()
            return
        try:
            await socket.accept()
            await socket.send_json({"type": "hello", "controls": controls, "page_url": studio.page_url})
            endings = (_keep_sending(socket, watcher, pacer), _until_closed(socket), viewer.displaced.wait())
            _, others = await asyncio.wait([*map(asyncio.create_task, endings)], return_when=asyncio.FIRST_COMPLETED)
            for task in others:
                task.cancel()
        finally:
            audience.leave(viewer)

    return router


async def _keep_sending(socket: WebSocket, watcher: StudioWatcher, pacer: Pacer) -> None:
    """Sends a few messages, waits until they have been read, and then looks again at how things stand."""
    feed, now = Feed(), watcher.look()
    with suppress(WebSocketDisconnect, RuntimeError):
        while True:
            messages = [*feed.state(now)]
            messages += islice(feed.backlog(now), max(1, MESSAGES_BETWEEN_PINGS - len(messages)))
            for message in messages:
                await socket.send_text(message)
            if messages:
                await pacer.until_read()
            now = await watcher.newest(now, waits=not messages)


async def _until_closed(socket: WebSocket) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass
