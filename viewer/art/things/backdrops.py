"""What lies along the horizon. Each stands on y = 0, and runs from x = 0 to a width."""

import math
from collections.abc import Callable
from random import Random

from viewer.art.drawing.palette import CLAY, LAMPLIGHT, WHITE, darker, lighter, mix
from viewer.art.drawing.sketch import Sketch
from viewer.art.things import street

Skyline = Callable[[float], float]
FOOT = 46
"""How far the nearest slope runs on below the horizon, to hide the seam."""


def _ridge(sketch: Sketch, width: float, height: float, swell: float, span: float, colour: str, rng: Random) -> Skyline:
    phases = [rng.uniform(0, math.tau) for _ in range(3)]

    def crest(x: float) -> float:
        return -height - sum(
            math.sin(x / span * pace + phase) * swell / pace for pace, phase in zip((1, 2.3, 5.1), phases, strict=True)
        )

    line = "".join(f"L{x} {crest(x):.1f}" for x in range(-20, int(width) + 40, 14))
    sketch.shape(f"M-20 {FOOT}{line}V{FOOT}z", colour, edge=False)
    return crest


def _foothill(sketch: Sketch, width: float, grass: str, rng: Random) -> None:
    _ridge(sketch, width, -8, 7, 130, grass, rng)


def moors(width: float, grass: str) -> Sketch:
    rng, sketch = Random("moors"), Sketch(0, -230, width, FOOT)
    peaks = _ridge(sketch, width, 124, 34, 120, "#a4b0cc", rng)
    summits = [(x, peaks(x)) for x in range(-20, int(width) + 40, 14)]
    snowline = [(x, y + max(0, -136 - y) * (0.35 if x // 14 % 2 else rng.uniform(0.6, 1))) for x, y in summits]
    sketch.shape("M" + "L".join(f"{x} {y:.1f}" for x, y in summits + snowline[::-1]) + "z", "#eef2f8", edge=False)
    heather = _ridge(sketch, width, 84, 24, 170, "#8f8cac", rng)
    for _ in range(int(width / 14)):
        x = rng.uniform(0, width)
        sketch.oval(
            x,
            heather(x) + rng.uniform(14, 60),
            rng.uniform(12, 30),
            4,
            rng.choice(("#a484ac", "#84909c", "#a89898")),
            opacity=0.7,
        )
    fields = _ridge(sketch, width, 40, 15, 210, "#8aa47c", rng)
    for x in range(40, int(width), 150):
        sketch.line(
            f"M{x} {fields(x) + 2:.0f}q{rng.uniform(-50, 50):.0f} 24 {rng.uniform(-70, 70):.0f} 64", "#7c8484", 2.4
        )
        for _ in range(3):
            with sketch.at(
                at := x + rng.uniform(20, 120), fields(at) + rng.uniform(14, 34), 0.32, mirrored=rng.random() < 0.5
            ):
                street.sheep(sketch)
    for x in range(260, int(width), 610):
        _far_house(sketch, x, fields(x) + 12, "#f4f2ec", "#66708c", rng)
    _foothill(sketch, width, grass, rng)
    return sketch


def hill_towns(width: float, grass: str) -> Sketch:
    rng, sketch = Random("hills"), Sketch(0, -230, width, FOOT)
    _ridge(sketch, width, 118, 28, 150, "#b4bcd8", rng)
    far = _ridge(sketch, width, 80, 22, 190, "#b4b88c", rng)
    for middle in range(330, int(width) + 300, 760):
        sketch.rect(middle - 6, far(middle) - 38, 12, 50, "#f0e0c0", edge=False)
        sketch.shape(f"M{middle - 8} {far(middle) - 38:.0f}l8-10l8 10z", lighter(CLAY, 0.2), edge=False)
        sketch.rect(middle - 2, far(middle) - 33, 4, 7, "#8c7c84", radius=2, edge=False, lit=LAMPLIGHT)
        for row in range(4):
            for step in range(-2 - row, 3 + row):
                x = middle + step * 23 + rng.uniform(-5, 5)
                wall = rng.choice(("#fbf4e4", "#fbf4e4", "#f4dcac", "#f0c8b0"))
                _far_house(sketch, x, far(x) + 8 + row * 13 + rng.uniform(-3, 3), wall, lighter(CLAY, 0.2), rng)
    near = _ridge(sketch, width, 30, 13, 230, "#bcbc70", rng)
    for x in range(0, int(width), 11):
        if x // 240 % 2:
            sketch.line(f"M{x} {near(x) + 6:.0f}l-18 44", "#9484b8" if x // 480 % 2 else "#84a058", 4)
        elif rng.random() < 0.3:
            sketch.shape(f"M{x} {near(x) + 5:.0f}q-7-8 0-30q7 22 0 30z", "#54785c", edge=False)
    _foothill(sketch, width, grass, rng)
    return sketch


def suburbs(width: float, grass: str) -> Sketch:
    rng, sketch = Random("suburbs"), Sketch(0, -230, width, FOOT)
    hills = _ridge(sketch, width, 70, 18, 220, "#b0cccc", rng)
    for x in range(30, int(width), 46):
        if x // 520 % 2 and x % 3 == 0:
            sketch.line(f"M{x} {hills(x) + 6:.0f}v-62", WHITE, 2.2)
            for blade in range(3):
                with sketch.at(x, hills(x) - 56, turn=blade * 120 + x):
                    sketch.shape("M0 0l3-6L0-32l-1.6 26z", WHITE, edge=False)
        elif not x // 520 % 2:
            tall, wall = rng.uniform(60, 150), rng.choice(("#a8bcd4", "#bcc8dc", "#c8c8d4", "#9cb4cc"))
            sketch.rect(x - 20, -tall, 42, tall, wall, edge=False)
            for y in range(int(8 - tall), -20, 10):
                for left in (x - 15, x - 3, x + 9):
                    lit = darker(LAMPLIGHT, 0.3) if rng.random() < 0.3 else None
                    sketch.rect(left, y, 8, 5, lighter(wall, 0.4), radius=0, edge=False, lit=lit)
    for colour, lift in (("#7cac90", 24), ("#68a474", 6)):
        for x in range(0, int(width) + 14, 15):
            radius = rng.uniform(14, 22)
            sketch.oval(x, -lift - rng.uniform(-6, 8), radius, radius * 0.85, mix(colour, WHITE, rng.random() * 0.08))
    _foothill(sketch, width, grass, rng)
    return sketch


def _far_house(sketch: Sketch, x: float, base: float, wall: str, roof: str, rng: Random) -> None:
    sketch.rect(x - 11, base - 14, 22, 16, wall, edge=False)
    sketch.shade(x + 7, base - 14, 4, 16, 0.12)
    sketch.shape(f"M{x - 13:.0f} {base - 13:.0f}l3-7h20l3 7z", roof, edge=False)
    for left in (x - 7, x + 1):
        sketch.rect(left, base - 9, 3, 4.4, "#8c8494", edge=False, lit=LAMPLIGHT if rng.random() < 0.5 else None)
