"""An everyday town: routines, needs, jobs and bills."""

from engine.rules.ruleset import register

# Importing a module is what adds its tools to the toolbox.
from engine.rulesets.neighbourhood import company, food, rest, school, work
from engine.rulesets.neighbourhood.ruleset import Neighbourhood

__all__ = ["company", "food", "rest", "school", "work"]

register("neighbourhood", Neighbourhood)
