"""A resident as their soul.md describes them."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from engine.state.basics.fields import Chance, Coins, Name, Names, Section, ShortText
from engine.state.grammar.pronouns import THEY, Pronouns
from engine.state.people.look import Look
from engine.state.repertoire import StatedAmbition, Tags

Trait = Literal["sociable", "nosy", "proud", "generous", "irritable", "honest", "reliable", "thrifty", "diligent"]
TRAITS: tuple[Trait, ...] = get_args(Trait)
ORDINARY, MARKED = 0.5, 0.9
ADULT_AGE = 18
NO_JOB = ("none", "no", "retired", "pensioner", "unemployed", "pupil", "student", "schoolgirl", "schoolboy", "child")
"""What `job` may say in place of a workplace."""
_TITLES = "mr mrs ms miss mx dr doctor prof professor sir dame lady lord rev reverend father sister captain old young \
little big aunt aunty auntie uncle granny don doña señor señora madame monsieur"
_WEEKS = {"day": 1 / 7, "week": 1, "fortnight": 2, "month": 52 / 12, "year": 52}


def _weekly(raw: object) -> object:
    """A bare sum is a week's; "800 a month" is brought to one."""
    found = re.fullmatch(rf"\D*(\d[\d,]*(?:\.\d+)?)\D*?({'|'.join(_WEEKS)})(?:ly)?", str(raw).casefold())
    return round(float(found[1].replace(",", "")) / _WEEKS[found[2]], 2 if "." in found[1] else 0) if found else raw


Weekly = Annotated[Coins, BeforeValidator(_weekly)]


class FrontMatter(Section):
    name: Name | None = None
    short_name: Name | None = None
    age: Annotated[int, Field(ge=0, le=10_000)] | None = None
    pronouns: Name | None = None
    spouse: Names = ()
    partner: Names = ()
    parents: Names = ()
    children: Names = ()
    siblings: Names = ()
    routine: Name | None = None
    home: Name | None = None
    job: Name | None = None
    wage: Coins | None = None
    pension: Weekly = 0
    income: Weekly = 0
    coins: Coins | None = None
    owns: Names = ()
    traits: dict[Trait, Chance] = {}
    never: Tags = ()
    avoids: Names = ()
    manner: Name | None = None
    sayings: tuple[ShortText, ...] = ()
    look: Look = Look()
    model: ShortText | None = None
    ambitions: tuple[StatedAmbition, ...] = ()
    arrived: ShortText | None = None
    """When they came, in a soul that the engine wrote for a newcomer."""
    role: Name | None = None
    pretend_tools: Names = ()
    """For meetings. Nothing is executed: the model imagines each result."""


@dataclass(frozen=True)
class Soul:
    id: str
    """The folder's name."""
    name: str
    prose: str
    """Everything under the front matter, goals and secrets included."""
    goals: tuple[str, ...]
    secrets: tuple[str, ...]
    front: FrontMatter
    age: int | None = None
    """As stated, or else as the prose gives it. So are the next three."""
    is_pupil: bool = False
    is_retired: bool = False
    pronouns: Pronouns = THEY
    callings: tuple[str, ...] = ()
    """The phrases of the prose that may say what they do: "a nurse", "run the corner cafe"."""
    notes: tuple[str, ...] = ()
    """A message for each thing in the file that was not taken as it was typed."""

    @property
    def is_child(self) -> bool:
        return self.is_pupil if self.age is None else self.age < ADULT_AGE

    @property
    def is_adult(self) -> bool:
        """Known to be one. Somebody whose age is unknown is neither an adult nor a child."""
        return self.age is not None and self.age >= ADULT_AGE

    @property
    def weekly_income(self) -> float:
        """What comes in without work."""
        return self.front.pension + self.front.income

    @property
    def short_name(self) -> str:
        """What a neighbour calls them: "Asha" for Asha Rao, and "Dr Rao" for Dr Asha Rao."""
        first, *rest = self.name.split() or [self.name]
        if first.casefold().rstrip(".") in _TITLES.split():
            first = " ".join([first, *rest[-1:]])
        return self.front.short_name or (self.name if first.casefold() in ("the", "a") else first)

    def trait(self, name: Trait) -> float:
        return self.front.traits.get(name, ORDINARY)
