"""Reads a town, whether or not it is running."""

import asyncio
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import TypeAdapter, ValidationError

from engine.director.stories.biography import Biography, biography
from engine.director.translation import translated
from engine.errors import TownError, suggestion
from engine.lab import network, receipts, tables
from engine.lab.comparison import Comparison, compare
from engine.lab.report import report
from engine.lab.what_if import Changes
from engine.lab.why import Why, explain
from engine.mind.phrasebook import told_in
from engine.state.basics.clock import DayAndTime
from engine.state.events import Logged
from engine.state.show import Edition
from engine.state.world import WorldState
from engine.store.copies import forking
from engine.store.copies.overrides import with_dots
from engine.store.history import state_file
from engine.store.history.archive import Archive
from engine.store.history.director_store import DirectorStore
from engine.store.text_files import parsing
from engine.store.town_as_read import town_as_read
from mohalla.locations import Folder

if TYPE_CHECKING:
    import networkx

    from engine.lab.replay import Replay
    from engine.lab.survey import Response
    from engine.mind.interview import Interview


class History:
    """A town's history, open for reading. It takes no lock and writes nothing to the town."""

    def __init__(self, folder: Folder) -> None:
        self.folder = Path(folder)
        self.archive = Archive.open(self.folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        self.archive.database.close()

    def world(self, tick: int | None = None) -> WorldState:
        """Everything about the town after a tick, by default the last."""
        if tick is not None and not 0 <= tick <= (self.archive.tick or 0):
            raise TownError(f"There is no tick {tick}. This town has ticks 0 to {self.archive.tick}.")
        return self.archive.world() if tick is None else self.archive.world(tick)

    def tick_at(self, when: int | str) -> int:
        """Finds a past tick from its number, from a time such as "Day 3, 14:00", or from "last"."""
        last = self.archive.tick or 0
        if isinstance(when, int) or re.fullmatch(r"\s*-?\d{1,18}\s*", when):
            tick = int(when)
        elif when.strip().casefold() == "last":
            tick = last
        else:
            try:
                tick = self.archive.clock.tick_of(TypeAdapter(DayAndTime).validate_python(when))
            except ValidationError as error:
                raise TownError(f'"{when}" is not a tick or a time. Write it like 96, or "Day 2, 18:30".') from error
        if not 0 <= tick <= last:
            span = f"{self.archive.clock.at(0)} to {self.archive.clock.at(last)}"
            raise TownError(f"There is no tick {tick}. This town has ticks 0 to {last} ({span}).")
        return tick

    def state(self, tick: int | None = None) -> dict[str, Any]:
        """The town after a tick, in the form of state.json."""
        return state_file.of(self.world(tick))

    def events(
        self, who: str | None = None, types: Sequence[str] = (), after: int = 0, last: int | None = None
    ) -> Iterator[Logged]:
        key = f"who:{self.resident(who)}" if who else None
        return self.archive.events(key=key, types=types, after=after, last=last)

    def why(self, event: int) -> Why:
        return explain(self.archive, event)

    def report(self) -> dict[str, Any]:
        return report(self.archive)

    def chronicle(self, day: int | None = None) -> Edition:
        """The last issue of the town's newspaper for a day, by default the latest."""
        book = DirectorStore(self.archive)
        if not (latest := book.editions(last=1)):
            raise TownError("The first edition is not out yet. Let the town live a day: mohalla --headless --days 1")
        if day is not None and not (found := book.editions(day=day, last=1)):
            raise TownError(f"No edition came out on day {day}. The latest is that of day {latest[0].day}.")
        return translated(latest[0] if day is None else found[0], book, told_in(town_as_read(self.folder)))

    def story(self, name: str) -> Biography:
        """The life of someone who lives here or once did, in chapters whose sentences cite their events."""
        town = town_as_read(self.folder)
        life = biography(self.archive, self.world(), town, self.resident(name))
        return translated(life, DirectorStore(self.archive), told_in(town))

    def table(self, name: str) -> Iterator[dict[str, Any]]:
        """The rows of one of the files that `write_tables` makes, such as "events", as they are read."""
        return tables.rows(self.archive, name)

    def write_tables(self, folder: Folder, *, excel: bool = False) -> dict[str, int]:
        """Writes every table as CSV, and the ties as GraphML. Returns the number of rows in each file."""
        return tables.write_all(self.archive, Path(folder), excel=excel)

    def graph(self, tick: int | None = None) -> "networkx.DiGraph":
        """The ties between residents after a tick, by default the last, as a directed graph."""
        return network.ties(self.world(tick))

    def rumour(self, fact: int) -> receipts.Rumour:
        return receipts.rumour(self.archive, self.world(), fact)

    def ask(
        self, name: str, question: str, llm: str | None = None, on_notice: Callable[[str], None] = lambda _: None
    ) -> "Interview":
        """Interviews a resident. The cost counts against today's cap, and nothing is written to the town."""
        from engine.mind.interview import interview
        from mohalla.settings import connect

        resident = self.resident(name)

        async def put_it() -> "Interview":
            return await interview(self.folder, self.archive, await connect(llm, on_notice), resident, question)

        return asyncio.run(put_it())

    def survey(
        self,
        question: str,
        *,
        who: Sequence[str] = (),
        scale: tuple[int, int] | None = None,
        choices: Sequence[str] = (),
        at: int | str | None = None,
        llm: str | None = None,
        on_notice: Callable[[str], None] = lambda _: None,
        on_progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> list["Response"]:
        """Interviews everyone, or those in `who`, now or `at` a past tick or time. Nothing of it enters the town.

        They answer in free text, on a `scale` from its lowest point to its highest, or with one of the `choices`.
        """
        from engine.lab.survey import Survey, take
        from mohalla.settings import connect

        named = [self.resident(name) for name in ([who] if isinstance(who, str) else who)]
        terms = {"question": question.strip(), "who": named, "scale": scale, "choices": choices}
        survey, tick = parsing.from_values(Survey, terms, "The survey:"), None if at is None else self.tick_at(at)

        async def put_it() -> list["Response"]:
            return await take(survey, self.folder, self.archive, await connect(llm, on_notice), tick, on_progress)

        return asyncio.run(put_it())

    def replay(self, on_tick: Callable[[int], None] = lambda tick: None) -> "Replay":
        """Runs the history again from the record, with no model, in a scratch folder."""
        from engine.lab.replay import replay

        return asyncio.run(replay(self.archive, on_tick))

    def fork(
        self,
        folder: Folder,
        at: int | str | None = None,
        without: int | None = None,
        *,
        interventions: Sequence[str | Mapping[str, Any]] = (),
        set: Mapping[str, Any] | None = None,
    ) -> Path:
        """Makes an independent town as this one was after a tick or time, `at`. `without` is a message to leave out.

        Each of the `interventions` is an effect for its first tick, such as "pay(outside, rohan, 5000)", or a
        dictionary with `do`, and `at` or `fact`. `set` has keys of town.toml and of souls, as in an experiment.
        """
        listed = [interventions] if isinstance(interventions, str | Mapping) else interventions
        wanted = [{"do": one} if isinstance(one, str) else one for one in listed]
        terms = {"interventions": wanted, "set": with_dots(dict(set or {}))}
        changes = parsing.from_values(Changes, terms, "The fork:")

        def change(root: Path, tick: int) -> None:
            if changes != Changes():
                changes.require_within(self.archive.clock, tick)
                changes.make_checked(root, tick)

        forking.fork(self.folder, Path(folder), None if at is None else self.tick_at(at), without, change)
        return Path(folder)

    def compare(self, other: Folder) -> Comparison:
        """Finds where another town's history first differs from this one's, and what followed."""
        with Archive.open(Path(other)) as theirs:
            return compare((self.archive, theirs), (str(self.folder), str(other)))

    def resident(self, id_or_name: str) -> str:
        """The id of someone who lives here or once did."""
        world = self.world()
        known = world.residents | world.away
        ids = {
            name.casefold(): who for who, state in known.items() for name in (state.short_name, state.name) if name
        } | {who.casefold(): who for who in known}
        if id_or_name.casefold() not in ids:
            raise TownError(f'Nobody called "{id_or_name}" has lived here. {suggestion(id_or_name, known)}')
        return ids[id_or_name.casefold()]
