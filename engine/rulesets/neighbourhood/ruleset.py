"""The order of a tick in an everyday town."""

from collections.abc import Iterator
from dataclasses import replace

from engine.rules.census import take_census
from engine.rules.lives import (
    ambitions,
    ballots,
    circumstances,
    departures,
    dilemmas,
    goals,
    illness,
    intentions,
    life_summary,
    new_ambitions,
    newcomers,
    occasions,
    offers,
    readings,
    scenes,
    since_then,
    time_passing,
)
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.outcome import Outcome
from engine.rules.ruleset import Ruleset
from engine.rules.society import encounters, facts, promises, rumours, ties
from engine.rules.society.opening import set_the_scene
from engine.rules.society.speech import speak, speech
from engine.rules.tool import Option, Thwarted, decide
from engine.rules.view import Summons, Turn, View
from engine.rulesets.neighbourhood import bills, conditions, household, incidents, needs
from engine.rulesets.neighbourhood.errand import CarryOn, move_on, tool
from engine.rulesets.neighbourhood.occasions import turn_the_calendar
from engine.state.tick import Tick
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.talk import tasks

FIRST_TO_PLAN = 5
"""Nothing is on screen until the first tick is thought out, so only this many of a model's residents plan in it."""


class Neighbourhood(Ruleset):
    """The everyday town. Subclass it to add to its waves. `think_always` is true under `--think always`."""

    briefing = "neighbourhood.j2"
    bring_about = staticmethod(incidents.bring_about)
    circumstances = conditions.CIRCUMSTANCES

    @classmethod
    def vet(cls, town: Blueprint) -> None:
        repertoire_of(town)

    def found(self, tick: Tick) -> None:
        take_census(tick)
        circumstances.follow_the_files(tick)
        household.bond_relatives(tick)
        set_the_scene(tick)
        # Where a goal and a crush are the same want, it keeps the author's words.
        _adopt_ambitions(tick)
        household.start_crushes(tick)
        tick.world.talk_credit = encounters.most_saved(tick)

    def advance(self, tick: Tick) -> None:
        illness.run_its_course(tick)
        follow_the_files(tick)
        turn_the_calendar(tick)
        for resident in tick.everyone():
            needs.wear_down(tick, resident)
            move_on(tick, resident)
        incidents.end_layoffs(tick)
        household.pay_incomes(tick)
        bills.fall_due(tick)
        promises.come_due(tick)
        encounters.earn_lines(tick)
        time_passing.lift_holds(tick)
        if tick.world.now.minute < tick.world.clock.tick_minutes:
            offers.let_lapse(tick)
            ambitions.allow_a_last_try(tick)
            facts.let_old_news_fade(tick)
            ties.let_old_grudges_go(tick)
            time_passing.let_ties_fade(tick)

    def waves(self, tick: Tick) -> Iterator[list[Summons]]:
        yield from _taking_stock(tick)
        occasions.draw_near(tick)
        occasions.pass_the_floor(tick)
        yield list(ballots.polling(tick))
        ballots.count(tick)
        tasks.sweep(tick)
        intentions.pursue(tick)
        yield list(self._deciding(tick))
        tasks.sweep(tick)
        scenes.sit_down_to_supper(tick)
        encounters.strike_up(tick)
        yield from encounters.reply_waves(tick, at_a_lull=_pass_the_floor)
        promises.note_those_kept(tick)
        if any(event.type == "learned" for event in tick.events):
            rumours.let_secrets_out(tick)
        time_passing.harden_feuds(tick)
        ambitions.review(tick)
        occasions.announce_what_follows(tick)
        dilemmas.notice(tick)
        for room in newcomers.rooms_due(tick):
            yield [Summons(newcomers.imagine(tick, room).knows, "newcomer", "A room has been taken.", room.cause)]
        turning_in = list(_turning_in(tick))
        yield from _judging(tick, turning_in)
        yield turning_in
        since_then.take_note(tick)

    def menu(self, view: View) -> list[Option]:
        if view.task:
            return [*speech.options(view), *scenes.lines_to_others(view)]
        options = list(CarryOn.options(view)) if view.me.journey else tool.options(view)
        return needs.within_reach_of_the_ill(view, options) if view.me.ill else options

    def goal_lines(self, world: WorldState, resident: str) -> tuple[str, ...]:
        return life_summary.goal_lines(world, resident)

    def resolve(self, turn: Turn, option: Option) -> Outcome:
        if turn.task:
            if why := scenes.turn_to(turn, option.to):
                return Outcome.dropped(why)
            return speak(turn, option.action, option.besides)
        if not turn.me.journey:
            turn.me.trigger, turn.me.trigger_event = "", None
        outcome = decide(turn, option)
        if not outcome.applied:
            turn.record(Thwarted(actor=turn.id, why=outcome.why))
        return outcome

    def _deciding(self, tick: Tick) -> Iterator[Summons]:
        """Calls on those who must choose what to do next, except anybody who is in the middle of a talk."""
        talking, by_habit = encounters.talking(tick), not self.think_always
        for resident in tick.everyone():
            me = tick.world.residents[resident]
            if me.asleep or (by_habit and resident in talking):
                continue
            if not me.journey and (me.trigger or me.activity is None):
                trigger = me.trigger or "You are free to do something."
                yield Summons(resident, "act", trigger, me.trigger_event, by_habit=by_habit)
            elif self.think_always:
                yield Summons(resident, "act", "Time passes.")


