"""world/state.json: a small mirror of the world for people and scripts. The engine never resumes from it."""

import json
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from engine.errors import TownError
from engine.state.world import WorldState
from engine.store import database, packing, textfile

FILE = "world/state.json"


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


def write(root: Path, world: WorldState, *, waits: bool = True) -> None:
    textfile.replace_in(root, FILE, to_json(of(world), indent=1).decode() + "\n", waits=waits)


def refuse_if_not_ours(root: Path) -> None:
    """A newer format, or a town that has lost its history. A torn or unreadable file is neither."""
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
