"""Instinct's lines, from lines/<language>.toml."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random

from engine.state.soul import Soul, Trait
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


@cache
def phrasebook(language: str) -> Phrasebook:
    """A model can be asked for any language. Instinct speaks English where it has no lines of its own."""
    known = {file.name.removesuffix(".toml"): file for file in files(__package__).joinpath("lines").iterdir()}
    english, book = (
        tomllib.loads(known.get(name, known["english"]).read_text(encoding="utf-8"))
        for name in ("english", language.casefold())
    )
    borrowed = {topic: lines for topic, lines in english["lines"].items() if topic.split(".")[0] not in book["lines"]}
    instruction = book["instruction"] if language.casefold() in known else language.title()
    return Phrasebook(instruction, book["examples"], book.get("words", {}), borrowed | book["lines"], book["manners"])


def _fill(line: str, slots: Mapping[str, str]) -> str:
    return as_sentence(_SLOT.sub(lambda slot: slots.get(slot[1], ""), line))
