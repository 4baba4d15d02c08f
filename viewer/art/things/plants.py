"""Trees and bushes: layers of seeded blobs, dark beneath and light towards the sun."""

import math
from random import Random

from viewer.art.drawing.palette import CLAY, CREAM, DEEP_LEAF, LEAF, PINK, SUN, YELLOW, darker, mix
from viewer.art.drawing.sketch import Sketch

FOLIAGE = {
    "neem": (DEEP_LEAF, LEAF, "#72b552", "#a0d070"),
    "peepal": ("#2a5f4c", "#3b8558", "#58a565", "#86c47c"),
    "gulmohar": ("#35683f", "#c93d2c", "#ee6234", "#ff9a4d"),
    "amaltas": ("#4c7c3c", "#d8a52a", "#f4c93c", "#ffe878"),
    "ashoka": ("#27573f", "#33754a", "#4c9450", "#78b860"),
}
BLOSSOMS = (PINK, "#e0408f", YELLOW, SUN, "#72b552")
LAYERS = ((30, 15.0), (34, 10.0), (38, 6.4), (30, 3.6))
"""The number and size of the blobs in each layer."""


def tree(sketch: Sketch, rng: Random, kind: str) -> None:
    """Draws a tree standing on the origin, up to 125 high and 110 wide."""
    across, down, middle = (9, 44, -66) if kind == "ashoka" else (38, 25, -80)
    sketch.shadow(9, -1, across + 6, 10)
    trunk = "M-7 0q4-26-9-62h8l8 18l9-20h7Q3-30 7 0z" if across > down else "M-4 0l1-40h6l1 40z"
    sketch.shape(trunk, "#7a5238")
    if across > down:
        sketch.shape("M-5.6-16h11l.8 10h-12.2z", CREAM, edge=False)
        sketch.shape("M-6.2-6h12.4l.8 6h-14z", CLAY, edge=False)
    crown(sketch, FOLIAGE[kind], across, down, middle, rng)


def crown(sketch: Sketch, foliage: tuple[str, ...], across: float, down: float, middle: float, rng: Random) -> None:
    for layer, (colour, (count, size)) in enumerate(zip(foliage, LAYERS, strict=True)):
        blobs = []
        for blob in range(count):
            angle, reach = blob * 2.4 + rng.random() * 0.7, math.sqrt((blob + 0.5) / count)
            y = math.sin(angle) * reach
            taper = 1 if across > down else 1.1 + y * 0.8
            x = math.cos(angle) * reach * (across + layer) * taper - layer * across / 20
            blobs.append(
                (x, middle + y * down - layer * 3.6, size * rng.uniform(0.75, 1.1) * (1 if across > down else 0.7))
            )
        for x, y, radius in blobs if layer == 0 else ():
            sketch.oval(x, y, radius + 1, radius * 0.86 + 1, darker(colour, 0.5))
        for x, y, radius in blobs:
            sketch.oval(x, y, radius, radius * 0.86, mix(colour, DEEP_LEAF, rng.random() * 0.12))


def bush(sketch: Sketch, x: float, base: float, rng: Random, blossoms: tuple[str, ...]) -> None:
    flower = rng.choice(blossoms)
    sketch.shadow(x + 2, base, 16, 4)
    for layer, (colour, size) in enumerate(((DEEP_LEAF, 7.5), (LEAF, 5), (flower, 1.8))):
        for blob in range(8):
            sketch.dot(x - 10 + blob * 2.8, base - 6 - layer * 2 - rng.uniform(0, 6 + layer * 2), size, colour)
