"""Guided mode: whole moves, words that carry them, and prompts that give nothing away."""

import json
from contextlib import nullcontext

import pytest

from benchmarks import situations
from engine.mind.replies.answers import Invalid
from engine.mind.replies.forms import ChoiceForm
from engine.mind.replies.line_content import LineContent
from engine.state.circumstances import EmptyRoom
from engine.state.records import Reply
from engine.turns.guided_line import GuidedLineForm, LinePrompt
from mohalla import Town
from tests.hamlet import PLACES, hamlet, preferring
from tests.model_server import valid
from tests.support import events, live, minds, world

DEBT = '[opening]\ndebts = [{ by = "asha", to = "bela", coins = 300, due = "Day 1, 21:00" }]\n'


def repaying(tmp_path, model, *lines, bela=None, settings=""):
    town = hamlet(tmp_path / "town", {"asha": {"coins": 5000}, "bela": bela or {}}, settings + DEBT)
    script = iter(lines)

    def answer(call):
        if "first" in call.schema["properties"]:
            first = next((label for label in call.labels("first") if "pay Bela back" in label), "nothing more")
            why = "I hate owing." if call.resident == "Asha" else "No reason."
            return valid(call, first=first, why_first=why, second="nothing more", third="nothing more")
        return valid(call, words=next(script, "So be it.")) if call.kind == "speak" else valid(call)

    model.answer = answer
    live(town, ticks=1)
    return events(town, "said")[0]


def test_a_scene_opens_on_its_purpose_and_the_other_is_given_every_answer(tmp_path, model):
    said = repaying(tmp_path, model, "Your 300, with thanks.")
    opening, answer, *_ = model.of_kind("speak", "advice")
    assert opening.menu == ["pay Bela back the ₹300 at once"]
    assert (said.get("words"), said.get("move")) == ("Your 300, with thanks.", "repay")
    assert (
        "Asha paid me back a debt of ₹300: “Your 300, with thanks.”" in answer.user
        and "hate owing" not in answer.prompt
    )
    assert sum("the ₹300" in label for label in answer.menu) == 2


def test_an_answer_is_chosen_as_advice_and_then_put_into_words_with_the_menu_out_of_sight(tmp_path, model):
    repaying(tmp_path, model, "Your 300, with thanks.")
    opening, choosing, wording, *_ = model.of_kind("speak", "advice")
    fields = [list(call.schema["properties"]) for call in (opening, choosing, wording)]
    assert fields == [["Asha_says_to_Bela"], ["choice"], ["Bela_says_to_Asha"]]
    assert choosing.schema["properties"]["choice"]["enum"] == [f"Bela should {label}" for label in choosing.menu]
    assert [label for label in choosing.menu if label in wording.user] == wording.menu
    assert "of what you have" not in choosing.user, "it is not Bela who would pay"
    answer = events(tmp_path / "town", "said")[1]
    assert answer.get("by") == "model" and "should" not in answer.text


def test_a_choice_whose_words_never_come_is_not_passed_off_as_the_models(tmp_path, model):
    repaying(tmp_path, model, "Your 300, with thanks.", "", "")
    assert [line.get("by") for line in events(tmp_path / "town", "said")[:2]] == ["model", "instinct"]


@pytest.mark.parametrize(("opening", "is_reminded"), [("Your 300.", True), ("Matey! Your 300, matey.", False)])
def test_a_line_is_asked_for_in_the_souls_manner_and_a_catchphrase_rests(tmp_path, model, opening, is_reminded):
    repaying(tmp_path, model, opening, bela={"speaks": ["You talk like a sailor.", 'You call people "matey".']})
    manner = model.of_kind("speak")[1].user.partition("Your manner: ")[2]
    assert manner.startswith("You talk like a sailor.") and ("matey" in manner) == is_reminded


