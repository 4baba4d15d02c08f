"""A meeting's three kinds of turn: who speaks next, what they say, and what came of it."""

from abc import abstractmethod
from dataclasses import replace

from engine.meeting import patterns, proceedings
from engine.meeting.acts import meeting_of, transcript
from engine.meeting.forms import ChairForm, ContributionForm, SummaryForm
from engine.mind.kinds import Decision, Question, TurnKind, turn_kind
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer, Form
from engine.mind.without_model import instinct
from engine.rules.outcome import Outcome
from engine.rules.tool import Option
from engine.rules.view import Summons, Turn, View
from engine.text import estimate_tokens, shorten

FAST_CHARACTERS, FULL_CHARACTERS = 80, 260
TRANSCRIPT_SHARE = 0.3
"""Of the context window."""


class AtTheMeeting(TurnKind):
    previewed = False

    @abstractmethod
    def form(self, view: View, menu: list[Option], shown: dict[int, str]) -> tuple[Form, Answer]:
        """The shape of a reply, and instinct's. `shown` is the transcript that the prompt holds."""

    def gather(self, view: View, summons: Summons) -> Question:
        meeting, menu, gatherer = meeting_of(view.tick), proceedings.menu(view), self.means.gatherer
        shown = _transcript(view, TRANSCRIPT_SHARE * gatherer.context_tokens(view))
        values = {"menu": [option.label for option in menu], "successors": list(_successors(view))}
        asking = render(f"{self.name}.j2", view=view, meeting=meeting, shown=shown, **values)
        form, fallback = self.form(view, menu, shown)
        cue = f"{meeting.goal} {_last_round(view)}"
        context = replace(gatherer, briefing="meeting.j2").gather(view, asking, cue, form.max_tokens)
        return Question(context, menu, form, fallback, self.previewed)

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        return proceedings.resolve(turn, decision.option)


@turn_kind
class Chairing(AtTheMeeting):
    name, recorded_as = "meeting_chair", "chair"

    def form(self, view: View, menu: list[Option], shown: dict[int, str]) -> tuple[Form, Answer]:
        best = max(range(len(menu)), key=lambda at: menu[at].appeal)
        return ChairForm([option.label for option in menu]), Answer("", best)


@turn_kind
class Contributing(AtTheMeeting):
    name, recorded_as = "meeting_speak", "speak"
    previewed = True

    def form(self, view: View, menu: list[Option], shown: dict[int, str]) -> tuple[Form, Answer]:
        meeting, heard, successors = meeting_of(view.tick), _last_round(view), _successors(view)
        form = ContributionForm(
            [option.label for option in menu],
            "words",
            just_heard=f"{heard} {meeting.goal}",
            characters=FAST_CHARACTERS if meeting.fast else FULL_CHARACTERS,
            successors=successors,
        )
        onward = {"passed_to": next(iter(successors.values()), None)}
        return form, replace(instinct.choose(view, menu, heard), details=onward)


@turn_kind
class SummingUp(AtTheMeeting):
    name, recorded_as = "meeting_summary", "summary"

    def form(self, view: View, menu: list[Option], shown: dict[int, str]) -> tuple[Form, Answer]:
        decision, *points = proceedings.quotations(view.tick)
        quoted = Answer(decision.text, 0, details={"cites": decision.cites, "points": tuple(points)})
        return SummaryForm(list(shown)), quoted


def _successors(view: View) -> dict[str, str]:
    """Members by their labels, if this speaker is to name the next."""
    names_one = patterns.names_a_successor(meeting_of(view.tick), view.id)
    onward = patterns.successors(view.tick, view.id) if names_one else []
    return {proceedings.introduce(view.town, member): member for member in onward}


def _last_round(view: View) -> str:
    return " ".join(message.words for message in transcript(view.tick)[-len(meeting_of(view.tick).members) :])


def _transcript(view: View, tokens: float) -> dict[int, str]:
    """By number: the latest that fit."""
    shown = {}
    for number, message in reversed(list(enumerate(transcript(view.tick), 1))):
        line = f"{view.world.name(message.author)}: {shorten(message.words, FULL_CHARACTERS + 60)}"
        if (tokens := tokens - estimate_tokens(line)) < 0:
            break
        shown[number] = line
    return dict(sorted(shown.items()))
