"""Trees for the themes other than India, each standing on the origin, up to 125 high and 110 wide."""

import math
from random import Random

from viewer.art.drawing.palette import CREAM, INK, darker, lighter
from viewer.art.drawing.sketch import Sketch
from viewer.art.drawing.style import Plant
from viewer.art.things import plants

Foliage = tuple[str, str, str, str]
BARK = "#7a5238"


def broadleaf(foliage: Foliage, fruit: str | None = None, size: float = 1, bark: str = BARK) -> Plant:
    def draw(sketch: Sketch, rng: Random) -> None:
        with sketch.at(0, 0, size):
            sketch.shadow(9, -1, 44, 10)
            sketch.shape("M-8 0q6-22-8-58h8l8 18l9-20h7Q2-26 8 0z", bark)
            plants.crown(sketch, foliage, 38, 25, -74, rng)
            for index in range(16 if fruit else 0):
                angle, reach = index * 2.4, math.sqrt((index + 0.5) / 16)
                x, y = math.cos(angle) * reach * 40, math.sin(angle) * reach * 27 - 76
                sketch.dot(x, y, 2.9, fruit or CREAM, edge=True)

    return draw


def column(foliage: Foliage) -> Plant:
    def draw(sketch: Sketch, rng: Random) -> None:
        sketch.shadow(9, -1, 15, 7)
        sketch.shape("M-4 0l1-40h6l1 40z", BARK)
        plants.crown(sketch, foliage, 9, 44, -62, rng)

    return draw


def birch(sketch: Sketch, rng: Random) -> None:
    sketch.shadow(7, -1, 32, 8)
    sketch.limb("M-3 0q-3-30-10-62M3 0q2-34 12-64", "#f0ece4", 4.4)
    sketch.line("M-6-12h3M-7-26h3M-10-42h2M3-18h3M6-33h3M9-46h2", INK, 1.2)
    with sketch.at(0, -22, 0.78):
        plants.crown(sketch, ("#6a8440", "#9cac48", "#ccc858", "#f0e288"), 32, 30, -76, rng)


def spruce(sketch: Sketch, rng: Random) -> None:
    sketch.shadow(7, -1, 24, 7)
    sketch.rect(-3, -18, 6, 18, BARK)
    for tier in range(5):
        half, base, tone = 25 - tier * 4.3, -12 - tier * 18, lighter("#27544c", tier * 0.035)
        hem = f"q{-half / 4:.1f} 7 {-half / 2:.1f} {rng.uniform(-1, 1):.1f}" * 4
        sketch.shape(
            f"M0 {base - 34}Q{half * 0.35} {base - 12} {half} {base}{hem}Q{-half * 0.35} {base - 12} 0 {base - 34}z",
            tone,
        )
        sketch.shape(
            f"M0 {base - 32}Q{-half * 0.3} {base - 12} {3 - half} {base - 1}L-3 {base - 4}z", "#4c8464", edge=False
        )


def pine(foliage: Foliage, *, parasol: bool) -> Plant:
    """Makes a pine, with flat clouds of needles on a bare trunk."""
    clouds = (
        ((-22, -88, 0.6), (24, -90, 0.6), (0, -100, 0.72))
        if parasol
        else ((-22, -62, 0.42), (24, -76, 0.46), (-4, -100, 0.58))
    )

    def draw(sketch: Sketch, rng: Random) -> None:
        sketch.shadow(9, -1, 38, 9)
        for x, y, _ in clouds:
            sketch.limb(f"M1 {y + 34}Q{x * 0.4} {y + 14} {x} {y + 4}", "#a8643c", 3)
        sketch.shape("M-6 0q6-40 2-84h6q4 44 4 84z", "#a8643c")
        for x, y, size in clouds:
            with sketch.at(x, y, size):
                plants.crown(sketch, foliage, 38, 12, 0, rng)

    return draw


def palm(sketch: Sketch, rng: Random) -> None:
    sketch.shadow(9, -1, 34, 8)
    sketch.shape("M-6 0Q-2-50 4-90h7Q5-46 6 0z", "#b08858")
    sketch.line("".join(f"M{-4.5 + ring * 0.85:.1f} {-8 - ring * 9}l8 2" for ring in range(9)), darker("#b08858", 0.3))
    for index, turn in enumerate((48, 48, 18, 18, -14, -14, -48, -52)):
        with (
            sketch.at(7, -92, 1 - index * 0.03, mirrored=bool(index % 2)),
            sketch.at(0, 0, turn=turn + rng.uniform(-5, 5)),
        ):
            leaf = lighter("#2f7448", index * 0.035)
            sketch.shape("M0 0Q22-20 46 6l-8-4l-1 4l-7-7l-2 5l-6-7l-3 5l-5-5z", leaf)
            sketch.line("M2-1Q22-13 42 2", lighter(leaf, 0.35), 0.9)
    for x in (3, 10):
        sketch.dot(x, -86, 3.4, "#e09a38", edge=True)
