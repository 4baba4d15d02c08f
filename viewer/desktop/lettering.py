"""Measures, wraps and draws lines of plain text. Nothing in a string is ever read as markup."""

import math
import unicodedata
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

from engine.text import one_line
from viewer.art.fonts import font_file
from viewer.desktop.theme import Style

LONGEST_TEXT, WIDEST_PIXELS = 4000, 2040
LEAST_DRAWN_DENSITY = 2
FINENESS = 4
"""Text is measured this much larger, so that its width does not depend on rounding."""


@lru_cache(maxsize=4096)
def width_of(text: str, style: Style) -> float:
    return float(_font(style, FINENESS).getlength(text)) / FINENESS


@lru_cache(maxsize=1024)
def wrap(text: str, style: Style, width: float, most_lines: int = 200) -> tuple[str, ...]:
    """A word too long for a line is broken, and text too long for `most_lines` ends in an ellipsis."""
    # The font has no emoji, and would draw a box for each.
    kept = (
        letter for letter in one_line(text[:LONGEST_TEXT]) if unicodedata.category(letter) not in ("So", "Cs", "Cf")
    )
    words, lines = "".join(kept).replace("\ufe0f", "").split()[::-1], [""]
    used, space = 0.0, width_of(" ", style)
    while words and len(lines) <= most_lines:
        word = words.pop()
        if len(word) > 1 and width_of(word, style) > width:
            cut = _letters_that_fit(word, style, width)
            words.append(word[cut:])
            word = word[:cut]
        if lines[-1] and used + width_of(word, style) > width:
            lines.append("")
            used = 0
        lines[-1] += f" {word}" if lines[-1] else word
        used += width_of(word, style) + space
    if len(lines) > most_lines:
        last = lines[most_lines - 1]
        lines[most_lines - 1 :] = [last[: _letters_that_fit(last, style, width - style.size)].rstrip() + "…"]
    return tuple(lines)


def fit(text: str, style: Style, width: float) -> str:
    return wrap(text, style, width, 1)[0]


def picture_of(line: str, style: Style, density: float) -> Image.Image:
    """Its coverage, with the middle of the capitals half way down."""
    # Drawn large and shrunk: at its own size each letter is rounded to whole pixels, and a line outgrows its measure.
    over = math.ceil(LEAST_DRAWN_DENSITY / density)
    font, height = _font(style, density * over), round(style.size * density * 0.9) * 2
    image = Image.new("L", (min(WIDEST_PIXELS, int(font.getlength(line) / over) + 4) * over, height * over))
    baseline = round(height / 2 + style.size * density * 0.34)
    ImageDraw.Draw(image).text((over, baseline * over), line, 255, font, anchor="ls")
    return image.reduce(over)


def _letters_that_fit(word: str, style: Style, width: float) -> int:
    used = 0.0
    for count, letter in enumerate(word):
        used += width_of(letter, style)
        if used > width:
            return max(1, count)
    return max(1, len(word) - 1) if width_of(word, style) > width else len(word)


@cache
def _font(style: Style, density: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(style.weight), style.size * density)
