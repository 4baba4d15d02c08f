"""Moves and ambitions that ship, each in a scripted situation."""

import pytest

from engine.rules.lives import ambitions, time_passing
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.scope import Scope
from engine.rules.society import debts
from engine.rules.view import View
from tests.hamlet import CAFE, HOUSE, hamlet
from tests.rehearsal import Rehearsal, best, idle

SHOP = {"id": "shop", "name": "Bela Stores", "kind": "shop", "owner": "bela", "price": 4000, "posts": 1, "wage": 70}
PLACES = [
    HOUSE | {"connections": ["cafe", "shop"]},
    CAFE | {"connections": []},
    SHOP | {"color": "#7fc4b8", "tiles": [[17, 1], [22, 5]], "connections": [], "sells": ["groceries"]},
]
QUIET = "tick_minutes = 60\n[money]\ndaily_bills = 0\n[talk]\nlines_a_day = 0\n"
CHAIR = '[[offices]]\nid = "chair"\ntitle = "chair of the hall"\nholder = "bela"\n'
SECRET = "Bela keeps to herself.\n\n## Secrets\n- Bela lost the hall's money at cards.\n"


@pytest.fixture
def staged(tmp_path):
    def stage(settings="", places=PLACES, **souls):
        souls = {"asha": {}, "bela": {"job": "shop"}, "chand": {}, "dev": {}} | souls
        return Rehearsal(hamlet(tmp_path / "town", souls, QUIET + settings, places))

    return stage


def wanting(kind, **terms):
    return {"ambitions": [{"kind": kind, **terms}]}


def fact_about(town, resident):
    return next(fact for fact in town.world.facts.values() if fact.about == resident and fact.fades is None)


def test_there_are_over_forty_moves_and_each_has_words_for_every_step(staged):
    moves = repertoire_of(staged().tick.town).moves.values()
    for move in moves:
        spoken = [move.step, *([] if move.alone else move.answers.values())]
        assert all(step.table.lines for step in spoken), move.name
    assert sum(any(step.effects for step in (move.step, *move.answers.values())) for move in moves) >= 60


@pytest.mark.parametrize(("answer", "job"), [("hire", "shop"), ("decline", None)])
def test_a_job_is_the_owners_to_give_and_ends_the_ambition(staged, answer, job):
    town = staged(asha=wanting("get_work"))
    town.skip(3)
    town.scene("asha", "bela", "ask_for_work", answer)
    ambitions.review(town.tick)
    assert town["asha"].job == job
    assert town.changes() == ["Asha started work at Bela Stores, for ₹70 an hour."] * bool(job)
    assert town.endings() == [("asha", "get_work", "achieved")] * bool(job)
    (scene,) = town.events("scene_ended")
    assert scene.subject == "Asha asked Bela for a job at Bela Stores."
    assert town.tick.in_own_words("asha", scene).startswith("I asked Bela for a job at Bela Stores. Bela ")


def test_whoever_has_won_a_yes_does_not_go_on_asking_for_it(staged):
    town = staged(asha=wanting("get_agreement", other="bela", terms="a bench", days=4))
    town.skip(3)
    assert {"persuade", "bribe"} <= town.openings("asha", "bela").keys()
    town.scene("asha", "bela", "persuade", "agree")
    assert "bribe" not in town.openings("asha", "bela")


def test_wages_pass_from_the_owner_and_what_cannot_be_paid_is_owed(staged):
    losing = [*PLACES[:2], PLACES[2] | {"earns": 0}]
    working = '[routines.shift]\nday = { "07:00" = "work", "18:00" = "home", "22:00" = "sleep" }\n'
    town = staged(working, losing, asha={"job": "shop", "wage": 200}, bela={"coins": 600, "routine": "idle"})
    town.run(11, idle)
    paid = sum(event.coins for event in town.events("paid") if (event.payer, event.payee) == ("bela", "asha"))
    owed = debts.owed(town.world, "bela", "asha")
    assert paid > 0 and owed > 0 and (paid + owed) % 100 == 0
    town.impose("pay(outside, bela, 5000)")
    town.scene("asha", "bela", "demand_wages", "pay")
    assert debts.owed(town.world, "bela", "asha") == 0


