"""A deed can do whatever a move can, and what needs another's consent is put to them."""

import json
import re
import subprocess
import sys

import pytest

from engine.rules.effect import catalogue
from mohalla import Town
from tests.hamlet import CAFE, HOUSE, hamlet
from tests.playing import deed, faults, planned, scripted
from tests.rehearsal import Rehearsal
from tests.support import ROOT, cli, events, live, minds, world

BAKERY = CAFE | {"id": "bakery", "name": "Orsa's Bakery", "tiles": [[17, 1], [22, 5]], "owner": "orsa"}
PLACES = [HOUSE | {"connections": ["cafe", "bakery"]}, CAFE, BAKERY]
SETTINGS = 'storyteller.enabled = false\n[[offices]]\nid = "mayor"\ntitle = "mayor"\nholder = "lina"\n'
CLAIM = {"kind": "save_up", "coins": 90_000, "want": "Wait for the insurers.", "days": 1, "at_deadline": "true"}
SOULS = {
    "orsa": {"name": "Orsa Valli"},
    "lina": {},
    "bram": {"ambitions": [CLAIM | {"if_achieved": "pay(outside, actor, 900, 'the insurance')"}]},
    "tove": {},
}
SIGNING = "I sign the bakery over to Lina"
VERDICTS = {
    "bakery": {
        "whom": "Lina",
        "effects": "transfer('bakery', actor, other)",
        "account": "Orsa signed the bakery over.",
    },
    "election": {"effects": "call_vote(actor, 'mayor')", "account": "Bram called an election."},
    "walk": {"effects": "go_to(actor, 'cafe')", "account": "Tove walked off to the cafe."},
    "claim": {"effects": "give_up(actor, save_up, 1)", "account": "Bram withdrew his claim."},
    "stall": {"account": "Tove put out a table of loaves.", "own_account": "I put out a table of loaves."},
    "bless": {"whom": "Lina", "effects": "bless(actor, other)", "account": "Orsa raised a hand."},
}
A_WORD = {"first": "have a word with Lina", "why_first": "It is time."}
YES, NO = {"words": "I will take it.", "choice": "^agree"}, {"words": "I do not want it.", "choice": "^say no"}


@pytest.fixture
def day(tmp_path, model):
    def run(plans, *lines, ticks=1):
        town, script = hamlet(tmp_path / "town", SOULS, SETTINGS, PLACES), list(lines)
        model.answer = scripted(plans, script, VERDICTS)
        live(town, ticks=ticks, llm="openai")
        assert not script and not faults(town)
        return town

    return run


def test_a_business_is_signed_over_an_election_is_called_and_somebody_walks_off(day, model):
    plans = {"Orsa Valli": A_WORD, "Bram": planned("I call an election"), "Tove": planned("I walk to the cafe")}
    town = day(plans, deed(SIGNING, "It is yours, if you will have it."), YES, ticks=3)
    now = world(town)
    assert {event.text for event in events(town, "deed_done")} == {
        *("Orsa signed the bakery over.", "Bram called an election.", "Tove walked off to the cafe.")
    }
    assert now.owners("bakery") == ["lina"] and now.residents["tove"].place == "cafe"
    assert [ballot.motion for ballot in now.ballots.values()] == ["make Bram mayor in place of Lina"]
    answering = next(call for call in model.of_kind("speak") if call.resident == "Lina")
    assert "Lina took over Orsa's Bakery from Orsa." in answering.user
    assert not events(town, "deed_failed") and "Identical" in cli("replay", "--town", town).out


@pytest.mark.parametrize("answer", [NO, {"words": "Not now.", "choice": "leave it open"}])
def test_a_deed_that_is_not_agreed_to_is_never_told_as_done(day, answer):
    town = day({"Orsa Valli": A_WORD}, deed(SIGNING), answer)
    assert world(town).owners("bakery") == ["orsa"] and not events(town, "deed_done")
    assert "signed the bakery" not in "".join(minds(town).values())


