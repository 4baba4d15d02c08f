"""Chooses which scenes of a day are shown: each lead's set-up, turn and consequence, and the town's big changes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from engine.director.episodes import A_TURN, belongs_to
from engine.director.outlook import Outlook
from engine.director.script import ends_the_story, moment_of
from engine.director.stories.outcomes import endings_in, only_ends_a_want
from engine.director.stories.scenes import WORTH_TELLING, Scene
from engine.state.show import Lead

SCENES_OF_A_STORY = (6, 4)
"""The most scenes that the A story and the B story have, where the whole day is known."""
A_SMALL_STEP, ASIDE_FROM_THE_STORY, PART_OF_THE_STORY = 3, 5.5, 3
"""The least change that is shown in a story and outside it, and what being in it is worth when scenes are ranked."""
NEWS = (5.5, 5.5, 6.5, 8)
"""The least change of each scene that cuts away from the leads, the biggest first. A change of life is always shown."""
REPORTED_NEWS = 7.5
WANTS_IN_A_PILOT = 3
"""The first episode also shows a step towards this many other residents' wants, since a viewer knows none of them."""
CONSEQUENCE_TICKS = 8
"""Somebody who comes to a lead within this many ticks of their turn has probably come because of it."""


@dataclass(frozen=True)
class Billed:
    """A scene that is to be shown. With no `lead`, it is shown for its own sake."""

    scene: Scene
    lead: Lead | None = None
    is_turn: bool = False


@lru_cache(maxsize=1)
def running_order(outlook: Outlook, cast: tuple[Lead, ...], *, is_the_first: bool) -> list[Billed]:
    """The scenes of the day that are worth showing on what is known now, in order."""
    billed: dict[int, Billed] = {}
    for lead, most in zip(cast, SCENES_OF_A_STORY, strict=False):
        for one in _story(outlook, lead, most):
            if (taken := billed.get(id(one.scene))) is None or one.is_turn > taken.is_turn:
                billed[id(one.scene)] = one
    others = [scene for scene in outlook.scenes if id(scene) not in billed]
    news = sorted((scene for scene in others if not _is_always_shown(scene)), key=lambda scene: -scene.change)
    # A want that ends with nothing to watch is left to the Chronicle, unless the day has shown it.
    news = [scene for scene in news if _is_worth_cutting_to(scene) and not only_ends_a_want(scene)]
    news = [scene for scene, least in zip(news, NEWS, strict=False) if scene.change >= least]
    news += _introductions(others, cast) if is_the_first else []
    billed |= {id(scene): Billed(scene) for scene in (*news, *filter(_is_always_shown, others))}
    # A want that the viewer has been shown today gets its answer.
    asked = {*(lead.ambition for lead in cast), *(want for one in billed.values() for want in one.scene.ambitions)}
    billed |= {id(it): Billed(it) for it in others if any(end.get("ambition") in asked for end in endings_in(it))}
    order = sorted(_without_repeats(billed.values()), key=lambda one: one.scene.events[0].id)
    # Two talks in one tick take turns in the log, and each is shown whole.
    began: dict[object, int] = {}
    return sorted(order, key=lambda one: began.setdefault((one.scene.tick, frozenset(one.scene.people)), len(began)))


def _is_worth_cutting_to(scene: Scene) -> bool:
    """Whether a scene of no lead's has anything to watch, or is big enough to be only reported."""
    return scene.change >= REPORTED_NEWS or (scene.lines > 1 and any(moment_of(it).own for it in scene.events))


def _without_repeats(billed: Iterable[Billed]) -> list[Billed]:
    """Of the scenes in which somebody makes one small move on several people, keeps the turn or else the first."""
    kept: dict[object, Billed] = {}
    for one in sorted(billed, key=lambda it: (not it.is_turn, it.scene.events[0].id)):
        first, is_small = one.scene.events[0], one.scene.change < A_TURN and not endings_in(one.scene)
        alike = (first.actor, first.get("move"), first.get("ambition"))
        kept.setdefault(alike if is_small and moment_of(first).own else first.id, one)
    return list(kept.values())


def _introductions(scenes: list[Scene], cast: tuple[Lead, ...]) -> list[Scene]:
    """The scenes that open the town's story, and for some other residents their biggest of a want or a grudge."""
    talks = (it for it in scenes if it.events[0].get("to"))
    steps = sorted((it for it in talks if it.ambitions or it.change >= WORTH_TELLING), key=lambda it: it.change)
    biggest = {scene.events[0].actor: scene for scene in steps}
    others = [scene for who, scene in biggest.items() if all(who != lead.resident for lead in cast)]
    return [
        *(it for it in scenes if it.tick == 1 and it.events[0].get("to")),
        *sorted(others, key=lambda it: -it.change)[:WANTS_IN_A_PILOT],
    ]


def _is_always_shown(scene: Scene) -> bool:
    return any(moment_of(it).front_page or moment_of(it).cut or ends_the_story(it) for it in scene.events)


def _story(outlook: Outlook, lead: Lead, most: int) -> list[Billed]:
    if not (turn := outlook.biggest_for(lead.resident)):
        return []
    theirs = outlook.of(lead.resident)
    is_a_turn = turn.change >= (WORTH_TELLING if outlook.is_whole else A_TURN)
    before, after = theirs[: theirs.index(turn)], theirs[theirs.index(turn) + 1 :]

    def worth(scene: Scene) -> float:
        return scene.change + PART_OF_THE_STORY * belongs_to(lead, scene)

    # Where the day is not known, any scene of a lead's may be the best that they will have.
    least = ASIDE_FROM_THE_STORY if outlook.is_whole else A_SMALL_STEP
    ranked = sorted((*before, *after), key=worth, reverse=True)
    ranked = [it for it in ranked if it.change >= (A_SMALL_STEP if belongs_to(lead, it) else least)]
    ranked = [it for it in ranked if belongs_to(lead, it) or _is_worth_cutting_to(it) or not outlook.is_whole]
    set_up = [it for it in ranked if it in before and belongs_to(lead, it)]
    soon = [it for it in after if it.tick - turn.tick <= CONSEQUENCE_TICKS and it.change >= A_SMALL_STEP]
    soon = [it for it in soon if not it.ambitions and it.events[0].get("to") == lead.resident]
    consequence = [it for it in ranked if it in after and belongs_to(lead, it)] or (soon if is_a_turn else [])
    chosen = list({id(it): it for it in (turn, *set_up[:1], *consequence[:1], *ranked)}.values())
    chosen = chosen[:most] if outlook.is_whole else chosen
    return [Billed(scene, lead, is_turn=is_a_turn and scene is turn) for scene in chosen]
