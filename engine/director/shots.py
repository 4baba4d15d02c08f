"""Frames the shot of a tick. The tick is over by then, so it is known where the talk will be."""

from typing import Literal

from engine.director.episodes import belongs_to
from engine.director.protagonist import Drama, choose_protagonist
from engine.director.running_order import Billed
from engine.director.script import drama_of, moment_of, people_in, star_of
from engine.director.stories.causes import Causes
from engine.state.events import Logged
from engine.state.show import Pace, Shot
from engine.state.world import WorldState

WORTH_A_NEW_LINE, BIG_EVENT = 2, 7


def of_scene(world: WorldState, one: Billed, events: list[Logged], shown: set[int], causes: Causes) -> Shot:
    """The shot of one scene, with its own lines and no others. `shown` has the ids of those that have been seen."""
    scene, here = one.scene, world.residents
    talk = [line for line in _lines_of(one, events, causes) if line.id not in shown]
    turns = {event.turn for event in scene.events if event.turn}
    thoughts = [it for it in events if it.type == "decided" and it.turn in turns and it.get("thought") and not talk]
    speakers = [who for line in talk for who in (line.actor, line.get("to")) if who in here]
    people = [who for who in (*([one.lead.resident] if one.lead else ()), *scene.people) if who in here]
    cut = max((event for event in scene.events if moment_of(event).cut), key=drama_of, default=None)
    star = star_of(scene.peak)
    if moment_of(scene.peak).front_page and star and star not in here:
        shot = _farewell(world, star, events)
    elif not speakers and (cut or not people):
        shot = _cut_to(world, cut or scene.peak, events)
    else:
        # Somebody who is only talked about may be across town.
        first = next((who for who in people if who in speakers), (speakers or people)[0])
        near = [who for who in people if here[who].place == here[first].place and not here[who].journey]
        is_staged = one.is_turn or any(moment_of(it).stage for it in (*scene.events, *talk))
        is_staged = (is_staged and bool(talk)) or any(moment_of(it).front_page for it in scene.events)
        shot = Shot(
            kind="staged" if is_staged else "two_shot" if talk else "follow",
            scene=world.tick,
            subjects=list(dict.fromkeys([first, *speakers, *near])),
            place=None if here[first].journey else here[first].place,
            reasons=[scene.peak.text],
            conversation=talk[0].get("conversation") if talk else None,
        )
    ids = sorted(event.id for event in (*thoughts, *talk, *scene.events) if event.id not in shown)
    story = {"story": one.lead.resident, "is_in_the_story": belongs_to(one.lead, scene)} if one.lead else {}
    return shot.model_copy(update={"events": ids, "change": round(scene.change, 2), **story})


def of_talk(world: WorldState, lead: str, events: list[Logged], shown: set[int]) -> Shot | None:
    """The shot of whatever a model had the lead say, hear or think that has not been shown."""
    unseen = [it for it in events if it.get("by") == "model" and it.id not in shown]
    talk = _best_talk([event for event in unseen if lead in people_in(event)], unseen)
    thoughts = [it for it in unseen if it.type == "decided" and it.actor == lead and it.get("thought")]
    if not (talk or thoughts):
        return None
    shot = _on(world, lead, [*thoughts, *talk], [], None)
    return shot.model_copy(update={"events": sorted(it.id for it in (*thoughts, *talk)), "pace": "normal"})


def _lines_of(one: Billed, events: list[Logged], causes: Causes) -> list[Logged]:
    """The lines that brought a scene about, those before them, their answer, and after a turn any parting word."""
    deeds, said = one.scene.events, [event for event in events if event.type == "said"]
    if places := {f"place:{it.place}" for it in deeds if moment_of(it).cut and moment_of(it).stage}:
        return [line for line in said if line.get("channel") in places]
    own = [line for line in said if any(line.turn == it.turn or line.id in it.causes for it in deeds)]
    if not own:
        return []
    lines = {line.id: line for last in own for line in causes.exchange(last) if line.tick == last.tick}
    for line in said:
        # A move can change something before it is answered, as a question does that lets a secret out.
        if line.get("parent") in lines and "." in (line.get("move") or "") and "." not in (own[-1].get("move") or ""):
            lines[line.id] = line
    lines |= {line.id: line for line in causes.stepped_in_on(lines[min(lines)], deeds[0])}
    pair, last = {own[-1].actor, own[-1].get("to")}, max(lines)
    # A model's lines are shown whether or not they changed anything, so those that came first must be shown first.
    talk = (line for line in said if line.get("conversation") == own[-1].get("conversation") and line.id < last)
    lines |= {line.id: line for line in talk if line.get("by") == "model"}
    after = [line for line in said if line.id > last and {line.actor, line.get("to")} == pair][:1]
    lines |= {line.id: line for line in after if one.is_turn and line.get("act") == "leave"}
    return sorted(lines.values(), key=lambda line: line.id)


