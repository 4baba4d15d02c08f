"""A village that plays the same short game on any seed. Gauri sells to Moti after three rounds, and Billu steals.
Pratap falls ill on the first night and dies at the next dawn. Everybody else rests."""

import re

from engine.rulesets.village.body import FellIll
from engine.rulesets.village.game import game_of, phase_of
from engine.rulesets.village.labour import Rest
from engine.rulesets.village.ruleset import Village
from mohalla import rules

FIRST_MOVES = {"gauri": "sell.* Moti|Moti.* sell", "durga": "guard Anand", "billu": "steal coins from Pratap"}


class ScriptedVillage(Village):
    def advance(self, tick):
        super().advance(tick)
        if (game_of(tick.world).turn, phase_of(tick.world)) == (1, "night"):
            tick.record(FellIll(actor="pratap", condition="cholera", kind="severe"))

    def menu(self, view):
        menu = super().menu(view)
        if view.task:
            wanted = "say yes" if view.matter.round >= 3 else r"^(?!say yes).*\d"
        else:
            wanted = game_of(view.world).turn == 1 and FIRST_MOVES.get(view.id)
        if not wanted:
            return [rules.Option("go home and rest", Rest(place=view.living.home.id), 1, topic="lie_down")]
        fitting = [option for option in menu if re.search(wanted, option.label)]
        assert fitting, f"{view.id} cannot {wanted}: {[option.label for option in menu]}"
        return fitting[:1]


rules.register("village", ScriptedVillage)
