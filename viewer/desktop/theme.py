"""The channel's colours and type."""

from typing import Literal, NamedTuple

from viewer.art.palette import rgb

Colour = tuple[float, float, float, float]
"""Already multiplied by its opacity."""


def colour(code: str, opacity: float = 1) -> Colour:
    red, green, blue = rgb(code)
    return red / 255 * opacity, green / 255 * opacity, blue / 255 * opacity, opacity


def faded(paint: Colour, opacity: float) -> Colour:
    return paint[0] * opacity, paint[1] * opacity, paint[2] * opacity, paint[3] * opacity


class Style(NamedTuple):
    size: float
    weight: Literal["Regular", "Medium", "SemiBold", "Bold"] = "Medium"

    @property
    def leading(self) -> int:
        return round(self.size * 1.32)


WHITE, PAPER, INK = colour("#ffffff"), colour("#fffaf0"), colour("#261c2c")
PANEL, SOLID, SHADE = colour("#1d1630", 0.88), colour("#1d1630", 0.97), colour("#140e24", 0.3)
MUTED, FAINT, GREY = colour("#bdb4d6"), colour("#ffffff", 0.14), colour("#6c6280")
MARIGOLD, RED, GREEN, TEAL = colour("#ffc240"), colour("#e2453c"), colour("#6fd08a"), colour("#17827c")
VIOLET, LILAC, MINT = colour("#7a4fc0"), colour("#efe8ff"), colour("#dff8d8")

TINY, SMALL, BODY = Style(10.5, "Bold"), Style(13), Style(15)
STRONG, CAPTION, TITLE = Style(13, "Bold"), Style(18), Style(24, "Bold")
MARGIN = 14
