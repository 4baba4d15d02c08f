"""What is fixed to walls and roofs. `x` is always the middle of the thing."""

import math
from random import Random

from viewer.art.drawing.palette import (
    BRIGHTS,
    CREAM,
    GLASS,
    IRON,
    LAMPLIGHT,
    LEAF,
    ORANGE,
    PINK,
    STEEL,
    WHITE,
    WOOD,
    YELLOW,
    darker,
    lighter,
)
from viewer.art.drawing.sketch import Sketch


def window(sketch: Sketch, x: float, top: float, rng: Random, width: float = 26, height: float = 26) -> None:
    left = x - width / 2
    sketch.rect(left - 2.5, top - 2, width + 5, height + 5, CREAM)
    sketch.rect(left, top, width, height, GLASS, edge=False, lit=LAMPLIGHT if rng.random() < 0.7 else None)
    gleam = f"M{left} {top + height}l{width * 0.6} {-height}h{width * 0.25}l{-width * 0.6} {height}z"
    sketch.shape(gleam, WHITE, edge=False, opacity=0.22)
    curtain = lighter(rng.choice(BRIGHTS), 0.35)
    sketch.shape(f"M{left} {top}h{width * 0.36}q0 {height * 0.5} {-width * 0.36} {height * 0.8}z", curtain, edge=False)
    sketch.line(f"M{x} {top}v{height}", CREAM, 1.4)
    sketch.shade(left - 2, top - 1, width + 4, 4, 0.25)
    sketch.rect(left - 5, top - 6, width + 10, 4.5, CREAM)


def shutters(sketch: Sketch, x: float, top: float, rng: Random, colour: str) -> None:
    lit = LAMPLIGHT if rng.random() < 0.75 else None
    sketch.shape(f"M{x - 12.5} {top + 30}v-21a12.5 12.5 0 0 1 25 0v21z", CREAM)
    sketch.shape(f"M{x - 10} {top + 28}v-19a10 10 0 0 1 20 0v19z", darker(GLASS), edge=False, lit=lit)
    sketch.line(f"M{x} {top}v28M{x - 10} {top + 9}h20", CREAM, 1.1)
    for left in (x - 21, x + 12):
        sketch.rect(left, top + 6, 9, 24, colour)
        sketch.line("".join(f"M{left + 2} {top + 10 + slat * 4}h5" for slat in range(5)), darker(colour, 0.35), 0.8)


def balcony(sketch: Sketch, x: float, floor: float, width: float, rng: Random) -> None:
    left = x - width / 2
    sketch.shade(left + 2, floor + 4, width, 6, 0.18)
    bars = "".join(f"M{left + 2 + bar * 6:.1f} {floor - 15}v15" for bar in range(int(width / 6) + 1))
    sketch.line(f"M{left + 1} {floor - 15}h{width - 2}{bars}", IRON, 1.1)
    sketch.rect(left - 2, floor, width + 4, 4.5, CREAM)
    if rng.random() < 0.5:
        sketch.rect(x + rng.uniform(-20, 4), floor - 16, 15, 19, rng.choice(BRIGHTS))
    creeper = left + rng.choice((8, width - 8))
    for leaf in range(26):
        colour = LEAF if leaf < 10 else rng.choice((PINK, "#e0408f"))
        sketch.dot(creeper + rng.uniform(-12, 12), floor - rng.uniform(-5, 19), 4 if leaf < 10 else 2.3, colour)


def air_conditioner(sketch: Sketch, x: float, top: float) -> None:
    sketch.rect(x - 10, top, 20, 12, "#eeeee6")
    sketch.dot(x + 4, top + 6, 4, darker(STEEL, 0.35))
    sketch.line(f"M{x - 7} {top + 4}h4M{x - 7} {top + 8}h4", darker(STEEL), 0.9)


def water_tank(sketch: Sketch, x: float, base: float, colour: str = "#3a3b48") -> None:
    sketch.rect(x - 11, base - 25, 22, 25, colour, radius=6)
    sketch.oval(x, base - 23.5, 8, 3.2, lighter(colour, 0.2), edge=True)
    sketch.line(f"M{x - 10} {base - 15}q10 4 20 0M{x - 10} {base - 8}q10 4 20 0", lighter(colour, 0.3))


def dish(sketch: Sketch, x: float, base: float) -> None:
    sketch.line(f"M{x} {base}v-12l8-9", IRON, 1.5)
    with sketch.at(x, base - 14, turn=40):
        sketch.oval(0, 0, 10, 5, STEEL, edge=True)


def laundry(sketch: Sketch, x: float, base: float, width: float, rng: Random) -> None:
    left, count = x - width / 2, max(1, int(width / 15))
    sketch.line(f"M{left} {base}v-28q{width / 2} 9 {width} 0v28", IRON)
    for peg in range(count):
        along = (peg + 0.5) / count
        top = base - 28 + math.sin(along * math.pi) * 4.5
        sketch.rect(left + along * width - 5, top, 10.5, rng.choice((11, 14, 18)), rng.choice((*BRIGHTS, WHITE)))


