"""What happens when a fact is spoken aloud: it spreads, grows, and may reach the wrong ears."""

import re

from engine.rules.society.facts import Learned, arise, fact_key, know, whole_story
from engine.rules.society.ties import offend, shift
from engine.rules.view import View
from engine.state.events import Act, Event
from engine.state.tick import Tick
from engine.state.world import Fact, WorldState
from engine.talk.messages import Said

DAYS_A_SCANDAL_LASTS = 2
COMMON_KNOWLEDGE, FEWEST_FOR_A_SCANDAL = 0.7, 3
"""The share of the others, and how many at least, who must know a secret for it to be out."""


class GotBack(Act):
    """A secret or a lie reaches the one it is about."""

    sentence = "{actor:who} learned that {blamed:who} had been spreading this: ‘{claim}’"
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
        fact.out = True
        # A lasting secret is over only when everybody knows.
        if fact.fades is not None:
            fact.fades = self.tick + DAYS_A_SCANDAL_LASTS * world.clock.ticks_a_day
        world.residents[self.actor].change(mood=-10)


class CameOut(Act):
    """A secret has become common knowledge. The actor is the one it is about."""

    sentence = "{actor:whose} secret was out: ‘{claim}’"
    public = True
    weight = 9

    fact: int
    claim: str

    def keys(self) -> list[str]:
        return [fact_key(self.fact)]

    def apply(self, world: WorldState) -> None:
        fact, owner = world.facts[self.fact], world.residents[self.actor]
        fact.out, fact.common, fact.fades = True, True, self.tick + DAYS_A_SCANDAL_LASTS * world.clock.ticks_a_day
        owner.disgraced, owner.turning_point = self.tick, self.id
        owner.change(mood=-20)


class LieExposed(Act):
    sentence = "{actor:who} found out that {liar:who} had lied about this: ‘{claim}’"
    weight = 9

    fact: int
    liar: str
    claim: str = ""

    def concerns(self) -> list[str]:
        return [self.actor, self.liar]

    def keys(self) -> list[str]:
        return [fact_key(self.fact)]


