"""What a mind answers, and what any form of reply must offer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from engine.state.records import Reply

THOUGHT_CHARACTERS, LINE_CHARACTERS, ENTRY_CHARACTERS = 110, 170, 420


class Invalid(Exception):
    """Says what was wrong, in words that can go back to the model."""


@dataclass(frozen=True)
class Answer:
    """What a mind answered: its `words`, and any `choice`, which is a position in the menu.

    `memory` and `goals` are new notes, at bedtime. `details` fill in fields of the chosen tool. `concerns` has the ids
    of residents whom it is about, besides those in the scene. `written` is every text in the reply, for the screen.
    `subtitle` is the words in English, if they are in another language.
    """

    words: str
    choice: int | None = None
    memory: tuple[str, ...] = ()
    goals: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)
    concerns: tuple[str, ...] = ()
    written: tuple[str, ...] = ()
    subtitle: str = ""

    def written_of(self, people: Mapping[str, str]) -> tuple[str, ...]:
        """What may have been written of some of those whom it `concerns`. `people` has their names, by id."""
        return self.written


class Form(Protocol):
    """The shape of a model's reply: its JSON `schema()`, its `max_tokens`, and `read(reply)`, which may raise
    `Invalid`.

    Each schema is one flat object, which is the form that all providers take.
    """

    @property
    def max_tokens(self) -> int: ...

    def schema(self) -> dict[str, Any]: ...

    def read(self, reply: Reply) -> Answer: ...
