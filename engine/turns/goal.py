"""The turn in which a model reads what a goal means."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.mind.kinds import Decision, Question, TurnKind, turn_kind
from engine.mind.prompting.context import Context
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer
from engine.mind.replies.forms import FLAG, ReplyForm, none_or, or_nothing, phrase, prose
from engine.rules.lives import goals
from engine.rules.lives.ambitions import OWN, AmbitionDraft
from engine.rules.lives.new_ambitions import literal
from engine.rules.outcome import APPLIED, Outcome
from engine.rules.view import Summons, Turn, View
from engine.state.basics.sums import figures_in
from engine.state.circumstances import Cast
from engine.text.money import sums_in

MOST_NAMED, STEP_CHARACTERS, WANT_CHARACTERS = 40, 160, 140


@dataclass(frozen=True)
class Reading(Answer):
    sense: goals.Sense | None = None
    roles: Cast | None = None
    steps: tuple[str, ...] = ()
    is_private: bool = False


@dataclass(frozen=True)
class ReadingForm(ReplyForm):
    """A small model reads a goal best once it has put it into English. A sum counts only if the goal has it."""

    goal: str
    senses: Mapping[str, goals.Sense]
    people: Mapping[str, str]
    places: Mapping[str, str]
    max_tokens = 260

    def fields(self) -> dict[str, Any]:
        return {
            # With an enum, a model that began to write "hobby" would be made to finish it as "hold_office".
            **{"in_english": prose(WANT_CHARACTERS, or_nothing), "category": phrase(WANT_CHARACTERS)},
            **{"person": none_or(self.people), "place": none_or(self.places)},
            **{"steps": phrase(STEP_CHARACTERS), "secret": FLAG},
        }

    def answer(self, given: Any) -> Answer:
        figures = figures_in(self.goal) or sums_in(self.goal)
        roles = {"other": given.person, "place": given.place, "coins": figures[0] if len(figures) == 1 else 0}
        steps = tuple(literal(step.strip()) for step in given.steps.split(";") if step.strip())
        roles = {role: value for role, value in roles.items() if value}
        return Reading(
            given.in_english,
            sense=self.senses.get(given.category.casefold()),
            roles=roles,
            steps=steps * (len(steps) == 3),
            is_private=given.secret,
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
        senses = {it.name: it for it in goals.senses(view) if it.label}
        form = ReadingForm(summons.trigger, senses, people, places)
        rules = render("goal_rules.j2", senses=senses)
        sections = {"rules": rules, "question": render("goal.j2", goal=summons.trigger)}
        return Question(Context.apart(view.id, sections), [], form, Answer(""))

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        read, ambition = decision.answer, turn.world.ambitions.get(turn.summons.cause or 0)
        if not (isinstance(read, Reading) and ambition):
            return Outcome(False, "no model read it, so it stays unknown")
        details = AmbitionDraft(OWN, {}, steps=read.steps, is_private=read.is_private)
        goals.settle(turn, ambition, read.sense, read.roles or {}, details)
        return APPLIED
