import asyncio
import threading
from itertools import pairwise

from engine.director.script import script
from engine.director.threads import thread_kinds
from engine.state.events import event_types
from engine.store.history.director_store import DirectorStore
from mohalla import History, Town, new_town
from tests.hamlet import CAFE, HOUSE, hamlet, preferring
from tests.model_server import Answer
from tests.support import edit, events, live, minds, report, wait_until

DIRECTORS = ("narration", "chronicle", "fact check")


def showbook(town, read):
    with History(town) as history:
        return read(DirectorStore(history.archive))


def directions(town):
    return showbook(town, lambda book: [book.direction(tick) for tick in range(1, report(town)["tick"] + 1)])


def test_the_directors_data_names_only_real_events_and_sounds():
    shapes = [s for p in thread_kinds().values() for s in (p.opens, *p.beats, *(ending.when for ending in p.ends))]
    assert {name for shape in shapes for name in shape.type} | {
        key.partition(".")[0] for key in script().moments
    } <= event_types()
    assert {moment.sound for moment in script().moments.values()} <= {None, *script().sounds}


def test_shots_are_of_every_kind_and_give_reasons(lived):
    shots = [direction.shot for direction in directions(lived)]
    assert {shot.kind for shot in shots} == {"establishing", "follow", "two_shot", "staged"}
    assert {shot.pace for shot in shots} == {"night", "skipped", "normal"}
    assert all(shot.reasons for shot in shots if shot.change)


def test_a_cue_has_a_face_a_sound_and_a_caption_from_a_real_event(lived):
    happened = {event.id: event for event in events(lived)}
    cued = [direction for direction in directions(lived) if direction.cue.event]
    assert {direction.cue.face for direction in cued} >= {"happy", "sad", "shocked", "angry"}
    assert any(direction.cue.sound for direction in cued)
    for direction in cued:
        assert happened[direction.cue.event].tick == direction.tick
        assert happened[direction.cue.event].text.startswith(direction.cue.caption.rstrip("…"))


def test_a_debt_opens_a_thread_with_a_question_and_its_ending_closes_it(lived):
    happened = {event.id: event for event in events(lived)}
    threads = showbook(lived, DirectorStore.threads)
    debts = [thread for thread in threads if thread.kind == "debt"]
    assert "Will Rohan repay Deepa ₹800 by Tuesday?" in [debt.question for debt in debts]
    assert {happened[debt.beats[0]].type for debt in debts} == {"promised"}
    ended = {it.get("promise"): it.id for it in events(lived, "promise_kept", "promise_broken", "promise_released")}
    closed = {debt.beats[0]: debt.beats[-1] for debt in debts if debt.status == "closed"}
    assert closed and closed == {debt.beats[0]: ended[debt.beats[0]] for debt in debts if debt.beats[0] in ended}
    assert all(
        set(thread.beats) <= happened.keys() and bool(thread.answer) == (thread.status == "closed")
        for thread in threads
    )


def test_the_chronicle_comes_out_at_evening_and_midnight_and_cites_that_days_events(lived):
    happened = {event.id: event for event in events(lived)}
    editions = showbook(lived, DirectorStore.editions)[::-1]
    assert [(paper.day, paper.edition) for paper in editions] == [
        (d, e) for d in (1, 2, 3) for e in ("evening", "midnight")
    ]
    for paper in editions[1::2]:
        assert len(paper.reel) == 5
        assert paper.cliffhanger.headline.endswith("?")
        assert set(paper.cliffhanger.events) <= happened.keys()
        for item in (*paper.stories, *paper.reel, paper.summary):
            assert paper.tick - 96 <= happened[item.events[0]].tick
            assert all(happened[event].tick <= paper.tick for event in item.events)


async def step_and_direct(engine):
    await engine.step()
    engine.director.direct_next(engine.world, engine.town)


def run_with_time_to_spare(town, ticks):
    """As a watched town does, which is idle while a tick is on screen."""

    async def idle():
        while running.engine.director.is_writing:
            await asyncio.sleep(0.01)

    with Town(town) as running:
        for _ in range(ticks):
            running.wait_for(step_and_direct(running.engine))
            running.wait_for(idle())


