"""A resident as their soul.md describes them."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator

from engine.errors import suggestion
from engine.state.fields import Chance, Coins, Name, Names, Section, ShortText
from engine.state.look import Look

Trait = Literal["sociable", "nosy", "proud", "generous", "irritable", "honest", "reliable", "thrifty", "diligent"]
TRAITS: tuple[Trait, ...] = get_args(Trait)
ORDINARY, MARKED = 0.5, 0.9


def _traits(raw: object) -> object:
    """A plain list of traits means that each is strong."""
    if isinstance(raw, str):
        raw = raw.split(",")
    if isinstance(raw, list):
        raw = dict.fromkeys(map(str, raw), MARKED)
    if not isinstance(raw, dict):
        return raw
    traits = {str(name).strip().casefold(): level for name, level in raw.items()}
    for name in traits:
        if name not in TRAITS:
            raise ValueError(f'"{name}" is not a trait that the rules know. {suggestion(name, TRAITS)}')
    return traits


class FrontMatter(Section):
    name: Name | None = None
    routine: Name | None = None
    home: Name | None = None
    job: Name | None = None
    wage: Coins | None = None
    coins: Coins | None = None
    owns: Names = ()
    traits: Annotated[dict[Trait, Chance], BeforeValidator(_traits)] = {}
    manner: Name | None = None
    sayings: tuple[ShortText, ...] = ()
    look: Look = Look()
    model: ShortText | None = None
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

    def trait(self, name: Trait) -> float:
        return self.front.traits.get(name, ORDINARY)
