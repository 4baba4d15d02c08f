"""Effects on who knows what."""

from collections.abc import Collection
from typing import Literal

from engine.rules.effect import Effect, Warrant
from engine.rules.scope import FactId, Person
from engine.rules.society import facts, rumours
from engine.state.events import Act, Event
from engine.state.tick import Tick
from engine.state.world import WorldState


class ChangedMind(Act):
    """What the actor makes of a fact that they hold."""

    diary = False

    fact: int
    stance: Literal["sworn", "doubted"]

    def template(self) -> str:
        return "{actor:who} " + ("swore to keep it quiet" if self.stance == "sworn" else "stopped believing it")

    def keys(self) -> list[str]:
        return [facts.fact_key(self.fact)]

    def apply(self, world: WorldState) -> None:
        setattr(world.residents[self.actor].beliefs[self.fact], self.stance, True)


class MakeFact(Effect, frozen=True):
    """Something to talk about, known at first to its subject and to those who were there. `text` is a whole sentence.

    A quarrel over its telling names its `topic`.
    """

    about: Person
    text: str
    kind: Literal["secret", "incident", "news"] = "incident"
    lasting: bool = False
    topic: str = ""

    def overreach(self, warrant: Warrant) -> str | None:
        return None if self.about in (warrant.consenting or ()) else "saying so did not make it true"

    def apply(self, warrant: Warrant) -> None:
        knowers = [self.about, *warrant.present]
        facts.arise(
            warrant.tick,
            self.kind,
            self.about,
            self.text,
            knowers,
            warrant.cause,
            lasting=self.lasting,
            topic=self.topic,
        )


class Learn(Effect, frozen=True):
    """Somebody finds a fact out by themselves."""

    binds = ("who",)

    who: Person
    fact: FactId

    def apply(self, warrant: Warrant) -> None:
        world = warrant.tick.world
        world.residents[self.who].beliefs.pop(self.fact, None)
        facts.know(warrant.tick, self.who, world.facts[self.fact], warrant.cause, discovered=True)


class _OnAFact(Effect, frozen=True):
    fact: FactId

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        return any(self.fact in tick.world.residents[who].beliefs for who in consenting)


class Reveal(Effect, frozen=True):
    """Somebody lets a fact that they know out to those who are present."""

    binds = ("who",)

    who: Person
    fact: FactId

    def hindrance(self, tick: Tick) -> str | None:
        is_known = self.fact in tick.world.residents[self.who].beliefs
        return None if is_known else f"{tick.world.name(self.who)} knows nothing of it"

    def apply(self, warrant: Warrant) -> None:
        world = warrant.tick.world
        if isinstance(told := warrant.cause, Event):
            claim = world.residents[self.who].beliefs[self.fact].claim
            rumours.spread(warrant.tick, self.who, told, world.facts[self.fact], claim)


class Publish(_OnAFact, frozen=True):
    """The whole town learns a fact."""

    def hindrance(self, tick: Tick) -> str | None:
        return "everybody knows already" if tick.world.facts[self.fact].common else None

    def apply(self, warrant: Warrant) -> None:
        rumours.publish(warrant.tick, warrant.tick.world.facts[self.fact], warrant.cause)


class EndFact(_OnAFact, frozen=True):
    """The story gains an `ending`, such as "but it has been put right", and soon goes stale."""

    ending: str

    def apply(self, warrant: Warrant) -> None:
        fact = warrant.tick.world.facts[self.fact]
        knowers = [who for who in (fact.about or "", *warrant.present) if who in warrant.tick.world.residents]
        facts.end(warrant.tick, fact, self.ending, knowers, warrant.cause)


class Hush(Effect, frozen=True):
    """Somebody swears to keep a fact quiet. The reliable keep their word."""

    binds = ("who",)

    who: Person
    fact: FactId

    def apply(self, warrant: Warrant) -> None:
        if self.fact in warrant.tick.world.residents[self.who].beliefs:
            warrant.tick.record(ChangedMind(actor=self.who, fact=self.fact, stance="sworn"), warrant.cause)


class Doubt(Effect, frozen=True):
    """Somebody may stop believing a fact: for certain if it is a lie, and else as far as they trust its subject."""

    who: Person
    fact: FactId

    def overreach(self, warrant: Warrant) -> str | None:
        return None if self.who in warrant.present else f"{warrant.tick.world.name(self.who)} was not there"

    def apply(self, warrant: Warrant) -> None:
        tick = warrant.tick
        doubter, fact = tick.world.residents[self.who], tick.world.facts[self.fact]
        belief = doubter.beliefs.get(self.fact)
        odds = 1 if fact.kind == "lie" else 0.45 + 0.4 * doubter.tie(fact.about or "").trust
        if belief and belief.hops and tick.chance(self.who, "believed").random() < odds:
            doubted = tick.record(ChangedMind(actor=self.who, fact=self.fact, stance="doubted"), warrant.cause)
            # Only someone who had it from the liar can tell where it began.
            if fact.liar and belief.source == fact.liar:
                rumours.expose(tick, self.who, fact.liar, fact, doubted)
