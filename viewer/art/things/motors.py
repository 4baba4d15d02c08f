"""Road traffic for the themes other than India, each heading right with its wheels on the origin."""

from viewer.art.drawing.palette import CREAM, INK, LAMPLIGHT, RED, STEEL, SUN, WHITE, WOOD, darker, lighter
from viewer.art.drawing.sketch import Sketch
from viewer.art.things.props import wheel
from viewer.art.things.vehicles import WINDSCREEN


def _chassis(half: float, height: float) -> Sketch:
    sketch = Sketch(-half - 8, -height - 8, half + 8, 8)
    sketch.shadow(0, 0, half + 2, 5)
    return sketch


def _finished(sketch: Sketch, half: float, axle: float, radius: float = 8) -> Sketch:
    sketch.oval(half - 1, -18, 2.4, 3, SUN, edge=True, lit=WHITE)
    sketch.oval(1 - half, -19, 1.6, 3, RED, lit=RED)
    for x in (-axle, axle):
        wheel(sketch, x, radius)
    return sketch


def hatchback(colour: str) -> Sketch:
    sketch = _chassis(44, 44)
    sketch.shape("M-43-7v-16l7-17q1-2 4-2h34q4 0 6 2l13 13q22 2 23 11v9z", colour)
    sketch.shape("M-35-27l4-11h17v11zM-10-27v-11H3l11 11z", WINDSCREEN)
    sketch.line("M-12-25v15M-8-22h5", darker(colour, 0.35), 1)
    return _finished(sketch, 44, 26)


def runabout(colour: str) -> Sketch:
    sketch = _chassis(35, 44)
    sketch.shape("M-35-8q-2-33 24-34h8q12 0 18 15q20 2 20 14v5z", colour)
    sketch.shape("M-25-27q3-10 13-11v11zM-8-27v-11q13-1 18 11z", WINDSCREEN)
    sketch.line("M-22-41q10-4 20-2", CREAM, 2.6)
    sketch.line("M-36-9h6M31-9h6", STEEL, 2.4)
    return _finished(sketch, 35, 20, 7)


def van(colour: str) -> Sketch:
    sketch = _chassis(46, 52)
    sketch.shape("M-46-7v-39q0-4 4-4h54q5 0 7 3l11 18q15 2 16 11v11z", colour)
    sketch.shape("M4-29v-16h11l10 16z", WINDSCREEN)
    sketch.rect(-34, -40, 22, 15, CREAM)
    sketch.line("M-33-39l10 8l10-8M0-46v36", darker(colour, 0.3), 1.1)
    return _finished(sketch, 46, 27)


def farm_truck(colour: str) -> Sketch:
    sketch = _chassis(46, 54)
    sketch.rect(-44, -47, 62, 22, CREAM, radius=3)
    for left in (-39, -21, -2):
        sketch.rect(left, -42, 15, 12, WINDSCREEN, edge=False)
    sketch.rect(-45, -29, 91, 21, colour, radius=3)
    sketch.line("M-38-51h48m-44 0v4m38-4v4", INK, 1.5)
    return _finished(sketch, 46, 27, 9.5)


def three_wheeler(colour: str) -> Sketch:
    """Draws a three-wheeled van with a load of lemons."""
    sketch = _chassis(36, 48)
    for fruit in range(12):
        sketch.dot(-30 + fruit % 6 * 6 + fruit // 6 * 2, -30 + fruit // 6 * 3, 3.6, "#f4d840", edge=True)
    sketch.rect(-35, -26, 40, 8, WOOD)
    sketch.rect(-36, -19, 44, 10, colour)
    sketch.shape("M6-8v-34q0-3 3-3h12q8 6 14 24v13z", lighter(colour, 0.1))
    sketch.shape("M11-27v-13h9q5 5 7 13z", WINDSCREEN)
    return _finished(sketch, 36, 22, 6.5)


def bus(colour: str) -> Sketch:
    sketch = _chassis(78, 58)
    sketch.rect(-78, -56, 156, 49, "#f2f2ee", radius=7)
    sketch.rect(-78, -25, 156, 17, colour, radius=3)
    for pane in range(7):
        sketch.rect(-72 + pane * 21, -48, 18, 36 if pane == 6 else 19, WINDSCREEN, radius=2, edge=False, lit=LAMPLIGHT)
    return _finished(sketch, 78, 42, 9)
