"""Telling, and lying. A resident can pass on only what has reached them."""

from collections.abc import Iterator

from engine.rules import standing
from engine.rules.society import news
from engine.rules.society.discretion import held_back
from engine.rules.society.facts import arise
from engine.rules.society.rumours import retold, spread
from engine.rules.society.speech import Speech, speech
from engine.rules.tool import Option
from engine.rules.view import OUT_OF_CHARACTER, Turn, View
from engine.state.grammar import retelling
from engine.state.repertoire import Tag
from engine.state.world import Fact, Matter
from engine.talk.messages import Said

JUICINESS = {"secret": 0.3, "lie": 0.25, "incident": 0.12, "news": 0.15, "suspicion": 0.25}
STORIES_ON_A_MENU = 2
HELD_BACK, DISCRETION, A_GOSSIP = 0.9, 0.8, 0.65
"""Anybody less nosy than a gossip is slower still to pass on what would hurt somebody."""
TOLD_A_SECRET, DAYS_BETWEEN_SECRETS = "tell", 2


def _in_the_talk(view: View) -> set[str]:
    conversation = view.conversation
    if conversation is None:
        return {view.other}
    return {*conversation.members, *(conversation.listeners if view.in_chat else ())} - {view.id}


def _told_already(view: View) -> bool:
    messages = view.conversation.messages if view.conversation else []
    return any(message.author == view.id and message.act in ("tell", "lie") for message in messages)


@speech
class Tell(Speech, frozen=True):
    act = "tell"
    verb = "told {to:whom}"
    answers = ("question",)
    opens = True
    lines_needed = 2
    weight = 2
    is_only_talk = True

    fact: int
    claim: str

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if _told_already(view):
            return
        listening = _in_the_talk(view)
        stories = [
            (cls._itch(view, fact), fact)
            for fact, belief in ((view.world.facts[known], belief) for known, belief in view.me.beliefs.items())
            if not (belief.doubted or fact.is_announced)
            if view.other not in belief.shared_with or news.has_yet_to_say_it(view, fact)
            if fact.about not in listening and view.other_name not in belief.claim
            if fact.about != view.id
        ]
        for itch, fact in sorted(stories, key=lambda story: (-story[0], story[1].text))[:STORIES_ON_A_MENU]:
            claim = retold(view, fact.id)
            topic = "tell.news" if fact.kind == "news" else "tell" if fact.kind != "incident" else "tell.incident"
            label = f"tell {view.other_name} that {claim}"
            belief, is_big = view.me.beliefs[fact.id], fact.weight >= news.WORTH_TALKING_OVER
            if view.other in belief.shared_with or (is_big and not belief.hops):
                topic, label = "talk_over", f"talk with {view.other_name} about this: {claim}"
            yield Option(label, cls(fact=fact.id, claim=claim), itch, {"claim": claim}, topic)

    @staticmethod
    def _itch(view: View, fact: Fact) -> float:
        about, belief = view.me.tie(fact.about or ""), view.me.beliefs[fact.id]
        asked = 0.25 if view.matter.kind == "question" else 0
        stale = min(0.25, view.hours_since(belief.tick) / 300)
        stale += 0 if news.has_yet_to_say_it(view, fact) else 0.08 * len(belief.shared_with)
        loyalty = 0.3 * about.warmth - (0.25 if about.grudge else 0)
        loyalty += 0.6 * view.trait("reliable") if belief.sworn else 0
        too_public = 0.3 if view.in_chat and fact.kind != "news" else 0
        itch = 0.35 + 0.5 * view.trait("nosy") + JUICINESS[fact.kind] + asked - stale - loyalty - too_public
        itch += news.pull(view, fact)
        if fact.fades is None:
            # What could change a life is told seldom, and to someone close.
            itch += 0.2 * view.tie.warmth - (1 if TOLD_A_SECRET in view.me.on_hold else 0.3)
        if fact.kind in ("secret", "lie", "suspicion"):
            itch -= HELD_BACK * held_back(view, fact) + DISCRETION * max(0, A_GOSSIP - view.trait("nosy"))
            itch -= 0.3 * max(0, about.warmth)
        if fact.kind != "news" and view.crosses(["gossip"]):
            itch -= OUT_OF_CHARACTER
        return itch - (0.4 if view.tie.grudge else 0)

    def is_idle(self, view: View) -> bool:
        fact = view.world.facts[self.fact]
        is_trifling = fact.kind in ("news", "incident") and fact.weight < news.WORTH_TALKING_OVER
        return is_trifling and view.matter.kind != "question"

    def detail(self, view: View) -> str:
        return self.claim

    def tags(self, view: View) -> tuple[Tag, ...]:
        return () if view.world.facts[self.fact].kind == "news" else ("gossip",)

    def follow(self, turn: Turn, said: Said) -> Matter:
        fact = turn.world.facts[self.fact]
        spread(turn.tick, turn.id, said, fact, self.claim)
        news.note_the_telling(turn, fact)
        if fact.fades is None:
            turn.me.on_hold[TOLD_A_SECRET] = turn.world.tick + DAYS_BETWEEN_SECRETS * turn.world.clock.ticks_a_day
        return Matter(kind="news", fact=self.fact)


@speech
class Slander(Speech, frozen=True):
    act = "lie"
    verb = "told {to:whom}"  # Listeners recall this sentence, so it must not give the lie away.
    answers = ("question",)
    opens = True
    in_chats = False
    lines_needed = 2
    weight = 2
    is_only_talk = True

    victim: str
    claim: str

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        foes = sorted(who for who, tie in view.me.ties.items() if tie.grudge and who in view.world.residents)
        if not foes or _told_already(view) or any(fact.liar == view.id for fact in view.world.facts.values()):
            return
        heard = " ".join(belief.claim for belief in view.me.beliefs.values())
        slanders = [one for one in view.config.talk.slanders if one.removeprefix("{name}").rstrip(".") not in heard]
        dear = {*view.town.family[view.id], *view.me.dear, standing.partner(view.world, view.id)}
        foes = [foe for foe in foes if foe not in _in_the_talk(view) and foe not in dear]
        if slanders and foes:
            luck = view.chance("slander")
            victim = luck.choice(foes)
            claim = retelling.filled(luck.choice(slanders), {"name": view.town.somebody(victim)}).rstrip(".")
            label = f"spread a nasty rumour: tell {view.other_name} that {claim}"
            appeal = 0.7 - 0.8 * view.trait("honest") - OUT_OF_CHARACTER * bool(view.crosses(["lie", "gossip"]))
            yield Option(label, cls(victim=victim, claim=claim), appeal, {"claim": claim}, topic="tell")

    def tags(self, view: View) -> tuple[Tag, ...]:
        return ("lie", "gossip")

    def obstacle(self, view: View) -> str | None:
        return None if self.victim in view.world.residents else "that person does not live here"

    def detail(self, view: View) -> str:
        return self.claim

    def follow(self, turn: Turn, said: Said) -> Matter:
        fact = arise(turn.tick, "lie", self.victim, self.claim, [turn.id], said)
        spread(turn.tick, turn.id, said, fact, self.claim)
        return Matter(kind="news", fact=fact.id)
