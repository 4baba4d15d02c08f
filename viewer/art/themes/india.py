"""Gurgaon, and the village."""

from dataclasses import replace
from functools import partial
from random import Random

from viewer.art.drawing.fonts import Face
from viewer.art.drawing.palette import BRIGHTS, CLAY, CREAM, GRASS, SUN, YELLOW, darker, lighter, mix
from viewer.art.drawing.sketch import Sketch
from viewer.art.drawing.style import Flora, RoofNeeds, Style, Terrain, Wardrobe
from viewer.art.things import fittings, outskirts, plants, props, rustic, vehicles


class Plastered:
    """The architecture for kinds of place that have no Indian building of their own."""

    face: Face = "Hind"
    stone = "#dcc0a0"
    trims: tuple[str, ...] = BRIGHTS
    has_spires = True

    def __init__(self, *, is_tiled: bool) -> None:
        self._is_tiled = is_tiled

    def wall(self, sketch: Sketch, left: float, top: float, width: float, height: float, colour: str) -> None:
        sketch.rect(left, top, width, height, colour, radius=0)
        sketch.rect(left - 2, top + height - 3, width + 4, 3, lighter(colour, 0.55))

    def window(self, sketch: Sketch, x: float, top: float, trim: str, rng: Random) -> None:
        fittings.shutters(sketch, x, top, rng, trim)

    def roof(self, sketch: Sketch, width: float, eaves: float, rise: float, colour: str, use: RoofNeeds) -> float:
        if self._is_tiled:
            fittings.pitched_roof(sketch, width, eaves + 2, rise, CLAY, tiled=True)
            return eaves - rise
        sketch.rect(0, eaves - 30, width, 30, lighter(colour, 0.5))
        sketch.rect(5, eaves - 26, width - 10, 22, mix(colour, "#b9a99a", 0.7), edge=False)
        sketch.rect(-3, eaves - 3, width + 6, 6, lighter(colour, 0.65))
        fittings.water_tank(sketch, 26, eaves - 8)
        fittings.dish(sketch, width - 24, eaves - 8)
        return eaves - 30

    def gable(self, sketch: Sketch, x: float, base: float, width: float, height: float, colour: str) -> None:
        half = width / 2
        sketch.shape(
            f"M{x - half} {base}v{-height * 0.4}a{half} {height * 0.6} 0 0 1 {width} 0V{base}z", lighter(colour)
        )

    def sign(self, sketch: Sketch, x: float, top: float, width: float, name: str, trim: str) -> None:
        sketch.rect(x - width / 2, top, width, 25, darker(trim, 0.55), radius=3)
        sketch.text(x, top + 12.5, name.upper(), 19, "#ffe680", room=width - 16, lit="#ffe680")


GURGAON = Style(
    name="gurgaon",
    terrain=Terrain(
        grass=GRASS,
        patches=("#86b45c", "#b0cc74", "#8ebc60", "#c4c880"),
        tuft="#6fa050",
        flowers=(SUN, YELLOW, CREAM),
        zenith="#8cc8ec",
        horizon="#f0f2dc",
        paving="#e8d3b0",
        lane="#dcae8a",
        road="#6f6c7c",
        marking="hazard",
    ),
    flora=Flora(
        trees={kind: partial(plants.tree, kind=kind) for kind in plants.FOLIAGE},
        broad=("neem", "peepal", "neem", "gulmohar", "peepal", "amaltas", "neem"),
        slim="ashoka",
        showy=("gulmohar", "amaltas"),
        shady="peepal",
        blossoms=plants.BLOSSOMS,
    ),
    architecture=Plastered(is_tiled=False),
    wardrobe=Wardrobe(
        skins=("#e6b98c", "#dba577", "#c68a5a", "#a96f45", "#8f5a38"),
        hairs=("#261c24", "#261c24", "#1c1820", "#3a3238", "#5a2f24", "#d8d4d0"),
        colours=(*BRIGHTS, "#f4ecdc", "#33405e", "#b89a5a", "#a8324a", "#2f7d5b"),
        with_short_hair=("shirt", "tshirt", "hoodie", "kurta", "waistcoat", "suit"),
        with_long_hair=("sari", "salwar", "sari", "salwar", "tshirt"),
        headwear=("none", "none", "none", "none", "cap", "turban"),
    ),
    props=props.PROPS,
    lamp=props.lamp,
    neighbour=outskirts.house,
    backdrop=None,
    motors={"auto": vehicles.auto, "taxi": vehicles.taxi},
    keeps_left=True,
    is_indian=True,
    has_viaduct=True,
)
VILLAGE = replace(
    GURGAON,
    name="village",
    architecture=Plastered(is_tiled=True),
    props=rustic.PROPS,
    lamp=rustic.lantern_post,
    neighbour=rustic.hut,
    is_rural=True,
)
