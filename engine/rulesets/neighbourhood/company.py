"""Going out, seeking someone for a word, and keeping an appointment."""

from collections.abc import Iterator

from engine.rules.society import encounters
from engine.rules.society.speech import business
from engine.rules.tool import Option, Thwarted, Tool
from engine.rules.view import Turn, View
from engine.rulesets.neighbourhood.errand import Errand, at, effort, tool, usual
from engine.state.events import Act
from engine.state.world import Channel

LONGEST_OUTING_MINUTES = 105
WORTH_A_CALL = 0.6


class PassedTime(Act):
    sentence = "{actor:who} stayed at {place:place} to {pastime}"
    public = True

    pastime: str


def _could_start_talk(view: View) -> bool:
    """A chosen word may overdraw the town's lines a little, since it matters more than a chance one."""
    within_budget = encounters.lines_left(view.tick) > -encounters.most_saved(view.tick)
    return within_budget and encounters.floor_is_free(view.tick) and view.id not in encounters.talking(view.tick)


@tool
class Go(Errand, frozen=True):
    doing = "relaxing"
    ended = "You have been out for a while."

    pastime: str

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        parties = view.gatherings
        for place in view.town.map.locations:
            pastime = f"join in {parties[place.id]}" if place.id in parties else place.pastime
            if not pastime and place.kind == "hangout":
                pastime = "pass the time"
            if not pastime or not view.is_open(place, view.ticks_to(place)) or (place.outdoors and view.world.raining):
                continue
            intent, left = usual(view, place)
            appeal = 0.15 + 0.2 * view.soul.trait("sociable") + (0.55 if intent == "out" else 0) - effort(view, place)
            appeal += (0.6 if place.id in parties else 0) + (0.2 if view.me.mood <= view.config.needs.miserable else 0)
            appeal -= 0.2 if place.id == view.me.place and view.me.last_tool == cls.name else 0
            minutes = max(30, min(left, LONGEST_OUTING_MINUTES))
            action = cls(place=place.id, minutes=minutes, pastime=pastime)
            topic = "go.festival" if place.id in parties else "go"
            yield Option(at(view, place, pastime), action, appeal, {"place": place.name}, topic)

    def begin(self, view: View, cause: int) -> None:
        view.tick.record(PassedTime(actor=view.id, pastime=self.pastime), cause)

    def go_on(self, view: View, hours: float) -> None:
        view.me.change(mood=4 * hours)


@tool
class Meet(Errand, frozen=True):
    doing = "meeting"
    ended = "Your time together is up."
    needs_open = False

    friend: str

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        clock, wait = view.world.clock, view.config.society.wait_minutes
        for plan in view.promises:
            if place := view.town.map.places.get(plan.place or ""):
                early = plan.due - view.world.tick - view.ticks_to(place)
                if -clock.ticks(wait) <= early <= clock.ticks(wait):
                    friend = plan.other(view.id)
                    name, keen = view.world.name(friend), view.me.tie(friend).warmth
                    action = cls(place=place.id, minutes=early * clock.tick_minutes + wait + 15, friend=friend)
                    appeal = 0.5 + 1.2 * view.soul.trait("reliable") + 0.3 * keen - effort(view, place)
                    label = at(view, place, f"meet {name} as promised")
                    yield Option(label, action, appeal, {"place": place.name, "other": name})

    def begin(self, view: View, cause: int) -> None:
        if self.friend in view.tick.present(self.place) and not {view.id, self.friend} & encounters.talking(view.tick):
            channel = Channel(kind="place", name=self.place)
            encounters.start(view.tick, view.id, self.friend, channel, "came to meet", cause)


@tool
class Talk(Tool, frozen=True):
    other: str

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        if not _could_start_talk(view):
            return
        busy, residents = encounters.talking(view.tick), view.world.residents
        # Someone between two things is as likely as not to walk off.
        settled = [who for who in view.company if residents[who].activity and who not in busy]
        pulls = [(encounters.pull(view, who), who) for who in settled if encounters.rested(view, who)]
        for pull, other in sorted(pulls, reverse=True)[:2]:
            name = view.world.name(other)
            yield Option(f"talk to {name}", cls(other=other), pull - 0.25, {"other": name})

    def obstacle(self, view: View) -> str | None:
        name = view.world.name(self.other)
        if self.other not in view.tick.present(view.me.place):
            return f"{name} had gone"
        return f"{name} was busy" if {view.id, self.other} & encounters.talking(view.tick) else None

    def apply(self, turn: Turn) -> None:
        channel = Channel(kind="place", name=turn.me.place)
        encounters.start(turn.tick, turn.id, self.other, channel, "chose to talk", turn.cause)


@tool
class Ring(Tool, frozen=True):
    other: str

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        if not _could_start_talk(view):
            return
        known = [who for who in sorted(view.me.ties) if who in view.world.residents and who not in view.company]
        matters = [(business(view, who), who) for who in known if encounters.rested(view, who)]
        urgent = [
            (matter.appeal, matter.label, who) for matter, who in matters if matter and matter.appeal >= WORTH_A_CALL
        ]
        if urgent:
            appeal, label, other = max(urgent)
            yield Option(f"{label}, over the phone", cls(other=other), appeal - 0.15, {"other": view.world.name(other)})

    def obstacle(self, view: View) -> str | None:
        return "somebody had started talking" if view.id in encounters.talking(view.tick) else None

    def apply(self, turn: Turn) -> None:
        if turn.world.residents[self.other].asleep or self.other in encounters.talking(turn.tick):
            # Counts as a word with them, so that they do not ring again at once.
            turn.me.own_tie(self.other).last_talked = turn.world.tick
            turn.record(Thwarted(actor=turn.id, why=f"{turn.world.name(self.other)} did not pick up"))
        else:
            encounters.start(turn.tick, turn.id, self.other, Channel(kind="call"), "made the call", turn.cause)
