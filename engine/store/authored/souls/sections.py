"""Finds a soul's goals and secrets, under whatever kind of heading they were given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from engine.state.basics.fields import words_in
from engine.text import one_line

Kind = Literal["goals", "secrets"]
LABEL = 7
"""The level of a line that serves as a heading without being one: "Secrets:", or a line in bold."""
_TITLES: dict[Kind, tuple[str, str]] = {
    "goals": (
        "goal aim objective ambition",
        "goals aims objectives ambitions цели objetivos metas objectifs buts ziele obiettivi "
        "目标 目標 लक्ष्य أهداف الأهداف",
    ),
    "secrets": ("secret", "secrets секреты тайны secretos segredos geheimnisse segreti 秘密 राज़ रहस्य أسرار الأسرار"),
}
"""Words that count only at the end of a title ("Secret Santa" is no secret), and those that count anywhere in it."""
_OTHER_SUBJECTS = re.compile(
    r"\b(?:personality|background|backstory|history|appearance|looks?|voice|speech|style|manners?|traits|likes|"
    r"dislikes|habits|routine|relationships|notes|about|description|bio|biography)\b",
    re.IGNORECASE,
)
_NOTHING = ("", "none", "none yet", "n a", "nothing", "tbd", "todo")
# What looks like a link or a tag is kept as it was typed.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable(["link", "image", "autolink", "reference"])


@dataclass
class Lists:
    items: dict[Kind, list[str]] = field(default_factory=lambda: {"goals": [], "secrets": []})
    unclear: list[str] = field(default_factory=list)
    """Titles that name both kinds, and so tell nothing about what is under them."""
    unknown: list[str] = field(default_factory=list)
    """Headings of lists that are of no subject that is known here."""


@dataclass(frozen=True)
class _Line:
    text: str
    level: int = 0
    """A heading's level, or 0 for any other line."""
    depth: int = 0
    """How many lists it is inside."""
    continues: bool = False


def lists_in(prose: str) -> Lists:
    found, lines = Lists(), list(_lines(prose))
    for at, title in enumerate(lines):
        kinds, taken = _kinds(title.text) if title.level else [], [*found.items["goals"], *found.items["secrets"]]
        items = list(_items_under(title, lines[at + 1 :])) if kinds else []
        if len(kinds) == 1:
            known = found.items[kinds[0]]
            known += [item for item in items if item not in known and " ".join(words_in(item)) not in _NOTHING]
        elif items:
            found.unclear.append(title.text)
        elif 0 < title.level < LABEL and not kinds and not _OTHER_SUBJECTS.search(title.text):
            found.unknown += [title.text for line in lines[at + 1 : at + 2] if line.depth and line.text not in taken]
    return found


def _kinds(title: str) -> list[Kind]:
    words = words_in(re.sub(r"\(.*?\)|:\w+:", "", title)) if len(title) < 200 else []
    if not words or len(words) > 8 or "no" in words:
        return []
    said = f" {' '.join(words)} "
    return [
        kind
        for kind, (last, anywhere) in _TITLES.items()
        if words[-1] in last.split() or any(f" {word} " in said for word in _folded(anywhere))
    ]


@cache
def _folded(words: str) -> list[str]:
    return [" ".join(words_in(word)) for word in words.split()]


def _items_under(title: _Line, lines: list[_Line]) -> Iterator[str]:
    items: list[str] = []
    in_lists_only, last = False, title
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if line.level:
            is_a_part = line.level > title.level or line.depth > title.depth
            if not is_a_part or _kinds(line.text) or _OTHER_SUBJECTS.search(line.text):
                break
            # After items of its own, a paragraph under a further heading is more likely the soul going on.
            in_lists_only |= bool(items) and last.depth > 0
            if line.level < LABEL and (following is None or 0 < following.level <= line.level):
                items.append(line.text)
        elif line.continues and items and not last.level:
            items[-1] += f" {line.text}"
        elif title.level == LABEL and items and line.depth <= title.depth and not _runs_on(last, line):
            break
        elif line.depth or not in_lists_only:
            items.append(line.text)
        else:
            break
        last = line
    return map(one_line, items)


