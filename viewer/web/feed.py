"""What the WebSocket tells its viewers, at a cost to the town that does not grow with their number."""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import Any

from pydantic_core import to_json

from engine.state.show import Edition
from viewer.stage.frame import Bulletin
from viewer.stage.playout import Playhead
from viewer.stage.studio import Status, Studio

LOOK_SECONDS, LONGEST_LOOK_SECONDS = 0.05, 2
SHARE_OF_TIME = 0.04
"""The most of its time that the server spends on sending, which blocks the town. A crowd gets updates less often."""
MOST_TICKS_CAUGHT_UP = 256
_LOOKS = count()


class Snapshot:
    """The studio's state at one moment. Each message is serialised once, for all the clients that need it."""

    def __init__(self, studio: Studio) -> None:
        self.number = next(_LOOKS)
        self.atlas, self.playhead, self.status = studio.atlas.key, studio.playhead, studio.status
        self.progress, self.device_messages = self.playhead.progress, studio.device.latest()
        self.told_tick, self._room = self.playhead.told_tick, studio.room
        self._written: dict[tuple[str, int], str] = {}
        self._skipped: dict[int, list[Bulletin]] = {}

    @cached_property
    def paper(self) -> list[Edition]:
        """The latest issue of the Chronicle, as a list of one, or an empty list."""
        return self._room.editions(self.told_tick, last=1)

    def message(self, kind: str, number: int = 0, **fields: Any) -> str:
        if (kind, number) not in self._written:
            self._written[kind, number] = to_json({"type": kind, **fields}).decode()
        return self._written[kind, number]

    def bulletins_skipped_since(self, tick: int) -> list[Bulletin]:
        now = self.playhead.frame.tick
        first = max(tick + 1, now - MOST_TICKS_CAUGHT_UP)
        if first not in self._skipped:
            self._skipped[first] = self._room.bulletins(first, now - 1) if first < now else []
        return self._skipped[first]


class Feed:
    """What one client has not yet been sent. A slow one gets the newest frame, and only events queue up."""

    def __init__(self) -> None:
        self._atlas, self._device_message, self._last_event = "", 0, 0
        self._playhead: Playhead | None = None
        self._status: Status | None = None
        self._told_tick: int | None = None
        self._due: deque[Bulletin] = deque()

    def state(self, now: Snapshot) -> Iterator[str]:
        """Yields the messages that bring the client up to date. The caller must send them all."""
        last, playhead, frame = self._playhead, now.playhead, now.playhead.frame
        if now.atlas != self._atlas:
            self._atlas = now.atlas
            yield now.message("atlas", key=now.atlas)
        if playhead is not last:
            self._playhead = playhead
            pace: dict[str, Any] = {"progress": now.progress, "seconds": playhead.seconds, "paused": playhead.paused}
            same = last and last.frame is frame
            yield now.message("playhead", **pace) if same else now.message("frame", frame=frame, **pace)
        told, self._told_tick = self._told_tick, now.told_tick
        # At speed, the frame that brought the paper may have been one of those skipped.
        if told is not None and told < now.told_tick:
            yield from (now.message("chronicle", edition=paper) for paper in now.paper if paper.tick > told)
        if now.status is not self._status and now.status != self._status:
            self._status = now.status
            yield now.message("status", status=now.status)
        self._queue_bulletins(last, now)

    def backlog(self, now: Snapshot) -> Iterator[str]:
        """Yields the queued events and device messages in order. Any that the caller leaves are yielded next time."""
        while self._due:
            event = (bulletin := self._due.popleft()).event
            if event.tick >= now.playhead.frame.tick - MOST_TICKS_CAUGHT_UP:
                yield now.message(bulletin.type, event.id, text=event.text, event=event)
        for number, message in now.device_messages:
            if number > self._device_message:
                self._device_message = number
                yield now.message("device", number, line=message)

    def _queue_bulletins(self, last: Playhead | None, now: Snapshot) -> None:
        """Queues the bulletins of every tick up to now. Unlike frames, they are never skipped at high speed."""
        frame, due = now.playhead.frame, []
        if last and last.frame.tick < frame.tick:
            due = last.frame.bulletins + now.bulletins_skipped_since(last.frame.tick)
        for bulletin in (*due, *(bulletin for bulletin in frame.bulletins if bulletin.at <= now.progress)):
            if bulletin.event.id > self._last_event:
                self._last_event = bulletin.event.id
                self._due.append(bulletin)


class StudioWatcher:
    """Looks at the studio on behalf of all the viewers, and wakes them only when there is news."""

    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._latest: Snapshot | None = None
        self._news = asyncio.Event()

    def look(self) -> Snapshot:
        return Snapshot(self._studio)

    async def newest(self, seen: Snapshot, *, waits: bool) -> Snapshot:
        """The latest snapshot with news, if it is newer than `seen`.

        Otherwise waits for one if `waits`, or returns `seen`.
        """
        while not (self._latest and self._latest.number > seen.number):
            if not waits:
                return seen
            await self._news.wait()
        return self._latest

    async def keep_looking(self) -> None:
        own, spent = Feed(), time.thread_time()
        while True:
            if [*own.state(now := self.look()), *own.backlog(now)]:
                self._latest = now
                self._news.set()
                self._news = asyncio.Event()
            await asyncio.sleep(LOOK_SECONDS)
            before, spent = spent, time.thread_time()
            await asyncio.sleep(min(LONGEST_LOOK_SECONDS, (spent - before) / SHARE_OF_TIME) - LOOK_SECONDS)
