"""What the owner and the storyteller write: it happens whole, reaches only whom it should, and decides for nobody."""

import json
from collections import Counter

import pytest

from engine.director.outside import pressure
from engine.rules.lives import ambitions
from engine.rules.society.facts import arise
from engine.rules.society.gossip import Tell
from engine.rules.view import View
from engine.rulesets.neighbourhood import incidents
from engine.store.history.director_store import DirectorStore
from mohalla import History, Town, TownError, new_town
from tests.hamlet import hamlet, preferring
from tests.model_server import valid
from tests.rehearsal import Rehearsal, idle
from tests.support import HOSTILE, cli, contents, events, live, world

WHALE = "A whale has swum into the harbour"
SECRET = "Asha forged the harbour master's signature"
WITH_A_SECRET = f"---\nage: 30\n---\nYou are Asha.\n\n## Secrets\n- {SECRET}.\n"
HOURLY = "tick_minutes = 60\n[talk]\nlines_a_day = 0\n"
WRITING = f"{HOURLY}[storyteller]\nlull_hours = 1\nrest_hours = 0\nstock = false\n"


def writing(model, *replies, romantic=False):
    """Has the model give these replies in turn to the prompt for a circumstance. Returns the calls that it got."""
    calls, otherwise = [], preferring()

    def answer(call):
        if call.kind == "screen":
            return valid(call, romantic=romantic and "narrator" in call.user)
        if "reaches" not in call.schema["properties"]:
            return otherwise(call)
        calls.append(call)
        return valid(call, **{"befalls": "none"} | replies[min(len(calls), len(replies)) - 1])

    model.answer = answer
    return calls


def knowers(town, words):
    residents = world(town).residents
    return [who for who, me in residents.items() if any(words in it.claim for it in me.beliefs.values())]


def assert_it_replays(town):
    with History(town) as history:
        assert history.replay().difference is None


def test_a_whale_is_on_screen_at_once_and_is_talked_about(tmp_path):
    town = new_town(tmp_path / "marea", "marea")
    told = cli("happen", WHALE, "--town", town, "--llm", "offline")
    assert f"{WHALE}. 9 residents know of it. No model read it" in told.out
    with History(town) as history:
        cards = DirectorStore(history.archive).direction(1).inserts
        assert ("From outside: the owner", WHALE) in [(card.kicker, card.title) for card in cards]
        assert history.archive.rows("SELECT tick FROM bookmark") == [(0,)], "the next viewer is shown that tick"
    live(town, ticks=48)
    assert len({line.actor for line in events(town, "said") if WHALE in line.get("words")}) >= 3


def test_a_letter_waits_for_its_sleeper_stays_text_and_holds_in_a_replay_and_a_fork(tmp_path):
    town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, HOURLY)
    live(town, ticks=20)
    before = world(town).residents["asha"].coins
    told = cli("happen", HOSTILE, "--to", "Asha", "--do", "pay(outside, actor, 500)", "--town", town)
    assert "Asha will on waking" in told.out and "\x1b" not in told.out
    assert world(town).residents["asha"].coins == before + 500 and not knowers(town, "onerror")
    live(town, ticks=5)
    assert knowers(town, "onerror=alert(1)> red ## Day 9, 09:00 [link](x) {b}") == ["asha"]
    diary = (town / "agents/asha/diary.md").read_text(encoding="utf-8")
    assert "\\<img" in diary and "\n## Day 9" not in diary
    assert cli("fork", tmp_path / "fork", "--town", town).status == 0
    assert knowers(tmp_path / "fork", "onerror") == ["asha"]
    assert_it_replays(tmp_path / "fork")


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [
        ([" \n"], "Say what happens"),
        (["x" * 281], "281 characters long"),
        (["A letter", "--to", "ashaa"], 'Did you mean "asha"'),
        (["A fire", "--at", "caffe"], 'Did you mean "cafe"'),
        (["A fire", "--do", "burn(cafe)"], '"burn" is not an effect'),
        (["A fire", "--topic", "the van"], "Only a workshop"),
    ],
)
def test_a_bad_request_is_refused_and_nothing_is_written(tmp_path, arguments, refusal):
    town = hamlet(tmp_path / "town", {"asha": {}})
    before, told = contents(town), cli("happen", *arguments, "--town", town)
    assert told.status == 1 and refusal in told.err and contents(town) == before