@pytest.mark.parametrize(
    ("catchphrase", "heard", "written", "kept"),
    [
        ("matey", "Matey! Your 300, matey.", "Matey, thanks, matey. All square.", "Thanks. All square."),
        ("matey", "Your 300, matey.", "Thanks, matey. All square, matey.", "Thanks, matey. All square."),
        ("no wind", "No wind! No wind, and 300.", "Thanks. A debt is no wind. Good day.", "Thanks."),
        ("no wind", "No wind! No wind, and 300.", "A debt is no wind at all.", "A debt is no wind at all."),
        ("mon vieux!", "Mon vieux! 300, mon vieux.", "Merci, mon vieux !", "Merci !"),
        ("ji", "Jim is in Fiji. Your 300.", "Thanks, ji. Sit down, ji.", "Thanks, ji. Sit down, ji."),
        ("老兄", "老兄，300。拿着，老兄。", "谢谢，老兄。我们两清了。", "谢谢。我们两清了。"),
    ],
)
def test_a_catchphrase_that_has_been_heard_twice_today_is_taken_out(tmp_path, model, catchphrase, heard, written, kept):
    language = 'language = "chinese"\n' * (not heard.isascii())
    repaying(tmp_path, model, heard, written, bela={"speaks": [f'You say "{catchphrase}".']}, settings=language)
    assert [line.get("words") for line in events(tmp_path / "town", "said")[:2]] == [heard, kept]


def test_a_talk_with_only_a_goodbye_left_ends_with_no_call(tmp_path, model):
    asha = {"ambitions": [{"kind": "get_work", "place": "cafe"}]}
    places = [PLACES[0], PLACES[1] | {"owner": "bela", "wage": 10}]
    model.answer = preferring("for a job", "give Asha a job")
    live(town := hamlet(tmp_path / "town", {"asha": asha, "bela": {"coins": 9000}}, places=places), ticks=8)
    assert events(town, "said")[-1].get("move") == "ask_for_work.hire" and not world(town).conversations
    assert not [label for call in model.calls for label in call.menu if "goodbye" in label]


def test_a_plain_goodbye_that_is_chosen_ends_the_talk_with_no_words(tmp_path, model):
    asha = {"coins": 5000, "ambitions": [{"kind": "win_over", "other": "bela"}], "traits": {"generous": 1}}
    model.answer = preferring("say goodbye", "pay Bela back", "compliment on", "with thanks")
    live(town := hamlet(tmp_path / "town", {"asha": asha, "bela": {}}, DEBT), ticks=1)
    assert "say goodbye to Bela" in model.calls[-1].menu and model.calls[-1].kind == "advice"
    assert [it.actor for it in events(town, "said")] == ["asha", "bela"] and events(town, "scene_ended")


@pytest.mark.parametrize(
    ("rest", "kept"),
    [
        ("You know what?", " You know what?"),
        (f"You know what? I {'x' * 160}.", ""),
        ("Take it. You know what? I am glad.", " Take it."),
    ],
)
def test_a_line_that_is_cut_short_does_not_end_on_a_lead_to_what_was_cut(tmp_path, model, rest, kept):
    opening = "Here is the 300 that I have owed you for so long, and I am glad to be rid of it at last."
    assert repaying(tmp_path, model, f"{opening} {rest}").get("words") == opening + kept


@pytest.mark.parametrize(("written", "taken_up"), [("To learn the cello", ["Learn the cello."]), ("Sleep", [])])
def test_a_small_model_follows_a_want_that_is_over_with_a_new_one(tmp_path, model, written, taken_up):
    asha = {"coins": 5000, "ambitions": [{"kind": "repay", "other": "bela"}]}
    town, by_day = hamlet(tmp_path / "town", {"asha": asha, "bela": {}}, DEBT), preferring("pay Bela back")
    model.answer = lambda call: valid(call, next_month_I_want_to=written) if call.kind == "night" else by_day(call)
    live(town, days=1)
    assert [it.get("want") for it in events(town, "ambition_began") if it.get("kind") == "own"] == taken_up


