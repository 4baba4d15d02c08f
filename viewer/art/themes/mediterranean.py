"""A Mediterranean or Latin quarter: stucco, clay tiles, shutters and bougainvillea."""

from functools import partial
from random import Random

from viewer.art.drawing.fonts import Face
from viewer.art.drawing.palette import CREAM, DEEP_LEAF, GLASS, IRON, LAMPLIGHT, LEAF, RED, darker, lighter, mix
from viewer.art.drawing.sketch import Sketch, text_width
from viewer.art.drawing.style import Flora, RoofNeeds, Style, Terrain, Wardrobe
from viewer.art.things import backdrops, motors, outskirts, props, street, trees

GRASS, TILE, COBALT = "#c2c47a", "#d0744a", "#27508c"


class Stuccoed:
    face: Face = "PT Serif"
    stone = "#e4cca0"
    trims: tuple[str, ...] = ("#3f7fb8", "#3f8c6c", "#c4503c", "#38a0a4", "#d89c30", "#7c6cb0")
    has_spires = False

    def wall(self, sketch: Sketch, left: float, top: float, width: float, height: float, colour: str) -> None:
        rng = Random(f"{top}:{width}")
        sketch.rect(left, top, width, height, colour, radius=0)
        for _ in range(min(20, int(width * height / 2200))):
            x, y = left + rng.uniform(16, width - 16), top + rng.uniform(8, height - 10)
            sketch.oval(x, y, 15, 6, lighter(colour, 0.5), opacity=0.35)
            if rng.random() < 0.4:
                sketch.line(f"M{x - 8} {y}h6m3 0h6m-11 4h6", mix(colour, TILE, 0.55), 2.6)
        for x in (left, left + width - 7):
            sketch.rect(x, top, 7, height, lighter(colour, 0.6), radius=0, edge=False)

    def window(self, sketch: Sketch, x: float, top: float, trim: str, rng: Random) -> None:
        sketch.rect(x - 12, top - 4, 24, 37, CREAM)
        sketch.rect(
            x - 9, top - 1, 18, 33, darker(GLASS, 0.35), edge=False, lit=LAMPLIGHT if rng.random() < 0.75 else None
        )
        sketch.line(f"M{x} {top}v32M{x - 9} {top + 9}h18", CREAM, 1.1)
        for left in (x - 20, x + 10):
            sketch.rect(left, top - 2, 10, 34, trim)
            sketch.line("".join(f"M{left + 2} {top + 2 + slat * 4}h6" for slat in range(7)), darker(trim, 0.35), 0.8)
        sketch.line(
            f"M{x - 15} {top + 21}h30" + "".join(f"M{x - 15 + bar * 5} {top + 21}v12" for bar in range(7)), IRON, 1
        )
        sketch.rect(x - 17, top + 32, 34, 3.4, CREAM)
        bloom = rng.choice((RED, "#f078a8", None))
        for leaf in range(12 if bloom else 0):
            sketch.dot(
                x + rng.uniform(-13, 13),
                top + rng.uniform(22, 31),
                3.2 if leaf < 6 else 2,
                LEAF if leaf < 6 else bloom or RED,
            )

    def roof(self, sketch: Sketch, width: float, eaves: float, rise: float, colour: str, use: RoofNeeds) -> float:
        rng, rise = use.rng, min(rise, 56)
        tile, ridge, hip = mix(TILE, "#dc9058", rng.random()), eaves - rise, min(24, width / 7)
        sketch.shade(0, eaves, width, 7, 0.22)
        sketch.shape(f"M-9 {eaves}L{hip} {ridge}H{width - hip}L{width + 9} {eaves}z", darker(tile, 0.28))
        rows, count = max(2, round(rise / 10)), min(120, int(width / 9))
        tones: dict[str, list[str]] = {
            tone: [] for tone in (tile, lighter(tile, 0.14), lighter(tile, 0.3), darker(tile, 0.1))
        }
        for row in range(rows):
            for rib in range(count + 1):
                ends = [
                    (hip - (hip + 6) * share, ridge + rise * share)
                    for share in ((row + 0.3) / rows, (row + 0.8) / rows)
                ]
                points = (f"{inset + (width - 2 * inset) * rib / count:.1f} {y + 1:.1f}" for inset, y in ends)
                tones[rng.choices(list(tones), (6, 4, 1, 2))[0]].append("M" + "L".join(points))
        for tone, tiles in tones.items():
            sketch.line("".join(tiles) or "M0 0", tone, 6.4)
        sketch.rect(hip - 3, ridge - 2, width - 2 * hip + 6, 6, lighter(tile, 0.25), radius=3)
        if not use.is_bare:
            x = width * rng.choice((0.25, 0.75))
            sketch.rect(x - 7, ridge - 10, 14, 24, lighter(colour, 0.5))
            sketch.rect(x - 3, ridge - 7, 6, 6, darker(colour, 0.7), edge=False)
            sketch.shape(f"M{x - 11} {ridge - 9}l11-8l11 8z", tile)
            if use.is_home or rng.random() < 0.4:
                self._bougainvillea(sketch, rng.choice((2, width - 2)), eaves, rng)
        return ridge

    def _bougainvillea(self, sketch: Sketch, x: float, top: float, rng: Random) -> None:
        inwards = 1 if x < 10 else -1
        for colour, size, count in ((DEEP_LEAF, 5, 18), ("#c02c84", 3.8, 30), ("#ec68b0", 2.3, 30)):
            for _ in range(count):
                reach = rng.random() ** 1.6
                across, down = (
                    (reach * 40, rng.uniform(-14, 0)) if rng.random() < 0.5 else (rng.uniform(-7, 5), reach * 52 - 8)
                )
                sketch.dot(x + inwards * across, top + down, size, colour)

    def gable(self, sketch: Sketch, x: float, base: float, width: float, height: float, colour: str) -> None:
        half = width / 2
        curve = (
            f"M{x - half} {base}v{-height * 0.28}q{half * 0.5} 0 {half * 0.52} {-height * 0.38}"
            f"a{half * 0.48} {height * 0.34} 0 0 1 {half * 0.96} 0"
            f"q{half * 0.02} {height * 0.38} {half * 0.52} {height * 0.38}V{base}"
        )
        sketch.shape(f"{curve}z", colour)
        sketch.limb(curve, lighter(self.stone, 0.5), 3)

    def sign(self, sketch: Sketch, x: float, top: float, width: float, name: str, trim: str) -> None:
        sketch.rect(x - width / 2, top, width, 25, "#fcf8ec", radius=2, lit="#d8ccac")
        sketch.line(f"M{x - width / 2 + 2} {top + 2}h{width - 4}v21h{4 - width}z", COBALT, 1.5)
        for side in (-1, 1) if text_width(name, 17, self.face) < width - 44 else ():
            sketch.shape(f"M{x + side * (width / 2 - 12)} {top + 7}l5 5.5l-5 5.5l-5-5.5z", "#f0b838")
        sketch.text(x, top + 12, name, 17, COBALT, room=width - 14, face=self.face)


