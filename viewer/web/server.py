"""Puts the routes together, and serves them from a thread."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from mimetypes import add_type

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from engine.errors import TownError
from viewer.stage.studio import Studio
from viewer.web import controls, live, meetings, page, reading, story
from viewer.web.access import Guard
from viewer.web.listener import Listener

MAX_CONNECTIONS = 1000
MAX_SOCKET_MESSAGE_BYTES = 4096


def application(studio: Studio, room: meetings.MeetingRoom, token: str) -> FastAPI:
    # FastAPI's own documentation pages load scripts from the internet. /openapi.json is served.
    app = FastAPI(title="Mohalla", version="1", description=live.DESCRIPTION, docs_url=None, redoc_url=None)
    app.add_middleware(Guard)
    for router in (page.routes(studio), live.routes(studio, token), reading.routes(studio), story.routes(studio)):
        app.include_router(router)
    app.include_router(controls.routes(studio, token))
    app.include_router(meetings.routes(room, token))
    # Windows can have .js registered as plain text, which browsers refuse for a module.
    add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=page.STATIC))

    @app.exception_handler(TownError)
    async def not_found(request: Request, error: TownError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 404)

    return app


@contextmanager
def serve(studio: Studio, room: meetings.MeetingRoom, listener: Listener) -> Iterator[None]:
    _allow_enough_files()
    config = uvicorn.Config(
        application(studio, room, listener.token),
        log_level="critical",
        # A forwarded address must not be able to pass for this machine.
        proxy_headers=False,
        limit_concurrency=MAX_CONNECTIONS,
        ws_max_size=MAX_SOCKET_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener.socket],), name="web", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join(5)


def _allow_enough_files() -> None:
    """Each connection is one. Under the usual limit of 256 or 1,024, a crowd could leave none for the diaries."""
    if sys.platform != "win32":
        import resource

        (soft, hard), wanted = resource.getrlimit(resource.RLIMIT_NOFILE), 4 * MAX_CONNECTIONS
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
