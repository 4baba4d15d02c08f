"""A resident's life: who they are, and then their biggest scenes, as paragraphs in chapters."""

from functools import partial
from math import inf

from pydantic import BaseModel

from engine.director.description import description, in_the_past
from engine.director.script import moment_of, people_in
from engine.director.stories.arcs import Beat, how_gone, life_changes
from engine.director.stories.outcomes import endings_in
from engine.director.stories.portrait import portrait
from engine.director.stories.scenes import TURNING_POINT, Scene, biggest, change_of, scenes_between, scenes_in
from engine.director.stories.telling import WORTH_A_SENTENCE, Teller
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.standing import partner
from engine.state.circumstances import Ambition
from engine.state.events import Logged
from engine.state.show import Item, Sentence
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.store.history.director_store import DirectorStore

FOR_A_WANT = 2
FEWEST_SCENES, MOST_SCENES, MEMORABLE, WORTH_A_PARAGRAPH, DAYS_A_SCENE = 8, 60, 6, 5.5, 4
"""A life has its memorable scenes, and a lesser scene for every few days."""
MOST_ALIKE = 2
"""Short of a turning point, a life has this many scenes of one kind, and only one of them with the same people."""
SHORTEST_CHAPTER, LONGEST_CHAPTER, LONGEST_TITLE = 2, 5, 80
_CLOSE = {"friend": "a friend", "couple": "a partner", "spouse": "by marriage"}


class Chapter(BaseModel):
    title: str
    days: str
    """Such as "Days 3 to 9"."""
    paragraphs: list[Item]
    sentences: list[Beat]
    """The sentences of all its paragraphs."""


class Biography(BaseModel):
    id: str
    name: str
    description: str
    has_left: bool
    gone: str
    """Such as "Left town on day 9" or "Died on day 12". It is empty for somebody who lives here."""
    opening: list[Sentence]
    """Who they were when their story began, and what they wanted."""
    cast: list[Beat]
    """Who each other person in the story was as the town began, or is if they came later, in order of appearance."""
    chapters: list[Chapter]
    gained: list[Beat]
    lost: list[Beat]
    """The people whom they have gained and lost."""
    still_open: list[Beat]

    def scenes(self) -> list[Item]:
        """Every paragraph, the best to watch first."""
        paragraphs = [paragraph for chapter in self.chapters for paragraph in chapter.paragraphs]
        return sorted(paragraphs, key=lambda item: (-item.drama, -item.tick))


def biography(archive: Archive, world: WorldState, town: Blueprint, resident: str) -> Biography:
    """The resident's life up to the world's tick."""
    teller, own = Teller(archive, world, town, about=resident), scenes_between(archive, (1, world.tick), resident)
    bonds = [it for scene in own for it in scene.events if it.type == "life_changed" and it.get("kind") == "bond"]
    gained, lost = _people(archive, world, resident, bonds)
    opening = portrait(archive, world, town, resident, teller)
    others = [*_of_those_close(archive, world, town, resident, bonds), *_found_out(archive, world, resident)]
    scenes = _main_scenes(archive, world, town, resident, [*own, *others])
    written = DirectorStore(archive).written([scene.peak.id for scene in scenes], world.tick)

    def paragraph(scene: Scene) -> Item:
        kept, theirs = written.get(scene.peak.id), _for(resident, scene)
        if kept:
            return teller.retold(kept)
        return teller.item(theirs, teller.headlines(theirs)[0], in_brief=resident not in scene.people)

    chapters = [_chapter(world, resident, part, [paragraph(scene) for scene in part]) for part in _in_chapters(scenes)]
    return Biography(
        id=resident,
        name=world.name(resident),
        description=_described(archive, world, town, resident),
        has_left=resident not in world.residents,
        gone=how_gone(archive, world, resident),
        opening=opening,
        cast=_cast(archive, world, town, resident, chapters),
        chapters=chapters,
        gained=gained,
        lost=lost,
        still_open=[_still_open(world, want) for want in world.ambitions_of(resident)],
    )


