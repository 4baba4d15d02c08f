"""Traffic, heading right with its wheels on the origin, and the viaduct that the metro runs on."""

from viewer.art.drawing.palette import BLUE, INK, PINK, RED, STEEL, SUN, TEAL, TUBELIGHT, WHITE, darker, lighter
from viewer.art.drawing.sketch import Sketch
from viewer.art.things.props import wheel

SPAN, DECK, CARRIAGE, CARRIAGES = 200, 112, 136, 4
WINDSCREEN = "#3a5674"


def auto() -> Sketch:
    sketch = Sketch(-46, -60, 46, 8)
    sketch.shadow(0, 0, 39, 5)
    sketch.rect(-30, -44, 52, 32, "#3a3442")
    sketch.rect(-27, -31, 9, 14, RED, radius=3)
    sketch.rect(3, -31, 11, 16, "#8a93a0", radius=4)
    sketch.dot(9, -35, 5.6, "#c68a5a", edge=True)
    sketch.shape("M3-35a6 6 0 0 1 11.5-3q-7 0-8 4z", INK, edge=False)
    sketch.shape("M20-44l8 19h-7z", "#bfe2ee")
    sketch.shape("M-36-22v-19q0-11 12-11h36q10 0 12 9l7 20h-3l-8-20H-1v22h-4v-22h-18v21z", "#f9cf2f")
    sketch.shape("M-37-24h20v11h32v-12h16q8 6 6 19h-74z", "#2f9a55")
    sketch.line("M-35-19h16", SUN, 1.2)
    sketch.dot(35, -19, 3, SUN, edge=True, lit=WHITE)
    wheel(sketch, -22, 7.5)
    wheel(sketch, 28, 7.5)
    return sketch


def taxi() -> Sketch:
    sketch = Sketch(-56, -54, 56, 8)
    sketch.shadow(0, 0, 49, 5)
    sketch.rect(-10, -47, 16, 6, "#f9cf2f", lit="#f9cf2f")
    sketch.shape("M-47-7v-13q1-6 9-7l9-14h41l13 14q21 1 22 10v10z", "#f4f1ea")
    sketch.shape("M-32-27l6-11h17v11zM-5-27v-11h15l10 11z", WINDSCREEN)
    sketch.line("M-45-18h88", TEAL, 2.4)
    sketch.oval(45, -18, 2.4, 3, SUN, edge=True, lit=WHITE)
    sketch.oval(-46, -19, 1.6, 3, RED, lit=RED)
    wheel(sketch, -27, 8)
    wheel(sketch, 28, 8)
    return sketch


def train() -> Sketch:
    half = CARRIAGE * CARRIAGES / 2
    sketch = Sketch(-half - 4, -48, half + 4, 4)
    for carriage in range(CARRIAGES):
        left, is_end = carriage * CARRIAGE - half, carriage in (0, CARRIAGES - 1)
        sketch.rect(left + 10, -5, CARRIAGE - 20, 5, INK)
        sketch.rect(left + 1, -44, CARRIAGE - 2, 41, "#e9edf2", radius=13 if is_end else 5)
        sketch.rect(left + 8, -43, CARRIAGE - 16, 7, darker(STEEL, 0.12), radius=3, edge=False)
        sketch.rect(left + 2, -14, CARRIAGE - 4, 5, PINK if carriage == CARRIAGES - 1 else BLUE, edge=False)
        for pane in range(6):
            tall = 24 if pane in (1, 4) else 13
            sketch.rect(left + 9 + pane * 20.5, -32, 15.5, tall, WINDSCREEN, radius=2, edge=False, lit=TUBELIGHT)
    return sketch


def viaduct() -> Sketch:
    """Draws one span of the viaduct, standing on its pillar. The rails are DECK above the ground."""
    concrete, half = "#d4cdc4", SPAN / 2 + 1
    sketch = Sketch(-half, -DECK - 14, half, 8)
    sketch.shadow(8, 0, 24, 5)
    sketch.rect(-12, -DECK + 20, 24, DECK - 20, concrete)
    sketch.shade(5, -DECK + 20, 7, DECK - 20, 0.15)
    sketch.shape(f"M-32 {-DECK + 20}h64l-20 18h-24z", darker(concrete, 0.12))
    sketch.rect(-8, -52, 14, 22, lighter(PINK, 0.1), edge=False)
    sketch.rect(-half - 2, -DECK - 11, SPAN + 6, 17, "#928c96", radius=0)
    sketch.line(f"M{-half} {-DECK - 6}H{half}M{-half} {-DECK + 1}H{half}", darker(STEEL, 0.6), 1.2)
    sketch.rect(-half - 2, -DECK + 6, SPAN + 6, 15, lighter(concrete), radius=0)
    sketch.rect(-half - 2, -DECK + 13, SPAN + 6, 3, TEAL, radius=0, edge=False)
    return sketch
