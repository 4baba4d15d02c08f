"""A day as an episode, and a life as a story."""

import re
from collections import Counter
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.director import episodes, irony, open_questions, template_fields
from engine.director.description import description
from engine.director.freshness import Freshness
from engine.director.narrator import Narrator
from engine.director.outlook import Outlook
from engine.director.running_order import Billed
from engine.director.script import script
from engine.director.stories.outcomes import Outcomes
from engine.director.stories.scenes import Scene
from engine.director.stories.telling import Teller
from engine.state.basics.clock import Clock
from engine.state.circumstances import Intention
from engine.state.events import Event, Logged
from engine.state.resident import Belief
from engine.state.show import Episode, Lead, Notebook, Shot
from engine.state.wording import Wording
from engine.store.authored.folder import TownFolder
from engine.store.history.director_store import DirectorStore
from hardware.cues import for_device
from mohalla import History
from tests.hamlet import hamlet
from tests.saga import HIRED_AT, LAST_TICK, LEFT_AT, QUESTION, STAKE, WANT, saga  # noqa: F401 (a fixture)
from tests.stills import frames, reading_room
from tests.support import live, world
from viewer.stage import film
from viewer.stage.stories import season_of

# ruff: noqa: F811


def logged(**fields):
    return Logged(place=None, witnesses=[], causes=[], **{"turn": None} | fields)


def test_an_episode_opens_on_its_question_and_ends_on_what_changed(saga):
    day = frames(saga, range(1, 65))
    inserts = [insert for frame in day for insert in frame.inserts]
    title, ending = inserts[0], inserts[-1]
    assert (title.kind, title.kicker, title.start) == ("title", "Episode 1", 0)
    assert {title.text, title.rows[-1][1]} == {QUESTION, "Can Bela save?"}
    assert all(bubble.start >= title.end for bubble in day[0].bubbles if bubble.featured)
    line = next(frame.stakes for frame in day if frame.shot.protagonist == "asha")
    assert (line.want, line.stake.lower(), line.left) == (WANT, f"{STAKE}.", "2 days left")
    assert (ending.kind, ending.title) == ("ending", title.title)
    assert "Asha started work at The Cafe" in " ".join(text for _, text in ending.rows)


def test_a_wants_ending_is_narrated_once_as_its_question_with_the_answer_and_the_reason(saga):
    takes = [take for frame in frames(saga, range(1, 65)) for take in (frame, *frame.later)]
    (told,) = (take.narration.text for take in takes if take.narration and "Can Bela save?" in take.narration.text)
    assert re.fullmatch(
        r"Can Bela save\? Bela has not got what they wanted\. Bela has only \S+ of the \S*90.?000\.", told
    )


def test_a_played_scene_leads_before_a_want_that_runs_out_and_leaves_the_last_question(saga):
    now, town = world(saga, 1), TownFolder(saga).blueprint()
    want, wording = now.ambitions_of("bela")[0], Wording(now, town)
    ran_out = logged(id=901, tick=50, type="ambition_ended", actor="bela", ambition=want.id, outcome="failed", text="")
    played = logged(id=900, tick=40, type="move_made", actor="asha", to="chand", turn=9, drama=5, text="")
    outlook = Outlook([Scene((played,)), Scene((ran_out,))], is_whole=True)
    episode = episodes.Casting(now, wording, Notebook(), outlook, []).open_episode(Freshness(now.clock))
    assert episode.leads[0] != "bela"
    with History(saga) as history:
        unrelated = DirectorStore(history.archive).threads("closed")
        shown, alone = Outlook(outlook.scenes[:1], is_whole=True), episode.model_copy(update={"cast": episode.cast[:1]})
        first, *_ = open_questions.still_open(history.archive, now, wording, alone, shown, unrelated)
    assert unrelated and "Asha" in first and "Bela" not in first


def test_a_story_that_meets_resistance_leads_before_a_bigger_one_that_meets_none(saga):
    now, town = world(saga, 1), TownFolder(saga).blueprint()
    move = {"type": "move_made", "text": "", "cast": {}, "phrase": "borrow the piano"}
    easy = logged(id=900, tick=40, actor="bela", to="chand", turn=8, drama=8, face="happy", **move)
    hard = logged(id=901, tick=50, actor="asha", to="chand", turn=9, drama=6, face="sad", **move)
    outlook = Outlook([Scene((easy,), lines=2), Scene((hard,), lines=4)], is_whole=True)
    episode = episodes.Casting(now, Wording(now, town), Notebook(), outlook, []).open_episode(Freshness(now.clock))
    assert (episode.leads[0], episode.cast[0].question) == (
        "asha",
        "Will Asha borrow the piano?",
    )


