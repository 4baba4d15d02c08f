"""All that changes in a town. What is over is removed and stays in the history, so the world does not grow."""

from functools import cached_property
from typing import Literal, TypeVar

from pydantic import BaseModel, SerializeAsAny

from engine.state.basics.clock import Clock, GameTime
from engine.state.basics.grouping import Grouping
from engine.state.basics.sums import Sum
from engine.state.basics.world_lock import WorldLock
from engine.state.board import Board
from engine.state.circumstances import (
    Ambition,
    Ballot,
    BondKind,
    Cast,
    EmptyRoom,
    Newcomer,
    Offer,
    Office,
    PlannedOccasion,
    Premises,
    pair,
)
from engine.state.meeting import Agenda, Meeting
from engine.state.people.soul import SoulReading
from engine.state.resident import Resident

Decider = Literal["model", "instinct", "habit"]


FactKind = Literal["secret", "incident", "lie", "news", "suspicion"]


class Fact(BaseModel):
    """Something that can be known and passed on. Its id is that of the event that made it."""

    id: int
    kind: FactKind
    about: str | None
    text: str
    born: int
    fades: int | None
    liar: str | None = None
    suspecter: str | None = None
    parties: list[str] = []
    """Those who took part in what it tells of."""
    out: bool = False
    """Whether it has got back to the resident it is about."""
    common: bool = False
    """Whether so many know it that it is no secret."""
    is_announced: bool = False
    """Whether everybody has been told, so that it is no longer news to anybody."""
    matter: str = ""
    """The key of what it is part of, such as a debt, so that it can be updated when that ends."""
    ending: str = ""
    topic: str = ""
    """What a quarrel over its telling is about: "the lucky ring"."""
    weight: int = 0
    """How much it is worth talking about, from 0 for everyday talk to 10."""
    places: list[str] = []
    """Where it struck. It concerns those who live, work or own there."""


class Notice(BaseModel):
    """A fact that is there to be found `until` a tick: at a `place` or anywhere, by anybody or by `only` one."""

    fact: int
    until: int
    place: str | None = None
    only: str | None = None


PromiseKind = Literal["loan", "plan", "word"]
"""To pay a sum, to meet, or anything else in the promiser's own words."""


class Promise(BaseModel):
    id: int
    kind: PromiseKind
    by: str
    to: str
    due: int
    coins: Sum = 0
    place: str | None = None
    came: list[str] = []
    reminded: list[str] = []
    made: int = 0
    words: str = ""
    move: str = ""
    """The move towards `whom` that keeps it. With none, the one that it was made to is the judge."""
    whom: str = ""
    may_have_been_said: bool = False
    """It is a promise to say something, and its maker has since spoken to `whom`, declaring no such thing."""

    def other(self, resident: str) -> str:
        return self.to if resident == self.by else self.by


class Matter(BaseModel, frozen=True):
    """What a line puts to its listener. Speech acts name the `kind`s that they answer, and the rest are its terms."""

    kind: str
    binding: bool = False
    """Whether it must be answered before the talk can move on."""
    subject: str = ""
    fact: int | None = None
    count: int = 1
    coins: Sum = 0
    place: str | None = None
    due: int = 0
    seller: str | None = None
    round: int = 0
    move: str = ""
    """The move that is put to the listener, or that an opener has come to make; or "move.answer" once answered."""
    cast: Cast = {}
    ambition: int | None = None
    pleaded: bool = False
    cue: str = ""
    """Where somebody is given the floor in a scene, the moves with this cue are open to them."""


class Message(BaseModel):
    id: int
    author: str
    act: str
    words: str
    subtitle: str = ""
    heard_by: list[str]
    gist: str = ""
    """What the line did, without its words."""
    own_gists: dict[str, str] = {}
    """The gist in the first person, for its speaker and for its listener."""
    matter: str = ""
    """The fact or the terms of its move."""
    weight: int = 0
    move: str = ""
    about: str | None = None
    """Whom it gave gossip about."""


class Channel(BaseModel, frozen=True):
    """Where a conversation is held. `kind` is "place", "chat", "call" or "meeting"; `name` is a place's id or a
    chat's name.
    """

    kind: Literal["place", "chat", "call", "meeting"]
    name: str = ""

    def __str__(self) -> str:
        return f"{self.kind}:{self.name}" if self.name else self.kind


class Conversation(BaseModel):
    id: int
    channel: Channel
    members: list[str]
    listeners: list[str] = []
    """The residents who hear it without taking part."""
    messages: list[Message] = []
    occasion: int | None = None
    """The occasion whose scene it is."""
    cued: list[str] = []
    """Those who have been given the floor without being spoken to."""
    at_table: bool = False
    """A household is at supper, and the floor goes round."""
    lines_before: int = 0
    """An occasion has several exchanges. This many lines came before the present one, and do not count against it."""

    @property
    def depth(self) -> int:
        return len(self.messages) - self.lines_before


class Task(BaseModel):
    """A resident's turn to speak, waiting in the queue."""

    id: int
    resident: str
    to: str
    conversation: int
    message: int | None
    """The message to answer; none for an opening line."""
    matter: Matter
    queued: int
    reason: str


