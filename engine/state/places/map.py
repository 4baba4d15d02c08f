"""The places of a town, and the way from one to another."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ModelWrapValidatorHandler, PrivateAttr, ValidationInfo, model_validator

from engine.errors import suggestion
from engine.state.basics.clock import MINUTES_A_DAY, TimeOfDay, within
from engine.state.basics.fields import Coins, Colour, Name, Names, Section, ShortText, folded
from engine.state.places.ground import MAX_COORDINATE, Area, Ground, Tile
from engine.state.places.layout import completed
from engine.state.places.place_kinds import Purpose, kind_called

MAX_PLACES = 200
_LIMITS = {"locations": (MAX_PLACES, "places"), "streets": (1000, "streets"), "water": (200, "stretches of water")}
MOST_LAYERS = 4
"""How many times over streets and water may cover the largest map. Each of their tiles takes time to load."""
Tiles = Annotated[Area, BeforeValidator(Area.around)]


def _with_id(raw: Any) -> Any:
    if isinstance(raw, dict) and "id" not in raw:
        return {"id": re.sub(r"\s+", "-", str(raw.get("name", "place")).strip().casefold()), **raw}
    return raw


def _listed(locations: Any) -> Any:
    """Places may be keyed by id, or be only names, or names with their kinds."""
    if isinstance(locations, dict):
        locations = [
            {"id": key, "name": key, **place} if isinstance(place, dict) else {"name": key, "kind": place}
            for key, place in locations.items()
        ]
    if not isinstance(locations, list | tuple):
        return locations
    return [_with_id({"name": place} if isinstance(place, str) else place) for place in locations]


def _with_stand_ins(entries: Any) -> Any:
    """Fills in the optional keys of an invalid map, so that they are not reported as missing too."""
    stand_ins = {"tiles": [[0, 0]], "color": "#000000", "connections": []}
    return [stand_ins | e if isinstance(e, dict) else e for e in entries] if isinstance(entries, list) else entries


class Meal(Section):
    dishes: Annotated[Names, Field(min_length=1)]
    price: Coins = 0
    fills: Annotated[float, Field(gt=0, le=100)] = 60


class Place(Section):
    id: Name
    name: Name
    tiles: Tiles
    color: Colour
    connections: Names
    kind: Name = "hangout"
    hours: tuple[TimeOfDay, TimeOfDay] = (0, MINUTES_A_DAY)
    outdoors: bool = False
    meal: Meal | None = None
    sells: Names = ()
    pastime: ShortText | None = None
    odd_job: ShortText | None = None
    rent: Coins = 0
    landlord: Name | None = None
    owner: Name | None = None
    beds: Annotated[int, Field(ge=0, le=10_000)] | None = None
    posts: Annotated[int, Field(ge=0, le=10_000)] | None = None
    """How many people it can employ, besides its owners."""
    wage: Coins | None = None
    earns: Annotated[float, Field(ge=0, le=10)] = 1.15
    """What an employee's work brings the owner, for each coin of their wage."""
    price: Coins | None = None

    @property
    def known_kind(self) -> str | None:
        """A name from `place_kinds.KINDS`: "church" for a kirk, and "pub" for an inn."""
        return kind.name if (kind := kind_called(self.kind)) else None

    @property
    def purpose(self) -> Purpose:
        return kind.purpose if (kind := kind_called(self.kind)) else "other"

    def open_at(self, minute: int) -> bool:
        return within(minute, *self.hours)


