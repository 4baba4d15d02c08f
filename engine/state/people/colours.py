"""The words that a look may use for a colour."""

from engine.state.basics.fields import words_in

PAINTS = {
    "red": "#d2453a", "scarlet": "#e03a30", "crimson": "#b82a40", "maroon": "#7c2a38", "burgundy": "#7c2a44",
    "pink": "#e88fb0", "rose": "#e08a98", "coral": "#f08068", "peach": "#f4bc98", "orange": "#f08a30",
    "rust": "#b5562e", "terracotta": "#c4623f", "brick": "#b5604a", "ochre": "#dca848", "mustard": "#d4a630",
    "yellow": "#f4c838", "gold": "#e8b840", "saffron": "#ff9a2b", "lime": "#a0cc50", "green": "#4f9458",
    "olive": "#7c8446", "sage": "#a4b894", "mint": "#a8dcc0", "emerald": "#2a9468", "teal": "#2f8f8c",
    "turquoise": "#40bcc0", "cyan": "#50c0dc", "blue": "#4a78c0", "sky": "#8cc0e8", "denim": "#4f7098",
    "navy": "#2c3a62", "indigo": "#443c8c", "purple": "#7c4ca8", "violet": "#8e5bc0", "lilac": "#bca0d8",
    "lavender": "#b8a8dc", "plum": "#743c68", "magenta": "#c8388c", "brown": "#805638", "tan": "#c49c6c",
    "khaki": "#a89c68", "tweed": "#84785c", "beige": "#dcc8a4", "sand": "#e0cca0", "cream": "#f4ecd8",
    "white": "#f4f2ec", "silver": "#c4c8d0", "stone": "#b8b0a4", "grey": "#8c8e98", "gray": "#8c8e98",
    "slate": "#606a80", "charcoal": "#44444e", "black": "#2c2832",
}  # fmt: skip
HAIRS = {
    "black": "#221c24", "dark": "#33262a", "brown": "#63402a", "brunette": "#523424", "chestnut": "#7a4428",
    "auburn": "#94422a", "red": "#b8482a", "ginger": "#d06e2c", "copper": "#c0602c", "strawberry": "#dca060",
    "blond": "#e4c070", "blonde": "#e4c070", "fair": "#dcbc80", "golden": "#e0b050", "sandy": "#c49c60",
    "mousy": "#94785c", "platinum": "#eee2c0", "grey": "#aeacb0", "gray": "#aeacb0", "greying": "#8a8488",
    "graying": "#8a8488", "silver": "#d0d0d6", "white": "#ecebe8",
}  # fmt: skip
SKINS = {
    "pale": "#f8dcc8", "white": "#f4d2b8", "fair": "#f4d2b8", "light": "#efc8a4", "freckled": "#f4ccb0",
    "pink": "#f4c4b0", "rosy": "#f4c4b0", "ruddy": "#eab094", "weathered": "#dca47c", "olive": "#dcb084",
    "medium": "#d4a070", "tan": "#cc9464", "tanned": "#cc9464", "brown": "#a96f45", "dark": "#7c4c30",
    "black": "#68402c", "deep": "#5c3826",
}  # fmt: skip
_SHADES = {"dark": (0, 0.3), "deep": (0, 0.2), "light": (255, 0.35), "pale": (255, 0.5)}
"""For each word, the level that red, green and blue move towards, and how far."""


def colour_in(text: str, names: dict[str, str]) -> str | None:
    """The first colour that a text names, darkened or lightened by a word such as "pale" before it."""
    words = words_in(text)
    named = [index for index, word in enumerate(words) if word in names]
    if not named:
        return None
    at = next((index for index in named if words[index] not in _SHADES), named[0])
    level, share = _SHADES.get(words[at - 1] if at else "", (0, 0))
    return "#" + bytes(round(part + (level - part) * share) for part in bytes.fromhex(names[words[at]][1:])).hex()
