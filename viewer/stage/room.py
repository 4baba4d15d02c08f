"""The reading room: what viewers can look up about a town, from any thread, without disturbing it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel

from engine.director.director import DirectedTick, board_before
from engine.director.stories import arcs
from engine.director.stories.recap import recap
from engine.director.translation import Shown, translated
from engine.errors import TownError
from engine.lab import receipts
from engine.mind.phrasebook import told_in
from engine.mind.prompting.notes import further_goals, lines_of
from engine.rules.lives.as_understood import as_understood, goals_as_understood
from engine.state.events import Logged
from engine.state.resident import Resident
from engine.state.show import Direction, Edition, Issue, Item, Thread
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.store.authored.folder import TownFolder
from engine.store.history.archive import LARGEST_ID, Archive
from engine.store.history.director_store import DirectorStore
from engine.store.mind_files.current_files import Notes
from engine.store.mind_files.diary_reader import Cutoff, DiaryReader
from engine.store.mind_files.past_files import MindFilesAt, entries_after
from viewer.art.atlas import Atlas, atlas_for
from viewer.stage.compose import compose, doing_in_words
from viewer.stage.dossier import ILLNESSES, Diary, Dossier, obligations
from viewer.stage.frame import Bulletin, Frame
from viewer.stage.life import Life, life_of
from viewer.stage.mentions import Mention, Mentions, mentions, rumours_in
from viewer.stage.placement import place_everyone
from viewer.stage.playout import MOST_TICKS_AHEAD
from viewer.stage.scenes import opened_on, reshot
from viewer.stage.scoring import bulletins_of
from viewer.stage.signs import signs_put_up
from viewer.stage.viewing import as_seen

DIARY_ENTRIES_IN_A_DOSSIER = 12
WORLDS_KEPT = 2
MOST_TICKS_SIFTED = 2 * MOST_TICKS_AHEAD
"""A person's additions to a diary are searched for among the entries of at most this many later ticks."""
_OPEN_THREADS = """
    SELECT json FROM threads
    WHERE json_extract(json, '$.opened') <= ?1 AND coalesce(json_extract(json, '$.ended') > ?1, 1) ORDER BY id DESC
"""
_ENDED_THREADS = """
    SELECT json FROM threads
    WHERE status = ? AND json_extract(json, '$.ended') <= ? AND id < ? ORDER BY id DESC LIMIT ?
"""


class Plot(BaseModel):
    thread: Thread
    beats: list[Logged]
    rumours: list[Mention]
    """The rumours that the thread's beats are about."""


