"""The one writer of a town. It commits a tick in one transaction, and then makes the tick's file writes."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from engine.errors import TownError
from engine.state.events import Event
from engine.state.records import Receipts, Reply, TurnRecord
from engine.state.tick import Tick
from engine.state.world import WorldState
from engine.store.authored.folder import TownFolder
from engine.store.history import experiences, journal, pruning, recall_index, rescue, rewrites, snapshot, state_file
from engine.store.history.archive import Archive
from engine.store.history.backup import move_to_backup
from engine.store.history.database import open_for_writing, transaction
from engine.store.history.packing import pack, to_json
from engine.store.mind_files import past_files
from engine.store.mind_files.current_files import COMMITTING, MindFiles, Write, pending_in
from engine.store.text_files import textfile
from engine.store.town_lock import lock_town

MOST_TEXTS_IN_MIND = 2000
LINES_A_BLOCK = 12
LASTING_SECTIONS = ("rules", "soul", "life", "notes")
"""The last block of any other section of a prompt seldom comes again, so it is stored with its turn."""
SECONDS_BETWEEN_SYNCS = 0.5
"""The least time between waits for the disk, so that a run at full speed does not wait at every tick."""
_NO_LONGER_PENDING = """
    DELETE FROM pending WHERE 'agents/' || json_extract(json, '$.resident') || '/diary.md'
    NOT IN (SELECT value FROM json_each(?))
