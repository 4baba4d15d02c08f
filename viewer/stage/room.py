"""The reading room: what viewers can look up about a town, from any thread, without disturbing it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from engine.director import chronicle
from engine.director.director import Take, board_before
from engine.errors import TownError
from engine.lab import receipts
from engine.state.blueprint import Blueprint
from engine.state.board import Gauge
from engine.state.show import Edition, Item, Thread
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.archive import Archive
from engine.store.diary import Entry
from engine.store.diary_reader import DiaryReader
from engine.store.director_store import DirectorStore
from engine.store.minds import read_notes
from engine.text import from_markdown_literal, printable, without_list_mark
from viewer.stage.blocking import block
from viewer.stage.compose import compose, doing_in_words
from viewer.stage.frame import Bulletin, Frame
from viewer.stage.scoring import bulletins_of

RECAP_DAYS, RECAP_STORIES = 7, 5
DIARY_ENTRIES_IN_A_DOSSIER = 12
_THREADS_AT = """
    SELECT * FROM (
        SELECT json FROM threads
        WHERE json_extract(json, '$.opened') <= ? AND coalesce(json_extract(json, '$.ended') > ?, 1) ORDER BY id DESC
    ) UNION ALL SELECT * FROM (
        SELECT json FROM threads WHERE status = 'closed' AND json_extract(json, '$.ended') <= ? ORDER BY id DESC LIMIT ?
    )
"""


class DiaryEntry(BaseModel):
    heading: str
    text: str

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(heading=entry.heading, text=entry.body)


class Dossier(BaseModel):
    """What an inspector shows. The needs are those of `tick`; the files are as they are now."""

    id: str
    name: str
    tick: int
    doing: str
    hunger: float
    energy: float
    mood: float
    gauges: list[Gauge]
    """In a game, these take the place of the three needs."""
    money: str
    owes: list[str]
    """Promises and arrears, in sentences."""
    soul: str
    goals: list[str]
    memory: list[str]
    diary: list[DiaryEntry]
    """The latest, the newest first."""
    ties: list[receipts.Relationship]
    knows: list[tuple[int, str]]
    """Each fact's id, and what they believe of it and from whom."""


class ReadingRoom:
    def __init__(self, root: Path, town: Callable[[], Blueprint]) -> None:
        self._root, self._town = root, town
        self._archive, self.diaries = Archive.open(root), DiaryReader(root)
        self.clock = self._archive.clock
        self._lock = threading.RLock()
        self._last_world: WorldState | None = None

    def close(self) -> None:
        with self._lock:
            self._archive.database.close()

    @property
    def root(self) -> Path:
        return self._root

    @property
    def town(self) -> Blueprint:
        return self._town()

    @contextmanager
    def archive(self) -> Iterator[Archive]:
        with self._lock:
            yield self._archive

    def world(self, tick: int) -> WorldState:
        with self._lock:
            if self._last_world is None or self._last_world.tick != tick:
                self._last_world = self._archive.world(tick)
            return self._last_world

    def frame(self, tick: int) -> Frame:
        """Any past tick, as it was shown."""
        with self._lock:
            self._archive.require_kept(tick, f"Tick {tick}")
            earlier = self._take(max(self._archive.first_tick, tick - 1))
            before = block(earlier.world, earlier.town, earlier.events)
            return compose(self._take(tick), before, DirectorStore(self._archive))[0]

    def bulletins(self, first: int, last: int) -> list[Bulletin]:
        """Those of a stretch of ticks, without the work of making their frames."""
        with self._lock:
            return bulletins_of(list(self._archive.events(ticks=(first, last))))

    def editions(self, until: int, *, day: int | None = None, last: int = -1) -> list[Edition]:
        """The newest first."""
        with self._lock:
            return DirectorStore(self._archive).editions(day=day, until=until, last=last)

    def threads(self, tick: int, closed: int) -> list[Thread]:
        """As they stood after a tick: all that were open, and then the latest that had closed. The newest first."""
        with self._lock:
            rows = self._archive.rows(_THREADS_AT, tick, tick, tick, closed)
            return [self.as_it_stood(Thread.model_validate_json(text), tick) for (text,) in rows]

    def as_it_stood(self, thread: Thread, tick: int) -> Thread:
        """Without the beats and the answer that came after a tick."""
        last_event = self.world(tick).last_event
        past: dict[str, object] = {"beats": [beat for beat in thread.beats if beat <= last_event]}
        if thread.ended is not None and thread.ended > tick:
            past |= {"status": "open", "ended": None, "answer": None}
        return thread.model_copy(update=past)

    def recap(self, since: int, until: int) -> list[Item]:
        """The "previously on" for someone who last saw tick `since`, in the order that it happened."""
        with self._lock:
            world = self.world(until)
            ticks = (max(since + 1, until - RECAP_DAYS * world.clock.ticks_a_day, 1), until)
            best = chronicle.stories(self._archive, Wording(world, self.town), ticks, RECAP_STORIES)
        return sorted(best, key=lambda item: item.tick)

    def dossier(self, resident: str, tick: int) -> Dossier:
        world, town = self.world(tick), self.town
        state = world.residents.get(resident)
        if state is None or resident not in town.souls:
            raise TownError(f"{world.name(resident)} does not live here at that time.")
        standing = world.board and world.board.standing(resident)
        return Dossier(
            id=resident,
            name=state.name,
            tick=tick,
            doing=", ".join([doing_in_words(town, state), *(standing.conditions if standing else ())]),
            hunger=state.hunger,
            energy=state.energy,
            mood=state.mood,
            gauges=standing.gauges if standing else [],
            money=town.money(state.coins),
            owes=list(self._obligations(world, resident)),
            soul=town.souls[resident].prose,
            goals=self._notes(resident, "goals.md"),
            memory=self._notes(resident, "memory.md"),
            diary=[DiaryEntry.of(entry) for entry in self.diaries.latest(resident, DIARY_ENTRIES_IN_A_DOSSIER)],
            ties=receipts.relationships(world, resident),
            knows=[
                (fact, belief.claim + (f" (from {world.name(belief.source)})" if belief.source else ""))
                for fact, belief in reversed(state.beliefs.items())
            ],
        )

    def _obligations(self, world: WorldState, resident: str) -> Iterator[str]:
        state, money = world.residents[resident], self.town.money
        with self._lock:
            promised = [self._archive.event(p.id).text for p in world.promises.values() if resident in (p.by, p.to)]
        yield from promised
        yield from (f"{money(t.overdue)} overdue to {world.name(who)}." for who, t in state.ties.items() if t.overdue)
        if state.arrears:
            yield f"{money(state.arrears)} behind on the rent."

    def _notes(self, resident: str, name: str) -> list[str]:
        lines = printable(read_notes(self._root, f"agents/{resident}/{name}").text).splitlines()
        return [from_markdown_literal(without_list_mark(line)) for line in lines if line.strip() and line[0] != "#"]

    def _take(self, tick: int) -> Take:
        direction = DirectorStore(self._archive).direction(tick)
        if direction is None:
            raise TownError(f"There is no tick {tick}.")
        events = self._archive.as_shown(tick)
        world = self.world(tick)
        return Take(world, self.town, events, direction, board_before(self._archive, world))
