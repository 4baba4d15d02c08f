"""Makes a day an episode: picks the leads of its A story and its B story, and names it.

Where the day's scenes are known, the leads are those whose stories turn today. Otherwise they are those whose stories
are likeliest to, and a lead whose story stands still gives way to one whose story moves.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from random import Random

from engine.director import template_fields
from engine.director.freshness import Freshness
from engine.director.outlook import Outlook
from engine.director.script import Storyline, moment_of, people_in, script
from engine.director.stories.outcomes import endings_in, only_ends_a_want
from engine.director.stories.scenes import Scene
from engine.director.story_worth import story_worth
from engine.rules.lives.ambitions import OWN
from engine.state.circumstances import Ambition
from engine.state.events import Logged
from engine.state.show import Episode, Lead, Notebook, Stakes, Thread
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.text import as_sentence

AWAKE_TO_OPEN = 0.6
"""An episode opens once this share of the town is awake, since their plans show which stories will move."""
LATEST_OPENING = 10 * 60
TOO_BIG_TO_MISS = 5.5
"""A scene that changes this much opens the episode, however few are awake."""
DEADLINE, COLLISION, PLANNED, ASLEEP = 2.5, 0.4, 2.0, -3.0
"""What each circumstance adds to an ambition's promise as a story. Its kind's stakes add about 1."""
MOST_COLLISIONS = 3
FAIRNESS, LONGEST_WAIT = 3.0, 0.8
"""What each fair wait for a turn to lead adds. Where the day is known, a longer wait than this adds no more."""
OPENS_THE_SEASON = 4
"""A town's first tick has only one scene for every ten residents, which should be the lead's."""
A_TURN, A_STEP = 6, 4.5
"""The change that makes a scene a turn, and that shows a story to be moving."""
NO_QUESTION = 0.5
"""The share of a story's worth that is left if its lead wants nothing from the turn, and has nobody to face."""
PATIENT_UNTIL = 12 * 60
"""Until this minute, a story that has not moved keeps its place, unless it is known that it will not move."""
LONGEST_QUESTION = 130
BILLINGS = ("A story", "B story")


def is_daytime(world: WorldState) -> bool:
    """Whether an episode could be on."""
    return bool(world.tick and world.ambitions) and world.now.waking_day == world.now.day


def is_due(world: WorldState, notebook: Notebook, outlook: Outlook) -> bool:
    now = world.now
    if not is_daytime(world) or on_air(world, notebook):
        return False
    awake = sum(not resident.asleep for resident in world.residents.values())
    is_late = now.minute >= LATEST_OPENING or world.tick == 1
    is_late = is_late or any(it.tick == world.tick and it.change >= TOO_BIG_TO_MISS for it in outlook.scenes)
    return awake >= (1 if is_late else AWAKE_TO_OPEN * len(world.residents))


def can_wait(world: WorldState) -> bool:
    """Whether an episode that is due could open later, when more of its day is known."""
    return world.now.day > 1 and world.now.minute < LATEST_OPENING


def on_air(world: WorldState, notebook: Notebook) -> Episode | None:
    episode = notebook.episode
    return episode if episode and episode.day == world.now.day else None


def belongs_to(lead: Lead, scene: Scene) -> bool:
    """Whether a scene is part of a lead's story, and not merely something else that they did today."""
    if lead.resident not in scene.people:
        return False
    # Selling a belonging is how somebody raises the money for a want.
    if lead.ambition and scene.peak.type == "traded" and scene.peak.actor == lead.resident:
        return True
    is_about_another_want = bool(scene.ambitions) and scene.change < A_TURN
    return lead.ambition in scene.ambitions or (lead.other in scene.people and not is_about_another_want)


