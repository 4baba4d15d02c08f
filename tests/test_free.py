"""Free mode: what is said counts, a deed goes to the referee, and a reply that overreaches changes nothing."""

import re

import pytest

from engine.store.history.director_store import DirectorStore
from mohalla import History
from tests.hamlet import hamlet
from tests.model_server import Answer
from tests.playing import deed, faults, planned, scripted
from tests.support import cli, events, live, minds, world

SECRET = "Asha forged the harbour master's signature on the deeds."
HIDDEN = "Bela buried stolen silver under the orchard wall."
ASHA_KNOWS = 'opening.knows = [{ by = "asha", about = ["bela"] }]'


def soul(name, secret, front=""):
    front = front if "age:" in front else f"age: 30\n{front}"
    return f"---\ncoins: 1000\n{front}\n---\nYou are {name}.\n\n## Secrets\n- {secret}\n"


@pytest.fixture
def play(tmp_path, model):
    """Asha plans a word with Bela. The `lines` are spoken in turn, and then somebody says goodbye."""

    def run(*lines, verdict=None, settings="", bela="", plan=None, ticks=1):
        souls = {"asha": soul("Asha", SECRET), "bela": soul("Bela", HIDDEN, bela)}
        town, script = hamlet(tmp_path / "town", souls, settings), list(lines)
        mine = plan or {"first": "have a word with Bela", "why_first": "To settle the matter of the fence."}
        model.answer = scripted({"Asha": mine}, script, verdict)
        live(town, ticks=ticks, llm="openai")
        assert not script
        return town

    return run


def purses(town):
    return [state.coins for _, state in sorted(world(town).residents.items())]


def test_coins_that_are_handed_over_move(play, model):
    town = play({"words": "Take it, and no arguing.", "pays": 200})
    assert purses(town) == [800, 1200]
    first, second, *_ = model.of_kind("speak")
    assert "because: To settle the matter of the fence." in first.user
    assert "Asha gave me ₹200." in second.user and "fence" not in second.user


@pytest.mark.parametrize(("wage", "after"), [(11.5, [990.25, 1009.75]), (11, [991, 1009])])
def test_pence_change_hands_only_in_a_town_that_has_them(play, wage, after):
    assert purses(play({"words": "Here you are.", "pays": 9.75}, settings=f"[money]\nusual_wage = {wage}")) == after


def test_coins_go_to_a_debt_first_and_promising_what_is_owed_does_not_double_it(play, model):
    debt = '[opening]\ndebts = [{ by = "asha", to = "bela", coins = 500, due = "Day 5, 18:00" }]'
    town = play({"words": "Some now, the rest soon.", "pays": 200, "promises": 300}, settings=debt)
    assert [promise.coins for promise in world(town).promises.values()] == [300]
    assert "Asha paid me ₹200 towards the debt." in model.of_kind("speak")[1].user


def test_a_promise_made_in_passing_binds(play):
    town = play({"words": "I shall pay for the fence on Wednesday.", "promises": 350, "day": "Wednesday"})
    (promise,) = (now := world(town)).promises.values()
    assert (promise.by, promise.to, promise.coins, now.clock.at(promise.due).weekday) == (
        "asha",
        "bela",
        350,
        "Wednesday",
    )


def test_any_sum_can_be_asked_for_and_the_other_answers_in_their_own_turn(play):
    town = play(
        {"words": "Lend me 700?", "choice": "for a loan", "sum": 700},
        {"words": "Whatever for?"},
        {"words": "The roof."},
        {"words": "I can spare 300, no more.", "choice": "^lend", "sum": 300, "pays": 300},
    )
    assert purses(town) == [1300, 700]
    assert [(promise.by, promise.coins) for promise in world(town).promises.values()] == [("asha", 300)]


def test_any_place_and_time_can_be_proposed(play):
    invitation = {"words": "Soup?", "choice": "to meet at", "place": "The Cafe", "day": "Thursday", "hour": "17:30"}
    now = world(play(invitation, {"words": "Gladly.", "choice": "agree to meet"}))
    assert [(it.place, str(now.clock.at(it.due))) for it in now.promises.values()] == [("cafe", "Day 4, 17:30")]


def test_a_confession_is_booked_as_a_confession(play):
    town = play({"words": "It was me.", "tells": "1"}, {"words": "I will tell nobody.", "choice": "the secret is safe"})
    (scene,) = events(town, "scene_ended")
    assert scene.get("move") == "confess.stand_by" and "forged" in scene.get("subject")
    assert any("forged" in belief.claim for belief in world(town).residents["bela"].beliefs.values())


