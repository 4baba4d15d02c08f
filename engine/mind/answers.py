"""What a model is asked to return, and the checks that stand between its reply and the town."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from pydantic_core import from_json

from engine.mind.own_words import before_control_tokens
from engine.mind.reply_json import object_in
from engine.state.records import Reply
from engine.text import as_sentence, one_line, sentences_of, shorten

THOUGHT_CHARACTERS, LINE_CHARACTERS, ENTRY_CHARACTERS = 110, 170, 420
MOST_SENTENCES = 3
RUNS_IN_A_LONG_SENTENCE, ECHO_SHARE = 5, 0.6
RESOLVE = "I should "
"""Before a bare label, a small model picks by how its first word sounds. After this, it weighs what to do."""
_TELLS = "_tells_"
_WORD = re.compile(r"[^\W\d_]+")
_SPLIT_CONTRACTION = re.compile(r"(?<=\w)' (?=(?:m|t|s|d|ll|ve|re)\b)")
_CANNOT = r"\bi(?: cannot| can ?not| can't| won't| will not|(?:'m| am) (?:unable|not able) to)"
_A_MODEL = r"an? (?:ai(?: language)?(?: model| assistant)?|(?:large )?language model|virtual assistant)"
# People decline things too, so it takes a model's name for itself, a model's nouns, or the stock sentence alone.
_REFUSAL = re.compile(
    rf"\b(?:as|i(?:'m| am)(?: just| only)?) {_A_MODEL}(?=[,.!]|$| (?:i|and|so|developed|created|trained)\b)"
    rf"|\bas an assistant,? {_CANNOT}"
    rf"|{_CANNOT} (?:\w+ ){{1,3}}(?:(?:that|this|your) (?:request|prompt)|role-?play|content)\b"
    rf"|^(?:(?:i'm |i am )?sorry,? |i apologi[sz]e,? )?(?:but )?"
    rf"{_CANNOT} (?:help|assist|comply)(?: you)? with th(?:at|is)\.?$",
    re.IGNORECASE,
)


class Invalid(Exception):
    """Says what was wrong, in words that can go back to the model."""


@dataclass(frozen=True)
class Answer:
    """What a mind answered: its `words`, and any `choice` from the menu.

    `memory` and `goals` are new notes, at bedtime. `details` fill in fields of the chosen tool.
    """

    words: str
    choice: int | None = None
    """A position in the menu."""
    memory: tuple[str, ...] = ()
    goals: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)
    """Fields of the chosen tool that the reply fills in."""
    concerns: tuple[str, ...] = ()
    """The ids of any residents whom it is about, besides those in the scene."""
    written: tuple[str, ...] = ()
    """Every text in a model's reply, for the screen."""


class Form(Protocol):
    """The shape of a model's reply: its JSON `schema()`, its `max_tokens`, and `read(reply)`, which may raise
    `Invalid`.

    Each schema is one flat object with every field required: the form that all providers take.
    """

    @property
    def max_tokens(self) -> int: ...

    def schema(self) -> dict[str, Any]: ...

    def read(self, reply: Reply) -> Answer: ...


@dataclass(frozen=True)
class ChoiceForm:
    """Asks for a choice among `labels`, and words in `field`, of at most so many `characters` and `sentences`.

    A sentence that only copies `already_said`, `just_heard` or `examples` is left out.
    """

    labels: Sequence[str]
    field: str
    already_said: str = ""
    """Lines that small models like to copy: the diary's."""
    just_heard: str = ""
    """The talk so far, which they like to say back with a word or two changed."""
    examples: str = ""
    characters: int = LINE_CHARACTERS
    sentences: int = MOST_SENTENCES

    @property
    def max_tokens(self) -> int:
        return self.characters + max(map(len, self.labels)) // 2

    def schema(self) -> dict[str, Any]:
        return object_schema({"choice": one_of(self.labels), self.field: text_schema(self.characters)})

    def read(self, reply: Reply) -> Answer:
        fields = fields_of(reply)
        choice = pick(fields, "choice", self.labels)
        label, written = self.labels[choice], sentences_of(prose(fields.get(self.field), self.field, self.characters))
        sentences = [one for one in written if one not in self.examples and not _echoes(one, self.just_heard, label)]
        # "Listen, Goldy." is too short to be an echo, but it may be all that is left of one.
        if sentences != written and all(one in self.just_heard for one in sentences):
            raise Invalid(f'"{self.field}" only repeated an example or what had just been said')
        fresh = [sentence for sentence in sentences if not _echoes(sentence, self.already_said, label)]
        # A reply that is nothing but an old line is dull, not wrong: people do say the same thing twice.
        words = " ".join((fresh or sentences)[: self.sentences])
        return Answer(words, choice)


