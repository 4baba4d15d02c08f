"""An experiment's `[count]` and `[first]` measures, each of which is a pattern over events."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError, model_validator

from engine.errors import TownError, suggestion
from engine.lab.outcomes import Run
from engine.state.basics.fields import Name
from engine.state.event_pattern import EventPattern, as_list, is_variable
from engine.state.events import Logged, event_classes
from engine.state.town.blueprint import Blueprint

_NAMING_A_RESIDENT = {"who", "actor", "other", "to", "toward", "about", "source", "payer", "payee", "witnesses"}


class PatternMeasure(EventPattern, frozen=True):
    who: Name | None = None
    """A resident whom the event must have happened to."""

    @property
    def _values(self) -> dict[str, list[Any]]:
        return {key: as_list(wanted) for key, wanted in self.conditions.items() if not is_variable(wanted)}

    @model_validator(mode="after")
    def _check_it_could_match(self) -> Self:
        """A typing mistake would otherwise be reported as something that never happens."""
        kinds = event_classes()
        for name in self.type:
            if name not in (known := sorted({kind.type for kind in kinds})):
                raise ValueError(f'"{name}" is not a type of event. {suggestion(name, known)}')
        fields = [(key, field) for kind in kinds if kind.type in self.type for key, field in kind.model_fields.items()]
        for key in self.conditions:
            if not (annotations := [field.annotation for name, field in fields if name == key]):
                known = ["who", "containing", *(name for name, _ in fields)]
                raise ValueError(f'"{key}" is not a field of {" or ".join(self.type)}. {suggestion(key, known)}')
            for value in self._values.get(key, ()):
                is_bounds = isinstance(value, dict)
                if all(errors := [_why_not(annotation, 1 if is_bounds else value) for annotation in annotations]):
                    no_bounds = f"{key} is not a number, so it has no bounds. Give it a value, or a list of them"
                    raise ValueError(no_bounds if is_bounds else f"{key} is never {value!r}. {errors[0]}")
        return self

    def with_ids(self, town: Blueprint, away: dict[str, str]) -> Self:
        """A copy that names residents and places by id, as events do. `away` has the ids of those who have left."""

        def resolved(key: str, value: Any) -> Any:
            if key in ("place", "at"):
                if not (place := town.map.find(value)):
                    raise TownError(f'"{value}" is not a place. {suggestion(value, town.map.places)}')
                return place.id
            if key in _NAMING_A_RESIDENT and isinstance(value, str):
                return away.get(value.casefold()) or town.require(value)
            return value

        fields = {key: [resolved(key, value) for value in values] for key, values in self._values.items()}
        return self.model_copy(update=fields | {"who": resolved("who", self.who)})

    def count(self, run: Run) -> float:
        return sum(1 for _ in self._matches(run))

    def first(self, run: Run) -> float | None:
        """The hours from the start of the run to the first match."""
        return next((run.hours(event.tick) for event in self._matches(run)), None)

    def __str__(self) -> str:
        terms = [f"{key} is {' or '.join(map(_worded, as_list(wanted)))}" for key, wanted in self.conditions.items()]
        terms += [f"it concerns {self.who}"] * bool(self.who) + [f"it says “{self.containing}”"] * bool(self.containing)
        return " or ".join(self.type) + (f" where {' and '.join(terms)}" if terms else "")

    def _matches(self, run: Run) -> Iterator[Logged]:
        events = run.archive.events(key=self.who and f"who:{self.who}", types=self.type, ticks=run.ticks)
        return (event for event in events if self.match(event) is not None)


def _worded(value: Any) -> str:
    if isinstance(value, dict):
        return " and ".join(f"{end.replace('_', ' ')} {limit}" for end, limit in value.items())
    return str(value)


def _why_not(annotation: Any, value: Any) -> str:
    """Why a field of this type can neither be `value` nor list it. It is empty if the field can."""
    errors = []
    for candidate in (value, [value]):
        try:
            TypeAdapter(annotation).validate_python(candidate, strict=True)
            return ""
        except ValidationError as error:
            errors.append(error.errors()[0]["msg"])
    return errors[0]
