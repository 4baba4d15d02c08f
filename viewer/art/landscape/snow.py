"""Draws settled snow: a sheet over the ground, and a cap on whatever stands out of doors."""

from functools import partial
from itertools import groupby
from random import Random

from PIL import Image, ImageChops

from viewer.art.buildings.site import Site
from viewer.art.drawing.gallery import Gallery
from viewer.art.drawing.palette import rgb
from viewer.art.drawing.raster import Picture
from viewer.art.drawing.sketch import TILE, Sketch
from viewer.art.floorplan import is_open_air
from viewer.art.landscape.land import Land
from viewer.art.manifest import Piece

SNOW, SHEET_SCALE, MOST_DRIFTS = "#f2f4ff", 0.4, 2600
ON_A_ROOF, ON_THE_REST, VEIL = 20, 6, 0.6
"""The depth of snow on roofs and on other things, in world pixels, and its opacity on an outdoor place's ground."""


def snowfall(land: Land, sites: list[Site], scenery: list[Piece], gallery: Gallery) -> list[Piece]:
    bodies = {f"place{index}": site for index, site in enumerate(sites)}
    pieces = [gallery.piece(gallery.hang("snow", _sheet(land), SHEET_SCALE), 0, 0, land.horizon + 1, "beneath")]
    for piece in scenery:
        if piece.layer == "sorted" and not piece.room:
            frame, site = f"{piece.frame}.snow", bodies.get(piece.frame)
            if frame not in gallery.pictures:
                depth = ON_A_ROOF if site else ON_A_ROOF * 0.7 if piece.frame.startswith("house") else ON_THE_REST
                gallery.pictures[frame] = _cap(
                    gallery.pictures[piece.frame], None if site and is_open_air(site.place) else depth
                )
            pieces.append(gallery.piece(frame, piece.x, piece.y, piece.sort_y + 0.1))
    return pieces


def _cap(picture: Picture, depth: float | None) -> Picture:
    """The snow on a picture: all that is within `depth` of the open air above. With no depth, it thinly covers all."""
    solid = picture.image.getchannel("A").point(lambda opacity: 255 * (opacity > 200))
    if depth is None:
        cover = solid.point(lambda opacity: opacity * VEIL)
    else:
        buried = solid
        for drop in range(2, round(depth * picture.scale), 4):
            buried = ImageChops.darker(
                buried, solid.transform(solid.size, Image.Transform.AFFINE, (1, 0, 0, 0, 1, -drop))
            )
        cover = ImageChops.subtract(solid, buried).point(lambda opacity: opacity * 0.88)
    image = Image.new("RGBA", solid.size, rgb(SNOW))
    image.putalpha(cover)
    return Picture(image.reduce(2), picture.scale / 2, (picture.anchor[0] / 2, picture.anchor[1] / 2)).trimmed()


def _sheet(land: Land) -> Sketch:
    """Draws snow over the land but not the water. It is thin on the streets, where feet and wheels have been."""
    bounds, rng = land.bounds, Random("snow")
    sketch = Sketch(bounds.left, land.horizon - 120, bounds.left + bounds.width, bounds.top + bounds.height)
    for y in range(land.horizon // TILE, land.all.bottom + 1):
        for depth, run in groupby(range(land.all.left, land.all.right + 1), partial(_depth_of_snow, land, y)):
            columns = list(run)
            sketch.rect(
                columns[0] * TILE, y * TILE, len(columns) * TILE, TILE, SNOW, radius=0, edge=False, opacity=depth
            )
    for step in range(24):
        sketch.rect(
            bounds.left,
            land.horizon - 5 * step - 5,
            bounds.width,
            5,
            SNOW,
            radius=0,
            edge=False,
            opacity=0.9 * (1 - step / 24),
        )
    edges = [
        (x, y) for x, y in sorted(land.paved | land.wet) if _depth_of_snow(land, y - 1, x) > _depth_of_snow(land, y, x)
    ]
    for x, y in edges[:MOST_DRIFTS]:
        sketch.oval((x + rng.random()) * TILE, y * TILE, rng.uniform(18, 34), rng.uniform(4, 9), SNOW, opacity=0.8)
    return sketch


def _depth_of_snow(land: Land, y: int, x: int) -> float:
    return 0.4 if (x, y) in land.paved else 0 if (x, y) in land.wet else 0.9
