"""Packs pictures onto sheets, in rows."""

from PIL import Image

from viewer.art.drawing.raster import Picture
from viewer.art.manifest import Frame

SHEET_SIDE, GAP = 4096, 4


def pack(pictures: dict[str, Picture]) -> tuple[list[Image.Image], dict[str, Frame]]:
    frames: dict[str, Frame] = {}
    heights = [0]
    left = top = GAP
    for name, picture in sorted(pictures.items(), key=lambda item: -item[1].image.height):
        width, height = picture.image.size
        if left + width + GAP > SHEET_SIDE:
            left, top = GAP, heights[-1]
        if top + height + GAP > SHEET_SIDE:
            heights.append(0)
            left = top = GAP
        frames[name] = Frame(
            sheet=len(heights) - 1,
            rect=(left, top, width, height),
            size=(round(width / picture.scale, 2), round(height / picture.scale, 2)),
            anchor=(round(picture.anchor[0] / picture.scale, 2), round(picture.anchor[1] / picture.scale, 2)),
        )
        heights[-1] = max(heights[-1], top + height + GAP)
        left += width + GAP
    sheets = [Image.new("RGBA", (SHEET_SIDE, height)) for height in heights]
    for name, frame in frames.items():
        sheets[frame.sheet].paste(pictures[name].image, frame.rect[:2])
    return sheets, frames
