"""The fields that narration and titles can use besides an event's own, such as {purse} or {time_left}."""

from typing import Any

from engine.state.basics.clock import Clock
from engine.state.circumstances import Ambition
from engine.state.world import WorldState
from engine.text import listed

MOST_COMPANY_NAMED = 2


def time_left(clock: Clock, tick: int, deadline: int) -> str:
    """Such as "3 days left"."""
    now, due = clock.at(tick), clock.at(deadline)
    if (days := due.day - now.day) > 1:
        return f"{days} days left"
    hours = -((now.minutes - due.minutes) // 60)
    return f"{hours} hours left" if hours > 1 else "the last hour" if deadline > tick else "time is up"


def of_ambition(world: WorldState, ambition: Ambition) -> dict[str, Any]:
    ahead = [step for position, step in enumerate(ambition.steps) if position not in ambition.done]
    left = time_left(world.clock, world.tick, ambition.deadline)
    is_due = world.clock.at(ambition.deadline).day - world.now.day < 7
    return {
        **ambition.cast,
        "lead": ambition.owner,
        "want": ambition.want.rstrip("."),
        "stake": ambition.stake.rstrip("."),
        "time_left": left if left.endswith("left") else None,
        "deadline": ambition.deadline if is_due else None,
        "next_step": next(iter(ahead), None),
    }


def of_resident(world: WorldState, resident: str, ambition: Ambition | None) -> dict[str, Any]:
    """The fields for a scene's `lead`: where they are and with whom, what they have, and what they mean to do."""
    if (me := world.residents.get(resident)) is None:
        return {"lead": resident}
    near = [
        other.name
        for other in world.residents.values()
        if other is not me and other.place == me.place and not (other.asleep or other.journey or me.journey)
    ]
    pending = sorted((it for it in me.intentions if not it.result), key=lambda it: (it.ambition is None, it.after))
    wants = of_ambition(world, ambition) if ambition else {}
    return {
        **{name: value for name, value in wants.items() if not ambition or name not in ambition.cast},
        "lead": resident,
        "here": me.journey.destination if me.journey else me.place,
        "purse": me.coins,
        "company": listed(near) if len(near) <= MOST_COMPANY_NAMED else None,
        "neighbour": near[0] if near else None,
        "plan": pending[0].phrase if pending else None,
    }
