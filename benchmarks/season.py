"""Runs Gurgaon on instinct for a season, and prints whether stories keep coming out of the rules.

python -m benchmarks.season [--days 30] [--seeds 1 2 3 4 5] [--keep DIR]
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.bench import verdict
from engine.state.world import WorldState
from mohalla import Town, new_town

EVERY_WEEK = ("secrets_three_hops", "promises_kept", "promises_broken", "loans", "quarrels", "reconciliations")
NIGHTFALL_TICK = 60
ALSO_SHOWN = ("trades", "lies_exposed", "secrets_got_back", "rents_missed", "lines")


def run(folder: Path, seed: int, days: int) -> Iterator[str]:
    with Town(new_town(folder), llm="offline", seed=seed) as town:
        began = time.process_time()
        town.run(days=days)
        milliseconds = 1000 * (time.process_time() - began) / town.tick
        a_day = town.engine.world.clock.ticks_a_day
        nights = [town.history.world(day * a_day + NIGHTFALL_TICK) for day in range(days)]
        report, short_below = town.history.report(), town.engine.town.config.money.short_below
    weeks = [week for week in report["weeks"] if week["days"] == 7]
    megabytes = (folder / "world" / "history.db").stat().st_size / 1e6 / days
    turns = sum(report["decisions"].values()) / days
    yield f"seed {seed}: {milliseconds:.1f} ms of CPU a tick; {megabytes:.2f} MB and {turns:.0f} turns a day"
    for measure in (*EVERY_WEEK, *ALSO_SHOWN):
        counts = [week[measure] for week in weeks]
        yield f"  {measure}: {counts}" + verdict(measure in ALSO_SHOWN or all(counts))
    left_out = [who for week in weeks for who in week["left_out"]]
    yield f"  left out of talk: {left_out}" + verdict(not left_out)
    yield from _money(nights, short_below)
    yield from _show(report["show"], days)


def _money(nights: list[WorldState], short_below: float) -> Iterator[str]:
    """Counted each night, once the bills are paid."""
    for label, count_loans in (("in hand", False), ("net of loans owed", True)):
        purses = [{who: _worth(night, who, count_loans) for who in night.residents} for night in nights]
        someone_short = sum(min(night.values()) < short_below for night in purses)
        spells = ["".join("x" if night[who] < short_below else " " for night in purses).split() for who in purses[0]]
        longest = max((len(spell) for spell_list in spells for spell in spell_list), default=0)
        richest = max(max(night.values()) for night in purses)
        yield f"  {label}: someone short on {someone_short} nights; longest spell {longest}; richest {richest}"


def _worth(world: WorldState, resident: str, count_loans: bool) -> float:
    me = world.residents[resident]
    owed = sum(loan.coins for loan in world.promises.values() if loan.by == resident)
    owed += sum(tie.overdue for tie in me.ties.values())
    return me.coins - me.arrears - owed * count_loans


def _show(show: dict[str, Any], days: int) -> Iterator[str]:
    busy = sum(count >= 2 for count in show["open_threads_by_day"][:days])
    closed, shares = show["closed_threads_by_day"][:days], show["screen_time"].values()
    first, last = sum(closed[:10]), sum(closed[-10:])
    yield f"  two or more threads open on {busy} of {days} days" + verdict(busy >= 0.9 * days)
    yield f"  kinds closed: {show['closed_threads_by_kind']}" + verdict(len(show["closed_threads_by_kind"]) >= 6)
    yield f"  screen time from {min(shares):.1%} to {max(shares):.1%}" + verdict(
        0.03 <= min(shares) <= max(shares) <= 0.25
    )
    yield f"  closed in the first ten days {first}, in the last ten {last}" + verdict(last >= 0.7 * first)
    yield f"  incidents drawn: {show['incidents']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=30)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--keep", type=Path, help="leave the towns in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in options.seeds:
            print("\n".join(run((options.keep or Path(scratch)) / f"seed-{seed}", seed, options.days)), flush=True)


if __name__ == "__main__":
    main()
