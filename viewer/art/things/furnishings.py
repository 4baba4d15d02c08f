"""More furniture, for pubs, schools and the like. `x` is the middle of a thing, and `base` where it meets the floor."""

from random import Random

from viewer.art.drawing.palette import (
    CREAM,
    GLASS,
    GOLD,
    INK,
    IRON,
    LAMPLIGHT,
    ORANGE,
    RED,
    STEEL,
    SUN,
    WHITE,
    WOOD,
    YELLOW,
    darker,
    lighter,
)
from viewer.art.drawing.sketch import Sketch

OAK, SLATE_BOARD = "#7a4c30", "#2f4a44"
SPINES = ("#a8424a", "#3f6a8c", "#4f8460", "#d8a840", "#e8dcc0", "#7c5490", "#c4703f")


def panelling(sketch: Sketch, width: float, colour: str, height: float = 24) -> None:
    sketch.rect(0, -height, width, height, colour, radius=0, edge=False)
    sketch.line("".join(f"M{x} {-height}v{height - 2}" for x in range(6, int(width), 9)), darker(colour, 0.18), 0.8)
    sketch.rect(0, -height - 2, width, 3, lighter(colour, 0.3), radius=0, edge=False)


def fireplace(sketch: Sketch, x: float, stone: str) -> None:
    sketch.rect(x - 19, -64, 38, 68, stone)
    sketch.line(
        "".join(f"M{x - 18} {y}h36M{x + (y % 14 - 9)} {y}v-7" for y in range(-57, 0, 7)), darker(stone, 0.2), 0.8
    )
    sketch.shape(f"M{x - 12} 4v-17q12-13 24 0v17z", INK, lit="#803810")
    sketch.shape(f"M{x - 8} 3q-3-8 3-12q0 4 3 3q-1-6 4-9q0 6 5 10q2 4 0 8z", ORANGE, edge=False, lit=ORANGE)
    sketch.shape(f"M{x - 3} 3q-1-5 3-9q5 5 3 9z", YELLOW, edge=False, lit=SUN)
    sketch.rect(x - 22, -29, 44, 4.5, OAK)
    sketch.rect(x - 22, 3, 44, 5, darker(stone, 0.2))


def cooker(sketch: Sketch, x: float, base: float, colour: str) -> None:
    sketch.shade(x - 22, base, 48, 4)
    sketch.rect(x - 24, base - 22, 48, 22, colour, radius=2)
    sketch.rect(x - 25, base - 26, 50, 7, IRON, radius=2)
    for left in (x - 20, x + 2):
        sketch.rect(left, base - 15, 18, 12, lighter(colour, 0.2), radius=2)
        sketch.line(f"M{left + 4} {base - 12}h10", STEEL, 1.4)


def armchair(sketch: Sketch, x: float, base: float, colour: str) -> None:
    sketch.shadow(x + 1, base, 15, 3)
    sketch.rect(x - 11, base - 29, 22, 22, darker(colour, 0.12), radius=7)
    sketch.rect(x - 11, base - 13, 22, 12, lighter(colour, 0.15), radius=3)
    for left in (x - 15, x + 9):
        sketch.rect(left, base - 18, 6, 18, colour, radius=3)


def round_table(sketch: Sketch, x: float, base: float, top: str, seat: str, drink: str = WHITE) -> None:
    sketch.shadow(x, base, 22, 3.6)
    for side in (-1, 1):
        sketch.line(f"M{x + side * 15} {base - 8}v8M{x + side * 23} {base - 20}v20", darker(seat, 0.25), 1.8)
        sketch.oval(x + side * 19, base - 8, 5.6, 2.4, seat, edge=True)
    sketch.line(f"M{x} {base - 14}v13m-5 1h10", IRON, 2.2)
    sketch.oval(x, base - 16, 13.5, 5.6, top, edge=True)
    for step in (-6, 3):
        sketch.rect(x + step, base - 22, 4.4, 6, drink)
        sketch.line(f"M{x + step + 0.8} {base - 21.6}h2.8", CREAM, 1.3)


def barrel(sketch: Sketch, x: float, base: float) -> None:
    sketch.shadow(x + 1, base, 12, 3)
    sketch.shape(f"M{x - 8} {base}q-5-11 0-22h16q5 11 0 22z", WOOD)
    sketch.line(f"M{x - 10} {base - 6}h20M{x - 10} {base - 16}h20", IRON, 1.5)
    sketch.oval(x, base - 22, 8, 2.8, lighter(WOOD, 0.25), edge=True)


