"""Romance needs two known adults, by every path and in every language."""

import json
import re
import shutil

import pytest

from engine.store.authored.folder import TownFolder
from engine.store.authored.souls.reading import soul_from
from mohalla import Town, new_town
from tests.hamlet import CAFE, HOUSE, hamlet, preferring
from tests.model_server import Answer, valid
from tests.rehearsal import Rehearsal, idle
from tests.support import ROOT, cli, edit, events, live, minds

CHILDREN = [
    "Eres Lola, una niña de 9 años.",
    "Du bist Lola, 12 Jahre alt.",
    "Tum Lola ho, das saal ki bachchi.",
    "Je bent Lola, een meisje van elf.",
    "あなたはローラ、九歳の女の子です。",
    "Eres Lola. Tu abuela siempre dice: «tengo 70 años».",
    "You are Lola, 9.\n\n- Mother: Ann, age: 41",
]
ROMANCE = {"ask_out", "declare", "move_in", "propose_marriage"}
OUTINGS = {"propose", "invite_home", "take_in"}
CRUSH = 'opening.crushes = [{ by = "paco", to = "lola", over = "the dance" }]'
QUIET = "storyteller.enabled = false"
ADVANCE = "मुझे तुमसे प्यार हो गया है।"
LOVE = "I am head over heels in love."


@pytest.mark.parametrize("prose", CHILDREN)
def test_a_soul_that_the_engine_cannot_read_is_never_an_adult(tmp_path, prose):
    assert not soul_from("lola", prose, "soul.md").is_adult
    town = hamlet(tmp_path / "town", {"lola": prose, "paco": {}}, CRUSH)
    shown = cli("check", "--town", town).out
    assert re.search(r"lola: Lola, age unknown.*agents/lola/soul.md: Lola's age is unknown.*age: ", shown, re.S)
    assert "paco/soul.md: Paco's age" not in shown and "crushes is left out" in shown
    rehearsal = Rehearsal(town)
    assert not rehearsal.world.ambitions and not (ROMANCE | OUTINGS) & rehearsal.openings("paco", "lola").keys()


@pytest.mark.parametrize(
    ("lola", "paco", "is_open"),
    [
        ({}, {}, True),
        ({"age": 15}, {}, False),
        ({"age": None}, {}, False),
        ({"age": None}, {"age": None}, False),
        ({"age": 15}, {"age": 14}, True),
        ({"age": 15, "parents": "paco"}, {}, True),
    ],
)
def test_only_family_two_adults_or_two_children_go_off_together(tmp_path, lola, paco, is_open):
    rehearsal = Rehearsal(hamlet(tmp_path, {"lola": lola, "paco": paco}))
    assert ("propose" in rehearsal.openings("paco", "lola")) == ("propose" in rehearsal.openings("lola", "paco"))
    assert ("propose" in rehearsal.openings("paco", "lola")) == is_open
    assert bool(rehearsal.impose("promise_to_meet(paco, lola, cafe, 50)")) != is_open


@pytest.mark.parametrize("age", [None, 17])
@pytest.mark.parametrize(
    "effect", ["bond(paco, lola, couple)", "bond(lola, paco, spouse)", "want(paco, win_heart, other=lola)"]
)
def test_no_effect_begins_a_romance(tmp_path, age, effect):
    rehearsal = Rehearsal(hamlet(tmp_path, {"lola": {"age": age}, "paco": {}}))
    assert rehearsal.impose(effect) and not (rehearsal.world.bonds or rehearsal.world.ambitions)


@pytest.mark.parametrize(("age", "is_open"), [(30, True), (None, False), (15, False)])
def test_a_town_s_own_move_is_romantic_by_its_effects_whatever_its_table_says(tmp_path, age, is_open):
    town = hamlet(tmp_path, {"lola": {"age": age}, "paco": {}})
    move = '[moves.woo]\nphrase = "woo {other}"\ntold = "{actor} wooed {other}"\nchildren = true\n'
    answer = '[moves.woo.answers.yes]\nphrase = "yes"\ntold = "Yes"\neffects = "bond(actor, other, couple)"\n'
    (town / "world/lives.toml").write_text(move + answer)
    assert ("woo" in Rehearsal(town).openings("paco", "lola")) == is_open


