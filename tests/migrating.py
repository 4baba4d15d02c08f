"""Two made-up formats beyond the real ones, and a program that uses them in a process of its own:

migrating.py kill TOWN INTO   opens copies of the town, each killed outright at another line of the store's code
migrating.py read TOWNS INTO  runs every reading command
"""

import json
import os
import shutil
import signal
import sys
from contextlib import closing
from copy import deepcopy
from itertools import count
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent))

from engine.store.history import database, migrations, snapshot
from engine.store.history.packing import pack, to_json, unpack
from engine.store.writer import Store
from tests.support import cli

LATEST = database.FORMAT + 2
GIFT = 1000


def add_a_table(history):
    history.execute("CREATE TABLE gifts (coins INTEGER)")
    history.execute("INSERT INTO gifts VALUES (?)", (GIFT,))


def change_worlds(database, change):
    """For a step that renames or reshapes a field: `change` edits, in place, the world's JSON after each tick."""
    old, before = {}, {}
    for (tick,) in database.execute("SELECT tick FROM states ORDER BY tick").fetchall():
        whole, body = database.execute("SELECT whole, body FROM states WHERE tick = ?", (tick,)).fetchone()
        if whole:
            old = json.loads(unpack(body))
        else:
            snapshot.apply(old, json.loads(unpack(body)))
        change(new := deepcopy(old))
        body = pack(to_json(new if whole else snapshot.diff(before, new)))
        database.execute("UPDATE states SET body = ? WHERE tick = ?", (body, tick))
        before = new


def hand_out_gifts(history):
    (coins,) = history.execute("SELECT coins FROM gifts").fetchone()

    def enrich(world):
        for resident in world["residents"].values():
            resident["coins"] += coins

    change_worlds(history, enrich)


def add_steps(patch, *steps):
    patch.setattr(migrations, "STEPS", (*migrations.STEPS, *(steps or (add_a_table, hand_out_gifts))))
    patch.setattr(database, "FORMAT", len(migrations.STEPS) + 1)


def read_every_way(town, into, exports=False):
    """An export draws the town, which takes seconds."""
    for command in (
        ["log"],
        ["why", 3],
        ["report"],
        ["check"],
        ["ask", min(path.name for path in town.glob("agents/*/")), "How are you?"],
        ["meeting", "--list"],
        *([["export", into / "episode.html", "--day", 1]] if exports else []),
        ["fork", into / "fork", "--at", 1],
    ):
        result = cli(*command, "--town", town)
        assert result.status == 0, (command, result)
    assert cli("compare", town, into / "fork").status == 0


def _open_and_die_at(line, town):
    watched = ("backup.py", "database.py", "migrations.py", "connections.py", "migrating.py", "state_file.py")
    seen = set()

    def trace(frame, event, argument):
        if Path(frame.f_code.co_filename).name not in watched:
            return None
        seen.add((frame.f_code, frame.f_lineno))
        if len(seen) == line:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    sys.settrace(trace)
    with closing(Store(town)) as store:
        store.resume()
    os._exit(0)


if __name__ == "__main__":
    add_steps(pytest.MonkeyPatch())
    *towns, into = map(Path, sys.argv[2:])
    if sys.argv[1] == "read":
        for town in towns:
            (into / f"from-{town.name}").mkdir()
            read_every_way(town, into / f"from-{town.name}")
        sys.exit()
    Store(shutil.copytree(towns[0], into.with_name("warm"))).close()  # So that no child pays for a first use.
    for line in count(1):
        copy = shutil.copytree(towns[0], into / str(line))
        if not (child := os.fork()):
            _open_and_die_at(line, copy)
        if not (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])):
            break
        assert status == -signal.SIGKILL
