"""A thousand residents against a hundred, on instinct, from 08:00 to 14:00."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import apart, peak_megabytes, scratch, verdict
from mohalla import Town, new_town

TICKS = 24


def measure(folder: Path, residents: int) -> tuple[float, float]:
    with Town(new_town(folder, residents=residents), llm="offline") as town:
        began = time.process_time()
        town.run(TICKS)
        return 1000 * (time.process_time() - began) / TICKS, peak_megabytes()


def run() -> Iterator[str]:
    with scratch() as folder:
        small, large = (apart(measure, folder / str(residents), residents) for residents in (100, 1000))
    for (name, most), few, many in zip({"CPU a tick, ms": 10, "memory, MB": 2}.items(), small, large, strict=True):
        yield f"{name}: {few:.0f} for 100, {many:.0f} for 1000: {many / few:.1f} times" + verdict(many <= most * few)