def job_hunt(folder):
    """A hamlet whose first scene is a turn with something at stake, which the narrator has a line for."""
    asha = {"job": "none", "ambitions": [{"kind": "get_work", "stake": "the roof over her head"}]}
    return hamlet(folder, {"asha": asha, "bela": {}}, places=[HOUSE, CAFE | {"owner": "bela", "posts": 2}])


in_earnest = preferring("Asha: ask Bela for a job", "^take Asha on", "^give Asha")


def test_the_narrator_is_given_only_what_is_shown_within_ten_calls_a_day_and_changes_no_history(
    tmp_path, model, capable
):
    narrated, hurried = job_hunt(tmp_path / "narrated"), job_hunt(tmp_path / "hurried")
    model.answer = in_earnest
    run_with_time_to_spare(narrated, 66)
    asked = model.of_kind("narration")
    assert 0 < len(asked) <= 10
    lines = showbook(narrated, lambda book: [book.narration(tick) for tick in range(66)])
    by_model = [line for line in lines if line and line.by == "model"]
    assert len(by_model) == len(asked)
    texts = {event.id: event.text for event in events(narrated)}
    for line, call in zip(by_model, asked, strict=True):
        given = [row[2:] for row in call.user.splitlines() if row.startswith("- ")]
        assert [row[:20] for row in given] == [texts[event][:20] for event in line.events]

    model.answer = lambda call: Answer(status=500) if call.kind in DIRECTORS else in_earnest(call)
    live(hurried, ticks=66)
    assert (events(hurried), minds(hurried)) == (events(narrated), minds(narrated))


def test_a_narrator_that_hangs_delays_no_tick(tmp_path, model, capable):
    town, over = job_hunt(tmp_path / "town"), threading.Event()
    model.answer = lambda call: in_earnest(call) if call.kind not in DIRECTORS or over.wait(200) else None
    with Town(town) as running:
        while not running.engine.director.is_writing:
            assert running.tick < 48
            running.wait_for(step_and_direct(running.engine))
        wait_until(lambda: model.of_kind("narration"))
        for _ in range(6):
            running.wait_for(step_and_direct(running.engine))
    over.set()
    assert report(town)["decisions"]["model"] > 10 * report(town)["decisions"]["instinct"]
    lines = showbook(town, lambda book: [book.narration(tick) for tick in range(54)])
    assert {line.by for line in lines if line} == {"template"}


def test_the_storyteller_draws_after_a_lull_then_rests_and_can_be_turned_off(tmp_path):
    deck = [{"name": name, "text": f"{{name}} found a {name}.", "coins": 50} for name in ("coin", "ring", "note")]
    settings = "[storyteller]\nenabled = true\nlull_hours = 2\nrest_hours = 20"
    town = hamlet(tmp_path / "town", {"asha": {}}, settings, calendar={"incidents": deck})
    live(town, days=3)
    drawn = events(town, "incident_struck")[:3]
    assert sorted(event.get("name") for event in drawn) == ["coin", "note", "ring"]
    assert drawn[0].tick > 8
    assert all(later.tick - earlier.tick >= 80 for earlier, later in pairwise(drawn))
    edit(town / "world/town.toml", "enabled = true", "enabled = false")
    before = len(events(town, "incident_struck"))
    live(town, days=2)
    assert len(events(town, "incident_struck")) == before


def test_for_a_slow_model_the_director_lingers_on_everybodys_words_and_diaries(tmp_path, model):
    async def watch(engine, lingers):
        shown = set()
        for _ in range(5):
            await engine.step()
            direction = engine.director.direct_next(engine.world, engine.town, lingers=lingers).direction
            shown |= {event for shot in direction.shots for event in shot.events or ()}
        return shown

    unseen = {}
    for lingers in (False, True):
        edit(
            (town := new_town(tmp_path / str(lingers))) / "world/town.toml",
            'starts_at = "08:00"',
            'starts_at = "22:00"',
        )
        with Town(town) as running:
            shown = running.wait_for(watch(running.engine, lingers))
        words = [it for it in events(town, "said", "decided", "reflected") if it.get("by") == "model"]
        unseen[lingers] = {it.type for it in words if it.id not in shown}
    assert unseen[False] >= {"decided", "reflected"} and not unseen[True]
