"""Lives through a town's own files: its moves, edits, goals.md, votes, and people coming and going."""

import json
import re
import shutil

import pytest

from engine.errors import TownError
from engine.rules.formulas import EFFECTS, TERMS, usage
from mohalla import History, Town, new_town
from tests.hamlet import CAFE, HOUSE, hamlet, preferring
from tests.support import ROOT, cli, edit, events, live, minds, report, world

HOURLY = "tick_minutes = 60\n"
PLACES = [HOUSE | {"connections": ["cafe"]}, CAFE | {"connections": [], "owner": "bela", "posts": 2}]
RECRUIT = """
[moves.recruit]
phrase = "beg {other} to come and work at {place}"
told = "{actor} begged {other} to work at {place}"
roles = { place = "businesses(actor)" }
when = ["other == asha", "not job(other)"]
appeal = "5"
lines = ["I need you at {place}, {other}."]

[moves.recruit.answers.yes]
phrase = "take the apron"
told = "{other} took {actor}'s apron"
appeal = "5"
effects = ["hire(other, place, 90)"]
lines = ["Where do I start?"]
headlines = ["{other} ties on an apron"]
"""
FLIT = """
[moves.flit]
phrase = "slip away"
told = "{actor} slipped away"
toward = "nobody"
when = "actor == bela"
appeal = "5"
effects = "depart(actor)"
"""


def town_with(folder, moves="", settings="", souls=None, **files):
    town = hamlet(
        folder / "town", souls or {"asha": {}, "bela": {"job": "cafe"}, "chand": {}}, HOURLY + settings, PLACES, **files
    )
    (town / "world/lives.toml").write_text(moves, encoding="utf-8")
    return town


def changes(town):
    return [(event.actor, event.get("kind")) for event in events(town, "life_changed")]


def test_a_towns_own_move_is_planned_sought_answered_and_shows_everywhere(tmp_path):
    town = town_with(tmp_path, RECRUIT)
    live(town, ticks=2)
    assert [line.get("words") for line in events(town, "said") if line.get("move").startswith("recruit")] == [
        "I need you at The Cafe, Asha.",
        "Where do I start?",
    ]
    (hired,) = events(town, "life_changed")
    assert (hired.actor, hired.get("kind")) == ("asha", "job")
    state = json.loads((town / "world/state.json").read_text())["residents"]["asha"]
    assert (state["job"], state["home"]) == ("cafe", "house")
    assert "- Today: beg Asha to come and work at The Cafe. Asha took my apron." in minds(town)["agents/bela/goals.md"]
    assert "I started work at The Cafe" in minds(town)["agents/asha/diary.md"]
    assert "take the apron" in cli("why", hired.id, "--town", town).out
    assert report(town)["decisions"]["habit"] > 0
    assert (new_town(tmp_path / "copy", str(town)) / "world/lives.toml").exists()


@pytest.mark.parametrize(
    ("old", "new", "line", "told"),
    [
        ("not job(other)", "not jobb(other)", 6, 'Did you mean "job"?'),
        ("other == asha", "other == ahsa", 6, 'Did you mean "asha"?'),
        ("not job(other)", "not job(place)", 6, "is a place, where one person belongs"),
        ("not job(other)", "__import__('os').system('x')", 6, "cannot stand in a formula"),
        ("not job(other)", "other.name", 6, "cannot stand in a formula"),
        ("not job(other)", "[x for x in circle]", 6, "cannot stand in a formula"),
        ("not job(other)", "9 ** 9 ** 9", 6, "cannot stand in a formula"),
        ("not job(other)", "not job(other", 6, "Check its brackets"),
        ("hire(other, place, 90)", "hire(other)", 14, "Write hire(who, place, [wage])"),
        ("hire(other, place, 90)", "employ(other, place)", 14, "is not an effect"),
        ("hire(other, place, 90)", "pay(chand, actor, 90)", 14, "it binds chand, whose turn this is not"),
        (
            'lines = ["I need',
            'effects = "pay(other, actor, 5)"\nlines = ["I need',
            8,
            "Put it under an answer of theirs",
        ),
        ("{actor}'s apron", "{acter}'s apron", 12, 'Did you mean "actor"?'),
        ('appeal = "5"\nlines', 'serves = "get_wrok"\nlines', 7, 'Did you mean "get_work"?'),
        ('appeal = "5"\nlines', 'apeal = "5"\nlines', 7, 'Did you mean "appeal"?'),
    ],
)
def test_a_fault_in_a_move_is_named_at_load_with_its_line_and_mend(tmp_path, old, new, line, told):
    town = town_with(tmp_path, RECRUIT.replace(old, new))
    with pytest.raises(TownError) as raised:
        live(town, ticks=1)
    assert str(raised.value).startswith(f"world/lives.toml, line {line}:") and told in str(raised.value)


