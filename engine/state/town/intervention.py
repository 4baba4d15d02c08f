"""Effects that the person who runs a town brings about from outside, at a stated time."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, TypeAdapter

from engine.state.basics.clock import Clock, DayAndTime
from engine.state.basics.fields import Section, ShortText
from engine.state.repertoire import Formulas

_MINUTES = TypeAdapter(DayAndTime)


def _is_a_time(at: int | str) -> int | str:
    if isinstance(at, str):
        at = f"{at}, 09:00" if re.fullmatch(r"day\s+\d+", at := at.strip(), re.IGNORECASE) else at
        if not re.fullmatch(r"day\s+[1-9]\d{0,5},?\s+([01]?\d|2[0-3]):[0-5]\d", at, re.IGNORECASE):
            raise ValueError(f'"{at[:60]}" is not a time. Write it like "Day 3, 14:00", or as a tick without quotes')
    elif at < 1:
        raise ValueError("the first tick that a town lives is 1")
    return at


When = Annotated[int | str, AfterValidator(_is_a_time)]
"""A tick, or a day and time. A day alone is its 09:00."""


class Intervention(Section):
    at: When
    do: Annotated[Formulas, Field(min_length=1)]
    fact: ShortText | None = None
    """Words of the fact that its effects call `fact`."""

    def tick_on(self, clock: Clock) -> int:
        return self.at if isinstance(self.at, int) else clock.tick_of(_MINUTES.validate_python(self.at))
