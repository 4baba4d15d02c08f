"""Frames and their pace. The playout runs against a clock that the test moves."""

from itertools import combinations, pairwise
from math import dist
from types import SimpleNamespace

import pytest

from engine.director.pacing import CAMERA_SECONDS, reading_seconds
from engine.store.authored.folder import TownFolder
from tests.hamlet import hamlet
from tests.stills import crowd_the_dhaba, frames, reading_room
from tests.support import events, live, world
from viewer.stage import playout as playout_module
from viewer.stage.playout import FASTEST, Playout
from viewer.stage.seating import TIGHTEST_GAP
from viewer.stage.viewing import as_seen, followed


@pytest.fixture(scope="module")
def shown(_three_days):
    """Every frame of three days, by its tick."""
    return frames(_three_days, range(3 * 96 + 1))


@pytest.fixture
def wait(monkeypatch):
    """Lets time pass for the playout alone."""
    passed = [0.0]
    monkeypatch.setattr(playout_module, "time", SimpleNamespace(monotonic=lambda: passed[0]))

    def wait(seconds):
        passed[0] += seconds

    return wait


def first(shown, pace):
    """With the least in it to be read."""
    return min((frame for frame in shown if frame.shot.pace == pace), key=lambda frame: frame.seconds)


def playing(frame, speed=None, thinking=()):
    playout = Playout(frame, speed)
    for seconds in thinking:
        playout.next_is_ready(seconds)
    playout.play(frame)
    return playout


def test_a_tick_plays_for_three_seconds_and_a_sleeping_town_for_three_quarters(shown, wait):
    assert playing(first(shown, "night")).playhead.seconds == 0.75
    assert all(frame.seconds == 0.75 for frame in shown if frame.time.endswith("03:00"))
    playout = playing(first(shown, "normal"))
    assert playout.playhead.seconds == 3
    wait(1.5)
    assert playout.playhead.progress == 0.5
    playout.pause(True)
    wait(60)
    assert (playout.playhead.progress, playout.playhead.tempo) == (0.5, 0)
    playout.pause(False)
    wait(60)
    assert playout.playhead.progress == 1


def test_a_slow_model_stretches_a_tick_until_the_next_is_ready(shown, wait):
    playout = playing(first(shown, "normal"), thinking=[40] * 20)
    assert playout.playhead.seconds == pytest.approx(40, abs=0.1)
    assert playout.playhead.tempo < 1
    wait(10)
    playout.next_is_ready(10)
    assert playout.playhead.progress == pytest.approx(0.25, abs=0.01)
    assert playout.playhead.seconds == 3


def test_nobody_freezes_while_a_tick_is_long_overdue(shown, wait):
    playout, seen = playing(first(shown, "normal")), []
    for _ in range(300):
        wait(0.1)
        playout.make_it_last()
        seen.append(playout.playhead.progress)
    assert all(earlier < later for earlier, later in pairwise(seen))


def test_a_speed_set_by_hand_wins_until_it_is_released(shown, wait):
    dull = first(shown, "skipped")
    playout = playing(dull)
    assert playout.playhead.seconds < 3
    wait(playout.playhead.seconds / 2)
    playout.set_speed(1)
    assert (playout.playhead.seconds, playout.playhead.progress) == (3, 0.5)
    playout.set_speed(1000)
    playout.play(dull)
    assert playout.playhead.seconds == 3 / FASTEST
    playout.set_speed(2)
    assert playout.playhead.seconds == dull.seconds
    playout.set_speed(None)
    assert playout.playhead.seconds == dull.seconds


def test_the_camera_and_the_speakers_arrive_before_the_first_line_and_each_can_be_read(shown):
    takes = [(frame, take) for frame in shown for take in range(len(frame.later) + 1)]
    scenes = [as_seen(frame, take, frame.seconds) for frame, take in takes]
    scenes = [frame for frame in scenes if frame.shot.kind in ("two_shot", "staged")]
    assert len(scenes) > 15
    for frame in scenes:
        camera, figures = frame.camera, {figure.id: figure for figure in frame.figures}
        for line in (bubble for bubble in frame.bubbles if bubble.event in frame.shot.events):
            speaker = figures[line.who]
            assert line.start * frame.seconds > CAMERA_SECONDS - 0.05
            assert (line.end - line.start) * frame.seconds > reading_seconds(line.text) - 0.1
            assert speaker.arrives == 1 or speaker.arrives < line.start + 0.01
            assert abs(speaker.path[-1][0] - camera.centre[0]) < camera.width / 2
            assert abs(speaker.path[-1][1] - camera.centre[1]) < camera.height / 2


