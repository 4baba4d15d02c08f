"""A village's buildings: mud, timber and thatch."""

from viewer.art.buildings.homes import NIGHT_LAMP
from viewer.art.buildings.site import EAVES, WALL, Site
from viewer.art.drawing.palette import (
    BRIGHTS,
    CLAY,
    CREAM,
    GOLD,
    GREEN,
    INK,
    IRON,
    LEAF,
    ORANGE,
    RED,
    TEAL,
    VIOLET,
    WHITE,
    WOOD,
    YELLOW,
    darker,
    lighter,
    mix,
)
from viewer.art.drawing.sketch import Sketch
from viewer.art.things import fittings, furniture
from viewer.art.things.furniture import COUNTER_TOP
from viewer.art.things.rustic import STRAW, lantern, thatch

MUD_FLOOR, BOARD = "#dcbf92", "#6b4430"


def _rise(site: Site) -> float:
    return max(44, min(72, site.plot + EAVES))


def _desk(site: Site, colour: str, top: str, width: float) -> tuple[Sketch, float, float]:
    """Draws a desk in front of whoever works here. Returns its sketch, the x of its middle and the y of its top."""
    x, base = site.work[0][0], site.work[0][1] + 17
    furniture.counter(sketch := site.standing_at(base), x, base, width, colour, top)
    return sketch, x, base - COUNTER_TOP + 2


def cottage(site: Site) -> None:
    body = site.body
    site.room(mix(site.colour, CREAM, 0.35), MUD_FLOOR, slab=(60, 30), light=NIGHT_LAMP)
    body.line("".join(f"M{x - 7:.0f} -44l7-9l7 9" for x in site.across(16)), CREAM, 1.3)
    bed_width = min(31.0, site.beds[1][0] - site.beds[0][0] - 2)
    for index, (x, foot) in enumerate(site.beds):
        furniture.bed(body, x, foot, bed_width, mix(BRIGHTS[index * 3 % len(BRIGHTS)], STRAW, 0.4))
    hearth = site.work[0][0]
    body.shape(f"M{hearth - 20} 16v-14q20-14 40 0v14z", darker(CLAY, 0.1))
    body.shape(f"M{hearth - 8} 16q8-18 16 0z", ORANGE, lit=ORANGE)
    furniture.pot(body, hearth, -3, YELLOW, CLAY)
    furniture.rug(body, site.width / 2, 70, site.width * 0.5, site.depth - 84, darker(STRAW, 0.15))
    site.frame()
    thatch(body, site.width, EAVES + 6, _rise(site), site.rng)
    site.sign(BOARD, CREAM, neon=True)


