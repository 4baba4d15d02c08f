"""From starting the program to the window's first frame, with warm caches. It needs a display."""

import subprocess
import sys
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.bench import scratch, verdict
from mohalla import new_town
from mohalla.locations import CHECKOUT
from viewer.desktop.display import why_no_display

RUNS = 5
# The real program, but that it ends as soon as a frame is on the screen.
UNTIL_FIRST_FRAME = """
import os, sys
from mohalla.cli import main

def on_import(event, arguments):
    if event == "import" and arguments[0] == "viewer.desktop.television":
        window = sys.modules["arcade"].Window
        flip = window.flip
        window.flip = lambda self: (flip(self), os._exit(42))

sys.addaudithook(on_import)
main()
"""


def run() -> Iterator[str]:
    if why := why_no_display():
        yield f"not measured. {why} Use xvfb-run."
        return
    with scratch() as folder:
        options = ["--town", str(new_town(folder / "town")), "--llm", "offline", "--host", "127.0.0.1", "--port", "0"]
        times = []
        for _ in range(1 + RUNS):
            began = time.monotonic()
            command = [sys.executable, "-c", UNTIL_FIRST_FRAME, *options]
            ended = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, timeout=120)
            if ended.returncode != 42:
                raise SystemExit(f"No frame was shown: {ended.stderr}")
            times.append(time.monotonic() - began)
    seconds = median(times[1:])
    yield f"launch to first frame: {seconds:.2f} s, the median of {RUNS}" + verdict(seconds <= 3)
