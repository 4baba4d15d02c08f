"""One picture of a town, drawn from its atlas by the recipe in `manifest`, with no display."""

from collections.abc import Sequence

from PIL import Image, ImageChops

from viewer.art.atlas import Atlas
from viewer.art.manifest import LAYERS, Bounds, Piece

LONGEST_SIDE = 4096


def still(
    atlas: Atlas, pieces: Sequence[Piece], view: Bounds, zoom: float = 1, *, at_night: bool = False
) -> Image.Image:
    """Draws a view of the town. `pieces` is everything that stands in it, including people. Traffic is added here."""
    manifest, zoom = atlas.manifest, min(zoom, LONGEST_SIDE / max(view.width, view.height))
    files = {name: Image.open(atlas.folder / name).copy() for name in manifest.files}
    size, bounds = (round(view.width * zoom), round(view.height * zoom)), manifest.bounds

    def cover(file: str) -> Image.Image:
        across, down = files[file].width / bounds.width, files[file].height / bounds.height
        left, top = (view.left - bounds.left) * across, (view.top - bounds.top) * down
        box = (
            left,
            top,
            min(files[file].width, left + view.width * across),
            min(files[file].height, top + view.height * down),
        )
        return files[file].resize(size, Image.Resampling.BICUBIC, box)

    def draw(onto: Image.Image, name: str, piece: Piece) -> None:
        frame = manifest.frames[name]
        left, top, width, height = frame.rect
        cutout = files[manifest.sheets[frame.sheet]].crop((left, top, left + width, top + height))
        cutout = cutout.resize(
            (max(1, round(frame.size[0] * zoom)), max(1, round(frame.size[1] * zoom))), Image.Resampling.BILINEAR
        )
        at = (
            round((piece.x - frame.anchor[0] - view.left) * zoom),
            round((piece.y - frame.anchor[1] - view.top) * zoom),
        )
        onto.paste(cutout, at, cutout)

    traffic = [Piece(**mover.model_dump(include=set(Piece.model_fields)), x=mover.x_at(0)) for mover in manifest.movers]
    picture, glows = cover(manifest.ground), Image.new("RGB", size)
    for piece in sorted([*pieces, *traffic], key=lambda piece: (LAYERS.index(piece.layer), piece.sort_y)):
        draw(picture, piece.frame, piece)
        for onto, name in ((picture, piece.lit), (glows, piece.glow)):
            if name and at_night:
                draw(onto, name, piece)
    if not at_night:
        return picture
    light = ImageChops.add(ImageChops.add(Image.new("RGB", size, manifest.night), cover(manifest.light)), glows)
    return ImageChops.add(ImageChops.multiply(picture, light), cover(manifest.bloom))
