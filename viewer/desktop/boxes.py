"""Rectangles on the screen, and finding room for one more. y grows downwards, as it does in the town."""

from collections.abc import Iterable
from typing import NamedTuple

CLEARANCE = 2


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.width, self.height)

    def kept_inside(self, outer: "Box") -> "Box":
        left = max(outer.left, min(self.left, outer.right - self.width))
        return Box(left, max(outer.top, min(self.top, outer.bottom - self.height)), self.width, self.height)

    def touches(self, others: Iterable["Box"]) -> bool:
        left, top, right, bottom = (
            self.left - CLEARANCE,
            self.top - CLEARANCE,
            self.right + CLEARANCE,
            self.bottom + CLEARANCE,
        )
        return any(x < right and y < bottom and x + width > left and y + height > top for x, y, width, height in others)


def around(x: float, y: float, width: float, height: float) -> Box:
    return Box(x - width / 2, y - height / 2, width, height)


def first_free(choices: Iterable[Box], taken: list[Box], better_left_clear: list[Box]) -> Box | None:
    """The first choice that overlaps nothing `taken`. It overlaps `better_left_clear` only if every choice does."""
    second_best = None
    for box in choices:
        if not box.touches(taken):
            if not box.touches(better_left_clear):
                return box
            second_best = second_best or box
    return second_best
