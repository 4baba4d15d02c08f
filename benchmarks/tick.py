"""CPU a tick for ten residents on instinct, with the commit and the director, beside that of another checkout.

python -m benchmarks.tick [--against CHECKOUT] [--days 30]
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from benchmarks.bench import scratch, verdict
from mohalla.locations import CHECKOUT

A_DAY_FOR_EACH_LINE = """
import sys, time
from mohalla import Town, new_town
with Town(new_town(sys.argv[1]), llm="offline", seed=1) as town:
    for _ in sys.stdin:
        began = time.process_time()
        town.run(days=1)
        print(1000 * (time.process_time() - began) / town.engine.world.clock.ticks_a_day, flush=True)
"""


def milliseconds(checkouts: Sequence[Path], days: int) -> list[float]:
    """Their days alternate, so that the machine's drift falls on each. The first day, which loads code, is left out."""
    with scratch() as folder, ExitStack() as stack:
        commands = [[sys.executable, "-c", A_DAY_FOR_EACH_LINE, str(folder / str(at))] for at in range(len(checkouts))]
        towns = [
            stack.enter_context(subprocess.Popen(command, cwd=checkout, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            for command, checkout in zip(commands, checkouts, strict=True)
        ]
        spent = [[_live_a_day(town) for town in towns] for _ in range(days + 1)][1:]
    return [sum(own) / days for own in zip(*spent, strict=True)]


def _live_a_day(town: subprocess.Popen[bytes]) -> float:
    assert town.stdin and town.stdout
    town.stdin.write(b"\n")
    town.stdin.flush()
    return float(town.stdout.readline())


def run(against: Path | None = None, days: int = 30) -> Iterator[str]:
    own, *others = milliseconds([CHECKOUT, *filter(None, [against])], days)
    yield f"CPU a tick over {days} days: {own:.1f} ms"
    for other in others:
        yield f"in {against}: {other:.1f} ms, so {own / other:.2f} times" + verdict(own <= other)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--days", type=int, default=30)
    options = parser.parse_args()
    print(*run(options.against, options.days), sep="\n")
