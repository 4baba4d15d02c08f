"""Draws what the firmware draws: python -m tests.fake_m5.gallery sheet.png"""

import sys
import tempfile
from pathlib import Path

from PIL import Image

from hardware.rehearsal import rehearse
from tests.fake_m5.render import picture
from tests.fake_m5.rig import Board

COLUMNS, GUTTER = 3, 8


def main(sheet_path):
    with tempfile.TemporaryDirectory() as folder, Board(Path(folder)).with_firmware().plug_in() as board:
        pictures = []
        # Each step is announced before it is played, so this catches the one before.
        rehearse(board.port, 0.6, lambda step: pictures.append(picture(board.calls)))
    kept = pictures[:1] + pictures[-8:]
    sheet = Image.new("RGB", (COLUMNS * (320 + GUTTER), -(-len(kept) // COLUMNS) * (240 + GUTTER)), "white")
    for at, image in enumerate(kept):
        sheet.paste(image, (at % COLUMNS * (320 + GUTTER), at // COLUMNS * (240 + GUTTER)))
    sheet.save(sheet_path)


if __name__ == "__main__":
    main(sys.argv[1])