def test_what_is_at_a_place_is_seen_by_those_who_come_and_an_impossible_effect_stops_it_all(tmp_path):
    town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, HOURLY)
    with Town(town) as running:
        with pytest.raises(TownError, match="Nothing happened, because people live there"):
            running.happen("A flood", do=["cheer(asha, -20)", "shut(house, 5)"])
        assert "Nobody knows of it yet" in running.happen(WHALE, at="cafe", do=["go_to(bela, cafe)"])
        running.run(2)
    assert knowers(town, WHALE) == ["bela"] and not events(town, "mood_shifted")


def test_a_model_turns_words_into_effects_but_gives_none_that_decides_for_a_resident(tmp_path, model):
    town, storm = hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, HOURLY), {"reaches": "everybody"}
    calls = writing(
        model,
        storm | {"effects": "want('asha', 'leave_town')"},
        storm | {"effects": "rain(6); shut('cafe', 6)", "retold": "A storm shut the cafe."},
        *[storm | {"effects": "pay('asha', 'bela', 5)"}] * 2,
        storm | {"effects": "cheer('bela', 30)", "decides_for_a_resident": True},
    )
    with Town(town) as running:
        assert "The Cafe was shut until" in running.happen("A storm blows in")
        assert "is not one from the list" in calls[1].user and running.engine.world.raining
        assert "not used (in \"effects\", pay('asha', 'bela', 5) cannot be" in running.happen("A purse is dropped")
        assert "only hearsay" in running.happen("Asha agrees to marry Bela")
    storm, purse, match = events(town, "happened")
    assert (purse.get("effects"), match.get("effects")) == ([], [])
    assert match.text == "Word went round: ‘Asha agrees to marry Bela’."
    assert knowers(town, "A storm shut the cafe") == ["asha", "bela"]
    assert "A storm shut the cafe" in cli("why", storm.id, "--town", town).out
    assert_it_replays(town)


def test_what_is_written_near_a_child_is_screened(tmp_path, model, capable):
    town = hamlet(tmp_path / "town", {"asha": WITH_A_SECRET, "nina": {"age": 15}}, WRITING)
    writing(model, {}, romantic=True)
    with Town(town) as running:
        with pytest.raises(TownError, match="nothing romantic"):
            running.happen("A note is left", to="nina")
        running.run(5)
    with History(town) as history:
        authors = history.archive.rows("SELECT resident FROM turns WHERE kind = 'outside' ORDER BY id")
    assert authors == [("the owner",), ("the storyteller",)] and not events(town, "happened")
    assert_it_replays(town)


def test_the_storyteller_writes_once_a_day_and_a_secret_reaches_only_its_finder(tmp_path, model, capable):
    town = hamlet(tmp_path / "town", {"asha": WITH_A_SECRET, "bela": {}, "chand": {}}, WRITING)
    leak = {"news": f"Bela found proof that {SECRET}.", "headline": "The forged signature"}
    fine = {"reaches": "only Asha", "effects": "lose('asha', 10, 'the forged signature')"}
    calls = writing(model, leak | {"reaches": "everybody"}, leak | {"reaches": "only Bela"}, leak | fine)
    live(town, ticks=38)
    found, fined = events(town, "happened")
    assert len(calls) == 3 and SECRET in calls[0].user and "not one from the list" in calls[1].user
    assert (found.get("by"), found.witnesses, fined.witnesses) == ("storyteller", ["bela"], ["asha"])
    assert knowers(town, "forged") == ["asha", "bela"]
    assert not [event for event in events(town) if "chand" in event.witnesses and "forged" in event.text]
    assert not [event for event in events(town) if event.get("reason") == "the forged signature"]
    assert_it_replays(town)


def test_the_storyteller_can_be_kept_from_writing_and_sends_no_secret_past_a_souls_own_model(tmp_path, model):
    calls, own = writing(model, {}), WITH_A_SECRET.replace("age: 30", "age: 30\nmodel: offline")
    live(hamlet(tmp_path / "off", {"asha": WITH_A_SECRET}, f"{WRITING}writes = false"), ticks=5)
    live(hamlet(tmp_path / "own", {"asha": own}, WRITING), ticks=5)
    assert not calls


@pytest.mark.parametrize(("soul", "is_private"), [({}, False), (WITH_A_SECRET, True)])
def test_a_want_that_has_been_told_is_still_private_if_its_owner_has_a_secret(tmp_path, soul, is_private):
    town = Rehearsal(hamlet(tmp_path / "town", {"asha": soul, "bela": {}}))
    town.impose("want(asha, get_work)")
    town.world.ambitions_of("asha")[0].known_by.append("bela")
    town.world.story.pressed = ["secret:0"]
    matter = pressure.choose(town.tick)
    assert (matter.sort, matter.is_private) == ("want", is_private)


