"""Sleeping and resting."""

from collections.abc import Iterator

from engine.rules.tool import Option
from engine.rules.view import View
from engine.rules.whereabouts import Woke
from engine.rulesets.neighbourhood.errand import Errand, at, effort, tool, usual
from engine.state.basics.clock import MINUTES_A_DAY
from engine.state.events import Act
from engine.state.resident import Activity
from engine.state.world import WorldState

EARLY_NIGHT_MINUTES = 45
LONGEST_REST_MINUTES = 90
NAP_ENERGY_AN_HOUR = 12


class FellAsleep(Act):
    sentence = "{actor:who} went to bed"

    def apply(self, world: WorldState) -> None:
        world.residents[self.actor].asleep = True


class Collapsed(FellAsleep):
    sentence = "{actor:who} fell asleep on the spot at {place:place}, worn out"
    public = True
    weight = 6


class Rested(Act):
    sentence = "{actor:who} took it easy at {place:place}"
    diary = False


@tool
class Sleep(Errand, frozen=True):
    doing = "sleeping"
    ended = "You have just woken up."
    needs_open = False

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        home, routine, clock = view.living.home, view.living.routine, view.world.clock
        arrival = view.world.tick + view.ticks_to(home)
        bedtime = usual(view, home)[0] == "sleep"
        waking = arrival if bedtime else arrival + clock.ticks(EARLY_NIGHT_MINUTES)
        if routine.intent(clock.at(waking)) != "sleep":
            return
        while routine.intent(clock.at(waking)) == "sleep" and waking - arrival < clock.ticks(MINUTES_A_DAY):
            waking += 1
        action = cls(place=home.id, minutes=(waking - arrival) * clock.tick_minutes)
        yield Option(
            at(view, home, "sleep for the night"), action, (1.5 if bedtime else 0.6) + (50 - view.me.energy) / 100
        )

    def begin(self, view: View, cause: int) -> None:
        view.tick.record(FellAsleep(actor=view.id), cause)

    def finish(self, view: View, activity: Activity) -> None:
        view.tick.record(Woke(actor=view.id), activity.cause)


@tool
class PassOut(Sleep, frozen=True):
    """Never chosen: it is what happens at no energy."""

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        return iter(())


@tool
class Rest(Errand, frozen=True):
    doing = "resting"
    ended = "You have had a rest."
    needs_open = False

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        tired = 1.3 if view.me.energy <= view.config.needs.exhausted else 0.3 * (1 - view.me.energy / 100)
        home = view.living.home
        for place in {home.id: home, view.here.id: view.here}.values():
            intent, left = usual(view, place)
            homely = intent == "home" and place.id == home.id
            minutes = min(left, LONGEST_REST_MINUTES) if homely else 60 if tired > 1 else min(left, 30)
            appeal = 0.1 + tired + (0.75 if homely else 0) - effort(view, place) / 2
            # Called a rest at any hour, it draws a small model away from work and bed.
            deed = "rest for a while" if homely or (tired > 1 and intent != "sleep") else "idle for a while"
            yield Option(at(view, place, deed), cls(place=place.id, minutes=minutes), appeal)

    def begin(self, view: View, cause: int) -> None:
        view.tick.record(Rested(actor=view.id), cause)

    def go_on(self, view: View, hours: float) -> None:
        needs = view.config.needs
        gain = NAP_ENERGY_AN_HOUR if view.me.energy < 2 * needs.exhausted else needs.resting
        view.me.change(energy=(needs.tiring + gain) * hours, mood=hours)
