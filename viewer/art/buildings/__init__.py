"""A building for each kind of place. Some kinds have an Indian design, and the rest follow the town's theme."""

from collections.abc import Callable

from engine.state.places.map import Place
from viewer.art.buildings import (
    civic,
    country,
    dwellings,
    fields,
    homes,
    inns,
    landmarks,
    outdoors,
    park,
    shops,
    trades,
    worship,
)
from viewer.art.buildings.site import Site
from viewer.art.drawing.style import Style
from viewer.art.floorplan import is_open_air
from viewer.art.themes.india import GURGAON

Builders = dict[str, Callable[[Site], None]]

KINDS: Builders = {
    "home": dwellings.flats,
    "cottage": dwellings.cottage,
    "shop": trades.shop,
    "stall": trades.stall,
    "bakery": trades.bakery,
    "salon": trades.salon,
    "workshop": trades.workshop,
    "granary": trades.barn,
    "cafe": inns.cafe,
    "eatery": inns.eatery,
    "pub": inns.pub,
    "office": civic.office,
    "school": civic.school,
    "library": civic.library,
    "clinic": civic.clinic,
    "court": civic.court,
    "jail": civic.police_station,
    "station": civic.station,
    "church": worship.church,
    "mosque": worship.mosque,
    "synagogue": worship.synagogue,
    "mandir": worship.mandir,
    "temple": worship.temple,
    "gurdwara": landmarks.gurdwara,
    "ruin": dwellings.ruin,
    "lighthouse": dwellings.lighthouse,
}
INDIAN: Builders = {
    "home": homes.home,
    "cottage": country.cottage,
    "shop": shops.shop,
    "stall": shops.stall,
    "eatery": shops.eatery,
    "salon": shops.salon,
    "office": landmarks.office,
    "station": landmarks.station,
    "granary": country.granary,
    "clinic": country.clinic,
    "court": country.court,
    "jail": country.jail,
    "ruin": country.ruin,
}
OPEN_AIR: Builders = {
    "farm": fields.farm,
    "well": fields.well,
    "graveyard": fields.graveyard,
    "harbour": outdoors.harbour,
    "beach": outdoors.beach,
    "pond": outdoors.pond,
    "square": outdoors.square,
}


def build(place: Place, headroom: int, turn: int, style: Style = GURGAON, *, on_shore: bool = False) -> Site:
    """Draws the building for a place, which must come from `plots.plots`."""
    site = Site(place, headroom, turn, style, on_shore=on_shore)
    if is_open_air(place):
        draw = OPEN_AIR.get(place.kind, park.park)
    elif style.is_indian:
        kind = "cottage" if place.kind == "home" and style.is_rural else place.kind
        draw = (KINDS | INDIAN).get(kind, homes.hall)
    else:
        draw = KINDS.get(place.kind, civic.hall)
    draw(site)
    return site
