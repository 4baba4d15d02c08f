"""Telling, lying, and asking someone to their face. A resident can pass on only what has reached them."""

from collections.abc import Iterator

from engine.rules.society.facts import arise
from engine.rules.society.rumours import expose, retold, spread
from engine.rules.society.speech import SETTLED, Speech, speech
from engine.rules.society.ties import shift
from engine.rules.tool import Option
from engine.rules.view import Turn, View
from engine.state import retelling
from engine.state.world import Fact, Matter
from engine.talk.messages import Said

JUICINESS = {"secret": 0.3, "lie": 0.25, "incident": 0.12, "news": 0.15}
STORIES_ON_A_MENU = 2
CLOSE_ENOUGH_TO_CONFIDE = 0.3


def _in_the_talk(view: View) -> set[str]:
    conversation = view.conversation
    if conversation is None:
        return {view.other}
    return {*conversation.members, *(conversation.listeners if view.in_chat else ())} - {view.id}


def _told_already(view: View) -> bool:
    messages = view.conversation.messages if view.conversation else []
    return any(message.author == view.id and message.act in ("tell", "lie") for message in messages)


def _in_question(view: View) -> Fact | None:
    return view.world.facts.get(view.matter.fact or 0)


@speech
class Tell(Speech, frozen=True):
    act = "tell"
    verb = "told {to:whom}"
    answers = ("question",)
    opens = True
    lines_needed = 2

    fact: int
    claim: str

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if _told_already(view):
            return
        listening, close = _in_the_talk(view), view.tie.warmth >= CLOSE_ENOUGH_TO_CONFIDE and view.depth > 0
        stories = [
            (cls._itch(view, fact), fact)
            for fact, belief in ((view.world.facts[known], belief) for known, belief in view.me.beliefs.items())
            if not belief.doubted and view.other not in belief.shared_with and fact.about not in listening
            if view.other_name not in belief.claim
            if fact.about != view.id or (fact.kind == "secret" and close and not view.in_chat)
        ]
        for itch, fact in sorted(stories, key=lambda story: (-story[0], story[1].text))[:STORIES_ON_A_MENU]:
            claim, own = retold(view, fact.id), fact.about == view.id
            label = f"{'confide to' if own else 'tell'} {view.other_name} that {claim}"
            topic = "confide" if own else "tell.news" if fact.kind == "news" else "tell"
            yield Option(label, cls(fact=fact.id, claim=claim), itch, {"claim": claim}, topic)

    @staticmethod
    def _itch(view: View, fact: Fact) -> float:
        asked = 0.25 if view.matter.kind == "question" else 0
        if fact.about == view.id:
            low = (view.config.needs.usual_mood - view.me.mood) / 100
            return 0.3 + asked + 0.45 * view.tie.warmth + 0.25 * view.tie.trust + low - 0.4 * view.soul.trait("proud")
        about = view.me.tie(fact.about or "")
        stale = min(0.2, view.hours_since(view.me.beliefs[fact.id].tick) / 400)
        loyalty = 0.3 * about.warmth - (0.2 if about.grudge else 0)
        too_public = 0.3 if view.in_chat and fact.kind != "news" else 0
        itch = 0.25 + 0.5 * view.soul.trait("nosy") + JUICINESS[fact.kind] + asked - stale - loyalty - too_public
        return itch - (0.4 if view.tie.grudge else 0)

    def detail(self, view: View) -> str:
        return self.claim

    def follow(self, turn: Turn, said: Said) -> Matter:
        fact = turn.world.facts[self.fact]
        spread(turn, said, fact, self.claim)
        if fact.about == turn.id:
            turn.me.change(mood=6)
            shift(turn.tick, said.to, turn.id, "being confided in", said, trust=0.1, warmth=0.1)
        return Matter(kind="news", fact=self.fact)


