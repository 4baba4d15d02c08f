"""What this user has spent today, over all towns and commands. The cap holds across restarts and processes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from engine.llm.request import Ask, Failure, Request
from engine.llm.settings import ModelSettings
from engine.state.records import Reply

if TYPE_CHECKING:
    from engine.llm.transport import Transport


@dataclass(frozen=True)
class Charge:
    """Dollars on a priced model; tokens on a hosted model whose price is not known."""

    dollars: float = 0
    tokens: int = 0

    def __sub__(self, other: "Charge") -> "Charge":
        return Charge(self.dollars - other.dollars, self.tokens - other.tokens)


class Spending:
    def __init__(self, settings: ModelSettings) -> None:
        self.cap = Charge(settings.daily_cap_usd, settings.daily_cap_tokens)
        self._path = settings.mohalla_home.expanduser() / "spending.db"

    def today(self) -> Charge:
        if not self._path.exists():
            return Charge()
        with self._transaction() as database:
            return _spent(database, date.today())

    def reserve(self, most: Charge) -> date:
        """Books the most that a call can cost before it is made, so that a crash cannot hide it."""
        day = date.today()
        with self._transaction() as database:
            spent = _spent(database, day)
            if most.dollars and spent.dollars + most.dollars > self.cap.dollars:
                reached = f"Today's spending cap of ${self.cap.dollars:g} is reached. Raise DAILY_CAP_USD"
                raise Failure("cap", f"{reached}, or wait until midnight.")
            if most.tokens and spent.tokens + most.tokens > self.cap.tokens:
                reached = f"Today's cap of {self.cap.tokens:,} tokens for a model with no known price is reached."
                raise Failure("cap", f"{reached} Raise DAILY_CAP_TOKENS, or wait until midnight.")
            _add(database, day, most)
        return day

    def settle(self, day: date, reserved: Charge, actual: Charge) -> None:
        with self._transaction() as database:
            _add(database, day, actual - reserved)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, isolation_level=None, timeout=10)) as database:
                database.execute("BEGIN IMMEDIATE")
                database.execute(
                    "CREATE TABLE IF NOT EXISTS spent (day TEXT PRIMARY KEY, dollars REAL, tokens INTEGER)"
                )
                yield database
                database.execute("COMMIT")
        except (sqlite3.Error, OSError) as error:
            cause = f"{self._path}: spending cannot be recorded ({error}), so no paid call is made."
            raise Failure("cap", f"{cause} Mend or remove that file, or set MOHALLA_HOME.") from error


class Cap:
    """Books the most that a call can cost before it is made, and then what it did cost."""

    def __init__(self, ask: Ask, transport: "Transport", spending: Spending) -> None:
        self.charged = Charge()
        self._ask, self._transport, self._spending = ask, transport, spending

    async def ask(self, request: Request) -> Reply:
        reserved = self._charge(*self._transport.most_tokens(request))
        day = self._spending.reserve(reserved)
        try:
            reply = await self._ask(request)
        except Failure as failure:
            # A call that timed out or was cancelled may still be billed, so its reservation stands.
            if failure.kind != "timeout":
                self._spending.settle(day, reserved, Charge())
            raise
        actual = self._charge(reply.prompt_tokens, reply.completion_tokens)
        self._spending.settle(day, reserved, actual)
        self.charged = Charge(self.charged.dollars + actual.dollars, self.charged.tokens + actual.tokens)
        return reply

    def _charge(self, prompt: int, completion: int) -> Charge:
        if self._transport.priced:
            return Charge(dollars=self._transport.cost(prompt, completion))
        return Charge(tokens=prompt + completion)


def _spent(database: sqlite3.Connection, day: date) -> Charge:
    row = database.execute("SELECT dollars, tokens FROM spent WHERE day = ?", (day.isoformat(),)).fetchone()
    return Charge(*row) if row else Charge()


def _add(database: sqlite3.Connection, day: date, charge: Charge) -> None:
    database.execute(
        "INSERT INTO spent VALUES (?1, ?2, ?3) "
        "ON CONFLICT (day) DO UPDATE SET dollars = dollars + ?2, tokens = tokens + ?3",
        (day.isoformat(), charge.dollars, charge.tokens),
    )
