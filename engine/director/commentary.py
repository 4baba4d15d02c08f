"""What a shot shows, and the cue that goes with it."""

from engine.director.script import ends_the_story, moment_of, people_in, star_of
from engine.state.events import Logged
from engine.state.show import Cue, Narration, Shot
from engine.state.world import WorldState
from engine.text import shorten

CAPTION_CHARACTERS = 140
LOW_MOOD, SICK_HUNGER = 45, 85


def shown(shot: Shot, events: list[Logged]) -> list[Logged]:
    """The events that a viewer of this shot sees, and those that befall the whole town."""
    wide = not shot.subjects and any(moment_of(event).cut for event in events)

    def is_worth_seeing(event: Logged) -> bool:
        return bool(moment_of(event).drama or event.get("thought"))

    def in_view(event: Logged) -> bool:
        everyones = (
            moment_of(event).cut or moment_of(event).front_page or (event.actor is None and bool(event.witnesses))
        )
        return wide or everyones or not set(people_in(event)).isdisjoint(shot.subjects)

    return [event for event in events if ends_the_story(event) or (is_worth_seeing(event) and in_view(event))]


def cue_for(world: WorldState, shot: Shot, seen: list[Logged], narration: Narration) -> Cue:
    peak = max((e for e in seen if moment_of(e).face), key=lambda event: moment_of(event).drama, default=None)
    # The last cue stays on the device, so it is the ending, whatever else happened in that tick.
    peak = next((event for event in seen if ends_the_story(event)), peak)
    resident = (star_of(peak) if peak else None) or shot.protagonist
    name = world.name(resident) if resident else str(world.now)
    if peak:
        moment = moment_of(peak)
        caption = shorten(peak.text, CAPTION_CHARACTERS)
        return Cue(
            face=moment.face or "happy",
            sound=moment.sound,
            caption=caption,
            resident=resident,
            name=name,
            drama=moment.drama,
            event=peak.id,
        )
    state = world.residents.get(resident or "")
    standing = world.board and world.board.standing(resident)
    unwell = standing.alert if standing else state and state.hunger >= SICK_HUNGER
    face = "sick" if unwell else "sad" if state and state.mood < LOW_MOOD else "happy"
    return Cue(face=face, sound=None, caption=narration.text, resident=resident, name=name, drama=0, event=None)
