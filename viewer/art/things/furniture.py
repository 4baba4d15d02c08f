"""Furniture. `x` is the middle of a thing, and `base` is where it meets the floor."""

from random import Random

from viewer.art.drawing.palette import (
    CLAY,
    CREAM,
    DEEP_LEAF,
    GOLD,
    IRON,
    LEAF,
    ORANGE,
    STEEL,
    WHITE,
    WOOD,
    darker,
    lighter,
)
from viewer.art.drawing.sketch import Sketch

COUNTER_TOP = 19
"""How far above a counter's base things are put down on it."""


def counter(sketch: Sketch, x: float, base: float, width: float, colour: str, top: str = CREAM) -> None:
    left = x - width / 2
    sketch.shade(left + 2, base, width, 4)
    sketch.rect(left, base - 16, width, 16, colour)
    panels = max(1, int(width / 26))
    for panel in range(panels):
        sketch.shade(left + 3 + panel * (width - 3) / panels, base - 11, (width - 3) / panels - 3, 8, 0.16)
    sketch.rect(left - 2, base - 23, width + 4, 9, top, radius=2)


def pot(sketch: Sketch, x: float, base: float, food: str, metal: str = STEEL) -> None:
    sketch.rect(x - 8, base - 11, 16, 11, metal, radius=4)
    sketch.oval(x, base - 11, 8.4, 3, lighter(metal), edge=True)
    sketch.oval(x, base - 11, 6.2, 1.8, food)
    sketch.line(f"M{x - 2} {base - 15}q-3-3 0-6t0-5M{x + 3} {base - 15}q-2-2 0-5", WHITE, 1.4, opacity=0.55)


def kettle(sketch: Sketch, x: float, base: float) -> None:
    sketch.rect(x - 9, base - 3, 18, 4, IRON)
    sketch.oval(x, base - 3, 6, 1.6, ORANGE, lit=ORANGE)
    sketch.limb(f"M{x + 6} {base - 8}l7-7M{x - 6} {base - 14}q6-11 12 0", STEEL, 1.4)
    sketch.oval(x, base - 10, 8.5, 6.5, STEEL, edge=True)
    sketch.line(f"M{x + 14} {base - 18}q-3-3 0-6t0-5", WHITE, 1.5, opacity=0.7)


def jars(sketch: Sketch, x: float, base: float, *fillings: str) -> None:
    for index, filling in enumerate(fillings):
        left = x + (index - len(fillings) / 2) * 9
        sketch.rect(left, base - 10, 7.5, 10, "#dff0f0", radius=2)
        sketch.rect(left + 1, base - 7, 5.5, 6, filling, edge=False)


def sack(sketch: Sketch, x: float, base: float, grain: str) -> None:
    sketch.shadow(x + 1, base, 12, 3)
    sketch.rect(x - 10, base - 16, 20, 16, "#d2b07a", radius=6)
    sketch.oval(x, base - 15, 10, 4.4, "#e4c896", edge=True)
    sketch.shape(f"M{x - 7.5} {base - 15}q7.5-11 15 0q-7.5 4-15 0z", grain)


def plant(sketch: Sketch, x: float, base: float) -> None:
    sketch.shadow(x + 1, base, 8, 2.4)
    for turn in (-55, 55, -25, 25, 0):
        with sketch.at(x, base - 9, turn=turn):
            sketch.shape("M0 0q-7-11 0-21q7 10 0 21z", DEEP_LEAF if abs(turn) > 30 else LEAF)
    sketch.shape(f"M{x - 7} {base - 11}h14l-2.5 11h-9z", CLAY)


def stool(sketch: Sketch, x: float, base: float, colour: str) -> None:
    sketch.shadow(x, base, 8, 2.4)
    sketch.line(f"M{x - 4} {base - 9}l-2 9M{x + 4} {base - 9}l2 9", darker(colour), 2)
    sketch.oval(x, base - 10, 7.5, 3.6, colour, edge=True)


def table(sketch: Sketch, x: float, base: float, cloth: str) -> None:
    sketch.shadow(x, base, 17, 4)
    sketch.line(f"M{x - 10} {base - 12}v12M{x + 10} {base - 12}v12", darker(WOOD), 2.6)
    sketch.rect(x - 16, base - 25, 32, 17, cloth, radius=3)
    sketch.line(f"M{x - 15} {base - 12}h30", CREAM, 1.2)
    sketch.oval(x - 5, base - 19, 6, 3, STEEL, edge=True)
    sketch.rect(x + 6, base - 25, 5, 7, STEEL)


def bed(sketch: Sketch, x: float, foot: float, width: float, sheet: str) -> None:
    sketch.shade(x - width / 2 + 2, foot - 44, width, 47)
    sketch.rect(x - width / 2, foot - 60, width, 60, WOOD, radius=4)
    sketch.rect(x - width / 2 + 1.5, foot - 51, width - 3, 47, CREAM, radius=3)
    sketch.rect(x - width / 2 + 5, foot - 48, width - 10, 11, WHITE, radius=4)
    sketch.rect(x - width / 2 + 1.5, foot - 28, width - 3, 24, sheet, radius=2)
    sketch.line(f"M{x - width / 2 + 3} {foot - 23}h{width - 6}", CREAM, 1.6)


def rug(sketch: Sketch, x: float, top: float, width: float, depth: float, colour: str) -> None:
    sketch.rect(x - width / 2, top, width, depth, colour, radius=2)
    sketch.line(f"M{x - width / 2 + 4} {top + 4}h{width - 8}v{depth - 8}h{8 - width}z", GOLD, 1.2, opacity=0.8)
    count = max(1, min(30, int(width / 30)))
    for index in range(count):
        middle = x + (index - (count - 1) / 2) * (width - 16) / count
        sketch.shape(f"M{middle - 9} {top + depth / 2}l9-7l9 7l-9 7z", CREAM, edge=False, opacity=0.35)


def television(sketch: Sketch, x: float, top: float, rng: Random) -> None:
    sketch.rect(x - 18, top, 36, 23, IRON, radius=2)
    sketch.rect(x - 16, top + 2, 32, 19, "#6fc46a", edge=False, lit="#7fe08a")
    sketch.rect(x - 3, top + 5, 6, 14, "#ecd9a0", edge=False)
    for _ in range(5):
        sketch.dot(x + rng.uniform(-13, 13), top + rng.uniform(5, 18), 1.1, WHITE)
