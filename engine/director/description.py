"""Describes a resident in the few words that a card has room for."""

import re

from engine.mind.phrasebook import told_in
from engine.rules.lives.life_summary import circumstances, offices_of
from engine.state.town.blueprint import Blueprint
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.text import as_sentence, one_line, sentences_of
from engine.text.language import is_plainly_not_in

LONGEST_DESCRIPTION, ROOM_FOR_THEIR_WORK = 130, 42
_SELF = re.compile(r"\b(?:you|your|yours|yourself|I|me|my)\b", re.IGNORECASE)
_FROM_THE_FRONT_MATTER = re.compile(r"[\w-]+(?: [\w-]+)?: ")


def description(world: WorldState, town: Blueprint, resident: str) -> str:
    """The opening of the resident's soul and, if that is short, what they do for a living."""
    if (soul := town.souls.get(resident)) is None:
        return ""
    opening = _opening(soul.prose)
    # Only English can be rid of its "you are", and the soul may name a post that has been lost.
    if told_in(town) or is_plainly_not_in(opening, "english") or _has_moved_on(world, resident):
        opening = f"{soul.name}, {soul.age}." if isinstance(soul.age, int) else ""
    opening = "" if opening.rstrip(".") in (soul.name, world.name(resident)) else opening
    if len(opening) > ROOM_FOR_THEIR_WORK or resident not in world.residents:
        return opening
    offices = offices_of(world, town, resident)
    living = [*(work_of(world, town, resident)[:2] or circumstances(world, town, resident)[:1]), *offices]
    return " ".join([opening, *map(as_sentence, living)]).strip()


def _has_moved_on(world: WorldState, resident: str) -> bool:
    """Whether their job, business or office has changed since their soul was written."""
    me = world.residents.get(resident)
    return me is not None and (bool(me.settled) or f"office:{resident}" in me.since_then)


def work_of(world: WorldState, town: Blueprint, resident: str) -> list[str]:
    """What a resident owns and where they work, as phrases. The place where they work comes first."""
    standing, job = circumstances(world, town, resident), world.residents[resident].job
    lines = [line.partition(", at ")[0] for line in standing if line.startswith(("Owns", "Works"))]
    return sorted(lines, key=lambda line: not job or Wording(world, town).format_field(job, "place") not in line)


def in_the_past(words: str) -> str:
    """Puts a description in the past tense, for someone who has left."""
    return re.sub(r"(?<=\. )(Own|Work|Live)s\b", lambda verb: f"{verb[1].removesuffix('e')}ed", words)


def _opening(prose: str) -> str:
    """The soul's first sentence, up to the first clause that says "you" or "I", which a caption cannot."""
    paragraphs = (part for part in map(str.strip, prose.split("\n\n")) if not _FROM_THE_FRONT_MATTER.match(part))
    paragraph = next((part for part in paragraphs if part[:1].isalpha()), "")
    sentence = sentences_of(one_line(paragraph))[0].rstrip(".!?।")
    sentence = re.sub(r"^(?:You are|You're|I am|I'm) ", "", re.sub(r",? and (?:you are|I am) ", ", ", sentence))
    clauses: list[str] = []
    for clause in sentence.split(", "):
        if _SELF.search(clause) or len(", ".join([*clauses, clause])) > LONGEST_DESCRIPTION:
            break
        clauses.append(clause)
    return as_sentence(", ".join(clauses))
