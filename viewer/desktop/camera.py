"""What part of the town is on screen. It eases towards the director's shot until the viewer takes over."""

import math

from viewer.art.manifest import Manifest
from viewer.desktop.boxes import Box
from viewer.stage.house_style import STYLE


class Viewport:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.directed = True
        self.screen = Box(0, 0, 1, 1)
        self.x, self.y = self.town.centre
        self.zoom = 0.0
        """Screen units for each world pixel. It is zero until the first shot, which appears without easing."""

    @property
    def town(self) -> Box:
        town = self.manifest.town
        return Box(town.left, town.top, town.width, town.height)

    @property
    def view(self) -> Box:
        width, height = self.screen.width / self.zoom, self.screen.height / self.zoom
        return Box(self.x - width / 2, self.y - height / 2, width, height)

    def to_screen(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.x) * self.zoom + self.screen.width / 2, (y - self.y) * self.zoom + self.screen.height / 2

    def ease_to(self, wanted: Box, clear: Box, elapsed: float) -> None:
        """Moves towards showing the world's `wanted` box in the part of the screen that is `clear` of panels."""
        zoom = self._allowed(min(clear.width / wanted.width, clear.height / wanted.height))
        x, y = (wanted.centre[axis] - (clear.centre[axis] - self.screen.centre[axis]) / zoom for axis in (0, 1))
        x, y = self._inside(x, y, zoom)
        share = 1 - math.exp(-elapsed / STYLE.camera_easing_seconds) if self.zoom else 1
        # Easing the view's width, not the zoom, keeps each edge of the picture moving straight.
        self.zoom = 1 / (share / zoom + (1 - share) / (self.zoom or zoom))
        self.x, self.y = self.x + (x - self.x) * share, self.y + (y - self.y) * share
        self.settle()

    def drag(self, across: float, down: float) -> None:
        self.directed = False
        self.x, self.y = self.x - across / self.zoom, self.y - down / self.zoom
        self.settle()

    def magnify(self, factor: float, at: tuple[float, float]) -> None:
        """Zooms by `factor`, keeping the point under `at` still."""
        self.directed = False
        before, self.zoom = self.zoom, self._allowed(self.zoom * factor)
        self.x += (at[0] - self.screen.width / 2) * (1 / before - 1 / self.zoom)
        self.y += (at[1] - self.screen.height / 2) * (1 / before - 1 / self.zoom)
        self.settle()

    def settle(self) -> None:
        """Keeps the view inside the town's bounds, since nothing is painted beyond them."""
        self.zoom = self._allowed(self.zoom)
        self.x, self.y = self._inside(self.x, self.y, self.zoom)

    def _allowed(self, zoom: float) -> float:
        bounds = self.manifest.bounds
        return max(min(zoom, STYLE.closest_zoom), self.screen.width / bounds.width, self.screen.height / bounds.height)

    def _inside(self, x: float, y: float, zoom: float) -> tuple[float, float]:
        bounds, across, down = self.manifest.bounds, self.screen.width / zoom / 2, self.screen.height / zoom / 2
        return (
            max(bounds.left + across, min(x, bounds.left + bounds.width - across)),
            max(bounds.top + down, min(y, bounds.top + bounds.height - down)),
        )
