"""The part of `check` that shows the ambitions that each resident's goals have become."""

from contextlib import suppress
from pathlib import Path

from engine.errors import TownError
from engine.rules.lives import ambitions, goals, new_ambitions
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.ruleset import RULESETS
from engine.rules.view import View
from engine.rulesets import vetted
from engine.state.basics.clock import Clock
from engine.state.circumstances import Ambition
from engine.state.tick import Tick
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.store.history.archive import Archive

SOURCES = {
    "stated": "stated",
    "model": "read by the model",
    "plain": "read from plain English",
    "unknown": "unknown until a model reads it",
}


def bindings(root: Path, town: Blueprint) -> dict[str, list[str]]:
    """Each resident's ambitions as they stand, with any new goals. A town that has not begun is founded in memory."""
    config = town.config
    clock = Clock(first_minute=config.starts_at, tick_minutes=config.tick_minutes)
    tick = Tick(WorldState(seed=config.seed, clock=clock), town)
    try:
        with tick.world.lock:
            RULESETS[vetted(town).config.ruleset]().found(tick)
    except TownError:
        return {}
    found = {who: _ambitions(tick, who) for who in tick.everyone()}
    # A history that is missing or damaged has its own finding.
    with suppress(TownError), Archive.open(root) as archive:
        tick = Tick(archive.world(), town)
        for who in found.keys() & {who for who, it in tick.world.residents.items() if it.goals_seen}:
            with tick.world.lock:
                new_ambitions.adopt_declared(tick, who)
                goals.adopt(tick, who)
            found[who] = _ambitions(tick, who)
    return found


def _ambitions(tick: Tick, resident: str) -> list[str]:
    mine, seen = tick.world.ambitions_of(resident), tick.world.residents[resident].goals_seen
    waiting = [goal for goal in tick.town.souls[resident].goals if new_ambitions.fingerprint(goal) not in seen]
    waiting *= len(mine) >= ambitions.MOST_AT_ONCE
    told = [f"waits, since nobody has more than {ambitions.MOST_AT_ONCE} ambitions: {goal}" for goal in waiting]
    return [*(_described(tick, ambition) for ambition in mine), *told]


def _described(tick: Tick, ambition: Ambition) -> str:
    forms = {"other": "who", "third": "who", "place": "place", "office": "office", "coins": "money"}
    about = [
        tick.wording.format_field(ambition.cast[role], form) for role, form in forms.items() if role in ambition.cast
    ]
    day = tick.world.clock.at(ambition.deadline).day
    view, source = View(tick, ambition.owner), SOURCES[ambition.source]
    if ambition.kind in repertoire_of(tick.town).kinds and ambitions.is_out_of_character(view, ambition.kind):
        source += ", but `never` rules it out"
    elif ambition.kind != ambitions.OWN and ambition.cast.get("other") in view.avoided:
        source += ", but `avoids` keeps them apart"
    return f"ambition: {', '.join([ambition.kind, *about])}, by day {day} ({source}): {ambition.want}"
