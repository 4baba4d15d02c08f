"""How one resident's life stands, in words: for goals.md, prompts, the inspector and `check`."""

from engine.state.circumstances import Ambition
from engine.state.town.blueprint import Blueprint
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.text import as_sentence, listed

BONDS = {"spouse": "Married to", "couple": "Together with", "friend": "Friends with", "feud": "At feud with"}

_KIN = {
    "child": {"he": "Father", "she": "Mother", "they": "Parent"},
    "parent": {"he": "Son", "she": "Daughter", "they": "Child"},
    "sibling": {"he": "Brother", "she": "Sister", "they": "Sibling"},
    "relative": {"they": "A relative"},
}
"""What a resident is called towards each kind of relative: somebody with a child is a father or a mother."""


def circumstances(world: WorldState, town: Blueprint, resident: str) -> list[str]:
    """The resident's home, work and bonds as phrases, such as "Works at the mill". Empty where lives never change."""
    me, say = world.residents[resident], Wording(world, town).format_field
    if not me.home:
        return []
    housemates = [
        world.name(who)
        for who, it in world.residents.items()
        if me.household and it.household == me.household and who != resident
    ]
    lines = [f"Lives at {say(me.home, 'place')}" + (f" with {listed(housemates)}" if housemates else "")]
    for place, premises in world.places.items():
        if resident in premises.owners:
            partners = [world.name(owner) for owner in premises.owners if owner != resident]
            lines.append(
                f"Owns {say(place, 'place')}"
                + f" with {listed(partners)}" * bool(partners)
                + ", which is closed" * premises.closed
            )
    if me.job and resident not in world.owners(me.job) and me.job != me.home:
        bosses = listed([world.name(owner) for owner in world.owners(me.job)])
        pay = f", at {town.money(me.wage)} an hour" * town.config.money.enabled
        lines.append(f"Works at {say(me.job, 'place')}" + f" for {bosses}" * bool(bosses) + pay)
    elif not me.job:
        lines += _without_work(town, resident)
    lines += [f"{role} of {listed([_as_now(world, who) for who in kin])}" for role, kin in kin_of(town, resident)]
    lines += [as_sentence(office)[:-1] for office in offices_of(world, town, resident)]
    lines += [f"Bereaved of {world.name(me.bereft_of)}"] * bool(me.bereft_of)
    lines += {"": [], "ill": ["Ill in bed"], "grave": ["Gravely ill, and may not live"]}[me.ill]
    return lines + [f"{lead} {people}" for lead, people in bonds_in_words(world, resident)]


def offices_of(world: WorldState, town: Blueprint, resident: str) -> list[str]:
    """The titles of the offices that a resident holds."""
    held = (name for name, office in world.offices.items() if office.holder == resident)
    return [Wording(world, town).format_field(name, "office") for name in held]


def bonds_in_words(world: WorldState, resident: str) -> list[tuple[str, str]]:
    """Each kind of bond that the resident has, such as "Friends with", and the names of those it is with."""
    bonds = world.bonds_of(resident)
    return [
        (lead, listed(people))
        for kind, lead in BONDS.items()
        if (people := sorted(world.name(who) for who in bonds if bonds[who] == kind))
    ]


def kin_of(town: Blueprint, resident: str) -> list[tuple[str, list[str]]]:
    """What the resident is to their relatives, such as "Mother", each with the ids of those relatives."""
    return [
        (roles.get(town.souls[resident].pronouns.subject, roles["they"]), kin)
        for relation, roles in _KIN.items()
        if (kin := [who for who, it in town.family.get(resident, {}).items() if it == relation])
    ]


def _as_now(world: WorldState, relative: str) -> str:
    gone = world.away.get(relative)
    return world.name(relative) + (
        "" if gone is None else " (who has left)" if gone.died is None else " (who has died)"
    )


def _without_work(town: Blueprint, resident: str) -> list[str]:
    soul, living = town.souls[resident], town.livings[resident]
    if soul.is_child:
        return [f"At {living.school.name}"] if living.school and "school" in living.routine.day.values() else []
    income = f", with {town.money(living.income)} a week to live on" if living.income else ""
    return [("Retired" if soul.is_retired else "Has no job") + income]


def progress(world: WorldState, ambition: Ambition) -> str:
    """An ambition's stake, deadline and next step. It does not change as time passes, so a prompt stays cached."""
    due = world.clock.at(ambition.deadline)
    ahead = [step for position, step in enumerate(ambition.steps) if position not in ambition.done]
    steps = f" {len(ambition.done)} of {len(ambition.steps)} steps" + (f"; next, {ahead[0]}." if ahead else ".")
    return f"At stake: {ambition.stake}. By {due.weekday}, day {due.day}.{steps * bool(ambition.steps)}"


def goal_lines(world: WorldState, resident: str) -> tuple[str, ...]:
    wants = [f"{as_sentence(it.want)} ({progress(world, it)})" for it in world.ambitions_of(resident)]
    plan = [f"Today: {it.phrase}. {it.result}".strip() for it in world.residents[resident].intentions]
    return (*wants, *plan)
