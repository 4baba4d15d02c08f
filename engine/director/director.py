"""Reads each committed tick and directs it. It writes only its own tables, so it cannot change what happens."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass

from engine.director import chronicle, commentary, drama, shots, threads
from engine.director.pacing import time_tick
from engine.director.script import moment_of
from engine.director.writers import Writers
from engine.llm.switchboard import Switchboard
from engine.state.blueprint import Blueprint
from engine.state.board import Board
from engine.state.events import Logged
from engine.state.show import Direction, Edition, Narration
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.archive import Archive
from engine.store.director_store import DirectorStore
from engine.store.store import Store

CALLS_A_DAY = 30
CALLS_KEPT_FOR_THE_CHRONICLE = 2
EVENING_EDITION_AT = 19 * 60
MOST_THREADS_LISTED = 12


@dataclass(frozen=True)
class Take:
    """One directed tick. `world` is the engine's own, and is good only until the next tick begins."""

    world: WorldState
    town: Blueprint
    events: list[Logged]
    direction: Direction
    board_before: Board | None = None


def board_before(archive: Archive, world: WorldState) -> Board | None:
    return archive.world(world.tick - 1).board if world.board and world.tick > archive.first_tick else None


class Director:
    def __init__(self, store: Store, models: Switchboard) -> None:
        self.on_words: Callable[[], None] = lambda: None
        """Called when a model's narration or edition has replaced a template's."""
        self._store, self._models = store, models
        self._book = DirectorStore(store.archive)
        self._writers = Writers(store, models)
        self._notebook = self._book.notebook()
        self._threads = self._book.threads("open")
        self._narration = self._book.narration(self._notebook.shot.scene) if self._notebook.shot else None
        self._narrating: asyncio.Task[None] | None = None
        self._printing: set[asyncio.Task[None]] = set()

    @property
    def is_writing(self) -> bool:
        """A model has a line or an edition in hand."""
        return any(task and not task.done() for task in (self._narrating, *self._printing))

    def catch_up(self, town: Blueprint) -> None:
        """Directs any tick that was committed but not directed, such as the last before a crash."""
        archive = self._store.archive
        for tick in range(self._notebook.tick + 1, (archive.tick or 0) + 1):
            self.direct(archive.world(tick), town, list(archive.events(ticks=(tick, tick))), live=False)

    def direct(self, world: WorldState, town: Blueprint, events: list[Logged], *, live: bool = True) -> Take:
        notebook, wording = self._notebook, Wording(world, town)
        changed = threads.follow(self._threads, events, world, wording, notebook)
        scores = drama.score(world, events, self._threads, notebook)
        shot = notebook.shot = shots.choose(world, events, scores, notebook.shot)
        seconds = time_tick(shot, events).seconds
        drama.note_exposure(notebook, shot.protagonist, seconds)
        seen = commentary.shown(shot, events)
        new_scene = self._narration is None or shot.scene == world.tick
        if self._narration is None or new_scene:
            self._narration = commentary.from_template(world, wording, shot, seen)
        pressing = sorted(self._threads, key=lambda thread: -threads.urgency(thread, world))
        direction = Direction(
            tick=world.tick,
            shot=shot,
            cue=commentary.cue_for(world, shot, seen, self._narration),
            drama=max((moment_of(event).drama for event in events), default=0),
            threads=[thread.id for thread in pressing[:MOST_THREADS_LISTED]],
        )
        paper = self._go_to_press(world, town, wording)
        if live and self._models.client:
            self._commission(world, self._narration if new_scene else None, seen, paper)
        notebook.tick = world.tick
        if notebook.day != world.now.day:
            notebook.day, notebook.calls_today = world.now.day, 0
        self._book.write(notebook, direction, seconds, changed, self._narration if new_scene else None, paper)
        return Take(world, town, events, direction, board_before(self._store.archive, world))

    async def finish(self) -> None:
        """At the end of a run: gives the editions still at the printer's their turn with the model."""
        if self._narrating:
            self._narrating.cancel()
        await asyncio.gather(*self._printing, return_exceptions=True)

    def _go_to_press(self, world: WorldState, town: Blueprint, wording: Wording) -> Edition | None:
        press, archive = town.config.chronicle, self._store.archive
        title = press.title or town.theme.paper.format(town=town.config.name)

        def strikes(minute: int) -> bool:
            return 0 <= world.now.minute - minute < world.clock.tick_minutes and world.tick > 1

        if world.ending:
            last = chronicle.edition(archive, world, wording, title, [], "final", press.every_days)
            return last if last.stories else None
        if strikes(0) and (world.now.day - 1) % press.every_days == 0:
            return chronicle.edition(archive, world, wording, title, self._threads, "midnight", press.every_days)
        if strikes(EVENING_EDITION_AT) and press.evening_edition:
            return chronicle.edition(archive, world, wording, title, self._threads, "evening", 1)
        return None

    def _commission(self, world: WorldState, line: Narration | None, seen: list[Logged], paper: Edition | None) -> None:
        notebook, tick = self._notebook, world.tick
        if line and self._narrating:
            self._narrating.cancel()
        if line and seen and notebook.calls_today < CALLS_A_DAY - CALLS_KEPT_FOR_THE_CHRONICLE:
            self._narrating = self._call(self._narrate(line, seen, tick))
        if paper and paper.stories:
            for late in self._printing:
                late.cancel()
            self._printing = {self._call(self._print(paper, world.model_copy(deep=True)))}

    def _call(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        self._notebook.calls_today += 1
        return asyncio.create_task(work)

    async def _narrate(self, template: Narration, seen: list[Logged], tick: int) -> None:
        if line := await self._writers.narrate(template, seen, tick):
            self._narration = line
            self._book.replace(line)
            self.on_words()

    async def _print(self, paper: Edition, world: WorldState) -> None:
        if rewritten := await self._writers.rewrite(paper, world):
            self._book.replace(rewritten)
            self.on_words()