def _described(archive: Archive, world: WorldState, town: Blueprint, resident: str) -> str:
    if resident in world.residents:
        return description(world, town, resident)
    return in_the_past(description(_last_with(archive, world, resident), town, resident))


def _cast(archive: Archive, world: WorldState, town: Blueprint, resident: str, chapters: list[Chapter]) -> list[Beat]:
    entrances: dict[str, Item] = {}
    for paragraph in (it for chapter in chapters for it in chapter.paragraphs):
        entrances |= {who: paragraph for who in paragraph.residents if who not in entrances and who != resident}
    founded, cast = archive.world(0), list[Beat]()
    for who, entrance in entrances.items():
        if text := _described(archive, founded if who in founded.residents else world, town, who):
            text = text if world.name(who) in text else f"{world.name(who)}: {text}"
            came = "" if who in founded.residents else " Came to town later."
            cast.append(Beat(text=f"{text}{came}", tick=entrance.tick, events=entrance.events[:1]))
    return cast


def _last_with(archive: Archive, world: WorldState, resident: str) -> WorldState:
    """The world just before somebody left or died, or as it was founded if that day has been pruned."""
    ticks = [event.tick - 1 for event in _partings(archive, world, resident) if event.actor == resident]
    return archive.world(ticks[-1] if ticks and ticks[-1] >= archive.first_tick else 0)


def _partings(archive: Archive, world: WorldState, resident: str) -> list[Logged]:
    return [event for kind in ("departure", "death") for event in life_changes(archive, world, resident, kind)]


def _still_open(world: WorldState, want: Ambition) -> Beat:
    """A want's question, after the want itself, which the life may not have mentioned."""
    since = f"since day {day}" if (day := world.clock.at(want.began).day) > 1 else "from the start"
    wanted = (
        ""
        if want.want.rstrip(".") in want.question
        else f"{world.name(want.owner)} has wanted this {since}: “{want.want}” "
    )
    return Beat(text=f"{wanted}{want.question}", tick=want.began, events=[want.id])


