"""The story so far: past frames, the feed, the chats, the threads and the Chronicle."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from engine.director.script import script
from engine.errors import TownError
from engine.state.clock import Clock
from engine.state.events import Logged
from engine.state.show import Edition, Item, Thread
from engine.store.director_store import DirectorStore
from viewer.stage.frame import Frame
from viewer.stage.studio import Studio
from viewer.web.reading import AtTick, Id, shown

Limit = Annotated[int, Query(ge=1, le=300)]
Day = Annotated[int | None, Query(ge=1, le=10**9)]


class About(BaseModel):
    name: str
    clock: Clock
    chats: dict[str, list[str]]
    first_tick: int
    """The first that has not been pruned."""


class Plot(BaseModel):
    thread: Thread
    beats: list[Logged]


def routes(studio: Studio) -> APIRouter:
    router, room = APIRouter(prefix="/api", tags=["story"], responses={404: {"description": "Unknown"}}), studio.room

    @router.get("/town")
    def about() -> About:
        """The town's name, its clock, and its group chats with their members."""
        with room.archive() as archive:
            town = room.town
            return About(name=town.config.name, clock=archive.clock, chats=town.chats, first_tick=archive.first_tick)

    @router.get("/frame/{tick}")
    def frame(tick: Id) -> Frame:
        """A past tick as it was shown, with its shot, cue and narration. The town is not disturbed."""
        if tick > shown(studio, None):
            raise TownError(f"Tick {tick} has not been shown yet.")
        return room.frame(tick)

    @router.get("/feed")
    def feed(tick: AtTick = None, limit: Limit = 60, chat: str | None = None, who: str | None = None) -> list[Logged]:
        """The latest events worth telling, up to a tick: all, one resident's, or one group chat's messages."""
        told = {kind.partition(".")[0] for kind, moment in script().moments.items() if moment.in_feed} | {
            "promised",
            "took_offence",
        }
        told |= {"decided"} if who else set()
        key = f"channel:chat:{chat}" if chat else f"who:{room.town.require(who)}" if who else None
        until = shown(studio, tick)
        with room.archive() as archive:
            events = archive.events(key=key, types=sorted(told), ticks=(0, until), last=limit)
            return [event for event in events if event.witnesses]

    @router.get("/threads")
    def threads(tick: AtTick = None, limit: Limit = 40) -> list[Thread]:
        """Every open plot thread, and then the latest that were closed."""
        return room.threads(shown(studio, tick), limit)

    @router.get("/threads/{thread}")
    def plot(thread: Id, tick: AtTick = None) -> Plot:
        """A thread, with the event of each beat."""
        with room.archive() as archive:
            if not (found := DirectorStore(archive).thread(thread)):
                raise TownError(f"There is no thread {thread}.")
            found = room.as_it_stood(found, shown(studio, tick))
            return Plot(thread=found, beats=[archive.event(beat) for beat in found.beats])

    @router.get("/chronicle")
    def chronicle(day: Day = None, tick: AtTick = None, limit: Limit = 2) -> list[Edition]:
        """Issues of the Chronicle, the newest first: the latest, or one day's."""
        return room.editions(shown(studio, tick), day=day, last=limit)

    @router.get("/recap")
    def recap(since: Annotated[int, Query(ge=0, le=2**62)] = 0) -> list[Item]:
        """The "previously on" for someone who last saw tick `since`."""
        return room.recap(since, shown(studio, None))

    return router
