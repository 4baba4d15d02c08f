"""A resident's own statements: of their past, a lie, or a suspicion. And taking one back."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, Self

from engine.rules.society.declared import Declared, required
from engine.rules.society.facts import ChangedMind, arise, end, fact_key, knows_the_ending
from engine.rules.society.rumours import spread
from engine.rules.society.smalltalk import can_just_talk
from engine.rules.society.speech import SETTLED, Speech, may_change_the_subject, speech
from engine.rules.society.ties import shift
from engine.rules.tool import Option
from engine.rules.view import FREE_TO_SPEAK, Turn, View
from engine.state.events import Between
from engine.state.repertoire import Tag
from engine.state.world import Fact, Matter
from engine.talk.messages import Said

DAYS_A_RETRACTION_STANDS, MOST_DISPUTED = 30, 3
Sort = Literal["past", "lie", "suspicion"]
_LABELS: dict[Sort, str] = {
    "past": "tell {} something true from your own past: <about>",
    "lie": "lie to {} that <about>",
    "suspicion": "tell {} your suspicion that <about>",
}


@speech
class Claim(Speech, frozen=True):
    """Only a model in free mode can make one, since it needs words of its own."""

    act = "tell"
    verb = "told {to:whom}"  # Listeners recall this sentence, so it must not give a lie away.
    weight = 4

    sort: Sort
    subject: str = ""
    claim: str = ""

    @classmethod
    def possible(cls, view: View) -> Iterator[Option]:
        if may_change_the_subject(view) and can_just_talk(view):
            yield from (Option(label.format(view.other_name), cls(sort=sort), 0) for sort, label in _LABELS.items())

    def filled(self, declared: Declared) -> Self:
        subject = required(declared.person, "person") if self.sort == "suspicion" else declared.person
        return self.model_copy(
            update={"subject": subject * (self.sort != "past"), "claim": required(declared.about, "about")}
        )

    def obstacle(self, view: View) -> str | None:
        return None if (self.subject or view.id) in view.world.residents else "that person does not live here"

    def tags(self, view: View) -> tuple[Tag, ...]:
        return () if self.sort != "lie" else ("lie", "gossip") if self.subject else ("lie",)

    def detail(self, view: View) -> str:
        """The fact's text, which must say whom it is about when it is passed on."""
        name = view.world.name(self.subject or view.id)
        if self.sort == "suspicion":
            return f"{view.world.name(view.id)} suspects " + (
                f"that {self.claim}" if name in self.claim else f"{name}: {self.claim}"
            )
        return self.claim if name in self.claim else f"there is a story about {name}: {self.claim}"

    def particulars(self, view: View) -> dict[str, Any]:
        return super().particulars(view) | {"act": "lie" if self.sort == "lie" else "tell"}

    def follow(self, turn: Turn, said: Said) -> Matter:
        about, claim = self.subject or turn.id, self.detail(turn)
        # To bear out another's lie is to pass it on, and makes no second story.
        heard = (turn.world.facts[it] for it, belief in turn.me.beliefs.items() if belief.claim == claim.rstrip(". "))
        fact = next(heard, None) or arise(
            turn.tick, "news" if self.sort == "past" else self.sort, about, claim, [turn.id], said
        )
        spread(turn.tick, turn.id, said, fact, claim)
        return Matter(kind="news", fact=fact.id)


@speech
class Dispute(Speech, frozen=True):
    """To deny a story about oneself, or to disbelieve one about another. Each hearer makes up their own mind."""

    act = "disagree"
    verb = "told {to:whom} that there was nothing in this: ‘{detail}’"
    weight = 4

    fact: int

    @classmethod
    def possible(cls, view: View) -> Iterator[Option]:
        facts, beliefs = view.world.facts, view.me.beliefs
        heard = [it for it, belief in beliefs.items() if belief.source and not belief.doubted]
        heard = [it for it in heard if facts[it].kind != "news" and not knows_the_ending(facts[it], beliefs[it])]
        for fact in heard[-MOST_DISPUTED:] if may_change_the_subject(view) and can_just_talk(view) else ():
            verb = "deny" if facts[fact].about == view.id else "say that you do not believe"
            yield Option(f"{verb} this: ‘{beliefs[fact].claim}’", cls(fact=fact), 0)

    def obstacle(self, view: View) -> str | None:
        return None if self.fact in view.me.beliefs else "that is old news"

    def detail(self, view: View) -> str:
        return view.me.beliefs[self.fact].claim

    def follow(self, turn: Turn, said: Said) -> Matter:
        fact = turn.world.facts[self.fact]
        strangers = [who for who in said.witnesses if fact.id not in turn.world.residents[who].beliefs]
        spread(turn.tick, turn.id, said, fact, said.detail, is_denied=True)
        if fact.about != turn.id:
            turn.record(ChangedMind(actor=turn.id, fact=fact.id, stance="doubted"))
        # Whoever first hears of it in its denial does not take it for true.
        for doubter in (turn.id, *strangers):
            turn.world.residents[doubter].beliefs[fact.id].doubted = True
        return FREE_TO_SPEAK


