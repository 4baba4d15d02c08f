"""An atlas, loaded onto the graphics card."""

from typing import NamedTuple

from arcade import ArcadeContext, gl

from viewer.art.atlas import Atlas
from viewer.art.manifest import Frame
from viewer.desktop.pixels import Decoding, decode
from viewer.desktop.quads import Corners, texture_of


class Cutout(NamedTuple):
    texture: gl.Texture2D
    source: Corners
    anchor_x: float
    anchor_y: float
    width: float
    height: float


class Pictures:
    def __init__(self, context: ArcadeContext, atlas: Atlas, decoding: Decoding | None = None) -> None:
        self.key, self.manifest = atlas.key, atlas.manifest
        decoding = decoding or decode(atlas)
        self.files = {name: texture_of(context, decoding.pop(name).result()) for name in self.manifest.files}
        self.cutouts = {name: self._cutout(frame) for name, frame in self.manifest.frames.items()}

    def portrait(self, resident: str | None) -> Cutout | None:
        """A resident's portrait, or None if they have moved away since the frame was made."""
        return self.cutouts.get(self.manifest.portraits.get(resident or "", ""))

    def _cutout(self, frame: Frame) -> Cutout:
        sheet, (left, top, width, height) = self.files[self.manifest.sheets[frame.sheet]], frame.rect
        source = (left / sheet.width, top / sheet.height, (left + width) / sheet.width, (top + height) / sheet.height)
        return Cutout(sheet, source, *frame.anchor, *frame.size)
