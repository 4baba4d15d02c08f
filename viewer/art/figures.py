"""One figure that any resident can wear, standing on the origin, in each pose."""

from dataclasses import dataclass, replace

from viewer.art.heads import Face, View, hair_behind, head
from viewer.art.looks import Appearance
from viewer.art.manifest import Pose
from viewer.art.palette import CREAM, GOLD, INK, ORANGE, STEEL, TUBELIGHT, WHITE, darker, lighter, mix
from viewer.art.sketch import Sketch

HEIGHT, HEAD_Y, SHOULDER_Y = 56, -39, -26
TROUSERS = "#3b3f5e"
FRAMES_A_SECOND: dict[Pose, float] = {"stand": 1, "walk": 8, "talk": 4, "phone": 2, "eat": 2, "work": 3, "sleep": 1}
Hand = tuple[float, float]


@dataclass(frozen=True)
class Stance:
    view: View = "front"
    stride: int = 0
    """Which foot leads: -1, 0 or 1."""
    face: Face = "calm"
    left_hand: Hand | None = None
    right_hand: Hand | None = None
    holds: str | None = None
    nod: float = 0


def stances(pose: Pose, view: View) -> tuple[Stance, ...]:
    """The animation of a pose. Equal stances share a frame."""
    still = Stance(view)
    if pose == "sleep":
        return (Stance(face="asleep"),)
    if pose == "walk":
        return (replace(still, stride=1), still, replace(still, stride=-1), still)
    if pose == "stand" or view == "back":
        return (still,)
    if pose == "talk":
        speaking, listening = (
            replace(still, face="speaking", right_hand=(13, -26)),
            replace(still, right_hand=(12, -21)),
        )
        return (speaking, listening, speaking, still)
    if pose == "phone":
        return tuple(Stance(view, right_hand=(7, -22), holds="phone", nod=nod) for nod in (0.8, 1.6))
    if pose == "eat":
        plate = Stance(left_hand=(-8, -18), right_hand=(4, -20), holds="plate")
        return (plate, replace(plate, right_hand=(4, -30), face="speaking"))
    return tuple(
        Stance(left_hand=(-5, -20 - lift), right_hand=(5, -20 + lift), holds="ledger", nod=1) for lift in (-1.5, 1.5)
    )


def figure(look: Appearance, stance: Stance) -> Sketch:
    sketch = Sketch(-24, -62, 24, 6)
    if stance.face == "asleep":
        _asleep(sketch, look)
        return sketch
    view, bounce = stance.view, -1.2 * abs(stance.stride)
    sketch.shadow(0, -0.5, 11, 3.6)
    _legs(sketch, look, stance)
    with sketch.at(0, bounce):
        with sketch.at(0, HEAD_Y):
            hair_behind(sketch, look, view)
        if view == "side":
            _arm(sketch, look, (2, SHOULDER_Y), (3 + stance.stride * 6, -15))
        with sketch.at(0, 0, mirrored=view == "back"):
            _clothes(sketch, look, view)
        with sketch.at(0, HEAD_Y + stance.nod):
            head(sketch, look, view, stance.face)
        if view == "side":
            _arm(sketch, look, (-1, SHOULDER_Y + 1), stance.right_hand or (-1 - stance.stride * 6, -14.5))
        else:
            _arm(sketch, look, (-7, SHOULDER_Y), stance.left_hand or (-10.5, -15 + stance.stride * 2))
            _arm(sketch, look, (7, SHOULDER_Y), stance.right_hand or (10.5, -15 - stance.stride * 2))
        _held(sketch, look, stance)
    return sketch


def bust(look: Appearance) -> Sketch:
    """Head and shoulders on a square of their own colour."""
    sketch = Sketch(-21, -21, 21, 21)
    backdrop = mix(look.clothes, CREAM, 0.55)
    sketch.rect(-22, -22, 44, 44, darker(backdrop, 0.14), edge=False)
    sketch.dot(0, 0, 19, backdrop)
    with sketch.at(0, 43.5, 1.14):
        with sketch.at(0, HEAD_Y):
            hair_behind(sketch, look, "front")
        for side in (-1, 1):
            _arm(sketch, look, (side * 7, SHOULDER_Y), (side * 11, -14))
        _clothes(sketch, look, "front")
        with sketch.at(0, HEAD_Y):
            head(sketch, look, "front")
    return sketch


def _legs(sketch: Sketch, look: Appearance, stance: Stance) -> None:
    cloth = {"kurta": CREAM, "waistcoat": CREAM, "salwar": look.accent, "suit": darker(look.clothes, 0.2)}
    for side in (1, -1):
        if stance.view == "side":
            hip, x, y = side * 1.2, side * 1.6 + side * stance.stride * 4.5, -2.0
        else:
            hip, x, y = side * 3.2, side * 3.5, -2.0 - 3 * (side == stance.stride)
        sketch.limb(f"M{hip} -14L{x} {y - 1}", cloth.get(look.outfit, TROUSERS), 4.2)
        sketch.oval(x + (1.4 if stance.view == "side" else 0), y + 0.6, 3.3, 2, "#4a3038", edge=True)


