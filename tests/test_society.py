"""Scenes between a few residents, with a model that makes the choices that each scene needs."""

import pytest

from engine.talk import tasks
from mohalla import History, Town
from tests.hamlet import CAFE, HOUSE, hamlet, preferring
from tests.support import edit, events, live, minds, world

NO_BILLS = """
[money]
daily_bills = 0
odd_job_wage = 0
mishap_chance = 0
[talk]
lines_a_day = 60
overhear_chance = 0
[mind]
menu_size = 12
[storyteller]
enabled = false
"""
HOURLY = "tick_minutes = 60\n" + NO_BILLS.replace("= 60", "= 12")


def opening(**lists):
    return NO_BILLS + "[opening]\n" + "\n".join(f"{name} = [{{ {entry} }}]" for name, entry in lists.items())


def acts(town):
    return [(line.actor, line.get("act")) for line in events(town, "said")]


def tie(town, resident, other):
    return world(town).residents[resident].tie(other)


def purses(town):
    return [state.coins for _, state in sorted(world(town).residents.items())]


def test_a_loan_moves_coins_and_is_a_promise_that_breaks(tmp_path, model):
    model.answer = preferring(
        "for a loan", "^lend", "cannot be paid", "thank", "to pay back", "more time", "refuse to wait"
    )
    town = hamlet(
        tmp_path / "town", {"asha": {"coins": 100}, "bela": {"coins": 2000}}, HOURLY + "[society]\nloan_days = 1"
    )
    live(town, ticks=2)
    assert acts(town)[:2] == [("asha", "ask_loan"), ("bela", "lend")]
    assert purses(town) == [800, 1300]
    trusted = tie(town, "bela", "asha").trust
    live(town, ticks=36)
    (broken,) = (event for event in events(town, "promise_broken") if event.get("kind") == "loan")
    assert broken.text == "Asha did not repay Bela ₹700 in time."
    assert any("You owe Bela ₹700" in call.prompt for call in model.calls if call.resident == "Asha")
    assert tie(town, "bela", "asha").trust < trusted - 0.2
    live(town, ticks=17)
    assert any(
        "Asha has failed to repay 1 of 1 loans in time." in call.user for call in model.calls if call.resident == "Bela"
    )


def test_repaying_keeps_the_promise_and_builds_trust(tmp_path, model):
    model.answer = preferring("^pay .* back")
    debt = opening(debts='by = "asha", to = "bela", coins = 300, due = "Day 1, 14:00"')
    town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, debt)
    live(town, ticks=16)
    assert [event.text for event in events(town, "promise_kept")] == ["Asha repaid Bela ₹300 in time."]
    assert purses(town) == [1200, 1800]
    assert (tie(town, "bela", "asha").trust, tie(town, "asha", "bela").trust) == (0.2, 0)


@pytest.mark.parametrize(
    ("wishes", "ending"),
    [(["as promised"], "promise_kept"), (["Asha: as promised"], "promise_broken"), ([], "promise_released")],
)
def test_a_plan_ends_kept_broken_or_released(tmp_path, model, wishes, ending):
    model.answer = preferring(*wishes, "^(rest|idle)")
    plan = opening(plans='by = "asha", to = "bela", place = "cafe", due = "Day 1, 09:00"')
    town = hamlet(
        tmp_path / "town", {"asha": {"traits": {"reliable": 0.3}}, "bela": {"traits": {"reliable": 0.3}}}, plan
    )
    live(town, ticks=7, think="always")
    assert [event.get("kind") for event in events(town, ending)][:1] == ["plan"]
    assert (tie(town, "asha", "bela").grudge is not None) == (ending == "promise_broken")


@pytest.mark.parametrize(
    ("wishes", "coins", "trust"),
    [
        (["^agree to ₹", "^haggle"], 1060, (0.08, 0.08)),
        (["no deal"], 0, (-0.02, 0)),
        (["haggle", "hold out"], 0, (-0.05, -0.05)),
    ],
    ids=["a deal", "a rejection", "out of rounds"],
)
def test_a_haggle_is_settled_whole_or_not_at_all_and_moves_trust(tmp_path, model, wishes, coins, trust):
    model.answer = preferring("Asha: offer to sell", *wishes, "^refuse", "^say a disappointed")
    souls = {
        "asha": {"coins": 100, "owns": ["lamp"], "traits": {"proud": 1, "sociable": 1, "thrifty": 1}},
        "bela": {"coins": 2900, "traits": {"sociable": 0, "thrifty": 0.9}},
    }
    town = hamlet(tmp_path / "town", souls, NO_BILLS + "[goods]\nlamp = 1000")
    with Town(town) as running:
        while not list(running.history.events(types=["traded", "haggle_failed"])):
            assert running.tick < 40
            running.run(1)
    (outcome,) = events(town, "traded", "haggle_failed")
    coins = coins and outcome.get("coins")
    assert outcome.get("rounds") <= 3
    assert purses(town) == [100 + coins, 2900 - coins]
    assert ["lamp" in one.goods for _, one in sorted(world(town).residents.items())] == [not coins, bool(coins)]
    moved = {shift.actor: shift.get("trust") for shift in events(town, "tie_shifted") if outcome.id in shift.causes}
    assert (moved.get("asha", 0), moved.get("bela", 0)) == trust


