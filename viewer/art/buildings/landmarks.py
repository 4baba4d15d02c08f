"""The office tower, the gurdwara and the station."""

from viewer.art.buildings.site import EAVES, STOREY, TUBE, WALL, Site
from viewer.art.drawing.palette import (
    BLUE,
    BRIGHTS,
    CREAM,
    GOLD,
    GREEN,
    IRON,
    LAMPLIGHT,
    ORANGE,
    RED,
    STEEL,
    TUBELIGHT,
    WHITE,
    YELLOW,
    darker,
    lighter,
    mix,
)
from viewer.art.drawing.sketch import Sketch
from viewer.art.things import fittings, furniture, props

NAVY, MARBLE = "#1d2c4a", "#fdf8ee"


def office_floor(site: Site) -> None:
    body, rng = site.body, site.rng
    site.room("#e2ebf0", "#aebfd0", slab=(26, 17), light=TUBE)
    for index, x in enumerate(site.across(76)):
        body.rect(x - 24, -54, 48, 28, WHITE, radius=2)
        if index % 2:
            for note in range(6):
                body.rect(x - 19 + note % 3 * 14, -50 + note // 3 * 11, 9, 8, rng.choice(BRIGHTS), edge=False)
        else:
            body.line(f"M{x - 18} -33l9-9l8 5l9-11l10 {rng.choice((-2, 15))}", rng.choice((RED, GREEN)), 1.8)
    for x in (22, site.width - 22):
        furniture.plant(body, x, 74)
    furniture.rug(body, site.width / 2, 62, site.width * 0.6, site.depth - 74, darker(site.colour, 0.1))
    desks = site.standing_at(site.work[0][1] + 16)
    for x, y in site.work:
        furniture.counter(desks, x, y + 16, 56, "#8794ac", WHITE)
        desks.rect(x - 10, y - 13, 20, 13, STEEL, radius=2)
        desks.dot(x, y - 6.5, 2, WHITE, lit=TUBELIGHT)
        desks.rect(x + 18, y - 7, 5, 6, rng.choice(BRIGHTS))


def office(site: Site) -> None:
    body, rng = site.body, site.rng
    office_floor(site)
    site.frame()
    site.sign(NAVY, "#8ff0ff", neon=True)
    panes = site.across(24, 8)
    for storey, top in enumerate(site.storeys(4)):
        for row in (0, 1):
            for x in panes:
                sky = mix(darker(site.colour, 0.1), "#cdeef4", min(1, (storey * 2 - row + 2) / 11 + rng.random() * 0.2))
                lit = rng.choice((TUBELIGHT, LAMPLIGHT)) if rng.random() < 0.35 else None
                body.rect(x - 11, top + 3 + row * 24, 22, 22, sky, edge=False, lit=lit)
    for start, wide in ((0.08, 0.16), (0.3, 0.05)):
        gleam = f"M{site.width * start} {EAVES}L{site.width * (start + 0.5)} {site.top}h{site.width * wide}"
        body.shape(f"{gleam}L{site.width * (start + wide)} {EAVES}z", WHITE, edge=False, opacity=0.16)
    roof = site.terrace()
    for x in (30, 56, 82):
        fittings.air_conditioner(body, x, roof - 14)
    body.line(f"M{site.width - 40} {roof}v-44m-6 14h12m-15 10h18", IRON, 1.6)
    body.dot(site.width - 40, roof - 46, 2.6, RED, lit=RED)


def _dome(sketch: Sketch, x: float, base: float, scale: float) -> None:
    with sketch.at(x, base, scale):
        sketch.rect(-27, -16, 54, 16, MARBLE, lit="#8a7a58")
        for arch in (-17, 0, 17):
            sketch.shape(f"M{arch - 5} 0v-7q5-9 10 0v7z", darker(GOLD, 0.4), edge=False, lit=LAMPLIGHT)
        sketch.line("M0-70v-13", darker(GOLD, 0.15), 2.4)
        sketch.dot(0, -76, 3.2, GOLD, edge=True)
        sketch.shape("M-24-19C-46-44-14-58 0-71C14-58 46-44 24-19z", GOLD, lit="#d8a030")
        sketch.line("M-14-19C-28-42-8-58 0-70C8-58 28-42 14-19M0-19v-50", darker(GOLD, 0.22), 1.1)
        sketch.line("M-22-31q-4-10 7-21", WHITE, 2.4, opacity=0.6)
        sketch.rect(-31, -21, 62, 5, MARBLE, radius=2)


def gurdwara(site: Site) -> None:
    body, middle = site.body, site.width / 2
    site.room(mix(site.colour, WHITE, 0.4), MARBLE, slab=(18, 13))
    for x in site.across(44):
        body.shape(f"M{x - 16} -2v-30q0-10 8-13q6-2 8-8q2 6 8 8q8 3 8 13v30z", GOLD)
        body.shape(f"M{x - 13} -2v-29q0-9 7-12q4-1 6-6q2 5 6 6q7 3 7 12v29z", "#3f62a8", edge=False, lit="#a87a30")
    furniture.rug(body, middle, 14, 44, site.depth - 18, "#b5384a")
    for side in (-1, 1):
        for row in range(58, int(site.depth) - 24, 34):
            furniture.rug(body, middle + side * (site.width / 4 + 6), row, site.width / 2 - 52, 22, "#e8a04a")
        furniture.pot(body, middle + side * (middle - 24), 30, YELLOW, GOLD)
    site.frame()
    for top in site.storeys(0):
        for x in site.across(56):
            fittings.shutters(body, x, top + 13, site.rng, GOLD)
    site.sign("#27418a", "#ffe08a", neon=True)
    fittings.garland(body, 6, site.width - 6, -WALL + 1)
    roof = site.terrace()
    _dome(body, middle, roof + 4, min(1.25, max(0.6, (site.sky + site.top + 16) / 84)))
    for x in (22, site.width - 22):
        _dome(body, x, roof + 4, 0.56)
    flag = site.standing_at(site.depth - 2)
    flag.rect(site.width - 12, site.depth - 14, 16, 14, MARBLE)
    flag.limb(f"M{site.width - 4} {site.depth - 14}v-148", ORANGE, 2.6)
    flag.shape(f"M{site.width - 2} {site.depth - 160}q16 10 36 15q-18 2-36 13z", ORANGE)
    flag.dot(site.width + 9, site.depth - 145, 3.6, "#27418a")


def station(site: Site) -> None:
    body, middle = site.body, site.width / 2
    site.room("#dfe3ea", "#c4c6d2", slab=(28, 18), light=TUBE)
    body.rect(middle - 30, -56, 60, 58, darker(STEEL, 0.55))
    for step in range(8):
        body.rect(middle - 24, -6 - step * 7, 48, 6, darker(STEEL, step * 0.07), edge=False)
    body.line(f"M{middle - 27} 2v-56M{middle + 27} 2v-56M{middle} 2v-56", YELLOW, 2)
    body.rect(18, -52, middle - 56, 28, WHITE)
    body.line(f"M24-32h{(middle - 68) / 2}l10-12H{middle - 44}", YELLOW, 2.4)
    body.line(f"M24-44h10l10 12H{middle - 44}", BLUE, 2.4)
    body.rect(middle + 38, -52, middle - 56, 22, NAVY)
    body.line(
        f"M{middle + 44} -45H{site.width - 40}m6 0h8M{middle + 44} -37H{site.width - 48}m14 0h8",
        ORANGE,
        2.4,
        lit=ORANGE,
    )
    body.rect(10, site.depth - 12, site.width - 20, 5, YELLOW, edge=False)
    for x in (38, site.width - 38):
        with body.at(x, 78, 0.9):
            props.bench(body)
    body.oval(middle, site.depth * 0.62, 40, 20, lighter(site.colour, 0.5))
    body.oval(middle, site.depth * 0.62, 30, 14, site.colour)
    gates = site.standing_at(site.work[0][1] + 18)
    for x in [x + side * 26 for x, _ in site.work for side in (-1, 1)]:
        gates.rect(x - 5, 14, 10, 24, STEEL, radius=3)
        gates.dot(x, 19, 2.2, GREEN, lit=GREEN)
    site.frame()
    site.sign("#1f4fa0", WHITE, beside="मेट्रो", neon=True)
    for top in site.storeys(0):
        body.rect(10, top + 10, site.width - 20, STOREY - 22, "#9fd0e0", lit="#7aa0b8")
    top, rise = site.top, min(76, max(30, site.sky + site.top - 8))
    vault = f"M-8 {top}C10 {top - rise * 1.3} {site.width - 10} {top - rise * 1.3} {site.width + 8} {top}z"
    body.shape(vault, lighter(site.colour, 0.55))
    glazing = f"M16 {top}C34 {top - rise} {site.width - 34} {top - rise} {site.width - 16} {top}z"
    body.shape(glazing, "#8cc6dc", lit="#6a94b0")
    for share in (-0.8, -0.55, -0.28, 0.28, 0.55, 0.8):
        reach = (middle - 16) * share
        body.line(
            f"M{middle + reach / 2} {top}L{middle + reach} {top - rise * 0.75 * (1 - share**2) ** 0.72}", CREAM, 2
        )
    body.rect(-10, top - 4, site.width + 20, 6, RED, radius=2)
    body.dot(middle, top - rise * 0.42, 17, RED, edge=True, lit=RED)
    body.dot(middle, top - rise * 0.42, 12, WHITE, lit=WHITE)
    body.text(middle, top - rise * 0.42, "M", 18, NAVY, room=20)