@pytest.mark.parametrize(
    ("feeling", "kept"),
    [("wary but fond", ["Wary but fond."]), ("感謝", ["感謝。"]), ("I paid her 40 for the hens.", []), ("none", [])],
)
def test_a_small_models_note_takes_its_facts_from_the_record(tmp_path, model, feeling, kept):
    repaying(tmp_path, model, "Your 300, with thanks.")
    by_day = preferring()
    model.answer = lambda call: valid(call, feeling_for_Asha=feeling) if call.kind == "night" else by_day(call)
    live(tmp_path / "town", days=1)
    memory = minds(tmp_path / "town")["agents/bela/memory.md"]
    notes = [line.removeprefix("- Asha: ") for line in memory.splitlines() if line.startswith("- Asha: ")]
    assert notes == ["Day 1: Asha repaid me ₹300 in time.", *(f"How I feel: {it}" for it in kept)]


def test_what_the_soul_says_of_the_other_is_repeated_beside_a_choice(tmp_path, model):
    bela = "You keep bees. Asha once saved your hives.\n\n## Secrets\n- Bela reads Asha's post.\n"
    town = hamlet(tmp_path / "town", {"asha": {"coins": 5000}, "bela": bela}, DEBT)
    model.answer = preferring("pay Bela back")
    live(town, ticks=1)
    answer = next(call for call in model.of_kind("advice") if call.resident == "Bela")
    assert "You know this: Asha once saved your hives.\nYou can:" in answer.user
    wording = next(call for call in model.of_kind("speak") if call.resident == "Bela")
    assert "hives" not in wording.user and answer.user.startswith(wording.user.partition("Write your next line")[0])


def test_a_speaker_is_told_who_the_listener_is_and_is_not_shown_their_own_thoughts(tmp_path, model):
    repaying(tmp_path, model, "Your 300, with thanks.", bela={"age": 60, "pronouns": "she", "children": "Asha"})
    opening, answer, *_ = model.of_kind("speak")
    assert "Bela is your mother." in opening.user and "Asha is your child." in answer.user
    assert "hate owing" not in opening.prompt


@pytest.mark.parametrize(
    ("words", "is_usable"),
    [("You look as if you might enjoy a glass of wine.", False), ("Why does the census list so many people?", True)],
)
def test_a_line_may_open_as_an_earlier_one_did_only_if_that_is_to_its_purpose(words, is_usable):
    form = GuidedLineForm(["ask Asha about the census"], "words", f"Dev: “{words}”", offered=[(0, LineContent())])
    with nullcontext() if is_usable else pytest.raises(Invalid, match="earlier in the day"):
        assert form.read(Reply(text=json.dumps({"words": words}), backend="", model="")).words == words


@pytest.mark.parametrize(
    ("want", "shown"),
    [
        ("Win the vote for mayor.", "I want to win the vote for mayor"),
        ("I'll win the vote.", "I'll win the vote"),
    ],
)
def test_a_want_is_put_into_words_as_the_speakers_own_and_not_as_an_order(want, shown):
    prompt = LinePrompt("", "Asha", "Bela", (), (), wants=[want])
    assert f"this wish: ‘{shown}’" in prompt.text([f"tell Bela of this wish: ‘{want[:-1]}’"], with_words=True)


def test_a_reply_is_not_cut_down_to_a_greeting(tmp_path, model):
    opening = "Look here. I could not sleep for owing you the 300."
    repaying(tmp_path, model, opening, opening, "That is a weight off my mind.")
    assert events(tmp_path / "town", "said")[1].get("words") == "That is a weight off my mind."
    _, first, second, *_ = (call.body["options"]["temperature"] for call in model.of_kind("speak"))
    assert first < second, "at the same temperature, a small model writes the same again"


def test_naming_what_was_proposed_is_not_taken_for_an_echo():
    form = ChoiceForm(
        ["agree to meet Asha at the Old Mill, tomorrow at 19:00"],
        "words",
        just_heard="I was thinking we could meet tomorrow at the Old Mill. It is a quiet place.",
    )
    words = "How kind. Let's meet tomorrow at the Old Mill."
    reply = Reply(
        text=json.dumps({"choice": form.labels[0], "words": f"{words} It is a quiet place."}), backend="", model=""
    )
    assert form.read(reply).words == words


def test_words_that_leave_out_the_matter_are_asked_for_once_more(tmp_path, model):
    said = repaying(tmp_path, model, "I have something for you.", "Here is your 300.")
    assert "must name this outright: ₹300." in model.of_kind("speak")[1].user
    assert (said.get("words"), said.get("by")) == ("Here is your 300.", "model")


