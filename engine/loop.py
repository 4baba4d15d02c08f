"""Runs a town, one tick at a time: advance the rules, let residents think in waves, and commit."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import engine.meeting.turns
import engine.turns  # noqa: F401 (importing them registers the kinds of turn)
from engine.director import storyteller
from engine.director.director import Director
from engine.director.outside import authors
from engine.director.outside.requests import Requests, story_is_over
from engine.errors import TownError
from engine.forecast import forecast
from engine.llm.switchboard import Switchboard
from engine.meeting import proceedings
from engine.meeting.events import MeetingEnded
from engine.mind.cycle import Minds, Waves
from engine.mind.diary import DiaryDraft
from engine.mind.kinds import Services
from engine.mind.prompting.context import Gatherer
from engine.rules.lives import interventions
from engine.rules.ruleset import RULESETS
from engine.rules.society import news
from engine.rulesets import slips, vetted
from engine.state.basics.clock import Clock
from engine.state.events import Logged
from engine.state.happen import Happen
from engine.state.meeting import MeetingCommand
from engine.state.records import Input, InputKind, Receipts, Rewrite
from engine.state.tick import Tick
from engine.state.town.stand_ins import kind_notes, theme_notes
from engine.state.world import WorldState
from engine.store.authored.founding import write_newcomer
from engine.store.mind_files import goal_lines
from engine.store.mind_files.current_files import COMMITTING
from engine.store.text_files import textfile
from engine.store.writer import Store

GOAL_EVENTS = ("planned", "move_made", "ambition_began", "ambition_advanced", "ambition_ended", "reflected")
"""Events after which their parties' goals.md may be out of date."""


@dataclass(frozen=True)
class RunOptions:
    seed: int | None = None
    think_always: bool = False


