"""What a viewer adds for the weather and the shot: umbrellas, and the dark around a staged scene."""

from PIL import Image

from viewer.art.drawing.palette import INK, IRON, darker, lighter, rgb
from viewer.art.drawing.raster import Picture
from viewer.art.drawing.sketch import Sketch
from viewer.art.people.figures import HEIGHT

UMBRELLA_HEIGHT = 16
SPOTLIGHT_PIXELS, SPOTLIGHT_CLEAR, SPOTLIGHT_DARKEST = 128, 0.42, 0.8


def umbrella(colour: str) -> Sketch:
    """Draws an umbrella, anchored at its holder's feet. The shaft stops at the head, so that it suits any facing."""
    sketch, rim = Sketch(-30, -HEIGHT - 26, 30, -HEIGHT + 12), -HEIGHT + 3
    sketch.line(f"M0 {rim + 3}v-23", IRON, 1.6)
    sketch.shape(f"M-24 {rim}q3-17 24-17t24 17q-8-5-16 0q-8-5-16 0q-8-5-16 0z", colour)
    sketch.shape(f"M-8 {rim}q0-12 8-17q8 5 8 17q-8-5-16 0z", lighter(colour, 0.55), edge=False)
    sketch.shape(f"M8 {rim}q0-12-8-17q21 0 24 17q-8-5-16 0z", darker(colour, 0.15), edge=False)
    return sketch


def spotlight() -> Picture:
    """Makes the spotlight, which is clear in the middle and dark towards the edges."""

    def opacity(level: int) -> int:
        # Pillow's gradient reaches 255 in its corners, and so about 180 at the middle of a side.
        share = max(0.0, min(1.0, (level / 200 - SPOTLIGHT_CLEAR) / (1 - SPOTLIGHT_CLEAR)))
        return round(255 * SPOTLIGHT_DARKEST * share * share * (3 - 2 * share))

    size = (SPOTLIGHT_PIXELS, SPOTLIGHT_PIXELS)
    image = Image.new("RGBA", size, rgb(INK))
    image.putalpha(Image.radial_gradient("L").resize(size).point(opacity))
    return Picture(image, 1, (SPOTLIGHT_PIXELS / 2, SPOTLIGHT_PIXELS / 2))
