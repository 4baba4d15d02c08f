"""Plays a day of the default town in a real window, and prints what each frame costs the Python thread.

xvfb-run -a -s "-screen 0 1280x720x24" python -m benchmarks.window [--ticks 96] [--speed 8] [--residents N]

The time is that thread's own CPU time for updating, drawing and flipping. A graphics card, or the
threads that stand in for one, does the rest.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from mohalla import Town, new_town
from mohalla.live.broadcast import Broadcast
from viewer.desktop.window import TownWindow

TARGET_MILLISECONDS = 8
FRAME_SECONDS = 1 / 30


def measure(folder: Path, ticks: int, speed: float) -> None:
    with Town(folder, llm="offline", seed=1) as town:
        broadcast = Broadcast(town, speed)
        window, costs = TownWindow(broadcast), list[float]()
        window.television.speaker.muted = True
        broadcast.start()
        began = last = time.monotonic()
        while broadcast.playhead.frame.tick < ticks and not broadcast.stopped:
            # The inspector is the dearest panel, so it is open for the last quarter.
            if broadcast.playhead.frame.tick > ticks * 0.75 and not window.television.inspector.resident:
                window.television.inspector.choose(broadcast.playhead.frame.figures[0].id)
            now, spent = time.monotonic(), time.thread_time()
            window.dispatch_events()
            window.on_update(now - last)
            window.on_draw()
            window.flip()
            costs.append(1000 * (time.thread_time() - spent))
            last = now
            time.sleep(max(0, now + FRAME_SECONDS - time.monotonic()))
        seconds, renderer, size = time.monotonic() - began, window.ctx.info.RENDERER, window.get_framebuffer_size()
        window.television.close()
        window.close()
        broadcast.finish()
    mean, slow = statistics.fmean(costs), statistics.quantiles(costs, n=20)[-1]
    print(f"{renderer}, {size[0]}x{size[1]}: {len(costs)} frames in {seconds:.0f} s")
    print(f"Python thread, ms a frame: mean {mean:.1f}, median {statistics.median(costs):.1f}, ", end="")
    print(f"95th percentile {slow:.1f}, worst {max(costs):.0f}")
    print(f"Target, a mean of at most {TARGET_MILLISECONDS}: {'met' if mean <= TARGET_MILLISECONDS else 'MISSED'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ticks", type=int, default=96)
    parser.add_argument("--speed", type=float, default=8)
    parser.add_argument("--residents", type=int)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(new_town(Path(scratch) / "town", residents=options.residents), options.ticks, options.speed)


if __name__ == "__main__":
    main()
