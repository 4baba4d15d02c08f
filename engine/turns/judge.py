"""The turn in which a resident judges whether a want in their own words, or a promise to them, has come true."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.mind.kinds import Ask, Decision, Node, Question, TurnKind, turn_kind
from engine.mind.prompting.context import Context
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer, Invalid
from engine.mind.replies.forms import FLAG, ReplyForm, none_or, one_of, optional, phrase, prose
from engine.rules.lives import ambitions, goals
from engine.rules.outcome import APPLIED, Outcome
from engine.rules.society import promises
from engine.rules.tool import Decided
from engine.rules.view import Summons, Turn, View
from engine.state.circumstances import Ambition
from engine.store.history import experiences

NOT_YET = "none of these is so, as far as I know"
MOST_CITED, THOUGHT_CHARACTERS = 12, 140
CHANGES = ("deed_done", "life_changed", "scene_ended", "vote_ended", "came_out", "promise_kept", "ambition_advanced")
"""The types of event that can show that a want has come true."""


@dataclass(frozen=True)
class Judgement(Answer):
    """`matter` is the id of an ambition or a promise, and `because` that of the event that shows that it came true."""

    matter: int | None = None
    came_true: bool = False
    because: int | None = None


@dataclass(frozen=True)
class JudgementForm(ReplyForm):
    """`verdicts` gives a matter's id and whether it came true, by label. `events` gives ids by their numbers.

    `claims` has the question for a second opinion, for each want and event that could be cited together.
    """

    verdicts: Mapping[str, tuple[int, bool]]
    events: Mapping[str, int]
    claims: Mapping[tuple[int | None, int | None], Context]
    max_tokens = 260

    def fields(self) -> dict[str, Any]:
        verdict = one_of({NOT_YET: (None, False), **self.verdicts})
        return {"thought": prose(THOUGHT_CHARACTERS), "choice": verdict, "because": optional(none_or(self.events))}

    def answer(self, given: Any) -> Answer:
        matter, came_true = given.choice
        if came_true and given.because is None:
            raise Invalid('"because" did not give the number of what shows that it came true')
        return Judgement(given.thought, matter=matter, came_true=came_true, because=given.because)


class SecondOpinionForm(ReplyForm):
    max_tokens = 120

    def fields(self) -> dict[str, Any]:
        return {"still_to_come": phrase(THOUGHT_CHARACTERS), "came_true": FLAG}

    def answer(self, given: Any) -> Answer:
        return Judgement(given.still_to_come, came_true=given.came_true)


def second_opinion(resident: str, want: str, evidence: str) -> Context:
    question = render("second_opinion.j2", want=want, evidence=evidence)
    return Context.apart(resident, {"rules": render("second_opinion_rules.j2"), "question": question})


async def _ask_again_coldly(decision: Decision, ask: Ask) -> None:
    """A small model in character says yes too readily, so it is asked again with only the want and the evidence."""
    judged, form = decision.answer, decision.question.form
    assert isinstance(judged, Judgement) and isinstance(form, JudgementForm)
    if claim := form.claims.get((judged.matter, judged.because)):
        opinion = await ask(claim, SecondOpinionForm())
        if not (isinstance(opinion, Judgement) and opinion.came_true):
            decision.answer = Judgement(judged.words)


def work_done(project: Ambition) -> str:
    return f"After days of work, I have done all of this: {'; '.join(project.steps)}."


@turn_kind
class Judging(TurnKind):
    """At bedtime a resident says whether a want or another's promise has come true, citing what they saw.

    Instinct never says that it has.
    """

    name = "judge"

    def gather(self, view: View, summons: Summons) -> Question:
        gatherer, world = self.means.gatherer, view.world
        promised, seen = promises.to_be_judged(world, view.id), set(gatherer.days.of(view, gatherer.archive))
        for promise in promised:
            # It may have been kept days before it is judged.
            seen |= set(experiences.of_another(gatherer.archive, view.id, promise.by, promise.id, world.last_event))
        day = [it for it in sorted(seen) if it.type in CHANGES]
        cited = sorted(sorted(day, key=lambda it: (it.type != "deed_done", -it.weight))[:MOST_CITED])
        wants = goals.to_be_judged(world, view.id) if cited else []
        verdicts = {f"this has come true: {it.want}": (it.id, True) for it in wants}
        for promise in promised:
            name = world.name(promise.by)
            verdicts |= {f"{name} has kept this promise: {promise.words}": (promise.id, True)} if cited else {}
            verdicts |= (
                {f"{name} has broken this promise: {promise.words}": (promise.id, False)}
                if promise.due <= world.tick
                else {}
            )
        claims: dict[tuple[int | None, int | None], Context] = {
            (want.id, it.event): second_opinion(
                view.id, want.want, work_done(want) if want.kind == "project" and want.seems_achieved else it.words
            )
            for want in wants
            for it in cited
        }
        form = JudgementForm(verdicts, {str(n): it.event for n, it in enumerate(cited, 1)}, claims)
        asking = render("judge.j2", view=view, cited=cited, menu=[NOT_YET, *verdicts])
        context = gatherer.gather(view, asking, "", form.max_tokens)
        # With nothing to judge by, there is nothing to ask.
        return Question(replace(context, fits=context.fits and bool(verdicts)), [], form, Judgement(""))

    def nodes(self) -> Mapping[str, Node]:
        return {"second_opinion": _ask_again_coldly}

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        judged, world = decision.answer, turn.world
        assert isinstance(judged, Judgement)
        if ambition := world.ambitions.get(judged.matter or 0):
            ambitions.end(turn.tick, ambition, "achieved", self._decided(turn, "count a want as met", judged))
        elif (promise := world.promises.get(judged.matter or 0)) and judged.came_true:
            promises.keep(turn.tick, promise, self._decided(turn, "count a promise as kept", judged))
        elif promise:
            promises.break_off(turn.tick, promise, promise.by, self._decided(turn, "count a promise as broken", judged))
        else:
            for misread in [it for it in world.ambitions_of(turn.id) if it.seems_achieved]:
                goals.leave_to_its_owner(turn, misread)
        return APPLIED

    def _decided(self, turn: Turn, choice: str, judged: Judgement) -> Decided:
        decided = Decided.in_turn(turn, self.name, choice)
        return turn.record(decided, judged.because)
