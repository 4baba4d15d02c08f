"""A resident as their soul.md describes them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, PlainValidator

from engine.state.basics.fields import Chance, Coins, Name, Names, Section, ShortText
from engine.state.circumstances import Source
from engine.state.grammar.pronouns import THEY, Pronouns, pronouns_in
from engine.state.people.look import Look
from engine.state.repertoire import StatedAmbition, Tags

Trait = Literal["sociable", "nosy", "proud", "generous", "irritable", "honest", "reliable", "thrifty", "diligent"]
TRAITS: tuple[Trait, ...] = get_args(Trait)
ORDINARY, MARKED = 0.5, 0.9
QUALITIES: dict[str, tuple[Trait, bool]] = {
    **{"sociable": ("sociable", True), "shy": ("sociable", False), "nosy": ("nosy", True), "discreet": ("nosy", False)},
    **{"proud": ("proud", True), "humble": ("proud", False), "generous": ("generous", True)},
    **{"selfish": ("generous", False), "bad-tempered": ("irritable", True), "calm": ("irritable", False)},
    **{"honest": ("honest", True), "dishonest": ("honest", False), "reliable": ("reliable", True)},
    **{"unreliable": ("reliable", False), "thrifty": ("thrifty", True), "spendthrift": ("thrifty", False)},
    **{"hard-working": ("diligent", True), "lazy": ("diligent", False)},
}
"""The trait that each word is about, and whether it is much of it."""
ADULT_AGE, OLDEST = 18, 10_000
ADULT, CHILD, UNKNOWN = "adult", "child", "unknown"
"""What `age` may say in place of a number. "unknown" says that an adult's age in the prose is somebody else's."""
NO_JOB = ("none", "no", "retired", "pensioner", "unemployed", "pupil", "student", "schoolgirl", "schoolboy", "child")
"""What `job` may say in place of a workplace."""
_TITLES = "mr mrs ms miss mx dr doctor prof professor sir dame lady lord rev reverend father sister captain old young \
little big aunt aunty auntie uncle granny don doña señor señora madame monsieur"
_WEEKS = {"day": 1 / 7, "week": 1, "fortnight": 2, "month": 52 / 12, "year": 52}


def _weekly(raw: object) -> object:
    """A bare sum is a week's; "800 a month" is brought to one."""
    found = re.fullmatch(rf"\D*(\d[\d,]*(?:\.\d+)?)\D*?({'|'.join(_WEEKS)})(?:ly)?", str(raw).casefold())
    return round(float(found[1].replace(",", "")) / _WEEKS[found[2]], 2 if "." in found[1] else 0) if found else raw


def _age(raw: object) -> int | str | None:
    if raw is None or (word := str(raw).strip().casefold()) in (ADULT, CHILD, UNKNOWN):
        return None if raw is None else word
    if not (word.isdecimal() and int(word[:6]) <= OLDEST):
        raise ValueError(f'it is not an age. Give the years, from 0 to {OLDEST}, or "adult" or "child"')
    return int(word)


Weekly = Annotated[Coins, BeforeValidator(_weekly)]


class FrontMatter(Section):
    name: Name | None = None
    short_name: Name | None = None
    age: Annotated[int | str | None, PlainValidator(_age)] = None
    pronouns: Name | None = None
    spouse: Names = ()
    partner: Names = ()
    parents: Names = ()
    children: Names = ()
    siblings: Names = ()
    relatives: Names = ()
    fond_of: Names = ()
    routine: Name | None = None
    home: Name | None = None
    job: Name | None = None
    runs: Name | None = None
    wage: Coins | None = None
    pension: Weekly = 0
    income: Weekly = 0
    coins: Coins | None = None
    owns: Names = ()
    traits: dict[Trait, Chance] = {}
    never: Tags = ()
    avoids: Names = ()
    manner: Name | None = None
    speaks: tuple[ShortText, ...] = ()
    """Sentences on how they talk. A small model is reminded of them before each line."""
    sayings: tuple[ShortText, ...] = ()
    look: Look = Look()
    voice: Name | None = None
    model: ShortText | None = None
    ambitions: tuple[StatedAmbition, ...] = ()
    arrived: ShortText | None = None
    """When they came, in a soul that the engine wrote for a newcomer."""
    role: Name | None = None
    pretend_tools: Names = ()
    """For meetings. Nothing is executed: the model imagines each result."""


class SoulReading(BaseModel, frozen=True):
    """What a model read in the prose that has this `digest`, as the `keys` that front matter could have stated.

    `evidence` has, for some of those keys, words that must still be in the prose for the key to count.
    """

    digest: str
    keys: dict[str, Any]
    evidence: dict[str, list[str]] = {}

    def keys_for(self, prose: str) -> dict[str, Any]:
        """After an edit, the reading stands until the soul is read again, but only as far as its evidence does."""
        text = plainly(prose)
        return {key: it for key, it in self.keys.items() if all(one in text for one in self.evidence.get(key, ()))}


def plainly(text: str) -> str:
    """A text with no case, punctuation or spaces, so that a quotation can be looked for in it."""
    return "".join(filter(str.isalnum, text.casefold()))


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
    """The keys that are stated, and those that have been read from the prose."""
    sources: Mapping[str, Source] = field(default_factory=dict)
    """Where each key of `front` came from. One that is not here is unknown."""
    callings: tuple[str, ...] = ()
    """The phrases of the prose that may say what they do: "a nurse", "run the corner cafe"."""
    notes: tuple[str, ...] = ()
    """A message for each thing in the file that was not taken as it was typed."""

    def with_keys(self, keys: Mapping[str, Any], source: Source) -> Self:
        """The same soul with those of the `keys` that were unknown."""
        read = FrontMatter.model_validate(keys)
        new = {key: getattr(read, key) for key in keys if key not in self.sources}
        if self.sources.get("never") == "plain" and set(read.never) - set(self.front.never):
            new["never"] = tuple(dict.fromkeys((*self.front.never, *read.never)))
        if self.front.age == UNKNOWN and _is_childhood(read.age):
            new["age"] = read.age
        return replace(
            self, front=self.front.model_copy(update=new), sources={**self.sources, **dict.fromkeys(new, source)}
        )

    def states(self, key: str) -> bool:
        return self.sources.get(key) == "stated"

    @property
    def age(self) -> int | None:
        return self.front.age if isinstance(self.front.age, int) else None

    @property
    def is_child(self) -> bool:
        return _is_childhood(self.front.age)

    @property
    def is_adult(self) -> bool:
        """Known to be one. Somebody whose age is unknown is neither an adult nor a child."""
        age = self.front.age
        return age >= ADULT_AGE if isinstance(age, int) else age == ADULT

    @cached_property
    def is_retired(self) -> bool:
        front = self.front
        return bool(front.pension) or "retired" in [
            (it or "").casefold() for it in (front.job, front.routine, front.role)
        ]

    @cached_property
    def pronouns(self) -> Pronouns:
        return pronouns_in(self.front.pronouns or "") or THEY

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


def _is_childhood(age: int | str | None) -> bool:
    return age < ADULT_AGE if isinstance(age, int) else age == CHILD
