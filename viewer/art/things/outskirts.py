"""The neighbours: buildings in the margin that nobody enters, paler than the town so that it stands out."""

from random import Random

from viewer.art.drawing.palette import CLAY, CREAM, GLASS, LAMPLIGHT, TUBELIGHT, WOOD, darker, lighter, mix
from viewer.art.drawing.sketch import Sketch
from viewer.art.drawing.style import Architecture, RoofNeeds
from viewer.art.things import fittings

WALLS = ("#e8c9a0", "#d9b6b0", "#b9cdc0", "#e6dab8", "#b8c2d8", "#e0b890")
TOWERS = ("#9db8cc", "#b4bdd2", "#a6c4c6", "#c9c2c8")
HAZE = "#cfe0e0"


def house(variant: int) -> Sketch:
    """Draws a house three tiles wide, and a little over three high."""
    rng, wall = Random(f"house:{variant}"), WALLS[variant % len(WALLS)]
    sketch = Sketch(-72, -150, 84, 14)
    sketch.shape("M-56 0l10 9h122v-70l-20-14z", darker(wall, 1), edge=False, opacity=0.18)
    sketch.rect(-56, -92, 112, 92, wall, radius=0)
    sketch.shade(48, -92, 8, 92, 0.12)
    sketch.shade(-56, -7, 112, 7, 0.18)
    sketch.rect(-58, -48, 116, 4, lighter(wall, 0.6))
    door = rng.choice((-26, 26))
    sketch.shape(f"M{door - 11} 0v-25a11 11 0 0 1 22 0v25z", darker(WOOD, 0.2))
    for x, top in ((-door, -33), (-26, -76), (26, -76)):
        fittings.window(sketch, x, top, rng, 22, 19)
    with sketch.at(-56, -92):
        if variant % 3 == 2:
            fittings.pitched_roof(sketch, 112, 2, 32, lighter(CLAY, 0.15), tiled=True)
        else:
            sketch.rect(0, -30, 112, 30, lighter(wall, 0.5))
            sketch.rect(5, -26, 102, 22, mix(wall, "#b9a99a", 0.7), edge=False)
            sketch.rect(-3, -3, 118, 5, CREAM)
            fittings.water_tank(sketch, 20, -8)
            if variant % 3:
                fittings.laundry(sketch, 70, -8, 58, rng)
            else:
                fittings.dish(sketch, 88, -8)
    return sketch


def themed_house(architecture: Architecture, walls: tuple[str, ...], variant: int) -> Sketch:
    """Draws a house of the same size as `house`, in a theme's own style."""
    rng, wall, sketch = Random(f"house:{variant}"), walls[variant % len(walls)], Sketch(-72, -190, 96, 14)
    trim, height = architecture.trims[variant % len(architecture.trims)], 54 if variant % 3 == 2 else 104
    sketch.shape("M-56 0l10 9h122v-70l-20-14z", darker(wall, 1), edge=False, opacity=0.18)
    with sketch.at(-58, 0, 0.8):
        architecture.wall(sketch, 0, -height, 145, height, wall)
        sketch.shade(0, -7, 145, 7, 0.18)
        door = rng.choice((40, 105))
        sketch.rect(door - 14, -43, 28, 43, CREAM)
        sketch.rect(door - 11, -40, 22, 40, trim)
        sketch.rect(door - 7, -36, 14, 11, lighter(GLASS), lit=LAMPLIGHT)
        sketch.dot(door + 7, -18, 1.4, CREAM)
        for x, top in ((145 - door, -44), (40, -92), (105, -92))[: 1 if height < 100 else 3]:
            architecture.window(sketch, x, top, trim, rng)
        architecture.roof(sketch, 145, -height, 40 if height > 100 else 52, wall, RoofNeeds(True, rng))
    return sketch


def tower(variant: int) -> Sketch:
    rng, wall = Random(f"tower:{variant}"), TOWERS[variant % len(TOWERS)]
    floors = 5 + variant * 3 % 5
    top = -floors * 18 - 10
    sketch = Sketch(-60, top - 24, 60, 4)
    sketch.rect(-52, top - 18, 104, 18, lighter(wall, 0.4), edge=False)
    sketch.rect(-52, top, 104, -top, wall, edge=False)
    sketch.shade(42, top, 10, -top, 0.1)
    for floor in range(floors):
        for column in range(5):
            lit = mix(rng.choice((LAMPLIGHT, TUBELIGHT)), "#000000", 0.3) if rng.random() < 0.3 else None
            glass = mix(GLASS, HAZE, rng.uniform(0.25, 0.7))
            sketch.rect(-46 + column * 18, top + 7 + floor * 18, 14, 12, glass, edge=False, lit=lit)
    return sketch


def grove() -> Sketch:
    rng, sketch = Random("grove"), Sketch(-125, -72, 125, 16)
    for colour, lift in (("#6fa58a", 30), ("#5c9a6a", 16), ("#6cac5c", 2)):
        for x in range(-100, 101, 14):
            radius = rng.uniform(13, 21)
            sketch.oval(x, -lift - rng.uniform(0, 12), radius, radius * 0.8, mix(colour, HAZE, rng.random() * 0.1))
    return sketch