def crate(sketch: Sketch, x: float, base: float, produce: str | None = None) -> None:
    sketch.shadow(x + 1, base, 13, 2.6)
    for fruit in range(8 if produce else 0):
        sketch.dot(x - 8 + fruit % 4 * 5.2, base - 15 + fruit // 4 * 3, 3, produce or RED, edge=True)
    sketch.rect(x - 11.5, base - 11, 23, 11, lighter(WOOD, 0.25))
    sketch.line(f"M{x - 11} {base - 5.5}h22", darker(WOOD), 0.8)


def bookcase(sketch: Sketch, x: float, width: float, rng: Random, rows: int = 4) -> None:
    left = x - width / 2
    sketch.rect(left, -rows * 14 - 3, width, rows * 14 + 5, darker(OAK, 0.4))
    for row in range(rows):
        for book in range(int((width - 5) / 4.4)):
            tall = rng.choice((8, 9.5, 11))
            sketch.rect(
                left + 3 + book * 4.4, -row * 14 - 1 - tall, 3.8, tall, rng.choice(SPINES), radius=0, edge=False
            )
        sketch.rect(left, -row * 14 - 1, width, 2.6, WOOD, edge=False)


def bottles(sketch: Sketch, x: float, base: float, width: float, rng: Random) -> None:
    for bottle in range(int(width / 8)):
        glass = rng.choice(("#4f9458", "#d89a38", "#a8424a", "#cfe4e4", "#b87428"))
        sketch.shape(
            f"M{x - width / 2 + 2 + bottle * 8:.1f} {base}v-8l1.6-2v-4h2v4l1.6 2v8z", glass, edge=False, lit=glass
        )
    sketch.rect(x - width / 2, base, width, 2.6, WOOD)


def loaves(sketch: Sketch, x: float, base: float, width: float) -> None:
    for loaf in range(int(width / 15)):
        middle = x - width / 2 + 9 + loaf * 15
        sketch.oval(middle, base - 4, 6.4, 4.2, ("#d89a50", "#b87438", "#e8b878")[(loaf + int(base)) % 3], edge=True)
        sketch.line(f"M{middle - 3} {base - 4}l1.6-2.4m2 2.4l1.6-2.4", CREAM, 0.9)
    sketch.rect(x - width / 2, base, width, 2.6, WOOD)


def cake(sketch: Sketch, x: float, base: float, icing: str) -> None:
    sketch.rect(x - 7, base - 9, 14, 7, "#d8a060")
    sketch.oval(x, base - 9, 7.4, 2.6, icing, edge=True)
    sketch.dot(x, base - 11, 1.5, RED)
    sketch.line(f"M{x - 9} {base - 1}h18", WHITE, 1.8)


def blackboard(sketch: Sketch, x: float, top: float, width: float, height: float) -> None:
    sketch.rect(x - width / 2 - 2, top - 2, width + 4, height + 4, WOOD)
    sketch.rect(x - width / 2, top, width, height, SLATE_BOARD, edge=False)


def menu(sketch: Sketch, x: float, top: float) -> None:
    blackboard(sketch, x, top, 34, 28)
    sketch.line(
        "".join(
            f"M{x - 13} {top + 6 + row * 5.5}h{15 - row % 2 * 4}M{x + 8} {top + 6 + row * 5.5}h5" for row in range(4)
        ),
        CREAM,
        1.2,
    )


def pendant(sketch: Sketch, x: float, shade: str) -> None:
    sketch.line(f"M{x} -66v11", INK)
    sketch.dot(x, -48, 3, LAMPLIGHT, lit=WHITE)
    sketch.shape(f"M{x - 7} -48q7-15 14 0z", shade)


def pew(sketch: Sketch, left: float, right: float, base: float, colour: str = OAK) -> None:
    sketch.shade(left + 2, base, right - left, 3)
    sketch.rect(left, base - 15, right - left, 13, colour, radius=2)
    sketch.line(f"M{left + 3} {base - 12}H{right - 3}", lighter(colour, 0.25), 1.2)
    for x in (left, right - 4):
        sketch.rect(x, base - 18, 4, 18, darker(colour, 0.15), radius=2)


def candle(sketch: Sketch, x: float, base: float) -> None:
    sketch.line(f"M{x} {base}v-5m-2.6 5h5.2", GOLD, 1.6)
    sketch.line(f"M{x} {base - 5}v-6", CREAM, 2.2)
    sketch.oval(x, base - 14, 1.6, 2.6, YELLOW, lit=SUN)


def lancet(
    sketch: Sketch, x: float, top: float, height: float, stone: str, rng: Random, *, pointed: bool = True
) -> None:
    """Draws a window of coloured glass."""

    def outline(half: float, grow: float) -> str:
        head = f"q0-9 {half} -14q{half} 5 {half} 14" if pointed else f"a{half} {half} 0 0 1 {2 * half} 0"
        return f"M{x - half} {top + height + grow}V{top + 14 - grow}{head}V{top + height + grow}z"

    sketch.shape(outline(11, 2.5), lighter(stone, 0.4))
    sketch.shape(outline(8, 0), darker(GLASS, 0.1), edge=False, lit="#e8b060")
    for y in range(int(top + 13), int(top + height - 4), 6):
        for left in (x - 7, x + 0.5):
            pane = rng.choice(("#d85a58", "#f0c850", "#5a8cd8", "#68b480"))
            sketch.rect(left, y, 6.5, 5, pane, radius=0, edge=False, lit=pane)
