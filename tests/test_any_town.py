"""Towns from anywhere: their money, their families, and a start from nothing."""

import json
import re
import shutil
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.mind.replies.line_content import LineContent
from engine.state.basics.sums import exact
from engine.store.authored.folder import TownFolder
from mohalla import History, Town, new_town
from tests.hamlet import CAFE, HOUSE, hamlet
from tests.support import ROOT, cli, edit, events, live, minds, world

INDIAN = (
    r"₹|\b(rupees?|lakhs?|chai|dhaba|kirana|yaar|ji|arre|beta|india\w*|gurgaon|hindi|hinglish|cricket|monsoon|dal)\b"
)
SOULS = {
    "odd": "---\nname: Odd Berg\ngender: male\nwife: Liv\nchildren: tuva\nhome: house\njob: quay\n---\nYou are Odd.",
    "liv": "---\nname: Liv Berg\ngender: f\ndaughter: tuva\njob: none\ncoins: 0\nroutine: idle\n---\nYou are Liv.",
    "tuva": "---\nname: Tuva Berg\ncoins: 3.20\n---\nYou are Tuva, a girl of 14.",
    "arne": "---\nname: Arne Moe\nhome: rooms\njob: retired\npension: 310.40\n---\nYou are Arne, 80, a widower.",
}
PLACES = [
    {"id": "house", "name": "Berg House", "kind": "cottage", "rent": 120.5},
    {"id": "rooms", "name": "Shore Rooms", "kind": "home", "rent": 70},
    {"id": "inn", "name": "The Gull", "kind": "inn", "meal": {"price": "£8.75", "dishes": ["fish soup"]}},
    {"id": "quay", "name": "The Quay", "kind": "harbour"},
    {"id": "school", "name": "The School", "kind": "school"},
    {"id": "shop", "name": "The Stores", "kind": "shop"},
]
SETTINGS = """theme = "coast"
tick_minutes = 30
[money]
usual_wage = 14.25
payday = "Tuesday"
[routines.quay]
day = { "07:00" = "eat", "08:30" = "work", "12:30" = "eat", "13:30" = "work", "18:00" = "eat", "22:00" = "sleep" }
"""
RENT_DAY = {"name": "Rent day", "text": "It is rent day.", "day": 2, "hours": ["19:00", "21:00"], "rent": True}


def fjord(folder, settings=SETTINGS, **souls):
    return hamlet(folder, SOULS | souls, settings, PLACES, {"calendar": [RENT_DAY]})


def blueprint(folder):
    return TownFolder(folder).blueprint()


def checked(folder):
    return cli("check", "--town", folder, "--llm", "offline")


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    folder = fjord(tmp_path_factory.mktemp("fjord"))
    with Town(folder, llm="offline") as town:
        town.run(days=2)
    return folder


@given(st.lists(st.integers(-(10**9), 10**9), max_size=30))
def test_sums_add_up_exactly(hundredths):
    total = sum(exact(amount / 100) for amount in hundredths)
    assert Decimal(json.dumps(total)) == Decimal(sum(hundredths)) / 100
    assert isinstance(total, int) == (sum(hundredths) % 100 == 0)


def test_pence_are_conserved_and_shown_in_the_towns_own_unit(lived):
    state = json.loads((lived / "world/state.json").read_text("utf-8"), parse_float=Decimal)
    purses = dict.fromkeys([None, *SOULS], Decimal(0))
    for paid in events(lived, "paid"):
        coins = Decimal(str(paid.get("coins")))
        assert coins == round(coins, 2)
        purses[paid.get("payer")] -= coins
        purses[paid.get("payee")] += coins
    assert {who: resident["coins"] for who, resident in state["residents"].items()} == {w: purses[w] for w in SOULS}
    assert Decimal(str(world(lived).outside)) == purses[None]
    assert "Tuva got £3.20 for a start in town." in [paid.text for paid in events(lived, "paid")]


def test_a_model_that_names_a_sum_with_pence_is_not_taken_to_misquote_it():
    owed = LineContent("£9.50")
    assert [owed.is_misquoted_in(f"You owe me {coins}.") for coins in ("£9.50", "£9.5", "£950")] == [False, False, True]
    assert not owed.missing_from("You owe me £9.50.")


