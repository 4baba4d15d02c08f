"""Computes ticks ahead of the picture. The slower the model is, the further ahead it goes.

Each tick is directed only just before the picture needs it, so the director sees all that has been computed since. On
instinct the engine stays one tick ahead, so that the owner is obeyed at once, and the director has a forecast instead.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from engine.director.pacing import TICK_SECONDS, longest_seconds
from engine.llm.guards.queues import MAY_ASK
from engine.llm.threads import in_background
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.store.history.director_store import DirectorStore
from mohalla.town import Town
from viewer.art.atlas import Atlas, atlas_for
from viewer.art.people.portraits import portrait_dates
from viewer.stage.compose import compose
from viewer.stage.frame import Frame
from viewer.stage.placement import Placement, place_everyone
from viewer.stage.playout import MOST_TICKS_AHEAD, Playout
from viewer.stage.room import ReadingRoom
from viewer.stage.signs import signs_put_up

MOST_SECONDS_AHEAD = 180
"""The longest lead. A night shows for half a minute, but its diaries and plans take a laptop's model three minutes."""
SLOW_TICKS_COVERED = 8
"""The lead, in seconds of viewing, is this many times the slowest recent tick's computing time."""
LINGERS_BELOW = 0.48
"""With less than this share of that lead, the director shows more of each tick."""
DIRECTED_SECONDS_AHEAD = 8
"""This much viewing is directed in advance, which gives a model time to write its narration."""
MOST_RESIDENTS_FORECAST, FASTEST_FORECAST = 40, 2
"""A forecast costs as much as the day itself, so a larger town, or one at a higher speed, has none."""
TICKS_REMEMBERED = 96
LOOK_SECONDS = 0.02
VIEWERS_FIRST_SECONDS = 0.2


@dataclass(frozen=True)
class ReadyFrame:
    """A frame that is ready to show, with the town's files and art as they were for that tick."""

    frame: Frame
    town: Blueprint
    atlas: Atlas


class _Computed(NamedTuple):
    """A tick that has yet to be directed: the town's files as they were, and about how long it could be shown for."""

    town: Blueprint
    seconds: float


