"""A want is its owner's sentence. It gets a kind only where achieving the kind is achieving the sentence."""

import pytest

from engine.rules.lives.ambitions import review
from mohalla import new_town
from tests.hamlet import CAFE, HOUSE, hamlet, preferring
from tests.model_server import Answer, valid
from tests.rehearsal import Rehearsal, idle
from tests.support import cli, edit, events, live, world

SHOP = CAFE | {"id": "shop", "name": "Bela Stores", "kind": "shop", "owner": "bela", "tiles": [[17, 1], [22, 5]]}
PLACES = [HOUSE | {"connections": ["cafe", "shop"]}, CAFE, SHOP | {"price": 4000}]
SETTINGS = """tick_minutes = 60
storyteller.enabled = false
opening.grudges = [{ by = "asha", to = "ben", over = "the fence" }]
offices = [{ id = "chair", title = "president of the residents' association", holder = "bela" }]
"""
OTHERS = {
    "bela": "You are Bela, 40.\n\n## Secrets\n- Bela lost the hall's money at cards.\n",
    "will": "You are Will, 35.\n\n## Secrets\n- Will cannot read.\n",
    **{"ben": {}, "li-na": {"name": "Li Na"}, "li-wei": {"name": "Li Wei"}},
}


def town_wanting(tmp_path, *goals, others=OTHERS):
    asha = "You are Asha, 30.\n\n## Goals\n" + "".join(f"- {goal}\n" for goal in goals)
    return hamlet(tmp_path / "town", {"asha": asha, **others}, SETTINGS, PLACES)


@pytest.mark.parametrize(
    ("goal", "kind", "about"),
    [
        ("Find a proper job.", "get_work", {}),
        ("Save 3,000 for a boat.", "save_up", {"coins": 3000}),
        ("Buy the shop from Bela.", "buy_business", {"place": "shop"}),
        ("Become president of the association.", "hold_office", {"office": "chair"}),
        ("Make peace with Ben.", "make_peace", {"other": "ben"}),
        ("Get revenge on Bela.", "against", {"other": "bela"}),
        ("I will marry Ben.", "win_heart", {"other": "ben"}),
        ("Marry Li Na.", "win_heart", {"other": "li-na"}),
        ("Never speak to Will again.", "own", {"other": "will"}),
    ],
)
def test_a_plain_sentence_is_read_with_no_model(tmp_path, goal, kind, about):
    (want,) = Rehearsal(town_wanting(tmp_path, goal)).world.ambitions_of("asha")
    assert (want.kind, want.want, want.source) == (kind, goal, "plain") and about.items() <= want.cast.items()


@pytest.mark.parametrize(
    "goal",
    [
        "Finish my symphony.",
        "Drill the ice core down to 3,000 metres.",
        "Put aside 20 a week.",
        "Save 20 whales.",
        "Stop drinking.",
        "Greet Ben, as a matter of courtesy.",
        "Do not marry Ben.",
        "Marry Ben off to Li Na.",
        "Become president of the world.",
        "Buy the shop a new awning.",
        "Comprar la tienda de Bela.",
        "Write {other} a [long|short] letter.",
    ],
)
def test_any_other_goal_is_unknown_and_instinct_never_calls_it_achieved(tmp_path, goal):
    town = Rehearsal(town_wanting(tmp_path, goal))
    (want,) = town.world.ambitions_of("asha")
    assert (want.kind, want.source) == ("own", "unknown") and "other" not in want.cast
    town.skip(31)
    town.run(1, idle)
    assert ("asha", "own", "abandoned") in town.endings()


def test_to_learn_what_one_person_hides_is_not_met_by_another_s_secret(tmp_path):
    town = Rehearsal(town_wanting(tmp_path, "Learn what Will is hiding."))
    (want,) = town.world.ambitions_of("asha")
    assert want.kind == "find_out" and town.world.facts[want.cast["fact"]].about == "will"


def test_to_marry_is_not_met_by_becoming_a_couple(tmp_path):
    town = Rehearsal(town_wanting(tmp_path, "Marry Li Na."))
    town.impose("bond(asha, 'Li Na', couple)")
    town.run(1, idle)
    assert not town.endings()
    town.impose("bond(asha, 'Li Na', spouse)")
    town.run(1, idle)
    assert town.endings() == [("asha", "win_heart", "achieved")]


