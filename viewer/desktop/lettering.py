"""Measures, wraps and draws rows of plain text. Nothing in a string is ever read as markup."""

import math
import unicodedata
from functools import cache, lru_cache
from itertools import zip_longest

from PIL import Image, ImageDraw, ImageFont

from engine.text import one_line
from viewer.art.drawing.fonts import Face, face_for, font_file
from viewer.desktop.theme import TextStyle

LONGEST_TEXT, WIDEST_PIXELS = 4000, 2040
FIRST_COMBINING, PLAIN_SIGNS = "\u0300", "₹…•“”‘’"
LEAST_DRAWN_DENSITY = 3
FINENESS = 4
"""Text is measured this much larger, so that its width does not depend on rounding."""


@lru_cache(maxsize=16384)
def width_of(text: str, style: TextStyle) -> float:
    return float(_font(style, FINENESS, face_for(text)).getlength(text)) / FINENESS


@lru_cache(maxsize=8192)
def wrap(text: str, style: TextStyle, width: float, most_rows: int = 200) -> tuple[str, ...]:
    """Wraps text. A word too long for a row is broken, and text too long for `most_rows` ends in an ellipsis."""
    # The font has no emoji, and would draw a box for each.
    kept = (
        letter for letter in one_line(text[:LONGEST_TEXT]) if unicodedata.category(letter) not in ("So", "Cs", "Cf")
    )
    words, rows = "".join(kept).replace("\ufe0f", "").split()[::-1], [""]
    used, space = 0.0, width_of(" ", style)
    while words and len(rows) <= most_rows:
        word = words.pop()
        if len(word) > 1 and width_of(word, style) > width:
            cut = _letters_that_fit(word, style, width)
            words.append(word[cut:])
            word = word[:cut]
        if rows[-1] and used + width_of(word, style) > width:
            rows.append("")
            used = 0
        rows[-1] += f" {word}" if rows[-1] else word
        used += width_of(word, style) + space
    if len(rows) > most_rows:
        last = rows[most_rows - 1]
        rows[most_rows - 1 :] = [last[: _letters_that_fit(last, style, width - style.size)].rstrip() + "…"]
    return tuple(rows)


def fit(text: str, style: TextStyle, width: float) -> str:
    return wrap(text, style, width, 1)[0]


def picture_of(row: str, style: TextStyle, density: float) -> Image.Image:
    """Renders a row as a greyscale mask, with the middle of the capitals half way down."""
    # Draw large and shrink. At a small size each letter is rounded to whole pixels, and a row outgrows its width.
    over = math.ceil(LEAST_DRAWN_DENSITY / density)
    height = round(style.size * density * 0.9) * 2
    image = Image.new("L", (min(WIDEST_PIXELS, int(width_of(row, style) * density) + 4) * over, height * over))
    baseline = round(height / 2 + style.size * density * 0.34)
    if not all(letter < FIRST_COMBINING or letter in PLAIN_SIGNS for letter in row):
        font = _font(style, density * over, face_for(row))
        ImageDraw.Draw(image).text((over, baseline * over), row, 255, font, anchor="ls")
        return image.reduce(over)
    # FreeType takes milliseconds over a row, so letters that need no shaping are drawn once each and stamped.
    x = 1.0
    for letter, following in zip_longest(row, row[1:], fillvalue=""):
        stamp, left, top = _stamp(letter, style, density * over)
        image.paste(255, (round(x * over) + left, baseline * over + top), stamp)
        x += (width_of(letter + following, style) - width_of(following, style)) * density
    return image.reduce(over)


@lru_cache(maxsize=4096)
def _stamp(letter: str, style: TextStyle, density: float) -> tuple[Image.Image, int, int]:
    """Renders one letter, and returns it with its corner's offset from the pen."""
    font = _font(style, density, face_for(letter))
    left, top, right, bottom = map(int, font.getbbox(letter, anchor="ls"))
    image = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(image).text((-left, -top), letter, 255, font, anchor="ls")
    return image, left, top


def _letters_that_fit(word: str, style: TextStyle, width: float) -> int:
    used = 0.0
    for count, letter in enumerate(word):
        used += width_of(letter, style)
        if used > width:
            return max(1, count)
    return max(1, len(word) - 1) if width_of(word, style) > width else len(word)


@cache
def _font(style: TextStyle, density: float, face: Face) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(style.weight, face), style.size * density)
