"""Chooses the protagonist and the shot. It has the whole tick in hand, so it knows where the talk will be."""

from typing import Literal

from engine.director.drama import Drama
from engine.director.script import moment_of, people_in, star_of
from engine.state.events import Logged
from engine.state.show import Shot
from engine.state.world import WorldState

HOLD_TICKS = 3
"""A scene lasts at least this long, unless its protagonist is idle and something big happens elsewhere."""
STALE_TICKS = 6
BIG = 5.0
"""Drama in one tick that is worth cutting away for."""
BETTER_BY = 1.0
QUIET_TOWN = 0.3
"""With no more than this share of the town awake and nothing happening, the shot is of the whole town."""


def choose(world: WorldState, events: list[Logged], scores: dict[str, Drama], last: Shot | None) -> Shot:
    if cuts := [event for event in events if moment_of(event).cut]:
        return _cut_to(world, max(cuts, key=lambda event: moment_of(event).drama), events)
    anything_on = any(drama.now for drama in scores.values())
    opening = world.tick <= 1
    if opening or (len(scores) <= QUIET_TOWN * len(world.residents) and not anything_on) or not scores:
        scene = last.scene if last and last.kind == "establishing" and not opening else world.tick
        return Shot(kind="establishing", scene=scene, pace="normal" if opening else "dull" if scores else "night")
    protagonist = _protagonist(world, scores, last)
    # The narrator's line is about the protagonist, and lasts for a scene.
    same_scene = last is not None and protagonist == last.protagonist
    scene = last.scene if last and same_scene else world.tick
    theirs = [event for event in events if protagonist in people_in(event)]
    conversations = {event.get("conversation") for event in theirs} - {None}
    talk = [event for event in events if event.type == "said" and event.get("conversation") in conversations]
    subjects = list(dict.fromkeys([protagonist, *(who for event in talk for who in people_in(event))]))
    state = world.residents[protagonist]
    return Shot(
        kind="follow" if not talk else "staged" if any(moment_of(e).stage for e in (*theirs, *talk)) else "two_shot",
        scene=scene,
        subjects=subjects,
        place=None if state.journey else state.place,
        reasons=scores[protagonist].reasons,
        pace="normal" if anything_on or not same_scene or any(e.type == "decided" for e in events) else "dull",
    )


def _cut_to(world: WorldState, cut: Logged, events: list[Logged]) -> Shot:
    """A scene of one event: with whoever it is about, or those who saw them go, or else the whole town."""
    star = star_of(cut)
    theirs = [event for event in events if moment_of(event).drama and star in people_in(event)]
    cast = [star, *(who for event in theirs for who in people_in(event))] if star in world.residents else cut.witnesses
    present = [who for who in dict.fromkeys(cast) if who and who in world.residents]
    if not (star and present):
        return Shot(kind="establishing", scene=world.tick, reasons=[cut.text])
    place = world.residents[present[0]].place
    subjects = [who for who in present if world.residents[who].place == place]
    subjects = subjects if star in subjects else [star, *subjects]
    staged = any(moment_of(event).stage for event in theirs)
    kind: Literal["follow", "two_shot", "staged"] = "staged" if staged else "two_shot" if subjects[1:] else "follow"
    return Shot(kind=kind, scene=world.tick, subjects=subjects, place=place, reasons=[cut.text])


def _protagonist(world: WorldState, scores: dict[str, Drama], last: Shot | None) -> str:
    # Someone to whom something is happening comes before someone who is merely owed a turn.
    busy = [resident for resident, drama in scores.items() if drama.now]
    best = max(busy or scores, key=lambda resident: scores[resident].score)
    if last is None or last.protagonist not in scores:
        return best
    current, held = scores[last.protagonist], world.tick - last.scene
    if held < HOLD_TICKS:
        worth_a_cut = scores[best].now >= BIG and current.now < scores[best].now / 2
    else:
        worth_a_cut = scores[best].score > current.score + BETTER_BY or (bool(busy) and not current.now)
        worth_a_cut = worth_a_cut and (bool(busy) or held >= STALE_TICKS)
    return best if worth_a_cut else last.protagonist
