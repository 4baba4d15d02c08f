"""Goods move like coins: from one holder to another, or to or from the world outside for a stated reason."""

from engine.state.events import Event
from engine.state.world import WorldState


class Carried(Event):
    """`giver` is None for a source, and `taker` for a sink."""

    diary = False

    giver: str | None
    taker: str | None
    item: str
    count: int
    reason: str

    def template(self) -> str:
        if self.giver is None:
            return "{taker:who} got {count} {item} from {reason}"
        if self.taker is None:
            return "{giver:who} used {count} {item} for {reason}"
        return "{count} {item} went from {giver:whom} to {taker:whom} by {reason}"

    def parties(self) -> list[str]:
        return [party for party in (self.giver, self.taker) if party]

    def apply(self, world: WorldState) -> None:
        if self.count < 0 or (self.giver and world.residents[self.giver].goods.get(self.item, 0) < self.count):
            raise ValueError(f"a rule tried to move {self.count} {self.item} that {self.giver} does not have")
        for holder, change in ((self.giver, -self.count), (self.taker, self.count)):
            if holder:
                world.residents[holder].add_goods(self.item, change)


def carried(giver: str | None, taker: str | None, item: str, count: int, reason: str) -> Carried:
    return Carried(actor=giver or taker, giver=giver, taker=taker, item=item, count=count, reason=reason)
