"""The town as a whole, on instinct."""

import json
import re
from collections import Counter

import pytest

from engine.mind.without_model.first_person import as_told_by
from engine.rules.tool import Option, Tool
from engine.rulesets.neighbourhood.errand import tool
from mohalla import Town, new_town
from tests.hamlet import CAFE, HOUSE, hamlet, preferring
from tests.support import ROOT, events, live, minds, report, world


def test_a_new_town_starts_on_a_busy_morning_with_nobody_watching(town):
    live(town, ticks=1)
    state = json.loads((town / "world/state.json").read_text())
    assert (state["format"], state["tick"], state["time"]) == (3, 1, "Day 1, 08:00")
    assert len(state["residents"]) == 10
    assert all({"place", "hunger", "energy", "mood", "coins"} <= one.keys() for one in state["residents"].values())
    assert {event.actor for event in events(town, "decided")} == state["residents"].keys()


def test_the_mirror_is_exact_for_whoever_is_told_of_a_tick_and_at_the_end_of_any_run(town):
    def mirrored_tick():
        return json.loads((town / "world/state.json").read_text())["tick"]

    seen = []
    with Town(town, llm="offline") as running:
        running.run(5, on_tick=lambda tick: seen.append(mirrored_tick()))
        running.run(5)
        assert (seen, mirrored_tick()) == ([1, 2, 3, 4, 5], 10)


@pytest.mark.parametrize(
    ("claim", "told"),
    [
        ("Rohan had a quarrel with Vikram over the rent", "Rohan had a quarrel with me over the rent"),
        ("Vikram lost the lift fund", "I lost the lift fund"),
        ("Rohan broke Vikram's window", "Rohan broke my window"),
        ("Vikram lost his temper", "Vikram lost his temper"),
        ("Rohan works at Vikram Stores", "Rohan works at Vikram Stores"),
    ],
)
def test_instinct_speaks_of_itself_in_the_first_person_where_the_grammar_is_safe(claim, told):
    assert as_told_by("Vikram", claim) == told


def test_gurgaon_has_ten_souls_with_goals_and_a_secret():
    souls = {path.parent.name: path.read_text(encoding="utf-8") for path in ROOT.glob("agents/*/soul.md")}
    assert len(souls) == 10
    assert {"arjun", "suresh", "rohan", "neha", "vikram", "deepa"} <= souls.keys()
    for text in souls.values():
        assert 200 <= len(text.split("---", 2)[2].split()) <= 300
        assert re.search(r"## Goals\s+- .*## Secrets\s+- ", text, re.DOTALL)


def test_everyone_eats_works_sleeps_and_talks_and_every_tool_is_used(lived):
    for kinds in (("ate", "cooked"), ("began_work",), ("fell_asleep",), ("said",), ("reflected",)):
        assert len({event.actor for event in events(lived, *kinds)}) == 10, kinds
    used = {event.get("tool") for event in events(lived, "decided")}
    assert {"go", "eat", "cook", "buy", "work", "sleep", "rest", "seek", "plan"} <= used


def test_every_event_has_the_public_fields_and_earlier_causes(lived):
    happened = events(lived)
    assert [event.id for event in happened] == list(range(1, len(happened) + 1))
    for event in happened:
        assert event.text and "{" not in event.text
        assert all(cause < event.id for cause in event.causes)


def test_a_walk_follows_the_connections_and_takes_time(tmp_path):
    far = {"id": "well", "name": "The Well", "color": "#112233", "tiles": [[60, 1], [64, 5]], "connections": ["cafe"]}
    places = [HOUSE | {"connections": ["cafe"]}, far | {"meal": CAFE["meal"]}, CAFE | {"meal": None, "connections": []}]
    town = hamlet(tmp_path / "town", {"asha": {}}, places=places)
    live(town, ticks=24)
    set_off, arrived = (next(e for e in events(town, kind) if "Well" in e.text) for kind in ("set_off", "arrived"))
    assert set_off.get("route")[-2:] == ["cafe", "well"]
    assert arrived.tick - set_off.tick >= 3
    assert world(town, set_off.tick + 1).residents["asha"].journey.destination == "well"


