"""What a resident in free mode may set out to do, besides the moves that their circumstances suggest."""

from dataclasses import dataclass, replace
from typing import Any

from engine.mind.replies.answers import Answer, Form
from engine.mind.replies.forms import ReplyForm, optional, phrase
from engine.rules.lives.deeds import SomethingElse
from engine.rules.lives.intentions import PEOPLE_IN_MIND, Intend
from engine.rules.society.speech import HAVE_A_WORD
from engine.rules.tool import Option
from engine.rules.view import View
from engine.turns.free.referee import DEED_CHARACTERS, SOMETHING_ELSE, Brief, Proposal
from engine.turns.intent import Intent

MOST_WITH_A_PERSON = 14
"""The most moves towards somebody on a free plan's menu. Any other can be made in the talk itself."""


def widened(view: View, shortlist: list[Option], legal: list[Option]) -> list[Option]:
    """The menu of a free plan or dilemma. Instinct's `shortlist` comes first, so its own answer keeps its position."""
    world, ties = view.world, view.me.ties
    best = sorted(legal, key=lambda option: -option.appeal)
    alone = [option for option in best if "other" not in getattr(option.action, "cast", {})]
    people = sorted(world.residents.keys() - {view.id}, key=lambda who: (who not in ties, who not in view.company, who))
    talks = [
        Option(
            f"have a word with {world.name(who)}", Intend(move=HAVE_A_WORD, cast={"actor": view.id, "other": who}), 0
        )
        for who in people[: 2 * PEOPLE_IN_MIND]
    ]
    more = [*best[:MOST_WITH_A_PERSON], *alone, *talks, Option(SOMETHING_ELSE, SomethingElse(), 0)]
    by_label = {option.label: option for option in shortlist}
    for option in more:
        by_label.setdefault(label := option.label.replace('"', "'"), replace(option, label=label))
    return list(by_label.values())


@dataclass(frozen=True)
class WithADeed(ReplyForm):
    """Adds a "deed" to a form. It is read if `SOMETHING_ELSE`, at `position` in the menu, was chosen."""

    form: ReplyForm
    position: int
    brief: Brief

    @property
    def max_tokens(self) -> int:
        return 480 + 50 * sum(name.startswith("subtitle") for name in self.form.fields())

    @classmethod
    def over(cls, form: Form, menu: list[Option], view: View) -> "WithADeed":
        assert isinstance(form, ReplyForm)
        position = [option.label for option in menu].index(SOMETHING_ELSE)
        return cls(form, position, Brief.of(view))

    def fields(self) -> dict[str, Any]:
        deed, tells = optional(phrase(DEED_CHARACTERS)), optional(self.brief.bounds.tells_field)
        return {**self.form.fields(), "deed": deed, "tells": tells}

    def answer(self, given: Any) -> Answer:
        answer = self.form.answer(given)
        chosen = dict(answer.plan) if isinstance(answer, Intent) else [answer.choice]
        return Proposal.of(answer, given.deed, self.brief, given.tells) if self.position in chosen else answer