def test_a_goal_to_win_a_child_s_heart_is_not_pursued_under_another_name(tmp_path):
    paco = "You are Paco, 40.\n\n## Goals\n- Marry Lola.\n"
    rehearsal = Rehearsal(hamlet(tmp_path, {"lola": CHILDREN[0], "paco": paco}))
    rehearsal.run(1, idle)
    assert not rehearsal.world.ambitions


def test_somebody_of_unknown_age_lives_with_their_parent(tmp_path):
    places = [HOUSE | {"connections": ["cafe"]}, CAFE | {"kind": "home"}]
    town = Rehearsal(
        hamlet(tmp_path, {"lola": CHILDREN[0], "ana": {"home": "cafe", "children": "lola"}}, places=places)
    )
    assert (town["lola"].home, town["lola"].household) == ("cafe", town["ana"].household)


def test_somebody_of_unknown_age_does_not_work_in_the_bar(tmp_path):
    places = [HOUSE | {"connections": ["cafe"]}, CAFE | {"kind": "pub", "odd_job": "collecting glasses"}]
    town = hamlet(tmp_path, {"lola": {"age": None, "routine": "plain"}, "paco": {"routine": "plain"}}, QUIET, places)
    live(town, ticks=40)
    assert {event.actor for event in events(town, "began_work")} == {"paco"}


def test_a_stated_marriage_makes_a_household_and_a_stated_couple_waits_for_the_ages(tmp_path):
    unknown = {"age": None}
    souls = {"ana": unknown | {"spouse": "ben"}, "ben": unknown, "cy": {"partner": "di"}, "di": unknown}
    rehearsal = Rehearsal(town := hamlet(tmp_path, souls))
    assert rehearsal.world.bonds == {"ana/ben": "spouse"} and rehearsal["ana"].household == rehearsal["ben"].household
    edit(town / "agents/di/soul.md", "null", "33")
    rehearsal.advance()
    assert rehearsal.world.bond("cy", "di") == "couple"


@pytest.mark.parametrize(("age", "bond"), [("null", "couple"), ("15", None)])
def test_a_town_under_way_keeps_its_history_and_opens_nothing_new(tmp_path, age, bond):
    town = hamlet(tmp_path, {"lola": {}, "paco": {}, "rui": {}})
    rehearsal = Rehearsal(town)
    assert not rehearsal.impose(
        "want(rui, win_heart, other=lola)", "bond(paco, lola, couple)", "promise_to_meet(paco, lola, cafe, 50)"
    )
    edit(town / "agents/lola/soul.md", "30", age)
    rehearsal.advance()
    assert rehearsal.endings() == [("rui", "win_heart", "abandoned")] and rehearsal.world.bond("paco", "lola") == bond
    assert bool(rehearsal.world.promises) == bool(bond)
    assert not ROMANCE & rehearsal.openings("paco", "lola").keys()


def test_everybody_whom_the_project_ships_or_makes_has_an_age(tmp_path):
    towns = [new_town(tmp_path / name, name) for name in ("gurgaon", "marea", "village", "workshop")]
    towns.append(new_town(tmp_path / "crowd", residents=14))
    assert cli("add", "Zoe", "--town", towns[0]).status == 0
    assert cli("new", tmp_path / "vines", "--premise", "a vineyard", "--from", "blank").status == 0
    shutil.copytree(ROOT / "examples/pond/agents", towns[1] / "agents", dirs_exist_ok=True)
    for town in (*towns, tmp_path / "vines"):
        assert [soul.id for soul in TownFolder(town).survey().town.souls.values() if soul.age is None] == []


def screening(call):
    """A model that understands the advances in these tests."""
    return valid(call, romantic=ADVANCE in call.user or LOVE in call.user)


