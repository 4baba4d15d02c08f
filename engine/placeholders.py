"""Finds and fills the placeholders in a template, such as {name} or {actor:who}.

A template is read once, from left to right, so braces in the words that are put in are never filled themselves.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple


class Placeholder(NamedTuple):
    """Anything in braces. A doubled brace is one too, with no name, so that what it encloses is not filled."""

    typed: str
    """The placeholder as the template has it, with its braces."""
    name: str
    form: str
    """What follows a colon, such as "who"."""
    start: int
    end: int
    suffix: str
    """The text straight after the braces that is replaced along with them, if the caller asked for any."""
    is_plain: bool
    """Whether its name, and its form if it has one, are single words."""


@lru_cache(maxsize=8192)
def placeholders(template: str, suffix: str = "") -> tuple[Placeholder, ...]:
    """The placeholders of a template, in order. `suffix` is a regular expression for each one's `suffix`."""
    found = []
    for match in re.finditer(r"\{\{|\}\}|(\{([^{}]*)\})" + f"({suffix})?", template):
        name, _, form = (match[2] or "").partition(":")
        is_plain = bool(re.fullmatch(r"\w+(?::\w+)?", match[2] or ""))
        found.append(Placeholder(match[1] or match[0], name, form, *match.span(), match[3] or "", is_plain))
    return tuple(found)


def fill_with(template: str, words_for: Callable[[Placeholder], str | None], suffix: str = "") -> str:
    """Replaces each placeholder with what `words_for` returns for it. One for which it returns None stays as typed."""
    parts, position = list[str](), 0
    for placeholder in placeholders(template, suffix):
        if (words := words_for(placeholder)) is not None:
            parts += template[position : placeholder.start], words
            position = placeholder.end
    return "".join(parts) + template[position:]


def fill(template: str, words: Mapping[str, str]) -> str:
    """Replaces the placeholders that are named in `words`, and leaves the rest as typed."""
    return fill_with(template, lambda placeholder: words.get(placeholder.name))
