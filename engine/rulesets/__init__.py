"""The kinds of town that ship. Each is one folder, which registers itself when it is imported."""

from importlib import import_module
from pkgutil import iter_modules

from engine.errors import TownError, suggestion
from engine.rules.lives import interventions
from engine.rules.ruleset import RULESETS
from engine.state.town.blueprint import Blueprint
from engine.talk.floor import POLICIES

for _ruleset in iter_modules(__path__, f"{__name__}."):
    import_module(_ruleset.name)


def slips(town: Blueprint) -> list[str]:
    """A message for each thing in a town's files that its rules would pass over."""
    ruleset = RULESETS.get(town.config.ruleset)
    is_read = ruleset and isinstance(town.config.rules, ruleset.section)
    return [*interventions.slips(town), *(ruleset.slips(town) if ruleset and is_read else ())]


def vetted(town: Blueprint) -> Blueprint:
    """Checks the names in a town's files that only the rules know."""
    config = town.config
    for value, what, known in ((config.ruleset, "ruleset", RULESETS), (config.talk.floor, "floor policy", POLICIES)):
        if value not in known:
            raise TownError(
                f'world/town.toml: "{value}" is not a {what}. {suggestion(value, known)} '
                "If it comes from a plugin, load that with --plugin FILE.py."
            )
    RULESETS[config.ruleset].vet(town)
    return town