def test_a_towns_own_kind_of_ambition_is_bound_and_ends(tmp_path):
    kind = """
    [ambitions.get_rich]
    wants = "Be rich."
    stake = "a yacht"
    question = "Will {actor} be rich?"
    meanings = [{ means = "own a yacht", says = ["a yacht"] }]
    achieved = "day > 1"
    if_achieved = "pay(outside, actor, 7, 'a prize')"
    """
    town = town_with(tmp_path, kind, souls={"asha": "Asha dreams.\n\n## Goals\n- A yacht.\n", "bela": {}})
    assert "ambition: get_rich" in cli("check", "--town", town).out
    live(town, days=1)
    assert [(e.get("kind"), e.get("outcome")) for e in events(town, "ambition_ended")] == [("get_rich", "achieved")]
    assert "Asha got ₹7 for a prize." in [event.text for event in events(town, "paid")]


def test_a_persons_edit_is_an_event_and_wins_and_the_founding_is_none(tmp_path):
    town = town_with(tmp_path, RECRUIT)
    live(town, ticks=2)
    edit(town / "agents/asha/soul.md", "{", '{"home": "cafe", "spouse": "chand", ')
    edit(town / "world/map.json", '"owner": "bela"', '"owner": "chand"')
    live(town, ticks=1)
    # Chand names no home, and so follows a spouse.
    theirs = [("asha", "bond"), ("asha", "home"), ("asha", "job"), ("chand", "business"), ("chand", "home")]
    assert sorted(changes(town)) == theirs
    now, edits = world(town), {event.id for event in events(town, "file_edited")}
    assert (now.residents["asha"].home, now.residents["asha"].job, now.owners("cafe")) == ("cafe", "cafe", ["chand"])
    assert all(edits & set(event.causes) for event in events(town, "life_changed")[1:])


def test_a_line_added_to_goals_becomes_an_ambition_once_even_if_old_lines_are_saved_back(tmp_path):
    town = town_with(tmp_path, RECRUIT)
    goals = town / "agents/bela/goals.md"
    with Town(town) as running:
        running.run(1)
        in_the_editor = goals.read_text(encoding="utf-8")
        running.run(26)
        goals.write_text(f"{in_the_editor}- Save 9000 for a piano.\n", encoding="utf-8")
        running.run(3)
    written = [event for event in events(town, "ambition_began") if event.actor == "bela" and event.tick > 27]
    assert [(event.get("kind"), event.get("want")) for event in written] == [("save_up", "Save 9000 for a piano.")]
    text = goals.read_text(encoding="utf-8")
    assert "- Save 9000 for a piano.\n" in text and "- Save 9000 for a piano. (At stake:" in text
    assert "beg Asha" not in text
    assert "Identical" in cli("replay", "--town", town).out