def test_an_owner_eats_free_and_neighbours_pay_the_owner(staged):
    places = [
        PLACES[0],
        CAFE | {"connections": [], "owner": "bela", "meal": {"price": 50, "dishes": ["soup"]}},
        PLACES[2] | {"sells": []},
    ]
    town = staged(places=places)
    town.run(14, idle)
    assert "bela" in {event.actor for event in town.events("ate")}
    meals = {(event.payer, event.payee) for event in town.events("paid") if event.reason == "soup"}
    assert meals and all(payer != "bela" and payee == "bela" for payer, payee in meals)


def test_a_sale_moves_the_money_the_sign_and_both_jobs_and_the_rival_loses(staged):
    buyer = wanting("buy_business", place="shop")
    town = staged(asha=buyer | {"coins": 9000}, chand=buyer)
    town.skip(5)
    town.scene("asha", "bela", "offer_for_business", "sell")
    ambitions.review(town.tick)
    assert (town["asha"].coins, town["bela"].coins) == (5000, 5500)
    assert (town["asha"].job, town["bela"].job, town.world.places["shop"].sign) == ("shop", None, "Asha's Stores")
    assert town.changes() == ["Asha took over Bela Stores from Bela."]
    assert town.endings() == [("asha", "buy_business", "achieved"), ("chand", "buy_business", "failed")]


def test_a_closed_place_takes_its_jobs_and_its_custom_with_it_until_it_reopens(staged):
    town = staged(asha={"job": "shop"}, bela={"job": "shop", "coins": 5000})
    town.impose("close(shop)")
    assert (town["asha"].job, town["bela"].job) == (None, None)
    assert not View(town.tick, "dev").is_open(town.tick.town.map.places["shop"])
    town.alone("bela", "reopen")
    assert (town["bela"].job, town.world.places["shop"].closed) == ("shop", False)


def test_a_debt_can_be_paid_in_part_or_whole_when_it_is_asked_for_and_the_story_learns_its_end(staged):
    town = staged('[opening]\ndebts = [{ by = "asha", to = "chand", coins = 1200, due = "Day 1, 09:00" }]')
    town.run(3, idle)
    town.scene("chand", "asha", "chase_debt", "pay_part")
    assert debts.owed(town.world, "asha", "chand") == 600
    town.scene("chand", "dev", "tell", "answer")
    town.skip(2)
    town.advance()
    town.scene("chand", "asha", "chase_debt", "pay")
    stories = {
        who: next(it.claim for it in town[who].beliefs.values() if "repay" in it.claim) for who in ("chand", "dev")
    }
    assert stories["dev"] == "Asha did not repay Chand ₹1200 in time"
    assert stories["chand"] == f"{stories['dev']}, but it has since been paid"


def test_only_a_clash_forbids_a_second_plan(staged):
    town = staged("[society]\nmeeting_times = ['13:00', '19:00']")
    town.scene("asha", "bela", "propose", "accept")
    town.scene("asha", "chand", "propose", "accept")
    assert len({plan.due for plan in town.world.promises.values()}) == 2
    assert "propose" not in town.openings("asha", "dev")


def test_a_confession_is_booked_as_one_and_reaches_only_its_hearer(staged):
    town = staged(bela=SECRET)
    town.skip(2)
    town.impose("shift(bela, asha, 'years', 0.5)")
    town.scene("bela", "asha", "confess", "stand_by")
    secret = fact_about(town, "bela")
    assert [who for who, state in town.world.residents.items() if secret.id in state.beliefs] == ["asha", "bela"]
    assert town["asha"].beliefs[secret.id].sworn
    assert town.events("said")[0].act == "confess" and town.events("scene_ended")[0].gravity >= 6


def test_a_secret_that_is_out_has_its_consequence_once_and_a_vote_can_remove_the_holder(staged):
    opening = (
        '[opening]\nknows = [{ by = "asha", about = "bela" }]\ngrudges = [{ by = "asha", to = "bela", over = "it" }]\n'
    )
    town = staged(CHAIR + opening, bela=SECRET)
    town.alone("asha", "expose")
    assert [event.text for event in town.events("came_out")] == [
        "Bela's secret was out: ‘Bela lost the hall's money at cards’."
    ]
    assert "expose" not in town.openings("asha", None)
    with pytest.raises(AssertionError, match="chand cannot tell"):
        town.scene("chand", "dev", "tell")
    town.alone("asha", "call_vote")

    def voting(view, kind, options):
        return options[view.id == "bela"] if kind == "vote" else idle(view, kind, options)

    town.run(64, voting)
    (result,) = town.events("vote_ended")
    assert (result.ayes, result.noes, town.world.offices["chair"].holder) == (3, 1, None)
    assert "Bela ceased to be chair of the hall." in town.changes()


