"""A soul can rule conduct out. Instinct never crosses such a line, and a model that does is shown to have."""

import pytest

from engine.rules.society.speech import speech
from engine.rules.view import View
from mohalla import History
from tests.hamlet import CAFE, HOUSE, hamlet, preferring
from tests.model_server import valid
from tests.playing import scripted
from tests.rehearsal import Rehearsal, best, idle
from tests.support import cli, events, live, world

NOSY = {"traits": {"nosy": 1, "sociable": 1, "honest": 0}}
SECRET = "You are Bela, 40.\n\n## Secrets\n- Bela lost the hall's money at cards.\n"
KNOWS = 'tick_minutes = 60\nopening.knows = [{ by = "asha", about = ["bela"] }]\n'
GRUDGE = 'opening.grudges = [{ by = "asha", to = "bela", over = "the fence" }]\n'


def would_say(folder, asha, settings):
    """The kinds of line about Bela that instinct finds worth saying to Cy."""
    town = Rehearsal(hamlet(folder, {"asha": asha, "bela": SECRET, "cy": {}}, settings))
    town["asha"].own_tie("bela").hurts *= 3
    town["asha"].mood = 5
    options = speech.options(View(town.tick, "asha", facing="cy"))
    return {it.action.name for it in options if "Bela" in it.label and it.appeal > 0.5} & {"tell", "slander"}


@pytest.mark.parametrize(
    ("asha", "settings", "said"),
    [
        (NOSY, KNOWS + GRUDGE, {"tell", "slander"}),
        (NOSY | {"never": ["lie"]}, KNOWS + GRUDGE, {"tell"}),
        (NOSY | {"never": ["gossip"]}, KNOWS + GRUDGE, set()),
        (NOSY, KNOWS, set()),
        (NOSY | {"children": "bela"}, GRUDGE, set()),
    ],
    ids=["under pressure", "never lies", "never gossips", "a long-kept secret", "their own child"],
)
def test_what_is_told_of_another_depends_on_who_would_tell_it(tmp_path, asha, settings, said):
    assert would_say(tmp_path, asha, settings) == said


@pytest.mark.parametrize("asha", [{"avoids": "bela"}, "You are Asha, 30.\n\n## Goals\n- Never speak to Bela again.\n"])
def test_somebody_who_is_avoided_is_never_approached(tmp_path, asha):
    town = Rehearsal(hamlet(tmp_path, {"asha": asha, "bela": {}, "cy": {}}, "tick_minutes = 60\n" + GRUDGE))
    town.run(24 * 4)
    opened = {(it.actor, it.to) for it in town.events("approached", "passed_a_word")}
    assert ("asha", "cy") in opened and ("asha", "bela") not in opened


def test_a_model_is_reminded_of_a_line_and_crossing_it_is_a_turning_point(tmp_path, model):
    town = hamlet(tmp_path / "town", {"asha": {"never": "borrow"}, "bela": {}})
    loan = {"words": "Lend me something.", "choice": "for a loan", "sum": 50}
    model.answer = scripted({"Asha": {"first": "have a word with Bela"}}, [loan], {})
    live(town, ticks=1, llm="openai")
    assert "never to borrow money" in model.of_kind("speak")[0].system
    assert [event.text for event in events(town, "crossed_a_line")] == [
        "Asha broke their own rule never to borrow money."
    ]


def test_check_names_a_line_that_is_not_known(tmp_path):
    result = cli("check", "--town", hamlet(tmp_path, {"asha": {"never": ["gosip"]}}))
    assert result.status == 1 and "gossip" in result.out


def test_the_prompt_says_what_no_longer_holds_and_a_turning_point_moves_a_trait(tmp_path, model):
    soul = "---\nage: 30\n---\nYou are Asha, and have no work.\n\n## Goals\n- Find a job.\n"
    calendar = {"interventions": [{"at": 2, "do": ["hire(asha, cafe)", "take_office(asha, chair)"]}]}
    places = [HOUSE | {"connections": ["cafe"]}, CAFE | {"posts": 1}]
    town = hamlet(tmp_path / "town", {"asha": soul}, '[[offices]]\nid = "chair"\ntitle = "chair"', places, calendar)
    live(town, ticks=3, think="always")
    since = model.of_kind("act")[-1].system.partition("Since then")[2]
    assert all(
        part in since for part in ("I started work at", "I achieved my aim: “Find a job.”", "a little more proud")
    )
    assert world(town).residents["asha"].traits_moved == {"proud": 0.06}


def test_no_trait_drifts_far_from_the_soul(tmp_path):
    town = Rehearsal(hamlet(tmp_path, {"asha": {"traits": {"honest": 0.9}}}))
    town.impose(*["move_trait(asha, honest, -1)"] * 9)
    assert [event.by for event in town.events("trait_moved")] == [-0.1, -0.1, -0.05]


def test_somebody_whom_a_soul_is_fond_of_is_loved_from_the_start(tmp_path):
    town = Rehearsal(hamlet(tmp_path, {"asha": {"fond_of": "bela"}, "bela": {}}))
    assert (town["asha"].tie("bela").warmth, town["bela"].tie("asha").warmth) == (0.65, 0)


