"""The shape of an event. Each kind is defined beside the rule that causes it."""

import re
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from engine.state.world import WorldState

WORTH_AN_ONLOOKERS_INK = 5


class Event(BaseModel):
    """Something that happened. Subclass it with a `sentence`, fields of its own, and an `apply(world)`.

    Its type in the log is its class's name in snake case. `Tick.record` fills in the shared fields.
    """

    type: ClassVar[str]
    sentence: ClassVar[str]
    """A template in the past tense, for both the log and the diary. `Wording` lists the formats."""
    public: ClassVar[bool] = False
    """Whether everyone awake at the place sees it, and not only the parties."""
    weight: ClassVar[int] = 0
    """How memorable it is, from 0 (never recalled) to 10."""
    diary: ClassVar[bool] = True

    id: int = 0
    tick: int = 0
    actor: str | None = None
    place: str | None = None
    witnesses: list[str] = Field(default_factory=list)
    causes: list[int] = Field(default_factory=list)
    text: str = ""
    turn: int | None = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.type = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    def parties(self) -> list[str]:
        """The residents it happened to."""
        return [self.actor] if self.actor else []

    def knowers(self) -> list[str]:
        """The residents who know of it wherever they are."""
        return self.parties()

    def concerns(self) -> list[str]:
        """The residents whose company reminds a witness of it."""
        return self.parties()

    def diarists(self) -> list[str]:
        """The residents who put it in their diaries: the parties, and onlookers too if it is memorable."""
        if not self.diary:
            return []
        return self.witnesses if self.public and self.importance() >= WORTH_AN_ONLOOKERS_INK else self.parties()

    def keys(self) -> list[str]:
        """The keys that it can be looked up under, such as "fact:12"."""
        return []

    def own_words(self, resident: str) -> str | None:
        """The event in a resident's own voice. Override it only where the template cannot give that."""
        return None

    def template(self) -> str:
        return self.sentence

    def importance(self) -> int:
        return self.weight

    def apply(self, world: WorldState) -> None:
        """Changes the world. Most events have something to change."""

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, "tick": self.tick, "type": self.type, **self.model_dump(mode="json")}


class Act(Event):
    """An event with an `actor`, a resident's id."""

    actor: str


class Between(Act):
    """An event in which the `actor` does something `to` another resident."""

    to: str

    def parties(self) -> list[str]:
        return [self.actor, self.to]


class Logged(BaseModel):
    """An event as the history holds it. The type's own fields are read with `get`."""

    model_config = ConfigDict(frozen=True, extra="allow")

    id: int
    tick: int
    type: str
    actor: str | None
    place: str | None
    witnesses: list[str]
    causes: list[int]
    text: str
    turn: int | None = None

    def get(self, field: str) -> Any:
        return self.__dict__[field] if field in self.__dict__ else (self.__pydantic_extra__ or {}).get(field)


def event_classes(base: type[Event] = Event) -> list[type[Event]]:
    """Every kind of event whose rules are loaded."""
    return [kind for child in base.__subclasses__() for kind in (child, *event_classes(child))]


def event_types(base: type[Event] = Event) -> set[str]:
    return {kind.type for kind in event_classes(base)}