def test_repeated_injuries_harden_into_a_feud_that_takes_more_than_an_apology(staged):
    town = staged(bela={"coins": 3000})
    town.advance()
    town.impose(*["offend(asha, bela, 'the drums', 0.2)"] * 5, "air_grudge(asha, bela)")
    time_passing.harden_feuds(town.tick)
    assert town.changes() == ["Asha's quarrel with Bela hardened into a feud."]
    town.skip(20)
    town.run(24, idle)
    with pytest.raises(AssertionError, match="asha cannot forgive"):
        town.scene("bela", "asha", "apologise", "forgive")
    town.world.tasks.clear()
    town.scene("bela", "asha", "make_amends", "accept")
    assert town.world.bond("asha", "bela") is town["asha"].tie("bela").grudge is None


@pytest.mark.parametrize(("answer", "bond", "outcome"), [("accept", "couple", "achieved"), ("decline", None, "failed")])
def test_love_takes_two(staged, answer, bond, outcome):
    town = staged(asha=wanting("win_heart", other="chand"))
    town.skip(14)
    town.scene("asha", "chand", "declare", answer)
    ambitions.review(town.tick)
    assert (town.world.bond("asha", "chand"), town.endings()) == (bond, [("asha", "win_heart", outcome)])


def test_a_new_couple_does_not_part_over_a_slight_that_has_not_been_spoken_of(staged):
    town = staged(asha=wanting("win_heart", other="chand"))
    town.skip(14)
    town.scene("asha", "chand", "declare", "accept")
    town["asha"].ties["chand"].warmth = 0.5
    town.impose("offend(asha, chand, 'the cold tea', 0.1)")
    town.skip(3)
    assert "part" not in town.openings("asha", "chand")
    town["asha"].ties["chand"].grudge.aired = True
    assert "part" in town.openings("asha", "chand")


@pytest.mark.parametrize("chand", [{"age": 17}, {"siblings": "asha"}])
def test_no_romance_is_open_with_a_child_or_between_kin(staged, chand):
    town = staged(asha=wanting("win_heart", other="chand"), chand=chand)
    assert not town.world.ambitions
    assert town.impose("bond(asha, chand, couple)") == ["they cannot be a couple"]


def test_an_ambition_fails_at_its_deadline_with_its_consequence_and_the_next_grows_from_that(staged):
    town = staged(bela=wanting("sell_business", place="shop", days=1, if_failed="close(place)") | {"job": "shop"})
    town.run(39, idle)
    assert town.endings() == [("bela", "sell_business", "failed")] and town.world.places["shop"].closed
    town.run(
        12, lambda view, kind, options: (best if (view.id, kind) == ("bela", "aim") else idle)(view, kind, options)
    )
    began, shut = town.events("ambition_began")[-1], town.events("life_changed")[0]
    assert (began.actor, began.kind) == ("bela", "get_work")
    assert shut.id in next(event for event in town.events("decided") if event.id in began.causes).causes


@pytest.mark.parametrize(
    ("told", "mine"),
    [
        ("{other} was glad that {actor} had come", "Bela was glad that I had come"),
        ("{other} thanked {actor}, and {actor} blushed", "Bela thanked me, and I blushed"),
    ],
)
def test_somebody_is_the_subject_of_their_own_clause_in_a_diary(tmp_path, told, mine):
    town = Rehearsal(hamlet(tmp_path, {"asha": {}, "bela": {}}))
    scope = Scope(View(town.tick, "asha"), {"actor": "asha", "other": "bela"})
    assert scope.fill(told, own_voice=True) == mine


@pytest.mark.parametrize(("age", "is_confided"), [(30, True), (15, False)])
def test_a_love_is_not_confided_to_a_child(staged, age, is_confided):
    town = staged(asha=wanting("win_heart", other="bela"), chand={"age": age})
    town["asha"].own_tie("chand").warmth = 0.8
    assert ("confide" in town.openings("asha", "chand")) == is_confided
