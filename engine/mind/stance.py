"""A tie in one plain sentence, for instinct's notes and answers."""

from collections.abc import Sequence

from engine.mind.templates import render
from engine.rules.view import View
from engine.store import resources

STANCES = ("angry", "at_fault", "close", "trusted", "liked", "distrusted", "disliked", "known", "unknown")
MARKED = 0.2
"""How far from 0 a tie must be to count as a feeling."""


def stance(view: View, other: str) -> str:
    tie = view.me.tie(other)
    holds = (
        tie.grudge,
        tie.at_fault,
        min(tie.trust, tie.warmth) >= MARKED,
        tie.trust >= MARKED,
        tie.warmth >= MARKED,
        tie.trust <= -MARKED,
        tie.warmth <= -MARKED,
        other in view.me.ties,
        True,
    )
    return next(line for line, true in zip(stances(view.world.name(other)), holds, strict=True) if true)


def up_to_date(view: View, other: str, notes: Sequence[str]) -> list[str]:
    """Notes on someone, in which any stance is the present one."""
    old = stances(view.world.name(other))
    return [stance(view, other) if note in old else note for note in notes]


@resources.cached
def stances(name: str) -> list[str]:
    """All that `stance` may say of someone, in the order of STANCES."""
    return render("stances.j2", name=name, stances=STANCES).splitlines()


def strongest(view: View, most: int = 8) -> list[str]:
    """The ties that stir most feeling, from the most trusted down."""
    ties = view.me.ties
    felt = sorted(ties, key=lambda who: (who != view.other, -abs(ties[who].trust) - abs(ties[who].warmth), who))[:most]
    return [stance(view, who) for who in sorted(felt, key=lambda who: -ties[who].trust)]
