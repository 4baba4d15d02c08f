"""The language in which plot threads and experiments describe the events that they look for."""

import operator
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, model_validator

from engine.state.basics.fields import Names, ShortText
from engine.state.events import Logged

_BOUNDS = {"at_least": operator.ge, "at_most": operator.le, "below": operator.lt}


class EventPattern(BaseModel, frozen=True, extra="allow"):
    """Matches events of a `type` whose text is `containing` some words.

    Any other key names a field of the event. It gives a value, bounds such as { at_least = 1, below = 5 }, a list of
    either, or a variable such as "$debtor", which must have the same value wherever it is used.
    """

    type: Annotated[Names, Field(min_length=1)]
    containing: ShortText | None = None

    @property
    def conditions(self) -> dict[str, Any]:
        return self.model_extra or {}

    @property
    def variables(self) -> dict[str, str]:
        """The name of the variable that each field is tied to, without its "$"."""
        return {field: wanted[1:] for field, wanted in self.conditions.items() if is_variable(wanted)}

    @model_validator(mode="after")
    def _check_bounds(self) -> Self:
        for field, wanted in self.conditions.items():
            for bounds in (value for value in as_list(wanted) if isinstance(value, dict)):
                if not bounds or not all(end in _BOUNDS and isinstance(bounds[end], int | float) for end in bounds):
                    raise ValueError(f"{field} is {bounds}. Write bounds like {{ at_least = 1, at_most = 5 }}")
        return self

    def match(self, event: Logged, known: Mapping[str, Any] = {}) -> dict[str, Any] | None:
        """The values of the variables, with those already `known`, or None if the event does not match."""
        if event.type not in self.type or (self.containing and self.containing.casefold() not in event.text.casefold()):
            return None
        bindings = dict(known)
        for field, wanted in self.conditions.items():
            found = event.get(field)
            if is_variable(wanted):
                fits = found is not None and bindings.setdefault(wanted[1:], found) == found
            else:
                fits = any(_fits(one, allowed) for one in as_list(found) for allowed in as_list(wanted))
            if not fits:
                return None
        return bindings


def is_variable(value: object) -> bool:
    """A sum such as "$5" is no variable."""
    return isinstance(value, str) and value.startswith("$") and not value[1:2].isdigit()


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _fits(found: Any, allowed: Any) -> bool:
    if not isinstance(allowed, dict):
        return bool(found == allowed)
    return isinstance(found, int | float) and all(_BOUNDS[end](found, limit) for end, limit in allowed.items())
