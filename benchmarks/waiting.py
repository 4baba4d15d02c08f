"""The share of a game day's viewing time that is spent waiting for a laptop's model, after the first minute.

python -m benchmarks.waiting [--program MAIN.PY] [--speed X] [--ticks 96] [--warm 16]

It watches the real program's WebSocket, so it can measure any release. The model reads 300 and writes 25 tokens a
second, one request at a time. Whatever time a frame takes beyond its own length counts as waiting.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from benchmarks.bench import PROGRAM, scratch, verdict
from benchmarks.paced_model import PacedModel
from engine.director.pacing import TICK_SECONDS

TICKS, SETTLING_SECONDS, WARM = 96, 60, 16
TARGET_SHARE, TARGET_SHARE_WITH_ONE_WARM, LONGEST_DAY_MINUTES = 0.02, 0.05, 15


@dataclass(frozen=True)
class Shown:
    tick: int
    began: float
    own_seconds: float
    has_words: bool = False


@contextmanager
def on_air(program: str, settings: dict[str, str], speed: float | None) -> Iterator[str]:
    """A fresh default town. Yields the address of its WebSocket."""
    with scratch() as folder:
        (folder / ".env").touch()
        town, environment = str(folder / "town"), os.environ | settings | {"MOHALLA_ENV_FILE": str(folder / ".env")}
        subprocess.run(
            [sys.executable, program, "new", town], cwd=folder, env=environment, check=True, capture_output=True
        )
        command = [sys.executable, program, "--town", town, "--no-window", "--host", "127.0.0.1", "--port", "0"]
        command += ["--seed", "1", *(["--speed", str(speed)] if speed else [])]
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                found = next(
                    filter(None, (re.search(r"Watch at http(\S+)", said) for said in process.stdout or ())), None
                )
                if not found:
                    raise SystemExit("The town did not start.")
                yield f"ws{found[1]}ws"
            except ConnectionClosed:
                raise SystemExit(f"The town stopped by itself, with status {process.wait(30)}.") from None
            finally:
                process.kill()


def watch(address: str, ticks: int, speed: float | None) -> list[Shown]:
    """From the first tick, until the one after the last has begun."""
    shown: list[Shown] = []
    with connect(address, proxy=None, open_timeout=60, max_size=None) as socket:
        while not shown or shown[-1].tick <= ticks:
            message = json.loads(socket.recv())
            if message["type"] == "frame" and (frame := message["frame"])["tick"] > (shown[-1].tick if shown else 0):
                # A speed set by hand does not hurry a dull tick.
                least = TICK_SECONDS["normal"] if speed and frame["shot"]["pace"] == "dull" else 0
                began = time.monotonic() - message["progress"] * message["seconds"]
                has_words = any(bubble["featured"] for bubble in frame["bubbles"])
                has_words = has_words or bool(frame["narration"] or frame["inserts"])
                shown.append(Shown(frame["tick"], began, max(frame["seconds"], least) / (speed or 1), has_words))
    return shown


def waited_after(shown: list[Shown], start: float) -> float:
    """In seconds. The wait of a frame that spans `start` is taken to come at its end."""
    return sum(max(0, after.began - max(start, one.began + one.own_seconds)) for one, after in pairwise(shown))


def run(program: str = PROGRAM[1], speed: float | None = None, ticks: int = TICKS, warm: int = WARM) -> Iterator[str]:
    with PacedModel(warm=warm) as model, on_air(program, model.settings, speed) as address:
        opened = time.monotonic()
        # The wait for the first tick counts too.
        shown, totals = [Shown(0, opened, 0), *watch(address, ticks, speed)], model.totals
    start, end = opened + SETTLING_SECONDS, shown[-1].began
    minutes, own = (end - opened) / 60, sum(one.own_seconds for one in shown[:-1]) / 60
    yield (
        f"{ticks} ticks at {f'speed {speed:g}' if speed else 'the pace of the director'}: {minutes:.1f} min"
        + verdict(minutes <= LONGEST_DAY_MINUTES * ticks / TICKS)
    )
    yield f"their own length: {own:.1f} min; the model's time: {totals.seconds / 60:.1f} min in {totals.calls} calls"
    wordless = sum(one.own_seconds for one in shown[:-1] if not one.has_words) / 60
    yield f"of their own length, with nothing to read: {wordless:.1f} min"
    yield f"tokens read: {totals.evaluated_tokens:,} of {totals.prompt_tokens:,}; written: {totals.written_tokens:,}"
    if end > start:
        share = waited_after(shown, start) / (end - start)
        yield f"waiting, after the first minute: {share:.1%}" + verdict(
            share < (TARGET_SHARE if warm > 1 else TARGET_SHARE_WITH_ONE_WARM)
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", type=Path, default=PROGRAM[1], help="the main.py of another checkout")
    parser.add_argument("--speed", type=float)
    parser.add_argument("--ticks", type=int, default=TICKS)
    parser.add_argument("--warm", type=int, default=WARM, help="prompts that the cache keeps. Ollama keeps 1")
    options = parser.parse_args()
    print(*run(str(Path(options.program).resolve()), options.speed, options.ticks, options.warm), sep="\n")