class Engine:
    def __init__(self, store: Store, models: Switchboard, options: RunOptions, tell: Callable[[str], None]) -> None:
        self._store, self._models, self._tell = store, models, tell
        self._inputs: list[Input] = []
        self.requests = Requests()
        """What the owner has asked to have happen in the next tick."""
        self._prompting: object = None
        self.commits = 0
        self.file_error = ""
        """Why the town runs on its files as they last were, and not on the latest. It is empty if all is well."""
        self.town = vetted(store.folder.blueprint())
        self._half_saved = {*store.folder.half_saved.values()}
        self._report_on_town()
        self._ruleset = RULESETS[self.town.config.ruleset](options.think_always)
        self.minds = self._new_minds()
        self.models_for_open_meeting: Callable[[int], Awaitable[Switchboard]] | None = None
        """Given the id of a meeting that was left open, returns the models that it goes on with."""
        self.world = store.resume() or self._found(self.town.config.seed if options.seed is None else options.seed)
        self.town = self.town.as_read(self.world.readings)
        self.director = Director(store, models)
        self.director.catch_up(self.town, live=False)
        self._seed = self.world.seed if options.seed is None else options.seed
        self._unfinished = False
        self._clock = asyncio.Lock()
        self._sitting: asyncio.Task[None] | None = None
        self._interruption: MeetingCommand | None = None
        models.on_switch.append(self._journal_backend)
        terms = {"think_always": options.think_always, "context_tokens": models.settings.llm_context_tokens}
        self.journal("command", command="start", seed=self._seed, **terms)
        self._journal_backend()

    def journal(self, kind: InputKind, **data: Any) -> None:
        """Records an outside input against the current tick, or else the next."""
        self._inputs.append(Input(kind, data))

    def happen(self, request: Happen) -> asyncio.Future[str]:
        """Has the owner's request happen in the next tick. Once that is committed, the future says what came of it."""
        if self.world.ending:
            raise story_is_over(self.world.ending)
        return self.requests.add(authors.vetted(request, self.town, self._ruleset))

    async def step(self) -> None:
        """Computes one tick and commits it. If it is cancelled or fails, the town stays as last committed.

        The tick is not directed yet, since the director does better for having seen the ticks after it.
        """
        async with self._clock:
            if self.world.meeting and not self.commits:
                self._tell(f"A meeting was left open, and goes on first: {self.world.meeting.goal}")
            await self._finish_open_meeting()
            await self._run_tick()

    async def forecast(self) -> dict[int, list[Logged]]:
        """The events that instinct would bring about in each of the day's remaining ticks. It changes nothing."""
        async with self._clock:
            return await forecast(self.world, self.town, self._ruleset, self._store)

    async def meet(
        self,
        opening: MeetingCommand | None,
        on_open: Callable[[int], None] = lambda meeting: None,
        still_wanted: Callable[[], bool] = lambda: True,
        models: Switchboard | None = None,
    ) -> None:
        """Holds a meeting on `models`, by default the town's. With no `opening`, it is the one that is still open."""
        async with self._clock:
            if opening:
                await self._finish_open_meeting()
            if not still_wanted():
                return
            with self._thinking_on(models):
                if opening:
                    first_event = self.world.last_event + 1
                    await self.sit(opening)
                    on_open(opening.reopens or first_event)
                await self._run_meeting()

    def interrupt_meeting(self, action: Literal["stop", "cancel"]) -> bool:
        """Stops or cancels the meeting, and drops the reply being written. Returns False if there is no meeting."""
        if not self.world.meeting or not self._sitting:
            return False
        self._interruption = MeetingCommand(action=action)
        self._sitting.cancel()
        return True

    async def sit(self, command: MeetingCommand) -> None:
        """Runs one step of a meeting, and commits it by itself."""
        self._recover()
        tick, receipts = await self._begin(), Receipts()
        await self._think(lambda: proceedings.advance(tick, command), tick, receipts, DiaryDraft(tick))
        # First, so that in the journal it marks where this step's inputs begin.
        self._inputs.insert(0, Input("command", {"command": "meeting", **command.model_dump(exclude_defaults=True)}))
        self._commit(tick, receipts, set())

    def _new_minds(self) -> Minds:
        store, models = self._store, self._models
        gatherer = Gatherer(store.folder, store.minds, store.archive, self._ruleset.briefing, models, self._tell)
        return Minds(Services(self._ruleset, gatherer, store.archive.omitted()), models, store)

    @contextmanager
    def _thinking_on(self, models: Switchboard | None) -> Iterator[None]:
        """Gives residents' turns to `models` for a while. The narrator and interviews stay on the town's."""
        if models is None or models is self._models:
            yield
            return
        towns = self._models, self.minds
        self._models = models
        self.minds = self._new_minds()
        self._journal_backend()
        try:
            yield
        finally:
            self._models, self.minds = towns
            self._journal_backend()

    async def _finish_open_meeting(self) -> None:
        self._recover()
        if meeting := self.world.meeting:
            choose = self.models_for_open_meeting
            with self._thinking_on(await choose(meeting.id) if choose else None):
                await self._run_meeting()

    async def _run_meeting(self) -> None:
        self._recover()
        while self.world.meeting:
            command, self._interruption = self._interruption or MeetingCommand(action="proceed"), None
            sitting = self._sitting = asyncio.create_task(self.sit(command))
            try:
                await asyncio.wait([sitting])
            finally:
                sitting.cancel()
            if not sitting.cancelled():
                sitting.result()
            self._recover()
        self._sitting = self._interruption = None

    async def _run_tick(self) -> None:
        for resident, newcomer in self.world.expected.items():
            write_newcomer(self._store.root, resident, newcomer.soul)
        tick, receipts = await self._begin(), Receipts()
        meetings = self._store.archive.events(types=[MeetingEnded.type], ticks=(self.world.tick, self.world.tick))
        diary, before = DiaryDraft(tick), set(self.world.residents)
        tick.written_goals = {
            who: goal_lines.written(self._store.minds, who) for who in sorted(before & self.town.souls.keys())
        }
        with self.world.lock:
            self.world.tick += 1
            self.world.seed = self._seed
            self._ruleset.advance(tick)
            for failure in interventions.carry_out(tick):
                self._tell(failure)
            proceedings.write_up(tick, meetings)
            news.let_it_be_found(tick)
        writing = authors.Authors(tick, receipts, self._ruleset, self._models, self._store)
        await self.requests.grant(writing)
        await writing.propose()
        with self.world.lock:
            storyteller.intervene(tick, self._ruleset)
        await self._think(lambda: self._ruleset.waves(tick), tick, receipts, diary)
        to_omit = (line for line in self.minds.means.omitted if line[0] == self.world.tick)
        if missed := next((line[-1] for line in to_omit if line not in receipts.omitted), None):
            self._tell(f"This fork had already taken another course, so “{missed}” never came up to be left out.")
        with self.world.lock:
            storyteller.listen(tick)
            proceedings.follow_the_calendar(tick)
        receipts.entries = [entry for entry in diary.entries() if entry.resident in self.town.souls]
        self._commit(tick, receipts, self.world.residents.keys() - before)
        self.requests.answer(self.world.ending)

    async def _begin(self) -> Tick:
        """Reads the town's files again, and fixes how to prompt until the next commit."""
        self._unfinished = True
        self._reread_town()
        await self._models.settle_prompting(soul.front.model for soul in self.town.souls.values())
        if self._models.prompting != self._prompting:
            self._prompting = self._models.prompting
            self.journal("prompting", models={own: dict(how) for own, how in self._prompting.items()})
        tick, models = Tick(self.world, self.town), self._models
        # If this held the tick itself, all of the tick's events would be left to the garbage collector.
        souls = tick.town.souls
        tick.on_a_model = lambda resident: models.prompting_for(souls[resident].front.model).has_a_model
        return tick

    async def _think(self, waves: Waves, tick: Tick, receipts: Receipts, diary: DiaryDraft) -> None:
        def stop_if_the_model_is_down() -> None:
            if (client := self._models.client) and self._models.gives_up_on(client):
                raise TownError(str(client.down))

        await self.minds.run_waves(waves, tick, receipts, diary, stop_if_the_model_is_down)

    def _recover(self) -> None:
        if self._unfinished:
            self.world = self._store.resume() or self.world
            self._unfinished = False

    def _found(self, seed: int) -> WorldState:
        config = self.town.config
        clock = Clock.founded(config.starts_at, config.tick_minutes)
        tick = Tick(WorldState(seed=seed, clock=clock), self.town)
        with tick.world.lock:
            self._ruleset.found(tick)
        self._commit(tick, Receipts(), set(tick.world.residents))
        return tick.world

    def _commit(self, tick: Tick, receipts: Receipts, newcomers: set[str]) -> None:
        world = tick.world
        self._store.minds.enter(COMMITTING)
        affected = {who for event in tick.events if event.type in GOAL_EVENTS for who in event.parties()}
        for resident in sorted((newcomers | affected) & world.residents.keys()):
            lines = self._ruleset.goal_lines(world, resident)
            if resident in newcomers:
                blank, goals = textfile.digest(""), self.town.souls[resident].goals
                receipts.rewrites.append(Rewrite(resident, "memory.md", blank, ()))
                receipts.rewrites.append(Rewrite(resident, "goals.md", blank, lines or goals))
            elif lines is not None and (rewrite := goal_lines.rewrite(self._store.minds, resident, lines)):
                receipts.rewrites.append(rewrite)
        # Turns finish in the order that replies came, which the record must not depend on.
        receipts.turns.sort(key=lambda turn: turn.id)
        receipts.inputs = self._inputs + sorted(receipts.inputs, key=lambda outside: outside.turn or 0)
        self._store.commit(tick, receipts)
        self.town, self._inputs, self._unfinished = tick.town, [], False
        self.commits += 1

    def _reread_town(self) -> None:
        folder, half_saved_before = self._store.folder, self._half_saved
        try:
            town, self.file_error = vetted(folder.blueprint()), ""
        except TownError as error:
            town, self.file_error = self.town, f"{error} Until then the town runs on its files as they were."
        self._half_saved = {*folder.half_saved.values()}
        lasting = sorted(self._half_saved & half_saved_before)
        for message in filter(None, (self.file_error, *lasting)):
            self._tell(message)
        self.file_error = self.file_error or " ".join(lasting)
        if town is not self.town and town is not self.town.as_written:
            self.town = town.as_read(self.world.readings)
            self._report_on_town()

    def _report_on_town(self) -> None:
        self._store.minds.saw_only(self.town.souls)
        dangling = list(self.town.dangling())
        harmless = _first_of([name.message for name in dangling if name.harmless])
        harmful = [name.message for name in dangling if not name.harmless]
        drawn = (*theme_notes(self.town), *_first_of(list(kind_notes(self.town))))
        for message in (*self._store.folder.skipped, *harmful, *harmless, *drawn, *slips(self.town)):
            self._tell(message)

    def _journal_backend(self) -> None:
        client = self._models.client
        self.journal("backend", backend=self._models.provider, model=client.backend.model if client else None)


def _first_of(notes: list[str]) -> list[str]:
    more = f" There are {len(notes) - 1} more like it, which mohalla check lists." if notes[1:] else ""
    return [note + more for note in notes[:1]]
