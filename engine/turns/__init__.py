"""The kinds of turn that any town has. Importing one is what lets a summons call for it."""

from engine.turns import act, night, speak

__all__ = ["act", "night", "speak"]
