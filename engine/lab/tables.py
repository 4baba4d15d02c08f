"""A history as tidy tables. Rows are made one at a time, so memory does not grow with the town's age.

A table's columns are the fields of its row. People's scripts depend on them: add one at the end, and rename none.
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import TownError, suggestion
from engine.lab import network
from engine.state.clock import MINUTES_A_DAY
from engine.state.records import Reply
from engine.state.world import WorldState
from engine.store import sheets
from engine.store.archive import Archive
from engine.store.database import explained
from engine.store.packing import to_json, unpack

GRAPH_FILE = "ties.graphml"


class EventRow(NamedTuple):
    id: int
    tick: int
    day: int
    time: str
    type: str
    actor: str | None
    to: str | None
    place: str | None
    by: str | None
    turn: int | None
    witnesses: str
    causes: str
    text: str
    details: str


class ResidentRow(NamedTuple):
    day: int
    tick: int
    resident: str
    name: str
    place: str
    coins: float
    arrears: float
    hunger: float
    energy: float
    mood: float
    beliefs: int
    grudges: int


class TieRow(NamedTuple):
    day: int
    tick: int
    resident: str
    toward: str
    trust: float
    warmth: float
    grudge: str | None
    overdue: float


class BeliefRow(NamedTuple):
    event: int
    tick: int
    day: int
    time: str
    resident: str
    fact: int
    kind: str
    about: str | None
    source: str | None
    hops: int
    true: bool
    claim: str


class CallRow(NamedTuple):
    key: str
    tick: int
    day: int
    time: str
    turn: int | None
    resident: str | None
    kind: str | None
    backend: str
    model: str
    prompt_tokens: int
    cached_tokens: int
    completion_tokens: int
    cost: float
    seconds: float
    reused: bool
    invalid: str | None


class TurnRow(NamedTuple):
    turn: int
    tick: int
    day: int
    time: str
    resident: str
    kind: str
    by: str
    options: int
    choice: str | None
    outcome: str


def events(archive: Archive) -> Iterator[EventRow]:
    for event in archive.events():
        own = dict(event.model_extra or {})
        to, by = own.get("to") or own.get("toward"), own.get("by")
        yield EventRow(
            event.id,
            *_when(archive, event.tick),
            event.type,
            event.actor,
            to if isinstance(to, str) else None,
            event.place,
            by if by in ("model", "instinct", "habit") else None,
            event.turn,
            ";".join(event.witnesses),
            ";".join(map(str, event.causes)),
            event.text,
            to_json(own),
        )


def resident_row(world: WorldState, who: str) -> ResidentRow:
    me = world.residents[who]
    grudges = sum(tie.grudge is not None for tie in me.ties.values())
    levels = float(me.hunger), float(me.energy), float(me.mood)
    return ResidentRow(
        world.now.day, world.tick, who, me.name, me.place, me.coins, me.arrears, *levels, len(me.beliefs), grudges
    )


def residents(archive: Archive) -> Iterator[ResidentRow]:
    for world in _day_ends(archive):
        yield from (resident_row(world, who) for who in sorted(world.residents))


def ties(archive: Archive) -> Iterator[TieRow]:
    for world in _day_ends(archive):
        for who, state in sorted(world.residents.items()):
            for other, tie in sorted(state.ties.items()):
                grudge = tie.grudge.over if tie.grudge else None
                yield TieRow(
                    world.now.day, world.tick, who, other, float(tie.trust), float(tie.warmth), grudge, tie.overdue
                )


def beliefs(archive: Archive) -> Iterator[BeliefRow]:
    fields = ("actor", "fact", "kind", "about", "source", "hops", "true", "claim")
    for learned in archive.events(types=["learned"]):
        yield BeliefRow(learned.id, *_when(archive, learned.tick), *map(learned.get, fields))


def calls(archive: Archive) -> Iterator[CallRow]:
    query = """
        SELECT replies.key, replies.tick, replies.json, journal.turn, resident, turns.kind,
            json_extract(journal.json, '$.invalid')
        FROM replies LEFT JOIN journal ON journal.id = (
            SELECT min(id) FROM journal
            WHERE tick = replies.tick AND kind = 'reply' AND json_extract(json, '$.key') = replies.key
        ) LEFT JOIN turns ON turns.id = journal.turn ORDER BY replies.rowid
    """
    for key, tick, text, turn, resident, kind, invalid in _streamed(archive, query):
        reply = Reply.model_validate_json(text)
        yield CallRow(
            key,
            *_when(archive, tick),
            turn,
            resident,
            "director" if key.startswith("director.") else kind,
            reply.backend,
            reply.model,
            reply.prompt_tokens,
            reply.cached_tokens,
            reply.completion_tokens,
            reply.cost,
            reply.seconds,
            reply.reused,
            invalid,
        )


def turns(archive: Archive) -> Iterator[TurnRow]:
    query = "SELECT id, tick, resident, kind, decider, body FROM turns ORDER BY id"
    for turn, tick, resident, kind, by, body in _streamed(archive, query):
        record = json.loads(unpack(body))
        yield TurnRow(
            turn, *_when(archive, tick), resident, kind, by, len(record["menu"]), record["choice"], record["outcome"]
        )


TABLES: dict[str, tuple[tuple[str, ...], Callable[[Archive], Iterator[tuple[Any, ...]]]]] = {
    "events": (EventRow._fields, events),
    "residents": (ResidentRow._fields, residents),
    "ties": (TieRow._fields, ties),
    "beliefs": (BeliefRow._fields, beliefs),
    "calls": (CallRow._fields, calls),
    "turns": (TurnRow._fields, turns),
}


def rows(archive: Archive, table: str) -> Iterator[dict[str, Any]]:
    if table not in TABLES:
        raise TownError(f'There is no table "{table}". {suggestion(table, TABLES)}')
    columns, read = TABLES[table]
    return (dict(zip(columns, row, strict=True)) for row in read(archive))


def write_all(archive: Archive, folder: Path, *, excel: bool = False) -> dict[str, int]:
    """Returns each file's name, with its number of rows or edges."""
    import networkx

    sheets.make_folder(folder)
    archive.rows("BEGIN")  # One view of a town that may be running.
    try:
        written = {
            f"{name}.csv": sheets.write_csv(folder / f"{name}.csv", columns, read(archive), excel=excel)
            for name, (columns, read) in TABLES.items()
        }
        graph = network.ties(archive.world())
    finally:
        archive.rows("ROLLBACK")
    with sheets.replacing(folder / GRAPH_FILE) as part:
        networkx.write_graphml(graph, part)
    return written | {GRAPH_FILE: graph.number_of_edges()}


def _when(archive: Archive, tick: int) -> tuple[int, int, str]:
    then = archive.clock.at(tick)
    return tick, then.day, then.time


def _day_ends(archive: Archive) -> Iterator[WorldState]:
    """After the last tick of each day, or the last so far."""
    clock, last = archive.clock, archive.tick or 0
    for day in range(clock.at(archive.first_tick or min(1, last)).day, clock.at(last).day + 1):
        yield archive.world(min(last, clock.tick_of(day * MINUTES_A_DAY) - 1))


def _streamed(archive: Archive, query: str) -> Iterator[Any]:
    with explained():
        yield from archive.database.execute(query)
