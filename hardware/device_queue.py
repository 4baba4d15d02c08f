"""Decides what a device is sent next. Old cues are dropped, so no backlog grows behind a slow device."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from hardware.cues import DeviceCue
from hardware.protocol import BREAKING_DRAMA

HOLD_SECONDS, HOLD_SECONDS_A_POINT = 1, 0.6
"""A cue stays on screen this long, and at least until its tune ends, unless a more dramatic cue comes."""
FRESH_SECONDS, FRESH_SECONDS_A_POINT = 3, 1
"""A cue that has waited longer than this is stale."""
PAPER_FRESH_SECONDS = 60


@dataclass(frozen=True)
class _Waiting:
    cue: DeviceCue
    stale_at: float


class DeviceQueue:
    """The messages that are waiting for one device. One thread may call `offer` while another calls `take`."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._waiting: list[_Waiting] = []
        self._showing: DeviceCue | None = None
        self._held_until = 0.0
        self._tune: _Waiting | None = None
        self._paper: list[str] = []
        self._paper_left: deque[str] = deque()
        self._opens_until = float("-inf")

    def offer(self, cue: DeviceCue) -> None:
        """Queues a cue. Earlier cues that are still waiting are kept only if they are more dramatic."""
        with self._lock:
            fresh_for = FRESH_SECONDS + FRESH_SECONDS_A_POINT * cue.drama
            self._waiting = [earlier for earlier in self._fresh(self._waiting) if earlier.cue.drama > cue.drama]
            self._waiting.append(_Waiting(cue, self._clock() + fresh_for))

    def publish(self, paper: list[str], *, opens: bool) -> None:
        with self._lock:
            self._paper = paper
            self._opens_until = self._clock() + PAPER_FRESH_SECONDS if opens else float("-inf")
            self._load_paper()

    def repeat_paper(self) -> None:
        with self._lock:
            self._load_paper()

    def start_over(self) -> None:
        """Queues what a freshly started device needs: the current face without its tune, and the whole newspaper."""
        with self._lock:
            if self._showing and (not self._waiting or self._outranks_all(self._showing)):
                self._waiting.insert(0, _Waiting(replace(self._showing, tune=None), self._held_until))
            self._showing, self._tune = None, None
            self._load_paper()

    def take(self) -> str | None:
        """Returns the next message, if one is due. Cues go ahead of a newspaper's remaining lines."""
        with self._lock:
            return self._take_tune() or self._take_face() or self._take_paper()

    def _take_tune(self) -> str | None:
        due, self._tune = self._tune, None
        return due.cue.tune if due and self._clock() < due.stale_at else None

    def _take_face(self) -> str | None:
        # The newest cue is never dropped, since it shows the current state. If it is stale, it only loses its tune.
        self._waiting = self._fresh(self._waiting[:-1]) + self._waiting[-1:]
        if not self._waiting or self._is_held_against(self._waiting[0].cue.drama):
            return None
        due = self._waiting.pop(0)
        self._showing, self._tune = due.cue, due if due.cue.tune else None
        hold = max(HOLD_SECONDS + HOLD_SECONDS_A_POINT * due.cue.drama, due.cue.tune_seconds)
        self._held_until = self._clock() + hold
        return due.cue.face

    def _take_paper(self) -> str | None:
        if self._paper_left:
            return self._paper_left.popleft()
        # The paper loads at once and only its display waits for a lull, so the buttons can always reach it.
        if self._clock() >= self._opens_until or self._is_held_against(BREAKING_DRAMA):
            return None
        self._opens_until = float("-inf")
        return "open"

    def _load_paper(self) -> None:
        self._paper_left = deque(self._paper)

    def _fresh(self, cues: list[_Waiting]) -> list[_Waiting]:
        return [waiting for waiting in cues if self._clock() < waiting.stale_at]

    def _outranks_all(self, cue: DeviceCue) -> bool:
        return all(cue.drama > waiting.cue.drama for waiting in self._waiting)

    def _is_held_against(self, drama: float) -> bool:
        return self._showing is not None and self._clock() < self._held_until and self._showing.drama >= drama