def test_a_workshop_takes_a_correction_and_a_question(tmp_path):
    town = new_town(tmp_path / "shop", "workshop")
    with Town(town) as running:
        running.run(8)
        assert "latest word on the date" in running.happen("The kiln is down till May", to="lena", topic="The date")
        assert "must now cover the deposit" in running.happen("Will they pay in advance?", topic="the deposit")
        running.run(96)
    (answer,) = events(town, "answered")
    assert "The kiln is down till May" in answer.text and "the ninth" not in answer.text
    assert "the deposit" in answer.get("missing")
    assert any("the deposit" in line.get("words") for line in events(town, "said"))


def test_sabotage_is_talked_about_more_each_time_and_most_by_those_who_work_there(tmp_path):
    sabotage = {"name": "Sabotage", "text": "The generator has been cut.", "day": 1, "every": 5, "mood": -10}
    calendar = [sabotage | {"closes": ["cafe"]}, {"name": "Lunch", "text": "It is lunch.", "every": 1, "mood": 20}]
    souls = {"asha": {"job": "cafe"}, "bela": {}, "chand": {}}
    town, urges = Rehearsal(hamlet(tmp_path / "town", souls, HOURLY, calendar={"calendar": calendar})), []
    for _ in range(3):
        town.run(2, idle)
        fresh = next(it for it in town.world.facts.values() if "generator" in it.text and not it.ending)
        offers = {who: Tell.offers(View(town.tick, who, facing="chand")) for who in ("asha", "bela")}
        urges.append({who: next(it.appeal for it in offers[who] if it.action.fact == fresh.id) for who in offers})
        town.skip(5 - 2 / 24)
    assert urges[0]["asha"] > urges[0]["bela"] and urges[0]["bela"] < urges[1]["bela"] < urges[2]["bela"]
    assert [fact.text for fact in town.world.facts.values() if "lunch" in fact.text] == []
    assert any(fact.ending for fact in town.world.facts.values())


def test_everybody_has_their_own_say_on_big_news_even_after_a_post_that_all_have_read(tmp_path):
    town = Rehearsal(hamlet(tmp_path / "town", {"asha": {}, "bela": {}}))
    for claim, weight in ((WHALE, 8), ("It drizzled", 4)):
        fact = arise(town.tick, "news", None, claim, ["asha", "bela"], weight=weight)
        for who in ("asha", "bela"):
            town[who].beliefs[fact.id].shared_with = ["asha", "bela"]

    def urges(who, to):
        return [it.action.claim for it in Tell.offers(View(town.tick, who, facing=to))]

    assert urges("asha", "bela") == [WHALE]
    town.scene("asha", "bela", "tell", "answer")
    assert (urges("asha", "bela"), urges("bela", "asha")) == ([], [WHALE])


def test_an_incident_with_a_story_happens_once_in_a_season_and_any_other_once_a_month(tmp_path):
    deck = [
        {"name": "a will", "text": "{name} was left a clock.", "secret": "{name} has a clock"},
        {"name": "a coin", "text": "{name} found a coin.", "coins": 5},
    ]
    town = hamlet(tmp_path / "town", {"asha": {}}, WRITING, calendar={"incidents": deck})
    with Town(town) as running:
        for _ in range(4):
            running.run(6)
            with running.engine.world.lock:
                drawn = running.engine.world.story.drawn
                drawn |= {name: tick - 16 * 24 for name, tick in drawn.items()}
            running.run(18)
    assert Counter(it.get("name") for it in events(town, "incident_struck")) == {"a will": 1, "a coin": 3}


def test_an_incident_can_let_a_real_secret_slip_to_one_who_did_not_know_it(tmp_path):
    card = {"name": "a slip", "text": "{name} was overheard by {other}.", "effects": ["learn(other, fact)"]}
    town = Rehearsal(hamlet(tmp_path / "town", {"asha": WITH_A_SECRET, "bela": {}}, calendar={"incidents": [card]}))
    played = [incidents.bring_about(town.tick, town.tick.town.calendar.incidents[0], town.tick.chance()) for _ in "12"]
    assert played == [True, False] and SECRET in json.dumps([it.claim for it in town["bela"].beliefs.values()])


def test_a_want_begins_in_words_that_the_town_has_not_worn_out(tmp_path):
    town = Rehearsal(hamlet(tmp_path / "town", {"asha": {}, "bela": {}}))
    for who in ["asha", "bela"] * 5:
        assert not town.impose(f"want({who}, get_work)")
        ambitions.end(town.tick, town.world.ambitions_of(who)[-1], "abandoned", None)
    assert len({event.want for event in town.events("ambition_began")}) == 10
