"""An everyday town: routines, needs, jobs and bills."""

from engine.rules.ruleset import register

# Importing a module is what adds its tools to the toolbox.
from engine.rulesets.neighbourhood import company, food, projects, work  # noqa: F401
from engine.rulesets.neighbourhood.ruleset import Neighbourhood

register("neighbourhood", Neighbourhood)
