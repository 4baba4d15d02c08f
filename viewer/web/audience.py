"""Shares out the WebSocket's places, so that no client can keep the others or the owner out when it is full."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field


@dataclass(eq=False)
class Viewer:
    address: str
    has_controls: bool
    displaced: asyncio.Event = field(default_factory=asyncio.Event)


class Audience:
    def __init__(self, places: int) -> None:
        self._places = places
        self._viewers: list[Viewer] = []

    def admit(self, newcomer: Viewer) -> bool:
        """Admits a viewer if there is room or room can be made. A viewer who loses their place has `displaced` set."""
        if len(self._viewers) >= self._places:
            if (loser := self._who_gives_way_to(newcomer)) is None:
                return False
            self._viewers.remove(loser)
            loser.displaced.set()
        self._viewers.append(newcomer)
        return True

    def leave(self, viewer: Viewer) -> None:
        if viewer in self._viewers:
            self._viewers.remove(viewer)

    def _who_gives_way_to(self, newcomer: Viewer) -> Viewer | None:
        """The oldest viewer at the address that has the most.

        Guests go first, and yield to a guest only if that is fairer.
        """
        guests = [viewer for viewer in self._viewers if not viewer.has_controls]
        candidates = guests or (self._viewers if newcomer.has_controls else [])
        held = Counter(viewer.address for viewer in candidates)
        loser = max(candidates, key=lambda viewer: held[viewer.address], default=None)
        is_fairer = loser is not None and held[loser.address] > held[newcomer.address] + 1
        return loser if newcomer.has_controls or is_fairer else None
