"""Gurgaon on instinct for a hundred days: the CPU that a tick takes, the disk, and day 100 against day 5."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median

from benchmarks.bench import PROGRAM, apart, bytes_in, peak_megabytes, scratch, verdict
from engine.text import estimate_tokens
from mohalla import Town, new_town

DAYS, A_DAY, SPAN = 100, 96, 3
"""Each end is measured over SPAN days, as one day's work differs from the next's."""
YOUNG, OLD = 5 - SPAN // 2 - 1, DAYS - SPAN


def grow(folder: Path) -> tuple[float, dict[int, float]]:
    """Leaves copies at both ends. Returns the CPU a tick in ms, and the memory that one process had reached by then."""
    memory, spent = {}, 0.0
    with Town(new_town(folder / "town"), llm="offline") as town:
        for day in range(1, DAYS + 1):
            began = time.process_time()
            town.run(days=1)
            spent, memory[day] = spent + time.process_time() - began, peak_megabytes()
            if day in (YOUNG, OLD):
                shutil.copytree(town.folder, folder / str(day))
    return 1000 * spent / (DAYS * A_DAY), memory


def side_by_side(folders: list[Path]) -> dict[str, list[float]]:
    """Their ticks alternate, so that whatever else the machine is doing falls on both."""
    spent, states = [0.0, 0.0], [0.0, 0.0]
    with Town(folders[0], llm="offline") as young, Town(folders[1], llm="offline") as old:
        first_turns = [town.engine.world.last_turn + 1 for town in (young, old)]
        for _ in range(SPAN * A_DAY):
            for side, town in enumerate((young, old)):
                began = time.process_time()
                town.run(1)
                spent[side] += 1000 * (time.process_time() - began) / (SPAN * A_DAY)
                states[side] += (town.folder / "world/state.json").stat().st_size / (SPAN * A_DAY)
        prompts = [_mean_prompt(town, first) for town, first in zip((young, old), first_turns, strict=True)]
    return {"CPU a tick, ms": spent, "prompt, estimated tokens": prompts, "state.json, bytes": states}


def _mean_prompt(town: Town, first_turn: int) -> float:
    turns = map(town.history.archive.turn, range(first_turn, town.engine.world.last_turn + 1))
    return fmean(estimate_tokens("".join(turn.context.values())) for turn in turns if turn.context)


def start_up(folder: Path) -> float:
    began = time.monotonic()
    command = [*PROGRAM, "--town", str(folder), "--llm", "offline", "--headless", "--ticks", "1"]
    subprocess.run(command, check=True, capture_output=True)
    return time.monotonic() - began


def pruned_growth(folder: Path, days: int = 10) -> float:
    """Bytes a day, once pruning has caught up."""
    settings = new_town(folder) / "world/town.toml"
    settings.write_text(settings.read_text("utf-8").replace("# keep_days = 30", "keep_days = 2"), "utf-8")
    sizes = []
    for stretch in (4, days):
        with Town(folder, llm="offline") as town:
            town.run(days=stretch)
        sizes.append(bytes_in(folder))
    return (sizes[1] - sizes[0]) / days


def run() -> Iterator[str]:
    with scratch() as folder:
        milliseconds, memory = apart(grow, folder)
        yield f"CPU a tick over {DAYS} days: {milliseconds:.1f} ms" + verdict(milliseconds <= 25)
        a_day = bytes_in(folder / "town") / DAYS
        yield f"disk a day: {a_day / 1e6:.2f} MB" + verdict(a_day <= 1e6)
        ends = [folder / str(YOUNG), folder / str(OLD)]
        pairs = side_by_side(ends) | {"memory, MB": [memory[5], memory[DAYS]]}
        starts = [[start_up(end) for end in ends] for _ in range(5)]
        pairs["start-up, s"] = [median(times) for times in zip(*starts, strict=True)]
        for measure, (young, old) in pairs.items():
            yield f"{measure}: day 5 {young:.2f}, day 100 {old:.2f}: {old / young:.2f} times" + verdict(
                old <= 1.2 * young
            )
        yield f"disk a day with keep_days: {pruned_growth(folder / 'pruned') / 1e6:.2f} MB"
