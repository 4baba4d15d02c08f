"""One palette for everything: shade leans to purple, and light to cream."""

Rgb = tuple[int, int, int]

SHADOW, SUN = "#3a2450", "#fff6d8"
RED, YELLOW, TEAL, PINK, BLUE, GREEN = "#e8503f", "#f6b73c", "#3aa6a0", "#e86fa4", "#5b7fd6", "#7cb84c"
ORANGE, VIOLET = "#ff8f2b", "#8e5bc0"
BRIGHTS = (RED, YELLOW, TEAL, PINK, BLUE, GREEN, ORANGE, VIOLET)
CREAM, INK, WHITE, GOLD = "#fbf1dc", "#261c2c", "#ffffff", "#f9cb45"
WOOD, STEEL, IRON, CLAY, GLASS = "#b8793f", "#cfd4dc", "#3d4456", "#c4623f", "#5690b4"
LEAF, DEEP_LEAF, GRASS, WATER = "#4f9a4a", "#2f6b45", "#9ac468", "#62b8d0"
LAMPLIGHT, TUBELIGHT, NIGHT = "#ffd27a", "#d9f3ff", "#5560a4"


def rgb(colour: str) -> Rgb:
    return int(colour[1:3], 16), int(colour[3:5], 16), int(colour[5:7], 16)


def mix(colour: str, other: str, share: float) -> str:
    channels = (round(ours + (theirs - ours) * share) for ours, theirs in zip(rgb(colour), rgb(other), strict=True))
    return "#" + "".join(f"{channel:02x}" for channel in channels)


def darker(colour: str, share: float = 0.25) -> str:
    return mix(colour, SHADOW, share)


def lighter(colour: str, share: float = 0.3) -> str:
    return mix(colour, SUN, share)


def is_pale(colour: str) -> bool:
    red, green, blue = rgb(colour)
    return 0.3 * red + 0.59 * green + 0.11 * blue > 165