def test_a_town_with_no_fraction_in_its_files_has_none_anywhere(tmp_path):
    folder = hamlet(
        tmp_path, {"ann": {"job": "shop"}}, "[money]\nscale = 0.13\n[routines.a.day]\n'08:00' = 'work'", PLACES[5:]
    )
    live(folder, ticks=50)
    assert {type(paid.get("coins")) for paid in events(folder, "paid")} == {int}


def test_a_family_know_and_love_each_other_and_share_a_roof_a_table_and_a_purse(lived):
    first, paid = world(lived, 0).residents, events(lived, "paid")
    family = ("odd", "liv", "tuva")
    assert {(first[who].home, first[who].household) for who in family} == {("house", first["odd"].household)}
    assert all(first[one].tie(other).warmth >= 0.5 for one in family for other in family if one != other)
    assert not first["arne"].ties
    assert ("odd", "liv") in {(it.get("payer"), it.get("payee")) for it in paid if it.get("reason") == "housekeeping"}
    rent = {it.get("payer"): it.get("coins") for it in paid if it.get("reason") == "the rent"}
    assert rent == {"odd": 60.25, "liv": 60.25, "arne": 70}
    assert any(meal.actor == "tuva" and meal.get("bought_by") for meal in events(lived, "cooked"))
    assert not events(lived, "went_without", "missed_rent")


def test_a_child_goes_to_school_and_a_pensioner_is_paid_and_neither_works(lived):
    assert {lessons.text for lessons in events(lived, "began_lessons")} == {
        "Tuva sat down to her lessons at The School."
    }
    assert not {"tuva", "arne"} & {work.actor for work in events(lived, "began_work")}
    paid = events(lived, "paid")
    assert "Arne got £310.40 for the week's pension." in [it.text for it in paid]
    bills = {it.get("payer"): it.get("coins") for it in paid if it.get("reason") == "the day's bills"}
    assert bills.keys() == {"odd", "liv", "arne"}
    assert bills["arne"] < bills["odd"]


def test_nothing_indian_is_in_a_town_of_another_theme(lived):
    with History(lived) as history:
        turns = {event.turn: event.id for event in history.events(types=("said", "planned")) if event.turn}
        prompts = [str(history.why(event).turn) for event in list(turns.values())[::5]]
        texts = [*prompts, *minds(lived).values(), *(event.text for event in history.events())]
    texts += [cli("chronicle", "--town", lived).out, blueprint(lived).calendar.model_dump_json()]
    texts += [path.read_text("utf-8") for path in ROOT.glob("engine/**/lines/english.toml")]
    assert "Berg House" in prompts[0]
    assert not re.findall(INDIAN, "\n".join(texts), re.IGNORECASE)


@pytest.mark.parametrize(
    ("settings", "bills", "has_stock"),
    [
        ('[money]\nsymbol = "$"\nusual_wage = 12', "$150", True),
        ('[money]\nsymbol = "$"\nscale = 0.1', "$15", True),
        ('theme = "modern"\n[money]\nusual_wage = 16', "$30", True),
        ('theme = "mediterranean"\n[money]\nsymbol = "¥"', "¥2200", True),
        ('theme = "gurgaon"', "₹150", True),
        ('theme = "coast"\n[money]\nscale = 0.0001\n[storyteller]\nstock = false', "£1", False),
    ],
)
def test_the_defaults_stand_until_a_town_sets_a_scale_or_a_theme(tmp_path, settings, bills, has_stock):
    town = blueprint(hamlet(tmp_path, {"ann": {}}, settings))
    assert (town.money(town.config.money.daily_bills), bool(town.calendar.incidents)) == (bills, has_stock)
    assert not list(town.calendar.slips())


