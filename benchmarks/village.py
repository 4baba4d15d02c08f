"""Plays the village on instinct many times, and prints whether the game is fair, deadly and the right length.

python -m benchmarks.village [--games 200] [--first-seed 1] [--town DIR]
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median, quantiles

from engine.mind.without_model import instinct
from engine.rules.ruleset import RULESETS
from engine.rules.tool import Option
from engine.rules.view import Turn, View
from engine.rulesets import vetted
from engine.rulesets.village.game import game_of
from engine.state.basics.clock import Clock
from engine.state.tick import Tick
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.store.authored.folder import TownFolder
from mohalla.making.ready_made import ready_made

MOST_TURNS = 300
Chooser = Callable[[View, list[Option]], Option]


def on_instinct(view: View, menu: list[Option]) -> Option:
    return max(instinct.shortlist(view, menu), key=lambda option: option.appeal)


def play(town: Blueprint, seed: int, choose: Chooser = on_instinct, turns: int = MOST_TURNS) -> Iterator[Tick]:
    """The rules alone, with no store, prompts or words. A test holds its games to those of a real town."""
    config, ruleset = town.config, RULESETS[town.config.ruleset]()
    clock = Clock(first_minute=config.starts_at - config.tick_minutes, tick_minutes=config.tick_minutes)
    world = WorldState(seed=seed, clock=clock)
    with world.lock:
        ruleset.found(tick := Tick(world, town))
    yield tick
    while not world.ending and world.tick < turns * clock.ticks_a_day:
        with world.lock:
            world.tick += 1
            ruleset.advance(tick := Tick(world, town))
            for summons in (summons for wave in ruleset.waves(tick) for summons in wave if summons.kind != "night"):
                turn = Turn(tick, summons, "", "instinct")
                ruleset.resolve(turn, choose(turn, ruleset.menu(turn)))
        yield tick


def summarise(town: Blueprint, seeds: range) -> Iterator[str]:
    winners, causes, counts = Counter[str](), Counter[str](), Counter[str]()
    lengths, deadly, began = [], 0, time.process_time()
    for seed in seeds:
        for tick in play(town, seed):
            counts.update(event.type for event in tick.events)
            causes.update(vars(event)["cause"] for event in tick.events if event.type == "died")
        game = game_of(tick.world)
        winners[game.villagers[game.winner].role if game.winner else "nobody"] += 1
        lengths.append(game.turn)
        deadly += bool(game.buried)
    games, roles = len(seeds), {role: wins for role, wins in winners.most_common() if role != "nobody"}
    yield f"{games} games, seeds {seeds[0]} to {seeds[-1]}, in {time.process_time() - began:.0f} s of CPU"
    yield "wins: " + ", ".join(f"{role} {wins / games:.1%}" for role, wins in winners.most_common())
    yield f"roles that win: {len(roles)}" + _verdict(len(roles) >= 4, "at least 4")
    best = max(roles.values(), default=0) / games
    yield f"the best role's share: {best:.1%}" + _verdict(best <= 0.45, "at most 45%")
    yield f"games with a death: {deadly / games:.1%}" + _verdict(0.2 <= deadly / games <= 0.7, "20% to 70%")
    yield f"median turns: {median(lengths):g}" + _verdict(20 <= median(lengths) <= 60, "20 to 60")
    if games > 1:
        yield f"turns: least {min(lengths)}, quartiles {quantiles(lengths)}, most {max(lengths)}"
    yield f"deaths: {dict(causes.most_common())}"
    shown = ("traded", "haggle_failed", "stole", "caught", "petitioned", "policy_granted", "newcomer_arrived")
    yield "a game: " + ", ".join(f"{counts[kind] / games:.1f} {kind}" for kind in shown)
    yield f"the Sheriff's hit rate: {counts['caught'] / max(1, counts['guarded']):.1%} of watches"


def _verdict(met: bool, target: str) -> str:
    return f" (target: {target})" + ("" if met else "  MISSED")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--town", type=Path, default=ready_made()["village"], help="a village of your own")
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be at least 1")
    town = vetted(TownFolder(options.town).blueprint())
    print("\n".join(summarise(town, range(options.first_seed, options.first_seed + options.games))))


if __name__ == "__main__":
    main()
