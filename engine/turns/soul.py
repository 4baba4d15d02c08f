"""The turn in which a model reads a soul's prose into the keys that its front matter could have stated."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from engine.mind.kinds import Ask, Decision, Node, Question, TurnKind, turn_kind
from engine.mind.prompting.context import Context
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer
from engine.mind.replies.forms import FLAG, ReplyForm, amount, none_or, one_of, phrase
from engine.rules.lives.readings import SoulRead
from engine.rules.outcome import APPLIED, Outcome
from engine.rules.view import Summons, Turn, View
from engine.state.basics.sums import figures_in
from engine.state.people.soul import ADULT, ADULT_AGE, CHILD, MARKED, QUALITIES, SoulReading, plainly
from engine.store.history.search_terms import terms_of
from engine.text import as_sentence, list_item_text, sentences_of, shorten
from engine.text.money import numbers_in
from engine.text.words import words_of

MOST_READ, QUOTE_CHARACTERS, STEM_LETTERS = 4000, 200, 5
MOST_PLACES, MOST_PEOPLE = 40, 8
NOT_SAID = "not said"
STAGES = {ADULT: ADULT, CHILD: CHILD, NOT_SAID: None}
"""Each is the word that a model would reach for. Made to write "an adult", it begins "a" and must end on "child"."""
PRONOUNS = {"he": "he", "she": "she", "they": "they", NOT_SAID: None}
WORKPLACES: dict[str, str | None] = {NOT_SAID: None, "retired": "retired", "somewhere else": None}
LINES = {"gossip": "gossip", "lie": "lie", "love": "romance", "borrow": "borrow", "steal": "steal", "leave": "leave"}
_RELATED_BY = {
    None: ("neighbour", "friend", "rival", "enemy", "boss", "workmate", "customer", "lender", "debtor"),
    "fond_of": ("love interest", "favourite"),
    "spouse": ("wife", "husband"),
    "partner": ("girlfriend", "boyfriend", "betrothed"),
    "parents": ("mother", "father"),
    "children": ("daughter", "son"),
    "siblings": ("sister", "brother"),
    "relatives": ("grandmother", "grandfather", "granddaughter", "grandson", "aunt", "uncle", "other relative"),
    "avoids": ("never spoken to",),
}
RELATIONS = {relation: key for key, relations in _RELATED_BY.items() for relation in relations}
"""The key that each fills. With no ordinary ties to choose from, a small model would make everybody family."""


@dataclass(frozen=True)
class Read(Answer):
    keys: Mapping[str, Any] = field(default_factory=dict)
    evidence: Mapping[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class SoulReadingForm(ReplyForm):
    """An age and a line not to cross count only with words that are really in the `prose`.

    `people` has the name of each resident who may be in it, and the sentences that speak of them, by id. `by_kind` has
    the places under the plain words that a model reaches for, such as "school" for one whose name is not English.
    """

    prose: str
    name: str
    places: Mapping[str, str]
    homes: Mapping[str, str]
    people: Mapping[str, tuple[str, str]]
    by_kind: Mapping[str, str]
    max_tokens = 600

    def fields(self) -> dict[str, Any]:
        quote, quality = phrase(QUOTE_CHARACTERS), none_or(QUALITIES)
        return {
            "in_english": phrase(QUOTE_CHARACTERS),
            **{"age_words": quote, "age": amount(fractions=False), "stage": one_of(STAGES)},
            **{"pronoun": one_of(PRONOUNS), "place_words": quote, "place_words_in_english": quote},
            **{
                "lives_at": none_or(self.homes),
                "works_at": one_of(WORKPLACES | dict(self.places) | dict(self.by_kind)),
            },
            **{"owns_it": FLAG, "quality": quality, "second_quality": quality, "never_words": quote},
            **dict.fromkeys(("never", "never_also", "never_too"), none_or(LINES)),
            "speech_words": quote,
        }

    def answer(self, given: Any) -> Answer:
        is_retired = given.works_at == "retired" and given.works_at in given.in_english
        job = given.works_at if is_retired or self._is_mentioned(given.works_at, given) else None
        qualities = filter(None, (given.second_quality, given.quality))
        keys = {
            "age": self._age(given),
            "pronouns": given.pronoun,
            "home": self._is_mentioned(given.lives_at, given) and given.lives_at,
            "job": job,
            "runs": given.owns_it and job != "retired" and job,
            "traits": {trait: MARKED if is_much else round(1 - MARKED, 2) for trait, is_much in qualities},
            "never": self._is_quoted(given.never_words)
            and sorted({given.never, given.never_also, given.never_too} - {None}),
            "speaks": self._is_quoted(given.speech_words)
            and _words_in(given.speech_words)[2:]
            and sentences_of(as_sentence(given.speech_words)),
        }
        is_in_digits = isinstance(keys["age"], int) and given.age in figures_in(self.prose)
        age_words = str(given.age) if is_in_digits else given.age_words
        quoted = {"age": age_words, "never": given.never_words, "speaks": given.speech_words}
        found = {key: value for key, value in keys.items() if value}
        return Read("", keys=found, evidence={key: _words_in(it) for key, it in quoted.items() if key in found})

    def _age(self, given: Any) -> int | str | None:
        """The years and the stage of life must agree. Years that are spelt out give only the stage."""
        if given.stage is None or (given.age and (given.age < ADULT_AGE) != (given.stage == CHILD)):
            return None
        in_numerals = numbers_in(given.age_words, with_numerals=True) if self._is_quoted(given.age_words) else []
        if given.age and given.age in (*figures_in(self.prose), *in_numerals):
            return int(given.age)
        return given.stage if self._is_quoted(given.age_words) else None

    def _is_mentioned(self, place: str | None, given: Any) -> bool:
        """A small model finds everybody a place, so a word of its name must be in the text, or in a translation."""
        names = (name for name, it in {**self.places, **self.homes}.items() if it == place)
        text = f"{self.prose} {given.place_words_in_english * self._is_quoted(given.place_words)}"
        own = {word[:STEM_LETTERS] for word in _words_in(text)}
        stems = (plainly(word)[:STEM_LETTERS] for name in names for word in terms_of(name))
        return any(
            len(stem) > 2 and not own.isdisjoint((stem, f"{stem}s")) if stem.isascii() else stem in plainly(text)
            for stem in stems
        )

    def _is_quoted(self, words: str) -> bool:
        """A small model drops words from a quotation, so each is looked for by itself."""
        return bool(quoted := _words_in(words)) and all(word in plainly(self.prose) for word in quoted)


def _words_in(quotation: str) -> list[str]:
    return list(filter(None, map(plainly, words_of(quotation))))


class RelationForm(ReplyForm):
    max_tokens = 200

    def fields(self) -> dict[str, Any]:
        return {"in_english": phrase(QUOTE_CHARACTERS), "relation": one_of(RELATIONS)}

    def answer(self, given: Any) -> Answer:
        return Answer(given.relation or "")


@turn_kind
class ReadingASoul(TurnKind):
    """Only this resident's own text is sent, with the names of the town's places."""

    name = "soul"

    def gather(self, view: View, summons: Summons) -> Question:
        soul, town = view.soul, view.town
        # A small model would take the shop that somebody wants for the shop that they have.
        lines = (line for line in soul.prose.splitlines() if list_item_text(line) not in soul.goals)
        prose = shorten(whole, MOST_READ) if len(whole := "\n".join(lines)) > MOST_READ else whole
        places = {place.name: place.id for place in town.map.locations[:MOST_PLACES] if place.purpose != "home"}
        homes = {place.name: place.id for place in town.map.locations[:MOST_PLACES] if place.purpose == "home"}
        story = [sentence for line in prose.splitlines() for sentence in sentences_of(line)]
        named = ((who, name, _passage_on(name, story)) for who, name in town.short_names.items() if who != view.id)
        people = {who: (name, passage) for who, name, passage in islice((it for it in named if it[2]), MOST_PEOPLE)}
        words = [(it, place) for name, place in places.items() for it in (town.map.places[place].kind, name.lower())]
        by_kind = {word: place for word, place in words if word and [it for it, _ in words].count(word) == 1}
        form = SoulReadingForm(prose, town.short_names[view.id], places, homes, people, by_kind)
        rules = render("soul_rules.j2", places=places, homes=homes, qualities=QUALITIES)
        sections = {"rules": rules, "question": render("soul_reading.j2", name=soul.name, prose=prose)}
        return Question(Context.apart(view.id, sections), [], form, Answer(""))

    def nodes(self) -> Mapping[str, Node]:
        return {"relations": _ask_about_each}

    def needs_nodes(self, decision: Decision) -> bool:
        return isinstance(decision.answer, Read)

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        if not isinstance(read := decision.answer, Read):
            return Outcome(False, "no model read it, so what it does not state stays unknown")
        reading = SoulReading(digest=turn.summons.trigger, keys=dict(read.keys), evidence=dict(read.evidence))
        turn.record(SoulRead(actor=turn.id, reading=reading))
        return APPLIED


async def _ask_about_each(decision: Decision, ask: Ask) -> None:
    """A small model tells who is who far better when it is asked about one person at a time."""
    read, context, form = decision.answer, decision.question.context, decision.question.form
    assert isinstance(read, Read) and isinstance(form, SoulReadingForm)
    keys, evidence = dict(read.keys), dict(read.evidence)
    rules = render("relation_rules.j2", relations=RELATIONS)
    for other, (name, passage) in form.people.items():
        question = render("relation.j2", name=form.name, other=name, passage=passage)
        answer = await ask(replace(context, sections={"rules": rules, "question": question}), RelationForm())
        if answer and (key := answer.words):
            keys[key], evidence[key] = [*keys.get(key, ()), other], [*evidence.get(key, ()), _stem(name)]
    decision.answer = replace(read, keys=keys, evidence=evidence)


def _passage_on(name: str, sentences: list[str]) -> str:
    """The first sentences that may name somebody, with the one that follows, which often says "him" or "her"."""
    found = [at for at, sentence in enumerate(sentences) if _may_name(sentence, _stem(name))][:2]
    return " ".join(
        sentences[at] for at in sorted({*found, *(at + 1 for at in found[:1])}) if at < len(sentences)
    ).strip()


def _may_name(sentence: str, stem: str) -> bool:
    """Scripts that have no spaces are searched anywhere, and others at the start of a word."""
    return any(word.startswith(stem) for word in _words_in(sentence)) if stem.isascii() else stem in plainly(sentence)


def _stem(name: str) -> str:
    """A name without its last letter, which some languages change. It only picks whom the model is asked about."""
    letters = plainly(name)
    return letters[:-1] if len(letters) > 3 else letters