def test_a_deed_is_refereed_shown_by_why_and_replayed(play, model):
    ruled = {"account": "Asha bought Bela a bunch of marigolds.", "whom": "Bela"}
    ruled["effects"] = "pay(actor, outside, 40, 'marigolds'); shift(other, actor, 'the marigolds', 0.1)"
    town = play(deed("I buy Bela some marigolds"), verdict=ruled)
    assert purses(town) == [960, 1000] and world(town).residents["bela"].tie("asha").warmth == 0.1
    (referee,) = model.of_kind("referee")
    assert not any(private in referee.prompt for private in ("forged", "silver", "fence"))
    shown = cli("why", events(town, "deed_done")[0].id, "--town", town).out
    assert re.search(r"Proposal\n  I buy Bela.*Verdict: it happened\n  Asha bought.*Effects\n.*paid ₹40", shown, re.S)
    assert referee.user.splitlines()[-2] in shown
    assert "bought Bela a bunch" in minds(town)["agents/bela/diary.md"]
    assert "Identical" in cli("replay", "--town", town).out


def test_a_plan_may_hold_a_deed(play):
    plan = planned("I feed the pigeons")
    town = play(plan=plan, verdict={"account": "Asha fed the pigeons."})
    assert [event.text for event in events(town, "deed_done")] == ["Asha fed the pigeons."]


@pytest.mark.parametrize(
    ("verdict", "reason"),
    [
        ({"verdict": "fails", "account": "There is no piano here."}, "no piano"),
        ({"account": "Asha bought a piano.", "effects": "cheer(actor, 9); pay(actor, outside, 5000)"}, "has not got"),
        (
            {"account": "Asha paid twice.", "effects": "pay(actor, outside, 600); give(actor, other, 600)"},
            "has not got",
        ),
        ({"account": "Asha struck it rich.", "effects": "pay(outside, actor, 5000)"}, "nobody would pay"),
        (
            {"account": "Asha took the cafe.", "effects": "transfer('cafe', outside, actor)"},
            "not to be had for nothing",
        ),
        ({"account": "Asha paid 2.50.", "effects": "give(actor, other, 2.50)"}, "no small change"),
        ({"account": "Asha resigned.", "effects": "leave_job(actor)"}, "Asha has no job"),
        ({"account": "Asha said so.", "effects": "make_fact(other, 'Bela is a thief')"}, "did not make it true"),
        ({"account": "Asha opened up.", "effects": "open_business(actor)"}, ""),
        ({"account": "Bela handed over her savings."}, ""),
        (Answer(status=400), ""),
    ],
)
def test_a_verdict_is_a_reason_or_bounded_effects_and_never_more(play, verdict, reason):
    town = play(deed("I see to the piano"), verdict=verdict)
    (failed,) = events(town, "deed_failed")
    assert reason in failed.get("verdict") if reason else failed.text.endswith("It came to nothing.")
    assert failed.witnesses == ["asha"] and not re.search("referee|verdict|effect", "".join(minds(town).values()))
    assert purses(town) == [1000, 1000] and not events(town, "deed_done", "mood_shifted")


def test_an_account_that_gives_a_secret_away_is_kept_from_those_who_lack_it(play, model):
    told = {"account": "Asha hid the deeds with the harbour master's forged signature.", "in_public": True}
    town = play(plan=planned("I hide the forged deeds") | {"tells": "1"}, verdict=told)
    assert events(town, "deed_done")[0].witnesses == ["asha"]
    assert not any("forged" in call.prompt for call in model.calls if call.resident == "Bela")


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ({"words": "Here is 50000.", "pays": 50000}, "you have only 1000"),
        ({"words": "Here is 1.500 euros."}, "named 1500"),
        ({"words": "Here is 1.500 euros.", "pays": 1}, "named 1500"),
        ({"words": "Here is 1.500 €.", "pays": "1.500"}, "you have only 1000"),
        ({"words": "Lend me something.", "choice": "for a loan"}, '"sum" was empty'),
        ({"words": "Mine now.", "pays": -300}, "was not a sum"),
    ],
)
def test_a_reply_that_overreaches_changes_nothing(play, model, line, fault):
    town = play(line, {"words": "Never mind."})
    assert fault in faults(town)[0] and "silver" not in faults(town)[0]
    assert events(town, "said")[0].get("words") == "Never mind."
    assert purses(town) == [1000, 1000] and not model.of_kind("referee")


