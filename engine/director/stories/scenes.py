"""Groups events into scenes, and ranks scenes by how much they changed. Every kind of story chooses this way."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from engine.director.script import drama_of, ends_the_story, moment_of, people_in, types_of
from engine.rules.ruleset import StoryEnded
from engine.state.events import Logged, event_types
from engine.store.history.archive import Archive

WORTH_TELLING = 4
"""A scene that changed less than this is the town's daily round."""
WORTH_A_SENTENCE, WORTH_RECALLING = 2, 5
TURNING_POINT = 9
"""An event that changes this much is never crowded out by another of its kind."""
SERVES_A_WANT, ENDS_THE_STORY = 1.5, 100
FURTHER_CHANGES = 0.35
"""Each further change in a scene counts this much less than the one before, so many small ones never make a big one."""
REPEAT_DISCOUNT, LEAST_AFTER_REPEATS = 0.75, 0.55
"""A second scene of one kind, or about the same people, is worth this share of the first, and never less than that."""
CANDIDATES_FOR_EACH = 8


def change_of(event: Logged) -> float:
    """How much one event changed, where 12 is a new job, home or love, and 5 is a quarrel."""
    if ends_the_story(event):
        return ENDS_THE_STORY
    moment = moment_of(event)
    change = moment.drama if moment.change is None else moment.change
    return change + SERVES_A_WANT * bool(moment.own and event.get("ambition"))


@dataclass(frozen=True)
class Scene:
    """Events that happened together, in order: something done, and all that came of it at once."""

    events: tuple[Logged, ...]
    lines: int = 0
    """How many lines its people spoke to each other as it happened, where those were given."""

    @cached_property
    def peak(self) -> Logged:
        """The event that changed the most."""
        return max(self.events, key=change_of)

    @cached_property
    def change(self) -> float:
        counted = (it for it in self.events if it is self.peak or not moment_of(it).restates)
        changes = sorted(map(change_of, counted), reverse=True)
        return sum(change * FURTHER_CHANGES**rank for rank, change in enumerate(changes))

    @cached_property
    def people(self) -> list[str]:
        """The residents that it is about, those of its peak first."""
        return list(dict.fromkeys(who for event in (self.peak, *self.events) for who in people_in(event)))

    @cached_property
    def tick(self) -> int:
        return self.peak.tick

    @cached_property
    def ambitions(self) -> list[int]:
        """The ids of the ambitions that it served, began or ended."""
        return list(dict.fromkeys(filter(None, (event.get("ambition") for event in self.events))))

    @property
    def drama(self) -> float:
        return max(map(drama_of, self.events))

    @cached_property
    def kind(self) -> tuple[object, ...]:
        return self.peak.type, self.peak.get("move") or self.peak.get("change") or self.peak.get("name")


def scenes_in(events: Iterable[Logged]) -> list[Scene]:
    """The scenes among some events, in order. Lines of talk are left out; a `Teller` finds them."""
    groups: list[list[Logged]] = []
    recent, spoken = 0, Counter[tuple[int, frozenset[str]]]()
    for event in events:
        if event.type == "said":
            spoken[event.tick, frozenset(people_in(event))] += 1
        if event.type == "said" or not event.tick or not change_of(event):
            continue
        while recent < len(groups) and groups[recent][-1].tick < event.tick - 1:
            recent += 1
        joined = [group for group in groups[recent:] if any(_go_together(it, event) for it in group)]
        groups[recent:] = [group for group in groups[recent:] if all(group is not it for it in joined)]
        groups.append([*sorted((it for group in joined for it in group), key=lambda it: it.id), event])
    scenes = (Scene(tuple(it), max(spoken[one.tick, frozenset(people_in(one))] for one in it)) for it in groups)
    return sorted(scenes, key=lambda scene: scene.events[0].id)


def _go_together(earlier: Logged, later: Logged) -> bool:
    if earlier.id in later.causes:
        # A want can end just as its owner sees two others talk of something else.
        is_by_the_way = moment_of(earlier).own and later.get("ambition") not in (None, earlier.get("ambition"))
        return not is_by_the_way or not {later.actor, *(later.get("cast") or {}).values()}.isdisjoint(
            people_in(earlier)
        )
    if earlier.tick != later.tick or (moment_of(earlier).own and moment_of(later).own):
        return False
    # A line can change something at once, as a dismissal does, and its answer then belongs with that.
    is_answer = moment_of(earlier).stage and not moment_of(earlier).own and len(pair := set(people_in(earlier))) > 1
    return (earlier.turn is not None and earlier.turn == later.turn) or (is_answer and pair == set(people_in(later)))


def _is_part_of(lesser: Scene, greater: Scene) -> bool:
    """Whether one scene is a step in another, as an apology is in the forgiving that follows it."""
    return abs(lesser.tick - greater.tick) <= 1 and set(lesser.people) <= set(greater.people)


def scenes_between(archive: Archive, ticks: tuple[int, int], resident: str | None = None) -> list[Scene]:
    """The scenes of a stretch of time, or only those that a resident had a part in."""
    types = [name for name in types_of(lambda it: it.change or it.drama or it.own) if name != "said"]
    types += event_types(StoryEnded)
    return scenes_in(archive.events(key=resident and f"who:{resident}", types=types, ticks=ticks))


def biggest(
    scenes: Iterable[Scene], most: int, least: float = WORTH_TELLING, worth: Callable[[Scene], float] | None = None
) -> list[Scene]:
    """The scenes that changed the most, the biggest first, with some variety among those of about one size."""
    worth = worth or (lambda scene: scene.change)
    ranked = sorted((scene for scene in scenes if worth(scene) >= least), key=worth, reverse=True)
    left = {index: worth(scene) for index, scene in enumerate(ranked[: most * CANDIDATES_FOR_EACH])}
    chosen: list[Scene] = []
    while left and len(chosen) < most:
        best = max(left, key=left.__getitem__)
        del left[best]
        chosen.append(last := ranked[best])
        for index in [index for index in left if change_of(ranked[index].peak) < TURNING_POINT]:
            alike = (ranked[index].kind == last.kind) + (set(ranked[index].people) == set(last.people))
            left[index] = max(left[index] * REPEAT_DISCOUNT**alike, LEAST_AFTER_REPEATS * worth(ranked[index]))
            if _is_part_of(ranked[index], last):
                del left[index]
    return chosen
