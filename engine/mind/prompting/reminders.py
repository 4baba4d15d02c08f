"""What is said again just before a question, since a small model heeds little that stands far from it."""

from engine.mind.prompting.notes import lines_of
from engine.mind.replies.catchphrases import quoted_in, times_said
from engine.rules.lives.life_summary import kin_of
from engine.rules.view import View
from engine.state.people.soul import ORDINARY, QUALITIES
from engine.store.mind_files.current_files import Notes
from engine.text import estimate_tokens, sentences_of
from engine.text.words import position_of

MOST_TOKENS = 70
STANDS_OUT, MOST_QUALITIES = 0.25, 2
"""How far from the ordinary a trait must be for somebody to be described by it."""
HABITS_A_LINE = 2


def of_the_other(view: View, memory: Notes) -> list[str]:
    """The newest notes on the other person, then any that the owner wrote, then what the soul says of that person."""
    name, story = view.other_name.partition(" ")[0], view.soul.prose.partition("\n#")[0]
    notes, engines = lines_of(memory)[::-1], lines_of(memory, own_only=True)
    others = [view.world.name(who) for who in view.me.ties if who != view.other]
    lines = (
        *(note for note in notes if position_of(name, note) is not None),
        *(it for it in notes if it not in engines and all(position_of(other, it) is None for other in others)),
        *(it for line in story.splitlines() for it in sentences_of(line) if position_of(name, it) is not None),
    )
    kept, room = list[str](), MOST_TOKENS
    for line in dict.fromkeys(lines):
        if estimate_tokens(line) <= room:
            kept.append(line)
            room -= estimate_tokens(line)
    return kept


def of_who_they_are(view: View, matter: str) -> list[str]:
    """What the other is to the resident, and any place of theirs that the `matter` names."""
    name, world = view.other_name, view.world
    roles = (role.removeprefix("A ").lower() for role, kin in kin_of(view.town, view.other) if view.id in kin)
    owned = (view.tick.wording.format_field(it, "place") for it in world.places if view.other in world.owners(it))
    return [
        *(f"{name} is your {role}." for role in roles),
        *[f"You are married to {name}."] * (world.bond(view.id, view.other) == "spouse"),
        *(f"{name} owns {place}." for place in owned if place in matter),
    ]


def qualities(view: View) -> list[str]:
    """The words for the traits that stand out most."""
    marked = {word: (view.trait(trait) - ORDINARY) * (1 if much else -1) for word, (trait, much) in QUALITIES.items()}
    ranked = sorted(marked, key=lambda word: -marked[word])
    return [word for word in ranked[:MOST_QUALITIES] if marked[word] >= STANDS_OUT]


def of_their_manner(view: View, heard: str) -> list[str]:
    """How the resident talks: the first habit, and one other by chance. A catchphrase rests once it is `heard`."""
    habits = view.soul.front.speaks
    first, *others = [it for it in habits if not any(times_said(phrase, heard) for phrase in quoted_in([it]))] or [""]
    more = view.chance("manner", view.depth).sample(others, min(len(others), HABITS_A_LINE - 1))
    return [first, *more] if first else []
