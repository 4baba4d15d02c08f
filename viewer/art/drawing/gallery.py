"""Collects pictures under names as they are drawn, and remembers where light falls."""

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from viewer.art.drawing import raster
from viewer.art.drawing.palette import rgb
from viewer.art.drawing.raster import Picture
from viewer.art.drawing.sketch import LightPool, Sketch
from viewer.art.manifest import Layer, Piece

GLOW_SCALE, GLOW_BLUR, AURA_BLUR = 0.25, 16, 7
UNLIT, UNLIT_OPACITY = "#10184c", 0.55


class Gallery:
    def __init__(self, scale: float) -> None:
        self.scale = scale
        self.pictures: dict[str, Picture] = {}
        self.pools: dict[str, list[LightPool]] = {}
        """The light that each frame casts, by the frame's name, in world pixels from its anchor."""

    def hang(self, name: str, sketch: Sketch, scale: float | None = None) -> str:
        scale = scale or self.scale
        self.pictures[name] = raster.by_day(sketch, scale).trimmed()
        if sketch.shines:
            self.pictures[f"{name}.lit"] = raster.shine(sketch, scale * 0.75).trimmed()
        zoom = sketch.zoom
        self.pools[name] = [
            pool._replace(
                left=pool.left * zoom, top=pool.top * zoom, width=pool.width * zoom, height=pool.height * zoom
            )
            for pool in sketch.pools
        ]
        return name

    def mirror(self, name: str) -> str:
        turned = f"{name}.left"
        for suffix in ("", ".lit"):
            if name + suffix in self.pictures and turned + suffix not in self.pictures:
                self.pictures[turned + suffix] = self.pictures[name + suffix].mirrored()
        return turned

    def lit(self, name: str) -> str | None:
        return f"{name}.lit" if f"{name}.lit" in self.pictures else None

    def unlit(self, name: str) -> None:
        """Makes a frame's night version a shadow, to cover a lamp that is in the light map but has been put out."""
        picture = self.pictures[name]
        image = Image.new("RGBA", picture.image.size, rgb(UNLIT))
        image.putalpha(picture.image.getchannel("A").point(lambda opacity: opacity * UNLIT_OPACITY))
        anchor = (picture.anchor[0] / 3, picture.anchor[1] / 3)
        self.pictures[f"{name}.lit"] = Picture(image.reduce(3), picture.scale / 3, anchor)

    def piece(self, name: str, x: float, y: float, sort_y: float | None = None, layer: Layer = "sorted") -> Piece:
        sort_y = y if sort_y is None else sort_y
        return Piece(frame=name, lit=self.lit(name), x=round(x, 1), y=round(y, 1), sort_y=round(sort_y, 1), layer=layer)

    def aura(self, name: str) -> str:
        """Adds a frame of the light from a frame's own bulbs and windows, blurred a little, and returns its name."""
        lit = self.pictures[f"{name}.lit"]
        border = round(AURA_BLUR * 3 * lit.scale)
        sharp = ImageOps.expand(lit.image, border).convert("RGBa")
        soft = sharp.filter(ImageFilter.GaussianBlur(AURA_BLUR * lit.scale))
        image = ImageChops.add(sharp, ImageChops.add(soft, soft)).reduce(2).convert("RGBA")
        anchor = ((lit.anchor[0] + border) / 2, (lit.anchor[1] + border) / 2)
        self.pictures[f"{name}.glow"] = Picture(image, lit.scale / 2, anchor)
        return f"{name}.glow"

    def glow(self, name: str, pool: LightPool, blur: float = GLOW_BLUR) -> str:
        """Adds a frame of a soft patch of light, and returns its name."""
        border = blur * 2.5
        scale = min(GLOW_SCALE, 200 / max(pool.width, pool.height))
        size = (round((pool.width + 2 * border) * scale) + 2, round((pool.height + 2 * border) * scale) + 2)
        mask = Image.new("L", size)
        box = [side * scale for side in (border, border, border + pool.width, border + pool.height)]
        (ImageDraw.Draw(mask).ellipse if pool.round else ImageDraw.Draw(mask).rectangle)(box, fill=255)
        image = Image.new("RGBA", size, rgb(pool.colour))
        image.putalpha(mask.filter(ImageFilter.GaussianBlur(blur * scale)))
        self.pictures[name] = Picture(image, scale, ((border - pool.left) * scale, (border - pool.top) * scale))
        return name
