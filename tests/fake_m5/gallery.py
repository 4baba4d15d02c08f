"""Draws what the firmware draws: python -m tests.fake_m5.gallery docs/images/device-faces.png"""

import sys
import tempfile
from pathlib import Path

from PIL import Image

from hardware.cues import for_device
from hardware.newspaper import typeset
from hardware.protocol import FACES
from hardware.rehearsal import PAPER, cues
from tests.fake_m5.fixtures import Caller
from tests.fake_m5.render import picture
from tests.fake_m5.rig import Board

COLUMNS, GUTTER = 4, 8


def sheet_of(pictures):
    rows = -(-len(pictures) // COLUMNS)
    sheet = Image.new("RGB", (COLUMNS * (320 + GUTTER) - GUTTER, rows * (240 + GUTTER) - GUTTER), "white")
    for at, image in enumerate(pictures):
        sheet.paste(image, (at % COLUMNS * (320 + GUTTER), at // COLUMNS * (240 + GUTTER)))
    return sheet


def screens(steps):
    """What shows after each list of messages."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Board(Path(folder)).with_firmware().plug_in() as board,
        Caller(board) as caller,
    ):
        caller.greet()
        for messages in steps:
            # The ping is answered on a later pass, so the drawing has ended.
            caller.say(*messages, "ping")
            yield picture(board.calls)


if __name__ == "__main__":
    faces = [[for_device(cue).face] for cue in cues()][-len(FACES) :]
    asleep, front_page = [], [*typeset(PAPER), "open"]
    sheet_of(list(screens([asleep, *faces, front_page]))).quantize(dither=Image.Dither.NONE).save(sys.argv[1])
