"""What a tick stores besides events: the records of its turns, and its inputs from outside."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from engine.state.world import Decider

Omission = tuple[int, int, str, str]
"""A line that a fork leaves out: its tick, task, speaker and words."""
InputKind = Literal["reply", "timeout", "failure", "cap", "backend", "prompting", "command", "file"]


class Reply(BaseModel, frozen=True):
    """A model's answer, exactly as it came."""

    text: str | None
    backend: str
    model: str
    cut_off: bool = False
    filtered: bool = False
    """Whether the provider's content filter stopped it."""
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    cost: float = 0
    seconds: float = 0
    reused: bool = False
    """Whether it was paid for by the town that this one was forked from."""


class Attempt(BaseModel, frozen=True):
    """One call to a model: the key of its recorded reply, if one came, and any reason why it was not used."""

    key: str | None
    fault: str | None = None


class TurnRecord(BaseModel):
    id: int
    tick: int
    resident: str
    kind: str
    trigger: str
    floor: str | None = None
    """For a line, why this speaker was chosen."""
    context: dict[str, str]
    menu: list[tuple[str, float]]
    """Each option offered, with instinct's score for it."""
    attempts: list[Attempt]
    by: Decider
    choice: str | None = None
    outcome: str


@dataclass(frozen=True)
class Input:
    """Something from outside the rules, for the journal."""

    kind: InputKind
    data: dict[str, Any]
    turn: int | None = None
    content: str | None = None


@dataclass(frozen=True)
class DiaryEntry:
    resident: str
    heading: str
    body: str


@dataclass(frozen=True)
class Rewrite:
    """New lines for memory.md or goals.md. `base` is the digest of the file as the resident read it."""

    resident: str
    file: Literal["memory.md", "goals.md"]
    base: str
    lines: tuple[str, ...]


@dataclass
class Receipts:
    """The records that are gathered during a tick, and committed with it."""

    turns: list[TurnRecord] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    entries: list[DiaryEntry] = field(default_factory=list)
    rewrites: list[Rewrite] = field(default_factory=list)
    omitted: list[Omission] = field(default_factory=list)
