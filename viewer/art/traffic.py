"""The timetable: autos and a taxi on each road that goes through, keeping left, the metro, and a cart."""

from random import Random

from viewer.art import rustic, vehicles
from viewer.art.gallery import Gallery
from viewer.art.ground import FOOTPATH
from viewer.art.land import VIADUCT_ROW, Land, in_pixels
from viewer.art.manifest import Mover
from viewer.art.sketch import TILE, Pool

CART_SPEED, ROAD_SPEED, METRO_SPEED = 26, 120, 260
RUN_UP, MOST_ROADS = 340, 8


def traffic(land: Land, gallery: Gallery) -> list[Mover]:
    bounds, lot = land.bounds, Random("traffic")

    def mover(frame: str, glow: str, y: float, sort_y: float, speed: float, rest: float, head_start: float) -> Mover:
        if speed < 0:
            frame, glow = gallery.mirror(frame), gallery.mirror(glow)
        period = round((bounds.width + 2 * RUN_UP) / abs(speed) + rest, 1)
        start = bounds.left - RUN_UP if speed > 0 else bounds.left + bounds.width + RUN_UP
        return Mover(
            frame=frame,
            lit=gallery.lit(frame),
            glow=glow,
            y=y,
            sort_y=sort_y,
            start_x=start,
            speed=speed,
            period=period,
            offset=round(head_start * period, 1),
        )

    movers = []
    auto, taxi = gallery.hang("auto", vehicles.auto()), gallery.hang("taxi", vehicles.taxi())
    headlamp = gallery.glow("headlamp", Pool(-10, -34, 140, 44, "#c8b070"), 12)
    roads = [street for street in land.streets if street.is_road and street.goes_through]
    for road in roads[:MOST_ROADS]:
        area = in_pixels(road.area)
        lane = (area.height - FOOTPATH) / 2
        for y, heading in ((area.top + FOOTPATH + lane - 3, 1), (area.top + area.height - 8, -1)):
            # A lane keeps one speed and one period, so that nothing in it ever overtakes.
            speed, first = heading * round(ROAD_SPEED * lot.uniform(0.85, 1.15)), lot.random()
            movers.append(mover(auto, headlamp, y, y, speed, 6, first))
            movers.append(mover(auto if heading > 0 else taxi, headlamp, y, y, speed, 6, first + 0.42))
    if land.is_rural and (lanes := [street for street in land.streets if street.goes_through]):
        cart, y = gallery.hang("bullock_cart", rustic.bullock_cart()), (lanes[-1].area.bottom + 1) * TILE - 6
        movers.append(mover(cart, gallery.aura(cart), y, y, CART_SPEED, 10, 0.4))
    if land.has_metro:
        base = (land.town.top + VIADUCT_ROW) * TILE
        train = gallery.hang("train", vehicles.train())
        movers.append(mover(train, gallery.aura(train), base - vehicles.DECK + 2, base + 1, METRO_SPEED, 9, 0.2))
    return movers