def test_a_girl_who_wins_her_place_goes_and_no_other_child_does(tmp_path):
    sequel = {"kind": "save_up", "coins": 5000, "if_achieved": "want(actor, take_up_a_place, 'Go to college.')"}
    souls = {
        "nina": {"age": 15, "parents": "ana", "ambitions": [sequel]},
        "ben": {"age": 9, "parents": "ana"},
        "ana": {},
    }
    town = Rehearsal(hamlet(tmp_path, souls))
    assert town.impose("depart(ben)") and town.impose("depart(nina)") and town.impose("depart(ana)")
    town.impose("pay(outside, nina, 5000)")
    town.run(4, idle)
    town.skip(7)
    town.alone("nina", "set_off")
    (farewell,) = town.world.occasions.values()
    town.world.tick = farewell.starts - 6
    town.run(14, lambda view, kind, options: (best if kind == "speak" else idle)(view, kind, options))
    assert set(town.world.residents) == {"ana", "ben"} and not town.world.empty_rooms
    assert town.endings()[-1] == ("nina", "take_up_a_place", "achieved")
    assert "Nina left town" in " ".join(town["ana"].since_then.values())


def test_at_bedtime_a_want_is_dropped_with_its_ending_and_another_is_taken_up(tmp_path, model):
    claim = {"kind": "own", "want": "Get the insurance.", "if_failed": "pay(outside, actor, 900)", "days": 1}
    town = hamlet(tmp_path / "town", {"asha": {"ambitions": [claim]}}, 'starts_at = "21:45"')
    anew = {"gives_up": "1", "new_want": "Earn it honestly", "category": "other"}
    model.answer = lambda call: valid(call, **anew) if call.kind in ("night", "goal") else scripted({}, [], None)(call)
    live(town, ticks=4, llm="openai")
    assert [(it.get("want"), it.get("outcome")) for it in events(town, "ambition_ended")] == [
        (claim["want"], "abandoned")
    ]
    assert [(it.want, it.source) for it in world(town).ambitions.values()] == [("Earn it honestly.", "model")]


def test_a_want_that_is_held_already_is_not_taken_up_again_at_bedtime(tmp_path, model):
    asha = {"ambitions": [{"kind": "save_up", "coins": 90_000, "want": "Put by enough for a piano."}]}
    town = hamlet(tmp_path / "town", {"asha": asha}, 'starts_at = "21:45"')
    anew = {"new_want": "put by enough for a piano", "category": "other"}
    model.answer = lambda call: valid(call, **anew) if call.kind in ("night", "goal") else scripted({}, [], None)(call)
    live(town, ticks=4, llm="openai")
    assert model.of_kind("night") and [it.kind for it in world(town).ambitions.values()] == ["save_up"]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What did you see Sandro do?", "I saw Sandro take the money."),
        ("What do you know about the money?", "I saw Sandro take the money."),
        ("How old are you?", "I am 30."),
        ("How old is Sandro?", None),
        ("What do you think of Sandro's boat?", None),
        ("Is the play sad?", None),
        ("Where is the money for the roof kept?", None),
        ("¿Qué opinas del alcalde?", None),
    ],
)
def test_instinct_answers_from_the_right_note_or_says_that_it_cannot(interviewed, question, answer):
    found = interviewed.ask("asha", question, "offline")
    assert found.answer == answer if answer else not found.answered


@pytest.fixture(scope="module")
def interviewed(tmp_path_factory):
    town = hamlet(tmp_path_factory.mktemp("asked") / "town", {"asha": {}, "sandro": {}})
    live(town, ticks=4, llm="offline")
    (town / "agents/asha/memory.md").write_text("Sandro likes old songs.\nI saw Sandro take the money.\n")
    with History(town) as history:
        yield history


def test_a_small_model_is_not_offered_its_own_secret_as_an_answer_to_a_mere_question(tmp_path, model):
    asha = {"ambitions": [{"kind": "find_out", "secret_of": "bela", "terms": "where the money went"}]}
    model.answer = preferring("Asha: ask Bela where the money went")
    live(hamlet(tmp_path / "town", {"asha": asha, "bela": SECRET}), ticks=2)
    menu = next(call.menu for call in model.of_kind("advice") if call.resident == "Bela")
    assert any("nothing to tell" in it for it in menu) and not any("cards" in it for it in menu)


def test_a_model_takes_a_question_round_only_to_those_whom_it_meant_to_ask(tmp_path, model):
    asha = {"ambitions": [{"kind": "find_out", "secret_of": "bela", "terms": "where the money went"}]}
    souls = {"asha": asha | {"traits": {"nosy": 1, "sociable": 1}}, "bela": SECRET, "chand": {}, "dev": {}, "eva": {}}
    by_day = preferring("ask .* where the money went", "nothing to tell")
    plans = preferring("Asha: ask Bela where the money went")
    model.answer = lambda call: (plans if "first" in call.schema["properties"] else by_day)(call)
    live(town := hamlet(tmp_path / "town", souls), ticks=40)
    assert [it.get("to") for it in events(town, "said") if it.get("move") == "probe"] == ["bela"]