def retold(view: View, fact: int) -> str:
    """A fact as this resident would tell it. The nosy round sums up or add a flourish, but only to hearsay."""
    belief = view.me.beliefs[fact]
    if not belief.hops or view.world.name(view.id) in belief.claim or view.world.facts[fact].ending:
        return belief.claim
    luck, talk = view.chance("retell", view.other, belief.claim), view.config.talk
    if luck.random() > 0.6 * view.trait("nosy"):
        return belief.claim
    amount = re.compile(rf"(?<={re.escape(view.config.money.symbol)})\d{{2,9}}(?:\.\d\d)?\b(?![,.]\d)")
    if amount.search(belief.claim):
        return amount.sub(lambda coins: str(round(int(float(coins[0])) * 3 // 2, -1)), belief.claim, count=1)
    once_only = view.world.facts[fact].kind == "incident"
    if once_only and talk.embellishments and not any(flourish in belief.claim for flourish in talk.embellishments):
        return f"{belief.claim}, {luck.choice(talk.embellishments)}"
    return belief.claim


def spread(tick: Tick, teller: str, told: Event, fact: Fact, claim: str, *, is_denied: bool = False) -> None:
    """Everyone who witnessed the line or deed in which a fact was `told` now has it, with that as their receipt."""
    residents, addressed = tick.world.residents, told.parties()
    mine, openly = residents[teller].beliefs[fact.id], told.witnesses
    if isinstance(told, Said) and (talk := tick.world.conversations[told.conversation]).channel.kind != "chat":
        openly = [who for who in told.witnesses if who in talk.members]
        # Good news and mishaps are to nobody's discredit, as a debt is, and one's own dealings are not gossip.
        is_anothers_fault = fact.matter and teller not in fact.parties
        is_harmless = fact.kind == "news" or (fact.kind == "incident" and not is_anothers_fault)
        talk.messages[-1].about = None if is_harmless or fact.about in addressed else fact.about
    for hearer in told.witnesses:
        if hearer == teller:
            continue
        theirs = residents[hearer].beliefs.get(fact.id)
        if theirs is None:
            learned = Learned(
                actor=hearer,
                fact=fact.id,
                kind=fact.kind,
                out=fact.out or hearer == fact.about,
                about=fact.about,
                source=teller,
                claim=claim,
                words=told.words if isinstance(told, Said) else claim,
                hops=mine.hops + 1,
                true=fact.kind != "lie",
                is_over=bool(fact.ending),
                is_denied=is_denied,
            )
            tick.record(learned, told, mine.receipt)
            _weigh_a_suspicion(tick, hearer, fact, told)
        elif fact.ending and fact.ending in claim:
            theirs.claim = claim
        elif theirs.doubted and fact.kind == "secret" and teller not in (*theirs.shared_with, fact.about):
            # Its owner denied it to their face, and here is a second source.
            theirs.doubted = False
            expose(tick, hearer, fact.about, fact, told)
        is_news_to_them = fact.kind == "secret" or (fact.kind in ("lie", "suspicion") and theirs is None)
        if hearer == fact.about and is_news_to_them and not fact.out and fact.liar != hearer:
            _get_back(
                tick,
                told,
                fact,
                claim,
                blamed=_source_as_given(tick, teller, told, fact) if hearer in addressed else teller,
            )
    for hearer in told.witnesses:
        belief = residents[hearer].beliefs[fact.id]
        belief.shared_with = sorted({*belief.shared_with, *openly})


def _weigh_a_suspicion(tick: Tick, hearer: str, fact: Fact, told: Event) -> None:
    them, suspect = tick.world.residents[hearer], fact.about
    if not (fact.suspecter in tick.world.residents and fact.suspecter and suspect and suspect in tick.world.residents):
        return
    if hearer == suspect:
        shift(tick, hearer, fact.suspecter, "being suspected", told, trust=-0.1, warmth=-0.1)
    elif them.tie(fact.suspecter).trust >= them.tie(suspect).trust:
        shift(tick, hearer, suspect, "a suspicion", told, trust=-0.12)


def _source_as_given(tick: Tick, teller: str, told: Event, fact: Fact) -> str | None:
    """A move is taken to name its source. Free words may not, so the hearer must be able to work it out."""
    source, owner = tick.world.residents[teller].beliefs[fact.id].source, tick.world.residents[fact.about or ""]
    if not (isinstance(told, Said) and told.by == "model" and not told.move):
        return source
    confided = owner.beliefs[fact.id].shared_with if fact.kind == "secret" else ()
    return source if source in (*confided, fact.suspecter) else None


def publish(tick: Tick, fact: Fact, cause: Event | int | None, *, is_announced: bool = True) -> None:
    """Makes a fact common knowledge. If it was a secret, those who were kept in the dark trust its owner less.

    Unless it `is_announced` to the whole town, anybody who has not heard it must still be told.
    """
    residents, owner, fact.is_announced = tick.world.residents, fact.about, is_announced
    knowing = [who for who in tick.everyone() if is_announced or fact.id in residents[who].beliefs]
    strangers = [who for who in knowing if fact.id not in residents[who].beliefs]
    if fact.kind != "secret" or owner is None or owner not in residents:
        for resident in strangers:
            know(tick, resident, fact, cause, discovered=True)
        fact.common = True
        return
    confidants = residents[owner].beliefs[fact.id].shared_with if fact.id in residents[owner].beliefs else []
    out = CameOut(actor=owner, fact=fact.id, claim=whole_story(fact))
    tick.record(out, cause, fact.id, witnesses=[*knowing, owner])
    for resident in strangers:
        know(tick, resident, fact, out)
    for resident in knowing:
        residents[resident].beliefs[fact.id].doubted = False
        if resident != owner and resident not in confidants and owner in residents[resident].ties:
            shift(tick, resident, owner, "what came out", out, trust=-0.12)


def let_secrets_out(tick: Tick) -> None:
    """Makes public each lasting secret that most people already know."""
    world = tick.world
    enough = max(FEWEST_FOR_A_SCANDAL, COMMON_KNOWLEDGE * (len(world.residents) - 1))
    receipts: dict[int, list[int]] = {}
    for resident, state in world.residents.items():
        for known, belief in state.beliefs.items():
            if world.facts[known].fades is None and world.facts[known].about != resident and not belief.doubted:
                receipts.setdefault(known, []).append(belief.receipt)
    for known, heard in sorted(receipts.items()):
        if len(heard) >= enough and world.facts[known].kind == "secret":
            publish(tick, world.facts[known], max(heard), is_announced=False)


def expose(tick: Tick, finder: str, liar: str | None, fact: Fact, cause: Event) -> None:
    if liar is None or liar not in tick.world.residents or liar == finder:
        return
    exposed = tick.record(LieExposed(actor=finder, fact=fact.id, liar=liar, claim=fact.text), cause)
    offend(tick, finder, liar, "telling a lie", exposed, hurt=0.35)
    claim = f"{tick.world.name(finder)} caught {tick.world.name(liar)} in a lie"
    arise(tick, "incident", liar, claim, [finder], exposed)


def _get_back(tick: Tick, told: Event, fact: Fact, claim: str, blamed: str | None) -> None:
    owner = fact.about
    if owner is None or blamed is None or blamed == owner or blamed not in tick.world.residents:
        return
    news = tick.record(GotBack(actor=owner, fact=fact.id, blamed=blamed, claim=claim, true=fact.kind != "lie"), told)
    grave = "the story that was made up" if fact.kind == "lie" else "a secret given away" * (fact.fades is None)
    grave = "the suspicion" if fact.kind == "suspicion" else grave
    slight = f"the talk about {fact.topic}" if fact.topic else "the loose talk"
    offend(tick, owner, blamed, grave or slight, news, hurt=0.3 if grave else 0.12)
