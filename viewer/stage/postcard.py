"""A picture of a town as its files have it, with everyone at work or at home. It needs no history and no display."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from engine.state.town.blueprint import Blueprint
from viewer.art.atlas import atlas_for
from viewer.art.floorplan import floorplan
from viewer.art.manifest import Bounds, Manifest, Piece
from viewer.art.plots import plots
from viewer.art.still import still

BORDER, SKY = 120, 230
"""The margins in world pixels: BORDER beside and below the town, and SKY above it."""


def postcard(town: Blueprint, root: Path) -> Image.Image:
    atlas = atlas_for(town, root)
    shot, whole = atlas.manifest.town, atlas.manifest.bounds
    top, foot = max(whole.top, shot.top - SKY), min(whole.top + whole.height, shot.top + shot.height + BORDER)
    view = Bounds(left=shot.left - BORDER, top=top, width=shot.width + 2 * BORDER, height=foot - top)
    return still(atlas, [*atlas.manifest.scenery, *posed(town, atlas.manifest)], view, zoom=1.25)


def posed(town: Blueprint, manifest: Manifest) -> Iterator[Piece]:
    there = Counter[str]()
    for resident, living in town.livings.items():
        place = plots(town)[(living.job or living.home).id]
        stands = floorplan(place).stands
        x, y = (tiles * manifest.tile for tiles in stands[there[place.id] % len(stands)])
        there[place.id] += 1
        yield Piece(frame=manifest.figures[resident]["stand"]["front"][0], glow=manifest.halo, x=x, y=y, sort_y=y)
