"""The memory and time that writing the tables takes, for a town of 10 days and the same town at 100."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import apart, peak_megabytes, scratch, verdict
from mohalla import History, Town, new_town

AGES = (10, 100)


def write(town: Path, out: Path) -> tuple[int, float, float]:
    began = time.process_time()
    with History(town) as history:
        rows = sum(history.write_tables(out).values())
    return rows, time.process_time() - began, peak_megabytes()


def run() -> Iterator[str]:
    peaks = []
    with scratch() as folder, Town(new_town(folder / "town"), llm="offline", seed=1) as town:
        for lived, days in zip((0, *AGES), AGES, strict=False):
            town.run(days=days - lived)
            rows, seconds, peak = apart(write, town.folder, folder / "tables")
            peaks.append(peak)
            yield f"{days} days: {rows:,} rows in {seconds:.1f} s, with a peak of {peak:.0f} MB"
    yield f"the peak grew by {peaks[-1] / peaks[0] - 1:.0%}" + verdict(peaks[-1] < 1.15 * peaks[0])
