"""What is too big, too deep or has no room is refused with its true cause, and an unusual path is no obstacle."""

import errno
import json
import os
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from engine.store.copies import forking
from engine.store.history import connections
from tests.hamlet import PLACES, hamlet
from tests.support import cli, live

DEEP = "[" * 3000 + "]" * 3000


@pytest.fixture
def small(tmp_path):
    return hamlet(tmp_path / "small", {"asha": {}})


def test_a_history_on_a_windows_network_path_opens(tmp_path):
    r"""The share \\tmp\x is //tmp/x to SQLite, which on this system is a real folder."""
    (folder := tmp_path / "my town #1 100%").mkdir()
    with closing(connections.connect(PureWindowsPath(f"/{folder}/history.db"), "mode=rwc")) as database:
        database.execute("CREATE TABLE it (x)")
    assert (folder / "history.db").stat().st_size


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"streets": [[[0, 0]]] * 20_000}, "it has 20000 streets, and the limit is 1000"),
        ({"water": [[[0, 0]]] * 201}, "it has 201 stretches of water, and the limit is 200"),
        ({"streets": [[[0, 0], [255, 255]]] * 999}, "its streets and water cover the whole map 999 times over"),
        ({"locations": [f"Place {n}" for n in range(5000)]}, "it has 5000 places, and the limit is 200"),
        ({"locations": {f"Place {n}": "shop" for n in range(5000)}}, "it has 5000 places, and the limit is 200"),
    ],
)
def test_a_map_past_a_limit_is_refused_in_one_plain_line(small, more, cause):
    (small / "world/map.json").write_text(json.dumps({"locations": PLACES} | more))
    (line,) = cli("--town", small, "--headless", "--ticks", 1).err.splitlines()
    assert line.startswith(f"world/map.json, line 1: {cause}")


def test_a_list_that_is_too_long_is_counted_in_plain_words(small):
    (small / "world/map.json").write_text(json.dumps({"locations": [{"name": "Inn", "hours": ["08:00"] * 3}]}))
    assert "hours has 3 items, and the limit is 2. Remove some." in cli("check", "--town", small).out


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("agents/asha/soul.md", f"---\nowns: {DEEP}\n---\nYou bake."),
        ("agents/asha/soul.md", f"---\nowns: {DEEP[2900:-2900]}\n---\nYou bake."),
        ("agents/asha/soul.md", f"---\nowns:\n {'- ' * 3000}x\n---\nYou bake."),
        ("agents/asha/soul.md", f"+++\nage = {DEEP}\n+++\nYou bake."),
        ("world/town.toml", f"name = {DEEP}"),
        ("world/events.json", DEEP),
    ],
    ids=range(6),
)
def test_deep_nesting_is_refused_as_such(small, file, text):
    (small / file).write_text(text)
    refusal = cli("--town", small, "--headless", "--ticks", 1).err
    assert refusal.startswith(file)
    assert "nested too deeply" in refusal


def no_room(*_, **__):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("command", ["fork", "tables", "new"])
@pytest.mark.parametrize("failing", ["mkdir", "replace"])
def test_a_full_disk_is_named_as_the_cause(small, tmp_path, monkeypatch, command, failing):
    live(small, ticks=1)
    for name in (failing, "rename"):
        monkeypatch.setattr(Path, name, no_room)
    refusal = cli(command, tmp_path / "out", *(["--town", small] if command != "new" else []))
    assert refusal.status == 1
    assert refusal.err.startswith(str(tmp_path / "out"))
    assert refusal.err.rstrip().endswith("(No space left on device). Free some disk space, and try again.")


def test_a_fork_whose_history_has_no_room_does_not_blame_its_parents(small, tmp_path, monkeypatch):
    def cramped(root, open_for_writing=forking.open_for_writing):
        (database := open_for_writing(root)).execute("PRAGMA max_page_count = 1")
        return database

    live(small, days=1)
    monkeypatch.setattr(forking, "open_for_writing", cramped)
    refusal = cli("fork", tmp_path / "out", "--town", small).err
    assert refusal.startswith(f"{tmp_path / 'out'}: cannot be made (database or disk is full). Free some disk space")
    assert not (tmp_path / "out").exists()
