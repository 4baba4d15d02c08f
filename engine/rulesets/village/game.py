"""The state that a village keeps besides the ordinary world, and the goods that villagers hold."""

from typing import Literal

from pydantic import BaseModel

from engine.rulesets.village.numbers import PHASES, Role, numbers_of
from engine.state.events import Event
from engine.state.tick import Tick
from engine.state.world import RulesState, WorldState

PolicyKind = Literal["price_cap", "open_market", "relief"]


class Villager(BaseModel):
    role: Role
    health: int
    conditions: dict[str, int] = {}
    """Their illnesses, with the turn in which each was caught."""
    jailed_until: int = 0
    """The last turn that they spend in jail."""
    food_cost: float | None = None
    """What they last paid for one food."""
    last_petition: int | None = None
    refused: dict[str, int] = {}
    """The last turn in which a haggle with each other villager failed."""
    died: str | None = None


class Policy(BaseModel):
    kind: PolicyKind
    until: int
    """The last turn that it holds for."""
    event: int


class Game(RulesState):
    ruleset: str = "village"
    turn: int = 0
    order: list[str] = []
    """The villagers who move at market in this turn, in order."""
    villagers: dict[str, Villager] = {}
    """Every villager, including the dead."""
    buried: list[str] = []
    guards: dict[str, str] = {}
    """Each Sheriff's ward for tonight."""
    spotted: list[str] = []
    """The wards whose guard a Thief can see."""
    policy: Policy | None = None
    vacant_since: dict[Role, int] = {}
    bids: list[int] = []
    """The prices named so far in the current haggle."""
    news: list[str] = []
    """The latest news, which everybody knows."""
    sales: dict[str, tuple[int, int]] = {}
    """This turn's coins and units, by what was sold."""
    prices: dict[str, dict[int, float]] = {}
    wealth: dict[str, dict[int, float]] = {}
    leader: str | None = None
    winner: str | None = None

    def in_force(self, kind: PolicyKind) -> bool:
        return self.policy is not None and self.policy.kind == kind

    def is_jailed(self, resident: str) -> bool:
        return self.villagers[resident].jailed_until >= max(1, self.turn)


def game_of(world: WorldState) -> Game:
    return world.own_as(Game)


def phase_of(world: WorldState) -> str:
    return PHASES[(world.tick - 1) % len(PHASES)]


def living(tick: Tick, *roles: Role) -> list[str]:
    villagers = game_of(tick.world).villagers
    return [who for who in tick.everyone() if villagers[who].role in roles]


def ailment(tick: Tick, resident: str, *, severe: bool) -> str | None:
    known = numbers_of(tick.town).conditions
    conditions = game_of(tick.world).villagers[resident].conditions
    return next((name for name in conditions if name in known and known[name].severe == severe), None)


def stock(tick: Tick, resident: str, item: str) -> int:
    return tick.world.residents[resident].goods.get(item, 0)


class Carried(Event):
    """Goods move from one holder to another. `giver` or `taker` is None for the world outside."""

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
