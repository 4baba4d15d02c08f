"""Builds the light map and the bloom from the lights in the scenery."""

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from viewer.art.drawing.gallery import Gallery
from viewer.art.drawing.raster import Picture
from viewer.art.manifest import Bounds, Piece

LIGHT_SCALE, LONGEST_SIDE = 0.5, 2048
POOL_BLUR, BLOOM_BLUR, BLOOM_STRENGTH = 15, 10, 0.3


def light_and_bloom(scenery: list[Piece], gallery: Gallery, bounds: Bounds) -> tuple[Image.Image, Image.Image]:
    scale = min(LIGHT_SCALE, LONGEST_SIDE / max(bounds.width, bounds.height))
    size = (round(bounds.width * scale), round(bounds.height * scale))
    shining, pools = Image.new("RGB", size), Image.new("RGB", size)
    pen = ImageDraw.Draw(pools)
    shrunk = {name: _shrunk(gallery.pictures[name], scale) for name in _frames_of(scenery)}
    for piece in scenery:
        x, y = (piece.x - bounds.left) * scale, (piece.y - bounds.top) * scale
        for name in filter(None, (piece.frame, piece.lit)):
            image, (anchor_x, anchor_y) = shrunk[name].image, shrunk[name].anchor
            # A piece's daytime shape is pasted in black, so that a tree in front of a window blocks its light.
            shining.paste(image if name == piece.lit else (0, 0, 0), (round(x - anchor_x), round(y - anchor_y)), image)
        for pool in gallery.pools[piece.frame]:
            left, top = x + pool.left * scale, y + pool.top * scale
            box = (left, top, left + pool.width * scale, top + pool.height * scale)
            (pen.ellipse if pool.round else pen.rectangle)(box, fill=pool.colour)
    light = ImageChops.add(pools.filter(ImageFilter.GaussianBlur(POOL_BLUR * scale)), shining)
    bloom = shining.filter(ImageFilter.GaussianBlur(BLOOM_BLUR * scale)).point(lambda value: value * BLOOM_STRENGTH)
    return light, bloom.reduce(2)


def _frames_of(scenery: list[Piece]) -> set[str]:
    return {name for piece in scenery for name in (piece.frame, piece.lit) if name}


def _shrunk(picture: Picture, scale: float) -> Picture:
    factor = scale / picture.scale
    size = (max(1, round(picture.image.width * factor)), max(1, round(picture.image.height * factor)))
    anchor = (picture.anchor[0] * factor, picture.anchor[1] * factor)
    return Picture(picture.image.resize(size, Image.Resampling.BOX), scale, anchor)
