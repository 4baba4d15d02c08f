"""The bedtime reply: the diary's entry, a note on each person who mattered, and what to carry forward."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.mind.replies.answers import Answer, Invalid
from engine.mind.replies.forms import (
    NONE,
    ReplyForm,
    checked,
    none_or,
    optional,
    or_nothing,
    phrase,
    prose,
    subtitle_field,
)
from engine.mind.replies.prose import tidied
from engine.mind.replies.reply_json import in_a_field_name
from engine.text import sentences_of, without_list_mark
from engine.text.sentences import has_ended, joined
from engine.text.words import words_of

DIARY_CHARACTERS, NOTE_CHARACTERS, GOAL_CHARACTERS = 320, 200, 140
BRIEF_DIARY_CHARACTERS, FEELING_CHARACTERS, MOST_WORDS_OF_A_FEELING = 200, 40, 4
MOST_GOALS = 3


@dataclass(frozen=True)
class NightAnswer(Answer):
    notes: Mapping[str, str] = field(default_factory=dict)
    """The revised notes, by the id of the person whom each is about."""
    gives_up: int | None = None
    new_want: str = ""

    def written_of(self, people: Mapping[str, str]) -> tuple[str, ...]:
        """A note on a child does not make a note on somebody else one about the child. A name's ending may change."""
        stems = [name.casefold()[: max(2, len(name) - 1)] for name in people.values()]
        naming = (text for text in self.written if any(stem in text.casefold() for stem in stems))
        return tuple(dict.fromkeys((*(self.notes[who] for who in people if who in self.notes), *naming)))


@dataclass(frozen=True)
class NightForm(ReplyForm):
    """`people` holds each one's id under the name of their field."""

    people: Mapping[str, str]
    with_goals: bool = True
    droppable: Mapping[str, int] | None = None
    """The ids of the ambitions that may be given up, by their numbers."""
    may_want_anew: bool = False
    has_subtitle: bool = False
    """Whether one text is put into English too, which shows a refusal in any language."""
    records: Mapping[str | None, Sequence[str]] | None = None
    """What the record says passed with each person, and under None with nobody. With these, a note adds only a
    feeling to them, since a small model muddles who did what."""

    @property
    def max_tokens(self) -> int:
        return 320 + 80 * (len(self.people) + self.has_subtitle)

    @property
    def want_field(self) -> str:
        """Unless the field's name starts the sentence, a small model writes tomorrow's errand there."""
        return "new_want" if self.records is None else "next_month_I_want_to"

    def fields(self) -> dict[str, Any]:
        """The fields are sentences and not lists, because a small model fills a list with scraps."""
        subtitle = {"subtitle": subtitle_field(GOAL_CHARACTERS)} if self.has_subtitle else {}
        aims = {"goals": prose(GOAL_CHARACTERS, _sentences)} if self.with_goals else {}
        if self.records is None:
            notes = dict.fromkeys(self.people, prose(NOTE_CHARACTERS, _sentences))
            fields = {"diary": prose(DIARY_CHARACTERS), **notes, "memory": prose(GOAL_CHARACTERS, _sentences)}
            fields |= aims | subtitle
        else:
            feelings = dict.fromkeys(self.people, checked(_feeling, type="string", maxLength=FEELING_CHARACTERS))
            fields = {"diary": prose(BRIEF_DIARY_CHARACTERS), **subtitle, **feelings, **aims}
        fields |= {} if self.droppable is None else {"gives_up": optional(none_or(self.droppable))}
        fields |= {self.want_field: optional(phrase(GOAL_CHARACTERS))} if self.may_want_anew else {}
        return fields

    def answer(self, given: Any) -> Answer:
        written = {who: getattr(given, name) for name, who in self.people.items()}
        if (records := self.records) is None:
            notes, memory = {who: joined(sentences) for who, sentences in written.items()}, given.memory
        else:
            notes = {who: "\n".join([*records.get(who, ()), *feeling]) for who, feeling in written.items()}
            memory = tuple(records.get(None, ()))
        goals = given.goals if self.with_goals else ()
        want = getattr(given, self.want_field, "").removeprefix("To ").removeprefix("to ")
        return NightAnswer(
            given.diary,
            memory=memory,
            goals=goals,
            concerns=tuple(notes),
            notes=notes,
            gives_up=getattr(given, "gives_up", None),
            new_want=want if len(words_of(want)) > 1 else "",
        )


def fields_for(names: Mapping[str, str], prefix: str, *, numbered: bool = False) -> dict[str, str]:
    """Ids by field name. A hosted provider may refuse a field that is named in another script."""
    if numbered:
        return {f"note_{number}": who for number, who in enumerate(names, 1)}
    fields: dict[str, str] = {}
    for position, (who, name) in enumerate(names.items(), 1):
        about = prefix + in_a_field_name(name)[:40]
        fields[f"{about}{position}" if about in fields or about == prefix else about] = who
    return fields


def _feeling(value: object, field: str) -> tuple[str, ...]:
    """A line for the note. More than a few words would be a statement, which may be false, and are left out."""
    feeling = or_nothing(value, field, FEELING_CHARACTERS)
    words = words_of(feeling)
    is_a_feeling = words not in ([], [NONE]) and len(words) <= MOST_WORDS_OF_A_FEELING
    return (f"How I feel: {feeling}",) if is_a_feeling else ()


def _sentences(value: object, field: str, characters: int) -> tuple[str, ...]:
    lines = value.splitlines() if isinstance(value, str) else value if isinstance(value, list) else []
    parts = [part for line in lines if isinstance(line, str) for part in sentences_of(without_list_mark(line))]
    # The schema's limit may have cut the last one short.
    cut = isinstance(value, str) and parts[1:] and not (has_ended(parts[-1]) or parts[-1].endswith(tuple("\"'”’»」")))
    whole = [part for part in (parts[:-1] if cut else parts) if any(map(str.isalpha, part))]
    sentences = tuple(dict.fromkeys(tidied(part, field, NOTE_CHARACTERS) for part in whole))[:MOST_GOALS]
    if not any(len(words_of(sentence)) > 1 for sentence in sentences):
        raise Invalid(f'"{field}" had no sentence in it')
    return sentences
