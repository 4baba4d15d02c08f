"""A town's public buildings, and the plain hall that stands for any kind that has no building."""

from viewer.art.buildings.country import cells
from viewer.art.buildings.landmarks import office_floor
from viewer.art.buildings.site import TUBE, WALL, Site
from viewer.art.drawing.palette import (
    BRIGHTS,
    CREAM,
    GREEN,
    INK,
    IRON,
    ORANGE,
    RED,
    STEEL,
    TEAL,
    WATER,
    WHITE,
    WOOD,
    YELLOW,
    darker,
    lighter,
    mix,
)
from viewer.art.drawing.sketch import Sketch
from viewer.art.things import fittings, furnishings, furniture, props
from viewer.art.things.emblems import emblem
from viewer.art.things.furnishings import OAK, SPINES

PARQUET = "#dcb480"


def _desks(site: Site, colour: str, top: str, width: float = 46) -> Sketch:
    desks = site.standing_at(site.work[0][1] + 16)
    for x, y in site.work:
        furniture.counter(desks, x, y + 16, width, colour, top)
    return desks


def _benches(site: Site, x: float, base: float) -> None:
    for at in (x, site.width - x):
        with site.body.at(at, base, 0.9):
            props.bench(site.body)


def hall(site: Site) -> None:
    body, rng = site.body, site.rng
    site.room(mix(site.colour, CREAM, 0.65), PARQUET, slab=(40, 9))
    furnishings.panelling(body, site.width, lighter(site.trim, 0.3))
    for index, x in enumerate(site.across(50)):
        if index % 2:
            fittings.picture(body, x, -48, rng.choice(SPINES))
        else:
            fittings.window(body, x, -52, rng, 24, 22)
    furniture.rug(body, site.width / 2, 56, site.width * 0.6, site.depth - 68, darker(site.colour, 0.2))
    for x in (22, site.width - 22):
        furniture.plant(body, x, 34)
    _desks(site, WOOD, CREAM)
    site.finish(1)


def office(site: Site) -> None:
    office_floor(site)
    site.finish(3 if site.style.has_viaduct else 1)


def school(site: Site) -> None:
    body, middle = site.body, site.width / 2
    site.room("#f4ecc8", PARQUET, slab=(40, 9), light="#98803c")
    furnishings.panelling(body, site.width, "#8cb8a4", 20)
    furnishings.blackboard(body, middle, -55, 84, 32)
    body.text(middle - 12, -45, "2 + 3 = 5", 11, CREAM, room=52)
    body.line(f"M{middle - 36} -31h18m5 0h20M{middle + 20} -30l8-16l8 16z", CREAM, 1.1)
    for index, x in enumerate(x for x in site.across(22, 14) if abs(x - middle) > 58):
        with body.at(x, -44 + index % 2 * 6, turn=site.rng.uniform(-8, 8)):
            body.rect(-7.5, -8, 15, 16, WHITE)
            body.dot(-1, -2, 3.6, BRIGHTS[index % 8])
            body.line("M-5 5q3-3 5 0t5 0", BRIGHTS[(index + 3) % 8], 1.6)
    furnishings.bookcase(body, 34, 40, site.rng, rows=1)
    desk, (x, y) = site.standing_at(site.work[0][1] + 16), site.work[0]
    furniture.counter(desk, x, y + 16, 76, OAK, lighter(WOOD, 0.3))
    desk.line(f"M{x + 27} {y - 1}v-6", IRON, 2)
    desk.dot(x + 27, y - 12, 6.4, WATER, edge=True)
    desk.oval(x + 25.5, y - 13, 2.6, 3.6, GREEN)
    desk.dot(x - 27, y - 4, 3, RED, edge=True)
    for base in (site.aisle - 40, site.aisle):
        row = site.standing_at(base)
        for index, at in enumerate(site.across(50, 12)):
            if base == site.aisle or abs(at - middle) > 62:
                row.line(f"M{at - 12} {base - 10}v10m24 0v-10", IRON, 1.8)
                row.rect(at - 15, base - 19, 30, 11, lighter(WOOD, 0.4), radius=2)
                row.rect(at - 7, base - 17, 10, 6.4, WHITE if index % 2 else lighter(BRIGHTS[index % 8]))
    site.finish(0, gable="clock")