def awning(sketch: Sketch, width: float, top: float, colour: str) -> None:
    count = int(width / 17) // 2 * 2 + 1
    stripe = (width + 12) / count
    sketch.shade(0, top + 12, width, 12, 0.2)
    for index in range(count):
        scallop = f"M{index * stripe - 6:.1f} {top}h{stripe:.2f}v12a{stripe / 2:.2f} 5 0 0 1 {-stripe:.2f} 0z"
        sketch.shape(scallop, CREAM if index % 2 else colour)


def pitched_roof(sketch: Sketch, width: float, eaves: float, rise: float, colour: str, *, tiled: bool) -> None:
    sketch.shape(f"M-10 {eaves}L10 {eaves - rise}H{width - 10}L{width + 10} {eaves}z", colour)
    count = int(width / 11)
    ribs = "".join(
        f"M{10 + (width - 20) * rib / count:.1f} {eaves - rise}L{(width + 20) * rib / count - 10:.1f} {eaves}"
        for rib in range(1, count)
    )
    sketch.line(ribs, darker(colour, 0.3), 1.1)
    for row in range(1, int(rise / 10)) if tiled else ():
        inset = 20 * row * 10 / rise - 10
        sketch.line(f"M{inset:.1f} {eaves - row * 10}H{width - inset:.1f}", lighter(colour, 0.3), 1.4, opacity=0.7)
    sketch.rect(7, eaves - rise - 3, width - 14, 6, lighter(colour, 0.2), radius=3)
    sketch.rect(-11, eaves - 2, width + 22, 4, darker(colour, 0.2))


def masonry(
    sketch: Sketch,
    left: float,
    top: float,
    width: float,
    height: float,
    colour: str,
    block: tuple[float, float],
    share: float,
    rng: Random,
) -> None:
    """Shades a `share` of the stones, bricks or slates of a surface, in staggered rows."""
    long, high = block
    courses, along = max(1, int(height / high)), max(1, int(width / long - 0.5))
    for tone in (darker(colour, 0.07), darker(colour, 0.15), lighter(colour, 0.16)):
        picked = [
            (rng.randrange(along), rng.randrange(courses)) for _ in range(min(500, int(along * courses * share / 2)))
        ]
        blocks = "".join(
            f"M{left + (column + row % 2 / 2) * long + 0.5:.1f} {top + row * height / courses + 0.5:.1f}"
            f"h{long - 1}v{high - 1}h{1 - long}z"
            for column, row in picked
        )
        sketch.shape(blocks or "M0 0", tone, edge=False)


def swags(left: float, right: float, top: float, sag: float, gap: float) -> list[tuple[float, float]]:
    """Points along a string that is pinned up every 60 pixels or so."""
    loops, count = max(1, round((right - left) / 60)), max(2, min(400, int((right - left) / gap)))
    along = [index / count for index in range(count + 1)]
    return [(left + (right - left) * share, top + abs(math.sin(share * loops * math.pi)) * sag) for share in along]


def garland(sketch: Sketch, left: float, right: float, top: float) -> None:
    for index, (x, y) in enumerate(swags(left, right, top, 9, 3.6)):
        sketch.dot(x, y, 2.5, YELLOW if index // 3 % 2 else ORANGE)


def bunting(sketch: Sketch, left: float, right: float, top: float) -> None:
    points = swags(left, right, top, 7, 11)
    sketch.line("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points), CREAM)
    for index, (x, y) in enumerate(points):
        sketch.shape(f"M{x - 4.5:.1f} {y:.1f}h9l-4.5 10z", (*BRIGHTS[:5], WHITE)[index % 6])


def shelves(sketch: Sketch, x: float, width: float, rows: int, rng: Random) -> None:
    """Draws stocked shelves against the back wall."""
    left = x - width / 2
    sketch.rect(left, -rows * 14 - 3, width, rows * 14 + 5, darker(WOOD, 0.55))
    for row in range(rows):
        for group in range(int((width - 4) / 24)):
            colour, tall, radius = rng.choice((*BRIGHTS, CREAM)), rng.choice((8, 10, 11)), rng.choice((0.5, 2.5))
            for item in range(3):
                start = left + (width % 24) / 2 + 1 + group * 24 + item * 7.5
                sketch.rect(start, -row * 14 - tall - 1, 6.4, tall, colour, radius=radius, edge=False)
                sketch.rect(start + 1, -row * 14 - 6, 4.4, 2.4, CREAM, edge=False, opacity=0.7)
        sketch.rect(left, -row * 14 - 1, width, 2.6, WOOD, edge=False)


def picture(sketch: Sketch, x: float, top: float, colour: str) -> None:
    sketch.rect(x - 9, top, 18, 15, WOOD)
    sketch.rect(x - 7, top + 2, 14, 11, lighter(colour, 0.6), edge=False)
    sketch.shape(f"M{x - 7} {top + 13}l5-7l3 4l2-2l4 5z", colour, edge=False)