def test_a_goal_that_is_added_later_has_a_first_step_within_two_days_and_check_agrees(tmp_path):
    folder = town_wanting(tmp_path, "Get a dog.", others={"bela": {}, "ben": {}})
    town = Rehearsal(folder)
    town.skip(20)
    edit(folder / "agents/asha/soul.md", "- Get a dog.", "- Get a dog.\n- Become president of the association.")
    town.run(48)
    assert "stand_for_office" in {event.move for event in town.events("move_made") if event.actor == "asha"}
    shown = cli("check", "--town", folder).out
    assert "(read from plain English): Become president" in shown and "(unknown until a model reads it): Get a" in shown


def test_a_want_is_confided_only_once_it_is_known_to_be_no_secret_and_never_to_somebody_whom_it_names(tmp_path):
    folder = town_wanting(tmp_path, "Make sure nobody learns that I took the wallet.")
    assert "talk_it_over" not in Rehearsal(folder).openings("asha", "will")
    stated = "---\nambitions: [{ kind: own, want: Stop Bela from fussing. }]\n---\nYou are"
    edit(folder / "agents/asha/soul.md", "You are", stated)
    town = Rehearsal(folder)
    assert "fussing" in town.openings("asha", "will")["talk_it_over"].label
    assert "talk_it_over" not in town.openings("asha", "bela")


def test_a_goal_follows_its_line_when_that_is_reworded_removed_or_put_back(tmp_path):
    town = town_wanting(tmp_path, "Get a dog.", "Learn the tuba.", others={"ben": {}, "bela": {}})

    def wants():
        live(town, ticks=2)
        return sorted(it.want for it in world(town).ambitions_of("asha") if it.source != "stated")

    assert wants() == ["Get a dog.", "Learn the tuba."]
    edit(town / "agents/asha/soul.md", "Get a dog.", "Get a cat.")
    assert wants() == ["Get a cat.", "Learn the tuba."]
    edit(town / "agents/asha/goals.md", "Learn the tuba.", "Learn the oboe.")
    assert wants() == ["Get a cat.", "Learn the oboe.", "Learn the tuba."]
    (town / "agents/asha/goals.md").write_text("# Goals\n")
    edit(town / "agents/asha/soul.md", "Get a cat.", "Get a dog.")
    assert wants() == ["Get a dog.", "Learn the tuba."]


def test_check_tells_of_a_goal_that_must_wait_or_that_the_soul_rules_out(tmp_path):
    town = town_wanting(tmp_path, "Make peace with Ben.", *(f"Read book {number}." for number in range(6)))
    edit(town / "agents/asha/soul.md", "You are", "---\navoids: [ben]\n---\nYou are")
    shown = cli("check", "--town", town).out
    assert "`avoids` keeps them apart): Make peace" in shown and "more than 6 ambitions: Read book 5." in shown


def test_a_project_goes_on_by_hours_of_work_and_ends_with_its_last_step(tmp_path):
    aim = {"kind": "project", "want": "Finish the quilt.", "place": "cafe", "days": 40}
    town = Rehearsal(hamlet(tmp_path, {"asha": {"ambitions": [aim], "traits": ["diligent"]}}, "tick_minutes = 60"))
    town.run(24 * 25)
    assert town.endings()[0] == ("asha", "project", "achieved") and len(town.events("ambition_advanced")) >= 3
    worked = town.events("worked_on")
    assert {event.place for event in worked} == {"cafe"} and sum(max(0, it.minutes) for it in worked) >= 24 * 60


def reading(kind, judge=None, is_upheld=True, **fields):
    choose = preferring()

    def answer(call):
        if "steps" in call.schema["properties"]:
            return valid(call, **{"category": kind, "person": "none", "place": "none", "steps": ""} | fields)
        if "because" in call.schema["properties"]:
            return valid(call, choice=next(it for it in call.menu if (judge or "none of these") in it), because="1")
        return valid(call, came_true=is_upheld) if "came_true" in call.schema["properties"] else choose(call)

    return answer


def readings(model):
    return [call for call in model.calls if "steps" in call.schema["properties"]]


