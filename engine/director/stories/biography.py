"""A resident's life: who they are, and then their biggest scenes, as paragraphs in chapters."""

from math import inf

from pydantic import BaseModel

from engine.director.description import description, in_the_past
from engine.director.script import moment_of, people_in
from engine.director.stories.arcs import Beat, how_gone, life_changes
from engine.director.stories.life_scenes import CLOSE, LifeScenes, partings
from engine.director.stories.portrait import portrait
from engine.director.stories.scenes import TURNING_POINT, Scene, change_of
from engine.director.stories.telling import Teller
from engine.rules.lives.life_summary import BONDS, kin_of
from engine.state.circumstances import Ambition
from engine.state.events import Logged
from engine.state.show import Item, Sentence
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.store.history.director_store import DirectorStore
from engine.text.words import position_of

SHORTEST_CHAPTER, LONGEST_CHAPTER, LONGEST_TITLE = 2, 5, 80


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
    """Who each other person in the story was when they first appear in it, in that order."""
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
    teller, life = Teller(archive, world, town, about=resident), LifeScenes(archive, world, town, resident)
    gained, lost = _people(archive, world, resident, life)
    opening, scenes = portrait(archive, world, town, resident, teller), life.main()
    written = DirectorStore(archive).written([scene.peak.id for scene in scenes], world.tick)

    def paragraph(scene: Scene) -> Item:
        kept, theirs = written.get(scene.peak.id), _for(resident, scene)
        if kept:
            return teller.retold(kept)
        return teller.item(theirs, teller.headlines(theirs)[0], in_brief=resident not in scene.people)

    chapters = [_chapter(world, resident, part, [paragraph(scene) for scene in part]) for part in _in_chapters(scenes)]
    still_open = [_still_open(world, teller, want) for want in world.ambitions_of(resident)]
    first = [Beat(text=it.text, tick=archive.event(it.events[0]).tick, events=it.events) for it in opening]
    story = [*first, *(beat for chapter in chapters for beat in chapter.sentences), *still_open]
    return Biography(
        id=resident,
        name=world.name(resident),
        description=_described(archive, world, town, resident),
        has_left=resident not in world.residents,
        gone=how_gone(archive, world, resident),
        opening=opening,
        cast=_cast(archive, world, town, resident, story),
        chapters=chapters,
        gained=gained,
        lost=lost,
        still_open=still_open,
    )


def _described(archive: Archive, world: WorldState, town: Blueprint, resident: str) -> str:
    if resident in world.residents:
        return description(world, town, resident)
    return in_the_past(description(_last_with(archive, world, resident), town, resident))


def _cast(archive: Archive, world: WorldState, town: Blueprint, resident: str, story: list[Beat]) -> list[Beat]:
    others, cast = [who for who in (*world.residents, *world.away) if who != resident], list[Beat]()
    entrances: dict[str, tuple[int, int]] = {}
    for beat in story:
        named = (who for who in others if who not in entrances and position_of(world.name(who), beat.text) is not None)
        entrances |= dict.fromkeys(named, (beat.tick, beat.events[0]))
    for who, (tick, event) in entrances.items():
        then = archive.world(tick - 1 if tick > archive.first_tick else 0)
        if text := _described(archive, then if who in then.residents else world, town, who):
            text = text if world.name(who) in text else f"{world.name(who)}: {text}"
            ties = [f"{role} of" for role, kin in kin_of(town, who) if resident in kin]
            ties += [BONDS[bond] for other, bond in then.bonds_of(who).items() if other == resident]
            text += "".join(f" {tie} {world.name(resident)}." for tie in ties)
            cast.append(Beat(text=text, tick=tick, events=[event]))
    return cast


def _last_with(archive: Archive, world: WorldState, resident: str) -> WorldState:
    """The world just before somebody left or died, or as it was founded if that day has been pruned."""
    ticks = [event.tick - 1 for event in partings(archive, world, resident) if event.actor == resident]
    return archive.world(ticks[-1] if ticks and ticks[-1] >= archive.first_tick else 0)


def _still_open(world: WorldState, teller: Teller, want: Ambition) -> Beat:
    """A want's question, after the want itself, which the life may not have mentioned."""
    since = teller.since(want.began)
    wanted = (
        ""
        if want.want.rstrip(".") in want.question
        else f"{world.name(want.owner)} has wanted this {since}: “{want.want}” "
    )
    return Beat(text=f"{wanted}{want.question}", tick=want.began, events=[want.id])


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
        key=lambda pair: (len(pair[1].headline) <= LONGEST_TITLE, _nearness(resident, pair[0]), pair[0].change),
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


def _nearness(resident: str, scene: Scene) -> int:
    """A chapter is named for what changed for its subject, before what they only took part in."""
    is_a_turn = change_of(scene.peak) >= TURNING_POINT and resident in people_in(scene.peak)
    return is_a_turn + (resident in scene.people)


def _people(archive: Archive, world: WorldState, resident: str, life: LifeScenes) -> tuple[list[Beat], list[Beat]]:
    """The people gained and lost, by how each bond stands now. Someone close who has left or died is lost too."""
    last: dict[str, tuple[bool, str, Logged]] = {}
    for event in life.bonds:
        other, change = next(who for who in people_in(event) if who != resident), event.get("change")
        if change == "parted":
            last[other] = (True, "at peace again", event) if event.get("was") == "feud" else (False, "parted", event)
        else:
            last[other] = (change in CLOSE, CLOSE.get(change, "at feud"), event)
    gone = [it.id for it in partings(archive, world, resident)]
    last_seen = max(gone) if gone and resident in world.away else inf
    for other in world.away:
        is_close = last[other][0] if other in last else other in life.founding_bonds
        kind, how = ("departure", "left town") if world.away[other].died is None else ("death", "died")
        if is_close and (went := life_changes(archive, world, other, kind)) and went[-1].id < last_seen:
            last[other] = (False, how, went[-1])
    beats = [
        (is_gain, Beat(text=f"{world.name(other)}, {how}.", tick=event.tick, events=[event.id]))
        for other, (is_gain, how, event) in last.items()
    ]
    return [beat for is_gain, beat in beats if is_gain], [beat for is_gain, beat in beats if not is_gain]