class Retracted(Between):
    weight = 7

    fact: int
    claim: str
    was_a_lie: bool

    def template(self) -> str:
        did = "owned up to {to:whom} that this was a lie" if self.was_a_lie else "took this back, before {to:whom}"
        return f"{{actor:who}} {did}: ‘{{claim}}’"

    def keys(self) -> list[str]:
        return [fact_key(self.fact)]


@speech
class Retract(Speech, frozen=True):
    """It reaches only those who hear it. The others go on with the old story until somebody tells them."""

    act = "apologise"
    verb = "took something back, before {to:whom}"
    opens = True
    weight = 5

    fact: int
    pleads_a_mistake: bool = False

    @classmethod
    def possible(cls, view: View) -> Iterator[Option]:
        for option in cls.options(view):
            assert isinstance(option.action, cls)
            fact = view.world.facts[option.action.fact]
            yield replace(option, label=f"{option.label} (and admit the lie)") if fact.kind == "lie" else option
            if fact.kind == "lie":
                excuse = cls(fact=fact.id, pleads_a_mistake=True)
                yield replace(option, label=f"{option.label} (and call it a mistake)", action=excuse)

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        for fact in _own_claims(view):
            victim = view.me.tie(fact.about or "")
            remorse = 0.15 + 0.7 * view.trait("honest") + 0.4 * victim.warmth - bool(victim.grudge)
            appeal = remorse if fact.kind == "lie" and fact.about != view.id else 0
            label = f"take back, before {view.other_name}, the story that {fact.text}"
            yield Option(label, cls(fact=fact.id), appeal, {"claim": fact.text})

    def obstacle(self, view: View) -> str | None:
        return None if self.fact in view.me.beliefs else "that is old news"

    def follow(self, turn: Turn, said: Said) -> Matter:
        tick, fact = turn.tick, turn.world.facts[self.fact]
        was_a_lie = fact.kind == "lie" and not self.pleads_a_mistake
        taken_back = Retracted(actor=turn.id, to=said.to, fact=fact.id, claim=fact.text, was_a_lie=was_a_lie)
        tick.record(taken_back, said, fact.id, witnesses=said.witnesses)
        ending = "has owned up that it was a lie" if was_a_lie else "has taken that back"
        end(tick, fact, f"but {turn.world.name(turn.id)} {ending}", said.witnesses, taken_back)
        for hearer in (who for who in said.witnesses if who != turn.id):
            turn.me.on_hold[_hold(fact, hearer)] = (
                turn.world.tick + DAYS_A_RETRACTION_STANDS * turn.world.clock.ticks_a_day
            )
            if was_a_lie:
                shift(tick, hearer, turn.id, "a lie, though it was owned up to", taken_back, trust=-0.1)
            elif fact.about not in (None, hearer) and fact.id in turn.world.residents[hearer].beliefs:
                shift(tick, hearer, fact.about or "", "a suspicion was withdrawn", taken_back, trust=0.1)
        return SETTLED


def _own_claims(view: View) -> Iterator[Fact]:
    """The resident's own lies and suspicions that have not yet been taken back before this listener.

    For a lie about somebody else, that one is owed it too, once it has reached them.
    """
    for known, belief in view.me.beliefs.items():
        fact = view.world.facts[known]
        if view.id in (fact.liar, fact.suspecter) and _hold(fact, view.other) not in view.me.on_hold:
            is_known_to_have_heard = view.other in belief.shared_with or (fact.out and fact.about == view.other)
            yield from [fact] * is_known_to_have_heard


def _hold(fact: Fact, hearer: str) -> str:
    return f"retracted {fact.id}:{hearer}"
