"""Exports a history as tidy tables. Rows are made one at a time, so memory does not grow with the town's age.

People's scripts depend on the columns: add one at the end, and rename none.
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from engine.errors import TownError, suggestion
from engine.lab import network
from engine.state.basics.clock import MINUTES_A_DAY
from engine.state.records import Reply
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.store.history.database import explained
from engine.store.history.packing import to_json, unpack
from engine.store.text_files import csv_files

GRAPH_FILE = "ties.graphml"
Row = dict[str, Any]
Reader = Callable[[Archive], Iterator[Row]]
TABLES: dict[str, tuple[list[str], Reader]] = {}


def table(columns: str) -> Callable[[Reader], Reader]:
    """Registers a function as the table of that name. Keys of its rows that are not `columns` are left out."""

    def register(read: Reader) -> Reader:
        TABLES[read.__name__] = columns.split(), read
        return read

    return register


@table("id tick day time type actor to place by turn witnesses causes text details")
def events(archive: Archive) -> Iterator[Row]:
    for event in archive.events():
        to, by = event.get("to") or event.get("toward"), event.get("by")
        yield {
            **vars(event),
            **_when(archive, event.tick),
            "to": to if isinstance(to, str) else None,
            "by": by if by in ("model", "instinct", "habit", "outside") else None,
            "witnesses": ";".join(event.witnesses),
            "causes": ";".join(map(str, event.causes)),
            "details": to_json(event.model_extra or {}),
        }


@table(
    "day tick resident name place coins arrears hunger energy mood beliefs grudges home job wage owns offices ambitions"
)
def residents(archive: Archive) -> Iterator[Row]:
    for world in _day_ends(archive):
        yield from (_when(archive, world.tick) | resident_row(world, who) for who in sorted(world.residents))


def resident_row(world: WorldState, who: str) -> Row:
    me = world.residents[who]
    return vars(me) | {
        "resident": who,
        **{level: float(getattr(me, level)) for level in ("hunger", "energy", "mood")},
        "beliefs": len(me.beliefs),
        "grudges": sum(tie.grudge is not None for tie in me.ties.values()),
        "home": me.home or None,
        "wage": me.wage if me.job else 0,
        "owns": ";".join(place for place in sorted(world.places) if who in world.owners(place)),
        "offices": ";".join(name for name, office in sorted(world.offices.items()) if office.holder == who),
        "ambitions": len(world.ambitions_of(who)),
    }


@table("day tick resident toward trust warmth grudge overdue bond")
def ties(archive: Archive) -> Iterator[Row]:
    for world in _day_ends(archive):
        for who, state in sorted(world.residents.items()):
            for other, tie in sorted(state.ties.items()):
                yield _when(archive, world.tick) | {
                    "resident": who,
                    "toward": other,
                    "trust": float(tie.trust),
                    "warmth": float(tie.warmth),
                    "grudge": tie.grudge.over if tie.grudge else None,
                    "overdue": tie.overdue,
                    "bond": world.bond(who, other),
                }


@table("event tick day time resident fact kind about source hops true claim")
def beliefs(archive: Archive) -> Iterator[Row]:
    for learned in archive.events(types=["learned"]):
        yield dict(learned) | _when(archive, learned.tick) | {"event": learned.id, "resident": learned.actor}


@table(
    "ambition resident kind want stake other place began_tick began_day deadline_tick steps steps_done outcome "
    "ended_tick ended_day ended_event"
)
def ambitions(archive: Archive) -> Iterator[Row]:
    for began in archive.events(types=["ambition_began"]):
        course = list(archive.events(key=f"ambition:{began.id}"))
        ended = next((event for event in course if event.type == "ambition_ended"), None)
        yield dict(began) | {
            "ambition": began.id,
            "resident": began.actor,
            **{role: began.get("cast").get(role) for role in ("other", "place")},
            "began_tick": began.tick,
            "began_day": archive.clock.at(began.tick).day,
            "deadline_tick": began.get("deadline"),
            "steps": len(began.get("steps")),
            "steps_done": sum(event.type == "ambition_advanced" for event in course),
            "outcome": ended.get("outcome") if ended else "open",
            "ended_tick": ended.tick if ended else None,
            "ended_day": archive.clock.at(ended.tick).day if ended else None,
            "ended_event": ended.id if ended else None,
        }


@table(
    "key tick day time turn resident kind backend model prompt_tokens cached_tokens completion_tokens cost seconds "
    "reused invalid"
)
def calls(archive: Archive) -> Iterator[Row]:
    query = """
        SELECT replies.key, replies.tick, replies.json, journal.turn, resident,
            CASE WHEN replies.key GLOB 'director.*' THEN 'director' ELSE turns.kind END AS kind,
            json_extract(journal.json, '$.invalid') AS invalid
        FROM replies LEFT JOIN journal ON journal.id = (
            SELECT min(id) FROM journal
            WHERE tick = replies.tick AND kind = 'reply' AND json_extract(json, '$.key') = replies.key
        ) LEFT JOIN turns ON turns.id = journal.turn ORDER BY replies.rowid
    """
    return (vars(Reply.model_validate_json(row["json"])) | row for row in _selected(archive, query))


@table("turn tick day time resident kind by options choice outcome")
def turns(archive: Archive) -> Iterator[Row]:
    query = 'SELECT id AS turn, tick, resident, kind, decider AS "by", body FROM turns ORDER BY id'
    for row in _selected(archive, query):
        record = json.loads(unpack(row["body"]))
        yield record | row | {"options": len(record["menu"])}


def rows(archive: Archive, name: str) -> Iterator[Row]:
    if name not in TABLES:
        raise TownError(f'There is no table "{name}". {suggestion(name, TABLES)}')
    columns, read = TABLES[name]
    return ({column: row.get(column) for column in columns} for row in read(archive))


def write_all(archive: Archive, folder: Path, *, excel: bool = False) -> dict[str, int]:
    """Writes every table and the graph of ties. Returns each file's name, with its number of rows or edges."""
    import networkx

    csv_files.make_folder(folder)
    written = {}
    with archive.held_still():
        for name, (columns, _) in TABLES.items():
            cells = (row.values() for row in rows(archive, name))
            written[f"{name}.csv"] = csv_files.write_csv(folder / f"{name}.csv", columns, cells, excel=excel)
        graph = network.ties(archive.world())
    with csv_files.replacing(folder / GRAPH_FILE) as part:
        networkx.write_graphml(graph, part)
    return written | {GRAPH_FILE: graph.number_of_edges()}


def _when(archive: Archive, tick: int) -> Row:
    then = archive.clock.at(tick)
    return {"tick": tick, "day": then.day, "time": then.time}


def _day_ends(archive: Archive) -> Iterator[WorldState]:
    """The world after the last tick of each day. For the present day, that is the last tick so far."""
    clock, last = archive.clock, archive.tick or 0
    for day in range(clock.at(archive.first_tick or min(1, last)).day, clock.at(last).day + 1):
        yield archive.world(min(last, clock.tick_of(day * MINUTES_A_DAY) - 1))


def _selected(archive: Archive, query: str) -> Iterator[Row]:
    """The rows of a query that selects a `tick`, with that tick's day and time added."""
    with explained():
        cursor = archive.database.execute(query)
        for values in cursor:
            row = {column[0]: value for column, value in zip(cursor.description, values, strict=True)}
            yield row | _when(archive, row["tick"])
