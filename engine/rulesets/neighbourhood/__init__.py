"""An everyday town: routines, needs, jobs and bills."""

from engine.rules import register

# Importing a module is what adds its tools to the toolbox.
from engine.rulesets.neighbourhood import company, food, rest, work
from engine.rulesets.neighbourhood.ruleset import Neighbourhood

__all__ = ["company", "food", "rest", "work"]

register("neighbourhood", Neighbourhood)
