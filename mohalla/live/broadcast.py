"""A town on the air: it thinks one tick ahead of the picture, and takes viewers' commands from a queue."""

import asyncio
import time
from collections import deque
from concurrent.futures import Future
from functools import partial
from importlib import import_module
from itertools import count

from engine.errors import TownError
from engine.llm.request import Failure
from engine.llm.settings import PROVIDERS
from engine.llm.threads import in_background
from engine.mind.interview import Interview, interview
from engine.store.director_store import DirectorStore
from mohalla.live.backend_status import BackendStatus
from mohalla.plugins import loaded_plugins
from mohalla.town import Town
from viewer.art.atlas import atlas_for
from viewer.art.portraits import portrait_dates
from viewer.stage.blocking import block
from viewer.stage.compose import compose, headlines_of
from viewer.stage.frame import Frame
from viewer.stage.house_style import STYLE
from viewer.stage.playout import Playhead, Playout
from viewer.stage.room import ReadingRoom
from viewer.stage.studio import Command, Status

BEAT_SECONDS = 0.1
VIEWERS_FIRST_SECONDS = 0.2
DEVICE_MESSAGES_KEPT = 64
IN_A_MEETING = "A meeting holds the clock. Follow it in the page's Meet tab."


class Broadcast:
    """The `Studio` that viewers see. All but its properties, `send` and `interview` runs on the town's thread."""

    def __init__(self, town: Town, speed: float | None = None) -> None:
        self.plugins = loaded_plugins()
        self.page_url = ""
        self.device_status: str | None = None
        self.room = ReadingRoom(town.folder, lambda: town.engine.town)
        self._town, self._engine, self._models = town, town.engine, town.models
        self._records = DirectorStore(town.store.archive)
        self._drawn, self._portraits = town.engine.town, portrait_dates(town.folder)
        self.atlas = atlas_for(self._drawn, town.folder)
        self._playout = Playout(self.room.frame(town.tick), speed)
        self._backend_status = BackendStatus(town)
        self._spread = town.settings.spread_allowance
        self._message, self._message_until, self._notices_shown = "", 0.0, len(town.notices)
        self._commands = asyncio.Lock()
        self._device_messages: deque[tuple[int, str]] = deque(maxlen=DEVICE_MESSAGES_KEPT)
        self._device_numbers = count(1)
        self._running: Future[None] = Future()
        self.status = self._status()

    def start(self) -> None:
        self._running = self._town.submit(self._run())

    def finish(self) -> None:
        """Raises whatever stopped the town, if it stopped by itself."""
        self.room.close()
        if not self._running.cancel():
            self._running.result()

    @property
    def stopped(self) -> bool:
        return self._running.done()

    @property
    def playhead(self) -> Playhead:
        return self._playout.playhead

    def send(self, command: Command) -> Future[str]:
        return self._town.submit(self._obey(command))

    def interview(self, resident: str, question: str) -> Future[Interview]:
        town = self._town
        return town.submit(interview(town.folder, town.store.archive, town.models, resident, question))

    def note_device_message(self, message: str) -> None:
        self._device_messages.append((next(self._device_numbers), message))

    def device_messages(self, after: int) -> list[tuple[int, str]]:
        return [message for message in self._device_messages.copy() if message[0] > after]

    async def _run(self) -> None:
        engine, playout = self._engine, self._playout
        engine.director.on_words = lambda: playout.revise(self._with_latest_words(playout.playhead.frame))
        moves = block(engine.world, engine.town, self._town.store.archive.as_shown(engine.world.tick))
        heartbeat = asyncio.create_task(self._heartbeat())
        try:
            # Off this thread, so that the status and the controls stay lively meanwhile.
            await in_background(partial(import_module, "langgraph.graph"))
            while True:
                while engine.world.ending or playout.playhead.paused or self._models.is_awaited:
                    await asyncio.sleep(BEAT_SECONDS)
                began = time.monotonic()
                frame, moves = compose(await engine.step(), moves, self._records)
                self._backend_status.count_tick()
                playout.next_is_ready(time.monotonic() - began)
                await self._redraw_if_edited()
                await self._until_played()
                playout.least_seconds = self._backend_status.seconds_a_tick_to_last() if self._spread else 0
                playout.play(self._with_latest_words(frame))
                # Viewers are busiest as a frame begins. If the next can afford to, it lets them go first.
                if playout.thinking_seconds + 2 * VIEWERS_FIRST_SECONDS < playout.playhead.seconds:
                    await asyncio.sleep(VIEWERS_FIRST_SECONDS)
        finally:
            heartbeat.cancel()

    async def _redraw_if_edited(self) -> None:
        town, portraits = self._engine.town, portrait_dates(self._town.folder)
        if town is not self._drawn or portraits != self._portraits:
            self._drawn, self._portraits = town, portraits
            self.atlas = await in_background(partial(atlas_for, town, self._town.folder))

    async def _until_played(self) -> None:
        while True:
            playhead = self.playhead
            left = BEAT_SECONDS if playhead.paused else (1 - playhead.progress) * playhead.seconds
            await asyncio.sleep(min(left, BEAT_SECONDS))
            if not left:
                return

    async def _heartbeat(self) -> None:
        while True:
            if self._engine.minds.thinking:
                self._playout.make_it_last()
            if len(self._town.notices) > self._notices_shown:
                self._notices_shown = len(self._town.notices)
                self._say(self._town.notices[-1])
            self.status = self._status()
            await asyncio.sleep(BEAT_SECONDS)

    def _with_latest_words(self, frame: Frame) -> Frame:
        paper = next(iter(self._records.editions(until=frame.tick, last=1)), None)
        return frame.model_copy(
            update={"narration": self._records.narration(frame.shot.scene), "headlines": headlines_of(paper)}
        )

    async def _obey(self, command: Command) -> str:
        async with self._commands:
            try:
                answer = await self._carry_out(command)
            except Failure as failure:
                self._say(str(failure))
                raise TownError(str(failure)) from failure
            self._engine.journal("command", command=command.name, value=command.value)
            self._say(answer)
            return answer

    async def _carry_out(self, command: Command) -> str:
        playout, models, value = self._playout, self._models, command.value
        match command.name:
            case "pause":
                playout.pause(not playout.playhead.paused if value is None else bool(value))
                return "Paused." if playout.playhead.paused else "Playing."
            case "speed" | "faster" | "slower":
                factor = {"faster": 2, "slower": 0.5}.get(command.name)
                playout.set_speed((playout.speed or 1) * factor if factor else None if value is None else float(value))
                return (
                    f"Speed {playout.speed:g}x. Press 0 to hand it back."
                    if playout.speed
                    else "The director sets the pace."
                )
            case "backend":
                if value not in PROVIDERS:
                    raise Failure("setup", f'"{value}" is not a backend. Choose from: {", ".join(PROVIDERS)}.')
                return await models.switch(PROVIDERS[PROVIDERS.index(value)])
            case "next_backend":
                return await models.switch_to_next()
            case "download":
                return models.accept_download()
            case "spread":
                self._spread = not self._spread if value is None else bool(value)
                playout.least_seconds = self._backend_status.seconds_a_tick_to_last() if self._spread else 0
                playout.repace()
                return "Today's allowance is spread until midnight." if self._spread else "The allowance is not spread."

    def _say(self, message: str) -> None:
        self._message, self._message_until = message, time.monotonic() + STYLE.message_seconds
        self.status = self._status()

    def _status(self) -> Status:
        models, playout = self._models, self._playout
        client, download, usage = models.client, models.download, self._town.store.usage
        return Status(
            backend=models.provider,
            model=client.backend.model if client else None,
            label=f"{client.backend.provider}: {client.backend.model}" if client else "offline: no language model",
            banner=self._backend_status.banner() or self._engine.file_fault or None,
            hint=IN_A_MEETING
            if self._engine.world.meeting
            else self._backend_status.hint(playout.thinking_seconds, playout.own_seconds(playout.playhead.frame)),
            offer=download.describe() if download and not download.started else None,
            download=download.describe() if download and download.started else None,
            message=self._message if time.monotonic() < self._message_until else None,
            notices=self._town.notices[-10:],
            thinking=sorted(self._engine.minds.thinking),
            paused=playout.playhead.paused,
            speed=playout.speed,
            calls=usage.calls,
            tokens=usage.tokens,
            cost=usage.cost,
            allowance=self._backend_status.allowance(self._spread),
            spread=self._spread,
            device=self.device_status,
        )
