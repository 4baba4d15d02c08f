"""A pattern of events, as an experiment's file writes one, and the two measures that are taken of it."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from engine.errors import TownError, suggestion
from engine.lab.outcomes import Run
from engine.state.basics.fields import Name, Names, ShortText
from engine.state.events import Event, Logged
from engine.state.town.blueprint import Blueprint

_NAMING_A_RESIDENT = {"who", "actor", "other", "to", "toward", "about", "source", "payer", "payee", "witnesses"}
_BOUNDS = ("at_least", "at_most")


class Pattern(BaseModel):
    """Any other key is a field of the event, with its value, a list of values, or bounds such as { at_least = 1 }."""

    model_config = ConfigDict(frozen=True, extra="allow")

    type: Annotated[Names, Field(min_length=1)]
    who: Name | None = None
    """Any of those that it happened to."""
    containing: ShortText | None = None

    @property
    def wanted(self) -> dict[str, list[Any]]:
        return {key: value if isinstance(value, list) else [value] for key, value in (self.model_extra or {}).items()}

    @model_validator(mode="after")
    def _could_match(self) -> Self:
        """A slip would otherwise be reported as something that never happens."""
        kinds = list(_kinds(Event))
        for name in self.type:
            if name not in (known := sorted({kind.type for kind in kinds})):
                raise ValueError(f'"{name}" is not a type of event. {suggestion(name, known)}')
        fields = [(key, field) for kind in kinds if kind.type in self.type for key, field in kind.model_fields.items()]
        for key, values in self.wanted.items():
            if not (shapes := [field.annotation for name, field in fields if name == key]):
                known = ["who", "containing", *(name for name, _ in fields)]
                raise ValueError(f'"{key}" is not a field of {" or ".join(self.type)}. {suggestion(key, known)}')
            for value in values:
                if isinstance(value, dict):
                    _require_bounds(key, value, shapes)
                elif all(faults := [_fault(shape, value) for shape in shapes]):
                    raise ValueError(f"{key} is never {value!r}. {faults[0]}")
        return self

    def with_ids(self, town: Blueprint, away: dict[str, str]) -> "Pattern":
        """With each resident and place as events name them. `away` has the ids of those who are no longer in `town`."""

        def resolved(key: str, value: Any) -> Any:
            if key in ("place", "at"):
                if not (place := town.map.find(value)):
                    raise TownError(f'"{value}" is not a place. {suggestion(value, town.map.places)}')
                return place.id
            if key in _NAMING_A_RESIDENT and isinstance(value, str):
                return away.get(value.casefold()) or town.require(value)
            return value

        fields = {key: [resolved(key, value) for value in values] for key, values in self.wanted.items()}
        return self.model_copy(update=fields | {"who": resolved("who", self.who)})

    def count(self, run: Run) -> float:
        return sum(1 for _ in self._matches(run))

    def first(self, run: Run) -> float | None:
        """Hours into the run."""
        return next((run.hours(event.tick) for event in self._matches(run)), None)

    def __str__(self) -> str:
        terms = [f"{key} is {' or '.join(map(_worded, values))}" for key, values in self.wanted.items()]
        terms += [f"it concerns {self.who}"] * bool(self.who) + [f"it says “{self.containing}”"] * bool(self.containing)
        return " or ".join(self.type) + (f" where {' and '.join(terms)}" if terms else "")

    def _matches(self, run: Run) -> Iterator[Logged]:
        words, wanted = (self.containing or "").casefold(), self.wanted
        for event in run.archive.events(key=self.who and f"who:{self.who}", types=self.type, ticks=run.ticks):
            if words in event.text.casefold() and all(_among(event.get(key), wanted[key]) for key in wanted):
                yield event


def _among(found: Any, wanted: list[Any]) -> bool:
    return any(_fits(one, value) for one in (found if isinstance(found, list) else [found]) for value in wanted)


def _fits(found: Any, wanted: Any) -> bool:
    if not isinstance(wanted, dict):
        return bool(found == wanted)
    return isinstance(found, int | float) and wanted.get("at_least", found) <= found <= wanted.get("at_most", found)


def _require_bounds(key: str, bounds: dict[str, Any], shapes: list[Any]) -> None:
    if all(_fault(shape, 1) for shape in shapes):
        raise ValueError(f"{key} is not a number, so it has no bounds. Give it a value, or a list of them")
    if not bounds or any(end not in _BOUNDS or not isinstance(limit, int | float) for end, limit in bounds.items()):
        raise ValueError(f"{key} is {bounds}. Write bounds like {{ at_least = 1, at_most = 5 }}")


def _worded(value: Any) -> str:
    if isinstance(value, dict):
        return " and ".join(f"{end.replace('_', ' ')} {limit}" for end, limit in value.items())
    return str(value)


def _kinds(base: type[Event]) -> Iterator[type[Event]]:
    for kind in base.__subclasses__():
        yield kind
        yield from _kinds(kind)


def _fault(shape: Any, value: Any) -> str:
    """Why a field of this shape can neither be `value` nor list it, if that is so."""
    faults = []
    for candidate in (value, [value]):
        try:
            TypeAdapter(shape).validate_python(candidate, strict=True)
            return ""
        except ValidationError as error:
            faults.append(error.errors()[0]["msg"])
    return faults[0]
