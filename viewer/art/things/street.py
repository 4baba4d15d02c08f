"""Street furniture for the themes other than India, each standing on the origin."""

from viewer.art.drawing.palette import (
    CLAY,
    CREAM,
    GLASS,
    GOLD,
    INK,
    IRON,
    LAMPLIGHT,
    LEAF,
    ORANGE,
    PINK,
    RED,
    STEEL,
    SUN,
    TUBELIGHT,
    WHITE,
    WOOD,
    YELLOW,
    darker,
    lighter,
)
from viewer.art.drawing.sketch import Sketch
from viewer.art.things import furnishings

ROPE, POST_RED = "#d8c090", "#cc3a32"


def old_lamp(sketch: Sketch) -> None:
    sketch.shadow(2, 0, 7, 2.4)
    sketch.line("M0 0V-60M-6-54h12", "#2c3040", 2.4)
    sketch.shape("M-4.5 0l1.5-15h6l1.5 15z", "#2c3040")
    sketch.shape("M-4-60l-3-13h14l-3 13z", "#fbeab8", lit=WHITE)
    sketch.shape("M-9-73l9-7l9 7z", "#2c3040")
    sketch.pool(0, -18, 72, 52, "#b8781c")


def slim_lamp(sketch: Sketch) -> None:
    sketch.shadow(2, 0, 6, 2.2)
    sketch.line("M0 0V-76h16", "#b4bccc", 2.6)
    sketch.rect(5, -75, 13, 3, SUN, edge=False, lit=WHITE)
    sketch.pool(12, -18, 74, 52, "#8c8450")


def phone_box(sketch: Sketch) -> None:
    sketch.shadow(3, 0, 17, 4)
    sketch.shape("M-12 0v-52q12-12 24 0V0z", POST_RED)
    sketch.rect(-8, -50, 16, 4, CREAM, edge=False, lit=SUN)
    sketch.rect(-8, -43, 16, 34, "#b8d4dc", edge=False, lit=LAMPLIGHT)
    sketch.line("M-3-43v34M3-43v34" + "".join(f"M-8 {y}h16" for y in range(-37, -10, 6)), POST_RED, 1.2)


def pillar_box(sketch: Sketch) -> None:
    sketch.shadow(2, 0, 10, 3)
    sketch.rect(-7, -30, 14, 30, POST_RED, radius=2)
    sketch.shape("M-9-28q9-10 18 0z", POST_RED)
    sketch.rect(-7.5, -6, 15, 6, INK)
    sketch.line("M-3.5-23h7", INK, 2)
    sketch.rect(-3, -18, 6, 6, WHITE, edge=False)


def creels(sketch: Sketch) -> None:
    sketch.shadow(2, 0, 30, 4)
    for x, y, net in ((-13, 0, "#3f8478"), (12, 0, "#4a6a90"), (-1, -15, "#3f8478")):
        sketch.shape(f"M{x - 12} {y}v-7q0-8 8-8h8q8 0 8 8v7z", darker(net, 0.35))
        mesh = "".join(f"M{x + step} {y}v-13" for step in (-8, -4, 0, 4, 8))
        sketch.line(f"{mesh}M{x - 11} {y - 5}h22M{x - 10} {y - 10}h20", lighter(net, 0.4), 0.8)
        sketch.line(f"M{x - 12} {y}h24", WOOD, 2)
    sketch.dot(27, -5, 5, ORANGE, edge=True)


def fish_boxes(sketch: Sketch) -> None:
    sketch.shadow(2, 0, 26, 4)
    for x, y, colour in ((-12, 0, "#4a86b8"), (12, 1, YELLOW), (-9, -10, "#e8e8e0")):
        sketch.rect(x - 11, y - 10, 22, 10, colour)
        sketch.line(f"M{x - 4} {y - 6}h8", darker(colour, 0.5), 1.6)
    for x, y in ((-13, -22), (-5, -21), (11, -11)):
        sketch.shape(f"M{x - 6} {y}q6-5 11 0l3-2v4l-3-2q-5 4-11 0z", "#b4c8d8")


def gull(sketch: Sketch, x: float = 0, base: float = 0) -> None:
    with sketch.at(x, base):
        sketch.line("M-1 0v-4M2 0v-4", ORANGE, 0.9)
        sketch.shape("M-10-9Q-2-2 4-4q4-2 2-8z", WHITE)
        sketch.shape("M-10-9q6 4 12 1q-4-5-12-1z", "#9aa4b4", edge=False)
        sketch.dot(4.6, -12, 2.9, WHITE, edge=True)
        sketch.line("M7.4-12l3 .6", YELLOW, 1.4)
        sketch.dot(5.4, -12.6, 0.6, INK)


def flying_gulls() -> Sketch:
    sketch = Sketch(-60, -34, 60, 26)
    for x, y, lift in ((30, 0, 7), (-6, -16, 4), (-38, 12, 9)):
        upper = f"M{x - 15} {y - lift + 3}q8-7 15 {lift - 4}q7 {-lift - 3} 15 {4 - lift}"
        sketch.shape(f"{upper}q-8 0-15 {lift + 1}q-7 {-lift - 1}-15 {-lift - 1}z", WHITE)
    return sketch


def bollard(sketch: Sketch) -> None:
    sketch.shadow(1, 0, 8, 2.4)
    sketch.rect(-4, -12, 8, 12, IRON, radius=2)
    sketch.oval(0, -12, 6.4, 3, lighter(IRON, 0.15), edge=True)
    sketch.line("M-4-5q4 2 8 0M-4-3q4 2 8 0", ROPE, 1.2)