_WALLS = ("#fbf4e4", "#f0cc88", "#ecb098", "#fbf4e4", "#f4dcb0", "#b8d4dc")
MEDITERRANEAN = Style(
    name="mediterranean",
    terrain=Terrain(
        grass=GRASS,
        patches=("#acb868", "#d8cc88", "#b4bc70", "#dcc490"),
        tuft="#94a054",
        flowers=("#e0483c", "#fbf8f0", "#a088d0"),
        zenith="#5cacec",
        horizon="#f4f0dc",
        paving="#f0e0c0",
        lane="#e0b894",
        road="#b8a898",
        marking="cobbles",
        sea="#30a4c4",
        shore="#f4e2b4",
    ),
    flora=Flora(
        trees={
            "olive": trees.broadleaf(("#54705c", "#7c9474", "#a0b48c", "#c8d4b0"), None, 0.8, "#84705c"),
            "orange": trees.broadleaf(("#285c3c", "#3c7c44", "#58984c", "#80b45c"), "#f89828", 0.72),
            "stone_pine": trees.pine(("#2c5840", "#407848", "#609450", "#8cb464"), parasol=True),
            "palm": trees.palm,
            "cypress": trees.column(("#20483c", "#2c6044", "#40784c", "#609458")),
        },
        broad=("orange", "olive", "stone_pine", "palm", "olive", "cypress"),
        slim="cypress",
        showy=("palm", "stone_pine"),
        shady="orange",
        blossoms=("#d83890", "#9c84d4", "#e8503f", "#fbf8f0"),
        density=0.36,
    ),
    architecture=Stuccoed(),
    wardrobe=Wardrobe(
        skins=("#f0cca8", "#e6b98c", "#dcb084", "#d4a070", "#c68a5a", "#a96f45"),
        hairs=("#221c24", "#221c24", "#33262a", "#523424", "#7a4428"),
        colours=("#f6f0e0", "#3f7fb8", "#d8503c", "#f0b838", "#38a0a4", "#e88fa0", "#7c9458", "#2c3a62"),
        with_short_hair=("shirt", "shirt", "stripes", "tshirt", "jacket"),
        with_long_hair=("dress", "dress", "shirt", "stripes", "cardigan"),
        headwear=("none", "none", "none", "hat", "beret"),
    ),
    props={
        "parasol": street.parasol,
        "urns": street.urns,
        "scooter": props.scooter,
        "cat": street.cat,
        "bench": props.bench,
    },
    lamp=street.old_lamp,
    neighbour=partial(outskirts.themed_house, Stuccoed(), _WALLS),
    backdrop=partial(backdrops.hill_towns, grass=GRASS),
    motors={"runabout": partial(motors.runabout, "#e0584c"), "lemon_van": partial(motors.three_wheeler, "#78b8cc")},
    keeps_left=False,
    neighbour_gap=3,
)
