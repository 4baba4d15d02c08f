"""The forms of a model's reply. Each is a pydantic model, which gives both the JSON schema and the checks."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Annotated, Any

from pydantic import BaseModel, PlainValidator, WithJsonSchema, create_model

from engine.llm.request import OVERRUN_CHARACTERS
from engine.mind.replies.answers import ENTRY_CHARACTERS, LINE_CHARACTERS, Answer, Invalid
from engine.mind.replies.prose import check_for_refusal, echoes, tidied, without_a_lead
from engine.mind.replies.reply_json import IN_ENGLISH, fields_of
from engine.state.basics import sums
from engine.state.records import Reply
from engine.text import one_line, sentences_of, shorten
from engine.text.sentences import joined

NONE, MOST_SENTENCES, LARGEST_SUM = "none", 3, 10**9
_OPTIONAL = object()


def checked(read: Callable[[Any, str], Any], **schema: Any) -> Any:
    """The type of a field with this `schema`. `read` takes its value and its name, and may raise `Invalid`."""
    validator = PlainValidator(lambda value, info: read(value, info.field_name))
    return Annotated[Any, validator, WithJsonSchema(schema)]


def optional(field: Any) -> Any:
    """A field that a reply may leave out, which then reads as None would. The prompt must say what it may hold."""
    return Annotated[field, _OPTIONAL]


def prose(characters: int, read: Callable[[Any, str, int], Any] = tidied) -> Any:
    """The limit stops a small model from running on. It cuts mid-sentence, so the text is then trimmed."""
    longest = characters + OVERRUN_CHARACTERS
    return checked(lambda it, name: read(it, name, characters), type="string", minLength=4, maxLength=longest)


def or_nothing(value: object, name: str, characters: int) -> str:
    """Reads prose that the rest of a reply can do without."""
    with suppress(Invalid):
        return tidied(value, name, characters)
    return ""


def subtitle_field(characters: int) -> Any:
    """The English of a text of at most `characters`. A line is worth having even if this is of no use.

    It also shows whether that text was a refusal, in whatever language.
    """
    longest = 2 * characters

    def read(value: object, name: str) -> str:
        check_for_refusal(str(value), name)
        return or_nothing(value, name, longest)

    return checked(read, type="string", maxLength=longest)


def subtitle_of(words: str, english: str) -> str:
    """Words that were English already need no subtitle."""
    return "" if english.casefold() == words.casefold() else english


def phrase(characters: int) -> Any:
    """A few words, or none."""

    def read(value: object, name: str) -> str:
        text = shorten(one_line(value), characters).rstrip(".。। ") if isinstance(value, str) else ""
        return "" if text.casefold() in (NONE, "nothing", "n/a") else text

    return checked(read, type="string")


def one_of(labels: Sequence[str] | Mapping[str, Any], lead: str = "") -> Any:
    """Reads as the label's position in a sequence, or its value in a mapping. The schema puts `lead` before each.

    A reply may give such a value itself, as a prompt may show a place's id beside its name.
    """
    values = labels if isinstance(labels, Mapping) else {label: labels.index(label) for label in labels}
    # A double quote cannot stand in a strict schema's enum.
    shown = {label.replace('"', "'"): value for label, value in values.items()}

    def read(value: object, name: str) -> Any:
        bare: dict[str, Any] = {_bare(it): it for it in shown.values() if isinstance(it, str)}
        bare |= {_bare(label): it for label, it in reversed(shown.items())}
        given = _bare(str(value or NONE)).removeprefix(lead.casefold())
        meant = [given] if given in bare else [label for label in bare if _is_a_way_to_write(label, given)]
        if len(meant) != 1:
            raise Invalid(f'"{name}" was not one from the list')
        return bare[meant[0]]

    return checked(read, type="string", enum=[lead + label for label in shown])


def _is_a_way_to_write(label: str, given: str) -> bool:
    """A model that is not held to a list may fill a label's <blanks>, or give only its first few words."""
    is_its_start = " " in given and label.startswith((f"{given} ", f"{given}:", f"{given},"))
    parts = map(re.escape, re.split(r"<[^<>]+>", label))
    return is_its_start or bool(re.fullmatch(".+".join(parts), given))


def none_or(labels: Mapping[str, Any]) -> Any:
    return one_of({NONE: None, **labels})


def amount(*, fractions: bool) -> Any:
    """Some servers ignore the schema, and send "₹1,200" or "none"."""

    def read(value: object, name: str) -> float:
        coins = value if isinstance(value, int | float) else next(iter(sums.figures_in(str(value))), 0)
        if not 0 <= coins <= LARGEST_SUM or re.search(r"-\W?\d", str(value)):
            raise Invalid(f'"{name}" was not a sum from 0 to {LARGEST_SUM}')
        return sums.exact(coins) if fractions else int(coins)

    return checked(read, type="number" if fractions else "integer")


