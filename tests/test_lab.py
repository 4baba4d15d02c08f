"""replay, fork and compare."""

import itertools
import json
import shutil
import sqlite3
from contextlib import closing
from html.parser import HTMLParser

import pytest

from mohalla import History, Town, new_town
from tests.model_server import Answer, valid
from tests.support import HOSTILE, cli, edit, events, live, minds, report, world


def fork(parent, folder, **where):
    with History(parent) as history:
        return history.fork(folder, **where)


def contents(folder):
    kept = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith(("-shm", "-wal")))
    return {path: path.read_bytes() for path in kept}


def test_a_history_with_every_kind_of_outside_input_replays_identically_with_no_model(
    town, model, monkeypatch, tmp_path
):
    edit(town / "world/town.toml", 'starts_at = "08:00"', 'starts_at = "20:30"')

    # Calls come together, so each draws its own number.
    numbers = itertools.count(1)

    def answer(call):
        asked = next(numbers) if call.kind in ("act", "speak") else 0
        if call.kind == "speak":
            for name in ("memory.md", "soul.md", "diary.md"):
                with (town / "agents/meenu" / name).open("a") as file:
                    file.write(f"\nA thought in the middle of a tick, {asked}.\n")
        faults = {3: Answer("Prose."), 8: Answer(status=400)}
        return faults.get(asked, valid(call))

    model.answer = answer
    with Town(town) as running:
        running.run(3)
        running.wait_for(running.models.switch("offline"))
        edit(town / "world/town.toml", "[needs]", "[needs")
        edit(town / "world/map.json", '"price": 90', '"price": 95')
        running.run(2)
        edit(town / "world/town.toml", "[needs", "[needs]")
        (town / "agents/rohan").rename(tmp_path / "rohan")
        running.wait_for(running.models.switch("openai"))
        running.run(2)
    (tmp_path / "rohan").rename(town / "agents/rohan")
    (town / "agents/neha/diary.md").unlink()
    monkeypatch.setenv("LLM_CONTEXT_TOKENS", "2000")
    live(town, ticks=5, seed=5, think="always")
    # Only this tick has a short timeout, or a busy machine would turn the other faults into timeouts too.
    monkeypatch.setenv("LLM_TIMEOUT_SECONDS", "3")
    late = iter([Answer("{}", delay=6)])
    model.answer = lambda call: (call.kind == "act" and next(late, None)) or valid(call)
    live(town, ticks=1, think="always")
    assert [kind for kind, count in report(town)["replies"].items() if not count] == ["capped"]
    model.stop()
    before = contents(town)
    assert cli("replay", "--town", town).out.startswith("Identical: 13 ticks")
    assert contents(town) == before


def test_replay_names_the_first_difference(town, model):
    live(town, ticks=3, think="always")
    with closing(sqlite3.connect(town / "world/history.db")) as database, database:
        database.execute("UPDATE replies SET json = replace(json, 'This is my', 'That was my') WHERE tick = 2")
    result = cli("replay", "--town", town)
    assert result.status == 1
    assert result.out.startswith("The first difference is in tick 2: ")
    assert "This is my" in result.out.partition("replayed:")[0]
    assert "That was my" in result.out.partition("replayed:")[2]


def test_an_unchanged_fork_equals_its_parent_and_pays_for_nothing(town, model, tmp_path):
    edit(town / "world/town.toml", 'starts_at = "08:00"', 'starts_at = "21:00"')
    (town / "agents/neha/memory.md").write_text("Pinned by a person.\n")
    live(town, ticks=7)
    then = minds(town), world(town)
    live(town, ticks=7)
    assert "--ticks 7 --llm ollama --seed 1" in cli("fork", tmp_path / "fork", "--at", 7, "--town", town).out
    assert (minds(tmp_path / "fork"), world(tmp_path / "fork")) == then
    model.calls.clear()
    live(tmp_path / "fork", ticks=7)
    assert {call.kind for call in model.calls} <= {"narration", "chronicle"}
    assert report(tmp_path / "fork")["reused_replies"]
    assert (events(tmp_path / "fork"), minds(tmp_path / "fork")) == (events(town), minds(town))
    assert "identical" in cli("compare", town, tmp_path / "fork").out
    assert cli("replay", "--town", tmp_path / "fork").status == cli("check", "--town", tmp_path / "fork").status == 0


def test_only_what_differs_is_paid_for_and_nobody_elses_luck_is_reshuffled(town, model, tmp_path, monkeypatch):
    live(town, ticks=1, think="always")
    edited, remodelled = (fork(town, tmp_path / name, at=0) for name in ("edited", "remodelled"))
    edit(edited / "agents/tenzin/soul.md", "You are", "You are, of course,")
    model.calls.clear()
    live(edited, ticks=1, think="always")
    assert {call.resident for call in model.of_kind("act")} == {"Tenzin"}
    others = [[e.text for e in events(one, "decided") if e.actor != "tenzin"] for one in (town, edited)]
    assert others[0] == others[1]
    live(remodelled, ticks=1, llm="openai", think="always")
    assert report(remodelled)["reused_replies"] == 0


