"""How much each resident is worth watching now, and why."""

from collections import defaultdict
from dataclasses import dataclass

from engine.director.script import moment_of, people_in
from engine.state.events import Logged
from engine.state.show import Notebook, Thread
from engine.state.world import WorldState

COOLING = 0.75
"""The share of a resident's heat that is left a tick later."""
SUPPORTING_ROLE = 0.8
FORGETTING = 0.995
"""The share of their time on screen that still counts against a resident a tick later."""
FAIRNESS = 3.0
"""Drama gained by someone who has had no screen time, and lost by someone who has had twice their share."""


@dataclass(frozen=True)
class Drama:
    now: float
    """From this tick's events alone."""
    score: float
    reasons: list[str]


def score(
    world: WorldState, events: list[Logged], threads: list[tuple[Thread, float]], notebook: Notebook
) -> dict[str, Drama]:
    """For those who are awake, from the `threads` with their urgency. It also moves the notebook's heat on."""
    parts: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for event in events:
        if drama := moment_of(event).drama:
            for position, resident in enumerate(people_in(event)):
                parts[resident].append((drama * (SUPPORTING_ROLE if position else 1), event.text))
    now = {resident: sum(drama for drama, _ in moments) for resident, moments in parts.items()}
    for thread, urgency in threads:
        for resident in thread.cast:
            parts[resident].append((0.3 * urgency, thread.question))
    fair_share = sum(notebook.exposure.values()) / max(1, len(world.residents))
    scores = {}
    for resident, state in sorted(world.residents.items()):
        heat = notebook.heat.get(resident, 0)
        notebook.heat[resident] = round((heat + now.get(resident, 0)) * COOLING, 2)
        if not state.asleep:
            overlooked = 1 - notebook.exposure.get(resident, 0) / fair_share if fair_share else 0
            reasons = [
                *parts[resident],
                (0.15 * heat, "Things have been happening to them."),
                (FAIRNESS * overlooked, "They have not been on screen much lately."),
            ]
            best = [reason for worth, reason in sorted(reasons, reverse=True)[:3] if worth > 0.2]
            scores[resident] = Drama(now.get(resident, 0), round(sum(worth for worth, _ in reasons), 2), best)
    return scores


def note_exposure(notebook: Notebook, protagonist: str | None, seconds: float) -> None:
    notebook.exposure = {resident: round(time * FORGETTING, 2) for resident, time in notebook.exposure.items()}
    if protagonist:
        notebook.exposure[protagonist] = notebook.exposure.get(protagonist, 0) + seconds
