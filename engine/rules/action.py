"""All that anybody does is one `Action`. `check` says whether it can happen, and `perform` applies all of it or none.

It is the same for instinct, a choice from a menu, a free reply, the referee, a vote, an incident and an intervention.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from engine.rules.effect import Effect, Warrant, first_obstacle
from engine.rules.view import Turn, View
from engine.state.events import Event
from engine.state.tick import Tick
from engine.state.world import WorldState


class Chosen(Protocol):
    """What an action needs of the `Tool` that was chosen. A move's name and cast are that tool's fields."""

    @property
    def leaves_state_to_effects(self) -> bool: ...

    def obstacle(self, view: View) -> str | None: ...

    def before_effects(self, turn: Turn) -> None: ...

    def after_effects(self, turn: Turn) -> None: ...


@dataclass(frozen=True)
class Action:
    """The `turn` gives who acts, to whom, and the words. With no turn, it is the town's own rule, and needs no consent.

    The `tool` is applied first, then the events in `told` are recorded as its account, and then the `effects` follow.
    `proposer` is the resident whose proposal it answers: their own turn made that, so they consent too. `cause` is the
    event behind it, where there is no turn. `witnesses` see it, and are by default whoever hears its line. `due` is a
    tick that was named for any promise in it. If it `is_a_deed`, a model thought it up, and tighter limits hold.
    """

    effects: Sequence[Effect] = ()
    told: Sequence[Event] = ()
    turn: Turn | None = None
    tool: Chosen | None = None
    proposer: str = ""
    cause: Event | int | None = None
    witnesses: Sequence[str] | None = None
    due: int = 0
    is_a_deed: bool = False

    def warrant(self, tick: Tick) -> Warrant:
        consenting = list(filter(None, (self.proposer, self.turn.id))) if self.turn else None
        return Warrant(tick, self.turn.cause if self.turn else self.cause, consenting, self.witnesses or (), self.due)


class _Hindered(Exception):
    """Stops a rehearsal at the first effect that cannot happen."""


def check(tick: Tick, action: Action) -> str | None:
    """Why the action cannot happen, if any part of it cannot. It changes nothing."""
    tool, turn, warrant = action.tool, action.turn, action.warrant(tick)
    if tool and turn and (why := tool.obstacle(turn)):
        return why
    comes_later = action.effects[0 if tool and not tool.leaves_state_to_effects else 1 :]
    if action.is_a_deed or any(effect.depends_on_state for effect in comes_later):
        return rehearse(tick, action)[0]
    return first_obstacle(warrant, action.effects)


def perform(tick: Tick, action: Action) -> str | None:
    """Applies the whole `action` in this `tick`, or else none of it and returns why not."""
    if not (why := check(tick, action)):
        _apply(tick, action)
    return why


def enact(warrant: Warrant, effects: Iterable[Effect | None]) -> list[str]:
    """Applies each of the `effects` that can happen on this `warrant`, in order. Returns why any could not."""
    obstacles = []
    for effect in filter(None, effects):
        if why := first_obstacle(warrant, [effect]):
            obstacles.append(f"{effect.name}: {why}")
        else:
            effect.payable_in(warrant.tick.town).apply(warrant)
    return obstacles


def rehearse(tick: Tick, action: Action) -> tuple[str | None, list[Event]]:
    """Tries the action on a copy of the world, where one effect can use up what the next one needs.

    Returns any obstacle, and the events that would follow.
    """
    trial = Tick(WorldState.model_validate_json(tick.world.model_dump_json()), tick.town)
    told = [event.model_copy(deep=True) for event in action.told]
    with trial.world.lock:
        try:
            _apply(trial, replace(action, told=told, turn=action.turn and action.turn.on(trial)), checking=True)
        except _Hindered as hindered:
            return str(hindered), []
    return None, trial.events


def _apply(tick: Tick, action: Action, *, checking: bool = False) -> None:
    tool, turn, warrant = action.tool, action.turn, action.warrant(tick)
    if tool and turn:
        tool.before_effects(turn)
        warrant = replace(warrant, cause=turn.line or turn.cause)
    witnesses = turn.line.witnesses if action.witnesses is None and turn and turn.line else action.witnesses
    warrant = replace(warrant, present=witnesses or ())
    for event in action.told:
        warrant = replace(warrant, cause=tick.record(event, warrant.cause, witnesses=witnesses))
    for effect in (given.payable_in(tick.town) for given in action.effects):
        if checking and (why := effect.obstacle(warrant) or (effect.overreach(warrant) if action.is_a_deed else None)):
            raise _Hindered(why)
        effect.apply(warrant)
    if tool and turn and not checking:
        tool.after_effects(turn)
