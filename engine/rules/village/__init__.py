"""A race to a hundred coins, in turns, in which villagers can die."""

# Importing a module is what adds its moves and lines to the toolboxes.
from engine.rules.village import crime, dealing, haggle, labour, petitions

__all__ = ["crime", "dealing", "haggle", "labour", "petitions"]
