"""Makes episodes and clips for the page. Each is the `export` command in a process of its own, one at a time."""

import asyncio
import os
import re
import secrets
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, FastAPI, HTTPException
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from engine.errors import TownError
from viewer.stage.stories import biography_of
from viewer.stage.studio import Studio
from viewer.web.controls import control_router
from viewer.web.reading import shown

KEPT, STARTS_AN_HOUR, LONGEST_SECONDS, NICENESS = 4, 20, 1800, 4


class Wanted(BaseModel):
    format: Literal["html", "mp4"]
    day: Annotated[int, Field(ge=1, le=10**9)] | None = None
    """The day to export. By default it is the last that has ended."""
    who: Annotated[str, Field(min_length=1, max_length=200)] | None = None
    """A resident whose life is exported instead of a day."""


class Export(BaseModel):
    id: str
    """The id cannot be guessed, so whoever has it may fetch the file."""
    name: str
    status: Literal["making", "ready", "failed"] = "making"
    percent: int = 0
    why: str = ""


class Exports:
    def __init__(self, folder: Path, plugins: Sequence[Path]) -> None:
        self._options = [f"--town={folder.absolute()}", *(f"--plugin={plugin}" for plugin in plugins)]
        self._made: dict[str, Export] = {}
        self._started_at: list[float] = []
        self._making: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def kept(self, app: FastAPI) -> AsyncIterator[None]:
        with tempfile.TemporaryDirectory(prefix="mohalla-exports-", ignore_cleanup_errors=True) as self._scratch:
            yield
            if self._making:
                self._making.cancel()
                await asyncio.wait([self._making])

    def start(self, name: str, options: list[str]) -> Export:
        self._started_at = [then for then in self._started_at if then > time.monotonic() - 3600]
        if self._making and not self._making.done():
            raise HTTPException(429, "Another download is being made. Wait for it to end.")
        if len(self._started_at) >= STARTS_AN_HOUR:
            raise HTTPException(429, f"{STARTS_AN_HOUR} downloads were made in the last hour. Use: mohalla export")
        self._started_at.append(time.monotonic())
        while len(self._made) >= KEPT:
            self.file(self._made.pop(next(iter(self._made)))).unlink(missing_ok=True)
        export = Export(id=secrets.token_hex(16), name=name)
        self._made[export.id], self._making = export, asyncio.create_task(self._make(export, options))
        return export

    def find(self, export: str) -> Export:
        if export not in self._made:
            raise TownError(f"There is no such download. Only the last {KEPT} are kept, so make it again.")
        return self._made[export]

    def file(self, export: Export) -> Path:
        return Path(self._scratch, export.id + Path(export.name).suffix)

    async def _make(self, export: Export, options: list[str]) -> None:
        try:
            async with asyncio.timeout(LONGEST_SECONDS):
                await self._run(export, options)
        except OSError as error:
            export.why = error.strerror or f"It took more than {LONGEST_SECONDS // 60} minutes."
        export.status = "ready" if self.file(export).exists() else "failed"
        export.percent, export.why = (100, "") if export.status == "ready" else (0, export.why or "It was stopped.")

    async def _run(self, export: Export, options: list[str]) -> None:
        command = [sys.executable, "-Pm", "mohalla", "export", str(self.file(export)), *options, *self._options]
        nothing, pipe = asyncio.subprocess.DEVNULL, asyncio.subprocess.PIPE
        env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        process = await asyncio.create_subprocess_exec(*command, stdin=nothing, stdout=nothing, stderr=pipe, env=env)
        try:
            if sys.platform != "win32":
                os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
            assert process.stderr
            async for row in process.stderr:
                if drawn := re.fullmatch(r"Drawing: (\d+)%", text := row.decode(errors="replace").strip()):
                    export.percent = int(drawn[1])
                else:
                    export.why = text or export.why
            await process.wait()
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


def routes(studio: Studio, token: str) -> APIRouter:
    exports = Exports(studio.room.root, studio.plugins)
    router = APIRouter(prefix="/api/exports", lifespan=exports.kept, responses={404: {"description": "Unknown"}})
    controls = control_router("/api", "exports", token)

    @controls.post("/exports", status_code=202)
    async def begin(wanted: Wanted) -> Export:
        """Begin to make a page or a clip, of a day or of a life."""
        if wanted.who:
            life = await asyncio.to_thread(biography_of, studio.room, wanted.who, shown(studio, None))
            subject, option = life.name, f"--who={life.id}"
        else:
            day = wanted.day or max(1, studio.room.clock.at(shown(studio, None)).day - 1)
            subject, option = f"day {day}", f"--day={day}"
        name = re.sub(r"\W+", "-", f"{studio.room.town.config.name} {subject}").strip("-").lower()
        return exports.start(f"{name}.{wanted.format}", [option])

    @router.get("/{export}", tags=["exports"])
    async def progress(export: str) -> Export:
        """Report how far an export has got, or why it failed."""
        return exports.find(export)

    @router.get("/{export}/file", tags=["exports"], response_class=FileResponse)
    async def file(export: str) -> FileResponse:
        """Download an export's file, once it is ready."""
        if (found := exports.find(export)).status != "ready":
            raise TownError("That download is not ready.")
        return FileResponse(exports.file(found), filename=found.name)

    both = APIRouter()
    both.include_router(controls)
    both.include_router(router)
    return both
