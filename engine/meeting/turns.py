"""The three questions of a meeting: who speaks next, what they say, and what came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.meeting import patterns, proceedings
from engine.meeting.acts import meeting_of, transcript
from engine.mind import instinct
from engine.mind.answers import (
    ENTRY_CHARACTERS,
    LINE_CHARACTERS,
    Answer,
    ChoiceForm,
    Form,
    Invalid,
    fields_of,
    object_schema,
    one_of,
    pick,
    prose,
    text_schema,
)
from engine.mind.context import Gatherer
from engine.mind.phrasebook import phrasebook
from engine.mind.questions import Question
from engine.mind.templates import render
from engine.rules.view import Summons, View
from engine.state.meeting import Point
from engine.state.records import Reply
from engine.text import estimate_tokens, shorten

FAST_CHARACTERS, FULL_CHARACTERS = 80, 260
TRANSCRIPT_SHARE = 0.3
"""Of the context window."""
MOST_POINTS = 3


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


def at_the_meeting(view: View, summons: Summons, gatherer: Gatherer) -> Question:
    meeting, menu = meeting_of(view.tick), proceedings.menu(view)
    labels = [option.label for option in menu]
    shown = _transcript(view, TRANSCRIPT_SHARE * gatherer.context_tokens)
    onward = patterns.successors(view.tick, view.id) if patterns.names_a_successor(meeting, view.id) else []
    successors = {proceedings.introduce(view.town, member): member for member in onward}
    heard = " ".join(message.words for message in transcript(view.tick)[-len(meeting.members) :])
    values = {"view": view, "meeting": meeting, "shown": shown, "menu": labels, "successors": list(successors)}
    asking = render(f"meeting_{summons.kind}.j2", **values)
    form: Form
    if summons.kind == "summary":
        form, fallback = SummaryForm([str(number) for number in shown]), _extract(view)
    elif summons.kind == "chair":
        form, fallback = ChairForm(labels), Answer("", max(range(len(menu)), key=lambda at: menu[at].appeal))
    else:
        length = FAST_CHARACTERS if meeting.fast else FULL_CHARACTERS
        examples = " ".join(phrasebook(view.config.language).examples.values())
        line = ChoiceForm(labels, "words", just_heard=f"{heard} {meeting.goal}", examples=examples, characters=length)
        form = ContributionForm(line, successors)
        fallback = replace(instinct.choose(view, menu, heard), details={"passed_to": next(iter(onward), None)})
    context = replace(gatherer, briefing="meeting.j2").gather(view, asking, f"{meeting.goal} {heard}", form.max_tokens)
    return Question(context, menu, form, fallback)


def _transcript(view: View, tokens: float) -> dict[int, str]:
    """By number: the latest that fit."""
    shown = {}
    for number, message in reversed(list(enumerate(transcript(view.tick), 1))):
        line = f"{view.world.name(message.author)}: {shorten(message.words, FULL_CHARACTERS + 60)}"
        if (tokens := tokens - estimate_tokens(line)) < 0:
            break
        shown[number] = line
    return dict(sorted(shown.items()))


def _extract(view: View) -> Answer:
    """Instinct cannot sum up, so it quotes the last suggestion, and says so."""
    messages = list(enumerate(transcript(view.tick), 1))
    *others, (number, last) = ([one for one in messages if one[1].act == "propose"] or messages)[-MOST_POINTS - 1 :]
    points = tuple(Point(text=f"{view.world.name(m.author)} said: “{m.words}”", cites=(n,)) for n, m in others)
    words = f"No model summed it up. The last suggestion was {view.world.name(last.author)}'s: “{last.words}”"
    return Answer(words, 0, details={"cites": (number,), "points": points})
