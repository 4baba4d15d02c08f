"""The tick: advance, think in waves, commit, direct."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine.director import storyteller
from engine.director.director import Director, Take
from engine.errors import TownError
from engine.llm.switchboard import Switchboard
from engine.mind.context import Gatherer
from engine.mind.cycle import Minds
from engine.mind.diary import DiaryDraft
from engine.rules import RULESETS, vetted
from engine.state.clock import Clock
from engine.state.events import Logged
from engine.state.records import Input, InputKind, Receipts, Rewrite
from engine.state.tick import Tick
from engine.state.world import WorldState
from engine.store import textfile
from engine.store.store import Store


@dataclass(frozen=True)
class RunOptions:
    seed: int | None = None
    think_always: bool = False


class Engine:
    def __init__(self, store: Store, models: Switchboard, options: RunOptions, tell: Callable[[str], None]) -> None:
        self._store, self._models, self._tell = store, models, tell
        self._inputs: list[Input] = []
        self.file_fault = ""
        """Why the town runs on its files as they last were, if it does."""
        self.town = vetted(store.folder.blueprint())
        self._warn_of_dangling()
        self._ruleset = RULESETS[self.town.config.ruleset](options.think_always)
        gatherer = Gatherer(
            store.folder, store.minds, store.archive, self._ruleset.briefing, models.settings.llm_context_tokens, tell
        )
        self.minds = Minds(self._ruleset, gatherer, models, store)
        self.world = store.resume() or self._found(self.town.config.seed if options.seed is None else options.seed)
        self.director = Director(store, models)
        self.director.catch_up(self.town)
        self._seed = self.world.seed if options.seed is None else options.seed
        self._unfinished = False
        models.on_switch = self._journal_backend
        self.journal("command", command="start", seed=self._seed, think_always=options.think_always)
        self._journal_backend()

    def journal(self, kind: InputKind, **data: Any) -> None:
        """Notes an outside input against the tick in hand, or else the next."""
        self._inputs.append(Input(kind, data))

    async def step(self) -> Take:
        """Thinks out one tick and commits it. If it is cancelled or fails, the town stays as last committed."""
        if self._unfinished:
            self.world = self._store.resume() or self.world
            self.director.catch_up(self.town)
        self._unfinished = True
        self._reread_town()
        self.world.tick += 1
        self.world.seed = self._seed
        tick, receipts = Tick(self.world, self.town), Receipts()
        diary, newcomers = DiaryDraft(tick), self.town.souls.keys() - self.world.residents.keys()
        self._ruleset.advance(tick)
        storyteller.intervene(tick, self._ruleset)
        for called in self._ruleset.waves(tick):
            await self.minds.run_wave(called, tick, receipts, diary)
            self._stop_if_the_backend_never_worked()
        storyteller.listen(tick)
        receipts.entries = diary.entries()
        self._commit(tick, receipts, newcomers)
        self._unfinished = False
        return self.director.direct(self.world, self.town, [Logged(**event.as_json()) for event in tick.events])

    def _found(self, seed: int) -> WorldState:
        config = self.town.config
        # Tick 0 is the founding, so that the first tick lived is at the town's starting time.
        clock = Clock(first_minute=config.starts_at - config.tick_minutes, tick_minutes=config.tick_minutes)
        tick = Tick(WorldState(seed=seed, clock=clock), self.town)
        self._ruleset.found(tick)
        self._commit(tick, Receipts(), set(self.town.souls))
        return tick.world

    def _commit(self, tick: Tick, receipts: Receipts, newcomers: set[str]) -> None:
        for resident in sorted(newcomers):
            blank = textfile.digest("")
            receipts.rewrites.append(Rewrite(resident, "memory.md", blank, ()))
            receipts.rewrites.append(Rewrite(resident, "goals.md", blank, self.town.souls[resident].goals))
        # Turns finish in the order that replies came, which the record must not depend on.
        receipts.turns.sort(key=lambda turn: turn.id)
        receipts.inputs = self._inputs + sorted(receipts.inputs, key=lambda outside: outside.turn or 0)
        self._store.commit(tick, receipts)
        self._inputs = []

    def _reread_town(self) -> None:
        try:
            town = vetted(self._store.folder.blueprint())
        except TownError as error:
            self.file_fault = f"{error} Until then the town runs on its files as they were."
            self._tell(self.file_fault)
            return
        self.file_fault = ""
        if town is not self.town:
            self.town = town
            self._warn_of_dangling()

    def _warn_of_dangling(self) -> None:
        for message in (*self._store.folder.skipped, *(dangling.message for dangling in self.town.dangling())):
            self._tell(message)

    def _journal_backend(self) -> None:
        line = self._models.line
        self.journal("backend", backend=self._models.provider, model=line.backend.model if line else None)

    def _stop_if_the_backend_never_worked(self) -> None:
        line = self._models.line
        if self._models.fail_fast and line and line.down and not line.has_answered:
            raise TownError(str(line.down))