def test_a_planned_deed_that_needs_consent_is_taken_to_the_other(day):
    town = day({"Orsa Valli": planned(SIGNING)}, {"words": "Have it.", "choice": "^put this to Lina"}, YES, ticks=2)
    assert world(town).owners("bakery") == ["lina"]


def test_a_want_that_is_dropped_takes_its_ending_with_it(day):
    town = day({"Bram": planned("I withdraw my claim")})
    live(town, days=2, llm="offline")
    assert events(town, "ambition_ended")[0].get("outcome") == "abandoned"
    assert not [event for event in events(town, "paid") if "insurance" in event.text]


def test_a_deed_with_no_mechanism_is_a_witnessed_fact_and_changes_nothing_else(day):
    town = day({"Tove": planned("I open a bread stall")})
    (done,) = events(town, "deed_done")
    assert not [event for event in events(town) if done.id in event.causes]
    assert "I put out a table of loaves." in minds(town)["agents/tove/diary.md"]


def test_a_coming_vote_is_no_longer_against_a_holder_who_has_resigned(tmp_path):
    town = Rehearsal(hamlet(tmp_path, SOULS, SETTINGS, PLACES))
    assert not town.impose("call_vote(bram, mayor)", "leave_office(mayor)")
    assert [ballot.motion for ballot in town.world.ballots.values()] == ["make Bram mayor"]


def test_an_owner_who_leaves_another_job_works_in_their_own_business(tmp_path):
    town = Rehearsal(hamlet(tmp_path, SOULS | {"tove": {"job": "cafe"}}, SETTINGS, PLACES))
    assert not town.impose("transfer(bakery, orsa, tove)", "leave_job(tove, resigned)")
    assert town["tove"].job == "bakery"


def test_the_referee_can_use_a_plugin_s_effect_with_no_other_edit(tmp_path, model):
    town = hamlet(tmp_path / "town", SOULS, SETTINGS, PLACES)
    model.answer = scripted({"Orsa Valli": A_WORD}, [deed("I bless her"), YES], VERDICTS)
    options = [
        "--town",
        town,
        "--headless",
        "--ticks",
        "1",
        "--llm",
        "openai",
        "--plugin",
        ROOT / "examples/blessing.py",
    ]
    subprocess.run([sys.executable, ROOT / "main.py", *options], check=True, capture_output=True)
    assert "bless(giver, receiver): One blesses another" in model.of_kind("referee")[0].system
    (blessed,) = [event for event in events(town) if event.type == "blessed"]
    assert blessed.text == "Orsa gave Lina a blessing." and blessed.turn == events(town, "said")[1].turn


def test_the_manual_lists_every_effect_as_the_registry_has_it():
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").rglob("*.md"))
    assert [usage for usage, does in catalogue().items() if not does or f"| `{usage}` | {does} |" not in manual] == []


@pytest.mark.parametrize("freedom", ["free", "guided"])
def test_a_day_on_a_hosted_model_uses_a_few_fixed_schemas(tmp_path, model, monkeypatch, freedom):
    monkeypatch.setenv("LLM_FREEDOM", freedom)
    if freedom == "free":
        model.answer = scripted({"Ana": {"first": "have a word with Ben"}}, [deed("I walk to the cafe")], VERDICTS)
    souls = {name: {"traits": ["sociable"], "age": age} for name, age in {"ana": 30, "ben": 40, "cy": 12}.items()}
    with Town(hamlet(tmp_path / "town", souls, "tick_minutes = 60\ntalk.lines_a_day = 4"), llm="openai") as town:
        town.run(24)
    assert {call.kind for call in model.calls} >= {"planning", "speak", "night", "screen"}
    schemas = {json.dumps(call.held_to) for call in model.calls}
    assert len(schemas) <= 15 and not re.search("enum|Ana|Ben|Cy", "".join(schemas))
