"""A plugin can do all that a ruleset in the engine can."""

import inspect
import json
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from engine.store.authored.folder import TownFolder
from engine.turns.act import Acting
from mohalla import History, load_plugin, new_town, rules
from tests.browser import page  # noqa: F401
from tests.hamlet import hamlet, preferring
from tests.support import ROOT, OnAir, cli, events, live
from viewer.stage.room import ReadingRoom

POND, DREAMS = ROOT / "examples/pond/pond.py", ROOT / "tests/plugins/dreams.py"


def fresh(*arguments):
    """In a process that has loaded no plugin yet."""
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, cwd=ROOT)


def command(*arguments):
    return fresh(ROOT / "main.py", *arguments)


@pytest.fixture
def pond(tmp_path):
    assert cli("new", tmp_path / "pond", "--from", POND.parent, "--plugin", POND).status == 0
    return tmp_path / "pond"


def test_the_pond_is_staged_replayed_and_forked(pond, tmp_path, model):
    model.answer = preferring("fish the pond")
    assert cli("--town", pond, "--plugin", POND, "--headless", "--ticks", 60).status == 0
    assert "You are at the pond, which holds 8 fish" in model.calls[0].prompt
    with History(pond) as history, closing(ReadingRoom(pond, TownFolder(pond).blueprint)) as room:
        last = history.archive.tick
        frames = [room.frame(tick) for tick in range(1, last + 1)]
        assert "in the pond" in room.editions(last)[0].stories[0].text + str(room.recap(0, last))
    assert frames[-1].closing.text.endswith("won.") and frames[-1].score.goal == 6
    assert any(thread.title == "A pond running low" for frame in frames for thread in frame.threads)
    assert "Identical" in cli("replay", "--town", pond, "--plugin", POND).out
    assert cli("fork", tmp_path / "fork", "--at", 1, "--town", pond, "--plugin", POND).status == 0
    live(tmp_path / "fork", ticks=60)
    assert events(tmp_path / "fork") == events(pond)


def test_the_pond_plays_on_the_page(pond, page):  # noqa: F811
    with OnAir(pond, "--no-window", "--speed", 8, "--plugin", POND) as on_air:
        page.goto(on_air.url)
        page.get_by_text("won.").first.wait_for(timeout=90_000)
        assert "and leaves" in json.dumps(on_air.get("/api/chronicle").json())
    assert events(pond, "decided")[0].get("thought") in (POND.parent / "lines/english.toml").read_text()


def test_an_experiments_workers_load_the_plugin(tmp_path):
    design = f'title = "Greed"\ntown = "{POND.parent.as_posix()}"\nticks = 2\nseeds = [1, 2]\nmeasures = ["fish_left"]'
    (tmp_path / "greed.toml").write_text(design)
    result = cli("experiment", tmp_path / "greed.toml", "--workers", 2, "--plugin", POND)
    assert result.status == 0 and "fish left" in result.out


def test_a_town_loads_no_code_and_names_its_unknown_ruleset(tmp_path):
    town = shutil.copytree(POND.parent, tmp_path / "theirs")
    result = command("--town", town, "--headless", "--ticks", 1)
    (message,) = result.stderr.splitlines()
    assert result.returncode == 1 and '"pond"' in message and "--plugin" in message and "goal" not in message


def test_a_plugin_adds_a_kind_of_turn_a_tool_a_speech_act_and_a_floor_policy(tmp_path, model):
    town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, 'ruleset = "dreamland"\n[talk]\nfloor = "by-name"')
    model.answer = preferring("Asha: whistle", "talk to", "sing to")
    ran = command(
        "--town", town, "--headless", "--ticks", 12, "--think", "always", "--plugin", DREAMS, "--plugin", POND
    )
    assert ran.returncode == 0, ran.stderr
    dream = events(town, "dreamt")[0]
    assert dream.get("by") == "model" and "my dream number" in dream.text and "my meaning number" in dream.text
    with History(town) as history:
        receipt = history.why(dream.id)
        assert "came first by name" in history.why(events(town, "said")[0].id).turn.floor
    assert receipt.turn.kind == "dream" and len(receipt.askings) == 2
    assert "whistle" in {event.get("tool") for event in events(town, "decided")}
    assert events(town, "said")[0].get("act") == "sing"
    assert "Identical" in command("replay", "--town", town, "--plugin", DREAMS).stdout


@pytest.mark.parametrize(
    ("source", "told"),
    [(None, "no such Python file"), ("x = 1\ndef (", "line 2"), ("\n\nimport nothing_here", "line 3")],
)
def test_a_plugin_that_cannot_load_is_named(tmp_path, source, told):
    if source:
        (tmp_path / "mine.py").write_text(source)
    result = cli("log", "--plugin", tmp_path / "mine.py")
    assert result.status == 1 and "mine.py" in result.err and told in result.err


def test_a_slip_beside_a_plugin_is_named_at_once(tmp_path):
    (tmp_path / "mine.py").touch()
    (tmp_path / "moments.toml").write_text("[moments.sang]\ndramma = 3\n")
    result = command("device", "list", "--plugin", tmp_path / "mine.py")
    assert result.returncode == 1 and "moments.toml, line 2" in result.stderr


@pytest.mark.parametrize(
    "write",
    [lambda view: view.me.change(mood=5), lambda view: view.tick.record(rules.Thwarted(actor=view.id, why="no"))],
)
def test_a_write_outside_the_lock_fails(tmp_path, monkeypatch, write):
    load_plugin(POND)
    gather = Acting.gather
    monkeypatch.setattr(Acting, "gather", lambda kind, view, call: (write(view), gather(kind, view, call))[1])
    with pytest.raises((AssertionError, RuntimeError), match="outside its lock"):
        live(new_town(tmp_path / "pond", str(POND.parent)), ticks=1)


@pytest.mark.parametrize("name", [name for name in rules.__all__ if callable(getattr(rules, name))])
def test_each_public_name_explains_its_arguments(name):
    thing = getattr(rules, name)
    words = (thing if inspect.isclass(thing) or inspect.isfunction(thing) else type(thing)).__doc__
    assert words
    if inspect.isfunction(thing) or "__init__" in vars(thing):
        arguments = set(inspect.signature(thing).parameters) - {"args", "kwargs", "means"}
        assert not [argument for argument in arguments if argument not in words]
