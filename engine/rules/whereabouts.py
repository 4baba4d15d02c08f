"""Events that put a resident somewhere, in any kind of town."""

from engine.state.events import Act
from engine.state.world import WorldState


class Arrived(Act):
    sentence = "{actor:who} reached {place:place}"
    public = True
    diary = False

    place: str

    def apply(self, world: WorldState) -> None:
        state = world.residents[self.actor]
        state.place, state.journey = self.place, None


class Woke(Act):
    sentence = "{actor:who} woke up"
    diary = False

    def apply(self, world: WorldState) -> None:
        world.residents[self.actor].asleep = False