def serves(scene: Scene, want: Ambition) -> bool:
    """Whether a viewer can see that a scene is for a want. One about a secret must share something with the want."""
    things = set(want.cast.values()) - {want.owner}
    # Somebody who leaves drops every other want, and their leaving is not about those.
    bearing = (it for it in scene.events if it.get("outcome") != "abandoned" or only_ends_a_want(scene))
    casts = [it.get("cast") or {} for it in bearing if it.get("ambition") == want.id]
    return any(
        not (things and "fact" in cast) or "coins" in cast.keys() & want.cast or not things.isdisjoint(cast.values())
        for cast in casts
    )


class Casting:
    """Chooses an episode's leads at one tick. `threads` are the open ones."""

    def __init__(
        self, world: WorldState, wording: Wording, notebook: Notebook, outlook: Outlook, threads: list[Thread]
    ) -> None:
        self._world, self._wording, self._notebook = world, wording, notebook
        self._outlook, self._threads = outlook, threads

    def open_episode(self, freshness: Freshness) -> Episode:
        world, (first, *others) = self._world, self._ranked()
        turn = self._turn_of(first.resident)
        others = [it for it in others if it.question != first.question]
        others = [it for it in others if not turn or self._turn_of(it.resident) is not turn]
        second = sorted(others, key=lambda it: not (it.ambition or it.other))[:1]
        episode = Episode(day=world.now.day, title=self._title(first, freshness), opened=world.tick, stories=[])
        self._bill(episode, [first, *second])
        return episode

    def recast(self, episode: Episode, freshness: Freshness) -> None:
        """Replaces a lead whose story is not moving, if another's story turns now or is about to."""
        world, outlook = self._world, self._outlook
        if not outlook.is_whole and world.now.minute < PATIENT_UNTIL:
            return
        moved = {lead.resident: self._movement(lead) for lead in episode.cast}
        if min(moved.values()) >= A_STEP:
            return
        theirs = [outlook.biggest_for(who) for who in moved]
        turns = {who: turn for who in world.residents if who not in moved and (turn := self._turn_of(who))}
        turning = [
            who for who, it in turns.items() if it.change >= A_TURN and it not in theirs and not only_ends_a_want(it)
        ]
        changed = {who for who in turning if moment_of(turns[who].peak).front_page}
        stories = [it for it in map(self._lead_for, turning) if it.resident in changed or self._has_a_question(it)]
        if not stories:
            return
        new = max(stories, key=lambda lead: self._as_a_story(lead) + self._waited(lead.resident))
        stalled = min(episode.cast, key=lambda lead: moved[lead.resident])
        kept = [lead for lead in episode.cast if lead is not stalled]
        cast = [*kept, new] if kept and moved[kept[0].resident] >= A_STEP else [new, *kept]
        if cast[0] is not episode.cast[0]:
            episode.title = self._title(cast[0], freshness)
        episode.unannounced.append(new.resident)
        self._bill(episode, cast)

    def _bill(self, episode: Episode, cast: list[Lead]) -> None:
        world, notebook = self._world, self._notebook
        known = {it.id: it for it in (*world.ambitions.values(), *episode.stories)}
        episode.cast = cast
        episode.stories = [known[lead.ambition].model_copy(deep=True) for lead in cast if lead.ambition]
        starred = notebook.starred | dict.fromkeys(episode.leads, world.now.day)
        notebook.starred = {who: day for who, day in starred.items() if who in world.residents}

    def _movement(self, lead: Lead) -> float:
        theirs = self._outlook.of(lead.resident)
        return max((it.change for it in theirs if not lead.ambition or belongs_to(lead, it)), default=0)

    def _turn_of(self, resident: str) -> Scene | None:
        """The resident's biggest scene of the day, if it has not gone by and nothing bigger is to be expected."""
        turn = self._outlook.biggest_for(resident)
        is_sure = turn and turn.change >= (A_STEP if self._outlook.is_whole else A_TURN)
        return turn if turn and is_sure and turn.tick >= self._world.tick else None

    def _ranked(self) -> list[Lead]:
        world, is_whole = self._world, self._outlook.is_whole
        contested = Counter(thing for ambition in world.ambitions.values() for thing in _at_issue(ambition))
        promise = {it.id: _promise(world, it, contested) for it in world.ambitions.values()}
        worth: dict[Lead, float] = {}
        for who in world.residents:
            wants = sorted(world.ambitions_of(who), key=lambda it: -promise[it.id])
            likely = promise[wants[0].id] if wants else 0
            opens = OPENS_THE_SEASON * (world.tick == 1 and any(it.marks for it in wants))
            if self._turn_of(who):
                lead = self._lead_for(who)
                worth[lead] = self._as_a_story(lead) + self._waited(who) + opens + (0 if is_whole else likely)
            elif wants:
                served = [ambition for scene in self._outlook.of(who) for ambition in scene.ambitions]
                want = max(wants, key=lambda it: served.count(it.id))
                other = str(want.cast["other"]) if "other" in want.cast else None
                lead = Lead(resident=who, other=other, ambition=want.id, question=want.question)
                worth[lead] = self._waited(who) + opens + (served.count(want.id) - A_TURN if is_whole else likely)
        return sorted(worth, key=lambda lead: -worth[lead])

    def _waited(self, resident: str) -> float:
        # Two lead each day, so a fair turn comes round in half as many days as there are people.
        days = self._world.now.day - self._notebook.starred.get(resident, -2)
        waits = days / max(1, len(self._world.residents) / 2)
        return FAIRNESS * (min(waits, LONGEST_WAIT) if self._outlook.is_whole else waits)

    def _lead_for(self, resident: str) -> Lead:
        """The story that the resident's turn is a part of: a want of theirs, or how they stand with somebody."""
        world, turn = self._world, self._turn_of(resident)
        assert turn
        met = [who for it in (turn.peak, *turn.events) if resident in people_in(it) for who in people_in(it)]
        other = next((who for who in (*met, *turn.people) if who != resident and who in world.residents), None)
        if want := next((it for it in world.ambitions_of(resident) if serves(turn, it)), None):
            return Lead(resident=resident, other=other, ambition=want.id, question=want.question)
        causes = {cause for event in turn.events for cause in event.causes}
        asked = (it.question for it in self._threads if resident in it.cast and not causes.isdisjoint(it.beats))
        # A want that is settled as the episode opens has left the world already.
        settled = (
            it.get("question") for it in endings_in(turn) if it.actor == resident and it.get("outcome") == "achieved"
        )
        theirs = (it.question for it in world.ambitions_of(other or "") if serves(turn, it))
        questions = chain(settled, asked, theirs, self._questions_about(turn, resident, other))
        return Lead(resident=resident, other=other, question=next(questions))

    def _questions_about(self, turn: Scene, resident: str, other: str | None) -> Iterator[str]:
        """Questions for a turn that serves no want, the most particular first. None says what will happen."""
        narrator, fields = script().narrator, {"lead": resident, "other": other, "weekday": self._world.now.weekday}
        # A secret is too long for a question, and a grievance may be one that today has yet to bring.
        between = (it for it in turn.events if other and {resident, other} <= {*people_in(it)})
        for event in (it for it in between if {"fact", "terms"}.isdisjoint(it.get("cast") or ())):
            asked = self._wording.variants(moment_of(event).foreshadowed, event.model_dump(), self._luck)
            yield from (question for question in asked if len(question) <= LONGEST_QUESTION)
        yield from self._wording.variants(
            narrator["between" if other and _is_a_meeting(turn) else "alone"], fields, self._luck
        )

    def _as_a_story(self, lead: Lead) -> float:
        turn = self._turn_of(lead.resident)
        assert turn
        story = [it for it in self._outlook.of(lead.resident) if it is turn or belongs_to(lead, it)]
        story = [it for it in story if it.tick >= self._world.tick]
        answers_had = self._world.ambitions[lead.ambition].marks if lead.ambition else {}
        return story_worth(lead, turn, story, answers_had) * (1 if self._has_a_question(lead) else NO_QUESTION)

    def _has_a_question(self, lead: Lead) -> bool:
        """Whether a lead's turn is for a want, is a blow to them, or is between two people and is theirs."""
        turn, theirs = self._turn_of(lead.resident), self._world.ambitions_of(lead.other or "")
        assert turn
        is_the_others = any(serves(turn, it) for it in theirs)
        is_a_blow = moment_of(turn.peak).front_page and moment_of(turn.peak).face == "sad"
        if is_a_blow and turn.peak.actor == lead.resident:
            return True
        return bool(lead.ambition or (lead.other and _is_a_meeting(turn) and not is_the_others))

    @property
    def _luck(self) -> Random:
        return Random(f"{self._world.seed}/{self._world.tick}")

    def _title(self, lead: Lead, freshness: Freshness) -> str:
        return freshness.choose(self._titles(lead), self._world.tick)

    def _titles(self, lead: Lead) -> Iterator[str]:
        world, want = self._world, self._world.ambitions.get(lead.ambition or 0)
        fields = template_fields.of_ambition(world, want) if want else {"lead": lead.resident, "other": lead.other}
        for kind in (want.kind if want else "", "pair", "anything"):
            titles = script().storylines.get(kind, Storyline()).titles
            for title in self._wording.variants(titles, fields | {"weekday": world.now.weekday}, self._luck):
                yield title.removesuffix(".")


