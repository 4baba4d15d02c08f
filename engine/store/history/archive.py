"""Reads a town's history. Any number of these may be open beside the one writer."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, takewhile
from pathlib import Path
from typing import Any, NamedTuple, Self

from engine.errors import TownError
from engine.state.basics.clock import Clock
from engine.state.events import Logged
from engine.state.records import Omission, Reply, TurnRecord
from engine.state.world import WorldState
from engine.store.authored.folder import TownFolder
from engine.store.history import snapshot
from engine.store.history.database import explained, open_for_reading
from engine.store.history.packing import EVENT, event_json, unpack, unpack_json

LARGEST_ID = 2**63 - 1
_FIRST_FROM_TICK = "SELECT id FROM events WHERE tick >= ? ORDER BY tick, id LIMIT 1"
_ONE_EVENT = f"SELECT {EVENT} FROM events WHERE id = ?"
_LAST_BY_TICK = "SELECT id FROM events WHERE tick <= ? ORDER BY tick DESC, id DESC LIMIT 1"


class _Restored(NamedTuple):
    body: bytes
    state: snapshot.Json
    world: WorldState


def _logged(row: tuple[int, int, str, str]) -> Logged:
    return Logged.model_validate_json(event_json(*row))


class Archive:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self._left_off: _Restored | None = None
        """Where `worlds` last ended, since the director goes on from there."""

    @classmethod
    def open(cls, root: Path, *, even_if_empty: bool = False) -> Self:
        database = open_for_reading(root, even_if_empty=even_if_empty)
        if database is None:
            TownFolder(root).require_town()
            raise TownError(f"{root} has no history yet. Run it first, for one: mohalla --headless --days 1")
        return cls(database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.database.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self.database.execute(query, values).fetchall()
        except sqlite3.DatabaseError:
            with explained():  # Entering it costs as much as a short query.
                raise

    @contextmanager
    def held_still(self) -> Iterator[None]:
        """Inside the block every read sees the same history, even if the town is running."""
        self.rows("BEGIN")
        try:
            yield
        finally:
            self.rows("ROLLBACK")

    @property
    def tick(self) -> int | None:
        """The last tick that was committed."""
        last: int | None = self.rows("SELECT max(tick) FROM states")[0][0]
        return last

    @property
    def first_tick(self) -> int:
        """The first tick that has not been pruned."""
        return int(self.rows("SELECT coalesce(max(until), 0) FROM pruned")[0][0])

    @property
    def pruned_events(self) -> int:
        return int(self.rows("SELECT coalesce(max(events), 0) FROM pruned")[0][0])

    def require_kept(self, tick: int, wanted: str) -> None:
        if tick < (first := self.first_tick):
            raise TownError(
                f"{wanted} has been pruned, by keep_days in world/town.toml. The record is whole from tick {first} "
                f"({self.clock.at(first)})."
            )

    @cached_property
    def clock(self) -> Clock:
        return self.world(0).clock

    def world(self, tick: int = LARGEST_ID) -> WorldState:
        """The world as it stood after a tick, restored without running any rule."""
        return WorldState.model_validate(self.world_json(tick))

    def worlds(self, first: int, last: int) -> Iterator[WorldState]:
        """The world after each of some ticks, far faster than one at a time. Each is valid only until the next."""
        left_off, self._left_off = self._left_off, None
        if left_off and self._leads_to(left_off, first):
            _, state, world = left_off
        else:
            yield (world := WorldState.model_validate(state := self.world_json(first)))
        body = b""
        for whole, body in self.rows(
            "SELECT whole, body FROM states WHERE tick > ? AND tick <= ? ORDER BY tick", world.tick, last
        ):
            if whole:
                world = WorldState.model_validate(state := unpack_json(body))
            else:
                snapshot.apply(state, patch := unpack_json(body))
                world = WorldState.model_validate(snapshot.reusing(state, patch, world))
            if world.tick >= first:
                yield world
        self._left_off = _Restored(body, state, world)

    def _leads_to(self, restored: _Restored, tick: int) -> bool:
        """Whether it is shortly before a `tick`, and still as stored. A meeting stores its own tick again."""
        body, _, world = restored
        is_near = 0 < tick - world.tick <= world.clock.ticks_a_day
        return is_near and self.rows("SELECT body FROM states WHERE tick = ?", world.tick) == [(body,)]

    def world_json(self, tick: int = LARGEST_ID) -> snapshot.Json:
        if tick:
            self.require_kept(tick, f"Tick {tick}")
        (_, whole), *patches = self.rows(
            "SELECT tick, body FROM states WHERE tick <= ?1 AND tick >= "
            "(SELECT tick FROM states WHERE whole AND tick <= ?1 ORDER BY tick DESC LIMIT 1) ORDER BY tick",
            tick,
        )
        state: snapshot.Json = unpack_json(whole)
        for _, patch in patches:
            snapshot.apply(state, unpack_json(patch))
        return state

    def events(
        self,
        *,
        key: str | None = None,
        types: Sequence[str] = (),
        ticks: tuple[int, int] | None = None,
        after: int = 0,
        before: int | None = None,
        last: int | None = None,
    ) -> Iterator[Logged]:
        """Events in order. `key` is such as "who:neha" or "fact:12". `last` keeps only that many, from the end."""
        source, order = ("events", "id") if key is None else ("marks JOIN events ON id = event", "event")
        filters: dict[str, Sequence[object]] = {
            "key = ?": [] if key is None else [key],
            f"type IN ({','.join('?' * len(types))})": types,
            # Ids rise with ticks, and unlike ticks they narrow a search by key or by type.
            f"{order} BETWEEN ({_FIRST_FROM_TICK}) AND ({_LAST_BY_TICK})": ticks or (),
            f"{order} < ?": [] if before is None else [before],
            # SQLite would take this bound over that of the ticks, and read from the start.
            f"{order} > ?": [] if ticks and not after else [after],
        }
        conditions = " AND ".join(condition for condition, given in filters.items() if given)
        query = f"SELECT {EVENT} FROM {source} WHERE {conditions} ORDER BY {order}"
        values = [*chain(*filters.values())]
        with explained():
            if last is None:
                rows = iter(self.database.execute(query, values))
            else:
                rows = reversed(self.rows(f"{query} DESC LIMIT ?", *values, last))
            yield from map(_logged, rows)

    def as_shown(self, tick: int) -> list[Logged]:
        """A tick's events, without those of any meeting that held the clock after it."""
        return list(takewhile(lambda event: event.type != "meeting_opened", self.events(ticks=(tick, tick))))

    def event(self, event: int) -> Logged:
        rows = self.rows(_ONE_EVENT, event) if 0 < event <= LARGEST_ID else []
        if not rows:
            newest = self.rows("SELECT max(id) FROM events")[0][0]
            if 0 < event < newest:
                self.require_kept(0, f"Event {event}")
            raise TownError(f"There is no event {event}. The ids run from 1 to {newest}; mohalla log lists them.")
        return _logged(rows[0])

    def last_event(self, tick: int) -> int:
        """The id of the last event up to a tick, or 0."""
        rows = self.rows(_LAST_BY_TICK, tick)
        return int(rows[0][0]) if rows else 0

    def causes(self, event: Logged) -> list[Logged]:
        """An event's causes in its own order, without any that have been pruned."""
        return self.some_events(event.causes)

    def some_events(self, ids: Sequence[int]) -> list[Logged]:
        """The events of these ids, without any that have been pruned."""
        found = (self.rows(_ONE_EVENT, event) for event in ids)
        return [_logged(rows[0]) for rows in found if rows]

    def event_types(self) -> list[str]:
        return [row[0] for row in self.rows("SELECT DISTINCT type FROM events")]

    def turn(self, turn: int) -> TurnRecord:
        query = "SELECT tick, resident, kind, decider, body FROM turns WHERE id = ?"
        tick, resident, kind, by, body = self.rows(query, turn)[0]
        record = unpack_json(body) | {"id": turn, "tick": tick, "resident": resident, "kind": kind, "by": by}
        record["context"] = {section: self._section(blocks) for section, blocks in record["context"].items()}
        return TurnRecord.model_validate(record)

    def _section(self, blocks: int | list[int | str]) -> str:
        """A block is a text or the id of one. Format 1 stored each section as one id."""
        if isinstance(blocks, int):
            return self.text(blocks)
        return "\n".join(block if isinstance(block, str) else self.text(block) for block in blocks)

    def text(self, text: int) -> str:
        return unpack(self.rows("SELECT body FROM texts WHERE id = ?", text)[0][0])

    def reply(self, key: str, *, inherited: bool = False) -> Reply | None:
        rows = self.rows(f"SELECT json FROM {'inherited' if inherited else 'replies'} WHERE key = ?", key)
        return Reply.model_validate_json(rows[0][0]) if rows else None

    def journal(self, tick: int | None = None) -> list[dict[str, Any]]:
        """Every outside input, or one tick's. A changed file comes with its `text`."""
        span = (0, LARGEST_ID) if tick is None else (tick, tick)
        rows = self.rows(
            "SELECT tick, turn, kind, json, content FROM journal WHERE tick BETWEEN ? AND ? ORDER BY id", *span
        )
        return [
            {"tick": tick, "turn": turn, "kind": kind} | json.loads(data) | ({"text": self.text(text)} if text else {})
            for tick, turn, kind, data, text in rows
        ]

    def writes(self, until: int = LARGEST_ID, since: int = 0) -> dict[int, list[dict[str, Any]]]:
        """The diary entries and rewrites of each tick."""
        rows = self.rows("SELECT tick, body FROM writes WHERE tick BETWEEN ? AND ?", since, until)
        return {tick: unpack_json(body) for tick, body in rows}

    def omitted(self) -> set[Omission]:
        return set(self.rows("SELECT * FROM omitted"))

    def usage(self, before: int = LARGEST_ID) -> dict[str, Any]:
        """The totals of every reply that was paid for, including those that were not used or have been pruned."""
        fields = ("prompt_tokens", "cached_tokens", "completion_tokens", "cost", "seconds")
        sums = ", ".join(f"coalesce(sum(json_extract(json, '$.{field}')), 0)" for field in fields)
        query = f"SELECT count(*), {sums} FROM replies WHERE tick < ? AND NOT json_extract(json, '$.reused')"
        paid = self.rows(query, before)[0]
        reused = self.rows("SELECT count(*) FROM replies WHERE tick < ?", before)[0][0] - paid[0]
        kept = dict(zip(("calls", *fields), paid, strict=True)) | {"reused_replies": reused}
        pruned: dict[str, float] = next((json.loads(usage) for (usage,) in self.rows("SELECT usage FROM pruned")), {})
        return {name: amount + pruned.get(name, 0) for name, amount in kept.items()}
