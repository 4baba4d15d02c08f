"""Saying a line in a conversation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.mind import instinct, reminders
from engine.mind.answers import (
    LINE_CHARACTERS,
    RESOLVE,
    Answer,
    ChoiceForm,
    Invalid,
    line_field,
    object_schema,
    one_of,
    text_schema,
)
from engine.mind.kinds import Decision, Question, turn_kind
from engine.mind.particulars import Particulars
from engine.mind.templates import render
from engine.rules.lives import at_will, intentions, scenes
from engine.rules.lives.in_passing import InPassing
from engine.rules.outcome import Outcome
from engine.rules.tool import Option
from engine.rules.view import Summons, Turn, View
from engine.state.records import Reply
from engine.talk import tasks
from engine.talk.messages import Said
from engine.turns.free import line as free
from engine.turns.free.referee import Refereed, with_the_deed


@dataclass(frozen=True)
class GuidedLineForm:
    """`offered` gives the position in the menu of each of the `line`'s labels, with what its words must carry."""

    line: ChoiceForm
    offered: Sequence[tuple[int, Particulars]]
    field: str = "words"
    is_a_turning: bool = False

    @property
    def max_tokens(self) -> int:
        return self.line.max_tokens + len(self.field) // 2

    def schema(self) -> dict[str, Any]:
        labels = [RESOLVE * self.is_a_turning + label for label in self.line.labels]
        return object_schema({"choice": one_of(labels), self.field: text_schema(self.line.characters)})

    def read(self, reply: Reply) -> Answer:
        answer = self.line.read(reply)
        position, particulars = self.offered[answer.choice or 0]
        if particulars.is_misquoted_in(answer.words):
            raise Invalid(f'"words" named the wrong sum: it is {particulars.coins or particulars.agreed}')
        return Answer(answer.words, position, details={"unsaid": particulars.missing_from(answer.words)})


@turn_kind
class Speaking(Refereed):
    name = "speak"

    def gather(self, view: View, summons: Summons) -> Question:
        legal = self.means.ruleset.menu(view)
        menu = instinct.shortlist(view, legal)
        if self.is_free(view):
            return self._free(view, menu, legal)
        # Whether to say yes or no is never instinct's to settle.
        answers = [option for option in legal if isinstance(option.action, scenes.AnswerMove)]
        return self.guided(view, instinct.with_all(view, menu, answers))

    def guided(self, view: View, menu: list[Option]) -> Question:
        """Someone who came for a move has chosen already, and is asked only for its words."""
        purpose = [at for at, option in enumerate(menu) if not view.depth and _is_the_purpose(view, option)]
        offered = purpose[:1] or range(len(menu))
        line = ChoiceForm([menu[at].label for at in offered], "words", characters=LINE_CHARACTERS)
        particulars = [(at, Particulars.of(view, menu[at])) for at in offered]
        field = line_field(view.world.name(view.id), view.other_name)
        form = GuidedLineForm(line, particulars, field, _is_a_turning(view, [menu[at] for at in offered]))
        values = {"menu": line.labels, "purpose": intentions.purpose_of(view), "is_a_turning": form.is_a_turning}
        memory = self.means.gatherer.files.notes(view.id, "memory.md")
        values["in_mind"] = reminders.of_the_other(view, memory) if form.is_a_turning else []
        asking = render("speak.j2", view=view, field=field, free=False, would_pay=scenes.would_pay(view), **values)
        context = self.means.gatherer.gather(view, asking, _asked(view), form.max_tokens)
        line = replace(line, already_said=context.lately, just_heard=_heard(view))
        form = replace(form, line=line)
        return Question(context, menu, form, instinct.choose(view, menu, f"{context.lately} {line.just_heard}"))

    def _free(self, view: View, shortlist: list[Option], legal: list[Option]) -> Question:
        menu = free.menu_for(view, legal)
        form = free.FreeLineForm.of(view, menu)
        values = {"menu": form.line.labels, "facts": form.facts, "purpose": intentions.purpose_of(view)}
        asking = render("free_speak.j2", view=view, free=True, **values)
        context = self.means.gatherer.gather(view, asking, _asked(view), form.max_tokens)
        fallback = instinct.choose(view, shortlist, f"{context.lately} {_heard(view)}")
        stand_in = shortlist[fallback.choice or 0]
        form = replace(form, prompt=f"{context.system}\n{context.user}")
        return Question(context, [*menu, stand_in], form, replace(fallback, choice=len(menu)))

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        assert turn.task
        details, option = decision.answer.details, decision.question.menu[decision.answer.choice or 0]
        if unsaid := details.get("unsaid"):
            # The listener is booked as having heard it, so the viewer is given it too, as a subtitle.
            turn.words += f" ({'; '.join(unsaid)})"
        if (line := (turn.world.tick, turn.task.id, turn.id, turn.words)) in self.means.omitted:
            decision.receipts.omitted.append(line)
            tasks.cancel(turn.tick, turn.task)
            return Outcome.dropped("this fork leaves it out")
        if "line" in details:
            return with_the_deed(
                turn, decision, self._say_freely(turn, replace(option, action=details["line"]), decision)
            )
        outcome = Outcome.of(self.means.ruleset.resolve(turn, option))
        return Outcome(True, "with a subtitle for what the words left out") if unsaid and outcome.applied else outcome

    def _say_freely(self, turn: Turn, option: Option, decision: Decision) -> Outcome:
        assert turn.task
        passing: InPassing = decision.answer.details["in_passing"]
        if obstacle := passing.obstacle(turn):
            tasks.cancel(turn.tick, turn.task)
            return Outcome.dropped(obstacle)
        if isinstance(option.action, scenes.AnswerMove):
            scenes.lower_the_sum(turn, option.action.answer, decision.answer.details["sum"])
        if passing.days:
            option = replace(option, action=at_will.with_the_day(turn, option.action, passing.days))
        coins, first = turn.me.coins, len(turn.tick.events)
        outcome = Outcome.of(self.means.ruleset.resolve(turn, option))
        said = next((event for event in turn.tick.events[first:] if isinstance(event, Said)), None)
        if said and (obstacles := passing.apply(turn, said, max(0, coins - turn.me.coins))):
            return Outcome(True, f"but not all of it: {'; '.join(obstacles)}")
        return outcome


def _is_a_turning(view: View, offered: list[Option]) -> bool:
    """Where a scene is decided: the move that opens it, and each answer to one."""
    deciding = scenes.AnswerMove if view.depth else scenes.MakeMove
    return len(offered) > 1 and any(isinstance(option.action, deciding) for option in offered)


def _is_the_purpose(view: View, option: Option) -> bool:
    action, matter = option.action, view.matter
    alike = all(getattr(action, "cast", {}).get(role) == matter.cast.get(role) for role in ("fact", "third"))
    return isinstance(action, scenes.MakeMove) and action.move == matter.move and alike


def _asked(view: View) -> str:
    """A question that has just been put, for recall."""
    last = view.conversation.messages[-1:] if view.conversation else []
    asked = " ".join(line.words for line in last if view.id in line.heard_by and "?" in line.words)
    return asked.replace(view.soul.name, "")


def _heard(view: View) -> str:
    messages = view.conversation.messages if view.conversation else []
    return " ".join(message.words for message in messages[::-1] if view.id in message.heard_by)
