"""Mohalla's Python API: `Town` runs a town, `History` reads one, and `new_town` makes one."""

from engine.errors import TownError
from engine.state.meeting import Agenda
from mohalla.experiments.runner import run_experiment
from mohalla.history import History
from mohalla.making.premise import imagine_town
from mohalla.making.ready_made import new_town
from mohalla.plugins import load_plugin
from mohalla.town import Town

__all__ = ["Agenda", "History", "Town", "TownError", "imagine_town", "load_plugin", "new_town", "run_experiment"]