def _flag(value: object, name: str) -> bool:
    if not isinstance(value, bool):
        raise Invalid(f'"{name}" was not true or false')
    return value


FLAG = checked(_flag, type="boolean")


def _bare(label: str) -> str:
    return label.strip().removeprefix("- ").removesuffix(".").replace('"', "'").casefold()


class ReplyForm(ABC):
    """A `Form` that is declared by its `fields`, in one flat object, as all providers need."""

    @abstractmethod
    def fields(self) -> dict[str, Any]:
        """Each field's type, by its name, in the order in which a model writes them."""

    def answer(self, given: Any) -> Answer:
        """The answer that an instance of the `model` comes to. It may raise `Invalid`."""
        raise NotImplementedError

    @cached_property
    def model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {name: (shape, ...) for name, shape in self.fields().items()}
        return create_model(type(self).__name__, **fields)

    def schema(self) -> dict[str, Any]:
        fields = self.model.model_json_schema()["properties"]
        fields = {name: {key: it for key, it in field.items() if key != "title"} for name, field in fields.items()}
        # Asked for a "subtitle", a small model describes the text before it and does not translate it.
        names = (last + IN_ENGLISH if it.startswith("subtitle") else it for last, it in pairwise(["", *fields]))
        fields = dict(zip(names, fields.values(), strict=True))
        declared = zip(fields, self.model.model_fields.values(), strict=True)
        required = [name for name, field in declared if _OPTIONAL not in field.metadata]
        return {"type": "object", "properties": fields, "required": required, "additionalProperties": False}

    def parse(self, reply: Reply) -> Any:
        return self.model.model_validate(dict.fromkeys(self.model.model_fields) | fields_of(reply))

    def read(self, reply: Reply) -> Answer:
        return self.answer(self.parse(reply))


@dataclass(frozen=True)
class PlainForm(ReplyForm):
    """For a call that is no resident's turn, and needs only `parse`."""

    declared: dict[str, Any]

    def fields(self) -> dict[str, Any]:
        return self.declared


@dataclass(frozen=True)
class TextForm(ReplyForm):
    """Asks for one `field` of at most `characters`, which becomes the answer's words, and then one of any `labels`."""

    field: str
    characters: int = ENTRY_CHARACTERS
    labels: Sequence[str] = ()
    max_tokens = 300

    def fields(self) -> dict[str, Any]:
        return {self.field: prose(self.characters), **({"choice": one_of(self.labels)} if self.labels else {})}

    def answer(self, given: Any) -> Answer:
        return Answer(getattr(given, self.field), given.choice if self.labels else None)


@dataclass(frozen=True)
class ChoiceForm(ReplyForm):
    """Asks for a choice among `labels`, and words in `field`, of at most so many `characters` and `sentences`.

    A sentence that only copies `already_said` (the diary), `just_heard` (the talk so far) or `examples` ends them.
    With `has_subtitle`, it asks for the words in English too.
    """

    labels: Sequence[str]
    field: str
    already_said: str = ""
    just_heard: str = ""
    examples: str = ""
    characters: int = LINE_CHARACTERS
    sentences: int = MOST_SENTENCES
    has_subtitle: bool = False

    @property
    def max_tokens(self) -> int:
        return self.characters * (1 + self.has_subtitle) + max(map(len, self.labels)) // 2

    def fields(self) -> dict[str, Any]:
        subtitle = {"subtitle": subtitle_field(self.characters)} if self.has_subtitle else {}
        return {"choice": one_of(self.labels), self.field: prose(self.characters), **subtitle}

    def answer(self, given: Any) -> Answer:
        choice = getattr(given, "choice", 0)
        label, written = self.labels[choice], sentences_of(getattr(given, self.field))
        own = [one for one in written if one not in self.examples and not echoes(one, self.just_heard, label)]
        # "Listen, Goldy." is too short to be an echo, but it may be all that is left of one.
        if own != written and (written[0] not in own or all(one in self.just_heard for one in own)):
            raise Invalid(f'"{self.field}" only repeated an example or what had just been said')
        # The first sentence makes the move, though it may have been said before. What follows an echo leans on it.
        fresh = takewhile(lambda one: one in own and not echoes(one, self.already_said, label), written[1:])
        kept, english = [written[0], *fresh][: self.sentences], sentences_of(getattr(given, "subtitle", ""))
        kept = without_a_lead(kept) if kept != written else kept
        if len(english) == len(written):
            english = [it for it, original in zip(english, written, strict=True) if original in kept]
        return Answer(joined(kept), choice, subtitle=subtitle_of(joined(kept), " ".join(english)))