def granary(site: Site) -> None:
    body = site.body
    site.room(mix(site.colour, CREAM, 0.3), MUD_FLOOR, slab=(28, 14))
    for row, lift in enumerate((-22, -8, 6)):
        for x in site.across(22, 14 + (2 - row) * 11):
            furniture.sack(body, x, lift, site.rng.choice((CREAM, YELLOW, STRAW)))
    for index, grain in enumerate((YELLOW, RED, GREEN, ORANGE)):
        furniture.sack(body, site.width - 24 if index % 2 else 24, 46 + index // 2 * 24, grain)
    desk, x, top = _desk(site, WOOD, lighter(WOOD), 150)
    desk.line(f"M{x + 48} {top}v-22M{x + 34} {top - 9}v-12h28v12", IRON, 1.4)
    for pan in (x + 34, x + 62):
        desk.oval(pan, top - 8, 8, 2.4, GOLD, edge=True)
    desk.rect(x - 62, top - 6, 22, 7, RED)
    site.frame()
    fittings.pitched_roof(body, site.width, EAVES + 2, _rise(site), CLAY, tiled=True)
    site.sign("#f9d648", "#8a2a1e", beside="मंडी")
    fittings.awning(body, site.width, -WALL, ORANGE)


def clinic(site: Site) -> None:
    body, rng = site.body, site.rng
    site.room(lighter(site.colour, 0.4), "#e4dcc4")
    for y in (-38, -20):
        body.rect(18, y, site.width - 36, 2.6, WOOD)
        for x in site.across(30, 22):
            furniture.jars(body, x, y, *rng.sample((LEAF, VIOLET, YELLOW, CLAY, TEAL), 3))
    furniture.bed(body, site.width - 36, 66, 30, WHITE)
    furniture.plant(body, 22, 72)
    desk, x, top = _desk(site, TEAL, CREAM, 96)
    desk.limb(f"M{x + 32} {top - 6}l6-10", WOOD, 2.4)
    desk.shape(f"M{x + 22} {top - 8}h18q-1 9-9 9t-9-9z", "#8a8690")
    site.frame()
    fittings.pitched_roof(body, site.width, EAVES + 2, rise := _rise(site), "#5a9088", tiled=True)
    body.dot(site.width / 2, EAVES - rise / 2, 15, WHITE, edge=True, lit=CREAM)
    body.line(f"M{site.width / 2 - 8} {EAVES - rise / 2}h16m-8-8v16", LEAF, 5, lit=GREEN)
    site.sign(CREAM, "#1f6a5a", beside="दवा")


def court(site: Site) -> None:
    body, middle = site.body, site.width / 2
    site.room(mix(site.colour, CREAM, 0.5), "#e4d2b0")
    for x in (middle - 92, middle + 92):
        fittings.shutters(body, x, -54, site.rng, TEAL)
    fittings.picture(body, middle, -56, ORANGE)
    fittings.garland(body, 12, site.width - 12, -WALL + 2)
    body.rect(middle - 17, -32, 34, 44, darker(RED, 0.25), radius=12)
    furniture.rug(body, middle, 50, site.width * 0.7, site.depth - 62, "#b5485a")
    desk, x, top = _desk(site, darker(WOOD, 0.2), "#3f7a58", 120)
    for book in range(3):
        desk.rect(x + 30, top - 4 - book * 4, 20, 4, (RED, CREAM, RED)[book])
    site.frame(CREAM)
    roof = site.terrace()
    body.shape(f"M{middle - 34} {roof}v-10a34 30 0 0 1 68 0v10z", CREAM)
    body.line(f"M{middle} {roof - 40}v-24", IRON, 1.6)
    body.shape(f"M{middle} {roof - 64}l22 6l-22 7z", ORANGE)
    for x in (22, site.width - 22):
        body.shape(f"M{x - 13} {roof}v-8a13 13 0 0 1 26 0v8z", CREAM)
    site.sign("#7a2a24", GOLD, beside="पंचायत", neon=True)


def cells(site: Site) -> None:
    body = site.body
    site.room(darker(site.colour, 0.1), "#bdb4a8", slab=(26, 16), light=NIGHT_LAMP)
    _bricks(site)
    body.rect(18, -54, site.width - 36, 52, darker(IRON, 0.3))
    body.line("".join(f"M{x:.0f} -54v52" for x in site.across(10, 18)) + f"M18-30H{site.width - 18}", "#9aa0ac", 1.8)
    body.rect(site.width - 52, -34, 9, 10, GOLD, radius=2)
    desk, x, top = _desk(site, WOOD, CREAM, 70)
    lantern(desk, x + 26, top)


def jail(site: Site) -> None:
    cells(site)
    site.frame()
    site.terrace()
    site.sign("#2f4a7a", CREAM, neon=True)


def ruin(site: Site) -> None:
    body, middle = site.body, site.width / 2
    site.room(darker(site.colour, 0.25), "#a89c90", slab=(40, 9), light="#50380c")
    _bricks(site)
    body.dot(44, -22, 24, "#b8b0a8", edge=True)
    body.dot(44, -22, 5, INK)
    body.line(f"M{site.width - 10} -60l-26 4m26-4l-20 17m20-17l-6 24m-8-22q0 9 11 12", WHITE, 0.7, opacity=0.6)
    body.rect(site.width - 58, -4, 36, 22, darker(WOOD, 0.3), radius=5)
    body.rect(site.width - 43, 3, 6, 7, GOLD)
    furniture.sack(body, 24, 60, STRAW)
    site.frame()
    thatch(body, site.width, EAVES + 6, rise := _rise(site), site.rng, "#8f8468")
    body.shape(f"M{middle + 14} {EAVES - rise + 18}l26-5l13 19l-9 14l-28-6z", darker(INK, 0.2))
    body.line(f"M{middle + 24} {EAVES - rise + 15}l3 28m13-30l2 32", WOOD, 2)
    site.sign(darker(BOARD, 0.3), "#cfc4b0")


def _bricks(site: Site) -> None:
    for _ in range(int(site.width / 7)):
        site.body.shade(site.rng.uniform(10, site.width - 26), -WALL + 6 + site.rng.randrange(8) * 7, 15, 6, 0.14)