def test_a_quarrel_is_known_to_the_three_who_see_it_and_can_be_made_up(tmp_path, model):
    model.answer = preferring("^complain", "argue back")
    annexe = CAFE | {"kind": "home", "connections": ["house"]}
    souls = {name: {} for name in ("asha", "bela", "chand", "dev", "esha")} | {"farid": {"home": "cafe"}}
    grudge = opening(grudges='by = "asha", to = "bela", over = "the drums"')
    grudge = grudge.replace(NO_BILLS, HOURLY.replace("= 12\nover", "= 3\nover"))
    town = hamlet(tmp_path / "town", souls, grudge, [HOUSE | {"connections": []}, annexe])
    live(town, ticks=1)
    (quarrel,) = events(town, "quarrelled")
    assert quarrel.witnesses == ["asha", "bela", "chand", "dev", "esha"]
    for who, state in world(town).residents.items():
        assert any("quarrel" in belief.claim for belief in state.beliefs.values()) == (who != "farid")
        assert ("had a quarrel" in minds(town).get(f"agents/{who}/diary.md", "")) == (who != "farid")
    model.answer = preferring("^apologise", "^forgive")
    live(town, ticks=34)
    assert events(town, "reconciled")[0].get("after_quarrel")
    assert tie(town, "asha", "bela").grudge is tie(town, "bela", "asha").grudge is None


def test_a_secret_travels_and_gets_back_to_its_owner_with_consequences(tmp_path, model):
    model.answer = preferring("Bela: ^tell Chand.*cards", "Chand: Asha.*cards|if it is true", "walk away")
    owner = "Asha keeps to herself.\n\n## Secrets\n- Asha lost ₹200 at cards.\n"
    nosy = {"traits": {"nosy": 1, "sociable": 1}}
    settings = opening(knows='by = "bela", about = "asha"', grudges='by = "bela", to = "asha", over = "the drums"')
    feud = {"interventions": [{"at": 1, "do": ["bond(bela, asha, feud)"]}]}
    souls = {"asha": owner, "bela": nosy, "chand": nosy}
    town = hamlet(tmp_path / "town", souls, settings.replace(NO_BILLS, HOURLY), calendar=feud)
    live(town, days=2)
    got_back = events(town, "got_back")[0]
    assert (got_back.actor, got_back.get("blamed")) == ("asha", "bela")
    assert any(got_back.id in event.causes for event in events(town, "took_offence"))
    with History(town) as history:
        rumour = history.rumour(got_back.get("fact"))
    assert [(first.resident, [told.resident for told in first.told]) for first in rumour.tree] == [
        ("asha", []),
        ("bela", ["chand"]),
    ]


def test_a_lie_is_recorded_as_false_and_is_found_out(tmp_path, model):
    model.answer = preferring("^spread a nasty", "if it is true", "made that up", "walk away")
    souls = {"asha": {"traits": {"honest": 0}}, "bela": {}, "chand": {"traits": {"nosy": 1}}}
    settings = opening(grudges='by = "asha", to = "bela", over = "the drums"')
    town = hamlet(
        tmp_path / "town",
        souls,
        settings.replace(NO_BILLS, HOURLY).replace("[mind]", 'slanders = ["{name} steals socks"]\n[mind]'),
    )
    live(town, days=4)
    heard = next(event for event in events(town, "learned") if event.get("kind") == "lie" and event.get("source"))
    assert (heard.actor, heard.get("true")) == ("chand", False)
    exposed = events(town, "lie_exposed")[0]
    assert exposed.text == "Chand found out that Asha had lied about this: ‘Bela steals socks’."
    before = [call.user for call in model.calls if call.resident == "Chand" and "had lied" not in call.user]
    assert not any("made up a story" in prompt for prompt in before)


