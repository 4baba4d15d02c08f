"""The director uses what it knows: whom an episode follows, what it shows, and for how long."""

from itertools import pairwise

import pytest

from benchmarks.episodes import viewing
from engine.director.pacing import reading_seconds
from engine.store.history.director_store import DirectorStore
from mohalla import History
from mohalla.live import lookahead
from tests.hamlet import hamlet
from tests.saga import BELA, HIRED_AT, PLACES, found
from tests.stills import frames, reading_room
from tests.studio import aired
from tests.support import edit, events, live, wait_until
from viewer.stage import film
from viewer.stage.playout import Playhead
from viewer.stage.viewing import Following, as_seen, take_at


@pytest.fixture(scope="module")
def days(_three_days):
    with reading_room(_three_days) as room:
        return [viewing(room, day) for day in (1, 2, 3)]


def directions(town, ticks):
    with History(town) as history:
        return list(map(DirectorStore(history.archive).direction, ticks))


def test_an_episode_shows_each_leads_biggest_scene_ends_on_a_question_and_cuts_the_dead_hours(days):
    for day in days:
        title, *_, ending = (card for frame in day.frames for card in frame.inserts)
        assert len(day.biggest) == 2 and all(map(day.shows, day.biggest.values()))
        assert ending.residents == [*day.biggest] and "Still open" in dict(ending.rows)
        assert title.text.endswith("?")
        dead = [frame for frame in day.frames if frame.shot.pace == "skipped"]
        assert len(dead) > 30 and max(frame.seconds for frame in dead) < 0.5
        assert not any(it.narration or it.card or as_seen(it, 0, it.seconds).bubbles for it in dead)


def test_a_move_on_screen_is_answered_on_screen_and_is_not_announced(days, _three_days):
    shown = [frame for day in days for frame in day.frames]
    lines = {line.event for frame in shown for line in frame.bubbles if line.featured}
    with History(_three_days) as history:
        said = {it.id: it for it in history.archive.events(types=["said"])}
        phrases = {it.get("phrase") for it in history.archive.events(types=["move_made"])}
    answers = [it for it in said.values() if "." in (it.get("move") or "") and it.get("parent") in lines]
    assert (
        answers and [it.text for it in answers if it.id not in lines and said[it.get("parent")].tick == it.tick] == []
    )
    for frame in shown:
        told = [take.narration.text for take in (frame, *frame.later) if take.narration]
        assert len(told) == len(set(told))
        assert not any(f"about to {phrase}" in text for phrase in phrases for text in told)


def test_every_line_subtitle_and_caption_stays_long_enough_to_read(days):
    shown = [frame for day in days for frame in day.frames]
    assert any(line.subtitle and line.featured for frame in shown for line in frame.bubbles)
    for frame in shown:
        for line in as_seen(frame, 0, frame.seconds).bubbles:
            longer = max(line.text, line.subtitle, key=len)
            assert (line.end - line.start) * frame.seconds > 0.94 * reading_seconds(longer)
        lines = sorted((line for line in frame.bubbles if line.featured), key=lambda line: line.start)
        assert all(one.end <= following.start for one, following in pairwise(lines))
        edges = pairwise([0, *(take.at for take in frame.later), 1])
        for take, (start, end) in zip((frame, *frame.later), edges, strict=True):
            assert not take.narration or (end - start) * frame.seconds > reading_seconds(take.narration.text) - 0.2


def test_a_watched_day_on_instinct_is_the_same_show_and_history_as_a_headless_one(town, _three_days, monkeypatch):
    monkeypatch.setattr(lookahead, "FASTEST_FORECAST", 64)
    with aired(town, speed=64, llm="offline") as show:
        wait_until(lambda: show.tick >= 24)
        assert show.broadcast.ticks_ahead <= 1
    watched = events(town)
    assert watched == events(_three_days)[: len(watched)]
    assert directions(town, range(25)) == directions(_three_days, range(25))


def test_worlds_in_a_row_are_those_of_the_history(_three_days):
    with History(_three_days) as history:
        archive = history.archive
        assert all(world.model_dump() == archive.world(world.tick).model_dump() for world in archive.worlds(85, 110))