class ReadingRoom:
    def __init__(self, root: Path, town: Callable[[], Blueprint]) -> None:
        self._root, self._town = root, town
        self._archive, self._diaries = Archive.open(root), DiaryReader(root)
        self._souls = TownFolder(root)
        self.clock = self._archive.clock
        self._lock = threading.RLock()
        self._world_after = lru_cache(WORLDS_KEPT)(lambda tick, last_event: self._archive.world(tick))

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
            # The last event is part of the cache's key, because a meeting adds events to a tick that is already
            # committed.
            return self._world_after(tick, self._archive.last_event(tick))

    def frame(self, tick: int, *about: int) -> Frame:
        """A past tick's frame, as it was shown or else aimed at the people of its first event in `about`."""
        with self._lock:
            self._archive.require_kept(tick, f"Tick {tick}")
            earlier = self._take(max(self._archive.first_tick, tick - 1))
            before, records = place_everyone(earlier.world, earlier.town, earlier.events), DirectorStore(self._archive)
            directed = self._take(tick)
            # A meeting's messages come after their tick's picture.
            if event := next((event for wanted in about for event in directed.events if event.id == wanted), None):
                frame = compose(reshot(directed, event), before, records)[0]
                return opened_on(as_seen(frame, 0, frame.seconds), event, directed.events, about)
            return compose(directed, before, records)[0]

    def story_frame(self, story: Item) -> Frame:
        return self.frame(story.tick, *story.events)

    def atlas(self) -> Atlas:
        """The town's art, with every sign that has ever been put up. Drawing it may take seconds."""
        with self._lock:
            signs = signs_put_up(self._archive)
        return atlas_for(self.town, self._root, signs)

    def direction(self, tick: int) -> Direction:
        with self._lock:
            self._archive.require_kept(tick, f"Tick {tick}")
            if (direction := DirectorStore(self._archive).direction(tick)) is None:
                raise TownError(f"There is no tick {tick}.")
            return direction

    def event(self, event: int, tick: int) -> Logged:
        """Looks up an event, which must have happened by `tick`."""
        with self._lock:
            newest = self._archive.last_event(tick)
            if not 0 < event <= newest:
                raise TownError(f"There is no event {event} in what has been shown. The ids run from 1 to {newest}.")
            return self._archive.event(event)

    def mentions(self, event: int, tick: int) -> Mentions:
        with self._lock:
            return mentions(self._archive, self.event(event, tick), tick)

    def rumour(self, fact: int, tick: int) -> receipts.Rumour:
        with self._lock:
            return receipts.rumour(self._archive, self.world(tick), self.event(fact, tick).id)

    def bulletins(self, first: int, last: int) -> list[Bulletin]:
        """The bulletins of a range of ticks, found without the work of making their frames."""
        with self._lock:
            return bulletins_of(list(self._archive.events(ticks=(first, last))))

    def editions(self, until: int, *, day: int | None = None, last: int = -1) -> list[Edition]:
        """Issues of the Chronicle, the newest first."""
        with self._lock:
            return self.in_its_language(DirectorStore(self._archive).editions(day=day, until=until, last=last))

    def issues(self, until: int) -> list[Issue]:
        with self._lock:
            return DirectorStore(self._archive).issues(until)

    def threads(self, tick: int, closed: int) -> list[Thread]:
        """The threads as they stood after a tick: all the open ones and then the latest closed ones, newest first."""
        with self._lock:
            rows = self._archive.rows(_OPEN_THREADS, tick)
            still_open = [self.as_it_stood(Thread.model_validate_json(text), tick) for (text,) in rows]
            return self.in_its_language(still_open) + self.ended_threads(tick, "closed", closed)

    def ended_threads(self, tick: int, status: str, last: int, before: int | None = None) -> list[Thread]:
        with self._lock:
            rows = self._archive.rows(_ENDED_THREADS, status, tick, before or LARGEST_ID, last)
        return self.in_its_language([Thread.model_validate_json(text) for (text,) in rows])

    def plot(self, thread: int, tick: int) -> Plot:
        with self._lock:
            found = DirectorStore(self._archive).thread(thread)
            if not found or found.opened > tick:
                raise TownError(f"There is no thread {thread}.")
            found = self.as_it_stood(found, tick)
            beats = [self._archive.event(beat) for beat in found.beats]
            rumours = dict.fromkeys(rumour for beat in beats for rumour in rumours_in(self._archive, beat))
            return Plot(thread=found, beats=beats, rumours=list(rumours))

    def as_it_stood(self, thread: Thread, tick: int) -> Thread:
        """A thread without the beats and the answer that came after `tick`."""
        last_event = self.world(tick).last_event
        past: dict[str, object] = {"beats": [beat for beat in thread.beats if beat <= last_event]}
        past["last_beat"] = min(thread.last_beat, tick)
        if thread.ended is not None and thread.ended > tick:
            past |= {"status": "open", "ended": None, "answer": None}
        return thread.model_copy(update=past)

    def recap(self, since: int, until: int) -> list[Item]:
        """The "previously on" for someone who last saw tick `since`, in the order that it happened."""
        with self._lock:
            world = self.world(until)
            return self.in_its_language(recap(self._archive, world, self.town, since))

    def in_its_language(self, shown: Shown) -> Shown:
        """Part of the story in the town's language, as far as a model has translated it."""
        with self._lock:
            return translated(shown, DirectorStore(self._archive), told_in(self.town))

    def resident(self, name: str, tick: int) -> str:
        """The id of somebody who has a folder, or who lived here before `tick`."""
        if found := self.town.find(name):
            return found
        gone = self.world(tick).away | self.world(tick).residents
        named = (who for who, state in gone.items() if name.casefold() in (who.casefold(), state.name.casefold()))
        return next(named, None) or self.town.require(name)

    def dossier(self, resident: str, tick: int) -> Dossier:
        """A resident as of `tick`. Somebody who has left, died or not yet come has one too."""
        world, town = self.world(tick), self.town
        soul, is_here = town.souls.get(resident), resident in world.residents
        state = world.residents.get(resident) or world.away.get(resident)
        if state is None:
            state = Resident(name=town.souls[town.require(resident)].name, place="", hunger=0, energy=0, mood=0)
        with self._lock:
            owes = list(obligations(self._archive, world, town, resident)) if is_here else []
            prose = self._souls.latest_soul(soul).prose if soul else ""
            gone = arcs.how_gone(self._archive, world, resident)
        standing = world.board and world.board.standing(resident)
        return Dossier(
            id=resident,
            name=state.name,
            tick=tick,
            doing=gone or ", ".join([doing_in_words(town, state), *(standing.conditions if standing else ())]),
            is_here=is_here,
            illness=ILLNESSES[state.ill] if is_here else "",
            hunger=state.hunger,
            energy=state.energy,
            mood=state.mood,
            gauges=standing.gauges if standing else [],
            money=town.money(state.coins) if is_here and town.config.money.enabled else "",
            owes=owes,
            life=self.in_its_language(life_of(world, town, resident))
            if is_here and soul
            else Life(circumstances=[], wants=[], plan=[]),
            soul=prose,
            goals=further_goals(self._notes(resident, "goals.md", tick)) if is_here else [],
            understood=[*as_understood(town, resident), *goals_as_understood(world, resident)] if soul else [],
            memory=lines_of(self._notes(resident, "memory.md", tick)),
            diary=self.diary(resident, tick, limit=DIARY_ENTRIES_IN_A_DOSSIER).entries,
            ties=receipts.relationships(world, resident) if is_here else [],
            knows=[
                (fact, belief.claim + (f" (from {world.name(belief.source)})" if belief.source else ""))
                for fact, belief in reversed(state.beliefs.items())
            ],
        )

    def diary(
        self, resident: str, tick: int, *, search: str = "", offset: int = 0, limit: int, before: int | None = None
    ) -> Diary:
        def written_since() -> dict[str, str]:
            with self._lock:
                return entries_after(self._archive, resident, tick)

        with self._lock:
            is_recent = (self._archive.tick or 0) - tick <= MOST_TICKS_SIFTED
        cutoff = Cutoff(self.clock.at(tick).minutes, written_since if is_recent else None)
        soul = self.town.souls.get(resident)
        page = self._diaries.page(resident, search=search, offset=offset, limit=limit, before=before, cutoff=cutoff)
        return Diary.of(soul.name if soul else self.world(tick).name(resident), page)

    def _notes(self, resident: str, name: str, tick: int) -> Notes:
        with self._lock:
            return MindFilesAt(self._root, self._archive, tick).notes(resident, name)

    def _take(self, tick: int) -> DirectedTick:
        direction, world = self.direction(tick), self.world(tick)
        return DirectedTick(
            world, self.town, self._archive.as_shown(tick), direction, board_before(self._archive, world)
        )
