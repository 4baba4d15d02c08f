"""Each table's columns. People's scripts depend on them: add one at the end, and rename none."""

from typing import NamedTuple


class EventRow(NamedTuple):
    id: int
    tick: int
    day: int
    time: str
    type: str
    actor: str | None
    to: str | None
    place: str | None
    by: str | None
    turn: int | None
    witnesses: str
    causes: str
    text: str
    details: str


class ResidentRow(NamedTuple):
    day: int
    tick: int
    resident: str
    name: str
    place: str
    coins: float
    arrears: float
    hunger: float
    energy: float
    mood: float
    beliefs: int
    grudges: int
    home: str | None
    job: str | None
    wage: float
    owns: str
    offices: str
    ambitions: int


class TieRow(NamedTuple):
    day: int
    tick: int
    resident: str
    toward: str
    trust: float
    warmth: float
    grudge: str | None
    overdue: float
    bond: str | None


class BeliefRow(NamedTuple):
    event: int
    tick: int
    day: int
    time: str
    resident: str
    fact: int
    kind: str
    about: str | None
    source: str | None
    hops: int
    true: bool
    claim: str


class AmbitionRow(NamedTuple):
    ambition: int
    resident: str
    kind: str
    want: str
    stake: str
    other: str | None
    place: str | None
    began_tick: int
    began_day: int
    deadline_tick: int
    steps: int
    steps_done: int
    outcome: str
    ended_tick: int | None
    ended_day: int | None
    ended_event: int | None


class CallRow(NamedTuple):
    key: str
    tick: int
    day: int
    time: str
    turn: int | None
    resident: str | None
    kind: str | None
    backend: str
    model: str
    prompt_tokens: int
    cached_tokens: int
    completion_tokens: int
    cost: float
    seconds: float
    reused: bool
    invalid: str | None


class TurnRow(NamedTuple):
    turn: int
    tick: int
    day: int
    time: str
    resident: str
    kind: str
    by: str
    options: int
    choice: str | None
    outcome: str
