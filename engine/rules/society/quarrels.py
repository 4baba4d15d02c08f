"""Disagreeing, falling out, and making up."""

from collections.abc import Iterator

from engine.rules.society.facts import arise
from engine.rules.society.speech import REBUFFED, SETTLED, Speech, speech
from engine.rules.society.ties import offend, shift
from engine.rules.tool import Option
from engine.rules.view import Turn, View
from engine.state.events import Between
from engine.state.resident import Grudge
from engine.state.world import Matter, WorldState
from engine.talk.messages import Said

HOURS_TO_COOL_OFF = 18


class Quarrelled(Between):
    sentence = "{actor:who} had a quarrel with {to:whom} over {over}"
    public = True
    weight = 8

    over: str

    def apply(self, world: WorldState) -> None:
        for one, other in ((self.actor, self.to), (self.to, self.actor)):
            tie = world.residents[one].own_tie(other)
            tie.grudge = Grudge(over=self.over, event=self.id, since=self.tick, aired=True, quarrel=True)
            tie.at_fault = True
            world.residents[one].change(mood=-12)


class Reconciled(Between):
    """The actor is the one who forgave."""

    sentence = "{actor:who} made up with {to:whom}"
    weight = 7

    after_quarrel: bool

    def apply(self, world: WorldState) -> None:
        for one, other in ((self.actor, self.to), (self.to, self.actor)):
            tie = world.residents[one].own_tie(other)
            tie.grudge, tie.at_fault = None, False
            world.residents[one].change(mood=12)


def _temper(view: View) -> float:
    """Hunger and a bad day shorten it."""
    hungry = 0.15 if view.me.hunger >= view.config.needs.starving - 15 else 0
    return view.soul.trait("irritable") + hungry + max(0, view.config.needs.usual_mood - view.me.mood) / 100


@speech
class Disagree(Speech, frozen=True):
    act = "disagree"
    verb = "disagreed with {to:whom}"
    answers = ("chat", "news")
    weight = 3

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        name, matter = view.other_name, view.matter
        if matter.kind == "chat":
            appeal = 0.2 + 0.6 * _temper(view) - 0.3 * view.tie.warmth
            yield Option(f"disagree with {name} about {matter.subject}", cls(), appeal, {"subject": matter.subject})
        elif (fact := view.world.facts.get(matter.fact or 0)) and fact.about not in (None, view.other):
            appeal = 0.75 - 0.5 * view.soul.trait("nosy") + 0.4 * view.me.tie(fact.about or "").warmth
            appeal += 1 if fact.about == view.id else 0
            yield Option(f"tell {name} to stop gossiping", cls(), appeal, topic="scold")

    def follow(self, turn: Turn, said: Said) -> Matter:
        shift(turn.tick, said.to, turn.id, "being contradicted", said, warmth=-0.04)
        return Matter(kind="complaint", binding=True, subject=turn.matter.subject or "the gossiping")


@speech
class Complain(Speech, frozen=True):
    act = "disagree"
    verb = "took {to:whom} to task over {detail}"
    opens = True
    pressing = True
    in_chats = False
    lines_needed = 3
    weight = 6

    over: str

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if (grudge := view.tie.grudge) and not grudge.aired:
            label = f"complain angrily to {view.other_name} about {grudge.over}"
            yield Option(label, cls(over=grudge.over), 0.65 + 0.5 * _temper(view), {"over": grudge.over})

    def detail(self, view: View) -> str:
        return self.over

    def follow(self, turn: Turn, said: Said) -> Matter:
        if grudge := turn.tie.grudge:
            grudge.aired = True
            said.causes.append(grudge.event)
        turn.world.residents[said.to].own_tie(turn.id).at_fault = True
        return Matter(kind="complaint", binding=True, subject=self.over)


