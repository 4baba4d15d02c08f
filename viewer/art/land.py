"""What each tile is for: a street, a way that people walk, a place, or free to be planted."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.state.ground import Area, Tile
from engine.state.map import Place, TownMap
from viewer.art.manifest import Bounds
from viewer.art.sketch import TILE

MARGIN_ABOVE, MARGIN_BELOW, MARGIN_BESIDE = 10, 7, 6
NARROWEST_ROAD, MOST_HEADROOM = 3, 5
VIADUCT_ROW, HORIZON_ROW = -1, -4
"""Rows of the margin, counted from the top of the town."""


@dataclass(frozen=True)
class Street:
    area: Area
    """Carried on into the margin wherever it reaches the edge of the map."""
    level: bool
    is_road: bool
    """Wide enough for a footpath and two lanes. Anything narrower is a paved lane."""
    goes_through: bool


class Land:
    def __init__(self, town_map: TownMap) -> None:
        self.places, self.is_rural = town_map.locations, town_map.scenery == "country"
        areas = [*(place.tiles for place in self.places), *town_map.streets]
        lefts, tops, rights, bottoms = zip(*areas, strict=True)
        self.walks = list(_walks(town_map))
        self.walked = {tile for walk in self.walks for tile in walk}
        # A way round the back of the top row must stay clear of the viaduct's pillars.
        self.town = Area(min(lefts), min(*tops, *(y for _, y in self.walked)), max(rights), max(bottoms))
        left, top, right, bottom = self.town
        self.all = Area(left - MARGIN_BESIDE, top - MARGIN_ABOVE, right + MARGIN_BESIDE, bottom + MARGIN_BELOW)
        self.streets = [self._street(area) for area in town_map.streets]
        self.paved = {tile for street in self.streets for tile in street.area.each_tile()}
        self.built = {tile for place in self.places for tile in place.tiles.each_tile()}
        self.busy = self.paved | self.built | self.walked
        self.has_metro = any(place.kind.casefold() == "station" for place in self.places)
        self.horizon = (top + HORIZON_ROW) * TILE

    @property
    def bounds(self) -> Bounds:
        return in_pixels(self.all)

    def headroom(self, place: Place) -> int:
        """How many tiles a building may rise behind its plot without hiding anyone."""
        columns = range(place.tiles.left, place.tiles.right + 1)
        for rows in range(MOST_HEADROOM):
            if any((x, place.tiles.top - rows - 1) in self.busy for x in columns):
                return rows
        return MOST_HEADROOM

    def _street(self, area: Area) -> Street:
        left, top, right, bottom = area
        level = right - left >= bottom - top
        is_road = not self.is_rural and min(right - left, bottom - top) + 1 >= NARROWEST_ROAD
        if level:
            left = self.all.left if left == self.town.left else left
            right = self.all.right if right == self.town.right else right
        elif bottom == self.town.bottom:
            bottom = self.all.bottom
        return Street(Area(left, top, right, bottom), level, is_road, (left, right) == (self.all.left, self.all.right))


def in_pixels(area: Area) -> Bounds:
    across, down = area.right - area.left + 1, area.bottom - area.top + 1
    return Bounds(left=area.left * TILE, top=area.top * TILE, width=across * TILE, height=down * TILE)


def _walks(town_map: TownMap) -> Iterator[list[Tile]]:
    """Every path is made of walks between connected doors, and the way back may differ from the way there."""
    ground = town_map.ground
    for place in town_map.locations:
        door = ground.door(place.tiles)
        yield [door]
        for other in filter(None, map(town_map.find, place.connections)):
            yield ground.walk(door, ground.door(other.tiles))
            yield ground.walk(ground.door(other.tiles), door)
