"""A building for each kind of place."""

from collections.abc import Callable

from engine.state.map import Place
from viewer.art.buildings import country, fields, homes, landmarks, park, shops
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
    "granary": country.granary,
    "clinic": country.clinic,
    "court": country.court,
    "jail": country.jail,
    "ruin": country.ruin,
}
OPEN_AIR: dict[str, Callable[[Site], None]] = {"farm": fields.farm, "well": fields.well, "graveyard": fields.graveyard}


def build(place: Place, headroom: int, turn: int, *, rural: bool = False) -> Site:
    site = Site(place, headroom, turn)
    kind, kinds = place.kind.casefold(), KINDS | ({"home": country.cottage} if rural else {})
    draw = OPEN_AIR.get(kind, park.park) if is_open_air(place) else kinds.get(kind, homes.hall)
    draw(site)
    return site
