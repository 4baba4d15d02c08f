"""A park, and any other place that is out of doors: planted at the back, with room to stand at the front."""

from viewer.art.buildings.site import Signboard, Site
from viewer.art.drawing.palette import CREAM, IRON, LEAF, PINK, WATER, WHITE, darker, lighter, mix
from viewer.art.drawing.sketch import LightPool
from viewer.art.things import plants, props

SAND = "#ecd7a8"


def park(site: Site) -> None:
    body, rng, width, depth = site.body, site.rng, site.width, site.depth
    flora = site.style.flora
    is_green = site.place.kind.casefold() == "park"
    lawn = mix(site.style.terrain.grass, site.colour, 0.45) if is_green else mix(SAND, site.colour, 0.25)
    body.rect(0, 0, width, depth, lawn, radius=8)
    for stripe, x in enumerate(site.across(26, 6)):
        if stripe % 2:
            body.rect(x - 13, 4, 26, depth - 8, lighter(lawn, 0.1), edge=False)
    for colour, grow in ((darker(SAND, 0.15), 2), (SAND, 0)):
        body.oval(width / 2, depth * 0.68, width * 0.4 + grow, depth * 0.23 + grow, colour)
        body.rect(width / 2 - 26 - grow, depth * 0.85, 52 + grow * 2, depth * 0.15 + 2, colour, edge=False)
    body.oval(width / 2, depth * 0.68, width * 0.4 - 22, depth * 0.23 - 17, lighter(lawn, 0.12))
    _pond(site, width / 2, depth * 0.24, min(width * 0.2, 150), min(depth * 0.12, 70))
    for x in site.across(22, 4):
        plants.bush(body, x, 14, rng, flora.blossoms)
    for side in (-1, 1):
        x = width / 2 + side * (width / 2 - 42)
        tree_base = max(depth * 0.36, min(depth * 0.45, 104 - site.sky))
        with (sketch := site.standing_at(tree_base)).at(x, tree_base, min(0.95, width / 330)):
            flora.trees[flora.showy[side > 0]](sketch, rng)
        with (sketch := site.standing_at(depth * 0.52)).at(width / 2 + side * width * 0.28, depth * 0.52):
            props.bench(sketch)
        for step in range(int(depth * 0.55), int(depth) - 20, 18):
            plants.bush(body, width / 2 + side * (width / 2 - 13), step, rng, flora.blossoms)
    _railings(site)
    body.pools.append(LightPool(width * 0.1, depth * 0.35, width * 0.8, depth * 0.65, "#60481c"))
    site.top = depth - 60


def _pond(site: Site, x: float, y: float, across: float, down: float) -> None:
    body = site.body
    body.oval(x, y, across + 6, down + 5, "#ddd0b4", edge=True)
    body.oval(x, y, across, down, darker(WATER, 0.15), edge=True)
    body.oval(x, y + 2, across - 2, down - 3, WATER, lit="#1c4868")
    for _ in range(7):
        pad_x, pad_y = x + site.rng.uniform(-0.75, 0.75) * across, y + site.rng.uniform(-0.4, 0.55) * down
        body.oval(pad_x, pad_y, 6, 3, LEAF)
        body.dot(pad_x + 1, pad_y - 2, 2.2, lighter(PINK))
    body.oval(x, y + 2, 14, 5, WHITE, opacity=0.45)
    body.line(f"M{x} {y}v-24q-8-8-13 14M{x} {y - 24}q8-8 13 14", WHITE, 1.8, lit="#9ad8f0")


def _railings(site: Site) -> None:
    """Draws the railings, with the name beside the gate, where it hides nobody's face."""
    front, middle, base = site.standing_at(site.depth), site.width / 2, site.depth
    for start, end in ((2, middle - 30), (middle + 30, site.width - 2)):
        bars = "".join(f"M{x} {base}v-15" for x in range(int(start), int(end), 7))
        front.line(f"M{start} {base - 11}H{end}M{start} {base - 3}H{end}{bars}", IRON, 1.2)
    for x in (middle - 32, middle + 32):
        front.rect(x - 5, base - 22, 10, 23, "#c98a6a" if site.style.is_indian else site.style.architecture.stone)
        front.dot(x, base - 26, 4.6, CREAM, edge=True, lit=WHITE)
    wide = min(150, middle - 46)
    front.rect(middle - 42 - wide, base - 22, wide, 21, "#2f6b45", radius=4)
    name, face = site.place.name.upper(), site.style.architecture.face
    front.text(middle - 42 - wide / 2, base - 11.5, name, 15, CREAM, room=wide - 10, lit=CREAM, face=face)
    site.signboard = Signboard(front, (middle - 42 - wide, base - 22, middle - 42, base - 1))
