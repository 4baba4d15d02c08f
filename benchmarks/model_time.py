"""CPU seconds for a new town's first day on a local model with one thread, beside those of another checkout.

python -m benchmarks.model_time [--against CHECKOUT] [--ticks 96] [--lines 5]

`--lines` is the `lines_a_day` of both towns. A low one keeps either from talking far more than the other.
It counts the town's process, which holds an `embedded` model, and the runners of the Ollama whose process is
OLLAMA_PID. Linux only.
"""

import argparse
import os
import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import scratch, verdict
from mohalla.locations import CHECKOUT

A_DAY = """
import asyncio, sys
from mohalla import History, Town, new_town

async def live(engine):
    while engine.world.tick < int(sys.argv[2]):
        await engine.step()
        # In an older checkout, a step directs itself.
        if hasattr(engine.director, "direct_next"):
            engine.director.direct_next(engine.world, engine.town)
        while engine.director.is_writing:
            await asyncio.sleep(0.05)

settings = new_town(sys.argv[1]) / "world/town.toml"
before, _, after = settings.read_text("utf-8").partition("lines_a_day = ")
settings.write_text(f"{before}lines_a_day = {sys.argv[3]}  # It was {after}", "utf-8")
with Town(sys.argv[1]) as town:
    town.wait_for(live(town.engine))
with History(sys.argv[1]) as history:
    report, lines = history.report(), [it for it in history.events(types=["said"]) if it.get("by") == "model"]
if not report["calls"]:
    sys.exit("This benchmark needs a model. Set LLM_PRIMARY, or run: make bench-model")
told = "{calls} calls, {prompt_tokens:,} tokens read and {completion_tokens:,} written".format(**report)
print(len(lines), "lines,", told)
"""
TARGETS = {"embedded": 0.7, "ollama": 0.8}
_PARENT, _OWN_AND_CHILDRENS_TICKS = 1, slice(11, 15)


def _ollama_seconds() -> float:
    """A runner that has ended is counted in the server's own figure."""
    server, ticks = os.environ.get("OLLAMA_PID"), 0
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = status.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if server in (status.parent.name, fields[_PARENT]):
            ticks += sum(map(int, fields[_OWN_AND_CHILDRENS_TICKS]))
    return ticks / os.sysconf("SC_CLK_TCK")


def _seconds_so_far() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime + _ollama_seconds()


def a_day_in(checkout: Path, ticks: int, lines_each: float) -> tuple[float, int, str]:
    """The seconds that it took, the lines that the model spoke, and a sentence of figures."""
    began, settings = _seconds_so_far(), {"LLM_THREADS": "1", "LLM_TIMEOUT_SECONDS": "1200"}
    with scratch() as folder:
        command = [sys.executable, "-c", A_DAY, str(folder / "town"), str(ticks), str(lines_each)]
        told = subprocess.check_output(command, cwd=checkout, env=os.environ | settings, text=True)
    return _seconds_so_far() - began, int(told.split()[0]), told.strip()


def run(against: Path | None = None, ticks: int = 96, lines_each: float = 5) -> Iterator[str]:
    own, lines, told = a_day_in(CHECKOUT, ticks, lines_each)
    yield f"CPU seconds: {own:,.0f}, for {told}"
    if against:
        other, other_lines, told = a_day_in(against, ticks, lines_each)
        yield f"in {against}: {other:,.0f}, for {told}"
        ratio, target = own / lines / (other / other_lines), TARGETS.get(os.environ.get("LLM_PRIMARY", ""), 1)
        yield f"so {own / other:.2f} times in all, and {ratio:.2f} times for each line" + verdict(ratio <= target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--ticks", type=int, default=96)
    parser.add_argument("--lines", type=float, default=5)
    options = parser.parse_args()
    for line in run(options.against, options.ticks, options.lines):
        print(line, flush=True)
