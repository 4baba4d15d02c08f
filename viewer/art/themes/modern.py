"""A plain modern town: brick, timber and glass, with solar panels and tidy streets."""

from functools import partial
from random import Random

from viewer.art.drawing.fonts import Face
from viewer.art.drawing.palette import DEEP_LEAF, GLASS, LAMPLIGHT, LEAF, STEEL, WHITE, darker, is_pale, lighter, mix
from viewer.art.drawing.sketch import Sketch
from viewer.art.drawing.style import Flora, RoofNeeds, Style, Terrain, Wardrobe
from viewer.art.things import backdrops, fittings, motors, outskirts, props, street, trees

GRASS, GRAPHITE, PANEL, CEDAR = "#94c66c", "#454a5c", "#34508c", "#cc9458"


class Clad:
    face: Face = "Fira Sans"
    stone = "#d0ccc8"
    trims: tuple[str, ...] = ("#2f8f8c", "#e0604c", "#4a78c0", "#e8b040", "#5c9c58", "#8860b0")
    has_spires = True

    def wall(self, sketch: Sketch, left: float, top: float, width: float, height: float, colour: str) -> None:
        sketch.rect(left, top, width, height, colour, radius=0)
        if is_pale(colour):
            boards = "".join(f"M{left + 1} {top + y}h{width - 2}" for y in range(6, int(height), 6))
            sketch.line(boards, darker(colour, 0.1), 0.8)
        else:
            fittings.masonry(sketch, left, top, width, height, colour, (11, 5.4), 0.5, Random(f"{top}:{width}"))
        for x in (left, left + width - 4):
            sketch.rect(x, top, 4, height, "#f4f4f0", radius=0, edge=False)

    def window(self, sketch: Sketch, x: float, top: float, trim: str, rng: Random) -> None:
        sketch.rect(x - 21, top - 2, 42, 34, GRAPHITE)
        sketch.rect(
            x - 19, top, 29, 30, lighter(GLASS, 0.25), edge=False, lit=LAMPLIGHT if rng.random() < 0.7 else None
        )
        sketch.shape(f"M{x - 19} {top + 26}l16-26h8l-18 30h-6z", WHITE, edge=False, opacity=0.25)
        sketch.rect(x - 19, top, 29, rng.choice((3, 7, 12)), "#f0ece0", radius=0, edge=False)
        sketch.rect(x + 12, top, 7, 30, rng.choice((trim, trim, CEDAR)), radius=0, edge=False)
        sketch.rect(x - 23, top + 31, 46, 3, "#f4f4f0")
        for leaf in range(7 if rng.random() < 0.35 else 0):
            sketch.dot(x - 16 + leaf * 4, top + 29 - leaf % 2 * 2, 3, (LEAF, DEEP_LEAF, "#f090b0")[leaf % 3])

    def roof(self, sketch: Sketch, width: float, eaves: float, rise: float, colour: str, use: RoofNeeds) -> float:
        sketch.shade(0, eaves, width, 6, 0.2)
        return (
            self._pitched(sketch, width, eaves, rise, use)
            if use.is_home
            else self._flat(sketch, width, eaves, min(rise, 46), use)
        )

    def _pitched(self, sketch: Sketch, width: float, eaves: float, rise: float, use: RoofNeeds) -> float:
        tile, ridge = use.rng.choice(("#6c7080", "#a86454", "#5c6878")), eaves - rise
        sketch.shape(f"M-8 {eaves}L6 {ridge}H{width - 6}L{width + 8} {eaves}z", tile)
        fittings.masonry(sketch, 6, ridge + 2, width - 12, rise - 3, tile, (14, 8), 0.4, use.rng)
        sketch.rect(4, ridge - 2, width - 8, 5, darker(tile, 0.2), radius=2)
        sketch.rect(-10, eaves - 2, width + 20, 4.4, "#f4f4f0")
        self._panels(sketch, width * 0.12, ridge + rise * 0.22, width * 0.45, rise * 0.54)
        sketch.rect(width * 0.72, ridge + rise * 0.3, 19, rise * 0.42, lighter(GLASS, 0.4), lit=LAMPLIGHT)
        return ridge

    def _flat(self, sketch: Sketch, width: float, eaves: float, rise: float, use: RoofNeeds) -> float:
        rng, back = use.rng, eaves - rise
        sketch.rect(0, back, width, rise, "#eceae4")
        sketch.rect(5, back + 4, width - 10, rise - 9, "#8cb468", edge=False)
        for _ in range(min(200, int(width / 3))):
            tone = rng.choice(("#74a058", "#a8c878", "#74a058", "#e8d070", "#d898a8"))
            sketch.dot(rng.uniform(9, width - 9), rng.uniform(back + 9, eaves - 8), rng.uniform(1.2, 2.6), tone)
        sketch.shade(5, back + 4, width - 10, 4, 0.2)
        self._panels(sketch, 12, back + 6, width * 0.3, rise - 17)
        sketch.rect(width - 40, back - 2, 24, 18, STEEL, radius=2)
        sketch.dot(width - 28, back + 7, 5.6, darker(STEEL, 0.35))
        sketch.rect(-4, eaves - 5, width + 8, 7, GRAPHITE)
        return back

    def _panels(self, sketch: Sketch, left: float, top: float, width: float, height: float) -> None:
        count = max(1, min(30, round(width / 17)))
        sketch.rect(left, top, width, height, PANEL)
        sketch.shape(
            f"M{left + width * 0.2} {top + height}l{height * 0.6} {-height}h12l{-height * 0.6} {height}z",
            WHITE,
            edge=False,
            opacity=0.18,
        )
        grid = "".join(f"M{left + width * cell / count:.1f} {top}v{height}" for cell in range(count + 1))
        sketch.line(f"{grid}M{left} {top + height / 2}h{width}", mix(PANEL, WHITE, 0.55), 0.8)

    def gable(self, sketch: Sketch, x: float, base: float, width: float, height: float, colour: str) -> None:
        half = width * 0.42
        sketch.shape(
            f"M{x - half} {base}v{-height * 0.62}L{x} {base - height}L{x + half} {base - height * 0.62}V{base}z", CEDAR
        )
        slats = (step * 6 for step in range(-int(half / 6), int(half / 6) + 1))
        sketch.line(
            "".join(f"M{x + at} {base}v{-height * (1 - 0.38 * abs(at) / half) + 2:.1f}" for at in slats),
            darker(CEDAR, 0.18),
            0.8,
        )
        sketch.limb(
            f"M{x - half - 4} {base - height * 0.6}L{x} {base - height}L{x + half + 4} {base - height * 0.6}",
            GRAPHITE,
            3,
        )

    def sign(self, sketch: Sketch, x: float, top: float, width: float, name: str, trim: str) -> None:
        board = GRAPHITE if is_pale(trim) else darker(trim, 0.25)
        sketch.rect(x - width / 2, top, width, 25, board, radius=5, lit=darker(board, 0.2))
        sketch.text(x, top + 12.5, name, 17.5, WHITE, room=width - 16, lit=WHITE, face=self.face)


