"""Holds meetings in an open town, one at a time: for the command, the page and the inbox alike."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing, nullcontext, suppress
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar

from pydantic import ValidationError

from engine.errors import TownError
from engine.llm.request import Failure
from engine.llm.settings import Provider
from engine.llm.switchboard import Switchboard
from engine.loop import Engine, RunOptions
from engine.meeting.minutes import Minutes, Sitting
from engine.meeting.proceedings import members_of
from engine.mind.planner import Planner
from engine.state.meeting import Agenda, Motion
from engine.store.inbox import Letter, letters
from engine.store.store import Store
from mohalla.meetings.book import MOST_LISTED, OWN, MeetingBook

Result = TypeVar("Result")
INBOX_SECONDS = 0.3
NOTE_SECONDS = 30
Note = Callable[[str], None]


class OpenTown(Protocol):
    """What meetings need of the town that holds them."""

    folder: Path
    engine: Engine
    models: Switchboard

    def tell(self, notice: str) -> None: ...

    def submit(self, work: Coroutine[Any, Any, Result]) -> Future[Result]: ...


class Meetings:
    """Each way of starting one returns at once, with a future for its minutes."""

    def __init__(self, town: OpenTown) -> None:
        self.book = MeetingBook(town.folder)
        self._town = town
        self._engine, self._venue = town.engine, OWN
        self._holding: Future[Minutes] | None = None
        self._latest: str | None = None
        self._note, self._noted_at, self._failed = "", 0.0, False
        self.picture_caught_up: Callable[[Note], AbstractAsyncContextManager[None]] = lambda note: nullcontext()
        """A town that is being watched holds its residents' meetings inside this."""

    def all(self, most: int = MOST_LISTED) -> list[Minutes]:
        return self.book.all(most=most)

    def read(self, meeting: str) -> Minutes:
        return self.book.read(meeting)

    def call(self, agenda: Agenda, team_size: int | None = None, provider: Provider | None = None) -> Future[Minutes]:
        """With `team_size`, a fresh team is planned for the goal. `provider` is used until the meeting ends."""
        planner = Planner(self._town.models, agenda.goal, team_size, self._say) if team_size is not None else None
        if planner is None:
            members_of(agenda, self._town.engine.town, self._town.engine.world)

        async def plan_and_hold() -> Minutes:
            async with self._using(provider):
                venue, members = self.book.house(await planner.team()) if planner else (OWN, agenda.members)
                opening = Motion(action="open", agenda=agenda.model_copy(update={"members": tuple(members)}))
                return await self._hold(venue, opening)

        return self._start(plan_and_hold)

    def resume(self, meeting: str, more_turns: int) -> Future[Minutes]:
        venue, opening = self.book.reopening(meeting, more_turns)
        return self._start(lambda: self._hold(venue, opening, meeting))

    def bring_in(self, text: str, file: str) -> Future[Minutes]:
        """Imports a meeting. One that had not ended goes on."""
        self._refuse_if_busy()
        venue, opening = self.book.house_import(text, file)
        return self._start(lambda: self._hold(venue, opening))

    def interrupt(self, action: Literal["stop", "cancel"]) -> Future[bool]:
        """`stop` sums up at once, and `cancel` drops the reply in hand. False if there was nothing to interrupt."""

        async def interrupt() -> bool:
            if self._engine.interrupt_meeting(action):
                return True
            called_off = action == "stop" and self._holding is not None and not self._holding.done()
            if called_off and self._holding and self._holding.cancel():
                self._say("The meeting was called off before it began.")
            return called_off

        return self._town.submit(interrupt())

    @property
    def sitting(self) -> Sitting:
        engine, meeting = self._engine, self._engine.world.meeting
        busy = bool(meeting or (self._holding and not self._holding.done()))
        note = self._note if busy or time.monotonic() - self._noted_at < NOTE_SECONDS else ""
        return Sitting(
            busy=busy,
            meeting=f"{self._venue}-{meeting.id}" if meeting else self._latest,
            progress=engine.commits,
            note="" if meeting else note,
            failed=self._failed and bool(note) and not meeting,
            thinking=sorted(engine.minds.thinking) if meeting else [],
            previews=dict(engine.minds.previews),
        )

    async def serve_the_inbox(self) -> None:
        serving: dict[Letter, asyncio.Task[None]] = {}
        while True:
            await asyncio.sleep(INBOX_SECONDS)
            serving = {letter: task for letter, task in serving.items() if not task.done()}
            for letter in set(letters(self._town.folder)) - serving.keys():
                serving[letter] = asyncio.create_task(self._serve(letter))

    async def _serve(self, letter: Letter) -> None:
        engine = self._town.engine
        try:
            motion = Motion.model_validate_json(letter.text)
            if motion.action == "open":
                async with self.picture_caught_up(lambda note: None):
                    await engine.meet(motion, lambda meeting: letter.answer(str(meeting)), lambda: letter.is_wanted)
            elif letter.is_wanted:
                engine.interrupt_meeting("stop")
        except (TownError, ValidationError) as refusal:
            if letter.is_wanted:
                letter.answer(str(refusal))
        letter.path.unlink(missing_ok=True)

    def _refuse_if_busy(self) -> None:
        if self._holding and not self._holding.done():
            raise TownError("A meeting is under way. Stop it, or wait for it to end.")

    def _start(self, work: Callable[[], Coroutine[Any, Any, Minutes]]) -> Future[Minutes]:
        async def noted() -> Minutes:
            try:
                return await work()
            except TownError as error:
                self._say(str(error), failed=True)
                raise

        self._refuse_if_busy()
        self._latest, self._note, self._failed = None, "", False
        self._holding = self._town.submit(noted())
        return self._holding

    def _say(self, note: str, *, failed: bool = False) -> None:
        self._note, self._noted_at, self._failed = note, time.monotonic(), failed

    async def _hold(self, venue: str, opening: Motion | None, meeting: str | None = None) -> Minutes:
        def opened(event: int) -> None:
            self._latest, self._note = f"{venue}-{event}", ""

        async with self._in(venue) as engine:
            self._latest, self._note = None if opening else meeting, ""
            await engine.meet(opening, opened)
        return self.book.read(self._latest or "")

    @asynccontextmanager
    async def _in(self, venue: str) -> AsyncIterator[Engine]:
        town = self._town
        if venue == OWN:
            async with self.picture_caught_up(self._say):
                yield town.engine
            return
        with closing(Store(self.book.root(venue))) as store:
            self._engine, self._venue = Engine(store, town.models, RunOptions(), town.tell), venue
            try:
                yield self._engine
            finally:
                town.models.on_switch.pop()
                self._engine, self._venue = town.engine, OWN

    @asynccontextmanager
    async def _using(self, provider: Provider | None) -> AsyncIterator[None]:
        models = self._town.models
        before = models.provider
        if provider in (None, before):
            yield
            return
        try:
            await models.switch(provider or before)
        except Failure as failure:
            raise TownError(str(failure)) from failure
        try:
            yield
        finally:
            with suppress(Failure):
                await models.switch(before)
