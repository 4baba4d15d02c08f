"""One new effect, as a plugin. Moves, incidents, interventions and the referee can all use it, with no other edit."""

from mohalla.rules import Between, Effect, Person, Tick, Warrant, WorldState


class Blessed(Between):
    sentence = "{actor:who} gave {to:whom} a blessing"
    weight = 4

    def apply(self, world: WorldState) -> None:
        world.residents[self.actor].change(energy=-10)
        world.residents[self.to].change(mood=10)


class Bless(Effect, frozen=True):
    """One blesses another, who must be willing. It tires the giver and cheers the receiver."""

    binds = ("giver", "receiver")

    giver: Person
    receiver: Person

    def hindrance(self, tick: Tick) -> str | None:
        giver = tick.world.residents[self.giver]
        return f"{giver.name} was too tired" if giver.energy < 10 else None

    def apply(self, warrant: Warrant) -> None:
        warrant.tick.record(Blessed(actor=self.giver, to=self.receiver), warrant.cause)
