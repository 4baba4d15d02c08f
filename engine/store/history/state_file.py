"""world/state.json: a small mirror of the world for people and scripts. The engine never resumes from it."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from engine.errors import TownError
from engine.state.world import WorldState
from engine.store.history import database, packing
from engine.store.text_files import textfile
from engine.store.text_files.paths import inside

FILE = "world/state.json"
SECONDS_BEHIND = 0.5


def of(world: WorldState) -> dict[str, Any]:
    residents = {
        resident: {
            "name": state.name,
            "place": state.place,
            "heading_to": state.journey.destination if state.journey else None,
            "doing": "walking" if state.journey else state.activity.doing if state.activity else "idle",
            "hunger": state.hunger,
            "energy": state.energy,
            "mood": state.mood,
            "coins": state.coins,
            "home": state.home or None,
            "job": state.job,
            **_in_the_game(world, resident),
        }
        for resident, state in sorted(world.residents.items())
    }
    state = {"format": database.FORMAT, "tick": world.tick, "time": str(world.now), "residents": residents}
    if board := world.board:
        state |= {"turn": board.turn, "dead": [grave.id for grave in board.graves]}
    return state | ({"ending": world.ending} if world.ending else {})


def _in_the_game(world: WorldState, resident: str) -> dict[str, Any]:
    if not (standing := world.board and world.board.standing(resident)):
        return {}
    gauges = {gauge.label.casefold(): gauge.value for gauge in standing.gauges}
    return {"role": standing.role, **gauges, "conditions": standing.conditions, "goods": standing.goods}


def write(root: Path, world: WorldState) -> None:
    textfile.replace_in(root, FILE, _as_text(of(world)))


def _as_text(state: dict[str, Any]) -> str:
    return to_json(state, indent=1).decode() + "\n"


class StateFile:
    """Keeps state.json up to date. A failure to write it is reported, and does not stop the town."""

    def __init__(self, root: Path, tell: Callable[[str], None]) -> None:
        self._root, self._tell = root, tell
        self._unwritten: dict[str, Any] | None = None
        self._written_at, self._seconds_between, self._was_written = 0.0, 0.0, True

    def follow(self, world: WorldState) -> None:
        self._unwritten = of(world)
        if time.monotonic() >= self._written_at + self._seconds_between:
            self._catch_up()

    @contextmanager
    def trailing(self) -> Iterator[None]:
        """Lets the file lag during a fast run, as writing it costs a tenth of a tick. It is exact again at the end."""
        self._seconds_between = SECONDS_BEHIND
        try:
            yield
        finally:
            self._seconds_between = 0
            self._catch_up()

    def _catch_up(self) -> None:
        state, self._unwritten = self._unwritten, None
        if state is None:
            return
        self._written_at = time.monotonic()
        try:
            replace = textfile.replace if self._was_written else textfile.replace_at_once
            replace(inside(self._root, FILE), _as_text(state))
            self._was_written = True
        except (OSError, TownError) as error:
            self._was_written = False
            cause = f"{textfile.unwritable(error, FILE)}." if isinstance(error, OSError) else error
            self._tell(f"{cause} It is only a mirror, so the town goes on.")


def refuse_if_not_ours(root: Path) -> None:
    """Refuses a town whose state.json shows a newer format or a lost history. An unreadable one is ignored."""
    try:
        found = json.loads(textfile.read_in(root, FILE, limit=10_000_000).text)
    except (ValueError, RecursionError, TownError):
        return
    if not isinstance(found, dict) or not isinstance(found.get("format"), int):
        return
    database.refuse_newer(FILE, found["format"])
    if found.get("tick") and not (root / packing.FILE).exists():
        raise TownError(
            f"{packing.FILE} is missing, though {FILE} says that this town had reached tick {found['tick']}. "
            "Put it back, or start afresh with --reset."
        )
