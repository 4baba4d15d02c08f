"""The shapes of a model's replies at a meeting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from engine.mind.replies.answers import ENTRY_CHARACTERS, LINE_CHARACTERS, Answer
from engine.mind.replies.forms import FLAG, ChoiceForm, ReplyForm, one_of, prose
from engine.mind.replies.prose import tidied
from engine.state.meeting import MOST_POINTS, Point


@dataclass(frozen=True)
class ContributionForm(ChoiceForm):
    successors: Mapping[str, str] = field(default_factory=dict)
    """The members by their labels, if the speaker is to name the next."""

    @property
    def max_tokens(self) -> int:
        return super().max_tokens + 50

    def fields(self) -> dict[str, Any]:
        onward = {"next": one_of(self.successors)} if self.successors else {}
        return {**super().fields(), **onward, "goal_complete": FLAG}

    def answer(self, given: Any) -> Answer:
        details = {"goal_complete": given.goal_complete, "passed_to": getattr(given, "next", None)}
        return replace(super().answer(given), details=details)


@dataclass(frozen=True)
class ChairForm(ReplyForm):
    labels: Sequence[str]
    max_tokens = 80

    def fields(self) -> dict[str, Any]:
        return {"speaker": one_of(self.labels)}

    def answer(self, given: Any) -> Answer:
        return Answer("", given.speaker)


@dataclass(frozen=True)
class SummaryForm(ReplyForm):
    """Each citation is picked from the messages shown, so that nothing can rest on one that was never sent."""

    numbers: Sequence[int]
    max_tokens = 500

    @property
    def parts(self) -> list[str]:
        return [*(f"point_{number + 1}" for number in range(min(MOST_POINTS, len(self.numbers) - 1))), "decision"]

    def fields(self) -> dict[str, Any]:
        cited = one_of({str(number): number for number in self.numbers})
        text = prose(LINE_CHARACTERS, lambda value, name, asked_for: tidied(value, name, ENTRY_CHARACTERS))
        return {name: shape for part in self.parts for name, shape in ((f"{part}_message", cited), (part, text))}

    def answer(self, given: Any) -> Answer:
        *points, decision = (
            Point(text=getattr(given, it), cites=(getattr(given, f"{it}_message"),)) for it in self.parts
        )
        return summary_answer(decision, *{it.text: it for it in points if it.text != decision.text}.values())


def summary_answer(decision: Point, *points: Point) -> Answer:
    return Answer(decision.text, 0, details={"cites": decision.cites, "points": points})
