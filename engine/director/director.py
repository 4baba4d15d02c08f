"""Decides how each committed tick is shown. It only reads the history, so it cannot change what happens.

A tick is directed as late as possible, so that the director can build to what comes after it.
"""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engine.director import cues, episodes, inserts, open_questions, protagonist, shots, threads
from engine.director.editor import Editor
from engine.director.freshness import FRESH_DAYS, Freshness
from engine.director.narrator import Narrator
from engine.director.opening import opening
from engine.director.outlook import Lookout, Outlook, ticks_of_the_day
from engine.director.pacing import reading_seconds, time_tick
from engine.director.running_order import running_order
from engine.director.script import drama_of
from engine.director.stories import cards
from engine.director.stories.biography import biography
from engine.director.stories.chronicle import Chronicle, reel_of
from engine.director.stories.outcomes import Outcomes
from engine.director.stories.scenes import Scene
from engine.director.stories.telling import Teller
from engine.director.translation import Translator
from engine.director.writers import Writers
from engine.llm.switchboard import Switchboard
from engine.mind.phrasebook import told_in
from engine.state.board import Board
from engine.state.events import Logged
from engine.state.show import Direction, Edition, Episode, Insert, Narration, Take, Thread
from engine.state.town.blueprint import Blueprint
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.store.history.director_store import DirectorStore
from engine.store.writer import Store

NARRATIONS_A_DAY = 10
WRITTEN_IN_THE_EVENING = 3
"""A model writes only the evening edition's best stories, which are likely to be in the midnight one too."""
MOST_THREADS_LISTED = MOST_LIVES_TRANSLATED = 12


@dataclass(frozen=True)
class DirectedTick:
    """A tick and how it is shown. `world` is valid only until the next tick is computed or directed."""

    world: WorldState
    town: Blueprint
    events: list[Logged]
    direction: Direction
    board_before: Board | None = None


def board_before(archive: Archive, world: WorldState) -> Board | None:
    return archive.world(world.tick - 1).board if world.board and world.tick > archive.first_tick else None


def _pressing(urgent: list[tuple[Thread, float]], episode: Episode | None) -> list[Thread]:
    """Orders threads by their urgency, but with the episode's own stories first."""
    billing = {story.id: place for place, story in enumerate(episode.stories if episode else ())}
    return [it for it, _ in sorted(urgent, key=lambda one: (billing.get(one[0].beats[0], len(billing)), -one[1]))]


