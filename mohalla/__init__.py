"""Mohalla's Python API: `Town` runs a town, `History` reads one, and `new_town` makes one."""

from engine.errors import TownError
from mohalla.history import History
from mohalla.locations import new_town
from mohalla.town import Town

__all__ = ["History", "Town", "TownError", "new_town"]
