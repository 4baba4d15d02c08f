"""Decides which kind of building each place is drawn as."""

from collections.abc import Iterator
from functools import lru_cache

from engine.state.places.map import Place
from engine.state.places.place_kinds import KINDS, kind_called
from engine.state.town.blueprint import Blueprint


@lru_cache(maxsize=8)
def plots(town: Blueprint) -> dict[str, Place]:
    return {place.id: place.model_copy(update={"kind": _building(place)}) for place in town.map.locations}


def stand_ins(town: Blueprint) -> Iterator[tuple[Place, str]]:
    """The places whose kind has no building, each with the kind that it is drawn as."""
    for place in town.map.locations:
        if "kind" in place.model_fields_set and not place.known_kind:
            yield place, plots(town)[place.id].kind


def _building(place: Place) -> str:
    stated = place.known_kind if place.kind != Place.model_fields["kind"].default else None
    named = None if place.rent else kind_called(place.name)
    kind = stated or (named.name if named and named.open_air == place.outdoors else _by_use(place))
    return "square" if place.outdoors and not KINDS[kind].open_air else kind


def _by_use(place: Place) -> str:
    signs = {"home": place.rent, "eatery": place.meal, "shop": place.sells, "workshop": place.odd_job}
    return next((kind for kind, is_so in signs.items() if is_so), "hall")
