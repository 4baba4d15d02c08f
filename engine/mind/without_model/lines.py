"""Puts instinct's choices into words, each line with its English. docs/reference/moves.md gives the format."""

import re
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from engine.mind.phrasebook import phrasebook
from engine.mind.without_model import matters
from engine.mind.without_model.first_person import as_told_by
from engine.placeholders import Placeholder, fill, fill_with, placeholders
from engine.rules.view import View
from engine.state.basics.features import fitting
from engine.state.grammar.pronouns import HE, SHE, THEY
from engine.state.people.soul import Soul, Trait
from engine.state.repertoire import SIDES
from engine.state.wording import PRONOUN_FORMATS
from engine.text import as_sentence, opens_a_sentence

OWN_MANNER_CHANCE, SAYING_CHANCE, TAG_CHANCE = 0.3, 0.25, 0.2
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
BEFORE_THE_ENGLISH = " // "
_IDLE_TOPICS = ("go", "rest", "work", "carry_on", "sleep", "eat", "cook")
_MATTERS = ("terms", "want", "stake", "time")
"""The slots whose words name a matter. Where two have the same side, the earlier one's is used."""
_STORIES = ("fact", "claim")
_EITHER = re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]")


class Line(NamedTuple):
    words: str
    english: str

    @property
    def subtitle(self) -> str:
        return "" if self.english == self.words else self.english


Slots = Mapping[str, Line]


