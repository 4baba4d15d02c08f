"""An index over one of the world's tables, so that a crowd's lookups do not each read all of it."""

from collections.abc import Hashable
from itertools import takewhile
from typing import TypeVar

Row = TypeVar("Row")


class Grouping:
    """Finds rows by the value of one `field`, which must never change. The table's ids must only rise."""

    def __init__(self, field: str) -> None:
        self._field = field
        self._ids: dict[Hashable, list[int]] = {}
        self._newest, self._filed = -1, 0

    def rows(self, table: dict[int, Row], group: Hashable) -> list[Row]:
        if next(reversed(table), -1) > self._newest:
            self._file_new(table)
        return [table[row] for row in self._ids.get(group, ()) if row in table]

    def _file_new(self, table: dict[int, Row]) -> None:
        # Starting again drops the ids of rows that have gone.
        if self._filed > 2 * len(table):
            self._ids, self._newest, self._filed = {}, -1, 0
        new = list(takewhile(lambda row: row > self._newest, reversed(table)))
        for row in reversed(new):
            self._ids.setdefault(getattr(table[row], self._field), []).append(row)
        self._newest, self._filed = max(new), self._filed + len(new)
