"""Starts an incident when the town has been quiet for a while. The draw is seeded, and part of the history."""

from engine.director.script import moment_for
from engine.rules.ruleset import Ruleset
from engine.state.events import Event
from engine.state.tick import Tick

EVENTFUL = 6.0
"""An event with this much drama ends a lull."""
HOURS = range(9, 20)


def intervene(tick: Tick, ruleset: Ruleset) -> None:
    """Runs at the start of a tick, and starts an incident if one is due."""
    world, settings, story = tick.world, tick.town.config.storyteller, tick.world.story
    rest = world.clock.ticks(settings.rest_hours * 60)
    rested = story.last_incident is None or world.tick - story.last_incident >= rest
    lull = story.lull >= world.clock.ticks(settings.lull_hours * 60)
    if not (settings.enabled and rested and lull and world.now.minute // 60 in HOURS):
        return
    luck = tick.chance("storyteller")
    deck = [incident for incident in tick.town.calendar.incidents if incident.from_day <= world.now.day]
    since = world.tick - world.clock.ticks(settings.rests_before_a_repeat * settings.rest_hours * 60)
    deck = [incident for incident in deck if story.drawn.get(incident.name, since) <= since]
    luck.shuffle(deck)
    # Whatever has waited longest comes first, so nothing repeats until the deck is spent.
    deck.sort(key=lambda incident: story.drawn.get(incident.name, 0))
    for incident in deck:
        if not incident.unknown_placeholders and ruleset.bring_about(tick, incident, luck):
            story.drawn[incident.name], story.last_incident = world.tick, world.tick
            return


def listen(tick: Tick) -> None:
    """Runs at the end of a tick, and counts the daytime ticks since anything eventful."""
    if any(_drama(event) >= EVENTFUL for event in tick.events):
        tick.world.story.lull = 0
    elif tick.world.now.minute // 60 in HOURS:
        tick.world.story.lull += 1


def _drama(event: Event) -> float:
    fields = vars(event)
    usual = moment_for(event.type, fields.get("act") or fields.get("kind")).drama
    return max(usual, fields.get("drama", 0)) if moment_for(event.type, None).own else usual
