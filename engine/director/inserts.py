"""What is laid over a tick's picture: an episode's title, introductions, a front page, and the ending."""

from engine.director import chronicle, episodes, particulars
from engine.director.freshness import Freshness
from engine.director.introductions import introduce
from engine.director.script import moment_of, people_in, types_of
from engine.state.events import Logged
from engine.state.show import Episode, Insert, Notebook, Shot
from engine.state.town.blueprint import Blueprint
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.text import as_sentence, shorten

INTRODUCTIONS_A_TICK, MOST_CHANGES, LONGEST_ROW = 2, 3, 140


def title(world: WorldState, episode: Episode) -> Insert:
    story, *others = episode.stories
    left = particulars.time_left(world.clock, world.tick, story.deadline)
    return Insert(
        kind="title",
        kicker=f"Episode {episode.day}",
        title=episode.title,
        text=story.question,
        rows=[
            ("At stake", f"{as_sentence(story.stake)} {as_sentence(left)}"),
            *(("And", it.question) for it in others),
        ],
        residents=episode.leads,
        events=[story.id for story in episode.stories],
    )


def introductions(
    world: WorldState, town: Blueprint, shot: Shot, events: list[Logged], notebook: Notebook
) -> list[Insert]:
    """A game's leaderboard says who is who."""
    strangers = [who for who in shot.subjects if who in world.residents and who not in notebook.introduced]
    strangers = [] if world.board else strangers[:INTRODUCTIONS_A_TICK]
    notebook.introduced += strangers
    episode = episodes.on_air(world, notebook)
    return [introduce(world, town, who, episodes.pursuit(world, who, events, episode)) for who in strangers]


def front_page(
    archive: Archive, wording: Wording, paper: str, events: list[Logged], freshness: Freshness
) -> Insert | None:
    """The tick's biggest change of a life. Any others share its page."""
    changes = sorted((e for e in events if moment_of(e).front_page), key=lambda event: -moment_of(event).drama)
    if not changes:
        return None
    story = chronicle.story(archive, wording, changes[0], freshness, changes[0].tick)
    return Insert(
        kind="front_page",
        kicker=paper,
        title=story.headline,
        text=shorten(story.text, 2 * LONGEST_ROW),
        rows=[("Also", event.text) for event in changes[1:MOST_CHANGES]],
        residents=story.residents,
        events=[event.id for event in changes],
    )


def ending(archive: Archive, world: WorldState, episode: Episode) -> Insert:
    """What changed, and what is still open."""
    types = types_of(lambda moment: moment.front_page or moment.headlines)
    today = list(archive.events(types=types, ticks=(episode.opened, world.tick)))
    today.sort(key=lambda event: -moment_of(event).drama)
    stories = [story.id for story in episode.stories]
    turns = [next((event for event in today if event.get("ambition") == story), None) for story in stories]
    lasting = [event for event in today if moment_of(event).front_page]
    theirs = [event for event in today if not set(people_in(event)).isdisjoint(episode.leads)]
    changed = list({event.id: event for event in (*lasting[:2], *turns, *theirs[:1]) if event}.values())[:MOST_CHANGES]
    changed.sort(key=lambda event: event.id)
    pressing = sorted(world.ambitions.values(), key=lambda ambition: ambition.deadline)
    still_open = [world.ambitions[story] for story in stories if story in world.ambitions] or pressing[:1]
    left = [as_sentence(particulars.time_left(world.clock, world.tick, it.deadline)) for it in still_open]
    return Insert(
        kind="ending",
        kicker=f"End of episode {episode.day}",
        title=episode.title,
        rows=[
            *(("" if at else "Today", shorten(event.text, LONGEST_ROW)) for at, event in enumerate(changed)),
            *(("" if at else "Still open", f"{it.question} {left[at]}") for at, it in enumerate(still_open)),
        ],
        residents=episode.leads,
        events=[*(event.id for event in changed), *(ambition.id for ambition in still_open)],
    )
