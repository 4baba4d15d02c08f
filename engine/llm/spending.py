"""What this user has spent today, over all towns and commands. The cap holds across restarts and processes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date

from engine.llm.request import Failure
from engine.llm.settings import ModelSettings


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


def _spent(database: sqlite3.Connection, day: date) -> Charge:
    row = database.execute("SELECT dollars, tokens FROM spent WHERE day = ?", (day.isoformat(),)).fetchone()
    return Charge(*row) if row else Charge()


def _add(database: sqlite3.Connection, day: date, charge: Charge) -> None:
    database.execute(
        "INSERT INTO spent VALUES (?1, ?2, ?3) "
        "ON CONFLICT (day) DO UPDATE SET dollars = dollars + ?2, tokens = tokens + ?3",
        (day.isoformat(), charge.dollars, charge.tokens),
    )