@speech
class Retort(Speech, frozen=True):
    act = "disagree"
    verb = "snapped back at {to:whom}"
    answers = ("complaint",)
    weight = 3

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        appeal = 0.35 * _temper(view) + 0.25 * view.soul.trait("proud") + (0.15 if view.tie.at_fault else -0.08)
        yield Option(f"argue back at {view.other_name}", cls(), appeal - 0.25 * view.tie.warmth)

    def follow(self, turn: Turn, said: Said) -> None:
        quarrel = Quarrelled(actor=turn.id, to=said.to, over=turn.matter.subject)
        # Raised voices carry across a place; a call or a chat has only those who are on it.
        in_person = said.channel.startswith("place:")
        turn.tick.record(quarrel, said, witnesses=None if in_person else said.witnesses)
        for one, other in ((turn.id, said.to), (said.to, turn.id)):
            shift(turn.tick, one, other, "a quarrel", quarrel, trust=-0.08, warmth=-0.15)
        arise(turn.tick, "incident", turn.id, quarrel.text, quarrel.witnesses, quarrel)


@speech
class Concede(Speech, frozen=True):
    """Gives way in a small disagreement, where nobody has been wronged."""

    act = "chat"
    verb = "gave way to {to:whom}"
    answers = ("complaint",)

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if not view.tie.at_fault:
            yield Option(f"admit that {view.other_name} has a point", cls(), 0.7 - 0.35 * view.soul.trait("proud"))

    def follow(self, turn: Turn, said: Said) -> None:
        if turn.chance("stung").random() < turn.soul.trait("proud") - 0.5:
            offend(turn.tick, turn.id, said.to, f"that lecture about {turn.matter.subject}", said, hurt=0.05)


@speech
class Apologise(Speech, frozen=True):
    act = "apologise"
    verb = "apologised to {to:whom}"
    answers = ("complaint",)
    opens = True
    pressing = True
    in_chats = False
    lines_needed = 2
    weight = 5

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        tie = view.tie
        if not tie.at_fault:
            return
        appeal = 0.85 - 0.5 * view.soul.trait("proud") + 0.2 * tie.warmth
        if tie.grudge:
            appeal += min(0.25, (view.hours_since(tie.grudge.since) - HOURS_TO_COOL_OFF) / 60)
        if view.matter.kind == "complaint" or view.hours_since(tie.last_asked) >= HOURS_TO_COOL_OFF:
            yield Option(f"apologise to {view.other_name}", cls(), appeal)

    def follow(self, turn: Turn, said: Said) -> Matter:
        turn.me.own_tie(said.to).last_asked = turn.world.tick
        return Matter(kind="apology", binding=True)


@speech
class Forgive(Speech, frozen=True):
    act = "accept"
    verb = "forgave {to:whom}"
    answers = ("apology",)

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        cooled = min(0.3, view.hours_since(view.tie.grudge.since) / 100) if view.tie.grudge else 0.5
        appeal = 0.3 + 0.35 * view.soul.trait("generous") + 0.2 * view.tie.warmth + cooled
        yield Option(f"forgive {view.other_name}", cls(), appeal)

    def follow(self, turn: Turn, said: Said) -> Matter:
        grudge = turn.tie.grudge
        peace = Reconciled(actor=turn.id, to=said.to, after_quarrel=bool(grudge and grudge.quarrel))
        turn.record(peace, grudge.event if grudge else None)
        for one, other in ((turn.id, said.to), (said.to, turn.id)):
            shift(turn.tick, one, other, "making up", peace, trust=0.1, warmth=0.15)
        return SETTLED


@speech
class Spurn(Speech, frozen=True):
    act = "decline"
    verb = "would not forgive {to:whom}"
    answers = ("apology",)
    weight = 6

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if view.tie.grudge:
            yield Option(f"tell {view.other_name} that sorry is not enough", cls(), 0.3 + 0.45 * _temper(view))

    def follow(self, turn: Turn, said: Said) -> Matter:
        turn.world.residents[said.to].change(mood=-6)
        return REBUFFED
