"""Runs Gurgaon on instinct for a season, and prints whether stories keep coming out of the rules.

python -m benchmarks.season [--days 30] [--seeds 1 2 3 4 5] [--keep DIR]
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mohalla import Town, new_town

EVERY_WEEK = ("secrets_three_hops", "promises_kept", "promises_broken", "loans", "quarrels", "reconciliations")
NIGHTFALL_TICK = 60
ALSO_SHOWN = ("trades", "lies_exposed", "secrets_got_back", "rents_missed", "lines")


def run(folder: Path, seed: int, days: int) -> Iterator[str]:
    with Town(new_town(folder), llm="offline", seed=seed) as town:
        began, purses = time.process_time(), []
        for _ in range(days):
            # Purses are counted each night, once the bills are paid.
            town.run(NIGHTFALL_TICK)
            purses.append({who: r.coins - r.arrears for who, r in town.history.world().residents.items()})
            town.run(town.engine.world.clock.ticks_a_day - NIGHTFALL_TICK)
        milliseconds = 1000 * (time.process_time() - began) / town.tick
        report, short_below = town.history.report(), town.engine.town.config.money.short_below
    weeks = [week for week in report["weeks"] if week["days"] == 7]
    megabytes = (folder / "world" / "history.db").stat().st_size / 1e6 / days
    turns = sum(report["decisions"].values()) / days
    yield f"seed {seed}: {milliseconds:.1f} ms of CPU a tick; {megabytes:.2f} MB and {turns:.0f} turns a day"
    for measure in (*EVERY_WEEK, *ALSO_SHOWN):
        counts = [week[measure] for week in weeks]
        yield f"  {measure}: {counts}" + _verdict(measure in ALSO_SHOWN or all(counts))
    left_out = [who for week in weeks for who in week["left_out"]]
    yield f"  left out of talk: {left_out}" + _verdict(not left_out)
    yield from _money(purses, short_below)
    yield from _show(report["show"], days)


def _money(purses: list[dict[str, int]], short_below: int) -> Iterator[str]:
    someone_short = sum(min(day.values()) < short_below for day in purses)
    spells = ["".join("x" if day[who] < short_below else " " for day in purses).split() for who in purses[0]]
    longest = max((len(spell) for spell_list in spells for spell in spell_list), default=0)
    richest = max(max(day.values()) for day in purses)
    yield f"  someone short on {someone_short} of {len(purses)} days; longest spell {longest} days; richest {richest}"


def _show(show: dict[str, Any], days: int) -> Iterator[str]:
    busy = sum(count >= 2 for count in show["open_threads_by_day"][:days])
    closed, shares = show["closed_threads_by_day"][:days], show["screen_time"].values()
    first, last = sum(closed[:10]), sum(closed[-10:])
    yield f"  two or more threads open on {busy} of {days} days" + _verdict(busy >= 0.9 * days)
    yield f"  kinds closed: {show['closed_threads_by_kind']}" + _verdict(len(show["closed_threads_by_kind"]) >= 6)
    yield f"  screen time from {min(shares):.1%} to {max(shares):.1%}" + _verdict(
        0.03 <= min(shares) <= max(shares) <= 0.25
    )
    yield f"  closed in the first ten days {first}, in the last ten {last}" + _verdict(last >= 0.7 * first)
    yield f"  incidents drawn: {show['incidents']}"


def _verdict(met: bool) -> str:
    return "" if met else "  MISSED"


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
