"""What can change in a life besides its day: bonds, premises, offices, ambitions and plans."""

from typing import Any, Literal

from pydantic import BaseModel

from engine.state.basics.sums import Sum

Cast = dict[str, str | Sum]
"""Who and what fills each role of a move or an ambition."""
BondKind = Literal["friend", "couple", "spouse", "feud"]
Ending = Literal["achieved", "failed", "abandoned"]


class Premises(BaseModel):
    """A place as it now stands."""

    owners: list[str] = []
    closed: bool = False
    sign: str = ""
    """Its name, if a new owner has changed that."""
    takings: Sum = 0
    """Since the last evening's reckoning."""
    declared: str | None = None
    """The owner that map.json named when it was last read."""


class Office(BaseModel):
    holder: str | None = None
    declared: str | None = None
    """The holder that town.toml named when it was last read."""


class Ambition(BaseModel):
    """Something that a resident is after. Its id is that of the event that began it."""

    id: int
    kind: str
    owner: str
    cast: Cast
    want: str
    """In the owner's words."""
    stake: str
    question: str
    began: int
    deadline: int
    steps: list[str]
    done: list[int] = []
    """Positions in `steps`."""
    marks: dict[str, int] = {}
    """How often each move, and each answer to one, has been made for it."""
    known_by: list[str] = []
    endings: dict[str, list[str]] = {}
    """Formulas that stand in for its kind's, such as "achieved" and "if_failed"."""
    last_event: int

    def pressure(self, tick: int) -> float:
        """From 0 as it begins to 1 at its deadline."""
        return min(1, (tick - self.began) / max(1, self.deadline - self.began))


class Intention(BaseModel):
    """A move that a resident means to make today."""

    move: str
    cast: Cast
    ambition: int | None = None
    phrase: str
    reason: str = ""
    cause: int = 0
    after: int = 0
    urgent: bool = False
    result: str = ""
    """What came of it. Empty while it is still to do."""

    @property
    def other(self) -> str:
        return str(self.cast.get("other", ""))


class Offer(BaseModel):
    """A deed that awaits somebody's consent: the fields of its `deed_done` event, and each effect's name and fields."""

    made: int
    done: dict[str, Any]
    effects: list[tuple[str, dict[str, Any]]]


class Dilemma(BaseModel):
    """Something that matters has changed, and the resident has yet to think about it."""

    text: str
    event: int
    about: str | None = None
    ambition: int | None = None


class Ballot(BaseModel):
    """A vote that has been called. Its id is that of the event that called it."""

    id: int
    motion: str
    effects: list[str]
    cast: Cast
    """The `actor` proposes it. It goes against the `other`, if there is one."""
    voters: list[str]
    due: int
    pledges: dict[str, bool] = {}
    votes: dict[str, bool] = {}


class EmptyRoom(BaseModel):
    """What somebody left behind, until a newcomer takes it."""

    home: str
    job: str | None
    cause: int
    due: int


class Newcomer(BaseModel):
    """Somebody on their way to town. `soul` is the text of the soul.md that they get."""

    soul: str
    cause: int
    knows: str
    tie: Literal["friend", "grudge", "debt"]
    over: str


def pair(one: str, other: str) -> str:
    # A slash cannot be part of a folder's name.
    return f"{one}/{other}" if one < other else f"{other}/{one}"
