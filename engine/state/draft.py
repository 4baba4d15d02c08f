"""A town that has been thought up but not yet written to a folder."""

from dataclasses import dataclass, field
from typing import Literal

Purpose = Literal["home", "eatery", "shop", "work", "hangout"]
Bond = Literal["friendship", "grudge", "debt"]


@dataclass
class Character:
    name: str
    role: str | None
    prose: str = ""
    job: str | None = None
    traits: list[str] = field(default_factory=list)
    pretend_tools: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Connection:
    by: str
    to: str
    kind: Bond
    over: str


@dataclass(frozen=True)
class Venue:
    name: str
    purpose: Purpose
    dish: str = ""
    """The dish at an eatery."""


@dataclass
class Draft:
    name: str
    setting: str
    symbol: str = "$"
    characters: list[Character] = field(default_factory=list)
    connections: list[Connection] = field(default_factory=list)
    venues: list[Venue] = field(default_factory=list)
    expenses: list[str] = field(default_factory=list)
