"""An old town is backed up and brought up to date in one step, and is read as it lies."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from engine.store.history.database import FORMAT
from engine.store.writer import Store
from mohalla import History, Town, TownError
from tests.hamlet import hamlet
from tests.migrating import GIFT, LATEST, add_a_table, add_steps, change_worlds, read_every_way
from tests.support import ROOT, Program, cli, contents, events, live, minds, world


@pytest.fixture
def old(tmp_path):
    folder = hamlet(tmp_path / "old", {"asha": {}, "bina": {}})
    live(folder, ticks=4)
    return folder


def query(town, statement):
    with closing(sqlite3.connect(town / "world/history.db")) as database:
        return database.execute(statement).fetchall()


def stamps(town):
    return query(town, "PRAGMA user_version")[0][0], json.loads((town / "world/state.json").read_bytes())["format"]


def sizes(town):
    return frozenset((re.sub(r"\d\d", "", name), len(data or "")) for name, data in contents(town).items())


def purses(town):
    with History(town) as history:
        return [history.world(tick).residents["asha"].coins for tick in range(5)]


def left_as(how, town, folder):
    """A copy taken while a town runs is what a kill leaves: the last ticks are only in SQLite's log."""
    if how == "stopped":
        return town
    with Town(town) as running:
        running.run(1)
        subprocess.run(["cp", "-R", town, folder], check=True)
    assert (folder / "world/history.db-wal").stat().st_size
    if how == "killed, with no index":
        (folder / "world/history.db-shm").unlink()
    return folder


def test_the_steps_are_taken_in_order_and_once_after_a_backup(old, monkeypatch):
    before, history, diaries = purses(old), events(old), minds(old)
    with monkeypatch.context() as patch:
        add_steps(patch)
        (notice,) = live(old)
        (backup,) = (old / "backups").iterdir()
        assert f"was in format {FORMAT}, and is now in format {LATEST}" in notice
        assert str(backup) in notice
        assert stamps(old) == (LATEST, LATEST)
        assert (events(old), minds(old)) == (history, diaries)
        assert live(old, ticks=1) == []
        assert purses(old) == [coins + GIFT for coins in before]
        assert list((old / "backups").iterdir()) == [backup]
    assert f"this town is in format {LATEST}" in cli("log", "--town", old).err
    assert (stamps(backup), purses(backup), minds(backup)) == ((FORMAT, FORMAT), before, diaries)
    live(backup, ticks=1)


def test_a_town_takes_only_the_steps_that_it_lacks(old, monkeypatch):
    with monkeypatch.context() as patch:
        add_steps(patch, add_a_table)
        live(old)
    add_steps(monkeypatch)
    live(old)
    assert (stamps(old), query(old, "SELECT * FROM gifts")) == ((LATEST, LATEST), [(GIFT,)])


def test_a_new_town_has_the_tables_of_a_migrated_one_and_no_backup(old, tmp_path, monkeypatch):
    add_steps(monkeypatch)
    live(old)
    assert live(new := hamlet(tmp_path / "new", {"asha": {}})) == []
    tables = "SELECT sql FROM sqlite_master"
    assert (stamps(new), query(new, tables)) == (stamps(old), query(old, tables))
    assert not (new / "backups").exists()


def test_a_field_that_old_ticks_lack_needs_no_step(old, tmp_path, monkeypatch):
    def forget(world):
        for resident in world["residents"].values():
            del resident["activity"]

    add_steps(monkeypatch, lambda history: change_worlds(history, forget))
    with Town(old) as town:
        for _ in range(3):
            town.run(1)
            assert town.history.world() == town.engine.world


@pytest.mark.parametrize("statement", ["SELECT * FROM nowhere", "COMMIT"])
def test_a_step_that_fails_or_commits_early_leaves_the_old_town(old, monkeypatch, statement):
    before = contents(old)
    add_steps(monkeypatch, add_a_table, lambda history: history.execute(statement))
    with pytest.raises(sqlite3.DatabaseError):
        Town(old)
    assert contents(old) == before | {"backups": None}


def test_nothing_is_migrated_without_a_backup(old, monkeypatch):
    (old / "backups").write_text("in the way")
    before = contents(old)
    add_steps(monkeypatch)
    with pytest.raises(TownError, match=r"backups.*cannot be written.*Nothing was changed"):
        Town(old)
    assert contents(old) == before


def test_a_kill_at_any_line_leaves_the_old_town_or_the_new(old, tmp_path, monkeypatch):
    before, found = purses(old), set()
    after = [coins + GIFT for coins in before]
    with Program("kill", old, tmp_path / "killed", script="tests/migrating.py") as run:
        assert run.process.wait(200) == 0, run.output
    # Most lines change nothing on the disk.
    for town in {sizes(town): town for town in (tmp_path / "killed").iterdir()}.values():
        found.add(stamped := stamps(town))
        backups = list(town.glob("backups/*_format-*"))
        assert backups or stamped == (FORMAT, FORMAT)
        assert all(purses(whole) == before for whole in backups + [town] * (stamped[0] == FORMAT))
        with monkeypatch.context() as patch:
            add_steps(patch)
            with closing(Store(town)) as store:
                store.resume()
            assert (stamps(town), purses(town)) == ((LATEST, LATEST), after)
        assert not list(town.rglob("*.part"))
    # The mirror may lag until the next start. It never leads, which would bar the old release from the old town.
    assert found == {(FORMAT, FORMAT), (LATEST, FORMAT), (LATEST, LATEST)}


@pytest.mark.parametrize("how", ["stopped", "killed", "killed, with no index"])
def test_reading_an_old_town_changes_no_byte(old, tmp_path, monkeypatch, how):
    town = left_as(how, old, tmp_path / "killed")
    last = world(shutil.copytree(town, tmp_path / "twin"))
    before = contents(town)
    add_steps(monkeypatch)
    read_every_way(town, tmp_path)
    assert (world(town).tick, world(town).residents["asha"].coins) == (last.tick, last.residents["asha"].coins + GIFT)
    assert contents(town) == before
    assert stamps(tmp_path / "fork") == (LATEST, LATEST)
    assert world(tmp_path / "fork") == world(town, 1)


def test_reading_a_stopped_town_leaves_nothing_behind_and_follows_a_later_run(old, tmp_path):
    before = contents(old)
    read_every_way(old, tmp_path)
    assert contents(old) == before
    with History(old) as history:
        live(old, ticks=1)
        assert history.world().tick == 5


def test_old_and_current_towns_are_read_on_a_read_only_disk(old, tmp_path, monkeypatch):
    """A mount of the test's own, since file permissions do not bind root."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("this system cannot make a private mount")
    disk = tmp_path / "disk"
    shutil.copytree(old, disk / "old")
    add_steps(monkeypatch)
    left_as("killed, with no index", old, disk / "killed")
    shutil.copytree(old, disk / "current")
    script = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && ! touch "$0/x" && exec "$@"'
    program = ["unshare", "-rm", "sh", "-c", script, disk, sys.executable, ROOT / "tests/migrating.py"]
    with Program("read", *disk.iterdir(), tmp_path, program=program) as run:
        assert run.process.wait(200) == 0, run.output
    assert world(tmp_path / "from-old/fork") == world(disk / "old", 1)
