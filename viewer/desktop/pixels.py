"""Pictures as a graphics card takes them. It needs no Arcade, so they can be decoded while that is being imported."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PIL import Image

from viewer.art.atlas import Atlas

Pixels = tuple[tuple[int, int], bytes]
Decoding = dict[str, Future[Pixels]]


def pixels_of(image: Image.Image) -> Pixels:
    """Colours are multiplied by their opacity first, or edges would go dark when scaled."""
    return image.size, image.convert("RGBa" if image.mode == "RGBA" else "RGBA").tobytes()


def decode(atlas: Atlas) -> Decoding:
    """Returns at once, with each of its files under way."""
    pool = ThreadPoolExecutor(2, "decoder")
    decoding = {name: pool.submit(_read, atlas.folder / name) for name in atlas.manifest.files}
    pool.shutdown(wait=False)
    return decoding


def _read(path: Path) -> Pixels:
    with Image.open(path) as image:
        # In one piece: after each, this thread would have to wait its turn for the interpreter.
        image.decodermaxblock = path.stat().st_size
        return pixels_of(image)
