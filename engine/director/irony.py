"""Finds what the viewer knows and the protagonist does not, for the narrator to point out."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from engine.state.show import Notebook, Shot
from engine.state.world import WorldState
from engine.text import as_sentence

DAYS_BEFORE_SAYING_IT_AGAIN, HOURS_BETWEEN_TWO, LONGEST_CLAIM = 4, 3, 130


class Irony(NamedTuple):
    kind: str
    """Its table under [irony] in moments.toml."""
    event: int
    fields: dict[str, Any]


def remark(world: WorldState, shot: Shot, notebook: Notebook, but: str = "") -> Irony | None:
    """Picks an irony that has not been pointed out lately, and notes it. It is about whoever the lead is with.

    `but` names a kind to pass over.
    """
    clock, lead = world.clock, shot.protagonist
    oldest = world.tick - DAYS_BEFORE_SAYING_IT_AGAIN * clock.ticks_a_day
    told = notebook.pointed_out = {key: tick for key, tick in notebook.pointed_out.items() if tick > oldest}
    is_too_soon = any(world.tick - tick < clock.ticks(60 * HOURS_BETWEEN_TWO) for tick in told.values())
    if lead not in world.residents or is_too_soon:
        return None
    company = [who for who in shot.subjects[1:] if who in world.residents]
    for irony in unknown_to(world, lead, company):
        key = f"{lead}/{irony.kind}/{irony.event}"
        if key not in told and irony.kind != but and len(irony.fields.get("claim", "")) < LONGEST_CLAIM:
            told[key] = world.tick
            return irony
    return None


def unknown_to(world: WorldState, lead: str, others: list[str]) -> Iterator[Irony]:
    me = world.residents[lead]
    for fact in world.facts.values():
        mine, claim = me.beliefs.get(fact.id), as_sentence(fact.text)
        if fact.kind == "secret" and fact.about == lead and not (fact.out or fact.common):
            for other in others:
                theirs = world.residents[other].beliefs.get(fact.id)
                # Whoever was there when it happened is known to know.
                was_there = theirs and not theirs.hops and (fact.fades or world.name(other) in fact.text)
                if theirs and not was_there and theirs.source != lead and not (mine and other in mine.shared_with):
                    yield Irony("known", fact.id, {"other": other, "claim": claim})
        elif fact.kind == "secret" and fact.about in others and not mine:
            yield Irony("hidden", fact.id, {"other": fact.about, "claim": claim})
        elif fact.kind == "lie" and fact.liar in others and mine and fact.about != lead:
            if mine.doubted or (fact.ending and fact.ending in mine.claim):
                continue
            yield Irony("fooled", fact.id, {"other": fact.liar, "claim": as_sentence(mine.claim)})
    prizes = {
        (it.kind, it.cast[role]) for it in world.ambitions_of(lead) for role in ("place", "office") if role in it.cast
    }
    for ambition in world.ambitions.values():
        # Once its owner has made a move, it may have been guessed.
        if ambition.owner in others and lead not in ambition.known_by and not ambition.marks:
            fields = {"other": ambition.owner, "their_want": ambition.want.rstrip(".")}
            if any((ambition.kind, thing) in prizes for thing in ambition.cast.values()):
                yield Irony("rival", ambition.id, fields)
            elif ambition.cast.get("other") == lead:
                yield Irony("designs", ambition.id, fields)