def test_hunger_interrupts_then_wears_a_resident_down(tmp_path):
    town = hamlet(
        tmp_path / "town",
        {"asha": {}},
        '[money]\ngroceries = "x"\n[needs]\nhunger_awake = 40',
        [HOUSE | {"connections": []}],
    )
    live(town, ticks=56)
    faint = next(event for event in events(town, "suffered") if "hunger" in event.text)
    assert any(faint.id in event.causes for event in events(town, "decided"))
    assert world(town).residents["asha"].mood < 35


def test_someone_with_no_energy_drops_where_they_stand(tmp_path):
    town = hamlet(tmp_path / "town", {"asha": {}}, "[needs]\ntiring = 100\nexhausted = 0")
    live(town, ticks=40)
    assert events(town, "collapsed")


def test_habit_costs_no_call_unless_the_model_is_to_think_always(tmp_path, model):
    model.answer = preferring()
    deciders = {}
    for think in ("needed", "always"):
        town = hamlet(tmp_path / think, {"asha": {"job": "cafe"}})
        live(town, ticks=8, think=think)
        deciders[think] = [event.get("by") for event in events(town, "decided") if event.get("tool") != "plan"]
    assert deciders["always"] == ["model"] * 8
    assert set(deciders["needed"]) == {"habit"} and len(deciders["needed"]) <= 3
    assert report(tmp_path / "needed")["decisions"] == {"model": 1, "instinct": 0, "habit": len(deciders["needed"])}


def test_sleepers_cost_no_calls_and_each_day_has_one_plan(tmp_path, model):
    town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, "tick_minutes = 60")
    live(town, ticks=26)
    asleep = [tick for tick in range(14, 24) if all(one.asleep for one in world(town, tick).residents.values())]
    assert len(asleep) > 6
    assert not [event for event in events(town) if event.tick in asleep[1:] and event.turn]
    assert [event.tick for event in events(town, "planned", who="asha") if event.get("afresh")] == [1, 24]
    figures = report(town)
    assert figures["decisions"]["instinct"] == 0
    assert figures["calls"] <= len(model.calls)


def test_diaries_are_first_person_with_one_entry_a_tick_and_say_when_instinct_wrote(lived):
    diary = minds(lived)["agents/rohan/diary.md"]
    headings = re.findall(r"^## .*", diary, re.MULTILINE)
    assert headings[0] == "## Day 1, 08:00"
    assert all(re.fullmatch(r"## Day \d+, \d\d:\d\d", heading) for heading in headings)
    assert len(headings) == len(set(headings)) > 20
    assert "I went to bed." in diary and "I meant to " in diary
    assert "Rohan went to bed" not in diary and "set off for" not in diary
    assert "*(instinct)*" in diary


def test_instinct_has_varied_lines(lived):
    lines = Counter(event.get("words") for event in events(lived, "said"))
    assert len(lines) > 0.8 * lines.total()


def test_a_matter_that_opens_a_sentence_of_instincts_gets_its_capital(lived):
    lines = [event.get("words") for event in events(lived, "said")]
    assert lines and not [line for line in lines if re.search(r"(?<!\.)[.!?] (?:the|an?|being) ", line)]


def test_the_language_is_a_setting(tmp_path, model):
    live(hamlet(tmp_path / "town", {"asha": {}}, 'language = "tamil"'), ticks=1)
    assert "in Tamil" in model.calls[0].system


def test_two_towns_live_side_by_side_and_the_seed_decides(tmp_path):
    folders = [new_town(tmp_path / name) for name in ("one", "twin", "other")]
    with Town(folders[0], seed=7) as one, Town(folders[1], seed=7) as twin, Town(folders[2], seed=8) as other:
        for _ in range(6):
            for opened in (one, other, twin):
                opened.run(2)
    assert events(folders[0]) == events(folders[1]) != events(folders[2])


def test_a_new_tool_is_one_definition(tmp_path):
    @tool
    class Whistle(Tool, frozen=True):
        @classmethod
        def options(cls, view):
            yield Option("whistle a tune", cls(), appeal=9)

        def apply(self, turn):
            turn.me.change(mood=20)

    town = hamlet(tmp_path / "town", {"asha": {}})
    try:
        live(town, ticks=1)
    finally:
        del tool["whistle"]
    assert events(town, "decided")[-1].text == "Asha decided to whistle a tune."
    assert world(town).residents["asha"].mood == 75
