"""What all effects share: how they are checked, and on whose word they may happen."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, get_type_hints

from pydantic import BaseModel, ValidationInfo, field_validator

from engine.rules.lives import standing
from engine.rules.lives.formulas import EFFECTS, LARGEST_NUMBER, Shape, Signature
from engine.rules.lives.scope import OUTSIDE
from engine.state.blueprint import Blueprint
from engine.state.events import Event
from engine.state.sums import Fractional
from engine.state.tick import Tick


@dataclass(frozen=True)
class Warrant:
    """On whose word effects happen in a `tick`, with an event as their `cause`.

    `consenting` are those whose own turns asked for it, or None under a stated rule such as an incident or a vote.
    `present` are those who see it done. `due` is a tick that they have named.
    """

    tick: Tick
    cause: Event | int | None = None
    consenting: Collection[str] | None = None
    present: Sequence[str] = ()
    due: int = 0


class Effect(BaseModel, frozen=True, extra="forbid"):
    """One change to a life. Its name in a formula is its class's, in snake case, and its fields are its arguments.

    Subclass it with `frozen=True`, and write `apply(warrant)`, and `hindrance(tick)` if it can fail. `binds` names
    the fields whose residents must have asked for it, and `may_be_outside` those that need be no resident.
    """

    name: ClassVar[str]
    binds: ClassVar[tuple[str, ...]] = ()
    may_be_outside: ClassVar[tuple[str, ...]] = ()
    brings_together: ClassVar[tuple[str, ...]] = ()
    """The two fields whose residents it puts alone together, if it does."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        cls.name = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
        hints = get_type_hints(cls, include_extras=True)
        takes = {name: Shape.of(hints[name]) for name in cls.model_fields}
        needs = tuple(name for name, field in cls.model_fields.items() if field.is_required())
        if not cls.__name__.startswith("_"):
            EFFECTS[cls.name] = Signature(cls, takes, needs, Shape("effect"))

    @field_validator("*", mode="before")
    @classmethod
    def _whole(cls, value: Any, info: ValidationInfo) -> Any:
        """A formula's arithmetic may give a fraction, or a number out of all measure."""
        if not isinstance(value, float):
            return value
        value = max(-LARGEST_NUMBER, min(LARGEST_NUMBER, value))
        return round(value) if cls.model_fields[info.field_name or ""].annotation is int else value

    def payable_in(self, town: Blueprint) -> Self:
        """With its sums in whole coins, in a town that has no others."""
        fractions = {name: town.payable(value) for name, value in self if isinstance(value, Fractional)}
        return self.model_copy(update=fractions) if fractions else self

    def obstacle(self, warrant: Warrant) -> str | None:
        """Why it cannot happen, if it cannot."""
        world = warrant.tick.world
        known: dict[str, Collection[object]]
        known = {"person": world.residents, "place": world.places, "fact": world.facts, "office": world.offices}
        people = []
        for name, shape in EFFECTS[self.name].takes.items():
            value = getattr(self, name)
            if shape.kind in known and not (value == OUTSIDE and name in self.may_be_outside):
                if value not in known[shape.kind]:
                    return f"there is no such {shape.kind} in the town"
                people += [value] if shape.kind == "person" else []
        if len(set(people)) < len(people):
            return "it takes two different people"
        together = [who for name in self.brings_together if (who := getattr(self, name))]
        if together[1:] and not standing.may_be_alone(warrant.tick.town, *together):
            return "only family, two adults or two children may go off together"
        if warrant.consenting is not None and not self.is_allowed(warrant.tick, warrant.consenting):
            return "it is not theirs to decide"
        return self.hindrance(warrant.tick)

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        return all(getattr(self, name) in (OUTSIDE, *consenting) for name in self.binds)

    def hindrance(self, tick: Tick) -> str | None:
        return None

    def apply(self, warrant: Warrant) -> None:
        raise NotImplementedError


def first_obstacle(warrant: Warrant, effects: Iterable[Effect | None]) -> str | None:
    """None stands for an effect that named something which is not there. It is passed over."""
    town = warrant.tick.town
    return next(filter(None, (effect.payable_in(town).obstacle(warrant) for effect in effects if effect)), None)


def enact(warrant: Warrant, effects: Iterable[Effect | None]) -> list[str]:
    """Applies each of the `effects` that can happen on this `warrant`, in order. Returns why any could not."""
    obstacles = []
    for effect in (given.payable_in(warrant.tick.town) for given in effects if given):
        if obstacle := effect.obstacle(warrant):
            obstacles.append(f"{effect.name}: {obstacle}")
        else:
            effect.apply(warrant)
    return obstacles


def in_days(tick: Tick, days: float, minute: int) -> int:
    """The tick of that time of day, that many days on."""
    world = tick.world
    return world.clock.tick_of((world.now.day - 1 + max(1, round(min(days, 1000)))) * 24 * 60 + minute)