def _arm(sketch: Sketch, look: Appearance, shoulder: Hand, hand: Hand) -> None:
    raised = hand[1] < -17.5
    elbow = (shoulder[0] * 1.35 + 1, -19.5) if raised else ((shoulder[0] + hand[0] * 2) / 3, -20.5)
    upper = f"M{shoulder[0]} {shoulder[1]}L{elbow[0]:.1f} {elbow[1]}"
    sleeve = {"waistcoat": CREAM, "sari": look.accent}.get(look.outfit, look.clothes)
    bare = look.outfit in ("tshirt", "sari", "shirt")
    sketch.limb(f"{upper}L{hand[0]} {hand[1]}", look.skin if bare else sleeve, 3.2)
    if bare:
        sketch.limb(upper, sleeve, 3.6)
    sketch.dot(*hand, 2.2, look.skin, edge=True)


def _clothes(sketch: Sketch, look: Appearance, view: View) -> None:
    half = 6.2 if view == "side" else 7.6
    hem, flare = {"sari": (-3, 2), "salwar": (-8, 2.4), "kurta": (-8, 1), "waistcoat": (-8, 1)}.get(
        look.outfit, (-12, 0)
    )
    cloth = CREAM if look.outfit == "waistcoat" else look.clothes

    def trunk(down_to: float, wider: float) -> str:
        foot = half + wider
        return f"M{-half} -25q0-5 5-5H{half - 5}q5 0 5 5L{foot} {down_to}Q0 {down_to + 2} {-foot} {down_to}z"

    sketch.shape(trunk(hem, flare), cloth)
    if look.outfit == "waistcoat":
        sketch.shape(trunk(-13, 0.5), look.clothes)
    sketch.shape(f"M{half - 3} -28L{half} -25L{half + flare} {hem}h-3.5z", darker(cloth, 0.6), edge=False, opacity=0.2)
    if look.outfit in ("sari", "salwar"):
        sketch.line(f"M{1 - half - flare} {hem - 1}Q0 {hem + 0.8} {half + flare - 1} {hem - 1}", look.accent, 1.7)
    if look.outfit == "sari":
        sketch.shape(f"M{half - 5} -30l5 2Q4-15 {-half - 1} -11v-6Q0-20 {half - 5} -30z", lighter(look.clothes, 0.25))
        sketch.line(f"M{half - 0.4} -27.5Q4-15 {-half - 0.4} -11.4", look.accent, 1.6)
    elif view == "back":
        if look.outfit == "hoodie":
            sketch.oval(0, -26, 6.5, 4.5, lighter(look.clothes, 0.15), edge=True)
    else:
        with sketch.at(2.4 if view == "side" else 0, 0, 1):
            _front_of_clothes(sketch, look)


def _front_of_clothes(sketch: Sketch, look: Appearance) -> None:
    seam = darker(look.clothes, 0.4)
    if look.outfit == "salwar":
        sketch.line("M-5-28Q0-20 4.5-28M-5-28v15", look.accent, 2.8)
    elif look.outfit == "hoodie":
        sketch.line("M-2-27v5M2-27v5", look.accent, 0.9)
        sketch.line("M-4-14.5l1-3.5h5l1 3.5z", seam, 0.7)
    elif look.outfit == "tshirt":
        sketch.dot(0, -21, 2.8, look.accent)
    elif look.outfit == "suit":
        sketch.shape("M-3.6-29h7.2L0-17z", WHITE)
        sketch.line("M0-27v7", look.accent, 1.8)
    else:
        sketch.shape("M-4.4-29L-2.4-25L0-27.5L2.4-25L4.4-29z", lighter(look.clothes, 0.45))
        for y in (-24, -20.5, -17):
            sketch.dot(0, y, 0.75, GOLD if look.outfit == "waistcoat" else seam)


def _held(sketch: Sketch, look: Appearance, stance: Stance) -> None:
    if stance.holds == "phone":
        sketch.rect(5, -30, 6, 9.5, INK)
        sketch.rect(5.9, -29, 4.2, 7, TUBELIGHT if stance.nod > 1 else "#8fd8a8", edge=False)
        sketch.dot(7, -21.5, 2.1, look.skin, edge=True)
    elif stance.holds == "plate":
        sketch.oval(-3, -19.5, 8.5, 3.2, STEEL, edge=True)
        sketch.oval(-5.5, -20.3, 3.4, 1.8, "#f1d49a", edge=True)
        sketch.oval(0.5, -20.3, 2.4, 1.6, ORANGE, edge=True)
    elif stance.holds == "ledger" and stance.right_hand:
        sketch.shape("M-8-22l8 1.5l8-1.5v7l-8 1.5l-8-1.5z", CREAM)
        sketch.line("M0-20.5v7M-6-19.5l4 .7M-6-17.2l4 .7", darker(CREAM, 0.4), 0.6)
        x, y = stance.right_hand
        sketch.line(f"M{x - 2} {y + 3}l4-7", ORANGE, 1.3)
        sketch.dot(x, y, 2.1, look.skin, edge=True)


def _asleep(sketch: Sketch, look: Appearance) -> None:
    """With a pillow and a quilt of their own, so that it also does on a floor."""
    sketch.rect(-13, -49, 26, 15, WHITE, radius=5)
    with sketch.at(0, -37, 0.92, turn=-10):
        head(sketch, look, "front", "asleep")
    sketch.rect(-13.5, -29, 27, 27, look.clothes, radius=4)
    for y in (-17, -9):
        for x in (-8, 0, 8):
            sketch.shape(f"M{x} {y - 2.4}l2.4 2.4l-2.4 2.4l-2.4-2.4z", look.accent, edge=False, opacity=0.8)
    sketch.rect(-14, -29.5, 28, 6, CREAM, radius=2.5)
