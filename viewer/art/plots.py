"""Each place as it is drawn: with the name of a building for its kind."""

from collections.abc import Iterator
from functools import lru_cache

from engine.state.places.map import Place
from engine.state.places.place_kinds import KINDS, kind_called
from engine.state.town.blueprint import Blueprint

UNTHEMED = {
    "home", "shop", "stall", "eatery", "salon", "office", "gurdwara", "station", "granary", "clinic", "court", "jail",
    "ruin", "park", "farm", "well", "graveyard", "hall", "hangout",
}  # fmt: skip
"""All that a town with no theme has buildings for. Any other kind is a hall there."""


@lru_cache(maxsize=8)
def plots(town: Blueprint) -> dict[str, Place]:
    return {place.id: place.model_copy(update={"kind": _building(town, place)}) for place in town.map.locations}


def stand_ins(town: Blueprint) -> Iterator[tuple[Place, str]]:
    """The places whose kind has no building, each with the kind that it is drawn as."""
    for place in town.map.locations:
        is_known = place.known_kind if town.is_themed else place.kind.casefold() in UNTHEMED
        if "kind" in place.model_fields_set and not is_known:
            drawn = plots(town)[place.id].kind
            yield place, "park" if place.outdoors and not town.is_themed else drawn


def _building(town: Blueprint, place: Place) -> str:
    if not town.is_themed:
        return place.kind.casefold() if place.kind.casefold() in UNTHEMED else "hall"
    stated = place.known_kind if place.kind != Place.model_fields["kind"].default else None
    named = None if place.rent else kind_called(place.name)
    kind = stated or (named.name if named and named.open_air == place.outdoors else _by_use(place))
    return "square" if place.outdoors and not KINDS[kind].open_air else kind


def _by_use(place: Place) -> str:
    signs = {"home": place.rent, "eatery": place.meal, "shop": place.sells, "workshop": place.odd_job}
    return next((kind for kind, is_so in signs.items() if is_so), "hall")
