"""The channel's colours and type."""

from typing import Literal, NamedTuple

from viewer.art.drawing.palette import rgb
from viewer.stage.house_style import STYLE

Colour = tuple[float, float, float, float]
"""Red, green, blue and alpha, with the colours premultiplied by the alpha."""


def colour(code: str, opacity: float = 1) -> Colour:
    red, green, blue = rgb(code)
    return red / 255 * opacity, green / 255 * opacity, blue / 255 * opacity, opacity


def faded(paint: Colour, opacity: float) -> Colour:
    return paint[0] * opacity, paint[1] * opacity, paint[2] * opacity, paint[3] * opacity


class TextStyle(NamedTuple):
    size: float
    weight: Literal["Regular", "Medium", "SemiBold", "Bold"] = "Medium"

    @property
    def leading(self) -> int:
        return round(self.size * 1.32)


_HOUSE = STYLE.colours
WHITE, PAPER, INK = colour("#ffffff"), colour(_HOUSE.cream), colour(_HOUSE.ink)
PANEL, SOLID, SHADE = colour(_HOUSE.night, 0.88), colour(_HOUSE.night, 0.97), colour("#140e24", 0.3)
MUTED, FAINT, GREY = colour(_HOUSE.muted), colour("#ffffff", 0.14), colour(_HOUSE.grey)
MARIGOLD, RED, CORAL, GREEN = map(colour, (_HOUSE.gold, _HOUSE.red, _HOUSE.coral, _HOUSE.green))
TEAL, AQUA, VIOLET, BLUE = map(colour, (_HOUSE.teal, _HOUSE.aqua, _HOUSE.violet, _HOUSE.blue))
PAPERS = {kind: colour(bubble.paper) for kind, bubble in STYLE.bubbles.items()}

TINY, SMALL, BODY = TextStyle(10.5, "Bold"), TextStyle(13), TextStyle(15)
STRONG, CAPTION, TITLE = TextStyle(13, "Bold"), TextStyle(18), TextStyle(24, "Bold")
MARGIN = 14
