"""What a resident's soul and notes say of one person. A small model heeds little that stands far from the question."""

import re

from engine.mind.notes import lines_of
from engine.rules.view import View
from engine.store.minds import Notes
from engine.store.search_terms import words_of
from engine.text import estimate_tokens

MOST_TOKENS = 70
_SENTENCE_BREAK = re.compile(r"(?<=[.!?।]) |\n")


def of_the_other(view: View, memory: Notes) -> list[str]:
    """The newest notes first, then the soul's sentences."""
    name, story = words_of(view.other_name)[:1], view.soul.prose.partition("\n#")[0]
    kept, room = list[str](), MOST_TOKENS
    for line in (*reversed(lines_of(memory)), *_SENTENCE_BREAK.split(story)):
        if set(name) & set(words_of(line)) and (cost := estimate_tokens(line)) <= room:
            kept.append(line)
            room -= cost
    return kept