def library(site: Site) -> None:
    body, middle = site.body, site.width / 2
    site.room(mix(site.colour, CREAM, 0.5), "#c89c68", slab=(40, 9))
    for x in site.across(58, 10):
        furnishings.bookcase(body, x, min(56, site.width - 24), site.rng)
    body.line(
        "M30 6l8-60M42 6l8-60" + "".join(f"M{31 + rung * 1.3:.1f} {-rung * 10}h12" for rung in range(6)),
        lighter(WOOD),
        2,
    )
    furniture.rug(body, middle, 58, site.width * 0.62, site.depth - 68, "#8c4048")
    for x in (28, site.width - 28):
        furnishings.armchair(body, x, 84, "#4f8460")
    desks = _desks(site, OAK, lighter(WOOD, 0.2), 54)
    for x, y in site.work:
        desks.line(f"M{x + 19} {y - 1}v-9", YELLOW, 1.6)
        desks.shape(f"M{x + 12} {y - 9}q7-9 14 0z", "#3f9460", lit="#80e0a0")
        for book in range(3):
            desks.rect(x - 24 + book % 2, y - 4 - book * 3, 12, 3, site.rng.choice(SPINES))
    site.finish(0, gable="book")


def clinic(site: Site) -> None:
    body = site.body
    site.room("#eef4f0", "#c4dcd8", slab=(22, 15), light=TUBE)
    furnishings.panelling(body, site.width, lighter(TEAL, 0.45), 20)
    body.rect(20, -55, 24, 32, WHITE)
    for row in range(4):
        body.line(f"M{30 - row * 2} {-49 + row * 7}h{4 + row * 4}", INK, 4 - row * 0.9)
    body.rect(site.width / 2 - 22, -54, 44, 30, WHITE)
    for y in (-40, -26):
        furniture.jars(body, site.width / 2, y, *site.rng.sample(BRIGHTS, 4))
    emblem(body, "cross", site.width - 36, -42, 0.85)
    furniture.bed(body, site.width - 29, 100, 30, lighter(TEAL, 0.4))
    furniture.plant(body, 22, 76)
    _desks(site, lighter(TEAL, 0.15), WHITE)
    site.finish(0, gable="cross")


def court(site: Site) -> None:
    body, middle = site.body, site.width / 2
    site.room(mix(site.colour, CREAM, 0.6), "#e8e0d4", slab=(18, 13))
    furnishings.panelling(body, site.width, OAK, 28)
    emblem(body, "badge", middle, -44)
    for x in [x for x in site.across(46) if abs(x - middle) > 30]:
        fittings.picture(body, x, -52, site.rng.choice(SPINES))
    furniture.rug(body, middle, 46, 64, site.depth - 50, "#a8424a")
    _benches(site, 38, 80)
    _desks(site, OAK, "#3f7a58", 72)
    site.finish(1, gable="clock")


def police_station(site: Site) -> None:
    cells(site)
    site.finish(0, gable="badge")


def station(site: Site) -> None:
    body, middle = site.body, site.width / 2
    site.room(mix(site.colour, CREAM, 0.65), "#d4d0cc", slab=(28, 18), light=TUBE)
    body.shape(f"M{middle - 34} 0v-34a34 22 0 0 1 68 0V0z", lighter(site.style.terrain.zenith, 0.3))
    body.rect(middle - 34, -34, 68, 30, site.trim)
    for pane in range(3):
        body.rect(middle - 29 + pane * 21, -29, 16, 11, "#3a5674", edge=False, lit=YELLOW)
    body.rect(18, -WALL + 14, middle - 60, 24, INK)
    body.line("".join(f"M23 {-46 + row * 6}H{middle - 60}m5 0h7" for row in range(3)), ORANGE, 1.8, lit=ORANGE)
    body.rect(site.width - 44, -40, 24, 44, darker(STEEL, 0.2), radius=2)
    body.rect(site.width - 40, -35, 16, 12, "#a8e0f0", lit="#a8e0f0")
    body.rect(10, site.depth - 12, site.width - 20, 4, YELLOW, edge=False)
    _benches(site, 38, 78)
    site.finish(0, gable="clock")
