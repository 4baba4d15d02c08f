"""Emblems that show a building's trade, each about 22 pixels across and centred on the origin."""

from typing import Literal

from viewer.art.drawing.palette import CREAM, GOLD, INK, IRON, ORANGE, RED, SUN, WHITE, darker
from viewer.art.drawing.sketch import Sketch

Emblem = Literal["clock", "book", "cross", "star", "rose", "sun", "badge", "mug", "cup", "loaf", "fish", "plate", "cog"]


def emblem(sketch: Sketch, name: Emblem, x: float, y: float, size: float = 1) -> None:
    with sketch.at(x, y, size):
        sketch.dot(0, 0, 12.5, darker(GOLD, 0.15), edge=True)
        sketch.dot(0, 0, 10.6, "#33568c" if name in ("rose", "badge", "star") else CREAM, lit="#b8a878")
        _device(sketch, name)


def _device(sketch: Sketch, name: Emblem) -> None:
    match name:
        case "clock":
            sketch.line("M0-7V0l4.6 2.6", INK, 1.5)
            sketch.line("M0-9.4v.4M9.4 0H9M0 9.4V9M-9.4 0H-9", INK, 1.3)
        case "book":
            sketch.shape("M0-3q-4-3-8-2v9q4-1 8 2q4-3 8-2v-9q-4-1-8 2z", "#a8424a")
            sketch.shape("M0-4q-3-3-6.6-2v8q3-1 6.6 2q3-3 6.6-2v-8q-3-1-6.6 2z", WHITE)
            sketch.line("M0-4v8", INK, 0.7)
        case "cross":
            sketch.line("M-5.4 0h10.8M0-5.4v10.8", "#2f9a60", 4.4, lit="#50e090")
        case "star":
            sketch.line("M0-8l7 12H-7zM0 8l7-12H-7z", SUN, 1.4, lit=SUN)
        case "rose":
            for petal in range(8):
                with sketch.at(0, 0, turn=petal * 45):
                    pane = RED if petal % 2 else GOLD
                    sketch.oval(6, 0, 3.4, 2, pane, lit=pane)
            sketch.dot(0, 0, 2, SUN, lit=SUN)
        case "sun":
            sketch.line("M0-9v18M-9 0H9M-6.4-6.4L6.4 6.4M-6.4 6.4L6.4-6.4", ORANGE, 1.2)
            sketch.dot(0, 0, 5, GOLD, edge=True)
        case "badge":
            sketch.shape("M0-8q3 3 7 2q1 11-7 14q-8-3-7-14q4 1 7-2z", WHITE, lit=WHITE)
        case "mug":
            sketch.line("M3-2h4v6H3", darker(GOLD, 0.4), 1.5)
            sketch.rect(-6, -4, 9.6, 11, "#e8a030")
            sketch.rect(-7, -7.6, 11.6, 4.6, WHITE, radius=2.3)
        case "cup":
            sketch.line("M4-1q6 1 0 5M-7 7H6M-3-4q-2-2 0-4M1-4q-2-2 0-4", "#7a4c30", 1.2)
            sketch.shape("M-6-2H5q0 8-5.5 8T-6-2z", "#7a4c30")
        case "loaf":
            sketch.oval(0, 0, 8.4, 5, "#d08c44", edge=True)
            sketch.line("M-5 1l2-3.6M-1 1l2-3.6M3 1l2-3.6", CREAM, 1.1)
        case "fish":
            sketch.shape("M-8.6 0q6-8 13-1l4-3v8l-4-3q-7 7-13-1z", "#4a86b8")
            sketch.dot(-4.6, -0.8, 0.9, WHITE)
        case "plate":
            sketch.line("M-3.4 7V-7M-6-7v4q2.6 3 5.2 0v-4M4 7V-7q3 3 2 8H4", IRON, 1.3)
        case "cog":
            sketch.line("M0-7v14M-7 0H7M-5-5L5 5M-5 5L5-5", IRON, 3)
            sketch.dot(0, 0, 5.6, IRON)
            sketch.dot(0, 0, 2.4, CREAM)
