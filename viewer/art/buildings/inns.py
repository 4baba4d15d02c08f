"""Where people sit to eat and drink: the pub, the cafe and the restaurant."""

from viewer.art.buildings.shops import long_counter
from viewer.art.buildings.site import WALL, Site
from viewer.art.buildings.trades import till
from viewer.art.drawing.palette import (
    CREAM,
    GOLD,
    GREEN,
    INK,
    IRON,
    ORANGE,
    PINK,
    RED,
    STEEL,
    WHITE,
    WOOD,
    YELLOW,
    darker,
    lighter,
    mix,
)
from viewer.art.things import fittings, furnishings, furniture
from viewer.art.things.emblems import emblem
from viewer.art.things.furnishings import OAK

ALE = "#e0982c"


def _tables(site: Site, top: str, seat: str, drink: str) -> None:
    tables = site.standing_at(site.aisle)
    for x in site.across(84, 10):
        furnishings.round_table(tables, x, site.aisle, top, seat, drink)


def pub(site: Site) -> None:
    body, middle = site.body, site.width / 2
    is_snug = site.style.architecture.has_spires
    site.room(
        "#8c4440" if is_snug else "#f0dcb4", "#c89868" if is_snug else "#dc9c70", slab=(56, 9) if is_snug else (16, 12)
    )
    furnishings.panelling(body, site.width, OAK)
    shelf = site.width - 128
    body.rect(middle - shelf / 2 - 3, -58, shelf + 6, 42, darker(OAK, 0.4))
    for y in (-40, -21):
        furnishings.bottles(body, middle, y, shelf, site.rng)
    if is_snug:
        _hearth_and_darts(site)
    else:
        _casks_and_hams(site)
    furnishings.barrel(body, site.width - 25, 20)
    bar, left, right, top = long_counter(site, OAK, lighter(WOOD, 0.15))
    bar.line(f"M{left + 2} {top + 16}H{right - 2}", GOLD, 1.4)
    for pump in range(3):
        bar.line(f"M{left + 7 + pump * 6} {top}v-6", GOLD, 2.2)
        bar.line(f"M{left + 7 + pump * 6} {top - 7}v-6", (INK, CREAM, RED)[pump], 2.6)
    for x in (right - 18, right - 10):
        bar.rect(x, top - 8, 5, 8, ALE)
        bar.line(f"M{x + 1} {top - 7.5}h3", WHITE, 1.8)
    _tables(site, lighter(OAK, 0.2), "#a8424a", ALE)
    site.finish(1, trade="mug")


def _hearth_and_darts(site: Site) -> None:
    furnishings.fireplace(site.body, 36, site.style.architecture.stone)
    for radius, colour in ((12, INK), (9, CREAM), (7, "#3f8454"), (4.6, CREAM), (2, RED)):
        site.body.dot(site.width - 35, -41, radius, colour)
    site.body.rect(20, 64, site.width - 40, site.depth - 74, "#587864", radius=2)
    across = "".join(f"M{x:.0f} 65v{site.depth - 76:.0f}" for x in site.across(22, 20))
    along = "".join(f"M21 {y}H{site.width - 21}" for y in range(72, int(site.depth) - 12, 15)[:200])
    site.body.line(across + along, "#34486c", 4, opacity=0.35)


def _casks_and_hams(site: Site) -> None:
    for x, y in ((25, -8), (47, -8), (36, -27)):
        site.body.dot(x, y, 11.5, WOOD, edge=True)
        site.body.dot(x, y, 8.4, lighter(WOOD, 0.3), edge=True)
        site.body.dot(x, y + 3, 1.6, INK)
    for hook in (site.width - 48, site.width - 35, site.width - 22):
        site.body.shape(f"M{hook - 1} -58h2v9q7 8 4 16q-5 6-10 0q-3-8 4-16z", "#a8503c")


def cafe(site: Site) -> None:
    body, middle = site.body, site.width / 2
    site.room(mix(site.colour, CREAM, 0.7), "#f0e4d0", slab=(14, 10))
    furnishings.panelling(body, site.width, lighter(site.trim, 0.35))
    furnishings.menu(body, 38, -48)
    body.rect(middle - 15, -22, 30, 22, STEEL, radius=3)
    body.rect(middle - 11, -13, 22, 9, IRON)
    body.line(f"M{middle - 6} -6v-2m12 2v-2M{middle - 9} -25h3m4 0h3m4 0h3", WHITE, 3)
    furniture.jars(body, site.width - 40, -30, OAK, GREEN, ORANGE, OAK)
    body.rect(site.width - 62, -30, 44, 2.6, WOOD)
    for x in (middle - 34, middle + 34):
        furnishings.pendant(body, x, site.trim)
    furniture.plant(body, 22, 40)
    counter, left, right, top = long_counter(site, lighter(WOOD, 0.15), WHITE)
    furnishings.cake(counter, left + 11, top, PINK)
    furnishings.cake(counter, middle, top, OAK)
    till(counter, right - 12, top)
    _tables(site, WHITE, site.trim, CREAM)
    site.finish(1, trade="cup", awning=True)


def eatery(site: Site) -> None:
    body, middle, is_by_the_sea = site.body, site.width / 2, site.style.terrain.is_rocky
    site.room("#f4f0e4", "#c8d4d4" if is_by_the_sea else "#dcac84", slab=(16, 12))
    fittings.masonry(body, 0, -WALL, site.width, WALL - 22, lighter(site.colour, 0.65), (11, 7), 0.6, site.rng)
    furnishings.panelling(body, site.width, lighter(site.colour, 0.15), 20)
    furnishings.menu(body, site.width - 40, -48)
    emblem(body, "fish" if is_by_the_sea else "plate", 36, -34)
    furnishings.cooker(body, middle, 2, STEEL)
    body.shape(f"M{middle - 26} -38l10-20h32l10 20z", darker(STEEL, 0.1))
    counter, left, right, top = long_counter(site, darker(site.colour, 0.15), STEEL)
    furniture.pot(counter, left + 12, top, YELLOW)
    furniture.pot(counter, middle, top, ORANGE)
    till(counter, right - 12, top)
    _tables(site, "#e8847c", WOOD, WHITE)
    site.finish(0 if is_by_the_sea else 1, trade="fish" if is_by_the_sea else "plate", awning=True)