def follow_the_files(tick: Tick) -> None:
    departures.see_off(tick)
    take_census(tick)
    circumstances.follow_the_files(tick)
    newcomers.welcome(tick)
    household.bond_relatives(tick)
    _adopt_ambitions(tick)


def _adopt_ambitions(tick: Tick) -> None:
    ambitions.drop_forbidden(tick)
    for resident in tick.everyone():
        new_ambitions.adopt_declared(tick, resident)
        goals.adopt(tick, resident)


def _reading(tick: Tick) -> Iterator[list[Summons]]:
    """Souls are read before goals, since what a goal may mean depends on ages."""
    if souls := readings.due(tick, readings.unread_souls(tick)):
        yield souls
        take_in_readings(tick)
    yield readings.due(tick, readings.unread_goals(tick))


def take_in_readings(tick: Tick) -> None:
    before = tick.town
    tick.take_in_readings()
    circumstances.follow_the_files(tick)
    household.bond_relatives(tick)
    _adopt_ambitions(tick)
    household.start_crushes(tick, before)


def _taking_stock(tick: Tick) -> Iterator[list[Summons]]:
    """Goals become ambitions, the day is planned, and what has changed is thought about."""
    world = tick.world
    awake = [who for who in tick.everyone() if not world.residents[who].asleep]
    yield from _reading(tick)
    unplanned = [who for who in awake if world.residents[who].planned_day < world.now.waking_day]
    if world.tick == 1:
        # A plan is no use until its maker's age and goals have been read.
        ageless = (it for it in readings.unread_souls(tick) if tick.town.souls[it.resident].front.age is None)
        unread = {it.resident for it in (*ageless, *readings.unread_goals(tick))}
        unplanned = [who for who in unplanned if who not in unread]
        waiting = sorted(filter(tick.on_a_model, unplanned), key=lambda who: -len(world.ambitions_of(who)))
        unplanned = [who for who in unplanned if who not in waiting[FIRST_TO_PLAN:]]
    yield [
        Summons(who, "aim", "What do you want now?", world.residents[who].turning_point)
        for who in unplanned
        if new_ambitions.arising(View(tick, who))
    ]
    yield [Summons(who, "plan", "The day is ahead of you.") for who in unplanned]
    yield list(dilemmas.pending(tick))


def _pass_the_floor(tick: Tick) -> None:
    occasions.pass_the_floor(tick)
    scenes.let_others_step_in(tick)


def _judging(tick: Tick, turning_in: list[Summons]) -> Iterator[list[Summons]]:
    """A turn gives one verdict, so whoever gave one is asked again about the rest."""

    def open_matters(summons: Summons) -> int:
        who = summons.resident
        return len(goals.to_be_judged(tick.world, who)) + len(promises.to_be_judged(tick.world, who))

    judges = [(replace(it, kind="judge"), count) for it in turning_in if (count := open_matters(it))]
    while judges:
        yield [summons for summons, _ in judges]
        judges = [(it, left) for it, before in judges if 0 < (left := open_matters(it)) < before]


def _turning_in(tick: Tick) -> Iterator[Summons]:
    for resident in tick.everyone():
        me = tick.world.residents[resident]
        just_in_bed = me.activity and me.activity.tool == needs.Sleep.name and me.activity.began == tick.world.tick
        if me.activity and just_in_bed and me.reflected_day < tick.world.now.day_slept_on:
            yield Summons(resident, "night", "It is bedtime.", me.activity.cause)
