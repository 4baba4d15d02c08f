"""Kills, full disks and second copies: every committed tick is there, once."""

import json
import random
import re
import resource
import signal
import sqlite3
import threading
from contextlib import closing
from itertools import pairwise

import pytest

from mohalla import History, Town, TownError, new_town
from tests.model_server import Answer, valid
from tests.support import Program, cli, edit, live, minds, report, wait_until, world


def record(town):
    return cli("log", "--town", town, "--json").out, minds(town), world(town)


def evening_town(folder):
    """Talk, bills and bedtime rewrites all come within a few ticks."""
    town = new_town(folder)
    edit(town / "world/town.toml", 'starts_at = "08:00"', 'starts_at = "21:00"')
    return town


def tasks(town):
    with History(town) as history:
        return history.archive.rows("SELECT * FROM tasks")


def test_the_order_in_which_replies_come_changes_nothing(tmp_path, model, monkeypatch):
    monkeypatch.setenv("LLM_PARALLEL", "10")
    records, orders = [], []
    for run in range(2):
        luck, order = random.Random(run), []

        def answer(call, luck=luck, order=order):
            threading.Event().wait(luck.random() / 20)
            order.append(call.number)
            return valid(call)

        model.answer = answer
        live(town := evening_town(tmp_path / str(run)), ticks=12)
        records.append(record(town))
        orders.append(order)
    assert orders[0] != orders[1]
    assert records[0] == records[1]


def test_stopping_after_every_tick_changes_nothing(tmp_path):
    steady, fitful = new_town(tmp_path / "steady"), new_town(tmp_path / "fitful")
    live(steady, ticks=24)
    for _ in range(24):
        live(fitful, ticks=1)
    assert record(fitful) == record(steady)
    assert tasks(fitful) == tasks(steady)


def test_forty_four_kills_while_thinking_ahead_change_nothing_and_skip_no_tick(tmp_path):
    calm, killed = evening_town(tmp_path / "calm"), evening_town(tmp_path / "killed")
    with Program(1, 44, killed, script="tests/dying.py") as run:
        assert run.process.wait(280) == 0, run.output
        sites = re.findall("^Killed (.*)", run.output, re.MULTILINE)
        played = [tuple(map(int, found)) for found in re.findall(r"^Played (\d+) with (\d+)", run.output, re.MULTILINE)]
    assert (len(sites), len(set(sites))) == (44, 11)
    assert {after[0] - before[0] for before, after in pairwise(played)} == {0, 1}
    assert 1 < max(ahead for _, ahead in played) <= 4
    live(killed, ticks=1)
    live(calm, ticks=report(killed)["tick"])
    assert report(killed)["tick"] > 12
    assert record(killed) == record(calm)
    assert tasks(killed) == tasks(calm)
    assert not re.search(r"note +agents/\w+/(diary|memory|goals)", cli("check", "--town", killed).out)


def test_ctrl_c_while_the_model_thinks_changes_nothing_and_no_reply_is_paid_for_twice(tmp_path, model):
    calm, stopped = evening_town(tmp_path / "calm"), evening_town(tmp_path / "stopped")
    live(calm, ticks=8)

    def thought():
        return [call for call in model.calls if call.resident]

    needed, model.calls = len(thought()), []
    model.answer = lambda call: Answer(delay=60) if len(thought()) == 7 else valid(call)
    with Program("--town", stopped, "--headless", "--ticks", 8) as run:
        wait_until(lambda: len(thought()) == 7)
        assert run.interrupt() == 130
        assert "Stopped. The town is saved at tick 0." in run.output
        assert "Traceback" not in run.output
    model.answer = valid
    live(stopped, ticks=8)
    assert record(stopped) == record(calm)
    assert len(thought()) == needed + 1


def test_a_full_disk_stops_the_town_plainly_and_loses_nothing(tmp_path):
    calm, cramped = new_town(tmp_path / "calm"), new_town(tmp_path / "cramped")

    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_800_000, 1_800_000))

    with Program("--town", cramped, "--headless", "--ticks", 30, preexec_fn=no_room) as run:
        assert run.process.wait(90) == 1
        assert "Free some disk space" in run.output
        assert "Traceback" not in run.output
    reached = report(cramped)["tick"]
    assert 0 < reached < 30
    live(cramped, ticks=30 - reached)
    live(calm, ticks=30)
    assert record(cramped) == record(calm)


def test_a_torn_state_json_is_written_again(lived):
    path = lived / "world/state.json"
    whole = path.read_bytes()
    path.write_bytes(whole[:100])
    live(lived)
    assert path.read_bytes() == whole


@pytest.mark.parametrize("reset", [(), ("--reset",)])
def test_a_second_copy_is_refused_and_the_first_is_unharmed(town, reset):
    with Town(town) as first:
        first.run(1)
        second = cli("--town", town, "--headless", "--ticks", 1, *reset)
        assert second.status == 1
        assert "already running" in second.err
        assert cli("log", "--town", town).status == 0
        first.run(1)
    assert report(town)["tick"] == 2


def test_any_past_tick_is_restored_as_it_was(town):
    then = {}
    with Town(town) as running:
        running.run(100, on_tick=lambda tick: then.update({tick: running.engine.world.model_dump_json()}))
        assert all(running.history.world(tick).model_dump_json() == then[tick] for tick in range(1, 101, 3))


def test_a_damaged_or_missing_history_is_reported_and_left_alone(lived):
    path = lived / "world/history.db"
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(TownError, match=r"history\.db: it is damaged.*--reset"):
        Town(lived)
    assert path.read_bytes() == b"not a database" * 100
    path.unlink()
    with pytest.raises(TownError, match=r"history\.db is missing.*tick 288"):
        Town(lived)


def test_a_newer_format_is_refused_and_left_alone(lived):
    with closing(sqlite3.connect(lived / "world/history.db")) as database:
        database.execute("PRAGMA user_version = 99")
    before = (lived / "world/history.db").read_bytes()
    for command in (["--headless", "--ticks", 1], ["log"]):
        assert "format 99, and this Mohalla reads up to" in cli(*command, "--town", lived).err
    assert (lived / "world/history.db").read_bytes() == before
    (lived / "world/state.json").write_text(json.dumps({"format": 98}))
    assert "state.json: this town is in format 98" in cli("--town", lived, "--headless", "--ticks", 1).err