def _runs_on(last: _Line, line: _Line) -> bool:
    return isinstance(line, _NextLine) and not last.depth


class _NextLine(_Line):
    """A sentence on a line of its own, straight under another."""


def _lines(prose: str) -> Iterator[_Line]:
    # Slips that any reader of the plain text would see through: "##Secrets", "-one" and a word processor's bullets.
    prose = re.sub(r"^([ \t]*#{1,6})(?=[^#\s])", r"\1 ", prose, flags=re.MULTILINE)
    prose = re.sub(r"^([ \t]*)(?:[•◦▪●‣·–—][ \t]*|-(?=[^\W\d]))", r"\1- ", prose, flags=re.MULTILINE)
    prose = re.sub(r"^(?: {4,}|[ \t]*\t *)", "   ", prose, flags=re.MULTILINE)  # Not code, however deep.
    tokens, depth = _MARKDOWN.parse(prose), 0
    for opening, token in zip([Token("", "", 0), *tokens], tokens, strict=False):
        depth += token.nesting if token.type.startswith("list_item") else 0
        if token.type == "fence":
            yield from (_Line(line.lstrip("-* "), depth=depth + 1) for line in token.content.splitlines())
        elif token.type == "inline":
            yield from _lines_of(token, opening, depth)


def _lines_of(inline: Token, opening: Token, depth: int) -> Iterator[_Line]:
    rows: list[list[Token]] = [[]]
    for child in inline.children or ():
        if child.type.endswith("break"):
            rows.append([])
        elif child.type != "text" or child.content.strip() or rows[-1]:
            rows[-1].append(child)
    before = ""
    for row in rows:
        text = re.sub(r"^\[[ xX]\] ", "", "".join(child.content for child in row).strip())
        is_a_sentence = text.endswith((".", "!", "?", "।", "。"))
        label, colon, rest = text.partition(":")
        # A sentence above a rule of dashes is not the heading that Markdown makes of it.
        if opening.type == "heading_open" and row is rows[-1] and (opening.markup[0] == "#" or not is_a_sentence):
            named = bool(colon and rest.strip() and " " in rest.strip() and _kinds(label))
            yield _Line(label if named else text, int(opening.tag[1]), depth)
            yield from [_Line(rest.strip(), depth=depth)] * named
        elif not is_a_sentence and _is_a_label(text, row, in_a_list=bool(depth and not before)):
            yield _Line(text, LABEL, 0 if before else depth)
            text = ""
        elif colon and len(label.split()) <= 3 and _kinds(label):
            yield _Line(label, LABEL, 0 if before else depth)
            yield _Line(rest.strip(), depth=0 if before else depth)
        elif before and not depth and before.endswith((".", "!", "?")) and text[:1].isupper() and _all_end(rows):
            yield _NextLine(text)
        else:
            yield _Line(text, depth=depth, continues=bool(before))
        before = text


def _is_a_label(text: str, row: list[Token], *, in_a_list: bool) -> bool:
    marks = [child.type for child in row if child.type != "text" or any(words_in(child.content))]
    is_bold = marks[:1] in (["strong_open"], ["em_open"]) and marks[-1].endswith("_close")
    words = len(words_in(text))
    if in_a_list:
        return (text.endswith(":") or words == 1) and words <= 3 and bool(_kinds(text))
    return (words <= 6 and (text.endswith(":") or is_bold)) or (words <= 2 and bool(_kinds(text)) and ": " not in text)


def _all_end(rows: list[list[Token]]) -> bool:
    """Whether each line ends a sentence, which those of a merely wrapped paragraph do not."""
    return all("".join(child.content for child in row).rstrip()[-1:] in ".!?:" for row in rows[:-1])
