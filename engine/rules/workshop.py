"""An old name, kept for programs written against the first release. Use mohalla.rules."""

from engine.rules.moved import forward

forward(__name__, "engine.rulesets.workshop")
