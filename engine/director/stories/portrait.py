"""The paragraph that opens a life: who somebody was when their story began, and what they wanted."""

from collections.abc import Iterator

from engine.director.stories.telling import Teller
from engine.rules.lives.life_summary import bonds_in_words, kin_of, offices_of
from engine.state.show import Sentence
from engine.state.town.blueprint import Blueprint
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.text import listed


def portrait(archive: Archive, world: WorldState, town: Blueprint, resident: str, teller: Teller) -> list[Sentence]:
    came = next(archive.events(key=f"who:{resident}", ticks=(0, world.tick)), None)
    if came is None:
        return []
    # A pruned history no longer has the day on which a newcomer came.
    is_kept = not came.tick or came.tick >= archive.first_tick
    # What a model read in their soul was always so, though the rules learned it a little later.
    soon = (came.tick, min(world.tick, came.tick + world.clock.ticks_a_day))
    read = next(archive.events(key=f"who:{resident}", types=["soul_read"], ticks=soon), came)
    then = archive.world(read.tick) if is_kept else world
    standing = _standing(then, town, resident, came.tick) if is_kept and resident in then.residents else ()
    brought = [
        event
        for event in archive.events(
            types=["ambition_began", "fact_arose", "took_offence"], ticks=(came.tick, came.tick)
        )
        if resident == (event.get("about") if event.get("kind") == "secret" else event.actor)
    ]
    teller.told.update(event.id for event in brought)
    sentences = [Sentence(text=text, events=[came.id]) for text in standing]
    wants = [event for event in brought if event.type == "ambition_began"]
    sentences += [teller.recalled(event) for event in brought if event not in wants]
    if wants:
        name, things = world.name(resident), "one thing" if len(wants) == 1 else "these things"
        wanted = listed([f"“{event.get('want').rstrip('.')}”" for event in wants])
        sentences.append(Sentence(text=f"{name} had {things} in mind: {wanted}.", events=[it.id for it in wants]))
    return sentences


def with_article(role: str) -> str:
    return role.lower() if " " in role else f"the {role.lower()}"


def _standing(world: WorldState, town: Blueprint, resident: str, came: int) -> Iterator[str]:
    me, soul, say = world.residents[resident], town.souls.get(resident), Wording(world, town).format_field
    name, housemates = world.name(resident), world.residents.items()
    together = [it for who, it in housemates if me.household and it.household == me.household and who != resident]
    began = f"On day {world.clock.at(came).day}" if came else "When the story began"
    age = f"was {soul.age}, and " if soul and isinstance(soul.age, int) else ""
    company = f" with {listed([it.short_name or it.name for it in together])}" * bool(together)
    home = f"at {say(me.home, 'place')}" if me.home else "in town"
    yield f"{began}, {me.name} {age}lived {home}{company}."
    owned = [say(place, "place") for place, it in world.places.items() if resident in it.owners]
    work = [f"owned {listed(owned)}"] * bool(owned)
    if me.job and me.job != me.home and resident not in world.owners(me.job):
        bosses = listed([world.name(owner) for owner in world.owners(me.job)])
        work.append(f"worked at {say(me.job, 'place')}" + f" for {bosses}" * bool(bosses))
    work += [f"was {office}" for office in offices_of(world, town, resident)]
    if work:
        yield f"{name} {listed(work)}."
    ties = [
        f"{with_article(role)} of {listed([world.name(who) for who in kin])}" for role, kin in kin_of(town, resident)
    ]
    ties += [f"{lead.lower()} {people}" for lead, people in bonds_in_words(world, resident)]
    if ties:
        yield f"{name} was {listed(ties)}."
