"""Floor policies: who speaks next. A policy only ranks the queued tasks; `next_speakers` keeps the bounds."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.state.world import Task, WorldState


@dataclass(frozen=True)
class FloorPolicy:
    """Who speaks next.

    `rank(world, task)` orders those who are due to speak, the lowest first. `reason` says why one was chosen, as in
    "had waited longest".
    """

    reason: str
    rank: Callable[[WorldState, Task], tuple[int, ...]]


POLICIES = {
    "oldest-first": FloorPolicy("had waited longest", lambda world, task: (task.id,)),
    "newest-first": FloorPolicy("was addressed last", lambda world, task: (-task.id,)),
    "round-robin": FloorPolicy(
        "had been silent longest", lambda world, task: (world.residents[task.resident].last_spoke, task.id)
    ),
}


def floor_policy(name: str, policy: FloorPolicy) -> None:
    """Makes `policy` the one that `floor = "name"` under [talk] in town.toml chooses."""
    POLICIES[name] = policy


def next_speakers(world: WorldState, policy: FloorPolicy, room: int) -> list[Task]:
    """Up to `room` tasks that can be served at once: one for each conversation, and one for each resident."""
    chosen: list[Task] = []
    residents: set[str] = set()
    conversations: set[int] = set()
    for task in sorted(world.tasks.values(), key=lambda task: policy.rank(world, task)):
        if len(chosen) < room and task.resident not in residents and task.conversation not in conversations:
            chosen.append(task)
            residents.add(task.resident)
            conversations.add(task.conversation)
    return chosen
