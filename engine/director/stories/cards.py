"""The cards that tell what has happened: a front page, and an episode's ending."""

from engine.director.script import moment_of
from engine.director.stories.chronicle import Chronicle
from engine.director.stories.outcomes import Outcomes, endings_in, only_ends_a_want
from engine.director.stories.scenes import TURNING_POINT, WORTH_A_SENTENCE, Scene, biggest, scenes_between, scenes_in
from engine.director.stories.telling import Teller
from engine.state.events import Logged
from engine.state.show import Episode, Insert
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.text import shorten

MOST_CHANGES, LONGEST_ROW = 3, 200


def front_page(chronicle: Chronicle, events: list[Logged], outcomes: Outcomes) -> Insert | None:
    """The page for the tick's biggest change in somebody's life. Any other changes share it."""
    if not (changes := [event for event in events if moment_of(event).front_page]):
        return None
    scene = biggest(scenes_in(changes), 1, 0)[0]
    headline, gist = chronicle.front_page(scene)
    others = [event for event in changes if event != scene.peak]
    whole = next(it for it in scenes_in(events) if scene.peak in it.events)
    votes = [outcomes.deed(Scene((it,))) for it in whole.events if it.type == "vote_ended"]
    gist = " ".join([*(votes or [outcomes.brought_on_by(scene.peak, whole)]), gist]).lstrip()
    return Insert(
        kind="front_page",
        kicker=chronicle.title,
        title=headline,
        text=gist if gist.removesuffix(".") != headline else "",
        rows=[("Also", event.text) for event in others[: MOST_CHANGES - 1]],
        residents=scene.people,
        events=[event.id for event in (scene.peak, *others)],
    )


def ending(
    archive: Archive,
    world: WorldState,
    town: Blueprint,
    episode: Episode,
    shown: list[Scene],
    still_open: dict[str, int | None],
) -> Insert:
    """The episode's last card: the biggest scenes that were `shown`, each lead's first, and what is still open."""
    outcomes = Outcomes(archive, world, town, Teller(archive, world, town))
    first, wanted = episode.cast[0], [story.id for story in episode.stories]
    seen = {event.id for scene in shown for event in scene.events}
    scenes = [it for it in scenes_between(archive, (episode.opened, world.tick)) if it.peak.id in seen]
    scenes = [it for it in scenes if not only_ends_a_want(it) or first.ambition in it.ambitions]
    theirs = [
        it for who in episode.leads for it in biggest((s for s in scenes if who in s.people), 1, WORTH_A_SENTENCE)
    ]
    # A later scene between the A story's two people may have undone its turn.
    since = [
        it for it in scenes if theirs and it.tick > theirs[0].tick and {first.resident, first.other} <= {*it.people}
    ]
    turning_points = biggest(scenes, MOST_CHANGES, TURNING_POINT)
    candidates = (*theirs[:1], *turning_points, *theirs, *biggest(since, 1), *biggest(scenes, MOST_CHANGES))
    ranked = {scene.peak.id: scene for scene in candidates}
    told = sorted(list(ranked.values())[: MOST_CHANGES + (len(turning_points) > 1)], key=lambda scene: scene.peak.id)

    def row(scene: Scene) -> str:
        """The narrator has answered a want's question already, unless a front page ended its scene."""
        deed = shorten(outcomes.deed(scene, episode.leads), LONGEST_ROW)
        is_unanswered = not deed or any(moment_of(event).front_page for event in scene.events)
        ended = [it for it in endings_in(scene) if is_unanswered and it.get("ambition") in wanted]
        # A new want makes no sense without the end of the one that it follows.
        ended = ended or endings_in(scene) * all(it.type.startswith("ambition_") for it in scene.events)
        ended = [it for it in ended if not deed or it.get("outcome") != "abandoned"]
        return " ".join([*map(outcomes.answer, ended[:1]), deed]).strip()

    return Insert(
        kind="ending",
        kicker=f"End of episode {episode.day}",
        title=episode.title,
        rows=[
            *(("" if at else "Today", row(scene)) for at, scene in enumerate(told)),
            *(("" if at else "Still open", question) for at, question in enumerate(still_open)),
        ],
        residents=episode.leads,
        events=[*(scene.peak.id for scene in told), *filter(None, still_open.values())],
    )