@speech
class Slander(Speech, frozen=True):
    act = "lie"
    verb = "told {to:whom}"  # Listeners recall this sentence, so it must not give the lie away.
    answers = ("question",)
    opens = True
    in_chats = False
    lines_needed = 2

    victim: str
    claim: str

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        heard = " ".join(belief.claim for belief in view.me.beliefs.values())
        slanders = [one for one in view.config.talk.slanders if one.removeprefix("{name}").rstrip(".") not in heard]
        foes = [who for who, tie in sorted(view.me.ties.items()) if tie.grudge and who in view.world.residents]
        foes = [foe for foe in foes if foe not in _in_the_talk(view)]
        if not (slanders and foes) or _told_already(view):
            return
        if not any(fact.liar == view.id for fact in view.world.facts.values()):
            luck = view.chance("slander")
            victim = luck.choice(foes)
            claim = retelling.filled(luck.choice(slanders), {"name": view.town.somebody(victim)}).rstrip(".")
            label = f"spread a nasty rumour: tell {view.other_name} that {claim}"
            appeal = 0.85 - 0.8 * view.soul.trait("honest")
            yield Option(label, cls(victim=victim, claim=claim), appeal, {"claim": claim}, topic="tell")

    def detail(self, view: View) -> str:
        return self.claim

    def follow(self, turn: Turn, said: Said) -> Matter:
        fact = arise(turn.tick, "lie", self.victim, self.claim, [turn.id], said)
        spread(turn, said, fact, self.claim)
        return Matter(kind="news", fact=fact.id)


@speech
class Confront(Speech, frozen=True):
    act = "ask"
    verb = "asked {to:whom} outright"
    opens = True
    pressing = True
    in_chats = False
    lines_needed = 2
    weight = 5

    fact: int

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        for known, belief in view.me.beliefs.items():
            fact = view.world.facts[known]
            hearsay = belief.source and view.other not in belief.shared_with and not belief.doubted
            if fact.about == view.other and fact.kind in ("secret", "lie") and hearsay:
                blunt = max(view.soul.trait("nosy"), view.soul.trait("irritable"))
                # It takes a day or two to work up to it.
                appeal = 0.45 * blunt - 0.2 + min(0.5, view.hours_since(belief.tick) / 130)
                label = f"ask {view.other_name} if it is true that {belief.claim}"
                yield Option(label, cls(fact=known), appeal, {"claim": belief.claim})
                return

    def detail(self, view: View) -> str:
        return view.me.beliefs[self.fact].claim

    def follow(self, turn: Turn, said: Said) -> Matter:
        spread(turn, said, turn.world.facts[self.fact], said.detail)
        return Matter(kind="confronted", binding=True, fact=self.fact)


@speech
class Admit(Speech, frozen=True):
    act = "tell"
    verb = "admitted it to {to:whom}"
    answers = ("confronted",)
    weight = 6

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if (fact := _in_question(view)) and fact.kind != "lie":
            appeal = 0.2 + 0.6 * view.soul.trait("honest") + 0.2 * view.tie.trust
            yield Option(f"admit to {view.other_name} that it is true", cls(), appeal)

    def follow(self, turn: Turn, said: Said) -> Matter:
        shift(turn.tick, said.to, turn.id, "an honest answer", said, trust=0.12, warmth=0.06)
        return SETTLED


@speech
class Deny(Speech, frozen=True):
    act = "lie"
    verb = "denied it to {to:whom}"
    answers = ("confronted",)
    weight = 6

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if (fact := _in_question(view)) and fact.kind != "lie":
            appeal = 0.75 + 0.3 * view.soul.trait("proud") - 0.6 * view.soul.trait("honest")
            yield Option(f"lie to {view.other_name} that it is not true", cls(), appeal)

    def follow(self, turn: Turn, said: Said) -> Matter:
        asker = turn.world.residents[said.to]
        if belief := asker.beliefs.get(turn.matter.fact or 0):
            belief.doubted = turn.chance("believed").random() < 0.7 + 0.3 * asker.tie(turn.id).trust
        return SETTLED


@speech
class Rebut(Speech, frozen=True):
    act = "disagree"
    verb = "set {to:whom} straight"
    answers = ("confronted",)
    weight = 6

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if (fact := _in_question(view)) and fact.kind == "lie":
            yield Option(f"tell {view.other_name} that somebody made that up", cls(), 1.2)

    def follow(self, turn: Turn, said: Said) -> Matter:
        fact = turn.world.facts[turn.matter.fact or 0]
        for hearer in said.witnesses:
            if (belief := turn.world.residents[hearer].beliefs.get(fact.id)) and not belief.doubted:
                belief.doubted = True
                # Only someone who had it from the liar can tell where it began.
                if belief.source == fact.liar:
                    expose(turn.tick, hearer, fact.liar, fact, said)
        return SETTLED
