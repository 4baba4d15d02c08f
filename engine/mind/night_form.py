"""The bedtime reply: the diary's entry, a note on each person who mattered, and what to carry forward."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.mind.answers import Answer, Invalid, fields_of, in_a_field_name, object_schema, prose, text_schema
from engine.state.records import Reply
from engine.text import sentences_of, without_list_mark

DIARY_CHARACTERS, NOTE_CHARACTERS, GOAL_CHARACTERS = 320, 200, 140
MOST_GOALS = 3


@dataclass(frozen=True)
class NightForm:
    """`people` holds each one's id under the name of their field. The answer's `details` hold the notes by id."""

    people: Mapping[str, str]
    with_goals: bool = True

    @property
    def max_tokens(self) -> int:
        return 260 + 80 * len(self.people)

    def schema(self) -> dict[str, Any]:
        """Sentences, and not lists: a small model fills a list with scraps."""
        lengths = {"diary": DIARY_CHARACTERS, **dict.fromkeys(self.people, NOTE_CHARACTERS)}
        lengths |= dict.fromkeys(("memory", "goals") if self.with_goals else ("memory",), GOAL_CHARACTERS)
        return object_schema({name: text_schema(length) for name, length in lengths.items()})

    def read(self, reply: Reply) -> Answer:
        fields = fields_of(reply)
        return Answer(
            prose(fields.get("diary"), "diary", DIARY_CHARACTERS),
            memory=_sentences(fields.get("memory"), "memory"),
            goals=_sentences(fields.get("goals"), "goals") if self.with_goals else (),
            details={who: " ".join(_sentences(fields.get(name), name)) for name, who in self.people.items()},
            concerns=tuple(self.people.values()),
        )


def fields_for(names: Mapping[str, str]) -> dict[str, str]:
    """From names by id."""
    fields: dict[str, str] = {}
    for position, (who, name) in enumerate(names.items(), 1):
        field = "about_" + in_a_field_name(name)[:40]
        fields[f"{field}{position}" if field in fields or field == "about_" else field] = who
    return fields


def _sentences(value: object, field: str) -> tuple[str, ...]:
    lines = value.splitlines() if isinstance(value, str) else value if isinstance(value, list) else []
    parts = [part for line in lines if isinstance(line, str) for part in sentences_of(without_list_mark(line))]
    # The schema's limit may have cut the last one short.
    cut = isinstance(value, str) and parts[1:] and not parts[-1].endswith(tuple(".!?।\"'”’"))
    whole = [part for part in (parts[:-1] if cut else parts) if any(map(str.isalpha, part))]
    sentences = tuple(dict.fromkeys(prose(part, field, NOTE_CHARACTERS) for part in whole))[:MOST_GOALS]
    if not any(" " in sentence or not sentence.isascii() for sentence in sentences):
        raise Invalid(f'"{field}" had no sentence in it')
    return sentences
