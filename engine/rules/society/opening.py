"""The debts, grudges, plans and confidences that a town's files start it with."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from engine.rules.society.facts import know
from engine.rules.society.promises import Promised
from engine.rules.society.ties import offend, shift
from engine.state.circumstances import pair
from engine.state.tick import Tick
from engine.state.town.config import Pair

AnyPair = TypeVar("AnyPair", bound=Pair)


def set_the_scene(tick: Tick) -> None:
    opening, clock = tick.town.config.opening, tick.world.clock
    for friendship, by, to in _between_residents(tick, opening.friendships):
        for one, other in ((by, to), (to, by)):
            shift(tick, one, other, friendship.over, None, trust=0.35, warmth=0.45)
            tick.world.residents[one].own_tie(other).favour = friendship.over
        tick.world.bonds.setdefault(pair(by, to), "friend")
    for grudge, by, to in _between_residents(tick, opening.grudges):
        offend(tick, by, to, grudge.over, None, hurt=0.2)
    for debt, by, to in _between_residents(tick, opening.debts):
        tick.record(Promised(actor=by, to=to, kind="loan", due=clock.tick_of(debt.due), coins=debt.coins))
    for plan, by, to in _between_residents(tick, opening.plans):
        if venue := tick.town.map.find(plan.place):
            tick.record(Promised(actor=by, to=to, kind="plan", due=clock.tick_of(plan.due), venue=venue.id))
    for knowledge in opening.knows:
        knower, subjects = tick.town.find(knowledge.by), set(map(tick.town.find, knowledge.about))
        for fact in tick.world.facts.values():
            if knower and fact.about in subjects and fact.id not in tick.world.residents[knower].beliefs:
                know(tick, knower, fact)


def _between_residents(tick: Tick, declared: Sequence[AnyPair]) -> Iterator[tuple[AnyPair, str, str]]:
    for entry in declared:
        by, to = tick.town.find(entry.by), tick.town.find(entry.to)
        if by and to and by != to:
            yield entry, by, to
