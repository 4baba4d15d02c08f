"""What happens when a fact is spoken aloud: it spreads, grows, and may reach the wrong ears."""

import re

from engine.rules.society.facts import Learned, arise, fact_key
from engine.rules.society.ties import offend
from engine.rules.view import Turn, View
from engine.state.events import Act, Event
from engine.state.tick import Tick
from engine.state.world import Fact, WorldState
from engine.talk.messages import Said

DAYS_A_SCANDAL_LASTS = 2


class GotBack(Act):
    """A secret or a lie reaches the one it is about."""

    sentence = "{actor:who} realised that {blamed:who} had been telling people that {claim}"
    weight = 9

    fact: int
    blamed: str
    claim: str
    true: bool

    def concerns(self) -> list[str]:
        return [self.actor, self.blamed]

    def keys(self) -> list[str]:
        return [fact_key(self.fact)]

    def apply(self, world: WorldState) -> None:
        fact = world.facts[self.fact]
        fact.out, fact.fades = True, self.tick + DAYS_A_SCANDAL_LASTS * world.clock.ticks_a_day
        world.residents[self.actor].change(mood=-10)


class LieExposed(Act):
    sentence = "{actor:who} found out that {liar:who} had lied"
    weight = 9

    fact: int
    liar: str

    def concerns(self) -> list[str]:
        return [self.actor, self.liar]

    def keys(self) -> list[str]:
        return [fact_key(self.fact)]


def retold(view: View, fact: int) -> str:
    """This resident's version for this listener. The nosy round sums up, and add a flourish."""
    belief = view.me.beliefs[fact]
    luck, talk = view.chance("retell", view.other, belief.claim), view.config.talk
    if view.world.facts[fact].about == view.id or luck.random() > 0.6 * view.soul.trait("nosy"):
        return belief.claim
    amount = re.compile(rf"(?<={re.escape(view.config.money.symbol)})\d{{2,9}}\b(?!,\d)")
    if amount.search(belief.claim):
        return amount.sub(lambda coins: str(round(int(coins[0]) * 3 // 2, -1)), belief.claim, count=1)
    if talk.embellishments and not any(flourish in belief.claim for flourish in talk.embellishments):
        return f"{belief.claim}, {luck.choice(talk.embellishments)}"
    return belief.claim


def spread(turn: Turn, said: Said, fact: Fact, claim: str) -> None:
    """Everyone who heard the line now has the fact, with the line as their receipt."""
    mine, residents = turn.me.beliefs[fact.id], turn.world.residents
    members = turn.world.conversations[said.conversation].members
    openly = said.witnesses if turn.in_chat else [who for who in said.witnesses if who in members]
    for hearer in said.witnesses:
        if hearer == turn.id:
            continue
        theirs = residents[hearer].beliefs.get(fact.id)
        if theirs is None:
            learned = Learned(
                actor=hearer,
                fact=fact.id,
                kind=fact.kind,
                out=fact.out or hearer == fact.about,
                about=fact.about,
                source=turn.id,
                claim=claim,
                words=said.words,
                hops=mine.hops + 1,
                true=fact.kind != "lie",
            )
            turn.record(learned, mine.receipt)
        elif theirs.doubted and fact.kind == "secret" and turn.id not in (*theirs.shared_with, fact.about):
            # Its owner denied it to their face, and here is a second source.
            theirs.doubted = False
            expose(turn.tick, hearer, fact.about, fact, said)
        if hearer == fact.about and fact.kind in ("secret", "lie") and not fact.out:
            _get_back(turn, fact, claim, blamed=mine.source if hearer == said.to else turn.id)
    for hearer in said.witnesses:
        belief = residents[hearer].beliefs[fact.id]
        belief.shared_with = sorted({*belief.shared_with, *openly})


def expose(tick: Tick, finder: str, liar: str | None, fact: Fact, cause: Event) -> None:
    if liar is None or liar not in tick.world.residents or liar == finder:
        return
    exposed = tick.record(LieExposed(actor=finder, fact=fact.id, liar=liar), cause)
    offend(tick, finder, liar, "telling a lie", exposed, hurt=0.35)
    claim = f"{tick.world.name(finder)} caught {tick.world.name(liar)} in a lie"
    arise(tick, "incident", liar, claim, [finder], exposed)


def _get_back(turn: Turn, fact: Fact, claim: str, blamed: str | None) -> None:
    owner = fact.about
    if owner is None or blamed is None or blamed == owner or blamed not in turn.world.residents:
        return
    news = turn.record(GotBack(actor=owner, fact=fact.id, blamed=blamed, claim=claim, true=fact.kind != "lie"))
    offend(turn.tick, owner, blamed, "the loose talk", news, hurt=0.3)
