"""The [rules] section of a workshop's town.toml."""

from typing import Annotated

from pydantic import Field

from engine.rules.view import View
from engine.state.basics.fields import Chance, Name, Section, ShortText
from engine.state.town.blueprint import Blueprint
from engine.state.town.config import Count


class Note(Section):
    """Something that one resident knows at the start. A `wrong` one is an honest mistake."""

    by: Name
    topic: Name
    text: ShortText
    wrong: bool = False

    @property
    def claim(self) -> str:
        return self.text.rstrip(". ")


class Brief(Section):
    asker: Name
    question: ShortText
    chatterer: Name
    notes: Annotated[tuple[Note, ...], Field(min_length=1, max_length=50)]
    ceiling: Count = 100
    """How many messages may be sent before the answer is due."""
    ticks: Count = 96
    """The answer is due after this long in any case."""
    ask_every_ticks: Count = 40
    chatter_chance: Chance = 0.9
    isolated: bool = False
    """Nobody sees a neighbour's messages."""

    @property
    def topics(self) -> list[str]:
        return list(dict.fromkeys(note.topic for note in self.notes))


def brief_of(town: Blueprint) -> Brief:
    assert isinstance(town.config.rules, Brief)
    return town.config.rules


def known_notes(view: View) -> list[tuple[int, Note]]:
    """The notes that a resident knows, with their facts' ids, in the order that they learned them."""
    by_claim = {note.claim: note for note in brief_of(view.town).notes}
    return [(fact, by_claim[belief.claim]) for fact, belief in view.me.beliefs.items() if belief.claim in by_claim]


def missing_topics(view: View) -> list[str]:
    known = {note.topic for _, note in known_notes(view)}
    return [topic for topic in brief_of(view.town).topics if topic not in known]
