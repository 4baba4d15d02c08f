"""A building for each kind of place."""

from collections.abc import Callable

from engine.state.map import Place
from viewer.art.buildings import homes, landmarks, park, shops
from viewer.art.buildings.site import Site
from viewer.art.floorplan import is_open_air

KINDS: dict[str, Callable[[Site], None]] = {
    "home": homes.home,
    "shop": shops.shop,
    "stall": shops.stall,
    "eatery": shops.eatery,
    "salon": shops.salon,
    "office": landmarks.office,
    "gurdwara": landmarks.gurdwara,
    "station": landmarks.station,
}


def build(place: Place, headroom: int, turn: int) -> Site:
    site = Site(place, headroom, turn)
    draw = park.park if is_open_air(place) else KINDS.get(place.kind.casefold(), homes.hall)
    draw(site)
    return site
