"""Chooses the questions that an episode ends on."""

from engine.director import template_fields
from engine.director.episodes import belongs_to
from engine.director.outlook import Outlook
from engine.director.script import moment_of, script
from engine.state.show import Episode, Lead, Thread
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.text import as_sentence


def still_open(
    archive: Archive, world: WorldState, wording: Wording, episode: Episode, shown: Outlook, threads: list[Thread]
) -> dict[str, int | None]:
    """The question that each story leaves, and any event that raised it. `threads` come most pressing first.

    `shown` has the scenes that were on screen. If neither story leaves a question, the town's most pressing want does.
    """
    questions = dict[str, int | None]()
    for lead in episode.cast:
        unasked = [it for it in threads if it.beats[0] not in questions.values()]
        if thread := _grown_from(archive, world, episode, lead, shown, unasked):
            questions[_asked(world, thread)] = thread.beats[0]
        elif want := next((it for it in unasked if it.beats[0] in _wants_of(world, lead.resident)), None):
            questions[_asked(world, want)] = want.beats[0]
    pressing = [it for it in threads if it.beats[0] in world.ambitions][:1]
    if questions or pressing:
        return questions or {_asked(world, it): it.beats[0] for it in pressing}
    lead = episode.cast[0]
    fields = {"lead": lead.resident, "other": _other_in(world, episode, lead)}
    templates = script().narrator["what_now_between" if fields["other"] else "what_now"]
    return {wording.sentence(templates[0], fields): None} if lead.resident in world.residents else {}


def _wants_of(world: WorldState, resident: str) -> list[int]:
    return [want.id for want in world.ambitions_of(resident)]


def _other_in(world: WorldState, episode: Episode, lead: Lead) -> str | None:
    wanted = (story.cast.get("other") for story in episode.stories if story.id == lead.ambition)
    return next((str(who) for who in (*wanted, lead.other) if who in world.residents), None)


def _grown_from(
    archive: Archive, world: WorldState, episode: Episode, lead: Lead, outlook: Outlook, threads: list[Thread]
) -> Thread | None:
    """The story's own thread, or one that its scenes opened or moved, or any other between its two people."""
    turn, other = outlook.biggest_for(lead.resident), _other_in(world, episode, lead)
    scenes = [it for it in outlook.of(lead.resident) if it is turn or belongs_to(lead, it)]
    happened = {event.id for scene in scenes for event in scene.events}
    turns = {event.turn for scene in scenes for event in scene.events if event.turn}

    def came_of_it(thread: Thread) -> bool:
        beats = archive.some_events(thread.beats) if thread.last_beat >= episode.opened else []
        return any(it.turn in turns or not happened.isdisjoint((it.id, *it.causes)) for it in beats)

    def is_between_them(thread: Thread) -> bool:
        want = world.ambitions.get(thread.beats[0])
        return bool(other) and {lead.resident, other} <= {*thread.cast, want.cast.get("other") if want else None}

    # A thread that opened off camera over a trifle, such as an agreement to meet, would ask about what was never shown.
    theirs = [it for it in threads if lead.resident in it.cast or other in it.cast]
    openings = archive.some_events([it.beats[0] for it in theirs])
    of_note = {it.id for it in openings if it.id in happened or it.id in world.ambitions or moment_of(it).stage}
    theirs = [it for it in theirs if it.beats[0] in of_note]
    own = (it for it in theirs if it.beats[0] == lead.ambition)
    return next(own, None) or next(filter(came_of_it, theirs), None) or next(filter(is_between_them, theirs), None)


def _asked(world: WorldState, thread: Thread) -> str:
    want = world.ambitions.get(thread.beats[0])
    left = as_sentence(template_fields.time_left(world.clock, world.tick, want.deadline)) if want else ""
    return f"{thread.question} {left}".strip()
