"""The two turns about a want in its owner's own words: reading what it means, and judging whether it came true."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.mind.kinds import Decision, Question, TurnKind, turn_kind
from engine.mind.prompting.context import Context
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer, Invalid
from engine.mind.replies.forms import FLAG, ReplyForm, none_or, one_of, or_nothing, phrase, prose
from engine.rules.action import Action, perform
from engine.rules.lives import ambitions, goals
from engine.rules.lives.ambitions import OWN, AmbitionDraft
from engine.rules.lives.effects.public import Want
from engine.rules.lives.new_ambitions import literal
from engine.rules.outcome import APPLIED, Outcome
from engine.rules.tool import Decided
from engine.rules.view import Summons, Turn, View
from engine.state.basics.sums import figures_in
from engine.state.circumstances import Cast
from engine.store.mind_files.current_files import Notes

SOMETHING_ELSE, NOT_YET = "something else", "none of it has come true yet, and I still want it all"
MOST_NAMED, MOST_CITED, STEP_CHARACTERS, WANT_CHARACTERS = 40, 8, 160, 140
CHANGES = ("deed_done", "life_changed", "scene_ended", "vote_ended", "came_out", "promise_kept", "ambition_advanced")
"""The types of event that can show that a want has come true."""


@dataclass(frozen=True)
class Reading(Answer):
    sense: goals.Sense | None = None
    roles: Cast | None = None
    steps: tuple[str, ...] = ()
    is_private: bool = False


@dataclass(frozen=True)
class ReadingForm(ReplyForm):
    """A small model reads a goal best once it has put it into English. A sum counts only if the goal has its digits."""

    goal: str
    senses: Mapping[str, goals.Sense]
    people: Mapping[str, str]
    places: Mapping[str, str]
    max_tokens = 260

    def fields(self) -> dict[str, Any]:
        return {
            **{"in_english": prose(WANT_CHARACTERS, or_nothing), "kind": one_of({**self.senses, SOMETHING_ELSE: None})},
            **{"person": none_or(self.people), "place": none_or(self.places)},
            **{"steps": phrase(STEP_CHARACTERS), "secret": FLAG},
        }

    def answer(self, given: Any) -> Answer:
        figures = figures_in(self.goal)
        roles = {"other": given.person, "place": given.place, "coins": figures[0] if len(figures) == 1 else 0}
        steps = tuple(literal(step.strip()) for step in given.steps.split(";") if step.strip())
        roles = {role: value for role, value in roles.items() if value}
        return Reading(
            given.in_english, sense=given.kind, roles=roles, steps=steps * (len(steps) == 3), is_private=given.secret
        )


@turn_kind
class ReadingAGoal(TurnKind):
    """Only the goal is sent, with the town's names. With no usable reply, it stays unknown."""

    name = "goal"

    def gather(self, view: View, summons: Summons) -> Question:
        world, say = view.world, view.tick.wording.format_field
        near = [who for who in dict.fromkeys([*view.me.ties, *world.residents]) if who in world.residents]
        people = {world.name(who): who for who in sorted(near[:MOST_NAMED]) if who != view.id}
        places = {say(place, "place"): place for place in list(view.town.map.places)[:MOST_NAMED]}
        form = ReadingForm(summons.trigger, {it.label: it for it in goals.senses(view) if it.label}, people, places)
        rules = render("goal_rules.j2", kinds=[*form.senses, SOMETHING_ELSE])
        sections = {"rules": rules, "question": render("goal.j2", view=view, goal=summons.trigger)}
        nothing = Notes((), (), "")
        return Question(Context(view.id, sections, nothing, nothing, "", fits=True), [], form, Answer(""))

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        read, ambition = decision.answer, turn.world.ambitions.get(turn.summons.cause or 0)
        if not (isinstance(read, Reading) and ambition):
            return Outcome(False, "no model read it, so it stays unknown")
        details = AmbitionDraft(OWN, {}, steps=read.steps, is_private=read.is_private)
        goals.settle(turn, ambition, read.sense, goals.roles_for(turn, read.sense, read.roles or {}), details)
        return APPLIED


@dataclass(frozen=True)
class Judgement(Answer):
    ambition: int | None = None
    has_it: bool = False
    because: int | None = None
    new_want: str = ""


@dataclass(frozen=True)
class JudgementForm(ReplyForm):
    """`verdicts` gives an ambition's id and whether it came true, by label. `events` gives ids by their numbers."""

    verdicts: Mapping[str, tuple[int, bool]]
    events: Mapping[str, int]
    may_want_anew: bool
    max_tokens = 260

    def fields(self) -> dict[str, Any]:
        anew = {"new_want": phrase(WANT_CHARACTERS)} if self.may_want_anew else {}
        verdict = one_of({NOT_YET: (None, False), **self.verdicts})
        return {"thought": prose(WANT_CHARACTERS), "choice": verdict, "because": none_or(self.events), **anew}

    def answer(self, given: Any) -> Answer:
        ambition, has_it = given.choice
        if has_it and given.because is None:
            raise Invalid('"because" did not give the number of what shows that it came true')
        new_want = getattr(given, "new_want", "")
        return Judgement(given.thought, ambition=ambition, has_it=has_it, because=given.because, new_want=new_want)


@turn_kind
class JudgingWants(TurnKind):
    """At bedtime an owner says whether a want has come true, citing what they saw. Instinct never says that it has."""

    name = "judge"

    def gather(self, view: View, summons: Summons) -> Question:
        gatherer, wants = self.means.gatherer, goals.to_be_judged(view.world, view.id)
        day = [it for it in gatherer.days.of(view, gatherer.archive) if it.type in CHANGES]
        cited = sorted(sorted(day, key=lambda it: -it.weight)[:MOST_CITED])
        verdicts = {f"this has come true: {it.want}": (it.id, True) for it in wants if cited}
        verdicts |= {f"I no longer want this: {it.want}": (it.id, False) for it in wants if self.is_free(view)}
        form = JudgementForm(verdicts, {str(n): it.event for n, it in enumerate(cited, 1)}, self.is_free(view))
        asking = render("judge.j2", view=view, cited=cited, menu=[NOT_YET, *verdicts], anew=form.may_want_anew)
        return Question(gatherer.gather(view, asking, "", form.max_tokens), [], form, Judgement(""))

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        judged = decision.answer
        assert isinstance(judged, Judgement)
        if ambition := turn.world.ambitions.get(judged.ambition or 0):
            choice = "count a want as met" if judged.has_it else "let a want go"
            decided = Decided(actor=turn.id, tool=self.name, choice=choice, thought=turn.words, by=turn.by)
            turn.record(decided, judged.because)
            ambitions.end(turn.tick, ambition, "achieved" if judged.has_it else "abandoned", decided)
        else:
            for misread in [it for it in turn.world.ambitions_of(turn.id) if it.seems_achieved]:
                goals.leave_to_its_owner(turn, misread)
        if judged.new_want:
            perform(turn.tick, Action([Want(who=turn.id, kind=OWN, want=literal(judged.new_want))], turn=turn))
        return APPLIED
