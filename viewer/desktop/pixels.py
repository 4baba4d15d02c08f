"""Decodes pictures for the graphics card. It does not need Arcade, so it can run while that is being imported."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PIL import Image

from viewer.art.atlas import Atlas

Pixels = tuple[tuple[int, int], bytes]
Decoding = dict[str, Future[Pixels]]


def pixels_of(image: Image.Image) -> Pixels:
    """Converts an image to pixels with premultiplied alpha. Without that, edges would go dark when scaled."""
    return image.size, image.convert("RGBa" if image.mode == "RGBA" else "RGBA").tobytes()


def decode(atlas: Atlas) -> Decoding:
    """Starts decoding each of the atlas's files in the background, and returns at once."""
    pool = ThreadPoolExecutor(2, "decoder")
    decoding = {name: pool.submit(_read, atlas.folder / name) for name in atlas.manifest.files}
    pool.shutdown(wait=False)
    return decoding


def _read(path: Path) -> Pixels:
    with Image.open(path) as image:
        # Decode in one block, because after each block this thread would have to wait for the interpreter lock.
        image.decodermaxblock = path.stat().st_size
        return pixels_of(image)
