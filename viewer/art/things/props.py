"""Things that stand about in the street, each on the origin."""

from collections.abc import Callable

from viewer.art.drawing.palette import (
    CLAY,
    CREAM,
    GREEN,
    INK,
    IRON,
    ORANGE,
    RED,
    STEEL,
    SUN,
    TEAL,
    VIOLET,
    WHITE,
    WOOD,
    YELLOW,
    darker,
    lighter,
)
from viewer.art.drawing.sketch import Sketch


def wheel(sketch: Sketch, x: float, radius: float) -> None:
    sketch.dot(x, -radius, radius, INK)
    sketch.dot(x, -radius, radius * 0.5, STEEL)


def lamp(sketch: Sketch) -> None:
    sketch.shadow(2, 0, 7, 2.4)
    sketch.line("M0 0V-66q0-9 10-8", IRON, 2.6)
    sketch.rect(-3.5, -11, 7, 11, IRON, radius=2)
    sketch.rect(6, -77, 13, 6, SUN, radius=3, lit=WHITE)
    sketch.pool(12, -18, 74, 52, "#b8781c")


def bench(sketch: Sketch) -> None:
    sketch.shadow(2, 0, 24, 4)
    sketch.line("M-17-22v22M17-22v22", IRON, 2.6)
    for top, height in ((-26, 5), (-20, 4), (-13, 7)):
        sketch.rect(-22, top, 44, height, WOOD)


def fruit_cart(sketch: Sketch) -> None:
    sketch.shadow(3, 0, 32, 5)
    sketch.line("M0-24v-38", darker(WOOD), 2)
    sketch.shape("M-33-48Q0-82 33-48z", RED)
    sketch.shape("M-13-48Q0-82 13-48z", YELLOW)
    for fruit in range(20):
        colour = (RED, GREEN, ORANGE, VIOLET, YELLOW)[fruit % 10 // 2]
        sketch.dot(-24 + fruit % 10 * 5.3, -29 + fruit // 10 * 4, 3.1, colour, edge=True)
    sketch.rect(-29, -23, 58, 9, "#3f86c0")
    wheel(sketch, -17, 8)
    wheel(sketch, 17, 8)


def cow(sketch: Sketch) -> None:
    sketch.shadow(0, 0, 26, 4)
    sketch.limb("M-17-14v13M-10-14v13M8-14v13M14-14v13", "#e2d8ca", 3.6)
    sketch.line("M-22-27q-6 8-5 18", darker(CREAM, 0.4), 1.5)
    sketch.dot(9, -31, 6, CREAM, edge=True)
    sketch.rect(-23, -32, 42, 21, CREAM, radius=10)
    sketch.oval(-9, -25, 7, 5, "#b98a60")
    sketch.line("M19-35q-4-3-2-8M27-35q4-3 2-8", ORANGE, 2.2)
    sketch.oval(23, -31, 11, 2.4, "#e2d8ca", edge=True)
    sketch.oval(23, -28, 6.6, 8, CREAM, edge=True)
    sketch.oval(23, -22.5, 5, 3.4, "#e8b0a8")
    sketch.line("M20.4-30v.6M25.6-30v.6", INK, 1.7)


def dog(sketch: Sketch) -> None:
    fur = "#d09a58"
    sketch.shadow(0, 0, 17, 3.4)
    sketch.limb("M-12-4q-9 0-6-8", fur, 2.2)
    sketch.oval(-2, -6, 12, 6.4, fur, edge=True)
    sketch.oval(10, -6, 6.6, 5.4, lighter(fur, 0.15), edge=True)
    sketch.oval(6.4, -7.5, 2.4, 4, darker(fur, 0.35))
    sketch.line("M10-7q1.4 1.2 2.8 0M16-5h.2", INK, 1.1)


def scooter(sketch: Sketch) -> None:
    sketch.shadow(0, 0, 22, 3.4)
    wheel(sketch, -13, 5.6)
    wheel(sketch, 15, 5.6)
    sketch.shape("M-22-6q-1-14 12-14h7l2 10h8l4-19h4l2 17q5 1 5 5z", TEAL)
    sketch.rect(-19, -24, 18, 5, INK, radius=2.5)
    sketch.line("M7-31h8", INK, 2)
    sketch.dot(16, -27, 2.4, SUN, edge=True)


def water_pots(sketch: Sketch) -> None:
    sketch.shadow(0, 0, 19, 4)
    for x, y in ((-8, -8), (8, -8), (0, -20)):
        sketch.dot(x, y, 8, CLAY, edge=True)
        sketch.oval(x, y - 7, 4.4, 1.8, darker(CLAY, 0.4), edge=True)
        sketch.line(f"M{x - 7} {y - 1}q7 3 14 0", CREAM, 1)


def postbox(sketch: Sketch) -> None:
    sketch.shadow(2, 0, 10, 3)
    sketch.rect(-7, -30, 14, 30, RED, radius=4)
    sketch.shape("M-9-27q9-13 18 0z", INK)
    sketch.line("M-3.5-21h7", INK, 2)
    sketch.rect(-4, -15, 8, 6, YELLOW)


PROPS: dict[str, Callable[[Sketch], None]] = {
    "cart": fruit_cart,
    "cow": cow,
    "bench": bench,
    "scooter": scooter,
    "dog": dog,
    "pots": water_pots,
    "postbox": postbox,
}