def _main_scenes(
    archive: Archive, world: WorldState, town: Blueprint, resident: str, scenes: list[Scene]
) -> list[Scene]:
    """The biggest scenes in order, each with what it did to other people too."""
    scenes = [it for it in scenes if it.peak.get("kind") != "arrival" or it.peak.actor == resident]
    ticks = [scene.tick for scene in scenes] or [0]
    days = (max(ticks) - min(ticks)) / world.clock.ticks_a_day
    turning_points = sum(scene.change >= MEMORABLE for scene in scenes)
    most = min(MOST_SCENES, max(FEWEST_SCENES, round(turning_points + days / DAYS_A_SCENE)))
    whole, moves = {}, repertoire_of(town).moves
    dear = {*town.family.get(resident, {}), *filter(None, [partner(world, resident)])}
    close = {resident, *dear, *(who for who, bond in archive.world(0).bonds_of(resident).items() if bond in _CLOSE)}
    began = list(archive.events(key=f"life:{resident}", types=["ambition_began"], ticks=(0, world.tick)))
    wants = {it.id for it in began}
    dear |= {it.get("cast")["other"] for it in began if it.get("kind") == "win_heart"}

    secrets, ranked = _secrets_of(archive, world, resident), sorted(scenes, key=lambda scene: scene.change)
    best_of_a_want = {
        scene.peak.id for scene in {it: scene for scene in ranked for it in wants & {*scene.ambitions}}.values()
    }

    def worth(scene: Scene) -> float:
        """Their wants, their secrets and their own people count for more, and other people's affairs for less."""
        is_a_discovery = any(it.get("discovered") and it.get("about") in close for it in scene.events)
        is_a_discovery = is_a_discovery or any(tells_a_secret(it) or is_over_their_secret(it) for it in scene.events)
        if scene.peak.type == "incident_struck" and len(scene.people) == 1:
            return scene.change - 1
        is_theirs = resident in scene.people and "third" not in (scene.peak.get("cast") or {})
        is_intimate = is_theirs and (not dear.isdisjoint(scene.people) or any(map(is_romantic, scene.events)))
        is_a_step = scene.ambitions and scene.change < MEMORABLE
        if is_a_discovery or is_intimate or scene.peak.id in best_of_a_want:
            return scene.change + FOR_A_WANT - bool(is_a_step)
        return scene.change - FOR_A_WANT * bool(is_a_step or not (is_theirs or scene.change > TURNING_POINT))

    def tells_a_secret(event: Logged) -> bool:
        move = moves.get(event.get("move") or "") if moment_of(event).own else None
        return bool(move and move.step.tells_fact and change_of(event) >= MEMORABLE)

    def is_over_their_secret(event: Logged) -> bool:
        is_to_their_face = moment_of(event).own and resident in (event.actor, event.get("to"))
        return is_to_their_face and (event.get("cast") or {}).get("fact") in secrets

    def is_romantic(event: Logged) -> bool:
        return event.get("move") in moves and moves[event.get("move")].is_romantic

    varied = _without_echoes(sorted(scenes, key=worth, reverse=True))
    chosen = biggest(varied, most, WORTH_A_PARAGRAPH, worth)
    if len(chosen) < FEWEST_SCENES:
        chosen = biggest(varied, FEWEST_SCENES, WORTH_A_SENTENCE, worth)
    # A quarrel that is told is not left standing if it was made up.
    made_up = [it for it in scenes if any(event.type == "reconciled" for event in it.events)]
    for quarrel in [it for it in chosen if any(event.type == "quarrelled" for event in it.events)]:
        chosen += [it for it in made_up if it.tick >= quarrel.tick and {*it.people} == {*quarrel.people}][:1]
    for scene in chosen:
        around = scenes_between(archive, (scene.tick - 1, min(world.tick, scene.tick + 1)))
        found = next(it for it in around if scene.peak in it.events)
        whole[found.peak.id] = found
    return [whole[peak] for peak in sorted(whole)]


def _without_echoes(best_first: list[Scene]) -> list[Scene]:
    kept: list[Scene] = []
    for scene in best_first:
        alike = [it.people for it in kept if it.kind == scene.kind]
        is_fresh = len(alike) < MOST_ALIKE and scene.people not in alike
        is_a_turn = change_of(scene.peak) >= TURNING_POINT or endings_in(scene) or scene.peak.get("discovered")
        kept += [scene] if is_fresh or is_a_turn else []
    return kept


def _for(resident: str, scene: Scene) -> Scene:
    """A scene without what it meant only to other people, such as their wants, or their own part of rent day."""

    def is_theirs(event: Logged) -> bool:
        if event.get("about") == resident:
            return False
        if event.type.startswith("ambition_"):
            return event.actor != resident
        is_lesser = change_of(event) < TURNING_POINT and not moment_of(event).own and resident in scene.people
        return is_lesser and len(people := people_in(event)) == 1 and resident not in people

    theirs = list(filter(is_theirs, scene.events))
    return Scene(tuple(event for event in scene.events if event not in theirs) or scene.events)


def _of_those_close(
    archive: Archive, world: WorldState, town: Blueprint, resident: str, bonds: list[Logged]
) -> list[Scene]:
    """The scenes in which the resident's friends left or died, or a life changed in their family or their love's."""
    founding = [who for who, bond in archive.world(0).bonds_of(resident).items() if bond in _CLOSE]
    made = [who for event in bonds if event.get("change") in _CLOSE for who in people_in(event)]
    close = ({*town.family.get(resident, {}), *founding, *made} - {resident}) & world.away.keys()
    partings = partial(_partings, archive, world)
    gone_at = min((event.id for event in partings(resident) if resident in world.away), default=world.last_event)
    found = [event for who in close for event in partings(who) if event.actor == who]
    for who in {*town.family.get(resident, {}), *filter(None, [partner(world, resident)])}:
        since = max((it.tick for it in bonds if who in people_in(it) and it.get("change") == "couple"), default=1)
        changes = archive.events(key=f"who:{who}", types=["life_changed", "came_out"], ticks=(since, world.tick))
        found += [
            it for it in changes if it.actor == who and change_of(it) > TURNING_POINT and it.get("kind") != "bond"
        ]
    unique = {event.id: event for event in found if event.id <= gone_at and resident not in people_in(event)}
    return scenes_in(unique[number] for number in sorted(unique))