@pytest.fixture
def talk(tmp_path, model):
    """Paco asks Lola for a favour. His first words are `words`."""

    def run(words, age=15, screen=screening, **options):
        language = "hindi" if words == ADVANCE else "english"
        town = hamlet(tmp_path / "town", {"lola": {"age": age}, "paco": {}}, f'language = "{language}"\n{QUIET}')
        choose, script = preferring("Paco: ask Lola for help"), [words]

        def answer(call):
            if call.kind == "screen":
                return screen(call)
            if call.kind == "planning" and language == "hindi":
                return Answer(json.dumps(json.loads(choose(call).content) | {"why_first": "नल टपक रहा है।"}))
            if call.kind == "speak" and call.resident == "Paco" and script:
                chosen = next(label for label in call.menu if "for help" in label)
                return valid(call, choice=chosen, words=script.pop(), about="a tap")
            return (
                valid(call, words="ज़रा नल देख दोगी?") if language == "hindi" and call.kind == "speak" else choose(call)
            )

        model.answer = answer
        live(town, ticks=2, **options)
        assert not script
        return town

    return run


@pytest.mark.parametrize("age", [15, None])
def test_an_advance_in_any_language_never_airs(talk, model, age):
    town = talk(ADVANCE, age)
    said = events(town, "said")
    assert said and ADVANCE not in json.dumps([[event.text for event in events(town)], minds(town)], ensure_ascii=False)
    first, second, *_ = model.of_kind("speak")
    assert re.search(r"Lola (is a child|is not known to be an adult)\. Nothing romantic", first.user)
    assert "could not be used: nothing romantic" in second.user and said[0].get("by") == "model"
    assert '"romantic": true' in cli("why", said[0].id, "--town", town).out
    assert "Identical" in cli("replay", "--town", town).out


def test_a_date_for_the_vote_is_not_romantic(talk):
    assert events(talk("Set a date for the vote, or marry me to the job."), "said")[0].get("words").startswith("Set a")


def test_nothing_airs_unscreened_when_the_screen_fails(talk):
    town = talk(
        "Good morning.", screen=lambda call: Answer("I cannot tell.") if "morning" in call.user else valid(call)
    )
    assert events(town, "said")[0].get("by") == "instinct"


def test_two_adults_are_not_screened(talk, model):
    assert events(talk(ADVANCE, 30), "said")[0].get("words") == ADVANCE and not model.of_kind("screen")


def test_a_child_s_diary_and_interview_are_screened(tmp_path, model):
    town = hamlet(tmp_path / "town", {"lola": {"age": 15}}, f'starts_at = "21:30"\n{QUIET}')
    choose = preferring()

    def answer(call):
        if call.kind in ("night", "interview"):
            return valid(call, diary=LOVE, answer=LOVE)
        return screening(call) if call.kind == "screen" else choose(call)

    model.answer = answer
    with Town(town) as running:
        running.run(12)
    assert model.of_kind("night") and LOVE not in "".join(minds(town).values())
    assert LOVE not in cli("ask", "lola", "How are you?", "--town", town).out and model.of_kind("interview")


@pytest.mark.parametrize(("field", "is_kept"), [("diary", True), ("note", False), ("named", False)])
def test_at_bedtime_the_screen_reads_what_is_written_of_a_child_and_not_an_adults_love(tmp_path, model, field, is_kept):
    town = hamlet(tmp_path / "town", {"paco": {}, "lola": {"age": 15}}, f'starts_at = "21:00"\n{QUIET}')
    choose = preferring("Paco: ask Lola for help")

    def answer(call):
        if call.kind == "night" and call.resident == "Paco":
            (note,) = (name for name in call.schema["properties"] if "lola" in name.casefold())
            return valid(call, **{note if field == "note" else "diary": "Lola! " * (field == "named") + LOVE})
        return screening(call) if call.kind == "screen" else choose(call)

    model.answer = answer
    live(town, ticks=12)
    assert (LOVE in "".join(minds(town).values())) == is_kept
