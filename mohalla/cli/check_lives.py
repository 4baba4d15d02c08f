"""The part of `check` that shows which ambitions instinct would make of each resident's goals."""

from engine.errors import TownError
from engine.rules.ruleset import RULESETS
from engine.rulesets import vetted
from engine.state.basics.clock import Clock
from engine.state.circumstances import Ambition
from engine.state.tick import Tick
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState

SOURCES = {
    "stated": "stated",
    "model": "read by the model",
    "plain": "read from plain English",
    "unknown": "unknown until a model reads it",
}


def bindings(town: Blueprint) -> dict[str, list[str]]:
    """Each resident's ambitions, found by founding the town in memory. Empty if the town cannot be founded."""
    config = town.config
    clock = Clock(first_minute=config.starts_at, tick_minutes=config.tick_minutes)
    tick = Tick(WorldState(seed=config.seed, clock=clock), town)
    try:
        with tick.world.lock:
            RULESETS[vetted(town).config.ruleset]().found(tick)
            return {who: [_described(tick, it) for it in tick.world.ambitions_of(who)] for who in tick.everyone()}
    except TownError:
        return {}


def _described(tick: Tick, ambition: Ambition) -> str:
    forms = {"other": "who", "third": "who", "place": "place", "office": "office", "coins": "money"}
    about = [
        tick.wording.format_field(ambition.cast[role], form) for role, form in forms.items() if role in ambition.cast
    ]
    day = tick.world.clock.at(ambition.deadline).day
    return f"ambition: {', '.join([ambition.kind, *about])}, by day {day} ({SOURCES[ambition.source]}): {ambition.want}"
