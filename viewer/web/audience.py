"""Who has a place at the WebSocket. When all are taken, no client can keep the others, or the owner, out."""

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
        """Whether there is a place. Making one sets `displaced` on the viewer who loses it."""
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
        """The oldest, of the address that has the most. Guests give way first, and to a guest only if it is fairer."""
        guests = [viewer for viewer in self._viewers if not viewer.has_controls]
        candidates = guests or (self._viewers if newcomer.has_controls else [])
        held = Counter(viewer.address for viewer in candidates)
        loser = max(candidates, key=lambda viewer: held[viewer.address], default=None)
        is_fairer = loser is not None and held[loser.address] > held[newcomer.address] + 1
        return loser if newcomer.has_controls or is_fairer else None
