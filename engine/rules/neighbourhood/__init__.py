"""An everyday town: routines, needs, jobs and bills."""

# Importing a module is what adds its tools to the toolbox.
from engine.rules.neighbourhood import company, food, rest, work

__all__ = ["company", "food", "rest", "work"]
