"""Lives that change: effects, the moves that bring them about, and the ambitions behind those."""

# Importing a module is what adds its terms, effects or speech acts.
from engine.rules.lives import effects, spoken_moves, terms

__all__ = ["effects", "spoken_moves", "terms"]
