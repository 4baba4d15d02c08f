"""India's places with a counter: the shop, the stall, the eatery and the salon."""

from viewer.art.buildings.site import EAVES, WALL, Site
from viewer.art.drawing.palette import (
    BLUE,
    BRIGHTS,
    CLAY,
    CREAM,
    GOLD,
    GREEN,
    INK,
    IRON,
    LAMPLIGHT,
    ORANGE,
    PINK,
    RED,
    STEEL,
    TEAL,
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


def long_counter(site: Site, colour: str, top: str = CREAM) -> tuple[Sketch, float, float, float]:
    """Draws one counter in front of all the staff. Returns its sketch, its two ends and the y of its top."""
    base, staff = site.work[0][1] + 17, [x for x, _ in site.work]
    left, right = min(staff) - 36, max(staff) + 36
    sketch = site.standing_at(base)
    furniture.counter(sketch, site.width / 2, base, right - left, colour, top)
    return sketch, left, right, base - COUNTER_TOP + 2


def _sachets(site: Site, x: float) -> None:
    for strip in range(3):
        colour = site.rng.choice(BRIGHTS)
        for packet in range(site.rng.randint(3, 5)):
            site.body.rect(x + strip * 8 - 12, -54 + packet * 7, 6.6, 7, colour)


def shop(site: Site) -> None:
    body, rng = site.body, site.rng
    site.room(mix(site.colour, CREAM, 0.5), "#e8d8b8")
    fittings.shelves(body, site.width / 2, site.width - 28, 4, rng)
    for index, grain in enumerate((CREAM, YELLOW, RED, GREEN, ORANGE, CLAY)):
        furniture.sack(body, site.width - 23 if index % 2 else 23, 26 + index // 2 * 21, grain)
    counter, left, right, top = long_counter(site, WOOD)
    furniture.jars(counter, site.width / 2, top, RED, YELLOW, PINK)
    counter.line(f"M{left + 12} {top}v-13M{left + 4} {top - 6}v-6h16v6", IRON, 1.2)
    for x in (left + 4, left + 20):
        counter.oval(x, top - 5, 5, 1.8, GOLD, edge=True)
    counter.rect(right - 18, top - 11, 14, 11, IRON)
    site.frame()
    site.sign("#f9d648", "#b02a24", beside="दुकान")
    fittings.awning(body, site.width, -WALL, RED)
    for storey in site.storeys(1):
        for x in site.across(60):
            fittings.window(body, x, storey + 16, rng)
    roof = site.terrace()
    fittings.water_tank(body, site.width - 30, roof)
    fittings.dish(body, 30, roof)


def stall(site: Site) -> None:
    body = site.body
    site.room("#8a5a3c", "#ecdcba", slab=(16, 9))
    body.line("".join(f"M{x:.0f} {-WALL}v{WALL - 2}" for x in site.across(14, 4)), darker(WOOD, 0.55), 0.9)
    body.rect(site.width / 2 - 22, -52, 44, 30, "#2f4a44")
    body.text(site.width / 2, -36, "चाय", 19, CREAM, room=36)
    _sachets(site, 32)
    _sachets(site, site.width - 30)
    for x in (site.width * 0.3, site.width * 0.7):
        body.line(f"M{x} {-WALL}v14", INK)
        body.dot(x, -WALL + 17, 3.6, LAMPLIGHT, edge=True, lit=WHITE)
    for x, colour in ((22, RED), (site.width - 22, BLUE)):
        furniture.stool(body, x, 44, colour)
        furniture.stool(body, x, 70, YELLOW)
    counter, left, right, top = long_counter(site, "#3f86c0", STEEL)
    furniture.kettle(counter, site.width / 2 - 8, top)
    furniture.jars(counter, left + 13, top, YELLOW, CLAY)
    furniture.jars(counter, right - 13, top, "#c98a4f", "#c98a4f")
    site.frame(darker(WOOD, 0.2))
    fittings.pitched_roof(
        body, site.width, EAVES + 8, max(40, site.plot + EAVES), darker(site.colour, 0.1), tiled=False
    )
    body.shape(f"M{site.width * 0.6} {EAVES - 31}h54l7 30q-30-6-58 0z", "#3f86c0")
    body.oval(site.width * 0.24, EAVES - 14, 12, 7, INK)
    body.oval(site.width * 0.24, EAVES - 15, 6, 3, darker(site.colour))
    site.sign(CREAM, "#a8321e", beside="चाय")


def eatery(site: Site) -> None:
    body, rng = site.body, site.rng
    site.room(mix(site.colour, CREAM, 0.45), "#b4c4ac", slab=(22, 14))
    furniture.television(body, 44, -52, rng)
    body.rect(site.width - 62, -54, 40, 34, "#2f4a44")
    body.line("".join(f"M{site.width - 57} {-47 + row * 7}h19m5 0h6" for row in range(4)), CREAM, 1.4)
    for x in site.across(20, 80):
        body.dot(x, -40, 7.5, STEEL, edge=True)
        body.dot(x, -40, 4.6, darker(STEEL, 0.1))
    for x, cloth in ((29, RED), (site.width - 29, TEAL)):
        furniture.table(body, x, 72, cloth)
    body.shape("M14 30q-4-28 8-32h10q12 4 8 32z", CLAY)
    body.oval(27, -1, 7, 2.6, ORANGE, edge=True, lit=ORANGE)
    counter, left, right, top = long_counter(site, "#b8402f", STEEL)
    for index, x in enumerate((left + 10, *(x + 38 for x, _ in sorted(site.work)[:-1]), right - 10)):
        furniture.pot(counter, x, top, (ORANGE, YELLOW, GREEN, "#7a3a24")[index % 4], GOLD if index % 2 else STEEL)
    site.frame()
    rise = max(62, site.plot + EAVES)
    body.rect(site.width - 70, EAVES - rise - 14, 16, 30, darker(CLAY, 0.2))
    for puff in range(3):
        body.oval(site.width - 60 + puff * 8, EAVES - rise - 22 - puff * 10, 6 + puff * 3, 5 + puff, WHITE, opacity=0.4)
    fittings.pitched_roof(body, site.width, EAVES + 2, rise, CLAY, tiled=True)
    site.sign("#b8281e", "#ffe680", beside="भोजन", neon=True)
    for index, (x, y) in enumerate(fittings.swags(4, site.width - 4, -WALL, 5, 13)):
        body.shape(f"M{x - 5:.1f} {y:.1f}h10l-5 10z", BRIGHTS[index % len(BRIGHTS)], edge=False)


def salon_floor(site: Site) -> None:
    body, rng = site.body, site.rng
    site.room(mix(site.colour, WHITE, 0.7), "#fbeef0", slab=(15, 11), light="#a87448")
    for x, y in site.work:
        body.rect(x - 19, -52, 38, 42, GOLD, radius=14)
        body.rect(x - 16, -49, 32, 36, "#cfeaf2", radius=12, lit="#b8d8e8")
        body.line(f"M{x - 8} -26l14-16M{x - 2} -24l8-9", WHITE, 1.6)
        chair = site.standing_at(y + 22)
        chair.shadow(x + 25, y + 22, 11, 3)
        chair.line(f"M{x + 25} {y + 10}v10m-7 1h14", darker(STEEL), 3)
        chair.rect(x + 16, y - 12, 18, 22, darker(site.colour, 0.3), radius=6)
        chair.rect(x + 12, y + 5, 26, 8, site.colour, radius=4)
    for y in (-38, -22):
        furniture.jars(body, site.width / 2, y, rng.choice(BRIGHTS), rng.choice(BRIGHTS), rng.choice(BRIGHTS))
        body.rect(site.width / 2 - 15, y, 30, 2, WHITE)
    furniture.plant(body, 22, 26)
    furniture.rug(body, site.width / 2, 58, site.width * 0.7, site.depth - 68, lighter(site.colour, 0.35))


def salon(site: Site) -> None:
    body, rng = site.body, site.rng
    salon_floor(site)
    site.frame()
    site.sign("#4a2456", "#ffc4e4", neon=True)
    fittings.awning(body, site.width, -WALL, site.colour)
    for top in site.storeys(1):
        for x in site.across(54):
            fittings.window(body, x, top + 14, rng, 26, 24)
            body.rect(x - 16, top + 40, 32, 6, WOOD)
            for bloom in range(6):
                body.dot(x - 13 + bloom * 5.2, top + 38 + bloom % 2, 3, (WHITE, GREEN, RED)[bloom % 3])
    fittings.laundry(body, site.width / 2, site.terrace(), 90, rng)