def test_whoever_leaves_stays_gone_and_a_newcomer_takes_the_room(tmp_path):
    town = town_with(tmp_path, FLIT)
    for _ in range(4):
        live(town, days=1)
    now = world(town)
    (newcomer,) = now.residents.keys() - {"asha", "chand"}
    assert [change for change in changes(town) if change[1] in ("departure", "arrival")] == [
        ("bela", "departure"),
        (newcomer, "arrival"),
    ]
    assert now.places["cafe"].owners != ["bela"] and (town / "agents/bela/diary.md").exists()
    assert sum(state.coins for state in now.residents.values()) + now.outside == 0
    arrival = next(event for event in events(town, "life_changed") if event.get("kind") == "arrival")
    assert any(event.actor == newcomer for event in events(town, "ambition_began"))
    assert any(event.get("about") == newcomer for event in events(town, "fact_arose"))
    assert arrival.get("other") in ("asha", "chand")
    assert "Identical" in cli("replay", "--town", town).out
    assert not (new_town(tmp_path / "copy", str(town)) / "agents" / newcomer).exists()
    live(town, ticks=1, reset=True)
    assert world(town).residents.keys() == {"asha", "bela", "chand"}


def test_a_towns_own_strangers_take_what_they_leave_out_from_the_stock(tmp_path):
    town = town_with(tmp_path, FLIT + '\n[strangers]\nnames = ["Zeno"]\nties = { debt = [] }\n')
    for _ in range(4):
        live(town, days=1)
    assert "zeno" in world(town).residents


def test_an_incident_has_effects_and_never_lays_off_an_owner(tmp_path):
    deck = [
        {"name": "a layoff", "text": "{name} was laid off.", "days_off_work": 2},
        {"name": "a flood", "text": "{name} was flooded.", "when": "businesses(actor)", "effects": "close(job(actor))"},
    ]
    settings = "[storyteller]\nlull_hours = 1\nrest_hours = 1\n[talk]\nlines_a_day = 0"
    town = town_with(tmp_path, settings=settings, calendar={"incidents": deck})
    live(town, ticks=8)
    assert {event.text for event in events(town, "incident_struck")} == {"Bela was flooded."}
    assert world(town).places["cafe"].closed and ("bela", "business") in changes(town)


@pytest.mark.parametrize(("wish", "holder"), [("vote for", None), ("vote against", "bela")])
def test_a_meetings_motion_is_voted_on_by_each_member(tmp_path, model, wish, holder):
    model.answer = preferring(wish)
    town = town_with(tmp_path, settings='[[offices]]\nid = "chair"\ntitle = "chair"\nholder = "bela"')
    live(town, ticks=1, llm="offline")
    meeting = ("meeting", "Remove the chair", "--max-turns", 2, "--llm", "offline", "--town", town, "--motion")
    assert 'Did you mean "chair"?' in cli(*meeting, "leave_office(chiar)").err
    assert cli(*meeting, "leave_office(chair)").status == 0
    live(town, ticks=1)
    assert sorted(event.actor for event in events(town, "voted")) == ["asha", "bela", "chand"]
    assert world(town).offices["chair"].holder == holder


def test_every_goal_in_gurgaon_is_bound_by_its_soul(town):
    live(town, ticks=1)
    founding = [event for event in events(town, "ambition_began") if event.tick == 0]
    assert len(founding) == 22 and not events(town, "life_changed")
    with History(town) as history:
        assert not history.archive.rows("SELECT 1 FROM turns WHERE kind = 'goal'")


def test_a_town_of_format_1_gains_circumstances_and_ambitions_and_goes_on(tmp_path):
    shutil.unpack_archive(ROOT / "tests/stored/format-1-gurgaon.tar.xz", tmp_path / "old")
    town = next((tmp_path / "old").rglob("map.json")).parents[1]
    before = world(town).tick
    live(town, ticks=40)
    now = world(town)
    assert now.tick == before + 40 and now.residents["deepa"].job == "kirana"
    assert {event.actor for event in events(town, "ambition_began")} == now.residents.keys()
    assert not [change for change in changes(town) if change[1] == "arrival"]


def test_the_manual_lists_every_term_and_effect_and_its_example_is_a_sound_move(tmp_path):
    manual = "".join((ROOT / page).read_text(encoding="utf-8") for page in ("docs/moves.md", "docs/reference/moves.md"))
    assert [name for name in TERMS if not re.search(rf"`{name}[`(]", manual)] == []
    assert [name for name, signature in EFFECTS.items() if f"`{usage(name, signature)}`" not in manual] == []
    assert cli("check", "--town", town_with(tmp_path, manual.split("```toml")[1].split("```")[0])).status == 0