class Speaker:
    """Words the lines of the resident of a `view`, by the draws of `luck`."""

    def __init__(self, view: View, luck: Random, listener: str = "") -> None:
        self._soul, self._luck, self._book = view.soul, luck, phrasebook(view.config.language)
        self._name, self._listener = view.world.name(view.id), listener
        self._pronouns, self._has = view.town.pronouns_by_name, view.town.has
        parents = (view.world.name(who) for who, it in view.town.family.get(view.id, {}).items() if it == "parent")
        self._called = {it: self._book.parents.get(self._pronouns.get(it, THEY).subject, it) for it in parents}
        self._matters = [*(file.tables.matters for file in reversed(view.town.repertoire)), self._book.matters]

    def line(
        self,
        topic: str,
        slots: Mapping[str, str] = {},
        staleness: Callable[[str], int] = lambda words: 0,
        further: Sequence[str] = (),
    ) -> Line:
        """A line for a topic such as "eat.free". It is the least stale of a few tries.

        `further` lines come from a move's own table, and count unless the topic has been translated.
        """
        book, luck, given = self._book, self._luck, self._with_sentences(slots)
        manner, general = book.manners.get(manner_of(self._soul), {}), topic.partition(".")[0]
        pool = self._usable([*book.lines.get(topic, ()), *(() if topic in book.translated else further)], given)
        pool = pool or self._usable(book.lines.get(general, ()), given) or book.lines["anything"]
        own = self._usable(manner.get(topic) or manner.get(general, ()), given)
        # A line that says what the matter is beats one that does not.
        if to_the_point := list(filter(_has_a_side, pool)):
            pool, own = to_the_point, list(filter(_has_a_side, own))
        tried: dict[int, Line] = {}
        for _ in range(TRIES):
            line = self._sentence(own if own and luck.random() < OWN_MANNER_CHANCE else pool, given)
            tried.setdefault(staleness(line.words), line)
            if 0 in tried:
                break
        line = tried[min(tried)]
        if topic in _IDLE_TOPICS and self._soul.front.sayings and luck.random() < SAYING_CHANCE:
            coda = self.saying(given)
        elif general == "answer" and (tags := fitting(manner.get("tag", ()), self._has)) and luck.random() < TAG_CHANCE:
            coda = self._sentence(tags, given)
        else:
            return line
        return line if staleness(coda.words) else Line(f"{line.words} {coda.words}", f"{line.english} {coda.english}")

    def saying(self, slots: Slots) -> Line:
        return self._sentence(self._soul.front.sayings, slots)

    def _with_sentences(self, slots: Mapping[str, str]) -> dict[str, Line]:
        """The slots, and beside them each sentence that has been written for a matter in them."""
        given = {"me": Line(self._name, self._name), **{name: Line(text, text) for name, text in slots.items()}}
        sides: dict[str, Line] = {}
        for slot in (slot for slot in _MATTERS if slot in slots):
            sides = self._sides(slots[slot], given) | sides
        for slot in (slot for slot in _STORIES if slot in slots):
            sides["story"], told = self._story(slots[slot], given), as_told_by(self._name, slots[slot])
            given[slot] = Line(told, told)
        return given | sides

    def _sides(self, text: str, given: Slots) -> dict[str, Line]:
        sides: dict[str, Line] = {}
        for written, filled in matters.look_up(text, self._matters, self._pronouns):
            slots = {**given, **{name: Line(words, words) for name, words in filled.items()}}
            if matters.INNER in filled:
                slots[matters.INNER] = self._story(filled[matters.INNER], given)
            for side, lines in written.items():
                # A sentence that speaks of the listener by name was written for other ears.
                for_them = [line for line in lines if not (self._listener and self._listener in line)]
                if side not in sides and (usable := self._usable(for_them, slots)):
                    sides[side] = self._drawn(usable, slots) if side == "time" else self._sentence(usable, slots)
        return sides

    def _story(self, claim: str, given: Slots) -> Line:
        """A fact as a sentence. With none written, one that still names the speaker is quoted as hearsay."""
        if written := self._sides(claim, given).get("story"):
            return written
        told = as_told_by(self._name, claim)
        is_their_own = told != claim
        if self._name in told or (self._listener and self._listener in told and not is_their_own):
            return self._sentence(self._book.lines["hearsay"], {"claim": Line(claim, claim)})
        return Line(as_sentence(told), as_sentence(told))

    def _usable(self, lines: Sequence[str], slots: Slots) -> list[str]:
        """The lines that suit the world and the slots. One that needs a gender which somebody lacks comes last."""
        lines = fitting(lines, self._has)
        full = [line for line in lines if all(it.name in slots for it in placeholders(line) if self._is_slot(it))]
        return [line for line in full if self._has_the_genders(line, slots)] or full

    def _has_the_genders(self, line: str, slots: Slots) -> bool:
        gendered = (it for it in placeholders(line) if "/" in it.form and self._is_slot(it))
        return all(self._pronouns.get(slots[it.name].words) in (HE, SHE) for it in gendered)

    def _is_slot(self, placeholder: Placeholder) -> bool:
        form = placeholder.form
        return placeholder.name.isidentifier() and (not form or form in self._book.forms or "/" in form)

    def _sentence(self, lines: Sequence[str], slots: Slots) -> Line:
        return Line(*map(as_sentence, self._drawn(lines, slots)))

    def _drawn(self, lines: Sequence[str], slots: Slots) -> Line:
        """One of the lines, filled in. Its English takes the same way through each "[this|that]"."""
        words, _, english = self._luck.choice(lines).partition(BEFORE_THE_ENGLISH)
        draws = [self._luck.random() for _ in range(max(words.count("["), english.count("[")))]
        english = self._filled(_settled(english or words, draws), {name: it.english for name, it in slots.items()})
        if self._book.is_english:
            return Line(english, english)
        return Line(self._filled(_settled(words, draws), {name: it.words for name, it in slots.items()}), english)

    def _filled(self, line: str, slots: Mapping[str, str]) -> str:
        def words_for(placeholder: Placeholder) -> str | None:
            if not self._is_slot(placeholder):
                return None
            words = slots.get(placeholder.name, "")
            words = self._in_the_form(words, placeholder.form) if placeholder.form else self._called.get(words, words)
            return words[:1].upper() + words[1:] if opens_a_sentence(line, placeholder.start) else words

        return fill_with(line, words_for)

    def _in_the_form(self, name: str, form: str) -> str:
        pronouns = self._pronouns.get(name, THEY)
        if "/" in form:
            masculine, _, feminine = form.partition("/")
            return feminine if pronouns == SHE else masculine
        another, speaker, listener = self._book.forms[form]
        if name in (self._name, self._listener):
            return speaker if name == self._name else listener
        called = self._called.get(name, name)
        return fill(another, {"name": called, **{it: getattr(pronouns, case) for it, case in PRONOUN_FORMATS.items()}})


def manner_of(soul: Soul) -> str:
    if soul.front.manner:
        return soul.front.manner.casefold()
    strongest = max(MANNER_OF_TRAIT, key=soul.trait)
    return MANNER_OF_TRAIT[strongest] if soul.trait(strongest) > 0.6 else ""


def _has_a_side(line: str) -> bool:
    return any(it.name in SIDES for it in placeholders(line))


def _settled(line: str, draws: Sequence[float]) -> str:
    """Takes one way through each "[this|that]", by the `draws` in turn. They may nest."""
    for draw in draws:
        if either := _EITHER.search(line):
            ways = either[1].split("|")
            line = line[: either.start()] + ways[int(draw * len(ways))] + line[either.end() :]
    return " ".join(line.split())
