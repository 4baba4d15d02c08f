"""What an experiment's condition or a fork changes in its own copy of a town, checked before anything runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from engine.errors import TownError
from engine.rules.lives import interventions
from engine.rulesets import vetted
from engine.state.basics.clock import Clock
from engine.state.town.blueprint import Blueprint
from engine.state.town.calendar import Intervention, When
from engine.store.authored.folder import TownFolder
from engine.store.copies.overrides import add_to_events, override


class PlannedIntervention(Intervention):
    """An intervention that may leave out its time, and then comes in the first tick."""

    at: When | None = None  # type: ignore[assignment]


class Changes(BaseModel):
    set: dict[str, Any] = {}
    """Keys of town.toml and of souls, with dots."""
    calendar: list[dict[str, Any]] = []
    interventions: list[PlannedIntervention] = []

    def make(self, root: Path, start: int | None, other_keys: Sequence[str] = ()) -> None:
        """Edits the town's files. `start` is the tick that the town stands at, or None if it has not begun."""
        override(root, self.set, begun=start is not None, other_keys=other_keys)
        add_to_events(root, "calendar", self.calendar)
        timed = [{"at": (start or 0) + 1} | one.model_dump(exclude_none=True) for one in self.interventions]
        add_to_events(root, "interventions", timed)

    def make_checked(self, root: Path, start: int | None, other_keys: Sequence[str] = ()) -> Blueprint:
        """Like `make`, but refuses a change that names something the town lacks. Returns the changed town."""
        known = set(TownFolder(root).blueprint().dangling())
        self.make(root, start, other_keys)
        town = vetted(TownFolder(root).blueprint())
        if slips := [name.message for name in town.dangling() if not name.harmless and name not in known]:
            raise TownError(slips[0])
        for one in self.interventions:
            interventions.check(town, one, "An intervention")
        return town

    def require_within(self, clock: Clock, start: int, end: int | None = None) -> None:
        for one in (one for one in self.interventions if one.at is not None):
            if one.tick_on(clock) <= start:
                bound = f"before its first tick, {start + 1} ({clock.at(start + 1)})"
            elif end is not None and one.tick_on(clock) > end:
                bound = f"after its last tick, {end} ({clock.at(end)})"
            else:
                continue
            raise TownError(f"The intervention at {one.at} would never happen: that is {bound}. Give another time.")
