"""All that the art needs to know of a theme. Each is filled in by a module of `themes`."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Literal, Protocol

from engine.state.people.look import Headwear, Outfit
from viewer.art.drawing.fonts import Face
from viewer.art.drawing.sketch import Sketch

Prop = Callable[[Sketch], None]
"""Draws something that stands on the origin."""
Plant = Callable[[Sketch, Random], None]


class Architecture(Protocol):
    """How any building is finished. `x` is the middle of a thing, and `colour` that of the wall that it is on."""

    face: Face
    stone: str
    trims: tuple[str, ...]
    """For doors, awnings, quilts and boats."""
    has_spires: bool

    def wall(self, sketch: Sketch, left: float, top: float, width: float, height: float, colour: str) -> None: ...

    def window(self, sketch: Sketch, x: float, top: float, trim: str, lot: Random) -> None:
        """About 30 high, and at most 44 wide."""

    def roof(self, sketch: Sketch, width: float, eaves: float, rise: float, colour: str, use: "Use") -> float:
        """From x = 0 to `width`, and no higher than about `rise`. Returns the y of its ridge."""

    def gable(self, sketch: Sketch, x: float, base: float, width: float, height: float, colour: str) -> None: ...

    def sign(self, sketch: Sketch, x: float, top: float, width: float, name: str, trim: str) -> None:
        """25 high."""


@dataclass(frozen=True)
class Use:
    """What a roof is over."""

    is_home: bool
    lot: Random
    is_bare: bool = False
    """A gable or a tower will stand in the middle of it."""


@dataclass(frozen=True)
class Terrain:
    grass: str
    patches: tuple[str, ...]
    tuft: str
    flowers: tuple[str, ...]
    zenith: str
    horizon: str
    paving: str
    lane: str
    road: str
    marking: Literal["hazard", "lines", "cobbles"]
    sea: str = "#4fa8c4"
    shore: str = "#ecd7a8"
    is_rocky: bool = False


@dataclass(frozen=True)
class Flora:
    trees: dict[str, Plant]
    broad: tuple[str, ...]
    """The trees to draw lots among."""
    slim: str
    """The tree for a gap one tile wide."""
    showy: tuple[str, str]
    """The pair in a park."""
    shady: str
    """The one over a well or a square."""
    blossoms: tuple[str, ...]
    density: float = 0.6


@dataclass(frozen=True)
class Wardrobe:
    """What is drawn by lot for a look that does not say."""

    skins: tuple[str, ...]
    hairs: tuple[str, ...]
    colours: tuple[str, ...]
    with_short_hair: tuple[Outfit, ...]
    with_long_hair: tuple[Outfit, ...]
    headwear: tuple[Headwear, ...]


@dataclass(frozen=True)
class Style:
    name: str
    terrain: Terrain
    flora: Flora
    architecture: Architecture
    wardrobe: Wardrobe
    props: dict[str, Prop]
    lamp: Prop
    neighbour: Callable[[int], Sketch]
    """A house in the margin, by its number."""
    backdrop: Callable[[float], Sketch] | None
    """What lies along the horizon, for a width. Its origin is its left end."""
    motors: dict[str, Callable[[], Sketch]]
    keeps_left: bool
    neighbour_gap: int = 6
    """Tiles from one house to the next, behind the town."""
    is_indian: bool = False
    is_rural: bool = False
    has_viaduct: bool = False
    """Whether a station brings an elevated railway and a skyline."""
