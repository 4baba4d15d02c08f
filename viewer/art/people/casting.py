"""The residents' frames: figures and portraits."""

from pathlib import Path

from engine.state.town.blueprint import Blueprint
from viewer.art.drawing.gallery import Gallery
from viewer.art.drawing.raster import Picture
from viewer.art.manifest import FACINGS, POSES, Facing, Figure
from viewer.art.people import figures
from viewer.art.people.heads import View
from viewer.art.people.looks import Appearance, cast_looks
from viewer.art.people.portraits import portrait_files, read_portrait

VIEWS: dict[Facing, View] = {"front": "front", "back": "back", "left": "side", "right": "side"}
PORTRAIT_SIZE, PORTRAIT_PIXELS, FEW_LOOKS = 42, 168, 14
PIXELS_FOR_PORTRAITS = 3_000_000


def cast(town: Blueprint, root: Path, gallery: Gallery) -> tuple[dict[str, Figure], dict[str, str]]:
    souls, looks = town.souls, cast_looks(town)
    names = {look: f"look{index}" for index, look in enumerate(dict.fromkeys(looks.values()))}
    # The camera comes close to faces, so they are drawn finer than buildings while there is room.
    founders = {looks[who] for who, soul in souls.items() if not soul.front.arrived}
    scale = 3 if len(founders) <= FEW_LOOKS and len(names) <= 2 * FEW_LOOKS else 1.75
    drawn = {look: _figure(name, look, scale, gallery) for look, name in names.items()}
    for look, name in names.items():
        gallery.hang(f"{name}.portrait", figures.bust(look), PORTRAIT_PIXELS / PORTRAIT_SIZE)
    portraits = {resident: f"{names[looks[resident]]}.portrait" for resident in souls}
    supplied = {resident: files for resident in souls if (files := portrait_files(root, resident))}
    for index, (resident, files) in enumerate(supplied.items()):
        side = min(PORTRAIT_PIXELS, int((PIXELS_FOR_PORTRAITS / len(supplied)) ** 0.5))
        if image := read_portrait(files, side):
            portraits[resident] = f"portrait{index}"
            gallery.pictures[portraits[resident]] = Picture(image, side / PORTRAIT_SIZE, (side / 2, side / 2))
    return {resident: drawn[looks[resident]] for resident in souls}, portraits


def _figure(name: str, look: Appearance, scale: float, gallery: Gallery) -> Figure:
    frames: dict[figures.Stance, str] = {}

    def frame(stance: figures.Stance, facing: Facing) -> str:
        if stance not in frames:
            frames[stance] = gallery.hang(f"{name}.{len(frames)}", figures.figure(look, stance), scale)
        return gallery.mirror(frames[stance]) if facing == "left" and stance.view == "side" else frames[stance]

    return {
        pose: {
            facing: tuple(frame(stance, facing) for stance in figures.stances(pose, VIEWS[facing]))
            for facing in FACINGS
        }
        for pose in POSES
    }
