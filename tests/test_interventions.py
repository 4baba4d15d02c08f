"""Stepping in from outside, in a fork or an experiment."""

import json
import shutil

import pytest

from engine.lab.what_if import Changes
from mohalla import History, TownError, new_town, run_experiment
from tests.hamlet import CAFE, HOUSE, hamlet
from tests.support import cli, events, live, world
from tests.test_experiment_people import ASHA, means
from tests.test_experiments import table


@pytest.fixture
def lane(tmp_path):
    places = [HOUSE | {"connections": ["cafe"]}, CAFE | {"connections": ["house"], "posts": 2, "wage": 50}]
    lane = hamlet(tmp_path / "lane", {"asha": ASHA, "bela": {"coins": 100}}, "[talk]\nlines_a_day = 0", places)
    live(lane, ticks=4)
    return lane


def test_a_fork_takes_interventions_which_are_recorded_as_from_outside_and_replay(lane, tmp_path):
    effects = ("pay(outside, bela, 5000)", "4: learn(bela, fact)", "Day 1, 09:00: hire(bela, cafe)", "6: close(cafe)")
    options = [part for effect in (*effects, "6: pay(asha, bela, 9999)") for part in ("--do", effect)]
    made = cli("fork", "if", "--town", lane, "--at", 2, *options, "--fact", "GOAT", "--set", "souls.bela.traits.nosy=1")
    assert made.status == 0, made.err
    fork = tmp_path / "if"
    live(fork, ticks=2)
    live(lane, ticks=1)
    (failure,) = live(fork, ticks=3)
    assert "pay(asha, bela, 9999) could not happen (Asha has not got" in failure

    steps = events(fork, "intervened")
    assert [(step.tick, step.get("by"), step.witnesses) for step in steps] == [
        (t, "outside", []) for t in (3, 4, 5, 6, 6)
    ]
    followed = [[event.type for event in events(fork) if step.id in event.causes] for step in steps]
    assert followed == [["paid"], ["learned"], ["life_changed"], ["shutters_moved"], ["intervention_failed"]]
    assert world(fork, 3).residents["bela"].coins == world(lane, 3).residents["bela"].coins + 5000
    assert world(fork, 5).residents["bela"].job == "cafe" and world(fork).places["cafe"].closed
    assert "nosy: 1" in (fork / "agents/bela/soul.md").read_text() and not events(lane, "intervened")
    with History(fork) as history:
        assert history.replay().difference is None
        assert history.compare(lane).divergence.a == steps[0]
        early = history.fork(tmp_path / "early", 5)
        with History(early) as then:
            assert {one.subject: (one.a, one.b) for one in then.compare(lane).lives}["Bela's job"] == ("cafe", "none")
        jobs = {row["resident"]: row["job"] for row in history.table("residents")}
        assert jobs == {"asha": None, "bela": None}
        # A fork of it keeps those that are still to come, and repeats none.
        live(history.fork(tmp_path / "again", 4), ticks=3)
    assert events(tmp_path / "again") == events(fork)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"interventions": ["pay(outside, bella, 5)"]}, 'Did you mean "bela"'),
        ({"interventions": ["print('hello')"]}, '"print" is not an effect'),
        ({"interventions": [{"at": 4, "do": "close(cafe)"}]}, "before its first tick, 5"),
        ({"set": {"souls.bela.coins": 5}}, "Use an intervention"),
        ({"set": {"talk.flor": "x"}}, '"flor" is not a key'),
    ],
)
def test_a_slip_makes_no_fork(lane, tmp_path, changes, message):
    with History(lane) as history, pytest.raises(TownError, match=message):
        history.fork(tmp_path / "if", **changes)
    assert not (tmp_path / "if").exists()


def test_a_slip_in_a_towns_own_file_is_named_and_stops_nothing(lane):
    (lane / "world/events.json").write_text(json.dumps({"interventions": [{"at": 5, "do": "close(caffe)"}]}))
    assert 'Did you mean "cafe"' in cli("check", "--town", lane).out
    assert 'Did you mean "cafe"' in live(lane, ticks=1)[0] and events(lane, "intervention_failed")


def test_an_experiment_intervenes_after_a_shared_past_and_measures_lives(lane, tmp_path):
    (tmp_path / "if.toml").write_text("""
        title = "What if"
        town = "lane"
        start = "last"
        ticks = 8
        seeds = [1]
        measures = ["life_changes", "ambitions_achieved", "ambitions_abandoned", "bela.wage"]
        first.hired = { type = "life_changed", kind = "job", actor = "bela" }
        [conditions.nothing]
        [conditions.luck]
        interventions = [
            { do = ["want(bela, get_work)", "want(asha, get_work)"] },
            { at = "Day 1, 09:30", do = ["hire(bela, cafe, 70)", "give_up(asha, get_work)", "open(cafe)"] },
        ]
    """)
    found = run_experiment(tmp_path / "if.toml", workers=1, keep=True)
    gaps = {one.measure: one.difference for one in found.differences}
    assert means(found)["luck", "hired"] == 0.5
    assert gaps == {
        "life_changes": 1,
        "ambitions_achieved": 1,
        "ambitions_abandoned": 1,
        "bela.wage": 70,
        "hired": None,
    }
    assert "In 1 of 1 runs of “luck”: The intervention open(cafe) could not happen (it is open already)." in found.notes
    with History(tmp_path / "if-results" / table(tmp_path / "if-results/towns.csv")[1]["town"]) as history:
        rows = [row for row in history.table("ambitions") if row["ended_tick"]]
    assert {row["resident"]: row["outcome"] for row in rows} == {"bela": "achieved", "asha": "abandoned"}


@pytest.mark.parametrize("source", ["village", "workshop"])
def test_other_kinds_of_town_take_interventions(tmp_path, source):
    live(town := new_town(tmp_path / source, source), ticks=1)
    who = min(world(town).residents)
    with History(town) as history:
        live(fork := history.fork(tmp_path / "if", interventions=[f"pay(outside, {who}, 7)"]), ticks=1)
    (cause,) = events(fork, "intervened")
    assert [(paid.get("payee"), paid.get("coins")) for paid in events(fork, "paid") if cause.id in paid.causes] == [
        (who, 7)
    ]


def test_anyone_can_be_left_out_of_gurgaon_and_no_file_still_names_them(town, tmp_path):
    cast = sorted(path.name for path in (town / "agents").iterdir() if path.is_dir())
    for number, absent in enumerate((cast[::2], cast[1::2])):
        shutil.copytree(town, copy := tmp_path / str(number))
        left = Changes(set={f"souls.{who}.absent": True for who in absent}).make_checked(copy, None)
        assert set(left.souls) == set(cast) - set(absent) and not list(left.dangling())
