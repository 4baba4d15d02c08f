"""Instinct's lines, from every lines/<language>.toml."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Annotated

from pydantic import BaseModel, Field

from engine.errors import suggestion
from engine.state.soul import Soul, Trait
from engine.store import resources
from engine.text import as_sentence

OWN_MANNER_CHANCE, SAYING_CHANCE, TAG_CHANCE = 0.6, 0.25, 0.3
MANNER_OF_TRAIT: dict[Trait, str] = {
    "nosy": "gossipy",
    "proud": "proud",
    "irritable": "stern",
    "generous": "warm",
    "diligent": "earnest",
    "sociable": "smooth",
    "honest": "blunt",
}
_IDLE_TOPICS = ("go", "rest", "work", "carry_on", "sleep", "eat", "cook")
Lines = Annotated[list[str], Field(min_length=1)]
_SLOT = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Phrasebook:
    instruction: str
    """How a model is told to speak."""
    examples: dict[str, str]
    words: dict[str, str]
    lines: dict[str, list[str]]
    manners: dict[str, dict[str, list[str]]]

    def line(self, topic: str, soul: Soul, slots: Mapping[str, str], luck: Random, lately: str = "") -> str:
        """A line for a topic such as "eat.free", in the resident's manner, and not one used `lately`."""
        for english, own_word in self.words.items():
            slots = {name: text.replace(english, own_word) for name, text in slots.items()}
        manner, general = self.manners.get(manner_of(soul), {}), topic.partition(".")[0]
        topic = next((known for known in (topic, general) if known in self.lines), "anything")

        def fresh(lines: list[str] | tuple[str, ...]) -> list[str]:
            filled = [_fill(line, slots) for line in lines if set(_SLOT.findall(line)) <= slots.keys()]
            return [line for line in filled if line not in lately]

        own = fresh(manner.get(topic, []))
        if own and luck.random() < OWN_MANNER_CHANCE:
            return luck.choice(own)
        line = luck.choice(fresh(self.lines[topic]) or own or [_fill(line, slots) for line in self.lines[topic]])
        if topic in _IDLE_TOPICS and (sayings := fresh(soul.front.sayings)) and luck.random() < SAYING_CHANCE:
            return f"{line} {luck.choice(sayings)}"
        if (
            general in ("chat", "answer", "react")
            and (tags := fresh(manner.get("tag", [])))
            and luck.random() < TAG_CHANCE
        ):
            return f"{line} {luck.choice(tags)}"
        return line


def manner_of(soul: Soul) -> str:
    if soul.front.manner:
        return soul.front.manner.casefold()
    strongest = max(MANNER_OF_TRAIT, key=soul.trait)
    return MANNER_OF_TRAIT[strongest] if soul.trait(strongest) > 0.6 else ""


class _LinesFile(BaseModel, extra="forbid"):
    instruction: str = ""
    examples: dict[str, str] = {}
    words: dict[str, str] = {}
    lines: dict[str, Lines] = {}
    manners: dict[str, dict[str, Lines]] = {}


@resources.cached
def languages() -> dict[str, _LinesFile]:
    """All the files of each language, as one."""
    books: dict[str, _LinesFile] = {}
    for file, part in resources.tables("lines/*.toml", _LinesFile):
        book = books.setdefault(file.stem.casefold(), _LinesFile())
        book.instruction = part.instruction or book.instruction
        book.examples |= part.examples
        book.words |= part.words
        book.lines |= part.lines
        for manner, lines in part.manners.items():
            book.manners.setdefault(manner, {}).update(lines)
    return books


@resources.cached
def phrasebook(language: str) -> Phrasebook:
    """A model can be asked for any language. Instinct speaks English where it has no lines of its own."""
    english, own = languages()["english"], languages().get(language.casefold(), _LinesFile())
    borrowed = {topic: lines for topic, lines in english.lines.items() if topic.split(".")[0] not in own.lines}
    return Phrasebook(
        own.instruction or language.title(),
        english.examples | own.examples,
        own.words,
        borrowed | own.lines,
        own.manners if own.lines else english.manners,
    )


def language_notes(language: str) -> list[str]:
    """What to tell the user if instinct has no lines in a town's language."""
    if language.casefold() in languages():
        return []
    mend = suggestion(language, languages()).replace("Choose from", "It has lines in")
    return [f'world/town.toml: a model is asked for "{language}", but on instinct residents speak English. {mend}']


def _fill(line: str, slots: Mapping[str, str]) -> str:
    return as_sentence(_SLOT.sub(lambda slot: slots.get(slot[1], ""), line))
