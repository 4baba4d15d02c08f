"""The order of a tick in an everyday town."""

from collections.abc import Iterator
from random import Random

from engine.rules.census import take_census
from engine.rules.outcome import APPLIED, Outcome
from engine.rules.ruleset import Ruleset
from engine.rules.society import encounters, facts, promises, ties
from engine.rules.society.opening import set_the_scene
from engine.rules.society.speech import speak, speech
from engine.rules.tool import Decided, Option, Thwarted
from engine.rules.view import Summons, Turn, View
from engine.rulesets.neighbourhood import bills, incidents, needs
from engine.rulesets.neighbourhood.errand import CarryOn, move_on, tool
from engine.rulesets.neighbourhood.occasions import turn_the_calendar
from engine.rulesets.neighbourhood.rest import Sleep
from engine.state.calendar import Incident
from engine.state.tick import Tick
from engine.talk import tasks


class Neighbourhood(Ruleset):
    """The everyday town. Subclass it to add to its waves. `think_always` is true under `--think always`."""

    briefing = "neighbourhood.j2"

    def found(self, tick: Tick) -> None:
        take_census(tick)
        set_the_scene(tick)
        tick.world.talk_credit = encounters.most_saved(tick) / 2

    def advance(self, tick: Tick) -> None:
        take_census(tick)
        turn_the_calendar(tick)
        for resident in tick.everyone():
            needs.wear(tick, resident)
            move_on(tick, resident)
        incidents.end_layoffs(tick)
        bills.fall_due(tick)
        promises.come_due(tick)
        encounters.earn_lines(tick)
        if tick.world.now.minute < tick.world.clock.tick_minutes:
            facts.let_old_news_fade(tick)
            ties.let_old_grudges_go(tick)

    def bring_about(self, tick: Tick, incident: Incident, luck: Random) -> bool:
        return incidents.bring_about(tick, incident, luck)

    def waves(self, tick: Tick) -> Iterator[list[Summons]]:
        yield list(self._deciding(tick))
        tasks.sweep(tick)
        encounters.strike_up(tick)
        yield from encounters.reply_waves(tick)
        yield list(_turning_in(tick))

    def menu(self, view: View) -> list[Option]:
        if view.task:
            return speech.options(view)
        return list(CarryOn.options(view)) if view.me.journey else tool.options(view)

    def resolve(self, turn: Turn, option: Option) -> Outcome:
        action = option.action
        if turn.task:
            return speak(turn, action)
        obstacle = action.obstacle(turn)
        decided = Decided(actor=turn.id, tool=action.name, choice=option.label, thought=turn.words, by=turn.by)
        turn.cause = turn.record(decided).id
        if not turn.me.journey:
            turn.me.trigger, turn.me.trigger_event = "", None
        if obstacle:
            turn.record(Thwarted(actor=turn.id, why=obstacle))
            return Outcome.thwarted(obstacle)
        action.apply(turn)
        return APPLIED

    def _deciding(self, tick: Tick) -> Iterator[Summons]:
        for resident in tick.everyone():
            me = tick.world.residents[resident]
            if me.asleep:
                continue
            if not me.journey and (me.trigger or me.activity is None):
                yield Summons(resident, "act", me.trigger or "You are free to do something.", me.trigger_event)
            elif self.think_always:
                yield Summons(resident, "act", "Time passes.")


def _turning_in(tick: Tick) -> Iterator[Summons]:
    for resident in tick.everyone():
        me = tick.world.residents[resident]
        just_in_bed = me.activity and me.activity.tool == Sleep.name and me.activity.began == tick.world.tick
        if me.activity and just_in_bed and me.reflected_day < tick.world.now.waking_day:
            yield Summons(resident, "night", "It is bedtime.", me.activity.cause)