class TownMap(Section):
    locations: Annotated[tuple[Place, ...], Field(min_length=1)]
    streets: tuple[Tiles, ...] = ()
    water: tuple[Tiles, ...] = ()
    scenery: Literal["city", "country", "coast"] = "city"
    _laid_out: frozenset[str] = PrivateAttr(frozenset())

    @model_validator(mode="wrap")
    @classmethod
    def _completed(cls, raw: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(raw, dict) or "locations" not in raw:
            return validate(raw)
        for key, (most, what) in _LIMITS.items():
            if isinstance(items := raw.get(key), list | tuple | dict) and len(items) > most:
                raise ValueError(f"it has {len(items)} {what}, and the limit is {most}. Remove some")
        raw = raw | {"locations": (entries := _listed(raw["locations"]))}
        try:
            streets, water = ([Area.around(tiles) for tiles in raw.get(key, ())] for key in ("streets", "water"))
            plots = [Area.around(entry["tiles"]) for entry in entries if "tiles" in entry]
            is_sound = all(isinstance(entry, dict) for entry in entries)
        except (TypeError, ValueError):
            is_sound = False
        if not is_sound:
            return validate(raw | {"locations": _with_stand_ins(entries)})
        tiles = sum((area.right - area.left + 1) * (area.bottom - area.top + 1) for area in (*streets, *water))
        if (layers := tiles // (MAX_COORDINATE + 1) ** 2) > MOST_LAYERS:
            raise ValueError(f"its streets and water cover the whole map {layers} times over. Remove the repeats")
        whole, streets = completed(entries, plots + water, streets)
        corners = [[[area.left, area.top], [area.right, area.bottom]] for area in streets]
        town_map = validate(raw | {"locations": whole, "streets": corners})
        pairs = zip(town_map.locations, entries, strict=True)
        town_map._laid_out = frozenset(place.id for place, entry in pairs if "tiles" not in entry)
        return town_map

    def with_places(self, places: tuple[Place, ...]) -> Self:
        """A copy of the map with changed places, which must keep their ids and tiles."""
        other = self.model_construct(locations=places, streets=self.streets, water=self.water, scenery=self.scenery)
        other._laid_out = self._laid_out
        return other

    @property
    def laid_out(self) -> frozenset[str]:
        """The ids of the places that were given no tiles."""
        return self._laid_out

    @model_validator(mode="after")
    def _hangs_together(self, info: ValidationInfo) -> Self:
        if not (info.context or {}).get("lenient") and (faults := list(self._faults())):
            raise ValueError("\n".join(faults))
        return self

    def _faults(self) -> Iterator[str]:
        for index, place in enumerate(self.locations):
            for earlier in self.locations[:index]:
                if place.id.casefold() == earlier.id.casefold() or place.name.casefold() == earlier.name.casefold():
                    yield f'"{place.name}" has the id or name of an earlier place. Give it its own'
                elif place.tiles.overlaps(earlier.tiles):
                    yield f'"{place.name}" lies on top of "{earlier.name}". Move its tiles'
            for other in place.connections:
                if self.find(other) is None:
                    fix = suggestion(other, self.places)
                    yield f'"{place.name}" connects to "{other}", which is not a place. {fix}'
        reached: dict[str, dict[str, str]] = {}
        for start in self.places:
            reached |= {} if start in reached else dict.fromkeys(found := self._search(start), found)
        hub = max(self.places, key=lambda place: len(reached[place]))
        for place in self.places.values():
            island = [self.places[other] for other in reached[place.id]]
            # A misspelt connection has been named already.
            is_well_spelt = all(self.find(other) for one in island for other in one.connections)
            if island[0] is place and hub not in reached[place.id] and is_well_spelt:
                fix = f'Add "{hub}" to its connections'
                yield f'"{place.name}" cannot be reached: nothing connects it to the rest. {fix}'

    @cached_property
    def places(self) -> dict[str, Place]:
        return {place.id: place for place in self.locations}

    @cached_property
    def ground(self) -> Ground:
        return Ground([place.tiles for place in self.locations], self.streets, self.water)

    def find(self, id_or_name: str) -> Place | None:
        return self._called.get(folded(id_or_name))

    @cached_property
    def _called(self) -> dict[str, Place]:
        return {folded(name): place for place in reversed(self.locations) for name in (place.name, place.id)}

    def route(self, origin: str, destination: str) -> list[str]:
        """The places passed on the way, both ends included: a breadth-first search of the connections."""
        next_step, route = self._next_steps_to(destination), [origin]
        while route[-1] != destination:
            route.append(next_step[route[-1]])
        return route

    def path(self, origin: str, destination: str) -> tuple[Tile, ...]:
        """The tiles that are walked from one place to another, door to door."""
        doors = [self._doors[place] for place in self.route(origin, destination)]
        path = dict.fromkeys(doors[:1])
        for start, end in pairwise(doors):
            for tile in self.ground.walk(start, end)[1:]:
                # Passing a door needs no step up to it and back.
                while tile in path:
                    path.popitem()
                path[tile] = None
        return tuple(path)

    @cached_property
    def distance(self) -> Callable[[str, str], int]:
        """`distance(origin, destination)` is the number of tiles on the path between them."""
        return cache(lambda origin, destination: len(self.path(origin, destination)))

    @cached_property
    def _doors(self) -> dict[str, Tile]:
        return {place.id: self.ground.door(place.tiles) for place in self.locations}

    @cached_property
    def _next_steps_to(self) -> Callable[[str], dict[str, str]]:
        return cache(self._search)

    @cached_property
    def _neighbours(self) -> dict[str, list[str]]:
        neighbours: dict[str, list[str]] = {place: [] for place in self.places}
        for place in self.locations:
            for other in filter(None, map(self.find, place.connections)):
                neighbours[place.id].append(other.id)
                neighbours[other.id].append(place.id)
        return neighbours

    def _search(self, start: str) -> dict[str, str]:
        came_from, frontier = {start: start}, deque([start])
        while frontier:
            here = frontier.popleft()
            for neighbour in self._neighbours[here]:
                if neighbour not in came_from:
                    came_from[neighbour] = here
                    frontier.append(neighbour)
        return came_from
