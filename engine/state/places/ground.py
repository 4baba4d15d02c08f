"""The tile grid: what can be walked on, and the best way across it."""

import heapq
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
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
    def around(cls, tiles: Any) -> "Area":
        if not isinstance(tiles, list) or not tiles:
            raise ValueError("give two opposite corners, like [[2, 3], [8, 6]]")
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
        # Streets are so cheap that an estimate of the way left would prune nothing.
        self._least_cost = 0 if streets else OPEN_GROUND_COST
        self.walk = cache(self._cheapest)

    def door(self, building: Area) -> Tile:
        """The tile outside the middle of a wall. One on a street is preferred, and then one at the front."""
        x, y = (building.left + building.right) // 2, (building.top + building.bottom) // 2
        sides = [(x, building.bottom + 1), (x, building.top - 1), (building.left - 1, y), (building.right + 1, y)]
        return min(filter(self._inside, sides), key=self._cost)

    def _cheapest(self, start: Tile, end: Tile) -> list[Tile]:
        """A*, over tiles numbered column by column inside a border, which is several times quicker than pairs."""
        column, costs = self.height + 2, self._grid
        first, last = ((x + 1) * column + y + 1 for x, y in (start, end))
        last_x, last_y = divmod(last, column)
        came_from, best, frontier = {first: first}, {first: 0}, [(0, 0, first)]
        while (here := heapq.heappop(frontier)[2]) != last:
            for step in (here + column, here - column, here + 1, here - 1):
                if costs[step] and (spent := best[here] + costs[step]) < best.get(step, spent + 1):
                    best[step], came_from[step] = spent, here
                    left = self._least_cost and self._least_cost * (
                        abs(step // column - last_x) + abs(step % column - last_y)
                    )
                    heapq.heappush(frontier, (spent + left, left, step))
        path = [last]
        while path[-1] != first:
            path.append(came_from[path[-1]])
        return [(tile // column - 1, tile % column - 1) for tile in reversed(path)]

    @cached_property
    def _grid(self) -> list[int]:
        tiles = ((x, y) for x in range(-1, self.width + 1) for y in range(-1, self.height + 1))
        return [self._cost(tile) if self._inside(tile) else 0 for tile in tiles]

    def _cost(self, tile: Tile) -> int:
        return self._costs.get(tile, OPEN_GROUND_COST)

    def _inside(self, tile: Tile) -> bool:
        return 0 <= tile[0] < self.width and 0 <= tile[1] < self.height