class Happening(BaseModel):
    """An occasion that is under way."""

    event: int
    text: str
    until: int
    rain: bool = False
    closes: list[str] = []
    gathers_at: str | None = None
    for_those_who_know: str | None = None
    """Words of a fact. Only those whom it has reached go to the gathering."""
    quiet: bool = False
    kind: str = ""
    """What sort of occasion it is, such as "wedding" or "funeral". It is empty for one on the calendar."""
    hosts: list[str] = []
    """Ids of the residents whose occasion it is."""

    def is_open_to(self, resident: Resident) -> bool:
        """Whether a resident may drop in at leisure. One of a `kind` has its own guests."""
        words = (self.for_those_who_know or "").casefold()
        if self.kind:
            return False
        return not words or any(words in belief.claim.casefold() for belief in resident.beliefs.values())


class Story(BaseModel):
    """What the storyteller keeps track of."""

    lull: int = 0
    last_incident: int | None = None
    drawn: dict[str, int] = {}
    last_proposal: int | None = None
    pressed: list[str] = []
    """The keys of the matters on which its last proposals pressed."""
    written: list[str] = []
    """The headlines of its last public proposals."""
    wordings: dict[str, int] = {}
    """How often a want has begun in each of the wordings that the tables offer."""


class RulesState(BaseModel, extra="allow"):
    """What one ruleset alone keeps. It subclasses this, and reads it with `WorldState.own_as`."""

    ruleset: str


OwnState = TypeVar("OwnState", bound=RulesState)


class WorldState(BaseModel):
    """All that changes in a town: `residents`, `facts`, `promises`, the `board`, and a ruleset's `own` state."""

    seed: int
    clock: Clock
    tick: int = 0
    last_event: int = 0
    last_turn: int = 0
    last_task: int = 0
    residents: dict[str, Resident] = {}
    away: dict[str, Resident] = {}
    """The residents whose folder is gone. They take up their lives again if it comes back."""
    outside: Sum = 0
    """The ledger's account for the rest of the world, so that all balances sum to zero."""
    talk_credit: float = 0
    conversations: dict[int, Conversation] = {}
    tasks: dict[int, Task] = {}
    facts: dict[int, Fact] = {}
    notices: list[Notice] = []
    promises: dict[int, Promise] = {}
    happenings: dict[str, Happening] = {}
    story: Story = Story()
    meeting: Meeting | None = None
    """The open meeting, if there is one. The clock stands still until it ends."""
    meetings_due: list[Agenda] = []
    """Meetings that the calendar has called and that wait their turn, as one is held after each tick."""
    ending: str | None = None
    """How the story ended, in a kind of town that has an end. No tick follows."""
    own: SerializeAsAny[RulesState] | None = None
    board: Board | None = None
    places: dict[str, Premises] = {}
    offices: dict[str, Office] = {}
    bonds: dict[str, BondKind] = {}
    """The bonds between residents, keyed by `pair`. Parents and siblings never change, so are not here."""
    ambitions: dict[int, Ambition] = {}
    ballots: dict[int, Ballot] = {}
    offers: dict[int, Offer] = {}
    occasions: dict[int, PlannedOccasion] = {}
    leaving: dict[str, int] = {}
    """The residents who leave as the next tick begins, each with the event that caused it."""
    left: dict[str, int] = {}
    """The residents who have left for good, though their folders stay, each with the tick."""
    readings: dict[str, SoulReading] = {}
    """What a model has read in each soul."""
    empty_rooms: list[EmptyRoom] = []
    expected: dict[str, Newcomer] = {}

    @cached_property
    def lock(self) -> WorldLock:
        return WorldLock()

    @property
    def now(self) -> GameTime:
        return self.clock.at(self.tick)

    @property
    def raining(self) -> bool:
        return any(happening.rain for happening in self.happenings.values())

    def own_as(self, shape: type[OwnState]) -> OwnState:
        """The ruleset's own state, as a `shape`. The store knows no ruleset, so restores it untyped."""
        if not isinstance(self.own, shape):
            self.own = shape.model_validate(self.own.model_dump() if self.own else {})
        return self.own

    def name(self, resident: str) -> str:
        """What a neighbour calls a resident."""
        known = self.residents.get(resident) or self.away.get(resident)
        return known.short_name or known.name if known else resident

    def bond(self, one: str, other: str) -> BondKind | None:
        return self.bonds.get(pair(one, other))

    def bonds_of(self, resident: str) -> dict[str, BondKind]:
        known = self.residents.get(resident)
        bonds, residents = self.bonds, self.residents
        others = known.ties if known else ()
        return {other: kind for other in others if (kind := bonds.get(pair(resident, other))) and other in residents}

    def owners(self, place: str) -> list[str]:
        return self.places[place].owners if place in self.places else []

    def ambitions_of(self, resident: str) -> list[Ambition]:
        return self._grouped_by["owner"].rows(self.ambitions, resident)

    def ambitions_like(self, kind: str) -> list[Ambition]:
        return self._grouped_by["kind"].rows(self.ambitions, kind)

    def refile_ambitions(self) -> None:
        """Must follow any change to an ambition's kind."""
        vars(self).pop("_grouped_by", None)

    def facts_about(self, resident: str) -> list[Fact]:
        return self._grouped_by["about"].rows(self.facts, resident)

    @cached_property
    def _grouped_by(self) -> dict[str, Grouping]:
        return {field: Grouping(field) for field in ("owner", "kind", "about")}