def choose(world: WorldState, events: list[Logged], scores: dict[str, Drama], last: Shot | None) -> Shot:
    """The shot of a tick in a town that has no episodes."""
    if cuts := [event for event in events if moment_of(event).cut]:
        return _cut_to(world, max(cuts, key=drama_of), events)
    if (protagonist := choose_protagonist(world, events, scores, last)) is None:
        opening = world.tick <= 1
        scene = last.scene if last and last.kind == "establishing" and not opening else world.tick
        pace: Pace = "normal" if opening else "dull" if scores else "night"
        return Shot(kind="establishing", scene=scene, pace=pace)
    if protagonist not in world.residents:
        return _farewell(world, protagonist, events)
    return _on(world, protagonist, events, scores[protagonist].reasons if protagonist in scores else [], last)


def _on(world: WorldState, protagonist: str, events: list[Logged], reasons: list[str], last: Shot | None) -> Shot:
    theirs = [event for event in events if protagonist in people_in(event)]
    peak = max((drama_of(event) for event in theirs), default=0)
    talk = _best_talk(theirs, events)
    subjects = list(dict.fromkeys([protagonist, *(who for event in talk for who in people_in(event))]))
    conversation = talk[0].get("conversation") if talk else None
    # The narrator's line lasts for a scene, so a scene is one person and one thing that is happening to them.
    goes_on = last is not None and (last.protagonist, last.conversation) == (protagonist, conversation)
    goes_on = goes_on and peak < (BIG_EVENT if talk else WORTH_A_NEW_LINE)
    is_staged = any(moment_of(e).front_page or (talk and moment_of(e).stage) for e in (*theirs, *talk))
    state = world.residents[protagonist]
    return Shot(
        kind="staged" if is_staged else "two_shot" if talk else "follow",
        scene=last.scene if last and goes_on else world.tick,
        subjects=subjects,
        place=None if state.journey else state.place,
        reasons=reasons,
        pace="normal" if peak or not goes_on or any(event.get("thought") for event in theirs) else "dull",
        conversation=conversation,
    )


def _best_talk(theirs: list[Logged], events: list[Logged]) -> list[Logged]:
    """The lines of the protagonist's most dramatic conversation. `theirs` are the protagonist's events."""
    lines = [event for event in events if event.type == "said"]
    held_in = {line.turn: line.get("conversation") for line in lines}
    worth = dict.fromkeys((event.get("conversation") for event in theirs if event.type == "said"), 0.0)
    for event in theirs:
        if held_in.get(event.turn) in worth:
            worth[held_in[event.turn]] += drama_of(event)
    best = max(worth, key=lambda conversation: worth[conversation], default=None)
    return [line for line in lines if line.get("conversation") == best]


def _farewell(world: WorldState, gone: str, events: list[Logged]) -> Shot:
    """The shot for a resident who has just left, which is on whoever will miss them most."""
    closest = max(world.residents, key=lambda who: world.residents[who].tie(gone).warmth, default=None)
    reasons = [event.text for event in events if moment_of(event).front_page and star_of(event) == gone]
    place = world.residents[closest].place if closest else None
    return Shot(
        kind="staged", scene=world.tick, subjects=[gone, *filter(None, [closest])], place=place, reasons=reasons
    )


def _cut_to(world: WorldState, cut: Logged, events: list[Logged]) -> Shot:
    """The shot for an event that has its own scene: of its star, of those who saw them go, or of the town."""
    star = star_of(cut)
    theirs = [event for event in events if drama_of(event) and star in people_in(event)]
    cast = [star, *(who for event in theirs for who in people_in(event))] if star in world.residents else cut.witnesses
    present = [who for who in dict.fromkeys(cast) if who and who in world.residents]
    if there := [] if star else [who for who in present if world.residents[who].place == cut.place]:
        return Shot(kind="follow", scene=world.tick, subjects=there[:1], place=cut.place, reasons=[cut.text])
    if not (star and present):
        return Shot(kind="establishing", scene=world.tick, reasons=[cut.text])
    place = world.residents[present[0]].place
    subjects = [who for who in present if world.residents[who].place == place]
    subjects = subjects if star in subjects else [star, *subjects]
    staged = any(moment_of(event).stage for event in theirs)
    kind: Literal["follow", "two_shot", "staged"] = "staged" if staged else "two_shot" if subjects[1:] else "follow"
    return Shot(kind=kind, scene=world.tick, subjects=subjects, place=place, reasons=[cut.text])
