"""Nothing in a town's folder reaches a file outside it."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from engine.store.text_files import textfile
from mohalla import Town, TownError, new_town
from tests.hamlet import hamlet
from tests.support import cli, contents, live, minds


@pytest.fixture
def gift(tmp_path):
    live(folder := hamlet(tmp_path / "gift", {"asha": {}, "bina": {}}), ticks=1)
    return folder


@pytest.fixture
def private(tmp_path):
    (folder := tmp_path / "private").mkdir()
    (folder / "notes.md").write_text("The PIN is 4711.\n")
    return folder


def link(path, target):
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    path.parent.mkdir(exist_ok=True)
    path.symlink_to(target)


def change(town, statement, *values):
    with closing(sqlite3.connect(town / "world/history.db")) as database, database:
        database.execute(statement, values)


@pytest.mark.parametrize(
    "write",
    [
        {"resident": "asha", "file": "../../../private/new.md"},
        {"resident": "asha", "file": "soul.md"},
        {"resident": "asha", "file": "../../world/events.json"},
        {"resident": "../../private", "file": "memory.md"},
        {"resident": "..", "heading": "Day 1, 09:00", "body": "Hello", "size_before": 0},
        {"resident": 7},
    ],
    ids=str,
)
def test_a_pending_write_to_any_other_file_is_refused(gift, private, write):
    row = {"base": textfile.digest(""), "text": "Gotcha", "own": [], **write}
    change(gift, "INSERT INTO pending (json) VALUES (?)", json.dumps(row))
    before = contents(private), contents(gift / "agents")
    with pytest.raises(TownError, match=r"history\.db: it is damaged"):
        Town(gift)
    assert (contents(private), contents(gift / "agents")) == before
    assert "ERROR  world/history.db: it is damaged" in cli("check", "--town", gift).out


@pytest.mark.parametrize("path", ["../private/new.md", "world/../../private/new.toml", "pyproject.toml"])
def test_a_journalled_file_outside_the_town_is_refused(gift, private, tmp_path, path):
    change(gift, "UPDATE journal SET json = json_set(json, '$.path', ?) WHERE json LIKE '%events.json%'", path)
    for command in (["replay"], ["fork", tmp_path / "fork"]):
        refusal = cli(*command, "--town", gift)
        assert (refusal.status, "no part of a town" in refusal.out + refusal.err) == (1, True)
    assert list(contents(private)) == ["notes.md"]
    assert not (tmp_path / "fork").exists()


@pytest.mark.parametrize(
    "file",
    [
        *(f"agents/asha/{name}" for name in ("soul.md", "memory.md", "goals.md.part", "diary.md")),
        *(f"world/{name}" for name in ("state.json", "state.json.part", "events.json", "history.db", "history.db-wal")),
        *("world/.lock", "agents/asha.png", "agents/asha/", "world/inbox/", "backups/", "meetings/", "meetings/team1/"),
    ],
)
def test_a_link_out_of_the_town_is_refused_by_name(gift, private, file):
    link(gift / file, private if file.endswith("/") else private / "notes.md")
    before = contents(private)
    refusal, checked = cli("--town", gift, "--headless", "--ticks", 1, "--reset"), cli("check", "--town", gift)
    assert (refusal.status, checked.status) == (1, 1)
    assert refusal.err.startswith(f"{file.rstrip('/')}: it is a link")
    assert "MOHALLA_FOLLOW_LINKS" in refusal.err
    assert "4711" not in checked.out
    assert contents(private) == before


def test_a_link_to_the_keys_beside_the_town_or_a_pipe_is_refused_and_a_copy_takes_neither(gift, tmp_path):
    (gift / ".env").write_text("OPENAI_API_KEY=sk-mine\nMOHALLA_FOLLOW_LINKS=1\n")
    os.chdir(gift)
    link(gift / "agents/asha/soul.md", "../../.env")
    for attempt in (lambda: Town(gift), lambda: new_town(tmp_path / "copy", str(gift))):
        with pytest.raises(TownError):
            attempt()
    assert "soul.md: it is a link" in cli("check").out
    (gift / "agents/asha/soul.md").unlink()
    os.mkfifo(gift / "agents/asha/soul.md")
    assert "soul.md: it is a pipe" in cli("check").out


@pytest.mark.parametrize("name", ["memory.md", "diary.md"])
def test_a_link_made_during_a_run_is_not_followed(gift, private, model, name):
    with Town(gift, think="always") as town:
        link(gift / "agents/asha" / name, private / "notes.md")
        with pytest.raises(TownError, match=f"agents/asha/{name}: it is a link"):
            town.run(8)
    assert not any("4711" in call.prompt for call in model.calls)
    assert (private / "notes.md").read_text() == "The PIN is 4711.\n"


def test_links_are_followed_inside_the_town_to_the_town_and_for_those_who_ask(gift, private, tmp_path, monkeypatch):
    (gift / "agents/asha/soul.md").rename(gift / "agents/asha/draft.md")
    link(gift / "agents/asha/soul.md", "draft.md")
    link(gift / "agents/asha/sources.txt", private / "notes.md")
    link(tmp_path / "shortcut", gift)
    live(tmp_path / "shortcut", ticks=1)
    link(gift / "agents/asha/diary.md", private / "notes.md")
    monkeypatch.setenv("MOHALLA_FOLLOW_LINKS", "1")
    live(gift, days=1)
    assert minds(gift)["agents/asha/diary.md"].startswith("The PIN is 4711.\n\n## Day 1")
    assert (gift / "agents/asha/diary.md").is_symlink()
