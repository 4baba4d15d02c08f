"""One resident's condition, and what they feel and believe about others."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from engine.state.basics.sums import Sum
from engine.state.circumstances import Dilemma, Intention


class Activity(BaseModel):
    """Something that a resident does for a while. It begins when they arrive."""

    tool: str
    arguments: dict[str, Any]
    doing: str
    cause: int
    until: int
    began: int | None = None


class Journey(BaseModel):
    destination: str
    departed: int
    arrives: int


class Grudge(BaseModel):
    over: str
    event: int
    since: int
    aired: bool = False
    quarrel: bool = False


class Tie(BaseModel):
    """How one resident stands towards another. Only events move it."""

    trust: float = 0
    warmth: float = 0
    grudge: Grudge | None = None
    at_fault: bool = False
    """This resident knows that the other is angry with them."""
    overdue: Sum = 0
    """Coins that this resident still owes the other from broken loans."""
    last_talked: int | None = None
    last_asked: int | None = None
    their_loans_repaid: int = 0
    their_loans_broken: int = 0
    their_plans_kept: int = 0
    their_plans_broken: int = 0
    overdue_for: str = ""
    """What the overdue coins are, if not a loan: "wages"."""
    hurts: list[int] = Field(default_factory=list)
    """The events in which the other really hurt them, until time wears them away. Enough of them make a feud."""
    favour: str = ""
    """The last good turn that the other did this resident."""
    favoured: int | None = None

    @property
    def injuries(self) -> int:
        return len(self.hurts)

    def hurt_by(self, event: int) -> None:
        self.hurts = [*self.hurts[-9:], event]


class Belief(BaseModel):
    claim: str
    """The fact as it reached this resident, which may have grown on the way."""
    words: str
    source: str | None
    tick: int
    hops: int
    receipt: int
    doubted: bool = False
    sworn: bool = False
    """They have given their word to keep it quiet."""
    shared_with: list[str] = []


class Illness(BaseModel):
    """The course of an illness. `warned` is the tick at which it turned grave, for all to see."""

    event: int
    began: int
    until: int
    warned: int | None = None
    nursed: int = 0


class Resident(BaseModel):
    name: str
    short_name: str = ""
    """What a neighbour calls them, if not `name`."""
    place: str
    """Where they are. During a journey, it is the place that they left."""
    hunger: float
    energy: float
    mood: float
    coins: Sum = 0
    arrears: Sum = 0
    extra_rent: Sum = 0
    laid_off_until: int | None = None
    goods: dict[str, int] = {}
    asleep: bool = False
    ill: Literal["", "ill", "grave"] = ""
    illness: Illness | None = None
    heir: str = ""
    """Whom they have named to inherit."""
    bereft_of: str = ""
    """A partner of theirs who has died."""
    died: int | None = None
    """The tick of their death."""
    activity: Activity | None = None
    journey: Journey | None = None
    trigger: str = ""
    """Why they have something to decide."""
    trigger_event: int | None = None
    last_tool: str = ""
    last_spoke: int = 0
    reflected_day: int = 0
    secrets_seeded: list[str] = []
    ties: dict[str, Tie] = {}
    beliefs: dict[int, Belief] = {}
    home: str = ""
    """Their home's id. It is empty, like `job` and `wage`, in a ruleset where these never change."""
    job: str | None = None
    wage: Sum = 0
    household: str = ""
    """An id for all who share a home and its costs. It is empty for someone who lives alone."""
    kin: list[str] = []
    """The relatives towards whom their starting feelings have been set."""
    dear: list[str] = []
    """Those whom their soul is fond of, once that feeling has been set."""
    declared: dict[str, str] = {}
    """Their circumstances as the files last gave them, so that a person's edit is noticed."""
    disgraced: int | None = None
    """When a secret of theirs last came out."""
    goals_seen: list[str] = []
    avoids: list[str] = []
    """Those whom a goal of theirs is to keep away from. A soul may state more."""
    traits_moved: dict[str, float] = {}
    """How far turning points have moved each trait from the soul's."""
    since_then: dict[str, str] = {}
    """What has changed since the soul was written, in their own words. A later change to one subject replaces it."""
    intentions: list[Intention] = []
    planned_day: int = 0
    dilemma: Dilemma | None = None
    dilemmas_today: int = 0
    settled: int = 0
    """When their job or business last changed."""
    turning_point: int | None = None
    """The last event that changed their life or ended an ambition."""
    on_hold: dict[str, int] = {}
    """Moves lately made and ambitions lately ended, each with the tick from which it may come up again."""
    said_lately: list[int] = []
    """A hash of each of their last lines, so that instinct does not repeat one."""

    def note_result(self, move: str, other: str, result: str) -> None:
        """Notes in today's plan what came of a move towards another."""
        for intention in self.intentions:
            if (intention.move, intention.other) == (move, other):
                intention.result = result

    def tie(self, other: str) -> Tie:
        """How they stand towards another, for reading only. A stranger gets a blank tie that is not kept."""
        return self.ties.get(other) or Tie()

    def own_tie(self, other: str) -> Tie:
        return self.ties.get(other) or self.ties.setdefault(other, Tie())

    def change(self, *, hunger: float = 0, energy: float = 0, mood: float = 0) -> None:
        # One update is far cheaper than setting three of a pydantic model's fields.
        vars(self).update(
            hunger=_level(self.hunger + hunger), energy=_level(self.energy + energy), mood=_level(self.mood + mood)
        )

    def add_goods(self, item: str, count: int) -> None:
        self.goods[item] = self.goods.get(item, 0) + count
        if not self.goods[item]:
            del self.goods[item]


def _level(value: float) -> float:
    return round(min(100.0, max(0.0, value)), 1)
