"""Standing notes: the lines of memory.md that a resident keeps, most of them on one person each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.state.world import WorldState
from engine.store.mind_files.current_files import STANDING_LINE, Notes
from engine.text import list_item_text

MOST_PEOPLE, MOST_GENERAL = 12, 3


def lines_of(notes: Notes, *, own_only: bool = False) -> list[str]:
    lines = notes.own if own_only else (*notes.persons, *notes.own)
    return list(filter(None, map(list_item_text, lines)))


def further_goals(goals: Notes) -> list[str]:
    """The lines of goals.md, but for the engine's copy of the ambitions and the day's plan."""
    return lines_of(replace(goals, own=tuple(line for line in goals.own if not STANDING_LINE.search(line))))


def subject_of(note: str, world: WorldState) -> str | None:
    """Whom a line such as "Asha: She keeps her word." is about."""
    name, colon, _ = note.partition(": ")
    if not colon:
        return None
    if name.casefold() in world.residents and world.name(name.casefold()) == name:
        return name.casefold()
    return next((who for who, it in (world.residents | world.away).items() if name in (it.name, world.name(who))), None)


def by_subject(lines: Sequence[str], world: WorldState) -> dict[str | None, list[str]]:
    """Each person's notes, without their name in front. Under None are those on nobody in particular."""
    notes: dict[str | None, list[str]] = {}
    for line in lines:
        who = subject_of(line, world)
        notes.setdefault(who, []).append(line.partition(": ")[2] if who else line)
    return notes


def revised(
    old: Mapping[str | None, Sequence[str]], fresh: Mapping[str | None, Sequence[str]], world: WorldState
) -> tuple[str, ...]:
    """A fresh note takes the place of the old one on that person, and moves to the end. The others stand.

    When there are too many, those that have gone longest without revision are dropped.
    """
    people = {who: notes for who, notes in old.items() if who and notes and not fresh.get(who)}
    people |= {who: notes for who, notes in fresh.items() if who and notes}
    general = [*dict.fromkeys([*old.get(None, ()), *fresh.get(None, ())])][-MOST_GENERAL:]
    named = [f"{world.name(who)}: {note}" for who in list(people)[-MOST_PEOPLE:] for note in people[who]]
    return (*named, *general)
