"""The referee is a call of its own, outside the lock. It gives a deed its effects, or says why the deed fails."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.mind.kinds import Ask, Decision, Node, TurnKind
from engine.mind.prompting.context import MOST_PEOPLE, places_by_name
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer, Invalid
from engine.mind.replies.forms import FLAG, ReplyForm, checked, none_or, one_of, optional, or_nothing, phrase, prose
from engine.rules.effect import catalogue
from engine.rules.formulas import FormulaError, Reader, statements
from engine.rules.lives import deeds, life_summary
from engine.rules.lives.repertoire import Names, repertoire_of
from engine.rules.lives.rulings import Ruling
from engine.rules.outcome import Outcome
from engine.rules.society import encounters
from engine.rules.view import Turn, View
from engine.text import one_line
from engine.turns.free.bounds import Bounds
from engine.turns.intent import Intent

SOMETHING_ELSE = "do something else: <deed>"
DEED_CHARACTERS, ACCOUNT_CHARACTERS = 200, 160
MOST_EFFECTS = 4
VERDICTS = ("fails", "happens", "needs their yes")


@dataclass(frozen=True)
class Brief:
    """All that the referee may be told besides the deed. It is gathered while the world is frozen.

    `doer` is every way to begin an account, the longest first. `people` are those whom a deed may concern, by name.
    """

    doer: tuple[str, ...]
    people: Mapping[str, str]
    places: Mapping[str, str]
    names: Names
    bounds: Bounds
    rules: str
    setting: str

    @classmethod
    def of(cls, view: View) -> "Brief":
        world, repertoire, name = view.world, repertoire_of(view.town), view.me.name
        near = dict.fromkeys([view.other, *view.company, *view.me.ties, *world.residents])
        people = {world.name(who): who for who in [it for it in near if it in world.residents][: MOST_PEOPLE + 1]}
        people.pop(world.name(view.id), None)
        life, places = life_summary.circumstances(world, view.town, view.id), places_by_name(view)
        setting = render("referee_setting.j2", view=view, circumstances=life, people=people, places=places.values())
        rules = render(
            "referee_rules.j2",
            config=view.config,
            has=view.town.has,
            effects=catalogue(view.town),
            kinds=repertoire.kinds,
        )
        doer = sorted({name, world.name(view.id), *name.split()}, key=lambda it: (-len(it), it))
        return cls(tuple(doer), people, places, repertoire.names, Bounds.of(view), rules, setting)


@dataclass(frozen=True)
class Proposal(Intent):
    """An answer that holds a `deed`. The referee's node gives it its `ruling`."""

    deed: str = ""
    brief: Brief | None = None
    ruling: Ruling | None = None
    secret: int | None = None
    """A fact that the reply declared the deed to let out."""

    @classmethod
    def of(cls, answer: Answer, deed: str, brief: Brief, secret: int | None) -> "Proposal":
        if not deed:
            raise Invalid('"deed" did not say what you do')
        proposal = cls(**vars(answer), deed=deed, brief=brief, secret=secret)
        return replace(proposal, concerns=(*answer.concerns, *brief.bounds.may_be_named_in(deed)))


@dataclass(frozen=True)
class Verdict(Answer):
    ruling: Ruling | None = None


@dataclass(frozen=True)
class VerdictForm(ReplyForm):
    """The effects come before the account, so that it tells only what they do. The deed gives any `secret` away."""

    deed: str
    brief: Brief
    secret: int | None
    max_tokens = 400

    def fields(self) -> dict[str, Any]:
        return {
            **{"romantic": FLAG, "verdict": one_of({it: it for it in VERDICTS})},
            **{"whom": optional(none_or(self.brief.people)), "where": optional(none_or(self.brief.places))},
            **{"effects": checked(self._effects, type="string"), "account": prose(ACCOUNT_CHARACTERS)},
            **{"own_account": prose(ACCOUNT_CHARACTERS, or_nothing), "in_public": FLAG},
            "as_offered": optional(phrase(DEED_CHARACTERS)),
        }

    def _effects(self, value: object, name: str) -> tuple[str, ...]:
        written = "; ".join(map(str, value)) if isinstance(value, list) else str(value or "")
        reader = Reader(["actor", "other", *["fact"] * (self.secret is not None)], self.brief.names)
        try:
            sources = [] if one_line(written).casefold() in ("", "none") else statements(written)
            for source in sources:
                reader.effect(source)
        except (FormulaError, RecursionError) as fault:
            raise Invalid(f'in "{name}", {str(fault).rstrip(".")}') from fault
        if len(sources) > MOST_EFFECTS:
            raise Invalid(f'"{name}" had more than {MOST_EFFECTS}')
        return tuple(sources)

    def answer(self, given: Any) -> Answer:
        bounds, account, whom = self.brief.bounds, given.account, given.whom or ""
        if given.romantic and not bounds.allows_romance(f"{self.deed} {account}", whom):
            return Verdict("", ruling=Ruling(self.deed, False, "that is only for two adults who are not kin"))
        if given.verdict == "fails":
            return Verdict(account, ruling=Ruling(self.deed, False, account))
        opening = re.match(f"(?:{'|'.join(map(re.escape, self.brief.doer))}) ", account, re.IGNORECASE)
        if not (opening and given.own_account):
            doer = self.brief.doer[0]
            raise Invalid(f'"account" must start with "{doer}", and both accounts must tell only what {doer} did')
        told = (account[opening.end() :], given.own_account)
        is_asked = given.verdict != "happens"
        ruling = Ruling(self.deed, True, *told, given.effects, whom, is_asked, given.in_public, self.secret)
        ruling = replace(ruling, where=given.where or "", as_offered=given.as_offered or "what I have just said")
        return Verdict(account, concerns=(whom,), ruling=ruling)


async def _rule(decision: Decision, ask: Ask) -> None:
    proposal = decision.answer
    if not isinstance(proposal, Proposal):
        return
    assert proposal.brief
    brief, deed, secret = proposal.brief, proposal.deed, proposal.secret
    question = render("referee.j2", name=brief.doer[0], deed=deed, has_a_fact=secret is not None)
    sections = {"rules": brief.rules, "moment": brief.setting, "question": question}
    verdict = await ask(replace(decision.question.context, sections=sections), VerdictForm(deed, brief, secret))
    decision.answer = replace(proposal, ruling=verdict.ruling if isinstance(verdict, Verdict) else Ruling(deed, False))


class Refereed(TurnKind):
    """A kind of turn in which a model may propose a deed."""

    def nodes(self) -> Mapping[str, Node]:
        return {"referee": _rule}

    def needs_nodes(self, decision: Decision) -> bool:
        return isinstance(decision.answer, Proposal)


def deed_of(turn: Turn, decision: Decision) -> deeds.Deed | None:
    """The deed in a decision, as the rules find it now. The referee's call is charged to the day's lines."""
    if not (isinstance(decision.answer, Proposal) and decision.answer.ruling):
        return None
    encounters.charge_a_call(turn.tick)
    return deeds.weigh(turn, decision.answer.ruling)


def with_the_deed(turn: Turn, deed: deeds.Deed | None, outcome: Outcome) -> Outcome:
    """Carries out any deed, once the rest of the turn has been."""
    if deed and outcome.applied and (why := deeds.carry_out(turn, deed)):
        return Outcome(True, f"but the deed failed: {why}")
    return outcome