class Director:
    def __init__(self, store: Store, models: Switchboard) -> None:
        self.on_words: Callable[[], None] = lambda: None
        """Called when a model's narration or edition has replaced a template's."""
        self._store, self._models = store, models
        self._book = DirectorStore(store.archive)
        self._writers = Writers(store, models)
        self._notebook = self._book.notebook()
        self._threads = self._book.threads("open")
        self._lookout = Lookout(store.archive)
        self._narrating: list[asyncio.Task[None]] = []
        self._printing: asyncio.Task[None] | None = None
        self._translator = Translator(store.archive, self._ask, lambda: self.on_words())

    @property
    def is_writing(self) -> bool:
        """Whether a model is still writing a line of narration or an edition."""
        return any(task and not task.done() for task in (*self._narrating, self._printing, self._translator.task))

    @property
    def tick(self) -> int:
        """The last tick that has been directed."""
        return self._notebook.tick

    def wants_a_forecast(self, world: WorldState) -> bool:
        """Whether it would help to know how the rest of the day goes on from `world`, the newest."""
        return episodes.is_daytime(world) and not world.ending and self._lookout.wants_a_forecast(world.tick)

    def expect(self, forecast: dict[int, list[Logged]]) -> None:
        self._lookout.expect(forecast)

    def keep_up(self, world: WorldState, town: Blueprint) -> None:
        """For a run that nobody watches: holds back a day's episode until it is over. `world` is the newest."""
        is_over = world.tick == ticks_of_the_day(world.clock, world.tick)[-1]
        if self.tick + 1 < world.tick and is_over:
            self.catch_up(town)
        elif self.tick + 1 == world.tick and (is_over or not episodes.is_daytime(world)):
            self.direct(world, town)

    def catch_up(self, town: Blueprint, *, live: bool = True) -> None:
        """Directs every tick that is left. Unless it is `live`, no model is asked for words."""
        for world in self._worlds_until(self._store.archive.tick or 0):
            is_in_the_dark = episodes.can_wait(world) and not self._lookout.outlook(world.tick).is_whole
            self.direct(world, town, live=live, may_open=not is_in_the_dark)

    def direct_next(self, newest: WorldState | None, town: Blueprint, *, lingers: bool = False) -> DirectedTick:
        """For a watched town, whose picture needs another tick. `newest` saves reading the world, if it is that one.

        With `lingers`, it shows all that is worth showing, to give a slow model time.
        """
        is_at_hand = newest is not None and newest.tick == self.tick + 1
        world = newest if newest and is_at_hand else self._store.archive.world(self.tick + 1)
        directed = self.direct(world, town, lingers=lingers)
        # The scenes of all but the newest line have gone by.
        for stale in self._narrating[:-1]:
            stale.cancel()
        return directed

    def direct(
        self, world: WorldState, town: Blueprint, *, live: bool = True, may_open: bool = True, lingers: bool = False
    ) -> DirectedTick:
        notebook, wording, events = self._notebook, Wording(world, town), self._lookout.events(world.tick)
        chronicle = Chronicle(self._store.archive, world, town, self._freshness)
        if notebook.day != world.now.day:
            notebook.day, notebook.calls_today = world.now.day, 0
        self._cast(world, wording, may_open)
        episode = episodes.on_air(world, notebook)
        changed = threads.follow(self._threads, events, world, wording, notebook)
        urgent = [(thread, threads.urgency(thread, world)) for thread in self._threads]
        pressing = _pressing(urgent, episode)
        first, *later = every_take = self._takes(world, town, events, urgent, lingers)
        laid_over = self._inserts(world, town, every_take, events, chronicle, pressing)
        shot, line = first.shot.model_copy(update={"pace": "normal"}) if laid_over else first.shot, first.narration
        notebook.shot = later[-1].shot if later else shot
        lead_ins = [it.narration.text for it in later if it.narration and it.shot.reasons != shot.reasons]
        notebook.billed += [(world.tick, text) for text in lead_ins]
        seen = [event for take in every_take for event in cues.shown(take.shot, events)]
        standing = line or (None if episode else self._book.narration(shot.scene))
        caption = standing.text if standing else episode.cast[0].question if episode else town.config.name
        direction = Direction(
            tick=world.tick,
            shot=shot,
            cue=cues.cue_for(world, shot, seen, caption),
            drama=max(map(drama_of, events), default=0),
            threads=[thread.id for thread in pressing[:MOST_THREADS_LISTED]],
            stakes=first.stakes,
            inserts=laid_over,
            least_seconds=round(reading_seconds(line.text), 1) if line else 0,
            later=later,
        )
        seconds = time_tick(direction, events).seconds
        protagonist.note_exposure(notebook, shot.protagonist, seconds)
        paper = chronicle.edition_due(pressing, notebook.episode)
        notebook.tick = world.tick
        self._book.write(notebook, direction, seconds, changed, line, paper)
        if live and self._models.client:
            self._writers.language = told_in(town)
            self._ask_a_model(world, direction, line, cues.shown(shot, events), paper)
            if self._writers.language:
                self._translate(world, [line, direction, changed, *self._rest_of_the_story(world, town, events, paper)])
        return DirectedTick(world, town, events, direction, board_before(self._store.archive, world))

    async def finish(self) -> None:
        """Waits, at the end of a run, until the model has written any edition or translation that it was asked for."""
        for task in self._narrating:
            task.cancel()
        if self._printing:
            await asyncio.gather(self._printing, return_exceptions=True)
        if self._translator.task:
            await asyncio.gather(self._translator.task, return_exceptions=True)

    @cached_property
    def _freshness(self) -> Freshness:
        """The week's texts are read back from the director's tables, so a restart or a fork repeats none."""
        clock, notebook = self._store.archive.clock, self._notebook
        written = self._book.words_since(notebook.tick - FRESH_DAYS * clock.ticks_a_day)
        return Freshness(clock, notebook.billed + written)

    def _worlds_until(self, last: int) -> Iterator[WorldState]:
        return self._store.archive.worlds(self.tick + 1, last) if self.tick < last else iter(())

    def _cast(self, world: WorldState, wording: Wording, may_open: bool) -> None:
        notebook, outlook = self._notebook, self._lookout.outlook(world.tick)
        casting = episodes.Casting(world, wording, notebook, outlook, self._threads)
        if episode := episodes.on_air(world, notebook):
            casting.recast(episode, self._freshness)
        elif may_open and episodes.is_due(world, notebook, outlook):
            notebook.episode = casting.open_episode(self._freshness)

    def _takes(
        self,
        world: WorldState,
        town: Blueprint,
        events: list[Logged],
        urgent: list[tuple[Thread, float]],
        lingers: bool,
    ) -> list[Take]:
        notebook, teller = self._notebook, Teller(self._store.archive, world, town, today=world.now.day)
        outcomes = Outcomes(self._store.archive, world, town, teller)
        narrator = Narrator(world, Wording(world, town), notebook, self._freshness, teller, outcomes)
        if (episode := episodes.on_air(world, notebook)) or world.ambitions:
            editor = Editor(world, events, episode, self._lookout.outlook(world.tick), narrator, teller.causes)
            return editor.takes(notebook.shot, lingers=lingers)
        shot = shots.choose(world, events, protagonist.score(world, events, urgent, notebook), notebook.shot)
        line = narrator.over(shot, cues.shown(shot, events)) if shot.scene == world.tick else None
        return [Take(shot=shot, narration=line)]

    def _inserts(
        self,
        world: WorldState,
        town: Blueprint,
        shown: list[Take],
        events: list[Logged],
        chronicle: Chronicle,
        pressing: list[Thread],
    ) -> list[Insert]:
        notebook, archive = self._notebook, self._store.archive
        episode, is_last = episodes.on_air(world, notebook), world.clock.at(world.tick + 1).day > world.now.day
        billed = self._billed(world, episode) if episode and (is_last or episode.opened == world.tick) else []
        titles = inserts.titles(archive, world, town, episode, shown, billed) if episode else []
        front_page = cards.front_page(chronicle, events, Outcomes(archive, world, town, Teller(archive, world, town)))
        ending = None
        if episode and is_last:
            aired = Outlook(billed, is_whole=True)
            still_open = open_questions.still_open(archive, world, Wording(world, town), episode, aired, pressing)
            ending = cards.ending(archive, world, town, episode, aired.scenes, still_open)
        week = [bill for bill in notebook.billed if world.tick - bill[0] <= FRESH_DAYS * world.clock.ticks_a_day]
        notebook.billed = [*week, *((world.tick, insert.title) for insert in (*titles, front_page) if insert)]
        subjects = [who for take in shown if take.shot.pace == "normal" for who in take.shot.subjects]
        introductions = inserts.introductions(world, town, list(dict.fromkeys(subjects)), events, notebook)
        laid_over = (*titles, *inserts.from_outside(events), *introductions, front_page, ending)
        return [insert for insert in laid_over if insert]

    def _billed(self, world: WorldState, episode: Episode) -> list[Scene]:
        order = running_order(self._lookout.outlook(world.tick), tuple(episode.cast), is_the_first=episode.opened == 1)
        return [one.scene for one in order]

    def _ask_a_model(
        self, world: WorldState, direction: Direction, line: Narration | None, seen: list[Logged], paper: Edition | None
    ) -> None:
        matters = not world.ambitions or any(event.type == "said" for event in seen)
        # A small model narrates gestures and deeds that never happened.
        is_capable = self._models.prompting_for(None).freedom == "free"
        can_call = is_capable and self._notebook.calls_today < NARRATIONS_A_DAY
        if (
            line
            and seen
            and matters
            and can_call
            and not (line.by == "model" or line.is_irony or self._writers.language)
        ):
            self._notebook.calls_today += 1
            writing = [task for task in self._narrating if not task.done()]
            for stale in writing[:-NARRATIONS_A_DAY]:
                stale.cancel()
            self._narrating = [*writing, asyncio.create_task(self._narrate(line, seen, direction))]
        if paper and paper.stories:
            if self._printing:
                self._printing.cancel()
            names = [world.name(who) for who in world.away | world.residents]
            self._printing = asyncio.create_task(self._print(paper, names))

    async def _narrate(self, template: Narration, seen: list[Logged], direction: Direction) -> None:
        line = await self._writers.narrate(template, seen, direction.stakes, direction.tick)
        if line and self._is_fresh(line.text):
            self._book.replace(line)
            self.on_words()

    async def _print(self, paper: Edition, names: list[str]) -> None:
        """Has the model write each story that it has not yet. Each is kept as it comes."""
        stories, most = list(paper.stories), WRITTEN_IN_THE_EVENING if paper.edition == "evening" else None
        # A small model copies a long scene, invents round a short one, and passes its own check. It only translates.
        is_written = self._models.prompting_for(None).freedom == "free"
        for rank, story in enumerate(stories[:most] if is_written else ()):
            if story.by != "model" and (retold := await self._writers.retell(story, names, paper.tick)):
                headline = retold.headline if self._is_fresh(retold.headline) else story.headline
                stories[rank] = retold.model_copy(update={"headline": headline})
                reel = reel_of(stories) if paper.reel else []
                self._book.replace(paper.model_copy(update={"stories": stories, "reel": reel}))
                self.on_words()
        if language := self._writers.language:
            self._translator.take_on(
                [paper.model_copy(update={"stories": stories, "reel": []})], language, names, paper.day
            )

    def _rest_of_the_story(
        self, world: WorldState, town: Blueprint, events: list[Logged], paper: Edition | None
    ) -> Iterator[object]:
        """What a viewer can ask to read: the wants and the opening each morning, and the lives with each paper."""
        archive, episode = self._store.archive, self._notebook.episode
        if (episode and episode.opened == world.tick) or any(event.type == "ambition_began" for event in events):
            yield opening(archive, world, town)
            yield list(world.ambitions.values())[: MOST_LIVES_TRANSLATED * 3]
        if paper:
            yield from (biography(archive, world, town, who) for who in list(world.residents)[:MOST_LIVES_TRANSLATED])

    def _translate(self, world: WorldState, things: list[object]) -> None:
        names = [world.name(who) for who in world.away | world.residents]
        self._translator.take_on(things, self._writers.language, names, world.now.day)

    async def _ask(self, prompt: str, fields: dict[str, Any], max_tokens: int) -> dict[str, Any] | None:
        return await self._writers.ask(prompt, fields, max_tokens, self.tick)

    def _is_fresh(self, text: str) -> bool:
        return self._freshness.claim(text, self._notebook.tick)
