"""Residents, their diaries and their ties, and the receipts for what they did."""

from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel

from engine.lab import receipts
from engine.lab.why import Why, explain
from engine.rules.society.ties import tie_key
from engine.state.events import Logged
from viewer.stage.room import DiaryEntry, Dossier
from viewer.stage.studio import Studio

Id = Annotated[int, Path(ge=0, le=2**62)]
AtTick = Annotated[int | None, Query(ge=0, le=2**62, description="By default, the tick on screen.")]
MOST_RECEIPTS = 100


class Diary(BaseModel):
    name: str
    total: int
    """Entries that match."""
    entries: list[DiaryEntry]
    """The newest first."""


def shown(studio: Studio, tick: int | None) -> int:
    """The town is a tick ahead of the picture, and nothing is given away before it is shown."""
    on_screen = studio.playhead.frame.tick
    return on_screen if tick is None else min(tick, on_screen)


def routes(studio: Studio) -> APIRouter:
    router, room = (
        APIRouter(prefix="/api", tags=["residents"], responses={404: {"description": "Unknown"}}),
        studio.room,
    )

    @router.get("/agent/{name}")
    def resident(name: str, tick: AtTick = None) -> Dossier:
        """Needs, money, soul, goals, memory, ties and beliefs."""
        return room.dossier(room.town.require(name), shown(studio, tick))

    @router.get("/agent/{name}/diary")
    def diary(
        name: str,
        q: Annotated[str, Query(max_length=200, description="Only entries with all of these words.")] = "",
        offset: Annotated[int, Query(ge=0)] = 0,
        limit: Annotated[int, Query(ge=1, le=500)] = 50,
    ) -> Diary:
        """A page of the diary, as the file now stands."""
        resident = room.town.require(name)
        page = room.diaries.page(resident, search=q, offset=offset, limit=limit)
        return Diary(name=room.town.souls[resident].name, total=page.total, entries=[*map(DiaryEntry.of, page.entries)])

    @router.get("/ties")
    def ties(tick: AtTick = None) -> list[receipts.Relationship]:
        """Every directed relationship."""
        world = room.world(shown(studio, tick))
        return [tie for resident in sorted(world.residents) for tie in receipts.relationships(world, resident)]

    @router.get("/ties/{name}/{other}")
    def tie(name: str, other: str, tick: AtTick = None) -> list[Logged]:
        """The latest events behind how one resident stands towards another."""
        key = tie_key(room.town.require(name), room.town.require(other))
        with room.archive() as archive:
            return list(archive.events(key=key, ticks=(0, shown(studio, tick)), last=MOST_RECEIPTS))

    @router.get("/rumours")
    def rumours(tick: AtTick = None) -> list[receipts.Rumour]:
        """What is going round, the newest first."""
        world = room.world(shown(studio, tick))
        with room.archive() as archive:
            return [receipts.rumour(archive, world, fact) for fact in sorted(world.facts, reverse=True)[:MOST_RECEIPTS]]

    @router.get("/rumours/{fact}")
    def rumour(fact: Id, tick: AtTick = None) -> receipts.Rumour:
        """A rumour's family tree, with each retelling's words."""
        with room.archive() as archive:
            return receipts.rumour(archive, room.world(shown(studio, tick)), fact)

    @router.get("/why/{event}")
    def why(event: Id) -> Why:
        """An event's causes, trigger, exact context, menu and raw reply."""
        with room.archive() as archive:
            return explain(archive, event)

    return router
