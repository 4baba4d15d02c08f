"""A few colleagues in group chats, with one question to answer: a bench for studying who gets the floor."""

from engine.rules.ruleset import register
from engine.rulesets.workshop.ruleset import Workshop

register("workshop", Workshop)
