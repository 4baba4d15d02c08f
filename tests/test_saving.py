"""However and whenever a person saves a file, their lines survive, and half a save changes nothing."""

import errno
import os
import re
import sys
import threading
import time
from contextlib import ExitStack
from io import FileIO
from itertools import count
from random import Random
from types import SimpleNamespace

import pytest

from engine.store import writer
from engine.store.text_files import saving
from mohalla import History, Town
from tests.hamlet import hamlet
from tests.model_server import valid
from tests.support import cli, edit, events, live, minds, world
from tests.test_stored import unpacked

NAMES = ("memory.md", "goals.md", "diary.md")
SOULS = {"asha": "You are Asha, 40.\n\nGoals:\n- Save £900.\n", "bina": "You are Bina, 35.\n"}
A_DAY = 24
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux says who has a file open")


@pytest.fixture
def pair(tmp_path):
    return hamlet(tmp_path / "town", SOULS, 'tick_minutes = 60\nstarts_at = "20:00"\n[money]\nsymbol = "£"')


@pytest.fixture
def nightly(model, capable):
    """Each bedtime has a general note of its own, of which a resident keeps the last three."""
    nights = count(1)

    def answer(call):
        is_hers = call.kind == "night" and call.resident == "Asha"
        return valid(call, memory=f"It rained for {next(nights)} hours.") if is_hers else valid(call)

    model.answer = answer
    return model


def read(path):
    return path.read_text(encoding="utf-8")


def persons_lines(town, name):
    return [line for line in town.store.minds.notes("asha", name).persons if line]


def appended_through_an_open_handle(path, lines):
    with path.open("a", encoding="utf-8") as file:
        for line in lines:
            yield
            file.write(line)
            file.flush()


