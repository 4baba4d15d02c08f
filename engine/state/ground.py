"""The tile grid: what can be walked on, and the best way across it."""

import heapq
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

Tile = tuple[int, int]
MAX_COORDINATE = 255
# Walls and water are dear, not forbidden, so that a place hemmed in by them can still be reached.
STREET_COST, OPEN_GROUND_COST, WATER_COST, WALL_COST = 1, 6, 60, 200


class Area(NamedTuple):
    """A rectangle of tiles, edges included. y grows downwards."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, tiles: Sequence[Any]) -> "Area":
        for tile in tiles:
            is_pair = isinstance(tile, list) and len(tile) == 2
            if not is_pair or not all(type(number) is int and 0 <= number <= MAX_COORDINATE for number in tile):
                raise ValueError(
                    f"{tile!r} is not a tile. Give two opposite corners, like [[2, 3], [8, 6]], "
                    f"in whole numbers from 0 to {MAX_COORDINATE}"
                )
        xs, ys = zip(*tiles, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    def overlaps(self, other: "Area") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom

    def each_tile(self) -> Iterator[Tile]:
        return ((x, y) for y in range(self.top, self.bottom + 1) for x in range(self.left, self.right + 1))


class Ground:
    def __init__(self, buildings: Sequence[Area], streets: Sequence[Area], water: Sequence[Area] = ()) -> None:
        self.width = max(area.right for area in (*buildings, *streets)) + 1
        self.height = max(area.bottom for area in (*buildings, *streets)) + 2
        self._costs = {tile: WATER_COST for area in water for tile in area.each_tile()}
        self._costs |= {tile: STREET_COST for street in streets for tile in street.each_tile()}
        self._costs |= {tile: WALL_COST for building in buildings for tile in building.each_tile()}
        self._walks: dict[tuple[Tile, Tile], list[Tile]] = {}

    def door(self, building: Area) -> Tile:
        """The tile outside the middle of a wall: on a street if one passes, and at the front for choice."""
        x, y = (building.left + building.right) // 2, (building.top + building.bottom) // 2
        sides = [(x, building.bottom + 1), (x, building.top - 1), (building.left - 1, y), (building.right + 1, y)]
        return min(filter(self._inside, sides), key=self._cost)

    def walk(self, start: Tile, end: Tile) -> list[Tile]:
        if (start, end) not in self._walks:
            self._walks[start, end] = self._cheapest(start, end)
        return self._walks[start, end]

    def _cheapest(self, start: Tile, end: Tile) -> list[Tile]:
        came_from: dict[Tile, Tile] = {}
        frontier = [(0, start, start)]
        while end not in came_from:
            spent, here, before = heapq.heappop(frontier)
            if here in came_from:
                continue
            came_from[here] = before
            x, y = here
            for step in filter(self._inside, ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))):
                heapq.heappush(frontier, (spent + self._cost(step), step, here))
        path = [end]
        while path[-1] != start:
            path.append(came_from[path[-1]])
        return path[::-1]

    def _cost(self, tile: Tile) -> int:
        return self._costs.get(tile, OPEN_GROUND_COST)

    def _inside(self, tile: Tile) -> bool:
        return 0 <= tile[0] < self.width and 0 <= tile[1] < self.height
