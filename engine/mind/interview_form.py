"""The reply to an interview: words, and for a survey a choice or a rating."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.mind.answers import ENTRY_CHARACTERS, Answer, fields_of, object_schema, one_of, pick, prose, text_schema
from engine.state.records import Reply


@dataclass(frozen=True)
class InterviewForm:
    """The words come first, so that the choice among `labels` follows from them."""

    labels: Sequence[str]
    max_tokens = 300

    def schema(self) -> dict[str, Any]:
        choice = {"choice": one_of(self.labels)} if self.labels else {}
        return object_schema({"answer": text_schema(ENTRY_CHARACTERS), **choice})

    def read(self, reply: Reply) -> Answer:
        fields = fields_of(reply)
        choice = pick(fields, "choice", self.labels) if self.labels else None
        return Answer(prose(fields.get("answer"), "answer", ENTRY_CHARACTERS), choice)
