"""One game day of ten residents on the model that the settings name, director included.

python -m benchmarks.day [--keep DIR]      A town that is kept goes on from where it stopped.
"""

import argparse
import asyncio
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import bytes_in, require_model, scratch, verdict
from mohalla import History, Town, new_town

TICKS = 96


async def live(town: Town) -> None:
    """Flat out, the director would never get a turn with the model. Here it has every call that it asks for."""
    while town.engine.world.tick < TICKS:
        await town.engine.step()
        while town.engine.director.is_writing:
            await asyncio.sleep(0.05)


def figures(folder: Path) -> Iterator[str]:
    with History(folder) as history:
        report, archive = history.report(), history.archive
        turns = [archive.turn(turn) for (turn,) in archive.rows("SELECT id FROM turns")]
    decisions = [turn for turn in turns if turn.kind in ("act", "speak")]
    by_model = [turn for turn in decisions if turn.by == "model"]
    lines, share = sum(turn.kind == "speak" for turn in by_model), len(by_model) / len(decisions)
    fewest = min(sum(turn.resident == who for turn in by_model) for who in report["residents"])
    calls, prompt, directors = report["calls"], report["prompt_tokens"], report["show"]["most_director_calls_a_day"]
    evaluated, faults = prompt - report["cached_tokens"], Counter(turn.attempts[0].fault for turn in turns)
    valid = faults.pop(None, 0)
    yield f"calls: {calls}, of which the director's {directors}" + verdict(calls <= 320)
    yield f"lines by the model: {lines}" + verdict(lines >= 80)
    yield f"decisions by the model: {len(by_model)} of {len(decisions)}" + verdict(share >= 0.95)
    yield f"fewest for one resident: {fewest}" + verdict(fewest >= 12)
    yield f"prompt tokens: {prompt:,}" + verdict(prompt <= 400_000)
    yield f"of those, evaluated: {evaluated:,}" + verdict(evaluated <= 150_000)
    yield f"completion tokens: {report['completion_tokens']:,}; seconds in calls: {report['seconds']:,.0f}"
    yield f"valid first replies: {valid} of {len(turns)} {dict(faults) or ''}" + verdict(valid >= 0.99 * len(turns))


def run(keep: Path | None = None) -> Iterator[str]:
    with scratch() as spare:
        Town(new_town(spare / "unlived"), llm="offline").close()
        folder = keep or spare / "town"
        with Town(folder if folder.exists() else new_town(folder)) as town:
            yield f"on {require_model(town)}"
            town.wait_for(live(town))
        grown = bytes_in(folder) - bytes_in(spare / "unlived")
        yield from figures(folder)
        yield f"disk: {grown / 1e6:.2f} MB" + verdict(grown <= 1e6)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path)
    print(*run(parser.parse_args().keep), sep="\n")