def test_nobody_jumps_and_walkers_keep_to_the_ground_that_is_walked(shown, _three_days):
    town_map = TownFolder(_three_days).blueprint().map
    walked = {tile for one in town_map.places for two in town_map.places for tile in town_map.path(one, two)}
    walked |= {tile for place in town_map.locations for tile in place.tiles.each_tile()}
    for before, frame in pairwise(shown):
        for was, figure in zip(before.figures, frame.figures, strict=True):
            assert dist((was.exit or was).path[-1], figure.path[0]) < 0.02
            assert all((int(x), int(y)) in walked for x, y in figure.path)


def test_people_who_set_off_together_string_out(shown):
    together = [
        (one, other)
        for frame in shown
        for one, other in combinations((figure for figure in frame.figures if figure.haste), 2)
        if one.doing == other.doing and dist(one.path[0], other.path[0]) < 5
    ]
    gaps = [dist(one.at(0.5)[0], other.at(0.5)[0]) for one, other in together]
    assert len(gaps) > 10
    assert sum(gap < 0.4 for gap in gaps) < len(gaps) / 5


def test_all_ten_have_a_place_of_their_own_at_the_dhaba(town):
    figures = crowd_the_dhaba(town).figures
    assert min(dist(one.path[-1], other.path[-1]) for one, other in combinations(figures, 2)) >= TIGHTEST_GAP


def test_frames_carry_the_sky_the_poses_and_the_money(shown, _three_days):
    sky = {frame.time: frame.sky for frame in shown}
    darkness = [sky[f"Day 2, {hour}:00"].darkness for hour in ("03", "06", "12", "19", "22")]
    assert darkness[0] == darkness[4] == 1 > darkness[1] > darkness[2] == 0 < darkness[3] < 1
    assert [frame.sky.rain for frame in shown] == [world(_three_days, frame.tick).raining for frame in shown]
    assert any(frame.sky.rain for frame in shown)
    assert {"stand", "talk", "phone", "eat", "work", "sleep"} == {f.pose for frame in shown for f in frame.figures}
    labels = {flourish.label for frame in shown for flourish in frame.flourishes}
    assert {"+₹", "-₹"} == {label[:2] for label in labels if label}
    assert {b.event for frame in shown for b in (*frame.bubbles, *frame.asides)} >= {
        it.id for it in events(_three_days, "said")
    }


def test_a_thread_is_read_as_it_stood_at_the_time(_three_days):
    with reading_room(_three_days) as room:
        closed = next(t for t in room.threads(288, 300) if t.status == "closed" and t.ended > t.opened > 0)
        assert closed.answer
        earlier = next(thread for thread in room.threads(closed.ended - 1, 0) if thread.id == closed.id)
        assert (earlier.status, earlier.answer) == ("open", None)
        assert len(earlier.beats) < len(closed.beats)
        assert closed.id not in {thread.id for thread in room.threads(closed.opened - 1, 300)}


def test_every_story_of_the_paper_is_shot_on_its_own_people_with_lines_that_can_be_read(_three_days):
    with reading_room(_three_days) as room:
        stories = [story for paper in room.editions(288) for story in paper.stories if story.residents]
        assert len(stories) > 10
        for story in stories:
            frame = room.story_frame(story)
            assert frame.tick == story.tick
            assert frame.narration.events[0] in story.events
            assert frame.shot.subjects
            for line in (bubble for bubble in frame.bubbles if bubble.event in story.events):
                assert line.featured
                assert line.who in frame.shot.subjects
                assert line.start >= frame.opens_at


def test_following_someone_shows_all_their_words_and_nobody_elses_caption(shown):
    frame = next(frame for frame in shown if frame.asides and frame.asides[0].who not in frame.shot.subjects)
    thought = frame.asides[0]
    theirs = followed(frame, thought.who)
    assert (theirs.camera.follow, theirs.narration, theirs.shot.protagonist) == (thought.who, None, thought.who)
    assert thought.event in {bubble.event for bubble in theirs.bubbles if bubble.featured}
    assert all(thought.who in (bubble.who, bubble.to) for bubble in theirs.bubbles if bubble.featured)


def test_a_name_tag_is_short_unless_two_would_be_the_same(tmp_path):
    names = {"asha": "Asha Rao", "sam": "Sam Ash", "samuel": "Sam Birch"}
    live(town := hamlet(tmp_path / "town", {who: {"name": name} for who, name in names.items()}), ticks=1)
    assert {figure.id: figure.name for figure in frames(town, [1])[0].figures} == names | {"asha": "Asha"}
