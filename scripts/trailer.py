"""Shows a fresh Gurgaon as a newcomer sees it: the README's moving picture, and stills of the first three minutes.

xvfb-run -a python -m scripts.trailer [--clip FILE.webp] [--stills DIR] [--seed N]

With neither option, it makes docs/images/trailer.webp. The town lives on instinct.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import arcade
from PIL import Image

from mohalla import Town, new_town
from scripts.screenshot import HELD_SECONDS, IMAGES, Held
from viewer.clips.projector import pictures_of
from viewer.desktop.window import TownWindow
from viewer.stage import film
from viewer.stage.frame import Frame
from viewer.stage.playout import Playhead

CLIP_SECONDS, CLIP_SIZE, CLIP_RATE, QUALITY, MOST_BYTES = 20, (880, 495), 8, 62, 3_000_000
VIEWING_SECONDS, STILL_EVERY_SECONDS, STEP_SECONDS = 180, 6, 0.25


def opening(studio: Held, seconds: float) -> Iterator[tuple[float, Frame]]:
    """The frames that are on screen for that long, each with when it begins."""
    begins = 0.0
    for tick in range(1, studio.playhead.frame.tick + 1):
        if begins >= seconds:
            return
        yield begins, (frame := studio.room.frame(tick))
        begins += frame.seconds


def save_clip(studio: Held, file: Path) -> None:
    last = [frame.tick for _, frame in opening(studio, CLIP_SECONDS)][-1]
    whole = film.of_ticks(studio.room, 1, last)
    drawn = pictures_of(whole, studio.atlas, CLIP_SIZE, CLIP_RATE)
    first, *rest = [Image.frombytes("RGB", CLIP_SIZE, picture, "raw", "RGBX", 0, -1) for picture in drawn]
    # With no key frames, only what moves is stored.
    first.save(
        file, save_all=True, append_images=rest, duration=1000 // CLIP_RATE, quality=QUALITY, kmin=999, kmax=1000
    )
    print(f"{file}: {whole.seconds:.0f} s, {file.stat().st_size // 1000} kB")
    if file.stat().st_size > MOST_BYTES:
        raise SystemExit(f"That is over {MOST_BYTES // 1000} kB. Lower CLIP_SECONDS or QUALITY.")


def save_stills(studio: Held, folder: Path) -> None:
    """From the real window, at even intervals, so that nothing is picked for being clear."""
    folder.mkdir(parents=True, exist_ok=True)
    frames = list(opening(studio, VIEWING_SECONDS))
    studio.still = Playhead(studio.room.frame(0), HELD_SECONDS)
    window = TownWindow(studio)
    window.television.speaker.muted = True
    for step in range(int(VIEWING_SECONDS / STEP_SECONDS)):
        now = step * STEP_SECONDS
        begins, frame = next(timed for timed in reversed(frames) if timed[0] <= now)
        studio.still = Playhead(frame, HELD_SECONDS, mark=min(1, (now - begins) / frame.seconds))
        window.dispatch_events()
        window.on_update(STEP_SECONDS)
        if now % STILL_EVERY_SECONDS == STILL_EVERY_SECONDS / 2:
            window.on_draw()
            arcade.get_image().convert("RGB").save(folder / f"{now:03.0f}s.png")
    window.television.close()
    window.close()
    print(f"{folder}: {VIEWING_SECONDS // STILL_EVERY_SECONDS} stills")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clip", type=Path)
    parser.add_argument("--stills", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Town(new_town(Path(scratch) / "town"), llm="offline", seed=options.seed) as town,
    ):
        town.run(days=1)
        studio = Held(town)
        if options.clip or not options.stills:
            save_clip(studio, options.clip or IMAGES / "trailer.webp")
        if options.stills:
            save_stills(studio, options.stills)
        studio.room.close()


if __name__ == "__main__":
    main()
