"""What the director knows of today: the scenes that have been computed, and any that a forecast expects."""

from dataclasses import dataclass
from functools import cached_property

from engine.director.script import moment_of, people_in, star_of
from engine.director.stories.scenes import Scene, scenes_in
from engine.state.basics.clock import MINUTES_A_DAY, Clock
from engine.state.events import Logged
from engine.store.history.archive import Archive

FORECASTS_A_DAY = 4
"""Each `happen` or edit can spoil a forecast. After this many, the director goes by what has been computed."""


def ticks_of_the_day(clock: Clock, tick: int) -> range:
    """The ticks from one midnight to the next that include `tick`."""
    day = clock.at(tick).day
    return range(max(0, clock.tick_of((day - 1) * MINUTES_A_DAY)), clock.tick_of(day * MINUTES_A_DAY))


@dataclass(frozen=True, eq=False)
class Outlook:
    """Today's scenes in order, both before and after the tick that is being directed."""

    scenes: list[Scene]
    is_whole: bool
    """Whether they run to the end of the day."""

    def of(self, resident: str) -> list[Scene]:
        """The scenes that a resident acts in, or in which something is done to them."""
        return self._by_resident.get(resident, [])

    @cached_property
    def _by_resident(self) -> dict[str, list[Scene]]:
        theirs: dict[str, list[Scene]] = {}
        for scene in self.scenes:
            for resident in (who for who in scene.people if _is_a_party(who, scene)):
                theirs.setdefault(resident, []).append(scene)
        return theirs

    def biggest_for(self, resident: str) -> Scene | None:
        return max(self.of(resident), key=lambda scene: scene.change, default=None)


class Lookout:
    """Reads each of a day's ticks from the history once, and drops a forecast as soon as it proves wrong."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._day, self._forecasts = range(0), 0
        self._events: dict[int, list[Logged]] = {}
        self._scenes: list[Scene] = []
        self._expected: dict[int, list[Scene]] = {}
        self._outlook: Outlook | None = None

    def events(self, tick: int) -> list[Logged]:
        self._read(tick)
        return self._events[tick]

    def outlook(self, tick: int) -> Outlook:
        self._read(tick)
        if self._outlook is None:
            expected, last = [scene for scenes in self._expected.values() for scene in scenes], self._day[-1]
            self._outlook = Outlook(self._scenes + expected, last in self._events or last in self._expected)
        return self._outlook

    def wants_a_forecast(self, tick: int) -> bool:
        return not self.outlook(tick).is_whole and self._forecasts < FORECASTS_A_DAY

    def expect(self, forecast: dict[int, list[Logged]]) -> None:
        """`forecast` has the events of each tick that is still to be computed today."""
        self._expected = {tick: scenes_in(events) for tick, events in forecast.items()}
        self._forecasts, self._outlook = self._forecasts + 1, None

    def _read(self, tick: int) -> None:
        archive = self._archive
        if tick not in self._day:
            self._day, self._forecasts = ticks_of_the_day(archive.clock, tick), 0
            self._events, self._scenes, self._expected = {}, [], {}
        if len(self._events) == len(self._day):
            return
        for new in range(self._day.start + len(self._events), min(self._day.stop, (archive.tick or 0) + 1)):
            events = self._events[new] = archive.as_shown(new)
            self._outlook = None
            self._scenes += (scenes := scenes_in(events))
            if _in_words(self._expected.pop(new, scenes)) != _in_words(scenes):
                self._expected = {}


def _is_a_party(resident: str, scene: Scene) -> bool:
    """Somebody who is only blamed or overheard may never learn of the scene, but a change of life is always felt."""
    changes = (it for it in scene.events if moment_of(it).front_page and it.get("kind") != "arrival")
    is_changed = any(resident in people_in(change) for change in changes)
    return is_changed or any(resident in (it.actor, it.get("to"), star_of(it)) for it in scene.events)


def _in_words(scenes: list[Scene]) -> list[str]:
    return [event.text for scene in scenes for event in scene.events]