def test_a_story_is_set_up_by_the_plan_that_leads_to_its_turn_and_by_no_other(saga):
    now, town = world(saga, 1), TownFolder(saga).blueprint()
    plan = Intention(move="ask_favour", cast={"other": "chand"}, phrase="ask Chand for a piano", cause=1)
    now.residents["asha"].intentions = [plan]
    lead, shot = Lead(resident="asha", question="?"), Shot(kind="follow", scene=1, subjects=["asha"])
    with History(saga) as history:
        teller = Teller(history.archive, now, town)
        outcomes = Outcomes(history.archive, now, town, teller)
        narrator = Narrator(now, Wording(now, town), Notebook(), Freshness(now.clock), teller, outcomes)

        def set_up(move):
            turn = logged(id=900, tick=40, type="move_made", actor="asha", to="chand", move=move, text="")
            return narrator.set_up(lead, Scene((turn,)), shot, is_day_known=True)

        assert set_up("complain") is None
        assert set_up("ask_favour").text == "Today Asha means to ask Chand for a piano."


def test_a_scene_about_a_secret_tells_it_once_and_shows_no_stake_of_another_want(saga):
    now, town = world(saga, 1), TownFolder(saga).blueprint()
    (secret,), want = (it for it in now.facts.values() if it.about == "asha"), now.ambitions_of("bela")[0]
    move = {"actor": "bela", "to": "asha", "drama": 4, "ambition": want.id, "cast": {"fact": secret.id}}
    one = Billed(Scene((logged(id=now.last_event, tick=1, type="move_made", text="Bela hinted.", **move),)))
    shot = Shot(kind="two_shot", scene=1, subjects=["bela", "asha"])
    with History(saga) as history:
        teller = Teller(history.archive, now, town)
        outcomes = Outcomes(history.archive, now, town, teller)
        narrator = Narrator(now, Wording(now, town), Notebook(), Freshness(now.clock), teller, outcomes)
        assert narrator.lead_in(one, shot, None, []).text == "Asha has a secret. Asha cannot read music."
        assert not (again := narrator.lead_in(one, shot, None, [one])) or "music" not in again.text
    assert not episodes.serves(one.scene, want)


@pytest.mark.parametrize("is_on_the_card", [False, True])
def test_the_narrator_tells_a_change_that_a_scene_relies_on_unless_the_title_card_has(saga, is_on_the_card):
    now, town = world(saga, LAST_TICK), TownFolder(saga).blueprint()
    move = {"actor": "asha", "to": "bela", "drama": 4, "cast": {"place": "cafe"}, "text": "Asha asked for a raise."}
    one = Billed(Scene((logged(id=now.last_event, tick=LAST_TICK, type="move_made", **move),)))
    with History(saga) as history:
        hired = next(it for it in history.events(types=["life_changed"]) if it.get("change") == "hired")
        episode = Episode(day=2, title="", opened=LAST_TICK, stories=[], recalled=[hired.id] * is_on_the_card)
        teller = Teller(history.archive, now, town)
        outcomes = Outcomes(history.archive, now, town, teller)
        narrator = Narrator(now, Wording(now, town), Notebook(episode=episode), Freshness(now.clock), teller, outcomes)
        line = narrator.lead_in(one, Shot(kind="two_shot", scene=1, subjects=["asha", "bela"]), None, [])
    assert bool(line and "started work at The Cafe" in line.text) != is_on_the_card


def test_a_change_of_life_is_staged_and_has_a_front_page_and_a_newsflash(saga):
    for frame, who in zip(frames(saga, [HIRED_AT, LEFT_AT]), ("asha", "chand"), strict=True):
        page = frame.inserts[-1]
        assert (frame.shot.kind, frame.shot.protagonist, page.kind) == ("staged", who, "front_page")
        assert who.title() in page.title
        assert all(bubble.end <= page.start + 0.001 for bubble in frame.bubbles if bubble.featured)
        cue = for_device(frame.cue)
        assert cue.tune and cue.drama >= 9 and who.title() in cue.face


def test_the_first_episode_opens_on_a_scene_and_meets_several_wants(_three_days):
    day = frames(_three_days, range(1, 65))
    assert any(line.featured for line in day[0].bubbles)
    assert len({take.stakes.resident for frame in day for take in (frame, *frame.later) if take.stakes}) >= 5


def test_everyone_with_an_ambition_gets_a_turn_to_lead(_three_days):
    still, town, notebook = world(_three_days, 1), TownFolder(_three_days).blueprint(), Notebook()
    freshness, shown = Freshness(still.clock), []
    for _ in range(10):
        casting = episodes.Casting(still, Wording(still, town), notebook, Outlook([], is_whole=False), [])
        shown.append(casting.open_episode(freshness))
        still.tick += still.clock.ticks_a_day
        for ambition in still.ambitions.values():
            ambition.deadline += still.clock.ticks_a_day
    assert {lead for episode in shown for lead in episode.leads} == {it.owner for it in still.ambitions.values()}
    assert len({episode.title for episode in shown[:7]}) == 7