def test_check_says_who_will_go_broke_and_why_and_its_suggestions_mend_that(tmp_path):
    places = [HOUSE | {"rent": 90}, CAFE | {"meal": {"price": 6, "dishes": ["soup"]}}]
    settings = SETTINGS.replace('theme = "coast"', "").replace("[money]", '[money]\nsymbol = "£"')
    souls = {"ann": {"job": "cafe"}, "bo": {"pension": 120, "coins": 100}}
    folder = hamlet(tmp_path, souls, settings, places, {"calendar": [RENT_DAY | {"every": 7}]})
    first = checked(folder).out
    assert re.search(r"Ann will be broke by about day \d+\. A week brings in £\d+ wages, against £1\d00 bills", first)
    assert 'theme = "modern"' in first
    edit(folder / "world/town.toml", "[money]", "[money]\n" + re.search(r"scale = [\d.]+", first)[0])
    second = checked(folder).out
    assert "Ann will be broke" not in second
    edit(folder / "agents/bo/soul.md", "120", re.search(r"Bo will be broke.*set pension: (\d+)", second)[1])
    assert "broke" not in checked(folder).out


def test_the_opening_may_state_marriages_and_crushes_but_none_with_a_child(tmp_path):
    opening = '[opening]\nmarriages = [{by = "odd", to = "liv"}]\ncrushes = [{by = "arne", to = "una"}]\n'
    folder = fjord(tmp_path, SETTINGS + opening, odd="You are Odd.", una="You are Una, 77.")
    live(folder, ticks=1)
    assert world(folder).bond("odd", "liv") == "spouse"
    assert ("win_heart", "una") in [(it.kind, it.cast.get("other")) for it in world(folder).ambitions_of("arne")]
    edit(folder / "world/town.toml", '"una"', '"tuva"')
    assert re.search(r"ERROR .*crushes names Tuva Berg, but Tuva Berg is a child", checked(folder).out)


def test_plain_prose_dropped_into_a_blank_town_finds_work_and_pays_its_way(tmp_path):
    assert "Nobody lives there yet" in cli("new", tmp_path / "town", "--from", "blank").out
    jobs = {
        "You are Ann, 54. You run the cafe, and hate waste.": "cafe",
        "Ben is a nurse who plays chess by post.": "clinic",
        "You are Cal, a retired teacher.": None,
        "You are Dee, the baker's daughter. You keep a diary.": None,
        "You are Eli. You work at The Plough, for now.": "pub",
    }
    for name, prose in zip(("ann", "ben", "cal", "dee", "eli"), jobs, strict=True):
        (tmp_path / "town/agents" / name).mkdir()
        (tmp_path / "town/agents" / name / "soul.md").write_text(prose, encoding="utf-8")
    town = blueprint(tmp_path / "town")
    assert [living.job and living.job.id for living in town.livings.values()] == list(jobs.values())
    assert [town.owner(town.map.places[place]) for place in ("cafe", "pub")] == ["ann", None]
    result = checked(tmp_path / "town")
    assert (result.status, "broke" in result.out, "world/" in result.out) == (0, False, False)


def test_the_blank_towns_examples_work_once_they_are_uncommented(tmp_path):
    folder = new_town(tmp_path / "town", "blank", 3)
    for name, soul in zip(("ann", "ben", "cal"), sorted(folder.glob("agents/*")), strict=True):
        shutil.move(soul, folder / "agents" / name)
    for file in folder.glob("world/*"):
        text = re.sub(r"(?m)^# (?=\[|\w+ = )", "", file.read_text("utf-8"))
        file.write_text(re.sub(r'"//(?=\w)', '"', text), encoding="utf-8")
    assert checked(folder).status == 0
    live(folder, ticks=2)
    assert [incident.name for incident in blueprint(folder).calendar.incidents] == ["a lost dog"]
    assert world(folder).offices["chair"].holder == "ann"


def test_santa_marea_is_sound_and_every_goal_in_it_is_bound(tmp_path):
    folder = new_town(tmp_path / "marea", "marea")
    result = checked(folder)
    assert (result.status, "agents/" in result.out, "world/" in result.out) == (0, False, False)
    live(folder, ticks=4)
    goals = sum(len(soul.goals) for soul in blueprint(folder).souls.values())
    assert len(world(folder, 0).ambitions) == goals
    assert events(folder, "said")
    assert checked(new_town(tmp_path / "few", "marea", 3)).status == 0
