"""Life among others, for any ruleset: speech acts, ties, gossip, promises and money."""

# Importing a module is what adds its speech acts to the toolbox.
from engine.rules.society import gifts, gossip, loans, plans, quarrels, smalltalk, trade

__all__ = ["gifts", "gossip", "loans", "plans", "quarrels", "smalltalk", "trade"]