def test_the_referee_stops_a_romantic_deed_towards_a_child(play):
    town = play(deed("I serenade her"), verdict={"romantic": True, "account": "Asha sang."}, bela="age: 15")
    assert "two adults" in events(town, "deed_failed")[0].get("verdict")


def test_an_apology_that_is_meant_as_the_last_word_can_still_be_accepted(play):
    town = play(
        {"words": "You broke my fence.", "choice": "^complain angrily", "about": "the fence"},
        {"words": "I did, and I am sorry.", "choice": "^apologise to Asha over the fence", "parting": True},
        {"words": "Then we shall say no more.", "choice": "^forgive"},
    )
    assert not world(town).residents["asha"].tie("bela").grudge


def test_a_hosted_model_writes_only_the_fields_that_apply(play, model):
    town = play(
        {"words": "Take it.", "pays": 200, "person": "Asha"}, deed("I wave"), verdict={"account": "Bela waved."}
    )
    assert purses(town) == [800, 1200] and events(town, "deed_done") and not faults(town)
    line = model.of_kind("speak")[0]
    assert list(line.schema["properties"]) == ["words", "choice"] and '"words": text, up to 300 ' in line.note
    assert all(f'"{name}"' in line.system for name in line.optional) and '"person": Asha, Bela.' in line.system
    assert all(call.body["response_format"] == {"type": "json_object"} for call in model.of_kind("speak", "referee"))


def test_a_second_try_is_held_to_one_flat_object_with_all_fields_required(play, model):
    town = play({"words": "Take it.", "pays": 200, "person": "Nobody"}, {"words": "Take it.", "pays": 200})
    again = model.of_kind("speak")[1]
    fields = again.held_to["properties"]
    assert again.held_to["required"] == list(fields) and again.labels("person") == ["none", "Bela", "Asha"]
    assert {field["type"] for field in fields.values()} <= {"string", "integer", "boolean"}
    assert purses(town) == [800, 1200]


@pytest.mark.parametrize(("asked", "granted"), [("Saturday", "none"), ("tomorrow", "Saturday")])
def test_a_loan_falls_due_on_the_day_that_was_named_last(play, asked, granted):
    town = play(
        {"words": "Lend me 700?", "choice": "for a loan", "sum": 700, "day": asked},
        {"words": "Very well.", "choice": "^lend", "day": granted},
    )
    (loan,) = (now := world(town)).promises.values()
    assert now.clock.at(loan.due).weekday == "Saturday"


def test_either_side_may_leave_a_move_open(play):
    town = play(
        {"words": "Lend me 700?", "choice": "for a loan", "sum": 700},
        {"words": "Ask me on Friday.", "choice": "leave it open"},
    )
    assert purses(town) == [1000, 1000] and not world(town).residents["asha"].tie("bela").grudge
    assert events(town, "said")[-1].text.startswith("Bela left it open with Asha")


def test_a_move_may_be_met_with_another(play):
    town = play(
        {"words": "Come and eat tonight.", "choice": "round for a meal", "day": "today", "hour": "20:00"},
        {"words": "No, you come to me, tomorrow.", "choice": "round for a meal", "day": "tomorrow", "hour": "13:00"},
        {"words": "Gladly.", "choice": "^accept"},
    )
    (plan,) = (now := world(town)).promises.values()
    assert (plan.by, plan.to, str(now.clock.at(plan.due))) == ("asha", "bela", "Day 2, 13:00")


def test_those_who_meet_at_home_eat_there(play):
    town = play(
        {"words": "Come and eat.", "choice": "round for a meal", "day": "today", "hour": "11:00"},
        {"words": "Gladly.", "choice": "^accept"},
        ticks=20,
    )
    assert {it.actor for it in events(town, "ate") if "a meal with" in it.text} == {"asha", "bela"}


def test_a_belonging_is_sold_to_a_neighbour_at_any_price_or_to_a_dealer_at_his(play):
    town = play(
        {"words": "Hello."},
        {"words": "Buy my watch?", "choice": "sell Asha your watch", "sum": 123},
        {"words": "Done.", "choice": "^accept|^agree|^buy|^take"},
        {"words": "And now the rest.", "choice": "something else", "deed": "I pawn my guitar."},
        verdict={"account": "Bela pawned her guitar.", "effects": "sell(actor, 'guitar')"},
        bela="owns: [watch, guitar]",
        settings="[goods]\nwatch = 200\nguitar = 500",
    )
    assert purses(town) == [877, 1523]
    assert [set(state.goods) - {"groceries"} for state in world(town).residents.values()] == [{"watch"}, set()]