def truncated_and_rewritten(path, lines):
    text = read(path) + "".join(lines)
    with path.open("w", encoding="utf-8") as file:
        for part in (text[: len(text) // 2], text[len(text) // 2 : -9], text[-9:]):
            yield
            file.write(part)
            file.flush()


def emptied_and_saved_again(path, lines):
    text = read(path)
    path.write_text("")
    yield
    path.write_text(text + "".join(lines), encoding="utf-8")


def renamed_over(path, lines):
    path.with_suffix(".swp").write_text(lines[0] + read(path) + lines[1], encoding="utf-8")
    yield
    path.with_suffix(".swp").replace(path)


def moved_aside_and_made_anew(path, lines):
    aside = path.replace(path.with_suffix(".bak"))
    yield
    path.write_text(read(aside) + "".join(lines), encoding="utf-8")


def saved_from_a_stale_buffer(path, lines):
    text = read(path)
    yield
    yield
    path.write_text(text + "".join(lines), encoding="utf-8")


SAVES = (
    appended_through_an_open_handle,
    truncated_and_rewritten,
    emptied_and_saved_again,
    renamed_over,
    moved_aside_and_made_anew,
    saved_from_a_stale_buffer,
)


@on_linux
@pytest.mark.parametrize("seed", range(int(os.environ.get("SAVING_SEEDS", 2))))
def test_a_persons_lines_survive_any_save_at_any_moment_and_no_other_line_becomes_theirs(pair, tmp_path, seed):
    luck, typed, numbers = Random(seed), {name: [] for name in NAMES}, count()
    shapes = ("- Today: see to no. {}.\n", "- Buy no. {}. (At stake: my pride)\n", "Bina: café no. {}.\n")

    def editing(name):
        for save in luck.sample(SAVES, len(SAVES)):
            lines = [luck.choice(shapes).format(next(numbers)) for _ in range(2)]
            yield from save(pair / "agents/asha" / name, lines)
            typed[name] += map(str.strip, lines)
            yield

    def type_on(*_):
        for name in [name for name in people if luck.random() < 0.25]:
            if next(people[name], "done") == "done":
                del people[name]

    live(pair, ticks=A_DAY)
    people = {name: editing(name) for name in NAMES}
    while people:
        with Town(pair, think="always") as town:
            # In the middle of a tick too: before each turn, and as the tick is committed.
            town.store.minds.before_reading = lambda turn: luck.random() < 0.1 and type_on()
            town.run(luck.randint(1, A_DAY), on_tick=type_on)
    with Town(pair) as town:
        town.run(A_DAY)
        for name in NAMES:
            lines = read(pair / "agents/asha" / name).splitlines()
            assert [lines.count(line) for line in typed[name]] == [1] * 12, name
        for name in NAMES[:2]:
            assert sorted(persons_lines(town, name)) == sorted(typed[name])
        last = town.tick
    with History(pair) as history:
        writes = [write for tick in history.archive.writes().values() for write in tick if write["resident"] == "asha"]
    diary = read(pair / "agents/asha/diary.md")
    written = "".join(f"## {write['heading']}\n{write['body']}\n" for write in writes if "heading" in write)
    assert {*diary.splitlines()} <= {*written.splitlines(), *typed["diary.md"], ""}
    assert len(headings := re.findall("^## .*", diary, re.MULTILINE)) == len({*headings})
    replayed = cli("replay", "--town", pair)
    assert replayed.status == 0, replayed
    assert cli("fork", tmp_path / "fork", "--at", last - A_DAY + 1, "--town", pair).status == 0
    live(tmp_path / "fork", ticks=A_DAY - 1)
    assert (events(tmp_path / "fork"), minds(tmp_path / "fork")) == (events(pair), minds(pair))


@on_linux
def test_lines_appended_from_another_thread_all_survive(pair):
    paths, stop, sent = [pair / "agents/asha" / name for name in NAMES], threading.Event(), []

    def append():
        while not stop.wait(0.002):
            sent.append(f"<!-- {len(sent)} -->")
            for path in paths:
                with path.open("a") as file:
                    file.write(f"{sent[-1]}\n")

    with Town(pair) as town:
        (typist := threading.Thread(target=append)).start()
        try:
            town.run(3 * A_DAY)
        finally:
            stop.set()
            typist.join()
    assert [re.findall("<!--.*", read(path)) for path in paths] == [sent] * 3


@pytest.mark.parametrize("save", [appended_through_an_open_handle, truncated_and_rewritten])
def test_without_leases_a_save_is_waited_out(pair, monkeypatch, save):
    """The save goes on whenever the town waits, as that of another program would."""
    monkeypatch.setattr(saving, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(saving, "time", SimpleNamespace(time=time.time, sleep=lambda seconds: list(steps)))
    path, steps = pair / "agents/asha/memory.md", ()
    with Town(pair) as town:
        town.run(A_DAY + 1)
        next(save_begun := save(path, ["Mine.\n", "Mine too.\n"]))
        steps = save_begun if save is truncated_and_rewritten else ()
        town.run(A_DAY)
        list(save_begun)
        town.run(A_DAY)
        assert persons_lines(town, "memory.md") == ["Mine.", "Mine too."]


def test_a_line_shaped_like_the_engines_is_the_persons_and_reaches_the_model(pair, model):
    live(pair, ticks=A_DAY - 8, llm="offline")
    path = pair / "agents/asha/goals.md"
    reworded = "- Buy a boat." + re.search(r" \(At stake.*", read(path))[0]
    path.write_text(f"{read(path)}- Today: apologise to Bina.\n{reworded}\n", encoding="utf-8")
    live(pair, ticks=1, think="always")
    assert any("Today: apologise to Bina." in call.prompt for call in model.of_kind("act"))
    live(pair, ticks=A_DAY, llm="offline")
    assert {"- Today: apologise to Bina.", reworded} <= {*read(path).splitlines()}


@pytest.mark.parametrize("save", SAVES)
def test_only_what_a_person_changed_is_theirs_and_the_nights_between_are_kept(pair, nightly, save):
    path = pair / "agents/asha/memory.md"
    with Town(pair) as town:
        town.run(3 * A_DAY + 1)
        steps = save(path, ["Mine.\n", "Mine too.\n"])
        next(steps)
        town.run(A_DAY)
        list(steps)
        town.run(A_DAY)
        assert persons_lines(town, "memory.md") == ["Mine.", "Mine too."]
    assert re.findall(r"rained for (\d)", read(path)) == ["3", "4", "5"]


def test_a_note_that_is_struck_stays_out_and_a_dropped_one_that_is_typed_back_stays_in(pair, nightly):
    path = pair / "agents/asha/memory.md"
    live(pair, ticks=4 * A_DAY)
    edit(path, "# Memory\n", "# Memory\n- It rained for 1 hours.\n")
    live(pair, ticks=A_DAY)
    edit(path, "- It rained for 5 hours.\n", "")
    live(pair, ticks=A_DAY)
    assert re.findall(r"rained for (\d)", read(path)) == ["1", "3", "4", "6"]


def test_a_diary_saved_from_a_stale_buffer_gets_back_its_later_entries_and_a_deletion_stands(pair):
    path = pair / "agents/asha/diary.md"
    with Town(pair, think="always") as town:
        town.run(A_DAY // 2)
        opened = read(path)
        town.run(3)
        later = read(path).removeprefix(opened)
        path.write_text(f"Mine.\n\n{opened}", encoding="utf-8")
        town.run(1)
        assert later in read(path)
        kept, _, deleted = read(path).rpartition("\n## ")
        path.write_text(kept, encoding="utf-8")
        town.run(1)
    assert deleted not in read(path)


def test_a_residents_lines_are_still_their_own_when_their_file_is_saved_as_utf_8(tmp_path):
    folder = hamlet(tmp_path / "town", {"asha": "You are Asha, 40.\n\nGoals:\n- Save ₹9000.\n"})
    (path := folder / "agents/asha/goals.md").write_bytes("<!-- Café -->\n".encode("cp1252"))
    live(folder, ticks=2)
    assert b"&#8377;" in path.read_bytes()
    path.write_bytes(path.read_bytes().decode("cp1252").encode())
    with Town(folder) as town:
        assert persons_lines(town, "goals.md") == ["<!-- Café -->"]


def test_a_tick_is_forced_onto_the_disk_before_its_files_are_written(pair, monkeypatch):
    monkeypatch.setattr(writer, "SECONDS_BETWEEN_SYNCS", 0)
    with Town(pair, think="always") as town:
        town.store.archive.database.set_trace_callback((steps := []).append)
        monkeypatch.setattr(saving, "write_all", lambda file, data: steps.append("a file"))
        town.run(1)
    order = [step for step in steps if step in ("PRAGMA synchronous = FULL", "COMMIT", "a file")]
    assert order[order.index("a file") - 2 :][:2] == ["PRAGMA synchronous = FULL", "COMMIT"]


def test_the_first_of_many_written_goals_is_taken_up_first(pair):
    (pair / "agents/bina/goals.md").write_text("".join(f"- Save £{900 + n}.\n" for n in range(30)), encoding="utf-8")
    live(pair, ticks=A_DAY)
    assert "Save £900." in [ambition.want for ambition in world(pair).ambitions_of("bina")]


def test_a_residents_file_that_a_scanner_holds_is_tried_again(pair, monkeypatch):
    refusals = [PermissionError(errno.EACCES, "Access is denied")] * 2

    def held(path, mode="r"):
        if refusals and mode != "r":
            raise refusals.pop()
        return FileIO(path, mode)

    monkeypatch.setattr(saving, "FileIO", held)
    assert (live(pair, ticks=1), refusals, read(pair / "agents/asha/memory.md")) == ([], [], "# Memory\n")


def test_a_renamed_residents_lines_are_still_their_own(pair):
    live(pair, ticks=A_DAY)
    (pair / "agents/asha").rename(pair / "agents/aside")
    with Town(pair) as town:
        assert "At stake" in read(pair / "agents/aside/goals.md")
        town.run(1)
        assert [town.store.minds.notes("aside", name).persons for name in NAMES[:2]] == [(), ()]


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_town_knows_whose_each_line_is_even_in_an_old_copy(tmp_path, version):
    folder, _ = unpacked(f"format-{version}", tmp_path)
    with History(folder) as history:
        rewrites = [write for tick in history.archive.writes().values() for write in tick if "file" in write]
    first = {(write["resident"], write["file"]): write for write in reversed(rewrites) if write["own"]}
    last = {(write["resident"], write["file"]): write for write in rewrites}
    for (resident, name), write in first.items():
        (folder / "agents" / resident / name).write_text(f"{write['text']}Mine.\n", encoding="utf-8")
    with Town(folder) as town:
        for key, write in first.items():
            theirs = [line for line in write["text"].splitlines()[1:] if line and line not in write["own"]]
            notes = town.store.minds.notes(*key)
            assert [*filter(None, notes.persons)] == [*theirs, "Mine."]
            # A copy that only lacks some lines cannot be told from one in which they were struck out.
            assert {*notes.own} == min({*last[key]["own"]}, {*write["own"]})
    assert first


WORLD = {
    "world/town.toml": "tick_minutes = 60\n",
    "world/events.json": "",
    "world/map.json": "",
    "world/lives.toml": "# Ours\n",
    "agents/asha/soul.md": "You are Asha, 40.\n",
}


@pytest.mark.parametrize("how", ["emptied", "cut", "removed", pytest.param("held open", marks=on_linux), "restarted"])
def test_world_files_caught_halfway_through_a_save_change_nothing(pair, how):
    (pair / "world/lives.toml").write_text("# Ours\n# and more\n")
    (pair / "world/events.json").write_text('{"calendar": [{"name": "Fair", "text": "On.", "weekday": "Friday"}]}')
    whole = {file: read(pair / file) for file in WORLD}
    with ExitStack() as stack, ExitStack() as handles:
        town = stack.enter_context(Town(pair))
        town.run(1)
        before = town.engine.town
        # Without a map or a soul, a town that is starting says so and does not start.
        caught = [file for file in WORLD if (how, file) != ("removed", "world/map.json")]
        caught = [file for file in caught if how != "restarted" or not file.endswith(("map.json", "soul.md"))]
        for file in caught:
            if how == "removed":
                (pair / file).unlink()
            elif how == "held open":
                handle = handles.enter_context((pair / file).open("w"))
                handle.write("# Changed\n")
                handle.flush()
            else:
                (pair / file).write_text(WORLD[file] if how == "cut" else "")
        if how == "restarted":
            town.close()
            town = stack.enter_context(Town(pair))
        assert not town.notices
        town.run(1)
        assert how == "restarted" or not town.notices
        town.run(1)
        assert (town.engine.town.texts, town.engine.town.config.money.symbol) == (before.texts, "£")
        assert sorted(notice.partition(":")[0] for notice in town.notices) == sorted(caught)
        handles.close()
        for file, text in whole.items():
            (pair / file).write_text(text, encoding="utf-8")
        town.run(1)
        assert not town.engine.file_error
    assert cli("replay", "--town", pair).status == 0


def test_an_end_that_was_removed_on_purpose_counts_once_it_has_stood(pair):
    with Town(pair) as town:
        town.run(1)
        (soul := pair / "agents/asha/soul.md").write_text("You are Asha, 40.\n")
        town.run(1)
        assert town.engine.town.souls["asha"].goals
        os.utime(soul, (0, soul.stat().st_mtime - 11))
        town.run(1)
        assert not town.engine.town.souls["asha"].goals
    assert cli("replay", "--town", pair).status == 0


def test_a_resident_who_goes_and_comes_back_in_one_run_is_in_its_replay(pair, tmp_path):
    with Town(pair) as town:
        town.run(1)
        (pair / "agents/bina").rename(tmp_path / "bina")
        town.run(1)
        (tmp_path / "bina").rename(pair / "agents/bina")
        town.run(1)
    assert cli("replay", "--town", pair).status == 0
