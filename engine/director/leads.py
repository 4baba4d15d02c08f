"""Whom the camera is on during an episode: one of its two leads, unless something big happens to another."""

from engine.director.script import moment_of, people_in, star_of
from engine.state.events import Logged
from engine.state.show import Episode, Shot
from engine.state.world import WorldState

BIG = 7
"""The drama of one event that is worth cutting away for."""
GUESTS = {16 * 60: 1, 24 * 60: 3}
"""How many others may have led, by each minute of the day. A change of life is shown regardless."""
MOVES_THE_STORY, A_STORY, SMALL_TALK = 6, 1.25, 1.5
IDLE_MINUTES = 120
"""With nothing happening to either lead, each holds the picture this long."""


def protagonist(world: WorldState, events: list[Logged], episode: Episode, last: Shot | None) -> str | None:
    """None when both leads are asleep or gone, and nothing big is happening. A guest is noted in the episode."""
    chosen = _choose(world, events, episode, last)
    if chosen and chosen not in (*episode.leads, *episode.guests):
        episode.guests.append(chosen)
    return chosen


def _choose(world: WorldState, events: list[Logged], episode: Episode, last: Shot | None) -> str | None:
    ranked = sorted((event for event in events if moment_of(event).drama), key=lambda event: -moment_of(event).drama)
    if change := next((event for event in ranked if moment_of(event).front_page), None):
        return next((who for who in episode.leads if who in people_in(change)), star_of(change))
    talking = last and last.conversation and any(e.get("conversation") == last.conversation for e in ranked)
    worth = {lead: _worth(lead, ranked, episode) for lead in episode.leads if lead in world.residents}
    awake = [lead for lead in worth if worth[lead] or not world.residents[lead].asleep]
    best = max(awake, key=lambda lead: worth[lead], default=None)
    if last and talking and last.protagonist in world.residents and worth.get(best or "", 0) < MOVES_THE_STORY:
        return last.protagonist
    if best and (worth[best] >= MOVES_THE_STORY or world.tick == episode.opened):
        return best if worth[best] >= MOVES_THE_STORY else awake[0]
    if guest := _cutaway(world, ranked, episode):
        return guest
    if best is None or worth[best] >= SMALL_TALK:
        return best
    if last is None or last.protagonist not in awake:
        return awake[0]
    is_stale = world.tick - last.scene >= world.clock.ticks(IDLE_MINUTES)
    return awake[awake.index(last.protagonist) - 1] if is_stale else last.protagonist


def _worth(lead: str, events: list[Logged], episode: Episode) -> float:
    stories = [story.id for story in episode.stories]
    theirs = [event for event in events if lead in people_in(event)]
    drama = sum(moment_of(event).drama * (1 if star_of(event) == lead else 0.8) for event in theirs)
    drama += MOVES_THE_STORY * any(event.get("ambition") in stories for event in theirs)
    return drama * (A_STORY if lead == episode.leads[0] else 1)


def _cutaway(world: WorldState, ranked: list[Logged], episode: Episode) -> str | None:
    allowed = next(most for until, most in GUESTS.items() if world.now.minute < until)
    for event in (event for event in ranked if moment_of(event).drama >= BIG):
        people = [who for who in people_in(event) if who in world.residents]
        known = [who for who in (*episode.leads, *episode.guests) if who in people]
        if known or (people and len(episode.guests) < allowed):
            return (known or people)[0]
    return None
