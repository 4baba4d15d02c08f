"""The part of `check` that shows which ambitions instinct would make of each resident's goals."""

from engine.errors import TownError
from engine.rules.lives import ambitions, new_ambitions
from engine.rules.ruleset import RULESETS
from engine.rules.view import View
from engine.rulesets import vetted
from engine.state.basics.clock import Clock
from engine.state.circumstances import Ambition
from engine.state.tick import Tick
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState


def bindings(town: Blueprint) -> dict[str, list[str]]:
    """Each resident's ambitions, found by founding the town in memory. Empty if the town cannot be founded."""
    config = town.config
    clock = Clock(first_minute=config.starts_at, tick_minutes=config.tick_minutes)
    tick = Tick(WorldState(seed=config.seed, clock=clock), town)
    try:
        with tick.world.lock:
            RULESETS[vetted(town).config.ruleset]().found(tick)
            return {who: _bound(tick, who) for who in tick.everyone() if tick.world.residents[who].home}
    except TownError:
        return {}


def _bound(tick: Tick, resident: str) -> list[str]:
    view, unread = View(tick, resident), []
    while goal := new_ambitions.unbound_goal(tick, resident):
        new_ambitions.note_as_bound(view, goal)
        best = max(new_ambitions.readings(view, goal), key=lambda option: option.appeal, default=None)
        if best and isinstance(best.action, new_ambitions.TakeUp) and best.action.wish:
            ambitions.begin(view, ambitions.AmbitionDraft(**best.action.wish), None)
        else:
            unread.append(f"no kind of ambition fits: {goal}")
    return [*(_described(tick, ambition) for ambition in tick.world.ambitions_of(resident)), *unread]


def _described(tick: Tick, ambition: Ambition) -> str:
    forms = {"other": "who", "third": "who", "place": "place", "office": "office", "coins": "money"}
    about = [
        tick.wording.format_field(ambition.cast[role], form) for role, form in forms.items() if role in ambition.cast
    ]
    day = tick.world.clock.at(ambition.deadline).day
    return f"ambition: {', '.join([ambition.kind, *about])}, by day {day}: {ambition.want}"
