"""How each resident looks: what their soul says, with the rest drawn by lot from their id."""

from dataclasses import dataclass
from random import Random

from engine.state.look import Beard, Glasses, Hairstyle, Headwear, Look, Outfit
from engine.state.soul import Soul
from viewer.art.palette import BRIGHTS, CREAM, GOLD, RED, TEAL, is_pale

MOST_LOOKS = 40
SKINS = ("#e6b98c", "#dba577", "#c68a5a", "#a96f45", "#8f5a38")
HAIRS = ("#261c24", "#261c24", "#1c1820", "#3a3238", "#5a2f24", "#d8d4d0")
CLOTHES = (*BRIGHTS, "#f4ecdc", "#33405e", "#b89a5a", "#a8324a", "#2f7d5b")
CROPPED: tuple[Hairstyle, ...] = ("short", "parted", "curly", "bald")
GROWN: tuple[Hairstyle, ...] = ("bun", "braid", "long", "bob")
TAILORED: tuple[Outfit, ...] = ("shirt", "tshirt", "hoodie", "kurta", "waistcoat", "suit")
DRAPED: tuple[Outfit, ...] = ("sari", "salwar")
BEARDS: tuple[Beard, ...] = ("none", "none", "moustache", "stubble", "full")
GLASSES: tuple[Glasses, ...] = ("none", "none", "none", "round")
HEADWEAR: tuple[Headwear, ...] = ("none", "none", "none", "none", "cap", "turban")


@dataclass(frozen=True)
class Appearance:
    clothes: str
    accent: str
    skin: str
    hair: str
    hairstyle: Hairstyle
    outfit: Outfit
    headwear: Headwear
    glasses: Glasses
    beard: Beard


def appearance(resident: str, look: Look) -> Appearance:
    lot = Random(f"look:{resident}")
    if look.outfit in DRAPED or look.hairstyle in GROWN or look.headwear == "scarf":
        long_haired = True
    elif look.hairstyle or look.beard not in (None, "none") or look.headwear == "turban":
        long_haired = False
    else:
        long_haired = lot.random() < 0.5
    clothes = look.clothes or lot.choice(CLOTHES)
    return Appearance(
        clothes=clothes,
        accent=look.accent or lot.choice((RED, TEAL) if is_pale(clothes) else (GOLD, CREAM)),
        skin=look.skin or lot.choice(SKINS),
        hair=look.hair or lot.choice(HAIRS),
        hairstyle=look.hairstyle or lot.choice(GROWN if long_haired else CROPPED),
        outfit=look.outfit or lot.choice((*DRAPED, *DRAPED, "tshirt") if long_haired else TAILORED),
        headwear=look.headwear or ("none" if long_haired or look.hairstyle else lot.choice(HEADWEAR)),
        glasses=look.glasses or lot.choice(GLASSES),
        beard=look.beard or ("none" if long_haired else lot.choice(BEARDS)),
    )


def cast_looks(souls: dict[str, Soul]) -> dict[str, Appearance]:
    """Past MOST_LOOKS, residents share. Those whose souls describe them most fully keep their own."""
    ranked = sorted(souls, key=lambda resident: (-len(souls[resident].front.look.model_fields_set), resident))
    looks = {resident: appearance(resident, souls[resident].front.look) for resident in ranked[:MOST_LOOKS]}
    wardrobe = list(looks.values())
    return looks | {resident: Random(f"look:{resident}").choice(wardrobe) for resident in ranked[MOST_LOOKS:]}
