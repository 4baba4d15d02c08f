"""What 16 clients, each looping on a search of a 5 MB diary, cost a town on instinct at speed 64."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import count
from multiprocessing import get_context
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path
from statistics import median

from benchmarks.bench import apart, scratch, verdict
from mohalla import Town, new_town
from mohalla.live.broadcast import Broadcast
from viewer.web.listener import Listener
from viewer.web.server import serve

CLIENTS, DIARY_BYTES, SETTLING_SECONDS, SECONDS = 16, 5_000_000, 8, 12
WORDS = ("rohan", "chai", "the+rent", "nobody+at+all")


def milliseconds(port: int, path: str) -> float:
    began, connection = time.perf_counter(), HTTPConnection("127.0.0.1", port)
    connection.request("GET", f"/api/agent/neha{path}")
    if not (response := connection.getresponse()).read() or response.status != 200:
        raise RuntimeError(f"{path} was answered with {response.status}.")
    return 1000 * (time.perf_counter() - began)


def search(port: int, answered: "Synchronized[int]") -> None:
    def loop(client: int) -> None:
        for number in count(client):
            milliseconds(port, f"/diary?limit=12&q={WORDS[number % len(WORDS)]}")
            answered.value += 1

    list(ThreadPoolExecutor(CLIENTS).map(loop, range(CLIENTS)))


def on_air(folder: Path, searched: bool) -> tuple[int, int, list[float]]:
    """Ticks shown, searches answered, and what a dossier, a page and a search take with the town at rest."""
    with Town(new_town(folder), llm="offline", seed=1) as town, Listener("127.0.0.1", 0) as listener:
        town.run(days=1)
        diary = folder / "agents" / "neha" / "diary.md"
        diary.write_bytes(diary.read_bytes() * (DIARY_BYTES // diary.stat().st_size))
        broadcast, spawn = Broadcast(town, 64), get_context("spawn")
        with serve(broadcast, town.meetings, listener):
            paths = ("", "/diary?limit=12", "/diary?limit=12&q=rohan")
            at_rest = [median(milliseconds(listener.port, path) for _ in range(5)) for path in paths]
            answered = spawn.Value("i", 0)
            clients = spawn.Process(target=search, args=(listener.port, answered), daemon=True)
            if searched:
                clients.start()
            time.sleep(SETTLING_SECONDS)
            broadcast.start()
            first, before = broadcast.playhead.frame.tick, answered.value
            time.sleep(SECONDS)
            ticks, searches = broadcast.playhead.frame.tick - first, answered.value - before
            if searched:
                clients.kill()
            broadcast.finish()
    return ticks, searches, at_rest


def run() -> Iterator[str]:
    with scratch() as folder:
        (alone, _, at_rest), (ticks, searches, _) = (apart(on_air, folder / str(on), on) for on in (False, True))
    yield "a dossier takes {:.1f} ms, a page {:.1f} ms and a search {:.1f} ms".format(*at_rest)
    yield f"in {SECONDS} s: {alone} ticks alone, and {ticks} beside {searches} searches" + verdict(ticks > 0.75 * alone)
