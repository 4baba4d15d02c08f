"""Whoever is there can step into a scene, be turned to, or walk out."""

import pytest

from engine.rules.society.facts import arise
from tests.hamlet import hamlet
from tests.playing import scripted
from tests.rehearsal import Rehearsal, best, idle
from tests.support import cli, events, live, world

GRUDGE = 'opening.grudges = [{ by = "asha", to = "bela", over = "the fence" }]\nstoryteller.enabled = false\n'


def lines(town):
    return [(line.actor, line.to, line.move or line.act) for line in town.events("said")]


def test_a_row_draws_in_somebody_who_loves_one_side_and_each_line_is_its_speakers_own(tmp_path):
    town = Rehearsal(hamlet(tmp_path, {"asha": {}, "bela": {}, "cy": {"fond_of": "bela"}}, GRUDGE))
    town.scene("asha", "bela", "complain", "retort", "stand_up_for", "turn_on", before=["cy"])
    assert lines(town)[2:] == [("cy", "asha", "stand_up_for"), ("asha", "cy", "stand_up_for.turn_on")]
    assert len({line.conversation for line in town.events("said")}) == 1
    assert town["bela"].tie("cy").favour == "the support in a quarrel" and town["asha"].tie("cy").grudge


def test_somebody_who_cannot_bear_a_row_walks_out(tmp_path):
    town = Rehearsal(hamlet(tmp_path, {"asha": {}, "bela": {}, "cy": {"traits": {"sociable": 0}}}, GRUDGE))
    town["asha"].place = "cafe"
    town.scene("asha", "bela", "complain", "retort", "walk_out", before=["cy"])
    assert town["cy"].journey.destination == "house"


def test_somebody_who_overhears_talk_about_themselves_speaks_up(tmp_path):
    town = Rehearsal(hamlet(tmp_path, {"asha": {}, "bela": {}, "cy": {}}, "talk.chime_in_chance = 0.001"))
    arise(town.tick, "incident", "cy", "Cy has not paid the baker", ["asha"], matter="the baker's bill")
    town.scene("asha", "bela", "tell", "answer", "speak_up", "apologise", before=["cy"])
    assert lines(town)[-2:] == [("cy", "asha", "speak_up"), ("asha", "cy", "speak_up.apologise")]


def test_the_one_who_only_listened_to_gossip_is_not_blamed_for_it(tmp_path):
    town = Rehearsal(hamlet(tmp_path, {"asha": {}, "bela": {}, "cy": {}}, "talk.chime_in_chance = 0.001"))
    arise(town.tick, "incident", "cy", "Cy fell in the pond", ["asha"])
    town["cy"].on_hold["speak_up/asha"] = 99
    town.scene("asha", "bela", "tell", "answer", before=["cy"])
    assert {speaker for speaker, *_ in lines(town)} == {"asha", "bela"}


def test_whoever_gave_the_offence_cannot_say_that_it_has_blown_over_and_may_promise_to_apologise(tmp_path):
    peace = {"ambitions": [{"kind": "make_peace", "other": "bela", "third": "asha"}], "fond_of": "bela"}
    town = Rehearsal(hamlet(tmp_path, {"asha": {}, "bela": {}, "cy": peace}, GRUDGE))
    town.scene("asha", "bela", "complain", "leave")
    town.skip(1)
    town.scene("cy", "bela", "mediate", "go_to_them")
    assert [(it.by, it.move, it.whom) for it in town.world.promises.values()] == [("bela", "apologise", "asha")]


def test_a_household_at_home_in_the_evening_talks_as_one(tmp_path):
    family = {"asha": {"spouse": "bela"}, "bela": {}, "cy": {"age": 12, "parents": "asha, bela"}}
    town = Rehearsal(hamlet(tmp_path, family, "talk.overhear_chance = 0"))
    for _ in range(5):
        town.world.tick += (44 - town.world.tick) % 96
        town.run(
            2, lambda view, kind, options: best(view, kind, options) if kind == "speak" else idle(view, kind, options)
        )
    talks = {line.conversation: set() for line in town.events("said")}
    for line in town.events("said"):
        talks[line.conversation].add(line.actor)
    assert {"asha", "bela", "cy"} in talks.values()


@pytest.fixture
def play(tmp_path, model):
    def run(*spoken, cy=None):
        town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}, "cy": cy or {}}, "talk.overhear_chance = 0")
        model.answer = scripted({"Asha": {"first": "have a word with Bela"}}, list(spoken), None)
        live(town, ticks=2, llm="openai")
        return town

    return run


def test_a_model_addresses_the_one_it_wants_and_that_one_answers(play):
    loan = {"words": "Lend me 100, Cy?", "choice": "for a loan", "sum": 100, "to": "Cy"}
    town = play(loan, {"words": "Here.", "choice": "^lend"})
    assert [(it.actor, it.get("to"), it.get("move")) for it in events(town, "said")[:2]] == [
        ("asha", "cy", "ask_loan"),
        ("cy", "asha", "ask_loan.lend"),
    ]
    assert [(it.by, it.to) for it in world(town).promises.values()] == [("asha", "cy")]
    assert "Identical" in cli("replay", "--town", town).out


def test_a_romantic_move_cannot_be_turned_on_a_child(play):
    out = {"words": "Come with me.", "choice": "^ask Bela out", "to": "Cy", "place": "The Cafe", "hour": "19:00"}
    assert not [it for it in events(play(out, cy={"age": 15}), "said") if it.get("move") == "ask_out"]


def test_a_resident_seeks_somebody_out_the_same_day(play):
    town = play({"words": "I must find Cy.", "choice": "just talk", "then_see": "Cy"})
    assert [it.get("to") for it in events(town, "approached") if it.actor == "asha"] == ["bela", "cy"]