def test_the_narrator_tells_only_what_the_lead_really_does_not_know(saga):
    now = world(saga, 0)
    (secret,) = (fact for fact in now.facts.values() if fact.about == "asha")

    def unknown(lead, other):
        return [it.kind for it in irony.unknown_to(now, lead, [other]) if it.event == secret.id]

    assert (unknown("bela", "asha"), unknown("asha", "bela")) == (["hidden"], [])
    for source, expected in (("chand", ["known"]), ("asha", [])):
        now.residents["bela"].beliefs[secret.id] = Belief(
            claim=secret.text, source=source, hops=1, receipt=1, words="", tick=0
        )
        assert (unknown("bela", "asha"), unknown("asha", "bela")) == ([], expected)


def test_no_headline_or_narration_recurs_in_a_week_of_a_dull_town_that_is_often_restarted(tmp_path):
    town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}})
    for _ in range(3):
        live(town, days=1)
    with History(town) as history:
        records = DirectorStore(history.archive)
        told = [line.text for tick in range(300) if (line := records.narration(tick))]
        told += [item.headline for it in records.editions() for item in (*it.stories, it.cliffhanger) if item]
    assert len(told) > 10
    assert max(Counter(told).values()) == 1


@given(st.lists(st.tuples(st.integers(1, 300), st.lists(st.sampled_from("abc"), min_size=1)), max_size=40))
def test_words_come_round_again_only_after_a_week(wishes):
    freshness, tick, last_at = Freshness(Clock(first_minute=0, tick_minutes=15)), 0, {}
    for wait, wordings in wishes:
        tick += wait
        chosen, is_spent = freshness.choose(wordings, tick), lambda text, now=tick: now - last_at.get(text, -999) <= 672
        assert not is_spent(chosen)
        assert chosen in wordings or all(map(is_spent, wordings))
        last_at[chosen] = tick


def test_every_template_names_only_what_it_can_be_given(saga):
    def kinds(base):
        return [kind for one in base.__subclasses__() for kind in (one, *kinds(one))]

    now = world(saga, 1)
    of_the_lead = template_fields.of_resident(now, "asha", now.ambitions_of("asha")[0]).keys()
    for name, moment in script().moments.items():
        own = {field for kind in kinds(Event) if kind.type == name.partition(".")[0] for field in kind.model_fields}
        for templates, given_fields in ((moment.headlines, own), (moment.narration, own | of_the_lead)):
            named = {
                re.split(r"\W", field)[0] for text in templates for _, field, *_ in Formatter().parse(text) if field
            }
            assert named <= given_fields, name


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        (
            "You are Dr. Asha Rao, 41, and you are the only vet for miles around here. You smoke.",
            "Dr. Asha Rao, 41, the only vet for miles around here.",
        ),
        (
            "# Asha\n\nAsha keeps the lighthouse and will not be talked to about it. She smokes.",
            "Asha keeps the lighthouse and will not be talked to about it.",
        ),
        ("I fish, and my boat leaks.", "Lives at The House."),
        ("---\nage: 30\n---\nYou are Asha, who came for a week.", "Asha, who came for a week. Lives at The House."),
    ],
)
def test_an_introduction_never_speaks_as_a_soul_does(tmp_path, prose, expected):
    live(town := hamlet(tmp_path / "town", {"asha": prose}), ticks=1)
    assert description(world(town), TownFolder(town).blueprint(), "asha") == expected


def test_the_season_and_the_recap_tell_arcs_and_give_nothing_away(saga):
    with reading_room(saga) as room:
        early, late = ({it.id: it for it in season_of(room, tick).cast} for tick in (HIRED_AT - 1, LAST_TICK))
        recap, since_then = room.recap(0, LAST_TICK), room.recap(LEFT_AT, LAST_TICK)
        life = film.of_life(room, "Asha")
    assert [cast["asha"].arcs[0].outcome for cast in (early, late)] == ["open", "achieved"]
    assert late["bela"].arcs[0].outcome == "failed"
    assert "Has no job" in late["asha"].then and any("Works at The Cafe" in line for line in late["asha"].now)
    assert (early["chand"].has_left, late["chand"].now) == (False, ["Left town on day 1"])
    told = {item.headline: item.text for item in recap}
    assert WANT in told[QUESTION] and "started work" in told[QUESTION]
    assert "Bela failed" in told["Can Bela save?"]
    assert any("Chand" in text for text in told.values())
    assert QUESTION not in [item.headline for item in since_then]
    assert life.cuts[0].slate.title == "Asha's story"
    assert [cut.frame.tick for cut in life.cuts if cut.slate and cut.slate.kind == "front_page"] == [HIRED_AT, LEFT_AT]