def test_a_story_that_stands_still_gives_way_and_two_changes_in_a_tick_are_shown_in_turn(tmp_path):
    saver = {"home": "house", "ambitions": [{**BELA["ambitions"][0], "days": 9, "failed": "urgency > 2"}]}
    movers = dict.fromkeys(("chand", "dev"), "---\nage: 30\nhome: house\njob: none\n---\nYou are quiet.\n")
    town = hamlet(
        tmp_path / "town", {"bela": saver, **movers}, 'starts_at = "12:00"\nstoryteller.enabled = false', PLACES
    )
    live(town, ticks=2)
    edit(town / "agents/chand/soul.md", "job: none", "job: cafe")
    edit(town / "agents/dev/soul.md", "home: house", "home: cottage")
    live(town, ticks=46)
    first, turn, last = frames(town, [1, 3, 48])
    assert (first.inserts[0].residents, first.inserts[0].text) == (["bela"], "Can Bela save?")
    card = turn.inserts[0]
    assert card.kicker == "Meanwhile" and card.residents[0] in movers
    assert (last.inserts[-1].residents[0], last.inserts[-1].title) == (card.residents[0], card.title)
    takes = [as_seen(turn, take_at(turn, at), turn.seconds) for at in (card.end, turn.later[-1].at)]
    assert [(it.shot.protagonist, it.camera.follow or it.shot.protagonist) for it in takes] == [
        (who, who) for who in movers
    ]
    assert all(it.shot.protagonist.title() in it.narration.text for it in takes)
    assert card.end < turn.later[-1].at < turn.inserts[-1].start


def test_a_follower_can_read_all_of_a_residents_talk_and_catches_up_with_the_town(days):
    day, now, step = days[1], [0.0], 0.025
    lines = {}
    for frame in day.frames:
        for line in (it for it in (*frame.bubbles, *frame.asides) if it.kind != "thought"):
            lines.setdefault(line.who, []).append(line)
    who = max(lines.keys() - day.biggest.keys(), key=lambda who: len(lines[who]))
    following, up_for = Following(lambda: now[0]), dict.fromkeys((line.event for line in lines[who]), 0)
    caught_up = []
    for frame in (*day.frames, *days[2].frames):
        for beat in range(round(frame.seconds / step)):
            now[0] += step
            theirs = following.of(Playhead(frame, frame.seconds, mark=beat * step / frame.seconds), who)
            for line in theirs.frame.bubbles:
                if line.event in up_for and line.start <= theirs.mark < line.end:
                    up_for[line.event] += step
        caught_up.append(theirs.frame.tick == frame.tick)
    assert len(up_for) > 5
    assert [(up_for[it.event], it) for it in lines[who] if up_for[it.event] < it.seconds - 0.1] == []
    assert any(caught_up[-len(days[2].frames) :])


def test_a_days_video_is_its_leads_story_between_its_question_and_its_ending(days, _three_days):
    with reading_room(_three_days) as room:
        opening, *cuts, ending = film.of_day(room, 2).cuts
    (lead, turn), _ = days[1].biggest.items()
    assert (opening.slate.kicker, opening.slate.residents[0]) == ("Episode 2", lead)
    assert "Still open" in dict(ending.slate.rows)
    assert all(cut.frame.shot.story in days[1].biggest for cut in cuts)
    assert any(turn.peak.id in cut.frame.shot.events for cut in cuts)
    assert all(cut.seconds > reading_seconds(cut.caption) - 0.2 for cut in cuts if cut.caption)
    assert [cut.frame.tick for cut in cuts] == sorted(cut.frame.tick for cut in cuts)


def test_an_episode_whose_story_is_over_ends_on_what_that_leaves_open(tmp_path):
    town = found(tmp_path / "town")
    live(town, ticks=HIRED_AT - 1)
    edit(town / "agents/asha/soul.md", "job: none", "job: cafe")
    live(town, ticks=64 - HIRED_AT + 1)
    *_, ending = (card for it in directions(town, range(60, 65)) for card in it.inserts)
    assert "How will Asha get on at The Cafe?" in [row for _, row in ending.rows]