@pytest.mark.parametrize("effects", ["go_to(actor, 'cafe')", "give(actor, other, 10)"])
def test_coins_that_are_handed_over_beside_a_deed_move_once(play, effects):
    town = play(deed("I see to it") | {"pays": 10}, verdict={"account": "Asha saw to it.", "effects": effects})
    assert purses(town) == [990, 1010] and events(town, "deed_done")


def test_part_of_a_debt_can_be_promised_sooner(play):
    debt = '[opening]\ndebts = [{ by = "asha", to = "bela", coins = 500, due = "Day 5, 18:00" }]'
    now = world(play({"words": "Some of it tomorrow.", "promises": 200, "day": "tomorrow"}, settings=debt))
    assert {(it.coins, now.clock.at(it.due).day) for it in now.promises.values()} == {(200, 2), (300, 5)}


def test_nothing_is_booked_from_the_words_alone(play):
    town = play({"words": "Here is 200."})
    assert purses(town) == [1000, 1000] and not faults(town)


def test_a_threat_need_not_be_for_money(play):
    threat = {"words": "I know about the wall. Keep quiet about me.", "choice": "^threaten", "about": "keep quiet"}
    town = play(
        threat,
        {"words": "Very well.", "choice": "^give in"},
        settings='opening.knows = [{ by = "asha", about = ["bela"] }]',
    )
    assert [event.get("move") for event in events(town, "said")][:2] == ["threaten", "threaten.give_in"]
    assert purses(town) == [1000, 1000] and "₹" not in "".join(event.text for event in events(town, "said"))


def test_a_long_line_keeps_its_point(play):
    words = "Oh. Well... I see. Has there been any... news? Come to tea."
    assert events(play({"words": words}), "said")[0].get("words") == words


def test_a_line_may_end_the_talk_so_that_nobody_is_asked_for_a_goodbye(play, model):
    town = play({"words": "The fence can wait."}, {"words": "Then good day to you.", "parting": True})
    assert len(events(town, "said")) == len(model.of_kind("speak")) == 2


def test_a_talk_is_shown_in_order_though_only_its_end_changes_anything(play):
    lines = (
        {"words": "A fine morning."},
        {"words": "It was me.", "tells": "1"},
        {"words": "Hush.", "choice": "stand by"},
    )
    town = play(*lines, bela="ambitions: [{kind: save_up, coins: 9000}]")
    with History(town) as history:
        shown = [event for shot in DirectorStore(history.archive).direction(1).shots for event in shot.events or ()]
    said = [line.id for line in events(town, "said")]
    assert [event for event in shown if event in said] == said


def test_the_paper_calls_a_lie_a_lie(play):
    lie = {"words": "Nonsense, I never did.", "choice": "^lie to"}
    town = play({"words": "Is it true?", "choice": "if it is true"}, lie, settings=ASHA_KNOWS)
    with History(town) as history:
        [life] = [it.text for it in history.story("bela").scenes()]
    assert "denied the story" in life and life.endswith("That was a lie.")


def test_a_debt_is_put_off_to_the_day_that_the_lender_names(play):
    debt = '[opening]\ndebts = [{ by = "asha", to = "bela", coins = 5000, due = "Day 1, 18:00" }]'
    granted = {"words": "Saturday, then.", "choice": "three more days", "day": "Saturday"}
    now = world(play({"words": "I need time.", "choice": "more time"}, granted, settings=debt))
    assert [now.clock.at(it.due).weekday for it in now.promises.values()] == ["Saturday"]


def test_a_line_with_a_subtitle_is_in_the_next_prompt_only_as_it_was_said(play, model):
    line = {"words": "Hace muy buen tiempo.", "subtitle": "It is a fine day."}
    play(line, settings='language = "spanish"', plan={"first": "have a word with Bela", "why_first": "Por la valla."})
    heard = model.of_kind("speak")[1].user
    assert "“Hace muy buen tiempo.”" in heard and "fine day" not in heard


def test_a_request_that_a_confession_pushed_aside_can_be_put_again(play):
    town = play(
        {"words": "Could you lend me 200?", "choice": "for a loan of <sum>", "sum": 200},
        {"words": "First hear this. I buried the silver.", "choice": "^confess"},
        {"words": "It is safe with me.", "choice": "secret is safe"},
        {"words": "Thank you for that."},
        {"words": "And the 200?", "choice": "for a loan of <sum>", "sum": 200},
        {"words": "Here.", "choice": "^lend"},
        settings="talk.max_depth = 10",
    )
    assert purses(town) == [1200, 800]
