"""Counts what this user has spent today, over all towns and commands. The cap holds across restarts and processes."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from engine.llm.request import Ask, Failure, Request
from engine.llm.settings import ModelSettings
from engine.state.records import Reply

if TYPE_CHECKING:
    from engine.llm.calls.transport import Transport

_TABLES = (
    "spent (day TEXT PRIMARY KEY, dollars REAL, tokens INTEGER)",
    "dearest (day TEXT, model TEXT, dollars REAL, PRIMARY KEY (day, model))",
)


@dataclass(frozen=True)
class Charge:
    """An amount spent. Tokens are counted only where the dollars are a guess, or zero."""

    dollars: float = 0
    tokens: int = 0

    def __add__(self, other: "Charge") -> "Charge":
        return Charge(self.dollars + other.dollars, self.tokens + other.tokens)

    def __sub__(self, other: "Charge") -> "Charge":
        return Charge(self.dollars - other.dollars, self.tokens - other.tokens)


@dataclass(frozen=True)
class Booking:
    day: date
    model: str
    charge: Charge


class Spending:
    def __init__(self, settings: ModelSettings) -> None:
        self.cap = Charge(settings.daily_cap_usd, settings.daily_cap_tokens)
        self.charged = Charge()
        """What has been spent through this object since the program started."""
        self._path = settings.mohalla_home.expanduser() / "spending.db"

    def today(self) -> Charge:
        if not self._path.exists():
            return Charge()
        with self._transaction() as database:
            return _spent(database, date.today())

    def reserve(self, most: Charge, model: str) -> Booking:
        """Books the most that a call can cost before it is made, so that a crash cannot hide it."""
        day = date.today()
        with self._transaction() as database:
            spent = _spent(database, day)
            dearest = database.execute("SELECT dollars FROM dearest WHERE day = ? AND model = ?", (str(day), model))
            most = Charge(max([most.dollars, *(dollars for (dollars,) in dearest)]), most.tokens)
            if most.dollars and spent.dollars + most.dollars > self.cap.dollars:
                cap = f"Today's spending cap of ${self.cap.dollars:g}"
                if most.dollars > self.cap.dollars > 0:
                    cause = f"{cap} is too low. One call may cost ${most.dollars:.2g}."
                    raise Failure("cap", f"{cause} Raise DAILY_CAP_USD, or choose a cheaper model.")
                raise Failure("cap", f"{cap} is reached. Raise DAILY_CAP_USD, or wait until midnight.")
            if most.tokens and spent.tokens + most.tokens > self.cap.tokens:
                reached = f"Today's cap of {self.cap.tokens:,} tokens for a model with no known price is reached."
                raise Failure("cap", f"{reached} Raise DAILY_CAP_TOKENS, or wait until midnight.")
            _add(database, day, most)
        return Booking(day, model, most)

    def settle(self, booking: Booking, actual: Charge) -> None:
        """Replaces a booking with the true cost. If that is higher, as much is booked for the day's later calls."""
        with self._transaction() as database:
            _add(database, booking.day, actual - booking.charge)
            if actual.dollars > booking.charge.dollars:
                database.execute(
                    "INSERT INTO dearest VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET dollars = max(dollars, ?3)",
                    (str(booking.day), booking.model, actual.dollars),
                )

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, isolation_level=None, timeout=10)) as database:
                database.execute("BEGIN IMMEDIATE")
                for table in _TABLES:
                    database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
                yield database
                database.execute("COMMIT")
        except (sqlite3.Error, OSError) as error:
            cause = f"{self._path}: spending cannot be recorded ({error}), so no paid call is made."
            raise Failure("cap", f"{cause} Mend or remove that file, or set MOHALLA_HOME.") from error


class Cap:
    """Keeps a backend's calls within the daily cap, by booking each before it is made and settling it afterwards."""

    def __init__(self, transport: "Transport", spending: Spending, tell: Callable[[str], None]) -> None:
        self._transport, self._spending, self._tell = transport, spending, tell
        self._in_flight, self._settled = 0, asyncio.Event()

    async def ask(self, request: Request) -> Reply:
        booking = await self._book(request)
        self._in_flight += 1
        # A call that is cancelled is charged in full.
        actual = booking.charge
        try:
            reply = await self._transport.ask(request)
            actual = self._charge(reply.cost, reply.prompt_tokens + reply.completion_tokens)
        except Failure as failure:
            actual = actual if failure.may_be_billed else Charge()
            raise
        finally:
            self._spending.charged += actual
            self._in_flight -= 1
            self._settled.set()
            if actual != booking.charge:
                self._spending.settle(booking, actual)
        if self.is_guessing:
            self._tell(self._transport.price.describe(self._transport.backend))
        return reply

    async def _book(self, request: Request) -> Booking:
        """Calls in flight mostly cost far less than is booked for them, so one that does not fit waits for them."""
        while True:
            most = self._transport.bound(request)
            charge = self._charge(most.dollars, most.tokens)
            try:
                return self._spending.reserve(charge, self._transport.backend.route)
            except Failure:
                if not self._in_flight:
                    raise
            self._settled.clear()
            await self._settled.wait()

    @property
    def is_guessing(self) -> bool:
        """Whether only a reply can tell what a call costs."""
        return self._transport.price.source == "guessed" and not self._transport.has_reported_a_cost

    def _charge(self, dollars: float, tokens: int) -> Charge:
        return Charge(dollars, tokens if self.is_guessing or not dollars else 0)


class FirstAlone:
    """Lets one call through at a time until a reply has shown its cost, so that several cannot pass the cap at once."""

    def __init__(self, ask: Ask) -> None:
        self._ask, self._has_answered, self._finding_out = ask, False, asyncio.Lock()

    async def ask(self, request: Request) -> Reply:
        async with self._finding_out:
            if not self._has_answered:
                reply = await self._ask(request)
                self._has_answered = True
                return reply
        return await self._ask(request)


def _spent(database: sqlite3.Connection, day: date) -> Charge:
    row = database.execute("SELECT dollars, tokens FROM spent WHERE day = ?", (day.isoformat(),)).fetchone()
    return Charge(*row) if row else Charge()


def _add(database: sqlite3.Connection, day: date, charge: Charge) -> None:
    database.execute(
        "INSERT INTO spent VALUES (?1, ?2, ?3) "
        "ON CONFLICT (day) DO UPDATE SET dollars = dollars + ?2, tokens = tokens + ?3",
        (day.isoformat(), charge.dollars, charge.tokens),
    )