_WALLS = ("#c4846c", "#eeeae0", "#b8ccd8", "#b87864", "#e8dcb8", "#c0d0bc")
MODERN = Style(
    name="modern",
    terrain=Terrain(
        grass=GRASS,
        patches=("#84b860", "#a8d078", "#8cc064", "#b0d484"),
        tuft="#6ca850",
        flowers=("#fbf8f0", "#f4d048", "#fbf8f0"),
        zenith="#84c0f0",
        horizon="#eef6f4",
        paving="#dedad4",
        lane="#d0b4a4",
        road="#646878",
        marking="lines",
        sea="#4898c4",
    ),
    flora=Flora(
        trees={
            "cherry": trees.broadleaf(("#b86890", "#e094b4", "#f4bcd0", "#fde4ec"), None, 0.85, "#6c4840"),
            "lime": trees.broadleaf(("#387044", "#58a04c", "#80bc58", "#b0d878")),
            "oak": trees.broadleaf(("#2c5c44", "#40804c", "#5c9c54", "#88bc6c")),
            "maple": trees.broadleaf(("#984430", "#cc6834", "#e89440", "#f8c060"), None, 0.9),
            "birch": trees.birch,
            "poplar": trees.column(("#387044", "#54944c", "#78b058", "#a8d078")),
        },
        broad=("cherry", "lime", "oak", "maple", "lime", "birch", "oak"),
        slim="poplar",
        showy=("cherry", "maple"),
        shady="lime",
        blossoms=("#f090b0", "#90a8f0", "#fbf8f0", "#72b552"),
        density=0.4,
    ),
    architecture=Clad(),
    wardrobe=Wardrobe(
        skins=("#f8dcc8", "#f0c8a8", "#e6b98c", "#d4a070", "#a96f45", "#7c4c30"),
        hairs=("#221c24", "#221c24", "#33262a", "#63402a", "#94422a", "#dcbc80"),
        colours=("#2f8f8c", "#e0604c", "#4a78c0", "#e8b040", "#5c9c58", "#8860b0", "#2c3a62", "#e88fb0", "#ece8e0"),
        with_short_hair=("tshirt", "hoodie", "shirt", "jacket", "jumper", "suit"),
        with_long_hair=("tshirt", "dress", "cardigan", "jacket", "stripes", "hoodie"),
        headwear=("none", "none", "none", "none", "beanie"),
    ),
    props={
        "shelter": street.bus_shelter,
        "bicycle": street.bicycle,
        "planter": street.planter,
        "bench": props.bench,
        "bins": street.bins,
        "dog": props.dog,
    },
    lamp=street.slim_lamp,
    neighbour=partial(outskirts.themed_house, Clad(), _WALLS),
    backdrop=partial(backdrops.suburbs, grass=GRASS),
    motors={"hatchback": partial(motors.hatchback, "#e0604c"), "bus": partial(motors.bus, "#2f8f8c")},
    keeps_left=False,
    has_viaduct=True,
)
