"""The cue for a tick, and the narration from a template."""

from random import Random

from engine.director.script import moment_of, people_in, script, star_of
from engine.state.events import Logged
from engine.state.show import Cue, Narration, Shot
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.text import shorten

CAPTION_CHARACTERS = 140
LOW_MOOD, SICK_HUNGER = 45, 85


def shown(shot: Shot, events: list[Logged]) -> list[Logged]:
    """The events that a viewer of this shot sees, and those that befall the whole town."""
    wide = not shot.subjects and any(moment_of(event).cut for event in events)

    def in_view(event: Logged) -> bool:
        everyones = moment_of(event).cut or (event.actor is None and bool(event.witnesses))
        return wide or everyones or not set(people_in(event)).isdisjoint(shot.subjects)

    return [event for event in events if (moment_of(event).drama or event.type == "decided") and in_view(event)]


def cue_for(world: WorldState, shot: Shot, seen: list[Logged], narration: Narration) -> Cue:
    peak = max((e for e in seen if moment_of(e).face), key=lambda event: moment_of(event).drama, default=None)
    resident = (star_of(peak) if peak else None) or shot.protagonist
    name = world.name(resident) if resident else str(world.now)
    if peak and (moment := moment_of(peak)).face:
        caption = shorten(peak.text, CAPTION_CHARACTERS)
        return Cue(
            face=moment.face,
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


def from_template(world: WorldState, wording: Wording, shot: Shot, seen: list[Logged]) -> Narration:
    peak = max((e for e in seen if moment_of(e).narration), key=lambda event: moment_of(event).drama, default=None)
    idle = script().idle
    if peak:
        templates, fields = moment_of(peak).narration, peak.model_dump()
    elif shot.protagonist:
        state = world.residents[shot.protagonist]
        doing = "walking" if state.journey else state.activity.doing if state.activity else "anything"
        place = state.journey.destination if state.journey else state.place
        templates, fields = idle.get(doing, idle["anything"]), {"actor": shot.protagonist, "place": place}
    else:
        templates, fields = (
            idle["dawn" if 5 * 60 <= world.now.minute < 12 * 60 else "night"],
            {"weekday": world.now.weekday},
        )
    text = wording.sentence(Random(f"{world.seed}/{world.tick}").choice(templates), fields)
    return Narration(scene=shot.scene, text=text, by="template", events=[event.id for event in seen])