def test_wording_drifts_on_the_way(lived):
    roots = {fact.id: fact.get("claim") for fact in events(lived, "fact_arose")}
    assert any(heard.get("claim") != roots[heard.get("fact")] for heard in events(lived, "learned"))


def test_bystanders_overhear_and_join_in_and_each_reply_says_why_its_speaker_was_chosen(lived):
    in_person = [line for line in events(lived, "said") if line.get("channel").startswith("place:")]
    assert any(len(line.witnesses) > 2 for line in in_person)
    with History(lived) as history:
        reasons = {history.why(line.id).turn.floor.split(" ", 1)[1] for line in in_person}
    assert "was listening, and came in, and had waited longest (oldest-first)" in reasons


def test_gurgaon_opens_on_a_conflict(town):
    live(town, ticks=4)
    assert {line.get("act") for line in events(town, "said")} & {"disagree", "ask_loan"}


def test_a_slight_on_day_1_reaches_the_prompt_when_they_meet_on_day_30(tmp_path, model):
    places = [HOUSE | {"connections": ["cafe"], "meal": CAFE["meal"]}, CAFE | {"connections": []}]
    grudge = '[opening]\ngrudges = [{ by = "asha", to = "bela", over = "the stolen mangoes" }]'
    town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, f"tick_minutes = 120\n{grudge}", places)
    live(town, llm="offline")
    (town / "agents/bela").rename(tmp_path / "bela")
    live(town, days=29, llm="offline")
    (tmp_path / "bela").rename(town / "agents/bela")
    assert "mangoes" not in minds(town)["agents/asha/memory.md"]
    model.answer = preferring("Bela: Asha")
    live(town, ticks=8, think="always")
    meeting = next(call for call in model.of_kind("speak") if call.resident == "Asha" and "Bela" in call.user)
    assert "Day 30" in meeting.user
    assert "- Day 1: I held a grudge against Bela over the stolen mangoes." in meeting.user


def test_the_calendar_brings_rain_rent_a_power_cut_and_a_planted_fact(tmp_path):
    plant = {"resident": "asha", "text": "the well is dry"}
    calendar = [
        {"name": "Rain", "text": "It pours.", "every": 1, "hours": ["08:00", "12:00"], "rain": True},
        {"name": "A cut", "text": "No power.", "day": 1, "hours": ["12:00", "14:00"], "closes": ["cafe"]},
        {"name": "Rent day", "text": "Rent.", "weekday": "Tuesday", "hours": ["09:00", "10:00"], "rent": True},
        {"name": "News", "text": "Hush.", "day": 1, "hours": ["08:00", "09:00"], "quiet": True, "plant": plant},
    ]
    quiet = "[talk]\nlines_a_day = 0\n[money]\nmishap_chance = 0\n[storyteller]\nenabled = false"
    places = [HOUSE | {"connections": ["cafe"], "rent": 2000}, CAFE | {"connections": [], "outdoors": True}]
    town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, quiet, places, {"calendar": calendar})
    live(town, ticks=104)
    assert [event.get("name") for event in events(town, "occasion_began")] == [
        "Rain",
        "News",
        "A cut",
        "Rain",
        "Rent day",
    ]
    assert not [event for event in events(town, "passed_time", "ate") if event.tick <= 24 and event.tick > 16]
    assert not [event for event in events(town, "passed_time") if event.tick <= 16]
    asha, bela = ([it.claim for it in one.beliefs.values()] for one in world(town, 90).residents.values())
    assert len(asha) == 2 and bela == asha[1:] == ["No power, though that is over for now"]
    assert all(one.arrears > 0 == one.coins for one in world(town).residents.values())


def test_a_reply_to_a_task_that_was_cancelled_meanwhile_is_dropped(town):
    with Town(town) as running:
        ruleset = running.engine.minds.means.ruleset
        resolve = ruleset.resolve

        def cancelling(turn, option):
            if turn.task:
                tasks.cancel(turn.tick, turn.task)
            return resolve(turn, option)

        ruleset.resolve = cancelling
        running.run(3)
        turns = [running.history.archive.turn(row[0]) for row in running.history.archive.rows("SELECT id FROM turns")]
    assert {turn.outcome for turn in turns if turn.kind == "speak"} == {"dropped: its task had been cancelled"}
    assert not events(town, "said")


def test_a_secret_added_to_a_soul_becomes_a_fact(town):
    live(town, ticks=1)
    edit(town / "agents/rohan/soul.md", "## Secrets\n", "## Secrets\n- I cannot swim.\n")
    live(town, ticks=1)
    assert any(fact.text == "Rohan cannot swim" for fact in world(town).facts.values())
