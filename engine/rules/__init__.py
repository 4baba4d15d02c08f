"""What residents may do and what comes of it. Pure: no I/O, no clock and no chance but the tick's."""

from engine.errors import TownError, suggestion
from engine.rules.neighbourhood.ruleset import Neighbourhood
from engine.rules.ruleset import Ruleset
from engine.rules.village.ruleset import Village
from engine.rules.workshop.ruleset import Workshop
from engine.state.blueprint import Blueprint
from engine.state.config import RULESET_SECTIONS
from engine.talk.floor import POLICIES

RULESETS: dict[str, type[Ruleset]] = {}


def register(name: str, ruleset: type[Ruleset]) -> None:
    """Makes a ruleset one that town.toml can name."""
    RULESETS[name], RULESET_SECTIONS[name] = ruleset, ruleset.section


register("neighbourhood", Neighbourhood)
register("village", Village)
register("workshop", Workshop)


def vetted(town: Blueprint) -> Blueprint:
    """Checks the names in a town's files that only the rules know."""
    config = town.config
    for value, what, known in ((config.ruleset, "ruleset", RULESETS), (config.talk.floor, "floor policy", POLICIES)):
        if value not in known:
            raise TownError(f'world/town.toml: "{value}" is not a {what}. {suggestion(value, known)}')
    RULESETS[config.ruleset].vet(town)
    return town
