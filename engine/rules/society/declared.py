"""What a reply in free mode says that its words did. Nothing is booked from the words alone."""

from dataclasses import dataclass
from typing import TypeVar

Value = TypeVar("Value")


class Unfilled(Exception):
    """A line lacks something that it needs. The message can go back to the model."""


@dataclass(frozen=True)
class Declared:
    """Each field is empty unless the reply filled it. `person` and `place` are ids, and `time` and `due` are ticks."""

    purse: float
    about: str = ""
    sum: float = 0
    person: str = ""
    person_name: str = ""
    place: str = ""
    time: int = 0
    due: int = 0
    """When a sum falls due, on the day that was named."""
    pays: float = 0
    promises: float = 0
    fact: int | None = None
    claim: str = ""
    """The `fact` that the words let out, as its teller knows it."""
    vow: str = ""
    """Anything but money that the words promise. It may be to say something to the resident `vow_to_tell`."""
    vow_to_tell: str = ""
    vow_due: int = 0
    is_aloud: bool = False
    """The words are for everybody at the place."""
    is_parting: bool = False
    then_see: str = ""
    """A resident whom the speaker means to go and find next."""


def required(value: Value, field: str) -> Value:
    if not value:
        raise Unfilled(f'"{field}" was empty, and that choice needs it')
    return value
