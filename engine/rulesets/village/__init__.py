"""A race to a hundred coins, in turns, in which villagers can die."""

from engine.rules.ruleset import register

# Importing a module is what adds its moves and lines to the toolboxes.
from engine.rulesets.village import crime, haggle  # noqa: F401
from engine.rulesets.village.ruleset import Village

register("village", Village)
