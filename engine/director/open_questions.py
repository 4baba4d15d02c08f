"""Chooses the questions that an episode ends on."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from engine.director import template_fields
from engine.director.episodes import A_TURN, belongs_to, serves
from engine.director.outlook import Outlook
from engine.director.script import left_open_by, moment_of, people_in, script
from engine.director.stories.scenes import Scene, change_of
from engine.state.show import Episode, Lead, Thread
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.text import as_sentence


def still_open(
    archive: Archive, world: WorldState, wording: Wording, episode: Episode, shown: Outlook, threads: list[Thread]
) -> dict[str, int | None]:
    """The question that each story leaves, and any event that raised it. `threads` come most pressing first.

    `shown` has the scenes that were on screen. The A story always leaves one, unless its lead has gone.
    """
    questions = dict[str, int | None]()
    for lead in episode.cast:
        unasked = [it for it in threads if it.beats[0] not in questions.values()]
        left = dict(islice(_left_by(archive, world, wording, episode, lead, shown, unasked), 1))
        questions |= left or (_what_now(world, wording, episode, lead) if lead is episode.cast[0] else {})
    wants = [it for it in threads if it.beats[0] in world.ambitions]
    seen = {want for scene in shown.scenes for want in scene.ambitions}
    pressing = sorted(wants, key=lambda it: (it.beats[0] not in seen, episode.leads[0] not in it.cast))[:1]
    return questions or {_asked(world, it): it.beats[0] for it in pressing}


def _what_now(world: WorldState, wording: Wording, episode: Episode, lead: Lead) -> dict[str, int | None]:
    fields = {"lead": lead.resident, "other": _other_in(world, episode, lead)}
    templates = script().narrator["what_now_between" if fields["other"] else "what_now"]
    return {wording.sentence(templates[0], fields): None} if lead.resident in world.residents else {}


def _left_by(
    archive: Archive,
    world: WorldState,
    wording: Wording,
    episode: Episode,
    lead: Lead,
    shown: Outlook,
    threads: list[Thread],
) -> Iterator[tuple[str, int]]:
    """The story's own question, then those that its turn raises, and only then those of the lead's other scenes."""
    turn, other = shown.biggest_for(lead.resident), _other_in(world, episode, lead)
    theirs = [it for it in threads if lead.resident in it.cast or other in it.cast]
    yield from ((_asked(world, it), it.beats[0]) for it in theirs if it.beats[0] == lead.ambition)
    scenes = sorted(shown.of(lead.resident), key=lambda it: (it is not turn, not belongs_to(lead, it), -it.change))
    # A later scene between the same two may have undone the turn.
    since = [it for it in scenes if turn and it.tick > turn.tick and belongs_to(lead, it) and it.change >= A_TURN]
    for scene in (*since, *scenes):
        # The question that the episode opened on has had its answer, unless it is a want's.
        moved = (it for it in theirs if it.question != lead.question or it.beats[0] in world.ambitions)
        yield from ((_asked(world, it), it.beats[0]) for it in moved if _came_of(archive, world, scene, it))
        yield from _left_open(wording, world, scene)
        yield from ((it.question, it.beats[0]) for it in theirs if scene is turn and it.question == lead.question)


def _left_open(wording: Wording, world: WorldState, scene: Scene) -> Iterator[tuple[str, int]]:
    """The questions that a scene raises by what it changed, the biggest change first, each with its event."""
    for event in sorted(scene.events, key=change_of, reverse=True):
        is_a_parting = event.get("kind") in ("departure", "death")
        if is_a_parting or (world.residents.keys() >= {*people_in(event)} and event.get("about") != event.actor):
            asked = wording.variants(left_open_by(event), event.model_dump(), Random(0))
            yield from ((question, event.id) for question in asked)


def _other_in(world: WorldState, episode: Episode, lead: Lead) -> str | None:
    wanted = (story.cast.get("other") for story in episode.stories if story.id == lead.ambition)
    return next((str(who) for who in (*wanted, lead.other) if who in world.residents), None)


def _came_of(archive: Archive, world: WorldState, scene: Scene, thread: Thread) -> bool:
    """Whether a scene opened or moved a thread."""
    happened, turns = {it.id for it in scene.events}, {it.turn for it in scene.events if it.turn}
    if want := world.ambitions.get(thread.beats[0]):
        return serves(scene, want)
    if thread.last_beat < scene.tick:
        return False
    opening, *later = archive.some_events(thread.beats)
    # A thread that opened off camera over a trifle would ask about what was never shown.
    is_of_note = opening.id in happened or moment_of(opening).stage
    return is_of_note and any(it.turn in turns or happened & {it.id, *it.causes} for it in (opening, *later))


def _asked(world: WorldState, thread: Thread) -> str:
    want = world.ambitions.get(thread.beats[0])
    left = as_sentence(template_fields.time_left(world.clock, world.tick, want.deadline)) if want else ""
    return f"{thread.question} {left}".strip()
