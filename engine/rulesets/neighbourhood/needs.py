"""Hunger, energy and mood, and what comes of neglecting them."""

from engine.rules.view import View
from engine.rulesets.neighbourhood.errand import stop
from engine.rulesets.neighbourhood.rest import Collapsed, PassOut
from engine.state.events import Act
from engine.state.resident import Activity
from engine.state.tick import Tick

COLLAPSE_MINUTES = 180


class Suffered(Act):
    sentence = "{actor:who} was {need}"
    weight = 2

    need: str


def wear(tick: Tick, resident: str) -> None:
    me, needs = tick.world.residents[resident], tick.town.config.needs
    hours = tick.world.clock.tick_minutes / 60
    settling = (needs.usual_mood - me.mood) * needs.mood_recovery * hours
    if me.asleep:
        me.change(hunger=needs.hunger_asleep * hours, energy=needs.sleeping * hours, mood=settling)
        return
    was_starving, was_exhausted = me.hunger >= needs.starving, me.energy <= needs.exhausted
    hardship = needs.hardship * hours
    me.change(
        hunger=needs.hunger_awake * hours,
        energy=-needs.tiring * hours - hardship * was_starving,
        mood=settling - hardship * (was_starving + was_exhausted),
    )
    if me.energy <= 0 and not me.journey:
        _collapse(View(tick, resident))
    elif me.hunger >= needs.starving and not was_starving:
        _interrupt(tick, resident, "faint with hunger")
    elif me.energy <= needs.exhausted and not was_exhausted:
        _interrupt(tick, resident, "exhausted")


def _interrupt(tick: Tick, resident: str, need: str) -> None:
    me = tick.world.residents[resident]
    suffered = tick.record(Suffered(actor=resident, need=need))
    # Someone already on their way to a meal or to bed has nothing to decide.
    if not (me.journey and me.activity and me.activity.doing in ("eating", "cooking", "sleeping")):
        me.trigger, me.trigger_event = f"You are {need}.", suffered.id


def _collapse(view: View) -> None:
    stop(view)
    errand, now = PassOut(place=view.me.place, minutes=COLLAPSE_MINUTES), view.world.tick
    collapsed = view.tick.record(Collapsed(actor=view.id))
    until = now + view.world.clock.ticks(COLLAPSE_MINUTES)
    view.me.activity = Activity(
        tool=errand.name, arguments=errand.model_dump(), doing=errand.doing, cause=collapsed.id, until=until, began=now
    )
