"""The tick that is being computed. Rules can add to the history only through it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from random import Random
from typing import Literal, TypeVar

from engine.state.events import Event
from engine.state.town.blueprint import Blueprint
from engine.state.wording import Wording
from engine.state.world import Task, WorldState

AnyEvent = TypeVar("AnyEvent", bound=Event)
Item = TypeVar("Item")
TaskStatus = Literal["queued", "done", "cancelled"]
MOST_ONLOOKERS = 25


@lru_cache(maxsize=256)
def _drawn(seed: str, count: int) -> int:
    return Random(seed).randrange(count)


class Tick:
    """The tick that is being computed, of a `world` in a `town`. Rules `record` events on it, and use its `chance`."""

    def __init__(self, world: WorldState, town: Blueprint) -> None:
        self.world = world
        self.town = town = town.as_read(world.readings)
        self.events: list[Event] = []
        self.task_changes: list[tuple[Task, TaskStatus, int | None]] = []
        """Each task queued or ended in this tick, with the message that served it."""
        self.turn: int | None = None
        """The turn whose tool is being applied."""
        self.written_goals: Mapping[str, tuple[str, ...]] = {}
        """The lines that a person has put in each resident's goals.md."""
        self.on_a_model: Callable[[str], bool] = lambda resident: False
        """Whether a model thinks for a resident in this tick, and not instinct."""
        self.wording = Wording(world, town)
        self._present: dict[str, list[str]] | None = None

    def record(self, event: AnyEvent, *causes: Event | int | None, witnesses: Iterable[str] | None = None) -> AnyEvent:
        """Stamps an event, applies it to the world and returns it."""
        world = self.world
        world.lock.require()
        world.last_event += 1
        before = self._whereabouts(event.actor)
        place = event.place or before
        ids = list(dict.fromkeys(c.id if isinstance(c, Event) else c for c in causes if c is not None))
        # One update is far cheaper than setting five of a pydantic model's fields.
        vars(event).update(id=world.last_event, tick=world.tick, turn=self.turn, causes=ids, place=place)
        if witnesses is None:
            witnesses = [*event.knowers(), *(self.near(event.place, event.actor) if event.public else ())]
        event.witnesses = sorted(set(witnesses))
        event.apply(world)
        event.text = self.wording.sentence(event.template(), vars(event))
        self._moved(event.actor, before)
        self.events.append(event)
        return event

    def take_in_readings(self) -> None:
        self.town = self.town.as_read(self.world.readings)
        self.wording = Wording(self.world, self.town)

    def in_own_words(self, resident: str, event: Event) -> str:
        wording = Wording(self.world, self.town, resident)
        return event.own_words(resident) or wording.sentence(event.template(), vars(event))

    def chance(self, *purpose: object) -> Random:
        """A random generator for one purpose in this tick, so that one change does not reshuffle the rest."""
        return Random(self._seed_for(purpose))

    def pick(self, items: Sequence[Item], *purpose: object) -> Item:
        """The same as `chance(*purpose).choice(items)`, and quicker where a tick makes one draw many times."""
        return items[_drawn(self._seed_for(purpose), len(items))]

    def present(self, place: str) -> list[str]:
        """The residents who are at a place and awake."""
        if self._present is None:
            self._present = {}
            for resident in self.everyone():
                if where := self._whereabouts(resident):
                    self._present.setdefault(where, []).append(resident)
        return self._present.get(place, [])

    def near(self, place: str | None, resident: str | None) -> list[str]:
        """The residents at a place who would notice what one of them does there. In a crowd, only a few do."""
        present = self.present(place or "")
        if len(present) <= MOST_ONLOOKERS:
            return present
        return sorted(self.chance(resident, "onlookers").sample(present, MOST_ONLOOKERS))

    @cached_property
    def by_first_name(self) -> dict[str, list[str]]:
        """Residents' ids, by their first names in lower case."""
        called: dict[str, list[str]] = {}
        for resident in self.world.residents:
            called.setdefault(self.world.name(resident).split()[0].casefold(), []).append(resident)
        return called

    def everyone(self) -> list[str]:
        return sorted(self.world.residents)

    def _seed_for(self, purpose: tuple[object, ...]) -> str:
        return f"{self.world.seed}/{self.world.tick}/{purpose}"

    def _moved(self, resident: str | None, before: str | None) -> None:
        if resident is None or self._present is None:
            return
        # New lists, since a rule may be going through the old ones.
        if before and before != self._whereabouts(resident):
            self._present[before] = [who for who in self.present(before) if who != resident]
        if (after := self._whereabouts(resident)) and resident not in self.present(after):
            self._present[after] = sorted([*self.present(after), resident])

    def _whereabouts(self, resident: str | None) -> str | None:
        state = self.world.residents.get(resident or "")
        return state.place if state and not state.journey and not state.asleep else None
