"""Finds the sentences that have been written for a matter, such as a grudge, a favour or a piece of news.

A matter is listed under the words by which the rules know it. Those may hold placeholders: "the unpaid {coins}".
"""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache

from engine.placeholders import placeholders
from engine.state.repertoire import Matters, Side

PEOPLE = ("name", "other", "third")
"""The placeholders that only a resident's name fits."""
INNER = "claim"
"""The placeholder for a whole story inside a longer one. No other reaches past a comma."""


def look_up(
    text: str, tables: Sequence[Matters], names: Container[str]
) -> Iterator[tuple[Mapping[Side, Sequence[str]], dict[str, str]]]:
    """The sentences of each matter that fits a text, with what filled its placeholders. Earlier tables come first."""
    for table in filter(None, tables):
        for key, words in _fitting(text.rstrip("."), tuple(table)):
            filled = dict(zip((it.name for it in placeholders(key)), words, strict=True))
            if all(filled[role] in names for role in PEOPLE if role in filled):
                yield table[key], filled


@lru_cache(maxsize=256)
def _fitting(text: str, keys: tuple[str, ...]) -> list[tuple[str, tuple[str, ...]]]:
    """Each key that fits a text, with the words that stand for its placeholders."""
    folded = text.casefold()
    likely = (key for key in keys if _longest_words(key) in folded)
    return [(key, found.groups()) for key in likely if (found := _pattern(key).fullmatch(text))]


def _between_placeholders(key: str) -> list[str]:
    edges = [0, *(edge for it in placeholders(key) for edge in (it.start, it.end)), len(key.rstrip("."))]
    return [key[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


@lru_cache(maxsize=4096)
def _longest_words(key: str) -> str:
    """A text that lacks these cannot fit, which spares compiling most patterns."""
    return max(_between_placeholders(key), key=len).casefold()


@lru_cache(maxsize=4096)
def _pattern(key: str) -> re.Pattern[str]:
    gaps = ["(.+)" if it.name == INNER else "((?:(?!, ).)+?)" for it in placeholders(key)]
    parts = zip(map(re.escape, _between_placeholders(key)), [*gaps, ""], strict=True)
    return re.compile("".join(words + gap for words, gap in parts), re.IGNORECASE)
