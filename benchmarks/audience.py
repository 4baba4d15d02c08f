"""What 200 WebSocket viewers, one of which never reads, cost a town on instinct."""

import asyncio
import socket
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack
from multiprocessing import get_context
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path
from statistics import fmean

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.bench import apart, peak_megabytes, scratch, verdict
from engine.director.director import Take
from mohalla import Town, new_town
from mohalla.broadcast import Broadcast
from viewer.web.listener import Listener
from viewer.web.server import serve

VIEWERS = 200
PACES = {4: 48, 64: 384}
"""Ticks that are lived at each speed. At 64 the town thinks nearly all the time."""


def watch(port: int, connected: "Synchronized[int]", received: "Synchronized[int]") -> None:
    async def read(viewer: ClientConnection) -> None:
        async for _ in viewer:
            received.value += 1

    async def main() -> None:
        url, deaf = f"ws://127.0.0.1:{port}/ws", socket.socket()
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        deaf.connect(("127.0.0.1", port))
        async with AsyncExitStack() as viewers:
            stalled = await viewers.enter_async_context(connect(url, sock=deaf, ping_interval=None))
            stalled.transport.pause_reading()
            others = [await viewers.enter_async_context(connect(url, proxy=None)) for _ in range(VIEWERS - 1)]
            connected.value = 1
            await asyncio.gather(*map(read, others))

    asyncio.run(main())


def on_air(folder: Path, speed: int, watched: bool) -> tuple[float, list[float], int]:
    """The mean wall time of a tick in ms, the peak memory half way and at the end, and the messages received."""
    spawn, took, memory = get_context("spawn"), list[float](), list[float]()
    connected, received = spawn.Value("i", 0), spawn.Value("i", 0)
    with Town(new_town(folder), llm="offline") as town, Listener("127.0.0.1", 0) as listener:
        broadcast, step = Broadcast(town, speed), town.engine.step

        async def timed_step() -> Take:
            began = time.perf_counter()
            take = await step()
            took.append(1000 * (time.perf_counter() - began))
            return take

        town.engine.step = timed_step  # type: ignore[method-assign]
        with serve(broadcast, town.meetings, listener):
            audience = spawn.Process(target=watch, args=(listener.port, connected, received), daemon=True)
            if watched:
                audience.start()
                while not connected.value and audience.is_alive():
                    time.sleep(0.1)
            time.sleep(3)
            broadcast.start()
            for ticks in (PACES[speed] // 2, PACES[speed]):
                while len(took) < ticks:
                    time.sleep(0.2)
                memory.append(peak_megabytes())
            broadcast.finish()
            if watched:
                audience.kill()
    return fmean(took[1 : PACES[speed]]), memory, received.value


def run() -> Iterator[str]:
    for speed in PACES:
        with scratch() as folder:
            # Alone before and after, so that a drift in the machine's speed cancels out.
            before, (watched, memory, received), after = (
                apart(on_air, folder / str(turn), speed, turn == 1) for turn in range(3)
            )
        alone = (before[0] + after[0]) / 2
        slowed = f"{watched / alone - 1:+.0%}" + verdict(watched < 1.1 * alone)
        yield f"speed {speed}: a tick is {before[0]:.1f} and {after[0]:.1f} ms alone, {watched:.1f} watched: {slowed}"
        yield (
            f"  {received:,} messages received; memory {after[1][1]:.0f} MB alone, and watched "
            f"{memory[0]:.0f} MB half way and {memory[1]:.0f} MB at the end"
        )
