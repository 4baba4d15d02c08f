"""Instinct's lines, from every lines/<language>.toml."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated

from pydantic import BaseModel, Field

from engine.errors import suggestion
from engine.placeholders import Placeholder, fill_with, placeholders
from engine.state.people.soul import Soul, Trait
from engine.store.text_files import resources
from engine.text import as_sentence, opens_a_sentence

OWN_MANNER_CHANCE, SAYING_CHANCE, TAG_CHANCE = 0.4, 0.25, 0.3
TRIES = 12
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
_EITHER = re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]")


@dataclass(frozen=True)
class Phrasebook:
    instruction: str
    """How a model is told to speak."""
    words: dict[str, str]
    lines: dict[str, list[str]]
    manners: dict[str, dict[str, list[str]]]
    translated: frozenset[str]
    """The topics that a language other than English has lines for."""

    def line(self, topic: str, soul: Soul, slots: Mapping[str, str], luck: Random, lately: str = "") -> str:
        """A line for a topic such as "eat.free", in the resident's manner, and not one used `lately`."""
        return self.compose(topic, soul, slots, luck, lambda line: line in lately)

    def compose(
        self,
        topic: str,
        soul: Soul,
        slots: Mapping[str, str],
        luck: Random,
        is_stale: Callable[[str], bool],
        further: Sequence[str] = (),
    ) -> str:
        """`further` lines come from a move's own table, and count unless the topic has been translated."""
        for english, own_word in self.words.items():
            slots = {name: text.replace(english, own_word) for name, text in slots.items()}
        manner, general = self.manners.get(manner_of(soul), {}), topic.partition(".")[0]

        def usable(lines: Sequence[str]) -> list[str]:
            return [line for line in lines if all(it.name in slots for it in placeholders(line) if _is_slot(it))]

        def draw(lines: Sequence[str]) -> str:
            return _spoken(_settle(luck.choice(lines), luck), slots)

        pool = usable([*self.lines.get(topic, ()), *(() if topic in self.translated else further)])
        pool = pool or usable(self.lines.get(general, ())) or self.lines["anything"]
        own = usable(manner.get(topic) or manner.get(general, ()))
        drawn = (draw(own if own and luck.random() < OWN_MANNER_CHANCE else pool) for _ in range(TRIES))
        line = next((line for line in drawn if not is_stale(line)), None) or draw(pool)
        if topic in _IDLE_TOPICS and soul.front.sayings and luck.random() < SAYING_CHANCE:
            coda = _spoken(luck.choice(soul.front.sayings), slots)
        elif general in ("chat", "answer") and manner.get("tag") and luck.random() < TAG_CHANCE:
            coda = draw(manner["tag"])
        else:
            return line
        return line if is_stale(coda) else f"{line} {coda}"


def manner_of(soul: Soul) -> str:
    if soul.front.manner:
        return soul.front.manner.casefold()
    strongest = max(MANNER_OF_TRAIT, key=soul.trait)
    return MANNER_OF_TRAIT[strongest] if soul.trait(strongest) > 0.6 else ""


class _LinesFile(BaseModel, extra="forbid"):
    instruction: str = ""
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
        own.words,
        borrowed | own.lines,
        own.manners if own.lines else english.manners,
        frozenset(own.lines if own is not english else ()),
    )


def language_notes(language: str) -> list[str]:
    """What to tell the user if instinct has no lines in a town's language."""
    if language.casefold() in languages():
        return []
    mend = suggestion(language, languages()).replace("Choose from", "It has lines in")
    return [f'world/town.toml: a model is asked for "{language}", but on instinct residents speak English. {mend}']


def _settle(line: str, luck: Random) -> str:
    """Takes one way through each "[this|that]". They may nest."""
    while (settled := _EITHER.sub(lambda either: luck.choice(either[1].split("|")), line)) != line:
        line = settled
    return " ".join(line.split())


def _is_slot(placeholder: Placeholder) -> bool:
    return placeholder.is_plain and not placeholder.form


def _spoken(line: str, slots: Mapping[str, str]) -> str:
    def words_for(placeholder: Placeholder) -> str | None:
        if not _is_slot(placeholder):
            return None
        words = slots.get(placeholder.name, "")
        return words[:1].upper() + words[1:] if opens_a_sentence(line, placeholder.start) else words

    return as_sentence(fill_with(line, words_for))
