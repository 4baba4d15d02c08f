"""A history as tidy tables. Rows are made one at a time, so memory does not grow with the town's age."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from engine.errors import TownError, suggestion
from engine.lab import network
from engine.lab.table_rows import AmbitionRow, BeliefRow, CallRow, EventRow, ResidentRow, TieRow, TurnRow
from engine.state.basics.clock import MINUTES_A_DAY
from engine.state.records import Reply
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.store.history.database import explained
from engine.store.history.packing import to_json, unpack
from engine.store.text_files import csv_files

GRAPH_FILE = "ties.graphml"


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
            by if by in ("model", "instinct", "habit", "outside") else None,
            event.turn,
            ";".join(event.witnesses),
            ";".join(map(str, event.causes)),
            event.text,
            to_json(own),
        )


def resident_row(world: WorldState, who: str) -> ResidentRow:
    me = world.residents[who]
    return ResidentRow(
        day=world.now.day,
        tick=world.tick,
        resident=who,
        **{field: getattr(me, field) for field in ("name", "place", "coins", "arrears", "job")},
        hunger=float(me.hunger),
        energy=float(me.energy),
        mood=float(me.mood),
        beliefs=len(me.beliefs),
        grudges=sum(tie.grudge is not None for tie in me.ties.values()),
        home=me.home or None,
        wage=me.wage if me.job else 0,
        owns=";".join(place for place in sorted(world.places) if who in world.owners(place)),
        offices=";".join(name for name, office in sorted(world.offices.items()) if office.holder == who),
        ambitions=len(world.ambitions_of(who)),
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
                    world.now.day,
                    world.tick,
                    who,
                    other,
                    float(tie.trust),
                    float(tie.warmth),
                    grudge,
                    tie.overdue,
                    world.bond(who, other),
                )


def beliefs(archive: Archive) -> Iterator[BeliefRow]:
    fields = ("actor", "fact", "kind", "about", "source", "hops", "true", "claim")
    for learned in archive.events(types=["learned"]):
        yield BeliefRow(learned.id, *_when(archive, learned.tick), *map(learned.get, fields))


def ambitions(archive: Archive) -> Iterator[AmbitionRow]:
    for began in archive.events(types=["ambition_began"]):
        course = list(archive.events(key=f"ambition:{began.id}"))
        ended = next((event for event in course if event.type == "ambition_ended"), None)
        yield AmbitionRow(
            ambition=began.id,
            resident=began.get("actor"),
            **{field: began.get(field) for field in ("kind", "want", "stake")},
            **{role: began.get("cast").get(role) for role in ("other", "place")},
            began_tick=began.tick,
            began_day=archive.clock.at(began.tick).day,
            deadline_tick=began.get("deadline"),
            steps=len(began.get("steps")),
            steps_done=sum(event.type == "ambition_advanced" for event in course),
            outcome=ended.get("outcome") if ended else "open",
            ended_tick=ended.tick if ended else None,
            ended_day=archive.clock.at(ended.tick).day if ended else None,
            ended_event=ended.id if ended else None,
        )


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
    "ambitions": (AmbitionRow._fields, ambitions),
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

    csv_files.make_folder(folder)
    archive.rows("BEGIN")  # One view of a town that may be running.
    try:
        written = {
            f"{name}.csv": csv_files.write_csv(folder / f"{name}.csv", columns, read(archive), excel=excel)
            for name, (columns, read) in TABLES.items()
        }
        graph = network.ties(archive.world())
    finally:
        archive.rows("ROLLBACK")
    with csv_files.replacing(folder / GRAPH_FILE) as part:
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
