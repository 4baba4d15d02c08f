"""Writes the cards that are laid over the picture: an episode's title, introductions, and news from outside."""

from engine.director import episodes
from engine.director.description import LONGEST_DESCRIPTION, description
from engine.director.script import people_in
from engine.director.stories.portrait import with_article
from engine.director.stories.scenes import WORTH_RECALLING, WORTH_TELLING, Scene, scenes_between
from engine.director.stories.telling import Teller
from engine.director.template_fields import time_left
from engine.rules.lives.happened import Happened
from engine.rules.lives.life_summary import kin_of
from engine.state.circumstances import Ambition
from engine.state.events import Logged
from engine.state.show import Episode, Insert, Lead, Notebook, Take
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.text import as_sentence, shorten

INTRODUCTIONS_A_TICK, DAYS_RECALLED, MOST_RECALLED, LONGEST_ROW = 2, 14, 2, 160
MUCH_THE_SAME = 0.7
FROM_OUTSIDE = "From outside"


def titles(
    archive: Archive, world: WorldState, town: Blueprint, episode: Episode, shown: list[Take], billed: list[Scene]
) -> list[Insert]:
    """The episode's title as it opens, and a card before the first scene of a story that it takes up later.

    The title also recalls the changes that the `billed` scenes of the day will take for granted.
    """
    if episode.opened == world.tick:
        first, *others = episode.cast
        rows = [*_as_it_stands(archive, world, town, episode, first), *(("And", it.question) for it in others)]
        teller = Teller(archive, world, town, today=world.now.day)
        relied_on = {
            it.id: it
            for scene in billed
            for it in teller.causes.taken_for_granted(scene)
            if it.tick < world.tick and (it.get("kind") in ("business", "office") or first.resident in scene.people)
        }
        told = {event: shorten(teller.with_its_day(it), LONGEST_ROW) for event, it in relied_on.items()}
        lately = [text for text in told.values() if all(text != row for _, row in rows)][:MOST_RECALLED]
        rows += [("" if at else "Earlier", text) for at, text in enumerate(lately)]
        episode.recalled = [event for event, text in told.items() if any(text == row for _, row in rows)]
        card = Insert(
            kind="title", kicker=f"Episode {episode.day}", title=episode.title, text=first.question, rows=rows
        )
        return [card.model_copy(update={"residents": episode.leads, "events": [it.id for it in episode.stories]})]
    on_screen = {take.shot.story for take in shown}
    new = [lead for lead in episode.cast if lead.resident in episode.unannounced and lead.resident in on_screen]
    episode.unannounced = [who for who in episode.unannounced if who not in on_screen]
    return [
        Insert(
            kind="title",
            kicker="Meanwhile",
            title=episode.title if lead is episode.cast[0] else world.name(lead.resident),
            text=lead.question,
            rows=_as_it_stands(archive, world, town, episode, lead),
            residents=[lead.resident],
            events=[lead.ambition] if lead.ambition else [],
        )
        for lead in new
    ]


def _as_it_stands(
    archive: Archive, world: WorldState, town: Blueprint, episode: Episode, lead: Lead
) -> list[tuple[str, str]]:
    """The last big scene that a story has had, what its two people are to each other, and what hangs on it."""
    lately = max(1, world.tick - DAYS_RECALLED * world.clock.ticks_a_day), world.tick - 1
    story = lead.model_copy(update={"other": None}) if lead.ambition else lead
    scenes = [it for it in scenes_between(archive, lately, lead.resident) if episodes.belongs_to(story, it)]
    scenes = [scene for scene in scenes if scene.peak.id != lead.ambition]
    least = WORTH_TELLING if lead.ambition else WORTH_RECALLING
    teller = Teller(archive, world, town, today=world.now.day)
    # A later scene of much the same size says better how things stand.
    greatest = max((scene.change for scene in scenes), default=0)
    recalled = [it for it in scenes if it.change >= max(least, MUCH_THE_SAME * greatest)][-1:]
    rows = [("So far", shorten(teller.with_its_day(it.peak), LONGEST_ROW)) for it in recalled]
    rows += [("Who", text) for text in _kinship(world, town, lead)]
    for want in (it for it in episode.stories if it.id == lead.ambition):
        left = as_sentence(time_left(world.clock, world.tick, want.deadline))
        is_plain = not episodes.has_a_stake(want)
        rows += (
            [("Time", left)] * bool(left) if is_plain else [("At stake", f"{as_sentence(want.stake)} {left}".strip())]
        )
    return rows


def _kinship(world: WorldState, town: Blueprint, lead: Lead) -> list[str]:
    if not lead.other:
        return []
    ties = [f"{with_article(role)} of" for role, kin in kin_of(town, lead.resident) if lead.other in kin]
    ties += ["married to"] * (world.bond(lead.resident, lead.other) == "spouse")
    told = [f"{world.name(lead.resident)} is {tie} {world.name(lead.other)}." for tie in ties]
    for worker, boss in ((lead.resident, lead.other), (lead.other, lead.resident)):
        job = world.residents[worker].job if worker in world.residents else None
        if job and boss in world.owners(job) and worker not in world.owners(job):
            told.append(f"{world.name(worker)} works for {world.name(boss)}.")
    return [" ".join(told)] * bool(told)


def introductions(
    world: WorldState, town: Blueprint, subjects: list[str], events: list[Logged], notebook: Notebook
) -> list[Insert]:
    """A card for each newcomer who is on screen for the first time. The opening introduces everybody else."""
    if not world.tick:
        notebook.introduced = list(world.residents)
    strangers = [who for who in subjects if who in world.residents and who not in notebook.introduced]
    strangers = [] if world.board else strangers[:INTRODUCTIONS_A_TICK]
    notebook.introduced += strangers
    episode = episodes.on_air(world, notebook)
    return [introduction(world, town, who, episodes.pursuit(world, who, events, episode)) for who in strangers]


def introduction(world: WorldState, town: Blueprint, resident: str, ambition: Ambition | None) -> Insert:
    soul = town.souls.get(resident)
    want = ambition.want if ambition else next(iter(soul.goals), "") if soul else ""
    rows = [("Wants", as_sentence(shorten(want, LONGEST_DESCRIPTION)))] if want else []
    if ambition:
        left = time_left(world.clock, world.tick, ambition.deadline)
        rows.append(("At stake", f"{as_sentence(ambition.stake)} {as_sentence(left)}".strip()))
    return Insert(
        kind="introduction",
        kicker="Meet",
        title=world.name(resident),
        text=description(world, town, resident),
        rows=rows,
        residents=[resident],
        events=[ambition.id] if ambition else [],
    )


def from_outside(events: list[Logged]) -> list[Insert]:
    """A card for each thing that the owner or the storyteller wrote. It comes before the scene."""
    return [
        Insert(
            kind="title",
            kicker=f"{FROM_OUTSIDE}: the {event.get('by')}",
            title=event.get("headline"),
            text=event.text if event.text.rstrip(".").casefold() != event.get("headline").casefold() else "",
            residents=people_in(event),
            events=[event.id],
        )
        for event in events
        if event.type == Happened.type
    ]
