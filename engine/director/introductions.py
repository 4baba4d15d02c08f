"""Who somebody is and what they want, in the few words that a card has room for."""

import re

from engine.rules.lives.life_summary import circumstances
from engine.state.circumstances import Ambition
from engine.state.show import Insert
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.text import as_sentence, one_line, sentences_of, shorten

LONGEST_DESCRIPTION, ROOM_FOR_THEIR_WORK = 130, 42
_SELF = re.compile(r"\b(?:you|your|yours|yourself|I|me|my)\b", re.IGNORECASE)


def introduce(world: WorldState, town: Blueprint, resident: str, ambition: Ambition | None) -> Insert:
    soul = town.souls.get(resident)
    want = ambition.want if ambition else next(iter(soul.goals), "") if soul else ""
    return Insert(
        kind="introduction",
        kicker="Meet",
        title=world.name(resident),
        text=description(world, town, resident),
        rows=[("Wants", as_sentence(shorten(want, LONGEST_DESCRIPTION)))] if want else [],
        residents=[resident],
        events=[ambition.id] if ambition else [],
    )


def description(world: WorldState, town: Blueprint, resident: str) -> str:
    """How their soul opens, and if that says little, what they do."""
    if (soul := town.souls.get(resident)) is None:
        return ""
    opening = _opening(soul.prose)
    opening = "" if opening.rstrip(".") == soul.name else opening
    if len(opening) > ROOM_FOR_THEIR_WORK or resident not in world.residents:
        return opening
    home, *work = circumstances(world, town, resident) or [""]
    living = next((line for line in work if line.startswith(("Owns", "Works"))), home)
    return f"{opening} {as_sentence(living.partition(', at ')[0])}".strip()


def in_the_past(words: str) -> str:
    """A description of someone who has left."""
    return re.sub(r"(?<=\. )(Own|Work|Live)s\b", lambda verb: f"{verb[1].removesuffix('e')}ed", words)


def _opening(prose: str) -> str:
    """The first sentence, as far as it reads as a caption: a soul speaks to its resident, and a card does not."""
    paragraph = next((part for part in prose.split("\n\n") if part.strip()[:1].isalpha()), "")
    sentence = sentences_of(one_line(paragraph))[0].rstrip(".!?।")
    sentence = re.sub(r"^(?:You are|You're|I am|I'm) ", "", re.sub(r",? and (?:you are|I am) ", ", ", sentence))
    clauses: list[str] = []
    for clause in sentence.split(", "):
        if _SELF.search(clause) or len(", ".join([*clauses, clause])) > LONGEST_DESCRIPTION:
            break
        clauses.append(clause)
    return as_sentence(", ".join(clauses))
