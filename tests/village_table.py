"""A village without a store, whose state a test can set and whose moves it can dictate."""

import re
import tomllib
from dataclasses import replace
from functools import cache

from benchmarks.village import on_instinct, play
from engine.rules.tool import Option
from engine.rulesets import vetted
from engine.rulesets.village.game import game_of
from engine.rulesets.village.labour import Rest
from engine.state.town.config import TownConfig
from engine.store.authored.folder import TownFolder
from tests.support import ROOT

VILLAGE = ROOT / "towns" / "village"
NO_SICKNESS = {"rules.body.sickness_chance": 0}


@cache
def _shipped():
    return TownFolder(VILLAGE).blueprint()


def blueprint(settings=None):
    """The ready-made village, with some of town.toml changed: {"rules.goal": 50}."""
    raw = tomllib.loads((VILLAGE / "world/town.toml").read_text(encoding="utf-8"))
    for path, value in (settings or {}).items():
        *tables, key = path.split(".")
        table = raw
        for name in tables:
            table = table[name]
        table[key] = value
    return vetted(replace(_shipped(), config=TownConfig.model_validate(raw)))


class Table:
    """Each takes the first option that fits a wish, such as "billu: steal coins". Otherwise they rest."""

    def __init__(self, *wishes, seed=1, settings=NO_SICKNESS):
        self.wishes, self.events, self.menus = list(wishes), [], {}
        self._ticks = play(blueprint(settings), seed, self._choose)
        self.world = next(self._ticks).world
        self.game = game_of(self.world)

    def _choose(self, view, menu):
        self.menus.setdefault(view.id, []).extend(option.label for option in menu)
        for wish in self.wishes:
            who, _, pattern = wish.partition(": ") if wish.partition(": ")[0] in view.town.souls else ("", "", wish)
            for option in menu:
                if who in ("", view.id) and re.search(pattern, option.label):
                    return option
        return on_instinct(view, menu) if view.task else Option("rest", Rest(place=view.living.home.id), 0)

    def run(self, turns=0, ticks=0):
        for _, tick in zip(range(8 * turns + ticks), self._ticks, strict=False):
            self.events += tick.events
        return self

    def of(self, *types):
        return [event for event in self.events if event.type in types]

    def offered(self, who, pattern):
        return any(re.search(pattern, label) for label in self.menus.get(who, []))

    def coins(self, who):
        return self.world.residents[who].coins

    def trust(self, who, other):
        return self.world.residents[who].tie(other).trust