def test_a_model_reads_a_goal_once_after_the_first_tick_and_also_in_a_town_that_began_without_one(tmp_path, model):
    town = town_wanting(tmp_path, "交響曲を完成させる。", others={"bela": OTHERS["bela"], "ben": {}})
    model.answer = reading("make_or_learn", steps="sketch the themes; score it; copy out the parts")
    live(town, ticks=1)
    assert not readings(model)
    live(town, ticks=3, llm="offline")
    live(town, ticks=3, llm="ollama")
    (call,), want = readings(model), world(town).ambitions_of("asha")[0]
    assert (want.kind, want.source, want.want) == ("project", "model", "交響曲を完成させる。")
    assert want.steps[1] == "score it" and "cards" not in call.prompt
    assert "Identical" in cli("replay", "--town", town).out
    assert "(read by the model): 交響曲" in cli("check", "--town", town).out


def test_an_unusable_reading_leaves_the_goal_unknown(tmp_path, model):
    town, choose = town_wanting(tmp_path, "Get a dog.", others={"ben": {}}), preferring()
    model.answer = lambda call: Answer("A dog?") if "steps" in call.schema["properties"] else choose(call)
    live(town, ticks=3)
    assert [(it.kind, it.source) for it in world(town).ambitions_of("asha")] == [("own", "unknown")]


@pytest.mark.parametrize(("claims", "is_upheld"), [(True, True), (True, False), (False, True)])
def test_a_kind_that_a_model_chose_is_achieved_only_if_its_owner_says_so_twice(tmp_path, model, claims, is_upheld):
    town = town_wanting(tmp_path, "Trabajar en la tienda.", others={"bela": {}, "ben": {}})
    model.answer, agrees = reading("find_a_job", claims and "this has come true", is_upheld), claims and is_upheld
    live(town, ticks=3)
    edit(town / "agents/asha/soul.md", "You are", "---\njob: shop\n---\nYou are")
    live(town, ticks=2)
    assert not events(town, "ambition_ended")
    live(town, ticks=14)
    ended, left = events(town, "ambition_ended"), world(town).ambitions_of("asha")
    assert [it.get("outcome") for it in ended] == ["achieved"] * agrees
    assert [it.kind for it in left if it.source == "model"] == ["own"] * (not agrees)


@pytest.mark.parametrize("goal", ["Paint {every} door.", "Walk " + "and walk " * 40])
def test_a_long_or_odd_goal_is_given_up_when_its_line_is_removed(tmp_path, goal):
    town = town_wanting(tmp_path, goal, others={"ben": {}})
    live(town, ticks=1)
    edit(town / "agents/asha/soul.md", f"- {goal}", "")
    live(town, ticks=1)
    assert [it.get("outcome") for it in events(town, "ambition_ended")] == ["abandoned"]


@pytest.mark.parametrize(("category", "person"), [("find_a_job", "Ben"), ("hobby", "none")])
def test_a_reading_that_fits_no_kind_leaves_the_goal_own(tmp_path, model, category, person):
    town = town_wanting(tmp_path, "Ayudar a Ben a encontrar trabajo.", others={"ben": {}})
    model.answer = reading(category, person=person)
    live(town, ticks=3)
    assert [(it.kind, it.source) for it in world(town).ambitions_of("asha")] == [("own", "model")]


def test_a_goal_that_a_model_reads_as_one_already_held_is_not_wanted_twice_or_told_as_given_up(tmp_path, model):
    town = town_wanting(tmp_path, "Marry Ben.", "Conquistar a Ben.", others={"ben": {}})
    model.answer = reading("win_heart", person="Ben")
    live(town, ticks=3)
    assert [it.want for it in world(town).ambitions_of("asha")] == ["Marry Ben."]
    assert "Conquistar" not in cli("story", "Asha", "--town", town).out.partition("in mind")[2].partition("\n\n")[2]
    assert "had that aim already" in events(town, "ambition_ended")[0].text


def test_a_goal_keeps_its_words_where_the_town_opens_with_the_same_crush(tmp_path):
    souls = {"asha": "You are Asha, 30.\n\n## Goals\n- Marry Ben.\n", "ben": {}}
    town = Rehearsal(hamlet(tmp_path, souls, 'opening.crushes = [{ by = "asha", to = "ben" }]'))
    assert [it.want for it in town.world.ambitions_of("asha")] == ["Marry Ben."]


