"""A northern fishing village: harled stone, slate, chimneys and gulls."""

from functools import partial
from random import Random

from viewer.art.drawing.fonts import Face
from viewer.art.drawing.palette import GLASS, LAMPLIGHT, WHITE, darker, is_pale, lighter, mix
from viewer.art.drawing.sketch import Sketch
from viewer.art.drawing.style import Flora, RoofNeeds, Style, Terrain, Wardrobe
from viewer.art.things import backdrops, boats, fittings, motors, outskirts, props, street, trees

GRASS, SLATE, PANTILE, GILT = "#92b270", "#616c88", "#c46a48", "#f4dc94"


class Harled:
    face: Face = "PT Serif"
    stone = "#b8b0a8"
    trims: tuple[str, ...] = ("#2f5c8c", "#b83c38", "#2f7060", "#d8a038", "#3f8ca0", "#84384c")
    has_spires = True

    def wall(self, sketch: Sketch, left: float, top: float, width: float, height: float, colour: str) -> None:
        rng = Random(f"{top}:{width}")
        sketch.rect(left, top, width, height, colour, radius=0)
        fittings.masonry(sketch, left, top, width, height, colour, (17, 9), 0.14 if is_pale(colour) else 0.5, rng)
        for course in range(int(height / 9)):
            long = 8 + course % 2 * 5
            for x in (left, left + width - long):
                sketch.rect(
                    x, top + course * height / int(height / 9), long, 8.4, mix(self.stone, colour, 0.25), edge=False
                )

    def window(self, sketch: Sketch, x: float, top: float, trim: str, rng: Random) -> None:
        sketch.rect(x - 14, top - 3, 28, 35, lighter(trim, 0.08))
        sketch.rect(
            x - 10.5, top, 21, 29, darker(GLASS, 0.12), edge=False, lit=LAMPLIGHT if rng.random() < 0.75 else None
        )
        sketch.shape(f"M{x - 10} {top + 24}l13-24h6l-16 29h-3z", WHITE, edge=False, opacity=0.2)
        sketch.line(f"M{x - 10.5} {top}h21v29h-21zM{x} {top}v29M{x - 10} {top + 14.5}h20", WHITE, 1.5)
        sketch.rect(x - 16, top + 30, 32, 4, lighter(self.stone, 0.3))

    def roof(self, sketch: Sketch, width: float, eaves: float, rise: float, colour: str, use: RoofNeeds) -> float:
        rng, ridge = use.rng, eaves - rise
        tile = PANTILE if not use.is_bare and rng.random() < 0.3 else mix(SLATE, "#54606c", rng.random())
        for x in () if use.is_bare else (15, width - 15):
            self._chimney(sketch, x, ridge + 4, colour, smokes=use.is_home == (x < 20))
        sketch.shade(0, eaves, width, 6, 0.22)
        sketch.rect(-2, ridge, width + 4, rise + 1, tile)
        fittings.masonry(sketch, 0, ridge + 2, width, rise - 2, tile, (11, 7.5), 0.55, rng)
        sketch.line(
            "".join(f"M0 {eaves - row * 7.5:.1f}h{width}" for row in range(1, int(rise / 7.5))), darker(tile, 0.28), 0.7
        )
        for _ in range(int(min(12, width / 50))):
            sketch.oval(rng.uniform(20, width - 20), rng.uniform(ridge + 8, eaves - 6), 4, 1.6, "#c0bc6c", opacity=0.55)
        sketch.rect(0, ridge - 2, width, 5, lighter(tile, 0.3), radius=2)
        sketch.rect(-3, eaves - 1, width + 6, 3.4, darker(tile, 0.4))
        steps = max(2, round(rise / 11))
        for step in range(steps):
            for left in (-5, width - 6):
                sketch.rect(
                    left,
                    ridge - 3 + step * (rise + 4) / steps,
                    11,
                    (rise + 4) / steps,
                    lighter(self.stone, step % 2 * 0.2),
                )
        if not use.is_bare and rise >= 46:
            count = max(1, min(12, int(width / 110)))
            for dormer in range(count):
                self._dormer(sketch, width * (dormer + 0.5) / count * 0.8 + width * 0.1, eaves - rise * 0.16, tile, use)
        if rng.random() < 0.6:
            street.gull(sketch, width * rng.choice((0.22, 0.76)), ridge - 1)
        return ridge

    def _chimney(self, sketch: Sketch, x: float, base: float, colour: str, *, smokes: bool) -> None:
        for puff in range(4 if smokes else 0):
            sketch.oval(
                x - 2 + puff * 8,
                base - 37 - puff * 7,
                4 + puff * 2.6,
                3.4 + puff * 1.3,
                WHITE,
                opacity=0.55 - puff * 0.1,
            )
        for left in (x - 8, x + 2):
            sketch.rect(left, base - 30, 6, 10, "#d89c64")
        sketch.rect(x - 11, base - 20, 22, 22, mix(colour, self.stone, 0.6))
        sketch.shade(x + 5, base - 20, 6, 22, 0.14)
        sketch.rect(x - 13, base - 22, 26, 4, lighter(self.stone, 0.25))

    def _dormer(self, sketch: Sketch, x: float, base: float, tile: str, use: RoofNeeds) -> None:
        sketch.shade(x + 12, base - 22, 7, 23, 0.22)
        sketch.shape(f"M{x - 13} {base}v-23l13-11l13 11v23z", "#f4f2ec")
        sketch.limb(f"M{x - 16} {base - 21}l16-14l16 14", darker(tile, 0.15), 3)
        sketch.rect(x - 8, base - 22, 16, 19, darker(GLASS, 0.12), lit=LAMPLIGHT if use.rng.random() < 0.7 else None)
        sketch.line(f"M{x} {base - 22}v19M{x - 8} {base - 12.5}h16", WHITE, 1.3)

    def gable(self, sketch: Sketch, x: float, base: float, width: float, height: float, colour: str) -> None:
        across, up = (width - 14) / 10, height / 6
        steps = f"v{-up:.2f}h{across:.2f}" * 5 + f"v{-up:.2f}h14v{up:.2f}" + f"h{across:.2f}v{up:.2f}" * 5
        sketch.shape(f"M{x - width / 2 + 6} {base}{steps}z", darker(colour, 1), edge=False, opacity=0.2)
        sketch.shape(f"M{x - width / 2} {base}{steps}z", colour)
        sketch.line(f"M{x - width / 2} {base}{steps}", lighter(self.stone, 0.35), 2.6)

    def sign(self, sketch: Sketch, x: float, top: float, width: float, name: str, trim: str) -> None:
        sketch.rect(x - width / 2, top, width, 25, darker(trim, 0.45) if not is_pale(trim) else "#28304c", radius=2)
        sketch.line(f"M{x - width / 2 + 3} {top + 3}h{width - 6}v19h{6 - width}z", GILT, 0.8, opacity=0.8)
        sketch.text(x, top + 12.8, name.upper(), 15.5, GILT, room=width - 18, lit=GILT, face=self.face)