def test_a_wrong_sum_is_asked_for_again_and_one_left_out_is_subtitled(tmp_path, model):
    said = repaying(tmp_path, model, "Here is your ₹500.", "I have something for you.", "Guess what I have.")
    assert "wrong sum: it is ₹300" in model.of_kind("speak")[1].user
    assert (said.get("words"), said.get("by")) == ("I have something for you. (₹300)", "model")


@pytest.mark.parametrize(
    ("words", "missing"),
    [
        ("I am selling the shop, Bela. Chand offered 1,200.", []),
        ("I have got something big.", ["Chand Lal", "₹1200", "Asha has agreed to sell the shop"]),
    ],
)
def test_words_carry_a_secret_in_any_form_of_its_words(words, missing):
    particulars = LineContent("₹1200", "Asha has agreed to sell the shop", ("Chand Lal",), frozenset({"asha", "bela"}))
    assert particulars.missing_from(words) == missing


@pytest.mark.parametrize("llm", ["ollama", "offline"])
def test_a_newcomers_soul_is_the_models_if_there_is_one_and_its_prompt_holds_no_secret(tmp_path, model, llm):
    town = hamlet(tmp_path / "town", {"asha": "Asha.\n\n## Secrets\n- Asha poisoned the well.\n"})
    written = {"life": "You ran a ferry.\n## Secrets", "voice": "You talk softly.", "secret": "I sank the ferry."}
    model.answer = lambda call: valid(call, **written)
    with Town(town, llm=llm) as running:
        with (now := running.engine.world).lock:
            now.empty_rooms.append(EmptyRoom(home="house", job=None, cause=1, due=1))
        running.run(2)
        (soul,) = [soul for who, soul in running.engine.town.souls.items() if who != "asha"]
        assert soul.id in running.engine.world.residents and not running.engine.world.empty_rooms
    assert ("You talk softly." in soul.prose) == ("sank the ferry" in " ".join(soul.secrets)) == (llm == "ollama")
    assert len(soul.secrets) == 1
    assert not any("poisoned" in call.prompt for call in model.calls if "life" in call.schema["properties"])


def test_every_dilemma_of_the_benchmark_fits_its_menu_and_no_prompt_holds_an_example(model):
    figures = list(situations.run())
    assert len(model.of_kind("advice")) == 128 and any(line.startswith("held-out, of 44:") for line in figures)
    for call in model.calls:
        assert "{" not in call.prompt and "It is time to" not in call.prompt
        assert sorted(call.menu) == sorted(set(call.menu)) and "anyOf" not in json.dumps(call.schema)


@pytest.mark.parametrize(("proud", "may_apologise"), [(0, True), (1, False)])
def test_a_small_model_is_not_offered_an_apology_that_is_far_out_of_character(tmp_path, model, proud, may_apologise):
    grudge = 'opening.grudges = [{ by = "asha", to = "bela", over = "the fence" }]'
    town = hamlet(
        tmp_path / "town",
        {"asha": {}, "bela": {"traits": {"proud": proud, "irritable": proud}}},
        grudge,
    )
    model.answer = preferring("Asha: complain", "Bela: apologise")
    live(town, ticks=3)
    assert any(line.get("move") == "complain" for line in events(town, "said"))
    offered = [label for call in model.of_kind("advice", "speak") if call.resident == "Bela" for label in call.menu]
    assert any(label.startswith("apologise") for label in offered) == may_apologise, offered


def test_a_question_asked_before_keeps_its_subject_and_a_line_ends_at_an_echo():
    asked, stale = "So how did the old boat sink?", "The sea has its tides, and they always turn."
    form = ChoiceForm(["ask Asha about it"], "words", already_said=f"{asked} {stale}")
    words = f"{asked} It was a calm night. {stale} And you know what?"
    reply = Reply(text=json.dumps({"choice": form.labels[0], "words": words}), backend="", model="")
    assert form.read(reply).words == f"{asked} It was a calm night."
