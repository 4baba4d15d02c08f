"""Chooses the questions that an episode ends on."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from engine.director import template_fields
from engine.director.episodes import belongs_to, serves
from engine.director.outlook import Outlook
from engine.director.script import moment_of, people_in, script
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

    `shown` has the scenes that were on screen. If neither story leaves a question, a pressing want does.
    """
    questions = dict[str, int | None]()
    for lead in episode.cast:
        unasked = [it for it in threads if it.beats[0] not in questions.values()]
        if thread := _grown_from(archive, world, episode, lead, shown, unasked):
            questions[_asked(world, thread)] = thread.beats[0]
        else:
            questions |= dict(islice(_left_open(wording, world, shown.of(lead.resident)), 1))
    wants = [it for it in threads if it.beats[0] in world.ambitions]
    seen = {want for scene in shown.scenes for want in scene.ambitions}
    pressing = sorted(wants, key=lambda it: (it.beats[0] not in seen, episode.leads[0] not in it.cast))[:1]
    if questions or pressing:
        return questions or {_asked(world, it): it.beats[0] for it in pressing}
    lead = episode.cast[0]
    fields = {"lead": lead.resident, "other": _other_in(world, episode, lead)}
    templates = script().narrator["what_now_between" if fields["other"] else "what_now"]
    return {wording.sentence(templates[0], fields): None} if lead.resident in world.residents else {}


def _left_open(wording: Wording, world: WorldState, scenes: list[Scene]) -> Iterator[tuple[str, int]]:
    """The questions that some scenes raise by what they changed, the biggest change first, each with its event."""
    for event in sorted((it for scene in scenes for it in scene.events), key=change_of, reverse=True):
        of_the_move = script().moments.get(f"{event.type}.{event.get('move')}.{event.get('answer')}")
        if world.residents.keys() >= {*people_in(event)} and event.get("about") != event.actor:
            asked = wording.variants((of_the_move or moment_of(event)).leaves_open, event.model_dump(), Random(0))
            yield from ((question, event.id) for question in asked)


def _other_in(world: WorldState, episode: Episode, lead: Lead) -> str | None:
    wanted = (story.cast.get("other") for story in episode.stories if story.id == lead.ambition)
    return next((str(who) for who in (*wanted, lead.other) if who in world.residents), None)


def _grown_from(
    archive: Archive, world: WorldState, episode: Episode, lead: Lead, outlook: Outlook, threads: list[Thread]
) -> Thread | None:
    """The story's own thread, or one that the lead's scenes opened or moved on screen."""
    turn, other = outlook.biggest_for(lead.resident), _other_in(world, episode, lead)
    scenes = sorted(outlook.of(lead.resident), key=lambda it: it is not turn and not belongs_to(lead, it))
    theirs = [it for it in threads if lead.resident in it.cast or other in it.cast]

    def came_of(scene: Scene, thread: Thread) -> bool:
        happened, turns = {it.id for it in scene.events}, {it.turn for it in scene.events if it.turn}
        if want := world.ambitions.get(thread.beats[0]):
            return serves(scene, want)
        if thread.last_beat < scene.tick:
            return False
        opening, *later = archive.some_events(thread.beats)
        # A thread that opened off camera over a trifle would ask about what was never shown.
        is_of_note = opening.id in happened or moment_of(opening).stage
        return is_of_note and any(it.turn in turns or happened & {it.id, *it.causes} for it in (opening, *later))

    own = (it for it in theirs if it.beats[0] == lead.ambition)
    return next(own, None) or next((it for scene in scenes for it in theirs if came_of(scene, it)), None)


def _asked(world: WorldState, thread: Thread) -> str:
    want = world.ambitions.get(thread.beats[0])
    left = as_sentence(template_fields.time_left(world.clock, world.tick, want.deadline)) if want else ""
    return f"{thread.question} {left}".strip()
