"""The little picture at the head of a theme's newspaper."""

from random import Random

from viewer.art.drawing.palette import WHITE, YELLOW, lighter
from viewer.art.drawing.sketch import Sketch
from viewer.art.drawing.style import Style
from viewer.art.things import boats


def vignette(style: Style) -> Sketch:
    """Draws the theme's houses and trees, or for a northern coast its lighthouse and boats."""
    sketch, terrain, flora = Sketch(-75, -27, 75, 27), style.terrain, style.flora
    sketch.shape("M-62 20a62 44 0 0 1 124 0z", lighter(terrain.zenith, 0.55), edge=False)
    sketch.dot(30, -8, 7, lighter(YELLOW))
    sketch.rect(-72, 18, 144, 7, terrain.sea if terrain.is_rocky else terrain.grass, radius=3.5, edge=False)
    if terrain.is_rocky:
        sketch.shape("M-68 22q6-10 26-9t24 9z", style.architecture.stone)
        with sketch.at(-44, 15, 0.38):
            boats.lighthouse(sketch, 66)
        with sketch.at(14, 20, 0.45):
            boats.trawler(sketch, style.architecture.trims[1])
        sketch.line("M-22-10q4-4 7 0q3-4 7 0M44 2q3-3 5 0q2-3 5 0", WHITE, 1.2)
        return sketch
    for x, kind in ((-56, flora.showy[0]), (56, flora.showy[1]), (42, flora.slim)):
        with sketch.at(x, 21, 0.28):
            flora.trees[kind](sketch, Random(kind))
    for x, variant in ((-24, 2), (12, 1)):
        with sketch.at(x, 21, 0.3):
            sketch.day += style.neighbour(variant).day
    return sketch
