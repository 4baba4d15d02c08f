"""A village's places out of doors. Each keeps its front clear, for people to stand in."""

from viewer.art.buildings.site import Signboard, Site
from viewer.art.drawing.palette import CLAY, CREAM, GOLD, INK, IRON, LEAF, RED, WATER, WOOD, darker, lighter, mix
from viewer.art.drawing.sketch import LightPool, Sketch
from viewer.art.things import furnishings, props, street
from viewer.art.things.rustic import EARTH, STONE, STRAW, haystack, lantern

SOIL = "#a87848"


def farm(site: Site) -> None:
    body, rng, width, depth = site.body, site.rng, site.width, site.depth
    body.rect(0, 0, width, depth, EARTH, radius=8)
    body.rect(6, 6, width - 12, depth * 0.5, SOIL, radius=6)
    for y in range(24, int(depth * 0.5), max(17, int(depth / 24))):
        body.line(f"M12 {y}H{width - 12}", darker(SOIL, 0.25), 3)
        stalks = [(x + rng.uniform(-2, 2), rng.uniform(12, 17)) for x in site.across(max(7, width / 70), 12)]
        for ripe, stem, ear in ((True, darker(GOLD, 0.25), GOLD), (False, darker(LEAF, 0.2), lighter(LEAF, 0.25))):
            row = [(x, tall) for x, tall in stalks if (x < width * 0.62) == ripe]
            body.line("".join(f"M{x:.0f} {y}v{-tall:.0f}" for x, tall in row), stem, 1.3)
            body.line("".join(f"M{x:.0f} {y - tall:.0f}l1 5" for x, tall in row), ear, 3.2)
    with body.at(width * 0.22, depth * 0.3):
        body.limb("M0 0v-44M-19-33h38", WOOD, 2.4)
        body.shape("M-13-37h26l-4 22h-18z", RED)
        body.dot(0, -46, 8, lighter(STRAW), edge=True)
        body.shape("M-14-50l14-12l14 12z", darker(STRAW, 0.2))
        body.line("M-3-47v1M3-47v1M-3-42h6", INK, 1.5)
    with (sketch := site.standing_at(depth * 0.66)).at(width - 34, depth * 0.66):
        haystack(sketch)
    with (sketch := site.standing_at(depth * 0.66)).at(34, depth * 0.66):
        (props.cow if site.style.is_indian else street.sheep)(sketch)
    _fence(site, WOOD)


def well(site: Site) -> None:
    body, width, depth = site.body, site.width, site.depth
    body.rect(0, 0, width, depth, mix(EARTH, site.style.terrain.grass, 0.25), radius=40, edge=False)
    body.oval(width / 2, depth * 0.6, width * 0.44, depth * 0.34, EARTH)
    with (sketch := site.standing_at(depth * 0.3)).at(width * 0.22, depth * 0.3):
        sketch.oval(0, 0, 40, 13, STONE, edge=True)
        site.style.flora.trees[site.style.flora.shady](sketch, site.rng)
    with (sketch := site.standing_at(depth * 0.4)).at(width * 0.62, depth * 0.4):
        sketch.shadow(4, 0, 40, 11)
        sketch.shape("M-32-24v18q32 20 64 0v-18z", lighter(CLAY, 0.15))
        sketch.oval(0, -24, 32, 12, STONE, edge=True)
        sketch.oval(0, -24, 24, 8, darker(WATER, 0.5))
        sketch.limb("M-28-24v-44h56v44", WOOD, 3.4)
        sketch.dot(0, -66, 6, IRON)
        sketch.line("M0-62v18", STRAW, 1.4)
        sketch.shape("M-6-46h12l-2 11h-8z", GOLD)
        with sketch.at(58, 2):
            if site.style.is_indian:
                props.water_pots(sketch)
            else:
                furnishings.barrel(sketch, 0, 0)
    _signpost(site, site.standing_at(depth))


def graveyard(site: Site) -> None:
    """Draws an empty graveyard. The game adds the graves."""
    body, width, depth = site.body, site.width, site.depth
    lawn = mix(site.style.terrain.grass, site.colour, 0.7)
    body.rect(0, 0, width, depth, lawn, radius=6)
    body.oval(width / 2, depth * 0.74, width * 0.42, depth * 0.17, mix(EARTH, lawn, 0.4))
    body.rect(width / 2 - 24, depth * 0.85, 48, depth * 0.15, mix(EARTH, lawn, 0.4), edge=False)
    body.rect(0, -8, width, 22, STONE, radius=4)
    body.line("".join(f"M{x:.0f} -7v10m9 0v10" for x in site.across(20, 10)) + f"M2 3H{width - 2}", darker(STONE), 0.9)
    with body.at(width - 26, 50):
        body.shadow(3, 0, 18, 4)
        body.limb("M0 0q4-30-3-52m3 24q12-8 15-30m-17 14q-14-4-18-22m31 14l12-4", "#6a5648", 4)
        body.oval(-18, -70, 5, 3.4, INK)
    for index in () if site.style.is_indian else range(6):
        x = 24 + index // 2 % 2 * 14
        with body.at(width - x if index % 2 else x, depth * (0.48 + index // 2 * 0.16), turn=site.rng.uniform(-7, 7)):
            body.shadow(2, 0, 11, 3)
            if index % 3:
                body.shape("M-9 0v-15a9 9 0 0 1 18 0V0z", darker(STONE, index * 0.04))
                body.line("M-4-15h8M-4-11h8", darker(STONE, 0.4), 0.9)
            else:
                body.limb("M0-2v-24M-7-19H7", STONE, 4)
    _fence(site, darker(STONE, 0.2))


def _fence(site: Site, colour: str) -> None:
    front, middle, base = site.standing_at(site.depth), site.width / 2, site.depth
    for start, end in ((4, middle - 30), (middle + 30, site.width - 4)):
        posts = "".join(f"M{x} {base}v-17" for x in range(int(start), int(end) + 1, 18))
        front.limb(f"M{start} {base - 12}H{end}M{start} {base - 5}H{end}{posts}", colour, 2)
    lantern(front, middle + 30, base - 17)
    _signpost(site, front)


def _signpost(site: Site, front: Sketch) -> None:
    """Draws the signpost beside the gate, where it hides nobody's face."""
    wide, right, base = min(124, site.width / 2 - 42), site.width / 2 - 38, site.depth
    front.rect(right - wide, base - 23, wide, 21, "#6b4430", radius=3)
    name, face = site.place.name.upper(), site.style.architecture.face
    front.text(right - wide / 2, base - 12.5, name, 14, CREAM, room=wide - 10, lit=CREAM, face=face)
    site.signboard = Signboard(front, (right - wide, base - 23, right, base - 2))
    site.body.pools.append(
        LightPool(site.width * 0.1, site.depth * 0.35, site.width * 0.8, site.depth * 0.65, "#70541c")
    )
    site.top = site.depth - 60
