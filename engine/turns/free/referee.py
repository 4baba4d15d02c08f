"""The referee: a call of its own, outside the lock, that turns a deed into bounded effects or says why it failed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.mind.answers import Answer, Invalid, fields_of, object_schema, one_of, pick, prose, text_schema
from engine.mind.kinds import Ask, Decision, Node, TurnKind
from engine.mind.templates import render
from engine.rules.lives import deeds, portrait
from engine.rules.lives.deeds import CONSEQUENCES, Ruling
from engine.rules.outcome import Outcome
from engine.rules.view import Turn, View
from engine.state.records import Reply
from engine.turns.free.bounds import Bounds
from engine.turns.free.fields import NONE, NUMBER, amount, optional

SOMETHING_ELSE = "do something else: <deed>"
ACCOUNT_CHARACTERS = 160
VERDICTS = ("fails", "happens")


@dataclass(frozen=True)
class Hearing:
    """All that the referee may be told besides the deed: what anyone could see of the doer, and their means."""

    name: str
    bounds: Bounds
    rules: str
    setting: str

    @classmethod
    def of(cls, view: View) -> "Hearing":
        circumstances = portrait.circumstances(view.world, view.town, view.id)
        setting = render("referee_setting.j2", view=view, circumstances=circumstances)
        return cls(view.me.name, Bounds.of(view), render("referee_rules.j2", config=view.config), setting)


@dataclass(frozen=True)
class Proposal:
    """A deed that awaits its ruling. It goes in an answer's `details`, under "deed"."""

    deed: str
    hearing: Hearing

    @classmethod
    def checked(cls, deed: str, hearing: Hearing, prompt: str) -> "Proposal":
        hearing.bounds.check_deed(deed, prompt)
        return cls(deed, hearing)


@dataclass(frozen=True)
class VerdictForm:
    proposal: Proposal
    max_tokens = 250

    @property
    def people(self) -> dict[str, str]:
        """By name: only the listener and those whom the deed names can be affected."""
        bounds = self.proposal.hearing.bounds
        involved = filter(None, [bounds.listener, *bounds.named_in(self.proposal.deed)])
        return {bounds.names[who].title(): who for who in involved}

    def schema(self) -> dict[str, Any]:
        effect, flag = one_of([NONE, *CONSEQUENCES]), {"type": "boolean"}
        fields = {"romantic": flag, "verdict": one_of(VERDICTS), "account": text_schema(ACCOUNT_CHARACTERS)}
        fields |= {"effect": effect, "second_effect": effect, "whom": one_of([NONE, *self.people])}
        return object_schema(fields | {"coins": NUMBER, "in_public": flag})

    def read(self, reply: Reply) -> Answer:
        fields, deed, hearing = fields_of(reply), self.proposal.deed, self.proposal.hearing
        account, bounds = prose(fields.get("account"), "account", ACCOUNT_CHARACTERS), hearing.bounds
        bounds.check_words(account, deed)
        position = optional(fields, "whom", list(self.people))
        whom = "" if position is None else list(self.people.values())[position]
        if fields.get("romantic") is not False and not bounds.allows_romance(f"{deed} {account}", whom):
            return _answer(Ruling(deed, False, "a romantic deed can only be between adults who are not kin"))
        if not pick(fields, "verdict", VERDICTS):
            return _answer(Ruling(deed, False, account))
        if not account.casefold().startswith(f"{hearing.name.casefold()} ") or bounds.decides_for_another(account):
            raise Invalid(f'"account" must start with "{hearing.name}", and tell only what {hearing.name} did')
        picked = (optional(fields, name, CONSEQUENCES) for name in ("effect", "second_effect"))
        ruling = Ruling(
            proposal=deed,
            happens=True,
            account=account[len(hearing.name) :].strip(),
            consequences=tuple(dict.fromkeys(CONSEQUENCES[at] for at in picked if at is not None)),
            whom=whom,
            coins=amount(fields, "coins"),
            in_public=fields.get("in_public") is True,
            secret=bounds.tells(account) or bounds.tells(deed),
        )
        return _answer(ruling)


def _answer(ruling: Ruling) -> Answer:
    return Answer(ruling.account, details={"ruling": ruling})


async def _rule(decision: Decision, ask: Ask) -> None:
    proposal: Proposal = decision.answer.details["deed"]
    form, hearing = VerdictForm(proposal), proposal.hearing
    question = render("referee.j2", name=hearing.name, deed=proposal.deed)
    sections = {"rules": hearing.rules, "moment": hearing.setting, "question": question}
    verdict = await ask(replace(decision.question.context, sections=sections), form)
    ruling = verdict.details["ruling"] if verdict else Ruling(proposal.deed, False, "the referee gave no verdict")
    decision.answer = replace(decision.answer, details={**decision.answer.details, "ruling": ruling})


class Refereed(TurnKind):
    """A kind of turn in which a model may propose a deed."""

    def nodes(self) -> Mapping[str, Node]:
        return {"referee": _rule}

    def needs_nodes(self, decision: Decision) -> bool:
        return "deed" in decision.answer.details


def with_the_deed(turn: Turn, decision: Decision, outcome: Outcome) -> Outcome:
    """Carries out any ruling, once the rest of the turn has been."""
    ruling = decision.answer.details.get("ruling")
    if ruling and outcome.applied and (obstacle := deeds.carry_out(turn, ruling)):
        return Outcome(True, f"but the deed failed: {obstacle}")
    return outcome