class Lookahead:
    """Computes frames on the town's thread. `ticks`, if given, fixes how many it keeps ready."""

    def __init__(self, town: Town, playout: Playout, shown: ReadyFrame, ticks: int | None) -> None:
        self.ready: deque[ReadyFrame] = deque()
        self._undirected: deque[_Computed] = deque()
        self.is_thinking = False
        self.meetings_waiting = 0
        self._town, self._engine, self._playout = town, town.engine, playout
        self._newest, self._portraits = shown, portrait_dates(town.folder)
        self._fixed = ticks
        # Stay within a day, because only the last two days are sure not to be pruned.
        self._most_ticks = min(ticks or MOST_TICKS_AHEAD, town.engine.world.clock.ticks_a_day)
        self._took: deque[float] = deque(maxlen=TICKS_REMEMBERED)
        self._last_took = 0.0
        self._may_ask, self._was_held = asyncio.Event(), False
        self._directing, self._placements = asyncio.Lock(), dict[str, Placement]()

    @property
    def last_tick(self) -> int:
        """The newest tick that the engine has computed. The viewers may be behind it."""
        return self._newest.frame.tick + len(self._undirected)

    @property
    def is_caught_up(self) -> bool:
        """Whether the picture is showing the newest tick, with no other being computed."""
        return not self.is_thinking and self._playout.playhead.frame.tick == self._town.store.archive.tick

    @property
    def seconds(self) -> float:
        """The seconds of viewing that have been computed, after the frame on screen. Some are an estimate."""
        return self.seconds_before(self.last_tick + 1)

    def seconds_before(self, tick: int) -> float:
        playout, undirected = self._playout, max(0, tick - 1 - self._newest.frame.tick)
        lengths = [playout.own_seconds(one.frame) for one in self.ready if one.frame.tick < tick]
        lengths += [one.seconds / (playout.speed or 1) for one in islice(self._undirected, undirected)]
        return sum(max(length, playout.least_seconds) for length in lengths)

    @property
    def _ticks_ahead(self) -> int:
        return len(self.ready) + len(self._undirected)

    @property
    def _directed_seconds(self) -> float:
        return self.seconds_before(self._newest.frame.tick + 1)

    def take_up(self, room: ReadingRoom) -> None:
        """Queues the ticks that the last run computed and never showed."""
        for tick in range(self.last_tick + 1, self._engine.world.tick + 1):
            self._newest = ReadyFrame(room.frame(tick), self._newest.town, self._newest.atlas)
            self.ready.append(self._newest)

    def heed_the_pause(self) -> None:
        """Holds model calls back during a pause, unless a meeting is under way, or it or the owner awaits a tick."""
        in_session = self._engine.world.meeting and not self.ready
        if self._playout.playhead.paused and not (self.meetings_waiting or in_session or self._engine.requests):
            self._may_ask.clear()
            self._was_held = True
        else:
            self._may_ask.set()

    @asynccontextmanager
    async def caught_up(self) -> AsyncIterator[None]:
        """Stops computing ahead, and waits for the picture to catch up, so that a meeting can give nothing away."""
        self.meetings_waiting += 1
        try:
            self.heed_the_pause()
            while not self.is_caught_up:
                await asyncio.sleep(LOOK_SECONDS)
            yield
        finally:
            self.meetings_waiting -= 1
            self.heed_the_pause()

    async def think(self) -> None:
        engine = self._engine
        MAY_ASK.set(self._may_ask)
        self._placements = place_everyone(engine.world, engine.town, self._town.store.archive.as_shown(self.last_tick))
        if self._town.models.uses_model(None):
            # This import is slow, so it is done on another thread to keep the status and the controls responsive.
            await in_background(partial(import_module, "langgraph.graph"))
        while True:
            await self._until_another_is_wanted()
            began, self.is_thinking, self._was_held = time.monotonic(), True, bool(engine.world.meeting)
            is_warm = bool((client := self._town.models.client) and client.has_answered)
            await engine.step()
            took = self._playout.thinking_seconds if self._was_held else time.monotonic() - began
            # The first call also loads the model, so its time is not counted.
            self._took.append(took * is_warm)
            if self._can_forecast and engine.director.wants_a_forecast(engine.world):
                engine.director.expect(await engine.forecast())
            self._undirected.append(_Computed(engine.town, self._viewing_in_the_newest_tick()))
            self._last_took = took
            await self._direct_what_is_due(engine.world)
            self.is_thinking = False
            self._playout.next_is_ready(took)

    async def direct(self) -> None:
        """Keeps frames ready while the engine is busy with later ticks."""
        while True:
            await asyncio.sleep(2 * LOOK_SECONDS if self._undirected else 10 * LOOK_SECONDS)
            await self._direct_what_is_due(None)

    def _viewing_in_the_newest_tick(self) -> float:
        world = self._engine.world
        if not self._town.models.client or self._playout.speed:
            return TICK_SECONDS["normal"]
        is_night = all(resident.asleep for resident in world.residents.values())
        return longest_seconds(self._town.store.archive.as_shown(world.tick), is_night=is_night)

    @property
    def _wanted_seconds(self) -> float:
        """The lead that would cover the model's slow ticks."""
        slowest = max(self._took, default=0) if self._town.models.client else 0
        return min(MOST_SECONDS_AHEAD, SLOW_TICKS_COVERED * slowest)

    @property
    def _should_linger(self) -> bool:
        """Whether the picture is gaining on a model that is slower than it. A viewer's own speed is left alone."""
        wanted = max(self._wanted_seconds, 2 * self._last_took * bool(self._town.models.client))
        is_slow = wanted > SLOW_TICKS_COVERED * TICK_SECONDS["normal"]
        in_hand = self.seconds - self._undirected[0].seconds
        is_short = in_hand < LINGERS_BELOW * wanted and self._ticks_ahead < self._most_ticks - 1
        return is_slow and is_short and self._playout.speed is None

    @property
    def _can_forecast(self) -> bool:
        is_small = len(self._engine.world.residents) <= MOST_RESIDENTS_FORECAST
        return is_small and not self._town.models.client and (self._playout.speed or 1) <= FASTEST_FORECAST

    async def _direct_what_is_due(self, newest: WorldState | None) -> None:
        """`newest` is the engine's world, if no tick is changing it."""
        async with self._directing:
            while self._undirected and (self.meetings_waiting or self._directed_seconds < DIRECTED_SECONDS_AHEAD):
                town = self._undirected[0].town
                directed = self._engine.director.direct_next(newest, town, lingers=self._should_linger)
                frame, self._placements = compose(directed, self._placements, DirectorStore(self._town.store.archive))
                self._newest = ReadyFrame(frame, town, await self._atlas(frame, town))
                self.ready.append(self._newest)
                self._undirected.popleft()

    async def _until_another_is_wanted(self) -> None:
        # A tick in which everyone sleeps awaits nothing, and the picture needs this thread too.
        await asyncio.sleep(0)
        while not self._wants_another():
            await asyncio.sleep(LOOK_SECONDS if self._playout.playhead.seconds < 1 else 5 * LOOK_SECONDS)

    def _wants_another(self) -> bool:
        engine, playout, playhead = self._engine, self._playout, self._playout.playhead
        if engine.world.ending or self.meetings_waiting or self._town.models.is_awaited:
            return False
        # The owner is waiting to hear what was made of a request.
        if engine.requests and not engine.world.meeting and self._ticks_ahead < engine.world.clock.ticks_a_day:
            return True
        if playhead.paused:
            return False
        # Viewers are busiest as a frame begins, so the next tick waits a moment if there is time to spare.
        can_wait = playout.thinking_seconds + 2 * VIEWERS_FIRST_SECONDS < playhead.seconds + self.seconds
        if can_wait and playhead.progress * playhead.seconds < VIEWERS_FIRST_SECONDS < playhead.seconds / 2:
            return False
        if not self._ticks_ahead:
            return True
        # Wait for the picture before a scheduled meeting, and when the allowance is being spread over the day.
        if engine.world.meeting or playout.least_seconds or self._ticks_ahead >= self._most_ticks:
            return False
        wanted = self._wanted_seconds
        # If the lead allows, let the narrator and the Chronicle finish, since the next tick would cut them short.
        if engine.director.is_writing and self.seconds > wanted / 2:
            return False
        return bool(self._fixed) or self.seconds < wanted

    async def _atlas(self, frame: Frame, town: Blueprint) -> Atlas:
        portraits = portrait_dates(self._town.folder)
        if town is self._newest.town and portraits == self._portraits and frame.signs == self._newest.frame.signs:
            return self._newest.atlas
        self._portraits = portraits
        signs = signs_put_up(self._town.store.archive)
        return await in_background(partial(atlas_for, town, self._town.folder, signs))