def anchor(sketch: Sketch) -> None:
    sketch.oval(0, -1, 20, 6, "#b4b0ac", edge=True)
    with sketch.at(0, -3, turn=10):
        sketch.limb("M0 0v-32M-9-26h18M-15-12q2 12 15 12t15-12", IRON, 2.6)
        sketch.line("M-3.4-36a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0M-18-8l3-5l4 4M18-8l-3-5l-4 4", IRON, 1.8)


def sheep(sketch: Sketch) -> None:
    sketch.shadow(0, 0, 17, 3.4)
    sketch.line("M-8-8v8M-4-8v8M5-8v8M9-8v8", INK, 2)
    fleece = ((-9, -14), (-4, -18), (4, -18), (8, -13), (2, -11), (-5, -11))
    for x, y in fleece:
        sketch.dot(x, y, 6.8, darker(CREAM, 0.45))
    for x, y in fleece:
        sketch.dot(x, y, 6, CREAM)
    sketch.oval(14, -17, 4.2, 5.2, "#3a3440")
    sketch.line("M10-20l-3 1M18-20l3 1", "#3a3440", 2)
    sketch.line("M12.6-18v.2M15.6-18v.2", WHITE, 1.2)


def cat(sketch: Sketch) -> None:
    fur = "#e0954c"
    sketch.shadow(0, 0, 11, 2.6)
    sketch.limb("M4-2q10 0 8-10", fur, 2)
    sketch.oval(0, -6, 5.6, 6.6, fur, edge=True)
    sketch.shape("M-5-14l-.5-7l4 3h3l4-3L5-14q-5 5-10 0z", fur)
    sketch.line("M-2.2-15.6v.4M2.2-15.6v.4", INK, 1.1)
    sketch.oval(0, -6, 2.2, 3.6, CREAM)


def urns(sketch: Sketch) -> None:
    sketch.shadow(1, 0, 22, 4)
    for x, size, bloom in ((-9, 1.0, RED), (11, 0.75, PINK)):
        with sketch.at(x, 0, size):
            sketch.shape("M-5 0q-9-13-2-19h14q7 6-2 19z", CLAY)
            sketch.rect(-8, -22, 16, 4, lighter(CLAY, 0.2), radius=2)
            for leaf in range(5):
                sketch.dot(leaf * 4 - 8, -25 - leaf % 2 * 4, 4.4, LEAF)
            for leaf in range(5):
                sketch.dot(leaf * 4.4 - 9, -31 + leaf % 2 * 5, 2.5, bloom)


def parasol(sketch: Sketch, colour: str = "#3f7fb8") -> None:
    sketch.shadow(3, 0, 30, 6)
    sketch.line("M0-18v-38", darker(WOOD), 2)
    furnishings.round_table(sketch, 0, 0, WHITE, colour)
    sketch.shape("M-32-48Q0-78 32-48q-5 4-11 0q-5 4-10 0q-5 4-11 0q-5 4-11 0q-5 4-10 0q-5 4-11 0z", CREAM)
    sketch.shape("M0-63L-21-48q5 4 10 0zM0-63L0-48q6 4 11 0zM0-63L21-48q6 4 11 0Q18-61 0-63z", colour, edge=False)


def bicycle(sketch: Sketch) -> None:
    sketch.shadow(0, 0, 23, 3)
    for x in (-13, 13):
        sketch.line(f"M{x - 8} -8a8 8 0 1 0 16 0a8 8 0 1 0-16 0", INK, 1.7)
    sketch.line("M-13-8l8-13h15L0-8zM-6-24L0-8M13-8L9-26", "#e0604c", 1.9)
    sketch.line("M-9-24h7M5-27h7", INK, 2.2)
    sketch.rect(11, -26, 9, 7, ROPE)


def bins(sketch: Sketch) -> None:
    sketch.shadow(2, 0, 25, 4)
    for x, colour in ((-15, "#4f9458"), (0, "#4a78c0"), (15, "#6c7080")):
        sketch.shape(f"M{x - 5.5} 0l-1-19h13l-1 19z", colour)
        sketch.rect(x - 7.4, -22, 14.8, 4, lighter(colour, 0.2), radius=2)
        sketch.dot(x, -11, 2.4, WHITE)


def bus_shelter(sketch: Sketch) -> None:
    sketch.shadow(2, 0, 34, 4)
    sketch.rect(-28, -44, 56, 38, lighter(GLASS, 0.6), edge=False, opacity=0.7)
    sketch.line("M-28 0v-44M28 0v-44M9-6v-38", IRON, 1.8)
    sketch.rect(12, -40, 13, 28, YELLOW, lit=TUBELIGHT)
    sketch.dot(18.5, -30, 4, RED)
    sketch.rect(-23, -16, 28, 4, WOOD)
    sketch.rect(-32, -49, 64, 6, STEEL, radius=3)


def planter(sketch: Sketch) -> None:
    sketch.shadow(2, 0, 24, 4)
    for index, x in enumerate(range(-16, 17, 4)):
        sketch.line(f"M{x} -10v{-9 - index % 3 * 3}", LEAF, 2.4)
        sketch.dot(x, -20 - index % 3 * 3, 2.6, (RED, GOLD, WHITE, PINK)[index % 4], edge=True)
    sketch.rect(-20, -12, 40, 12, lighter(WOOD, 0.15))
    sketch.line("M-19-6h38", darker(WOOD), 0.8)
