"""Draws homes, which alternate between a block of flats and an older house, and a hall for any other kind."""

from viewer.art.buildings.site import STOREY, WALL, Site
from viewer.art.drawing.palette import (
    BRIGHTS,
    CLAY,
    CREAM,
    ORANGE,
    STEEL,
    TEAL,
    WOOD,
    YELLOW,
    darker,
    is_pale,
    lighter,
    mix,
)
from viewer.art.things import fittings, furniture

NIGHT_LAMP = "#80580c"


def home(site: Site) -> None:
    body, rng, is_flats = site.body, site.rng, site.turn % 2 == 0
    floor, slab = ("#e2bd8c", (56, 9)) if is_flats else ("#e9dcc4", (20, 14))
    site.room(mix(site.colour, CREAM, 0.62), floor, slab=slab, light=NIGHT_LAMP)
    bed_width = min(31.0, site.beds[1][0] - site.beds[0][0] - 2)
    for index, (x, foot) in enumerate(site.beds):
        furniture.bed(body, x, foot, bed_width, lighter(BRIGHTS[(index * 3 + site.turn) % len(BRIGHTS)], 0.3))
        if index % 2:
            fittings.window(body, x, -46, rng, 24, 24)
        else:
            fittings.picture(body, x, -42, rng.choice(BRIGHTS))
    kitchen = site.work[0][0]
    body.rect(kitchen - 26, -42, 52, 3, WOOD)
    furniture.jars(body, kitchen, -42, YELLOW, CLAY, ORANGE, TEAL)
    furniture.counter(body, kitchen, 14, 52, TEAL, STEEL)
    furniture.pot(body, kitchen - 12, -5, YELLOW)
    furniture.kettle(body, kitchen + 10, -5)
    furniture.rug(body, site.width / 2, 66, site.width * 0.56, site.depth - 76, "#b5485a" if is_flats else "#4f7fa8")
    for x in (22, site.width - 22):
        furniture.plant(body, x, site.depth - 34)
    site.frame()
    site.sign(darker(site.colour, 0.7), CREAM, neon=True)
    (_flats if is_flats else _old_house)(site)


def _flats(site: Site) -> None:
    body, rng, bays = site.body, site.rng, site.across(62)
    for top in site.storeys(3):
        for index, x in enumerate(bays):
            if min(index, len(bays) - 1 - index) % 2:
                fittings.window(body, x, top + 13, rng, 40, 32)
                fittings.balcony(body, x, top + STOREY - 8, 66, rng)
            else:
                fittings.window(body, x, top + 13, rng, 26, 22)
                if rng.random() < 0.5:
                    fittings.air_conditioner(body, x + 6, top + 37)
    roof = site.terrace()
    fittings.water_tank(body, 26, roof)
    fittings.water_tank(body, 52, roof + 1, "#f0e6d0")
    fittings.dish(body, site.width - 24, roof)
    fittings.laundry(body, site.width * 0.6, roof, min(130, site.width * 0.36), rng)


def _old_house(site: Site) -> None:
    for top in site.storeys(1):
        for x in site.across(56):
            fittings.shutters(site.body, x, top + 13, site.rng, TEAL)
        fittings.balcony(site.body, site.width / 2, top + STOREY - 7, site.width - 24, site.rng)
    fittings.pitched_roof(site.body, site.width, site.top + 3, 36, CLAY, tiled=True)
    fittings.water_tank(site.body, site.width - 46, site.top - 14)


def hall(site: Site) -> None:
    """Draws a hall to gather in, in the place's own colour."""
    body, rng = site.body, site.rng
    site.room(mix(site.colour, CREAM, 0.65), "#e4d2b0")
    for index, x in enumerate(site.across(50)):
        if index % 2:
            fittings.picture(body, x, -42, rng.choice(BRIGHTS))
        else:
            fittings.shelves(body, x, 30, 3, rng)
    furniture.rug(body, site.width / 2, 52, site.width * 0.66, site.depth - 64, darker(site.colour, 0.2))
    for x in (22, site.width - 22):
        furniture.plant(body, x, 30)
    desks = site.standing_at(site.work[0][1] + 16)
    for x, y in site.work:
        furniture.counter(desks, x, y + 16, 42, WOOD)
    site.frame()
    site.sign(CREAM, darker(site.colour, 0.75 if is_pale(site.colour) else 0.4))
    fittings.awning(body, site.width, -WALL, darker(site.colour, 0.2))
    for top in site.storeys(1):
        for x in site.across(58):
            fittings.shutters(body, x, top + 13, rng, darker(site.colour, 0.4))
    fittings.water_tank(body, 30, site.terrace())