def test_a_grudge_that_fades_is_no_peace_made_and_revenge_keeps_one_alive(tmp_path):
    town = Rehearsal(town_wanting(tmp_path, "Make peace with Ben.", "Get revenge on Bela."))
    town["asha"].own_tie("ben").grudge = town["ben"].own_tie("asha").grudge = None
    town.run(2, idle)
    assert not town.endings() and town["asha"].tie("bela").grudge
    assert not town.impose("offend(ben, asha, 'the hedge')", "reconcile(ben, asha)")
    town.run(2, idle)
    assert town.endings() == [("asha", "make_peace", "achieved")]


def test_borrowed_money_is_not_saved_and_what_is_in_the_way_is_said(tmp_path):
    town = Rehearsal(town_wanting(tmp_path, "Save 9000."))
    assert not town.impose("pay(outside, asha, 9000)", "promise_to_pay(asha, ben, 9000, 20)")
    town.run(50, idle)
    assert not town.endings()
    assert town.events("ambition_stalled")[0].text.endswith("The first thing was to get half of the ₹9000 together.")


def test_a_models_plan_is_chosen_mostly_from_steps_towards_wants(tmp_path, model):
    live(new_town(tmp_path / "town", "marea"), ticks=2)
    menus = {
        call.resident: call.labels("first")
        for call in model.of_kind("planning")
        if "first" in call.schema["properties"]
    }
    assert any("to buy Ferro's Bakery for" in it for it in menus["Ottavia Ferro"])
    *steps, _ = menus["Tomaso Neri"]
    assert sum("Ines" in it for it in steps) >= len(steps) / 2 and sum("for help with" in it for it in steps) <= 1
    assert not any("ask Bruno why Bruno" in it for menu in menus.values() for it in menu)


def test_peace_between_two_others_is_achieved_whoever_brings_it_about(tmp_path):
    souls = {"asha": {"ambitions": [{"kind": "make_peace", "other": "ben", "third": "cy"}]}, "ben": {}, "cy": {}}
    grudge = 'tick_minutes = 60\nopening.grudges = [{ by = "ben", to = "cy", over = "the fence" }]'
    town = Rehearsal(hamlet(tmp_path, souls, grudge))
    assert not town.impose("reconcile(ben, cy)")
    town.run(2, idle)
    assert town.endings() == [("asha", "make_peace", "achieved")]


def wanting_a_yes(tmp_path, want, days=9):
    ambition = {"kind": "get_agreement", "office": "chair", "terms": "a new gate", "want": want, "days": days}
    return Rehearsal(hamlet(tmp_path / "town", {"asha": {"ambitions": [ambition]}, **OTHERS}, SETTINGS, PLACES))


@pytest.mark.parametrize(("want", "goes_on"), [("Get a new gate.", True), ("Get Bela to allow a new gate.", False)])
def test_a_want_turns_to_the_new_holder_of_an_office_unless_its_sentence_names_the_old(tmp_path, want, goes_on):
    town = wanting_a_yes(tmp_path, want)
    assert "Bela" in town.world.ambitions_of("asha")[0].question
    assert not town.impose("leave_office(chair)", "take_office(will, chair)")
    town.run(2, idle)
    assert [it.question.count("Will") + it.question.count("Bela") for it in town.world.ambitions_of("asha")] == [
        1
    ] * goes_on
    assert not any("Bela" in it.question for it in town.world.ambitions_of("asha"))


def test_on_a_wants_last_day_a_move_that_was_refused_may_be_made_again(tmp_path):
    town = wanting_a_yes(tmp_path, "Get a new gate.", days=1)
    town.scene("asha", "bela", "persuade", "put_off")
    assert "persuade" not in town.openings("asha", "bela")
    town.run(24, idle)
    assert "persuade" in town.openings("asha", "bela")


def test_a_want_that_ends_during_a_talk_of_something_else_is_not_put_down_to_that_talk(tmp_path):
    saver = {"coins": 100, "ambitions": [{"kind": "save_up", "coins": 5000}]}
    town = Rehearsal(hamlet(tmp_path / "town", {"asha": saver, **OTHERS}, SETTINGS, PLACES))
    town["asha"].coins = 9000
    town.scene("asha", "bela", "ask_favour", "refuse")
    review(town.tick)
    (ending,) = town.events("ambition_ended")
    assert town.events("move_made") and {it.id for it in town.events("move_made")}.isdisjoint(ending.causes)
