"""The same eight waking ticks on `embedded`: as the town usually thinks, and every tick with no prompt cache."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.bench import apart, scratch, verdict
from mohalla import History, Town, new_town
from mohalla.settings import load_settings
from mohalla.town import Think

TICKS = 8


def timed(folder: Path, think: Think, cache_mib: int | None, warm_up: int) -> tuple[float, int]:
    """Seconds a tick, and calls. Loading the weights is not counted."""
    with Town(
        folder, think=think, settings=load_settings(llm_primary="embedded", embedded_cache_mib=cache_mib)
    ) as town:

        async def loaded() -> None:
            assert town.models.client
            await town.models.client.warm_up()

        town.wait_for(loaded())
        town.run(warm_up)
        began, calls = time.monotonic(), town.store.usage.calls
        town.run(TICKS)
        return (time.monotonic() - began) / TICKS, town.store.usage.calls - calls


def run() -> Iterator[str]:
    """The first tick fills the cache, and both go on from it: 08:15 to 10:00, the busiest hours of the day."""
    with scratch() as folder:
        usual, calls = apart(timed, new_town(folder / "usual"), "needed", None, 1)
        yield f"when needed, with the cache: {usual:.1f} s a tick, {calls} calls"
        with History(folder / "usual") as history:
            fork = history.fork(folder / "always", at=1)
        with closing(sqlite3.connect(fork / "world/history.db")) as database, database:
            database.execute("DELETE FROM inherited")  # It must pay for every reply.
        always, calls = apart(timed, fork, "always", 0, 0)
        yield f"every tick, with no cache: {always:.1f} s a tick, {calls} calls"
        yield f"{always / usual:.1f} times faster" + verdict(always >= 5 * usual)
