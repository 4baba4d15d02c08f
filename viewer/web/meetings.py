"""Meetings: anyone may follow them, and calling or steering one is a control."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import Annotated, Literal, Protocol

from fastapi import APIRouter, HTTPException, Query, Request
from pydantic import BaseModel, Field

from engine.errors import TownError
from engine.llm.settings import Provider
from engine.meeting.minutes import Minutes, Sitting
from engine.state.meeting import MAX_MEMBERS, MAX_TURNS, Agenda
from engine.store.text_files import textfile
from engine.text import printable
from viewer.stage.studio import Studio
from viewer.web.controls import control_router

_NOTHING_ON = Sitting(busy=False, meeting=None, progress=0, note="", thinking=[], previews={})


class MeetingRoom(Protocol):
    @property
    def sitting(self) -> Sitting: ...
    def all(self, most: int) -> list[Minutes]: ...
    def read(self, meeting: str, until: int) -> Minutes: ...
    def call(self, agenda: Agenda, team_size: int | None, provider: Provider | None) -> Future[Minutes]: ...
    def resume(self, meeting: str, more_turns: int, provider: Provider | None) -> Future[Minutes]: ...
    def bring_in(self, text: str, file: str) -> Future[Minutes]: ...
    def interrupt(self, action: Literal["stop", "cancel"]) -> Future[bool]: ...


class Call(BaseModel):
    agenda: Agenda
    team_size: Annotated[int, Field(ge=2, le=MAX_MEMBERS)] | None = None
    """Plans a fresh team of this size, in place of residents."""
    provider: Provider | None = None
    """The provider for this meeting alone, in place of the town's backend."""


class MoreTurns(BaseModel):
    turns: Annotated[int, Field(ge=1, le=MAX_TURNS)] = 6
    provider: Provider | None = None
    """The provider to go on with. By default it is the one chosen for the meeting, or else the town's backend."""


class Listed(BaseModel):
    id: str
    time: str
    goal: str
    messages: int
    ended: bool


def routes(studio: Studio, room: MeetingRoom, token: str) -> APIRouter:
    router = APIRouter(prefix="/api/meetings", tags=["meetings"], responses={404: {"description": "Unknown"}})
    controls = control_router("/api/meetings", "meetings", token)

    def is_shown(meeting: str) -> bool:
        """Whether viewers may see a meeting. The calendar may have opened it in a tick that has not been shown yet."""
        venue, _, event = meeting.partition("-")
        with studio.room.archive() as archive:
            return venue != "town" or int(event) <= archive.last_event(studio.playhead.frame.tick)

    def sitting() -> Sitting:
        now = room.sitting
        if not now.meeting or is_shown(now.meeting):
            return now
        return _NOTHING_ON

    def started(start: Callable[[], object]) -> Sitting:
        try:
            start()
        except TownError as refusal:
            raise HTTPException(409, printable(str(refusal))) from refusal
        return sitting()

    @router.get("")
    def saved(limit: Annotated[int, Query(ge=1, le=10_000)] = 100) -> list[Listed]:
        """The residents' meetings, and then those of fresh teams: the latest `limit` of each."""
        return [
            Listed(id=one.id, time=one.time, goal=one.settings.goal, messages=len(one.history), ended=bool(one.summary))
            for one in room.all(limit)
            if is_shown(one.id)
        ]

    @router.get("/now")
    def now() -> Sitting:
        """The current meeting, who is thinking, and their words so far."""
        return sitting()

    @router.get("/{meeting}")
    def minutes(meeting: str) -> Minutes:
        """A meeting's settings, plan, history, summary and vote. This is also the export."""
        found = room.read(meeting, studio.playhead.told_tick)
        if not is_shown(found.id):
            raise TownError(f'There is no meeting "{meeting}".')
        return found

    @controls.post("")
    async def call(wanted: Call) -> Sitting:
        """Call a meeting. It begins when the picture has caught up, and holds the clock."""
        return started(lambda: room.call(wanted.agenda, wanted.team_size, wanted.provider))

    @controls.post("/import")
    async def bring_in(request: Request) -> Sitting:
        """Import a meeting. The body is an exported file, of at most 1 MB."""
        body = await request.body()
        return started(lambda: room.bring_in(textfile.decode(body).text, "The file"))

    @controls.post("/now/{action}")
    async def interrupt(action: Literal["stop", "cancel"]) -> Sitting:
        """`stop` sums the meeting up at once. `cancel` drops the reply, or the summary, that is being written."""
        if not await asyncio.wrap_future(room.interrupt(action)):
            raise HTTPException(409, f"There is nothing to {action} just now.")
        return sitting()

    @controls.post("/{meeting}/resume")
    async def resume(meeting: str, more: MoreTurns | None = None) -> Sitting:
        """Go on with a meeting that was cut off, or open one that has ended for more turns."""
        wanted = more or MoreTurns()
        return started(lambda: room.resume(meeting, wanted.turns, wanted.provider))

    both = APIRouter()
    both.include_router(router)
    both.include_router(controls)
    return both
