"""Makes a day an episode: picks its A story and its B story from the open ambitions, and names it."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from engine.director import template_fields
from engine.director.freshness import Freshness
from engine.director.script import Storyline, script
from engine.state.circumstances import Ambition
from engine.state.events import Logged
from engine.state.show import Episode, Notebook, Stakes
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.text import as_sentence

AWAKE_TO_OPEN = 0.6
"""An episode opens once this share of the town is awake, since their plans show which stories will move."""
LATEST_OPENING = 10 * 60
DEADLINE, COLLISION, PLANNED, TURN, ASLEEP = 2.5, 0.4, 2.0, 3.0, -3.0
"""What each circumstance adds to an ambition's worth as a story. Its kind's stakes add about 1."""
OPENS_THE_SEASON = 1.5
"""A town's first tick has only one scene for every ten residents, which should be the lead's."""
MOST_COLLISIONS = 3
BILLINGS = ("A story", "B story")


def is_due(world: WorldState, notebook: Notebook) -> bool:
    now = world.now
    if not (world.tick and world.ambitions) or now.waking_day != now.day:
        return False
    if notebook.episode and notebook.episode.day == now.day:
        return False
    awake = sum(not resident.asleep for resident in world.residents.values())
    is_late = now.minute >= LATEST_OPENING or world.tick == 1
    return awake >= (1 if is_late else AWAKE_TO_OPEN * len(world.residents))


def open_episode(world: WorldState, wording: Wording, notebook: Notebook, freshness: Freshness) -> Episode:
    contested = Counter(thing for ambition in world.ambitions.values() for thing in _at_issue(ambition))
    worth = {it.id: _worth(world, it, contested, notebook) for it in world.ambitions.values()}
    first, *others = sorted(world.ambitions.values(), key=lambda ambition: -worth[ambition.id])
    second = [ambition for ambition in others if ambition.owner != first.owner][:1]
    stories = [story.model_copy(deep=True) for story in (first, *second)]
    starred = notebook.starred | {story.owner: world.now.day for story in stories}
    notebook.starred = {who: day for who, day in starred.items() if who in world.residents}
    title = freshness.choose(_titles(world, wording, first), world.tick)
    return Episode(day=world.now.day, title=title, opened=world.tick, stories=stories)


def on_air(world: WorldState, notebook: Notebook) -> Episode | None:
    """Today's episode, which runs on past midnight."""
    episode = notebook.episode
    return episode if episode and episode.day == world.now.waking_day else None


def pursuit(world: WorldState, resident: str | None, events: list[Logged], episode: Episode | None) -> Ambition | None:
    """The ambition that a resident's scene is about: one that it moves, or their story's, or their oldest."""
    stories = [story for story in (episode.stories if episode else ()) if story.owner == resident]
    mine = world.ambitions_of(resident or "")
    # One that ends in this tick has left the world, and is still what the scene is about.
    known = {ambition.id: ambition for ambition in (*stories, *mine)}
    moved = [event.get("ambition") for event in events if event.type != "ambition_began"]
    ranked = (*(s.id for s in stories if s.id in moved), *moved, *(s.id for s in stories if s.id in world.ambitions))
    return next((known[one] for one in ranked if one in known), mine[0] if mine else None)


def stakes_of(world: WorldState, ambition: Ambition, episode: Episode | None) -> Stakes:
    billings = dict(zip((story.id for story in episode.stories), BILLINGS, strict=False)) if episode else {}
    is_lead = episode is not None and ambition.owner in episode.leads
    return Stakes(
        resident=ambition.owner,
        name=world.name(ambition.owner),
        ambition=ambition.id,
        question=ambition.question,
        want=as_sentence(ambition.want),
        stake=as_sentence(ambition.stake),
        left=template_fields.time_left(world.clock, world.tick, ambition.deadline),
        billing=billings.get(ambition.id, "Also" if is_lead else "Meanwhile"),
    )


def _worth(world: WorldState, ambition: Ambition, contested: Counter[str], notebook: Notebook) -> float:
    owner, days_left = world.residents[ambition.owner], (ambition.deadline - world.tick) / world.clock.ticks_a_day
    collisions = sum(contested[thing] - 1 for thing in _at_issue(ambition))
    meant = [intention for intention in owner.intentions if intention.ambition == ambition.id]
    # Two lead each day, so a fair turn comes round in half as many days as there are people.
    waited = (world.now.day - notebook.starred.get(ambition.owner, -2)) / max(1, len(world.residents) / 2)
    return float(
        script().storylines.get(ambition.kind, Storyline()).stakes
        + DEADLINE * 0.5 ** (max(0, days_left - 0.6) / 2)
        + COLLISION * min(MOST_COLLISIONS, collisions)
        + PLANNED * max((1 if intention.other else 0.5 for intention in meant), default=0)
        + TURN * waited
        + OPENS_THE_SEASON * (world.tick == 1 and bool(ambition.marks))
        + ASLEEP * owner.asleep
    )


def _at_issue(ambition: Ambition) -> set[str]:
    """The things that another's ambition may also be about. Two people at odds with each other count as one."""
    things = {f"{role}:{ambition.cast[role]}" for role in ("place", "office", "fact") if role in ambition.cast}
    return things | {"/".join(sorted([ambition.owner, str(ambition.cast.get("other", ambition.id))]))}


def _titles(world: WorldState, wording: Wording, story: Ambition) -> Iterator[str]:
    fields, luck = template_fields.of_ambition(world, story), Random(f"{world.seed}/{world.tick}")
    for kind in (story.kind, "anything"):
        titles = script().storylines.get(kind, Storyline()).titles
        yield from (title.removesuffix(".") for title in wording.variants(titles, fields, luck))
