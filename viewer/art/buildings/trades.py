"""Shops and workshops for the themes other than India."""

from viewer.art.buildings.shops import long_counter, salon_floor
from viewer.art.buildings.site import WALL, Site
from viewer.art.drawing.palette import (
    CLAY,
    CREAM,
    GREEN,
    IRON,
    ORANGE,
    PINK,
    RED,
    STEEL,
    VIOLET,
    WHITE,
    WOOD,
    YELLOW,
    darker,
    lighter,
    mix,
)
from viewer.art.drawing.sketch import Sketch
from viewer.art.things import fittings, furnishings, furniture
from viewer.art.things.furnishings import OAK
from viewer.art.things.rustic import STRAW


def till(sketch: Sketch, x: float, base: float) -> None:
    sketch.rect(x - 8, base - 8, 16, 8, IRON)
    sketch.rect(x - 5, base - 14, 10, 6, "#a8e0c0", lit="#70c090")


def shop(site: Site) -> None:
    body = site.body
    site.room(mix(site.colour, CREAM, 0.7), "#e8e0cc", slab=(16, 12))
    fittings.shelves(body, site.width / 2, site.width - 28, 4, site.rng)
    for index, produce in enumerate((RED, GREEN, YELLOW, ORANGE, VIOLET, CLAY)):
        furnishings.crate(body, site.width - 24 if index % 2 else 24, 50 + index // 2 * 21, produce)
    counter, left, right, top = long_counter(site, site.trim, lighter(WOOD, 0.4))
    furniture.jars(counter, left + 18, top, RED, YELLOW, PINK)
    till(counter, right - 14, top)
    site.finish(1, awning=True)


def stall(site: Site) -> None:
    body = site.body
    site.room(lighter(WOOD, 0.2), site.style.terrain.paving, slab=(16, 9))
    furnishings.panelling(body, site.width, lighter(WOOD, 0.2), WALL - 2)
    furnishings.menu(body, site.width / 2, -46)
    for x in (34, site.width - 34):
        furniture.jars(body, x, -28, *site.rng.sample((RED, YELLOW, GREEN, PINK, ORANGE), 4))
        body.rect(x - 20, -28, 40, 2.6, OAK)
    for x in (22, site.width - 22):
        furniture.stool(body, x, 70, site.trim)
    counter, left, right, top = long_counter(site, site.trim, CREAM)
    furniture.kettle(counter, site.width / 2 - 4, top)
    furnishings.cake(counter, left + 12, top, PINK)
    till(counter, right - 12, top)
    site.finish(0, awning=True)


def bakery(site: Site) -> None:
    body = site.body
    site.room(mix(site.colour, CREAM, 0.7), "#dca880", slab=(16, 12))
    for y in (-36, -21, -6):
        furnishings.loaves(body, site.width / 2 + 26, y, site.width - 84)
    body.shape("M14 4v-36q22-28 44 0V4z", CLAY)
    body.shape("M23-10v-12q13-16 26 0v12z", ORANGE, lit=ORANGE)
    for x in (24, site.width - 24):
        furniture.sack(body, x, 76, WHITE)
    counter, left, right, top = long_counter(site, site.trim, CREAM)
    for x, icing in ((left + 12, PINK), (site.width / 2, WHITE), (right - 12, OAK)):
        furnishings.cake(counter, x, top, icing)
    site.finish(1, trade="loaf", awning=True)


def salon(site: Site) -> None:
    salon_floor(site)
    site.finish(1, awning=True)


def workshop(site: Site) -> None:
    body, rng = site.body, site.rng
    site.room(mix(site.colour, CREAM, 0.4), "#c4bcb4", slab=(40, 24))
    body.rect(20, -54, site.width - 40, 32, "#d0ac78")
    for index, x in enumerate(site.across(17, 26)):
        body.line(f"M{x:.0f} -48v{rng.randint(13, 21)}", (RED, OAK, IRON)[index % 3], 2.6)
        body.line(
            (f"M{x - 4:.0f} -48h8", f"M{x - 3:.0f} -51q3 7 6 0", f"M{x + 2:.0f} -47v12")[index % 3], darker(STEEL), 3
        )
    furnishings.barrel(body, 25, 74)
    for x, base in ((26, 78), (26, 67), (50, 78)):
        furnishings.crate(body, site.width - x, base)
    bench, left, right, top = long_counter(site, OAK, lighter(WOOD, 0.35))
    bench.rect(left + 6, top - 8, 20, 8, RED)
    bench.rect(right - 44, top - 3, 38, 4, lighter(WOOD, 0.6))
    site.finish(0, trade="cog")


def barn(site: Site) -> None:
    body = site.body
    site.room(WOOD, mix(STRAW, CREAM, 0.4), slab=(40, 9))
    furnishings.panelling(body, site.width, WOOD, WALL - 2)
    for row in range(3):
        for x in site.across(34, 14 + row * 17):
            body.rect(x - 16, -10 - row * 15, 32, 16, STRAW, radius=3)
            body.line(f"M{x - 7} {-10 - row * 15}v16m14 0v-16", darker(STRAW, 0.3))
    for x in (24, site.width - 24):
        furniture.sack(body, x, 60, YELLOW)
    long_counter(site, OAK, lighter(WOOD))
    site.finish(0)
