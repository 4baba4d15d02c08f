"""The day's plan: up to three intentions, each a move, a person and a reason."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from engine.mind.kinds import Decision, Question, turn_kind
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer
from engine.mind.replies.forms import ReplyForm, one_of, prose, subtitle_field, subtitle_of
from engine.mind.replies.prose import tidied
from engine.mind.without_model import instinct
from engine.mind.without_model.lines import Line, Speaker
from engine.rules.lives import intentions
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.outcome import APPLIED, Outcome
from engine.rules.tool import Decided, Option
from engine.rules.view import Summons, Turn, View
from engine.text import listed
from engine.turns.free.bounds import facts_to_tell
from engine.turns.free.courses import WithADeed, widened
from engine.turns.free.referee import Refereed, deed_of, with_the_deed
from engine.turns.intent import Intent

SLOTS, NOTHING = ("first", "second", "third"), "nothing more"
REASON_CHARACTERS, FREE_REASON_CHARACTERS = 80, 160
WORTH_DOING, FOR_ITS_DRAMA = 0.6, 0.08
LONGER_THAN_A_MENU, OTHER_THINGS = 2, 2


@dataclass(frozen=True)
class PlanForm(ReplyForm):
    """`people` holds, for each of the `labels`, the id of the person whom it is about, or an empty string.

    Only the first `reasons` choices are explained.
    """

    labels: Sequence[str]
    people: Sequence[str]
    characters: int = REASON_CHARACTERS
    has_subtitles: bool = False
    reasons: int = len(SLOTS)

    @property
    def max_tokens(self) -> int:
        return 400 + 150 * self.has_subtitles

    def fields(self) -> dict[str, Any]:
        choice, reason = one_of([*self.labels, NOTHING]), prose(self.characters, lambda value, name, limit: value)
        why = {"why_": reason} | ({"subtitle_": subtitle_field(self.characters)} if self.has_subtitles else {})
        each = [{"": choice} | (why if at < self.reasons else {}) for at in range(len(SLOTS))]
        return {prefix + slot: it for slot, own in zip(SLOTS, each, strict=True) for prefix, it in own.items()}

    def answer(self, given: Any) -> Answer:
        subtitles: dict[str, str] = {}

        def why(slot: str) -> str:
            """Only a reason that is used must be sound."""
            reason = tidied(getattr(given, f"why_{slot}"), f"why_{slot}", self.characters)
            subtitles[reason] = subtitle_of(reason, getattr(given, f"subtitle_{slot}", ""))
            return reason

        plan: dict[int, str] = {}
        for slot in SLOTS:
            if (position := getattr(given, slot)) < len(self.labels) and position not in plan:
                plan[position] = why(slot) if slot in SLOTS[: self.reasons] else ""
        thought = next(iter(plan.values()), None) or why("first")
        intent = Intent(thought, subtitle=subtitles[thought], plan=tuple(plan.items()), subtitles=subtitles)
        return replace(intent, concerns=tuple(self.people[at] for at in plan))


@turn_kind
class Planning(Refereed):
    name = "plan"

    def gather(self, view: View, summons: Summons) -> Question:
        legal, free = intentions.conceivable(view), self.is_free(view)
        size = view.config.mind.menu_size + LONGER_THAN_A_MENU
        shortlist = instinct.shortlist(view, legal, size)
        if view.tick.on_a_model(view.id) and not free:
            shortlist = _about_their_wants(view, legal, size) or shortlist
        menu = widened(view, shortlist, legal) if free else shortlist
        people = [str(getattr(option.action, "cast", {}).get("other", "")) for option in menu]
        characters = FREE_REASON_CHARACTERS if free else REASON_CHARACTERS
        form = PlanForm([it.label for it in menu], people, characters, self.means.gatherer.needs_subtitles(view))
        form = form if free else replace(form, reasons=1)
        facts = facts_to_tell(view) if free else {}
        # In free mode the order would tell a model what instinct likes.
        asking = render("day_plan.j2", view=view, menu=[*sorted(form.labels), NOTHING], free=free, facts=facts)
        context = self.means.gatherer.gather(view, asking, "", form.max_tokens)
        reading = WithADeed.over(form, menu, view) if free else form
        return Question(context, menu, reading, _on_instinct(view, shortlist, context.lately))

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        chosen = _chosen(decision)
        planned = [option.label for option, _ in chosen if isinstance(option.action, intentions.Intend)]
        deeds = listed(planned) or "take the day as it came"
        turn.cause = turn.record(Decided.in_turn(turn, self.name, deeds)).id
        meant = [(option.action, reason) for option, reason in chosen if isinstance(option.action, intentions.Intend)]
        assert isinstance(decision.answer, Intent)
        intentions.plan(turn, meant, afresh=True, subtitles=decision.answer.subtitles)
        return with_the_deed(turn, deed_of(turn, decision), APPLIED)

    def chosen(self, decision: Decision) -> str | None:
        return "; ".join(option.label for option, _ in _chosen(decision))


def _about_their_wants(view: View, legal: list[Option], size: int) -> list[Option]:
    """A small model picks almost anything that it is shown, so it is shown mostly steps towards each want in turn.

    With no such step, it is shown only what is more than a pleasantry.
    """
    by_want: dict[int | None, dict[str, Option]] = {}
    moves = repertoire_of(view.town).moves
    for option in sorted(legal, key=lambda it: -it.appeal - FOR_ITS_DRAMA * moves[it.action.family].table.drama):
        assert isinstance(option.action, intentions.Intend)
        if option.appeal > (0 if option.action.ambition else WORTH_DOING):
            by_want.setdefault(option.action.ambition, {}).setdefault(option.action.family, option)
    others = list(by_want.pop(None, {}).values())[:OTHER_THINGS]
    steps = [it for rank in zip_longest(*(ways.values() for ways in by_want.values())) for it in rank if it]
    pleasantries = [it for it in steps if moves[it.action.family].is_light][1:]
    steps = [it for it in steps if it not in pleasantries]
    weighty = [it for it in instinct.shortlist(view, legal, len(legal)) if not moves[it.action.family].is_light]
    shown = [*others, *steps] if steps else weighty
    menu = [replace(it, label=it.label.replace('"', "'")) for it in shown][:size]
    view.chance("plan menu").shuffle(menu)
    return menu


def _chosen(decision: Decision) -> list[tuple[Option, str]]:
    assert isinstance(decision.answer, Intent)
    return [(decision.question.menu[position], reason) for position, reason in decision.answer.plan]


def _on_instinct(view: View, menu: list[Option], lately: str) -> Answer:
    """Instinct's plan: the most appealing moves, but only one with each person and one for each ambition."""
    plan, taken = list[tuple[int, Line]](), set[object]()
    for position, option in sorted(enumerate(menu), key=lambda entry: -entry[1].appeal):
        assert isinstance(option.action, intentions.Intend)
        concerns = {option.action.cast.get("other"), option.action.ambition} - {None}
        if option.appeal >= WORTH_DOING and not concerns & taken and len(plan) < intentions.MOST_A_DAY:
            plan.append((position, instinct.words_for(view, option, lately)))
            taken |= concerns
    thought = plan[0][1] if plan else Speaker(view, view.chance("plan")).line("plan.none", {}, lately.__contains__)
    reasons, subtitles = tuple((at, line.words) for at, line in plan), {line.words: line.subtitle for _, line in plan}
    return Intent(thought.words, subtitle=thought.subtitle, plan=reasons, subtitles=subtitles)
