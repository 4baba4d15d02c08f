"""Boats, each heading right with its waterline on the origin, and a lighthouse."""

from viewer.art.drawing.palette import (
    CREAM,
    GLASS,
    INK,
    IRON,
    LAMPLIGHT,
    ORANGE,
    RED,
    SUN,
    WHITE,
    WOOD,
    darker,
    lighter,
)
from viewer.art.drawing.sketch import Sketch

FOAM = "#eef8fa"


def _wake(sketch: Sketch, half: float) -> None:
    sketch.oval(2, 3, half, 6, "#1c3858", opacity=0.3)
    sketch.line(f"M{-half - 6} 1q8 3 16 1M{half - 12} 2q8 2 16-1M{-half * 0.4} 8h{half * 0.7}", FOAM, 1.4, opacity=0.75)


def trawler(sketch: Sketch, colour: str, *, afloat: bool = True) -> None:
    if afloat:
        _wake(sketch, 52)
    sketch.line("M22-24v-54M22-44L-4-66M-42-22v-34", darker(WOOD, 0.1), 2.4)
    sketch.line("M56-32L22-76L-42-55", IRON, 0.7)
    sketch.shape("M-43-54l-15 28h15z", "#b5562e")
    sketch.shape("M22-78l11 3l-11 4z", RED)
    sketch.rect(-32, -47, 32, 28, "#f4f2ec", radius=2)
    sketch.rect(-35, -51, 38, 5, colour, radius=2)
    for left in (-28, -19, -10):
        sketch.rect(left, -42, 7, 9, GLASS, edge=False, lit=LAMPLIGHT)
    sketch.rect(4, -29, 13, 9, ORANGE)
    sketch.shape("M-54-23Q0-16 58-33Q54-8 40 2H-44q-9-8-10-25z", colour)
    sketch.line("M-52-19Q0-12 55-28", WHITE, 2.6)
    sketch.shape("M-48-4H46L40 2H-44z", darker(colour, 0.55), edge=False)
    for x in (-26, -4, 18):
        sketch.oval(x, -10, 3, 4.4, ORANGE if x != -4 else CREAM, edge=True)
    sketch.dot(22, -62, 2, SUN, lit=WHITE)


def dinghy(sketch: Sketch, colour: str, *, afloat: bool = True) -> None:
    if afloat:
        _wake(sketch, 28)
    else:
        sketch.shadow(2, 0, 32, 5)
    sketch.shape("M-28-13Q0-26 32-16Q24 2 10 2H-20q-7-4-8-15z", colour)
    sketch.shape("M-25-13Q0-23 27-15Q4-4-25-13z", lighter(WOOD, 0.25))
    sketch.line("M-10-18v7M8-19v8", darker(WOOD, 0.2), 3)
    sketch.line("M-26-8Q2 0 27-10", WHITE, 1.4)


def yacht(sketch: Sketch, colour: str) -> None:
    _wake(sketch, 38)
    sketch.line("M2-12v-70", WOOD, 2)
    sketch.shape("M0-80Q-16-46-34-20H0z", "#fbf8f0")
    sketch.shape("M5-74Q30-44 36-19H5z", lighter(colour, 0.15))
    sketch.shape("M-40-14H44Q36 0 26 2H-32z", "#f4f2ec")
    sketch.line("M-37-9H38", colour, 2.6)
    sketch.dot(2, -83, 1.8, SUN, lit=WHITE)


def buoy(sketch: Sketch) -> None:
    _wake(sketch, 8)
    sketch.shape("M-7 1l4-17h6l4 17z", RED)
    sketch.line("M-4.4-7h8.8", WHITE, 3)
    sketch.dot(0, -18, 2.4, SUN, edge=True, lit=WHITE)


def lighthouse(sketch: Sketch, height: float, band: str = "#cc3a32") -> None:
    """Draws a lighthouse standing on the origin. The lantern adds 38 to its height."""

    def drum(low: float, high: float, colour: str) -> None:
        foot, head = 20 - 7 * low, 20 - 7 * high
        sketch.shape(
            f"M{-foot} {-low * height}L{-head} {-high * height}H{head}L{foot} {-low * height}q{-foot} 6 {-2 * foot} 0z",
            colour,
        )

    for stripe in range(4):
        drum(stripe / 4, (stripe + 1) / 4, band if stripe % 2 else "#f6f4ee")
    sketch.shape(f"M11 2L7 {-height}h6L20 0z", darker(band, 1), edge=False, opacity=0.14)
    sketch.shape("M-5 2v-10a5 5 0 0 1 10 0V2z", IRON)
    sketch.rect(-2.5, -height * 0.66, 5, 8, IRON, radius=2, lit=LAMPLIGHT)
    sketch.rect(-10, -height - 21, 20, 20, "#fbeab8", lit=WHITE)
    sketch.line(f"M-3.5 {-height}v-21M3.5 {-height}v-21M-17 {-height}v-9h34v9", INK, 1.1)
    sketch.rect(-19, -height - 2, 38, 5, IRON, radius=2)
    sketch.shape(f"M-13 {-height - 21}q13-21 26 0z", band)
    sketch.dot(0, -height - 34, 2.2, IRON)