def _is_a_meeting(scene: Scene) -> bool:
    return any(it.get("to") or it.get("blamed") or moment_of(it).front_page for it in scene.events)


def pursuit(world: WorldState, resident: str | None, events: list[Logged], episode: Episode | None) -> Ambition | None:
    """The ambition that a resident's scene is about: one that it moves, or their story's, or their oldest."""
    stories = [story for story in (episode.stories if episode else ()) if story.owner == resident]
    mine = world.ambitions_of(resident or "")
    # One that ends in this tick has left the world, and is still what the scene is about.
    known = {ambition.id: ambition for ambition in (*stories, *mine)}
    moved = [event.get("ambition") for event in events if event.type != "ambition_began"]
    ranked = (*(s.id for s in stories if s.id in moved), *moved, *(s.id for s in stories if s.id in world.ambitions))
    return next((known[one] for one in ranked if one in known), mine[0] if mine else None)


def has_a_stake(want: Ambition) -> bool:
    """Whether saying what is at stake adds anything to a want and its question."""
    is_unknown = want.kind == OWN and want.source != "stated"
    return not (is_unknown or want.stake in want.question or want.stake in want.want)


def stakes_of(world: WorldState, ambition: Ambition, episode: Episode | None) -> Stakes:
    billings = dict(zip((lead.ambition for lead in episode.cast), BILLINGS, strict=False)) if episode else {}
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


def _promise(world: WorldState, ambition: Ambition, contested: Counter[str]) -> float:
    """How likely an ambition is to make a good story today, before any of the day is known."""
    owner, days_left = world.residents[ambition.owner], (ambition.deadline - world.tick) / world.clock.ticks_a_day
    collisions = sum(contested[thing] - 1 for thing in _at_issue(ambition))
    meant = [intention for intention in owner.intentions if intention.ambition == ambition.id]
    return float(
        script().storylines.get(ambition.kind, Storyline()).stakes
        + DEADLINE * 0.5 ** (max(0, days_left - 0.6) / 2)
        + COLLISION * min(MOST_COLLISIONS, collisions)
        + PLANNED * max((1 if intention.other else 0.5 for intention in meant), default=0)
        + bool(world.tick == 1 and ambition.marks)
        + ASLEEP * owner.asleep
    )


def _at_issue(ambition: Ambition) -> set[str]:
    """The things that another's ambition may also be about. Two people at odds with each other count as one."""
    things = {f"{role}:{ambition.cast[role]}" for role in ("place", "office", "fact") if role in ambition.cast}
    return things | {"/".join(sorted([ambition.owner, str(ambition.cast.get("other", ambition.id))]))}