def _secrets_of(archive: Archive, world: WorldState, resident: str) -> list[int]:
    arose = archive.events(types=["fact_arose"], ticks=(0, world.tick))
    return [it.id for it in arose if it.get("about") == resident and it.get("kind") == "secret"]


def _found_out(archive: Archive, world: WorldState, resident: str) -> list[Scene]:
    """The scenes in which somebody discovered a secret of the resident's."""
    secrets = _secrets_of(archive, world, resident)
    learned = (
        it for fact in secrets for it in archive.events(key=f"fact:{fact}", types=["learned"], ticks=(1, world.tick))
    )
    return scenes_in(
        sorted((it for it in learned if it.get("discovered") and it.actor != resident), key=lambda it: it.id)
    )


def _in_chapters(scenes: list[Scene]) -> list[list[Scene]]:
    parts: list[list[Scene]] = []
    for scene in scenes:
        last = parts[-1] if parts else []
        has_turned = len(last) >= SHORTEST_CHAPTER and last[-1].change >= TURNING_POINT
        if not last or has_turned or len(last) == LONGEST_CHAPTER:
            parts.append([])
        parts[-1].append(scene)
    return parts


def _chapter(world: WorldState, resident: str, scenes: list[Scene], paragraphs: list[Item]) -> Chapter:
    first, last = (world.clock.at(scene.tick).day for scene in (scenes[0], scenes[-1]))
    _, main = max(
        zip(scenes, paragraphs, strict=True),
        key=lambda pair: (len(pair[1].headline) <= LONGEST_TITLE, resident in pair[0].people, pair[0].change),
    )
    turns = {it.id for scene in scenes for it in scene.events if moment_of(it).front_page or it.get("outcome")}
    return Chapter(
        title=main.headline,
        days=f"Day {first}" if first == last else f"Days {first} to {last}",
        paragraphs=paragraphs,
        sentences=[
            Beat(text=it.text, tick=item.tick, events=it.events, is_turning_point=not turns.isdisjoint(it.events))
            for item in paragraphs
            for it in item.sentences
        ],
    )


def _people(archive: Archive, world: WorldState, resident: str, bonds: list[Logged]) -> tuple[list[Beat], list[Beat]]:
    """The people gained and lost, by how each bond stands now. Someone close who has left or died is lost too."""
    last: dict[str, tuple[bool, str, Logged]] = {}
    for event in bonds:
        other, change = next(who for who in people_in(event) if who != resident), event.get("change")
        if change == "parted":
            last[other] = (True, "at peace again", event) if event.get("was") == "feud" else (False, "parted", event)
        else:
            last[other] = (change in _CLOSE, _CLOSE.get(change, "at feud"), event)
    founding = archive.world(0).bonds_of(resident) if world.away else {}
    gone = [it.id for it in _partings(archive, world, resident)]
    last_seen = max(gone) if gone and resident in world.away else inf
    for other in world.away:
        is_close = last[other][0] if other in last else founding.get(other) in _CLOSE
        kind, how = ("departure", "left town") if world.away[other].died is None else ("death", "died")
        if is_close and (partings := life_changes(archive, world, other, kind)) and partings[-1].id < last_seen:
            last[other] = (False, how, partings[-1])
    beats = [
        (is_gain, Beat(text=f"{world.name(other)}, {how}.", tick=event.tick, events=[event.id]))
        for other, (is_gain, how, event) in last.items()
    ]
    return [beat for is_gain, beat in beats if is_gain], [beat for is_gain, beat in beats if not is_gain]
