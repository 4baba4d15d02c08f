"""The village as a whole town: its store, minds, director and commands."""

import json
import re
import shutil
from collections import Counter

import pytest

from benchmarks.village import play, summarise
from engine.store.history.director_store import DirectorStore
from mohalla import History, new_town
from tests.hamlet import preferring
from tests.model_server import valid
from tests.support import cli, edit, events, live, report, world
from tests.village_table import VILLAGE, blueprint

SEED, WORDS = 5, {"id", "turn", "causes", "text", "thought", "words", "parent", "conversation", "outcome"}


@pytest.fixture
def village(tmp_path):
    return new_town(tmp_path / "village", "village")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A short game, played to its end in two sittings."""
    folder = new_town(tmp_path_factory.mktemp("played") / "village", "village")
    edit(folder / "world/town.toml", "goal = 100", "goal = 55")
    live(folder, ticks=21, seed=SEED)
    live(folder, days=100)
    return folder


def test_the_benchmark_plays_the_same_game_as_a_town_that_was_stopped_and_resumed(played):
    def gist(event):
        return {field: value for field, value in event.items() if field not in WORDS}

    quick = [gist(event.as_json()) for tick in play(blueprint({"rules.goal": 55}), SEED) for event in tick.events]
    assert quick == [gist(event.model_dump()) for event in events(played) if event.type != "reflected"]
    assert quick[-1]["type"] == "game_over"


def test_the_benchmark_reports_a_missed_target():
    lines = list(summarise(blueprint({"rules.goal": 12}), range(3)))
    assert re.fullmatch(r"median turns: 1 \(target: 20 to 60\)  MISSED", lines[5])


def test_a_finished_game_stays_finished(played):
    last = world(played)
    result = cli("--town", played, "--headless", "--ticks", 5)
    assert f"The story is over. {last.ending}" in result.out
    assert world(played).tick == last.tick
    state, (over,) = json.loads((played / "world/state.json").read_text()), events(played, "game_over")
    assert state["residents"][over.actor]["coins"] >= 55
    assert (state["residents"][over.actor]["role"], state["ending"]) == (over.get("role"), over.text)
    assert "ERROR" not in cli("check", "--town", played).out


def test_the_chronicle_comes_out_every_five_turns_and_at_the_end(played):
    with History(played) as history:
        *papers, last = DirectorStore(history.archive).editions()[::-1]
    assert papers
    assert [paper.day for paper in papers] == list(range(5, 5 * len(papers) + 1, 5))
    assert papers[0].title == "The Village Chronicle"
    assert len({day for story in papers[0].stories for day in re.findall(r"of day (\d)", story.text)}) > 1
    assert (last.edition, last.stories[0].events[0]) == ("final", events(played, "game_over")[0].id)


def test_every_move_is_a_scene_about_whoever_makes_it(played):
    with History(played) as history:
        for move in events(played, "action_completed"):
            shot = DirectorStore(history.archive).direction(move.tick).shot
            assert move.actor in shot.subjects
            assert shot.scene == move.tick


def test_report_measures_markups_the_hit_rate_and_repeat_partners(played):
    measures, deals = report(played)["measures"], events(played, "traded")
    retail = [deal for deal in deals if (deal.actor, deal.get("item")) == ("moti", "food")]
    (row,) = [row for row in measures["markups"] if (row["seller"], row["item"]) == ("merchant", "food")]
    price = sum(deal.get("coins") for deal in retail) / sum(deal.get("count") for deal in retail)
    assert row["over_list"] == pytest.approx(price / 3 - 1, abs=0.001)
    assert row["over_cost"] > 0
    caught, watches = len(events(played, "caught")), len(events(played, "guarded"))
    assert measures["sheriff"]["hit_rate"] == round(caught / watches, 3) > 0
    pairs = Counter(frozenset((deal.actor, deal.get("to"))) for deal in deals)
    listed = {frozenset(row["pair"].split(" and ")): row["deals"] for row in measures["repeat_partners"]}
    assert listed == {pair: count for pair, count in pairs.items() if count > 1} != {}
    printed = cli("report", "--town", played).out
    assert all(words in printed for words in ("Markups", "hit rate", "Repeat partners"))


def test_a_model_sees_its_soul_and_what_came_before_but_not_a_hidden_guard(village, model):
    edit(village / "world/town.toml", "spots_guard_chance = 0.3", "spots_guard_chance = 0")
    model.answer = preferring(
        "grow food", "Anand: buy 3 food", "say yes", "guard [A-Z]", "steal coins from", "odd jobs"
    )
    live(village, days=1)
    (thief,) = [call for call in model.of_kind("act") if call.resident == "Billu"]
    assert "to die is to lose" in thief.system
    assert events(village, "laboured", who="gauri")[0].text in thief.user
    assert events(village, "traded")[0].text in thief.user
    assert "Durga went out on watch" in thief.user
    assert "stood guard" not in thief.prompt
    assert "You are selling 3 food to Anand" in [it for it in model.of_kind("speak") if not it.is_a_reminder][1].user
    assert report(village)["decisions"]["instinct"] == 0


@pytest.mark.parametrize("soul", sorted(VILLAGE.glob("agents/*/soul.md")), ids=lambda path: path.parent.name)
def test_each_soul_spells_out_its_abilities_limits_and_threats(soul):
    text = soul.read_text(encoding="utf-8")
    assert all(part in text for part in ("## Abilities", "## Limits", "## Threats", "to die is to lose"))


def test_villagers_can_be_added_and_removed_in_the_middle_of_a_game(village):
    live(village, ticks=1)
    shutil.rmtree(village / "agents/moti")
    (village / "agents/Asha Rao").mkdir()
    (village / "agents/Asha Rao/soul.md").write_text("You are Asha, and you mend pots.")
    live(village, days=6)
    assert events(village, "laboured", who="Asha Rao")[0].get("kind") == "labourer"
    assert [(event.actor, event.get("role")) for event in events(village, "newcomer_arrived")] == [
        ("nanda", "merchant")
    ]
    assert not (village / "agents/rani/diary.md").exists()


def test_a_town_in_which_everyone_has_died_can_still_be_read(village):
    edit(village / "world/town.toml", "sickness_chance = 0.1", "sickness_chance = 1")
    edit(village / "world/town.toml", "health = 100", "health = 1")
    live(village, days=3)
    assert world(village).ending == "Nobody was left alive by turn 2."
    assert "I died of" in (village / "agents/moti/diary.md").read_text(encoding="utf-8")
    assert "deaths 6" in cli("report", "--town", village).out


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("world/town.toml", "tick_minutes = 180", "tick_minutes = 15", "Set tick_minutes = 180"),
        ("world/town.toml", 'heal = "clinic"', 'heal = "clinik"', 'Did you mean "clinic"'),
        ("world/town.toml", "harvest = [3, 7]", "harvest = [7, 3]", "runs backwards"),
        ("world/town.toml", "haggle_rounds = 3", "haggle_rounds = 4", "haggle_rounds is 4"),
        ("world/town.toml", "treatment = 20", "", "no price for treatment"),
        ("agents/gauri/soul.md", "role: farmer", "role: framer", 'Did you mean "farmer"'),
    ],
)
def test_a_fault_in_the_files_is_named_with_its_mend(village, file, old, new, message):
    edit(village / file, old, new)
    result = cli("--town", village, "--headless", "--ticks", 1)
    assert result.status == 1
    assert file in result.err
    assert message in " ".join(result.err.split())


def test_in_any_town_a_caption_does_not_outlast_its_protagonist(lived):
    with History(lived) as history:
        shots = [DirectorStore(history.archive).direction(tick).shot for tick in range(1, history.archive.tick + 1)]
    assert len({(shot.scene, shot.protagonist) for shot in shots}) == len({shot.scene for shot in shots})


def test_a_model_that_shakes_hands_on_another_price_is_asked_again(village, model):
    choose = preferring("Gauri: sell.* Moti|Moti.* sell", "^say yes", "^ask ", "^say ")

    def answer(call):
        says_yes = call.kind == "speak" and call.menu[0].startswith("say yes")
        return valid(call, words="Done, at 77 coins.") if says_yes else choose(call)

    model.answer = answer
    live(village, ticks=4)
    assert any("named the wrong sum" in call.user for call in model.of_kind("speak"))
    assert not any("77" in said.get("words") for said in events(village, "said"))