_WALLS = ("#f4f2ec", "#e8c8c0", "#f4f2ec", "#b8d0dc", "#ecdca4", "#b4aca8")
_PINE = ("#27504a", "#356c54", "#4c8860", "#74a874")
COAST = Style(
    name="coast",
    terrain=Terrain(
        grass=GRASS,
        patches=("#7ca468", "#a8bc78", "#a49c98", "#b4b474"),
        tuft="#6c9458",
        flowers=("#fbf8f0", "#c890c8", "#f0d058"),
        zenith="#98b8d8",
        horizon="#e8eeee",
        paving="#cfcac2",
        lane="#b8b4b4",
        road="#6c6e80",
        marking="lines",
        sea="#43809c",
        shore="#d4c8ac",
        is_rocky=True,
    ),
    flora=Flora(
        trees={
            "pine": trees.pine(_PINE, parasol=False),
            "birch": trees.birch,
            "rowan": trees.broadleaf(("#3c6444", "#5c8848", "#84a450", "#b0c070"), "#d8402c", 0.78),
            "spruce": trees.spruce,
        },
        broad=("rowan", "pine", "spruce", "birch", "pine"),
        slim="spruce",
        showy=("rowan", "birch"),
        shady="rowan",
        blossoms=("#f4cc38", "#f4cc38", "#b878c0", "#c890d0"),
        density=0.2,
    ),
    architecture=Harled(),
    wardrobe=Wardrobe(
        skins=("#f8dcc8", "#f4d2b8", "#f4d2b8", "#f0c8a8", "#f0c8a8", "#eab898", "#eab898", "#b07850"),
        hairs=("#33262a", "#63402a", "#63402a", "#94422a", "#d06e2c", "#dcbc80"),
        colours=("#2c3a62", "#3f7060", "#b8443c", "#d8a838", "#4a78a8", "#ece4d0", "#7c5480", "#b5663c"),
        with_short_hair=("jumper", "jumper", "coat", "jacket", "overalls", "stripes"),
        with_long_hair=("jumper", "cardigan", "cardigan", "coat", "dress"),
        headwear=("none", "none", "beanie", "flatcap"),
    ),
    props={
        "phone": street.phone_box,
        "creels": street.creels,
        "bench": props.bench,
        "sheep": street.sheep,
        "dinghy": partial(boats.dinghy, colour="#3f8ca0", afloat=False),
        "postbox": street.pillar_box,
        "anchor": street.anchor,
    },
    lamp=street.old_lamp,
    neighbour=partial(outskirts.themed_house, Harled(), _WALLS),
    backdrop=partial(backdrops.moors, grass=GRASS),
    motors={"post_van": partial(motors.van, street.POST_RED), "farm_truck": partial(motors.farm_truck, "#4c7058")},
    keeps_left=True,
)