"""


@dataclass
class Usage:
    calls: int
    tokens: int
    cost: float


class Store:
    def __init__(
        self,
        root: Path,
        *,
        reset: bool = False,
        tell: Callable[[str], None] = lambda notice: None,
        is_shared: bool = True,
    ) -> None:
        """`is_shared` is off for a folder that no person edits, such as a replay's, where no save is ever half done."""
        self.root = root
        with ExitStack() as undo:
            undo.callback(lock_town(root).release)
            self.backup = move_to_backup(root) if reset else None
            state_file.refuse_if_not_ours(root)
            self._database = open_for_writing(root, tell)
            undo.callback(self._database.close)
            self.archive = Archive(self._database)
            self.minds = MindFiles(root, self._database, is_shared=is_shared)
            self.minds.tell = tell
            self.minds.from_record = lambda file: past_files.files_after(self.archive, only=file).get(file, "")
            self.folder = TownFolder(root, self.minds.saw, self.minds.last_seen if is_shared else None)
            self._tell, self.mirror = tell, state_file.StateFile(root, tell)
            self._watch = rescue.LossWatcher(root, self._database)
            undo.callback(self._save_if_lost)
            self._committed: snapshot.Json | None = None
            self._day, self._next_sync = 0, 0.0
            self._texts_today: dict[str, int | None] = {}
            """The ids of the texts that are already stored for today. A day's prompts share most of their text."""
            self.close = undo.pop_all().close

    @cached_property
    def usage(self) -> Usage:
        """The calls, tokens and cost of the town's whole life so far."""
        used = self.archive.usage()
        return Usage(used["calls"], used["prompt_tokens"] + used["completion_tokens"], used["cost"])

    def resume(self) -> WorldState | None:
        """The last committed world, with any file writes that a crash cut short now completed."""
        if self.archive.tick is None:
            return None
        world = self.archive.world()
        self.minds.start_over()
        # As stored, so that the next tick's changes bring in any field that was added since.
        self._committed = self.archive.world_json()
        self._write_files(world, is_resuming=True)
        return world

    def record_reply(self, key: str, tick: int, reply: Reply) -> None:
        """Stores a reply at once, and not with its tick, so that a crash does not mean paying for it twice."""
        if not reply.reused:
            self.usage.calls += 1
            self.usage.tokens += reply.prompt_tokens + reply.completion_tokens
            self.usage.cost += reply.cost
        with transaction(self._database):
            row = (key, tick, json.dumps(reply.model_dump(), separators=(",", ":")))
            self._database.execute("INSERT OR IGNORE INTO replies VALUES (?, ?, ?)", row)

    def commit(self, tick: Tick, receipts: Receipts) -> None:
        """Stores a tick. During a meeting the clock stands, so each step adds to one tick."""
        if self._watch.loss:
            raise TownError(self._watch.loss)
        self.minds.enter(COMMITTING)
        writes = [
            *map(self.minds.plan_entry, receipts.entries),
            *filter(None, map(self.minds.plan_rewrite, receipts.rewrites)),
        ]
        state, a_day = snapshot.take(tick.world, self._committed or {}), tick.world.clock.ticks_a_day
        day = tick.world.tick // a_day
        is_good = day == self._day and len(self._texts_today) < MOST_TEXTS_IN_MIND
        texts, self._texts_today, self._day = self._texts_today if is_good else {}, {}, day
        with self._on_disk_first(writes), transaction(self._database):
            self._put_events(tick)
            self._put_tasks(tick)
            self._put_state(tick.world, state)
            for turn in receipts.turns:
                self._put_turn(turn, texts)
            for outside in (*receipts.inputs, *self.minds.take_edits()):
                journal.add(self._database, tick.world.tick, day, outside)
            if (days := tick.town.config.record.keep_days) and not tick.world.tick % a_day:
                # The next Chronicle is made from the days since the last.
                kept = max(days, tick.town.config.chronicle.every_days + 1)
                pruning.prune(self.archive, tick.world.tick - kept * a_day)
            self._database.executemany("INSERT INTO pending (json) VALUES (?)", [(to_json(w),) for w in writes])
            self.minds.put_on_record(tick.world.tick, writes)
            if writes:
                self._database.execute("INSERT INTO writes VALUES (?, ?)", (tick.world.tick, pack(to_json(writes))))
        self.minds.enter(None)
        self._committed, self._texts_today = state, texts
        self.minds.take_up(writes)
        self._write_files(tick.world)
        if loss := self._watch.look():
            raise TownError(loss)

    @contextmanager
    def _on_disk_first(self, writes: list[Write]) -> Iterator[None]:
        """Syncs the commit before its file writes. After a power cut, they might otherwise pass for a person's."""
        if is_due := bool(writes) and time.monotonic() >= self._next_sync:
            self._database.execute("PRAGMA synchronous = FULL")
        try:
            yield
        finally:
            if is_due:
                self._database.execute("PRAGMA synchronous = NORMAL")
                self._next_sync = time.monotonic() + SECONDS_BETWEEN_SYNCS

    def _write_files(self, world: WorldState, *, is_resuming: bool = False) -> None:
        try:
            if is_resuming:
                self.minds.recover(pending_in(self._database))
            if done := self.minds.catch_up():
                with transaction(self._database):
                    for file in done:
                        if not file.endswith("/diary.md"):
                            rewrites.mark_written(self._database, file)
                    self._database.execute(_NO_LONGER_PENDING, (to_json(list(self.minds.behind)),))
        except OSError as error:
            fault = textfile.unwritable(error, error.filename2 or error.filename or self.root)
            raise TownError(
                f"{fault}, and start again. The tick is committed, and its files will be completed then."
            ) from error
        self.mirror.follow(world)

    def _save_if_lost(self) -> None:
        if not self._watch.loss and (loss := self._watch.look()):
            self._tell(loss)

    def _put_events(self, tick: Tick) -> None:
        rows = [(e.id, e.tick, e.type, e.importance(), _json_of(e)) for e in tick.events]
        self._database.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?)", rows)
        marks = {(key, e.id) for e in tick.events for key in (*e.keys(), *(f"who:{who}" for who in e.parties()))}
        self._database.executemany("INSERT INTO marks VALUES (?, ?)", sorted(marks))
        recall_index.index(self._database, tick.events)
        experiences.index(self._database, tick)

    def _put_tasks(self, tick: Tick) -> None:
        for task, status, reply in tick.task_changes:
            if status == "queued":
                row = (task.id, task.resident, task.conversation, task.message, task.queued)
                self._database.execute("INSERT INTO tasks VALUES (?, ?, ?, ?, ?, 'queued', NULL, NULL)", row)
            else:
                ending = (status, tick.world.tick, reply, task.id)
                self._database.execute("UPDATE tasks SET status = ?, ended = ?, reply = ? WHERE id = ?", ending)

    def _put_state(self, world: WorldState, state: snapshot.Json) -> None:
        held = self._committed is not None and self._committed["tick"] == world.tick
        before = None if held or world.tick % world.clock.ticks_a_day == 0 else self._committed
        body = pack(to_json(state if before is None else snapshot.diff(before, state)))
        self._database.execute("INSERT OR REPLACE INTO states VALUES (?, ?, ?)", (world.tick, before is None, body))

    def _put_turn(self, turn: TurnRecord, texts: dict[str, int | None]) -> None:
        put = partial(journal.text_id, self._database, self._day)
        context: dict[str, list[int | str | None]] = {}
        for section, text in turn.context.items():
            blocks = _blocks(text)
            own = [] if section in LASTING_SECTIONS else [blocks.pop()]
            context[section] = [*(texts.get(block) or texts.setdefault(block, put(block)) for block in blocks), *own]
        stored_apart = {"id", "tick", "resident", "kind", "by", "context"}
        body = pack(to_json({**turn.model_dump(mode="json", exclude=stored_apart), "context": context}))
        row = (turn.id, turn.tick, turn.resident, turn.kind, turn.by, body)
        self._database.execute("INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?)", row)


def _json_of(event: Event) -> str:
    """The event without what has a column of its own, or an empty `turn`."""
    return event.model_dump_json(exclude={"id", "tick"} if event.turn is not None else {"id", "tick", "turn"})


def _blocks(text: str) -> list[str]:
    """A day's transcript grows at its end, so each of its full blocks is stored only once."""
    if text.count("\n") < LINES_A_BLOCK:
        return [text]
    lines = text.split("\n")
    return ["\n".join(lines[at : at + LINES_A_BLOCK]) for at in range(0, len(lines), LINES_A_BLOCK)]