def test_a_fork_has_the_files_of_its_time_and_two_forks_share_nothing(lived, tmp_path):
    soul = (lived / "agents/rohan/soul.md").read_text(encoding="utf-8")
    edit(lived / "agents/rohan/soul.md", "Rohan Kapoor", "Rohan the Great")
    live(lived, ticks=1)
    one, two = (fork(lived, tmp_path / name, at=100) for name in ("one", "two"))
    assert (one / "agents/rohan/soul.md").read_text(encoding="utf-8") == soul
    assert "Day 2, 09:00" not in minds(one)["agents/rohan/diary.md"]
    before, future = contents(two), events(lived, after=world(lived, 100).last_event)
    shutil.rmtree(lived)
    live(one, ticks=60)
    assert contents(two) == before
    again = events(one, after=future[0].id - 1)
    assert again == future[: len(again)]


@pytest.fixture
def what_if(tmp_path):
    """A workshop, and a fork of it in which Lena never gives the date."""
    parent = new_town(tmp_path / "parent", "workshop")
    edit(parent / "world/town.toml", "the lamps can be ready by the ninth", json.dumps(HOSTILE)[1:-1])
    live(parent, ticks=20)
    message = next(line for line in events(parent, "said", who="lena") if line.get("act") == "tell")
    made = cli("fork", tmp_path / "fork", "--at", 20, "--without", message.id, "--town", parent)
    assert f"Forked at tick {message.tick - 1}" in made.out
    live(tmp_path / "fork", ticks=21 - message.tick)
    return parent, tmp_path / "fork", message


def test_without_removes_one_message_and_compare_shows_what_followed(what_if, tmp_path):
    parent, without, message = what_if
    comparison = json.loads(cli("compare", parent, without, "--json", "--html", tmp_path / "report.html").out)
    assert comparison["divergence"]["a"]["id"] == message.id
    date = next(fact for fact in comparison["facts"] if "<img" in fact["subject"])
    assert (date["a"], date["b"]) == (["Ira", "Lena", "Momo"], ["Lena"])
    assert "Who knows what" in cli("compare", parent, without).out
    assert cli("replay", "--town", without).status == 0

    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.feed((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert tags.count("polyline") == 8
    assert not {"img", "script", "link"} & set(tags)


def test_a_fork_of_a_fork_still_leaves_it_out_and_one_that_has_strayed_silences_nobody(what_if, tmp_path):
    parent, _, message = what_if
    first = fork(parent, tmp_path / "first", at=0, without=message.id)
    second = fork(first, tmp_path / "second")
    assert not live(second, ticks=message.tick)
    assert message.text not in [line.text for line in events(second, "said")]
    edit(first / "world/town.toml", '"oldest-first"', '"newest-first"')
    assert "never came up" in live(first, ticks=message.tick)[0]
    assert len(events(first, "said")) == 2 * message.tick


def test_compare_shows_promises_trust_and_money(lived, tmp_path):
    other = fork(lived, tmp_path / "other", at=200)
    live(other, ticks=88, seed=99)
    with History(lived) as history:
        comparison = history.compare(other)
    assert comparison.divergence.tick > 200
    assert comparison.promises and comparison.trust
    purses = {one.name: one.coins for one in world(other).residents.values()}
    assert comparison.money and all(change.b == purses[change.subject] != change.a for change in comparison.money)


@pytest.mark.parametrize(
    ("arguments", "message"), [(["--at", 999], "There is no tick 999"), (["--without", 1], "only a message")]
)
def test_a_fork_that_cannot_be_made_leaves_nothing(lived, tmp_path, arguments, message):
    assert message in cli("fork", tmp_path / "fork", "--town", lived, *arguments).err
    assert not (tmp_path / "fork").exists()


def test_a_fixed_script_of_200_messages_over_many_reopenings_loses_and_doubles_no_task(tmp_path, model):
    """Ira asks in both channels at once, Momo chatters, and Kabir leaves with replies still owed."""
    runs = {}
    for name, stretches in (("steady", [[30], [80]]), ("fitful", [[5] * 6, [8] * 10])):
        town = runs[name] = new_town(tmp_path / name, "workshop")
        edit(town / "world/town.toml", "ceiling = 100 ", "ceiling = 210 ")
        edit(town / "world/town.toml", "ticks = 96 ", "ticks = 200 ")
        model.answer = lambda call: (
            valid(call, choice=min(call.menu, key=lambda label: "acknowledge" in label))
            if call.kind == "speak"
            else valid(call)
        )
        model.calls.clear()
        for half in stretches:
            for ticks in half:
                live(town, ticks=ticks)
            shutil.rmtree(town / "agents/kabir", ignore_errors=True)
    assert events(runs["fitful"]) == events(runs["steady"])
    with History(runs["fitful"]) as history:
        lines, final = list(history.events(types=["said"])), history.world()
        tasks = history.archive.rows("SELECT id, status, reply FROM tasks")
        turns = [history.why(line.id).turn.context for line in lines]
    assert len(lines) == 210
    assert [task for task, *_ in tasks] == list(range(1, final.last_task + 1))
    assert {(task, reply) for task, status, reply in tasks if status == "done"} == {
        (m.get("task"), m.id) for m in lines
    }
    assert {task for task, status, _ in tasks if status == "queued"} == final.tasks.keys()
    assert any(status == "cancelled" for _, status, _ in tasks)
    # The words are asked for in place of the menu.
    asked = ((it, words) for it in turns for words in it.get("words", it["question"]).split("\n\n"))
    recorded = {"\n\n".join({**it, "question": words, "words": ""}.values()).strip() for it, words in asked}
    first_askings = {"\n\n".join({**it, "words": ""}.values()).strip() for it in turns}
    sent = {call.prompt for call in model.of_kind("speak")}
    assert not recorded - sent and not sent - recorded - first_askings
