"""The shapes of a model's replies at a meeting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.mind.answers import (
    ENTRY_CHARACTERS,
    LINE_CHARACTERS,
    Answer,
    ChoiceForm,
    Invalid,
    fields_of,
    object_schema,
    one_of,
    pick,
    prose,
    text_schema,
)
from engine.state.meeting import MOST_POINTS, Point
from engine.state.records import Reply


@dataclass(frozen=True)
class ContributionForm:
    line: ChoiceForm
    successors: Mapping[str, str]
    """Members by their labels, where the speaker is to name the next."""

    @property
    def max_tokens(self) -> int:
        return self.line.max_tokens + 50

    def schema(self) -> dict[str, Any]:
        onward = {"next": one_of(list(self.successors))} if self.successors else {}
        return object_schema({**self.line.schema()["properties"], **onward, "goal_complete": {"type": "boolean"}})

    def read(self, reply: Reply) -> Answer:
        fields, labels = fields_of(reply), list(self.successors)
        if not isinstance(fields.get("goal_complete"), bool):
            raise Invalid('"goal_complete" was not true or false')
        passed_to = self.successors[labels[pick(fields, "next", labels)]] if labels else None
        return replace(
            self.line.read(reply), details={"goal_complete": fields["goal_complete"], "passed_to": passed_to}
        )


@dataclass(frozen=True)
class ChairForm:
    labels: Sequence[str]
    max_tokens = 80

    def schema(self) -> dict[str, Any]:
        return object_schema({"speaker": one_of(self.labels)})

    def read(self, reply: Reply) -> Answer:
        return Answer("", pick(fields_of(reply), "speaker", self.labels))


@dataclass(frozen=True)
class SummaryForm:
    """Each citation is picked from the messages shown, so that nothing can rest on one that was never sent."""

    numbers: Sequence[str]
    max_tokens = 500

    @property
    def parts(self) -> list[str]:
        return [*(f"point_{number + 1}" for number in range(min(MOST_POINTS, len(self.numbers) - 1))), "decision"]

    def schema(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for part in self.parts:
            fields |= {f"{part}_message": one_of(self.numbers), part: text_schema(LINE_CHARACTERS)}
        return object_schema(fields)

    def read(self, reply: Reply) -> Answer:
        fields = fields_of(reply)
        *points, decision = (
            Point(
                text=prose(fields.get(part), part, ENTRY_CHARACTERS),
                cites=(int(self.numbers[pick(fields, f"{part}_message", self.numbers)]),),
            )
            for part in self.parts
        )
        distinct = {point.text: point for point in points if point.text != decision.text}
        return Answer(decision.text, 0, details={"cites": decision.cites, "points": tuple(distinct.values())})