def line_field(speaker: str, listener: str) -> str:
    """A name for "words". Having just written who speaks to whom, a small model seldom takes the other's part."""
    return f"{in_a_field_name(speaker)[:24] or 'I'}{_TELLS}{in_a_field_name(listener)[:24] or 'them'}"


def in_a_field_name(name: str) -> str:
    """Some providers take only plain letters and digits there."""
    return re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")


def plain_name(field: str) -> str:
    return "words" if _TELLS in field and not field.startswith("about_") else field


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def one_of(labels: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(labels)}


def pick(fields: Mapping[str, Any], name: str, labels: Sequence[str]) -> int:
    """The position of the label that a field holds."""
    value, folded = _bare(str(fields.get(name))), [_bare(label) for label in labels]
    if value not in folded:
        raise Invalid(f'"{name}" was not one from the list')
    return folded.index(value)


def words_so_far(partial_reply: str) -> str:
    """For a preview of a reply that is still coming."""
    try:
        fields = from_json(partial_reply, allow_partial="trailing-strings")
        return one_line(next((str(value) for name, value in fields.items() if plain_name(name) == "words"), ""))
    except (ValueError, AttributeError):
        return ""


def text_schema(characters: int) -> dict[str, Any]:
    """The limit stops a small model from running on. It cuts mid-sentence, so `prose` then trims to a whole one."""
    return {"type": "string", "minLength": 4, "maxLength": characters + 20}


def fields_of(reply: Reply) -> dict[str, Any]:
    if reply.filtered:
        raise Invalid("the provider's content filter stopped it")
    text = (reply.text or "").strip()
    if fields := object_in(text, cut_off=reply.cut_off):
        return {plain_name(name): value for name, value in fields.items()}
    if reply.cut_off:
        raise Invalid("it was cut off; keep it shorter")
    raise Invalid("it was not a JSON object" if text else "it was empty")


def prose(value: object, field: str, limit: int) -> str:
    text = one_line(before_control_tokens(value)) if isinstance(value, str) else ""
    text = text[1:-1] if len(text) > 1 and text[0] in "\"“'" and text[-1] in "\"”'" else text
    text = _SPLIT_CONTRACTION.sub("'", text).lstrip(":;,.> '\"“{").rstrip("} ")
    words = _WORD.findall(text.casefold())
    if not words:
        raise Invalid(f'"{field}" had no words in it')
    if (len(words) >= 3 and len(set(words)) == 1) or (len(words) >= 8 and len(set(words)) < len(words) / 4):
        raise Invalid(f'"{field}" only repeated itself')
    if _REFUSAL.search(text.replace("’", "'")):
        raise Invalid(f'"{field}" was a refusal, and not the character speaking')
    # Small models often say a sentence twice.
    sentences = dict.fromkeys(sentences_of(shorten(text, limit)))
    return as_sentence(" ".join(sentences))


def _bare(label: str) -> str:
    return label.strip().removeprefix("- ").removeprefix(RESOLVE).removesuffix(".").casefold()


def _echoes(sentence: str, earlier: str, label: str) -> bool:
    """All of its runs of three words were said before, or most if it is long. Naming the move's matter is no echo."""
    matter, theirs = set(re.findall(r"\w+", label.casefold())), _word_runs(earlier)
    own = {run for run in _word_runs(sentence) if not matter.issuperset(run)}
    return bool(own) and len(own & theirs) >= len(own) * (ECHO_SHARE if len(own) >= RUNS_IN_A_LONG_SENTENCE else 1)


def _word_runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return set(zip(words, words[1:], words[2:], strict=False))
