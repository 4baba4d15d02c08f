"""The engine runs ahead of the picture, and everything that a viewer meets keeps to the picture."""

import json
import re
import threading

import pytest

from engine.store.mind_files.diary import entries
from mohalla.live import lookahead
from tests.hamlet import hamlet
from tests.model_server import Answer, valid
from tests.studio import aired, leave_the_picture_at
from tests.support import events, live, report, wait_until

AWAKE = '[routines.awake]\nday = { "00:00" = "home" }'


@pytest.fixture
def trio(tmp_path):
    return hamlet(tmp_path / "trio", {name: {"routine": "awake"} for name in ("asha", "bala", "chetan")}, AWAKE)


@pytest.fixture(autouse=True)
def no_wait_for_viewers(monkeypatch):
    """Leaves the lead as the only reason not to think another tick."""
    monkeypatch.setattr(lookahead, "VIEWERS_FIRST_SECONDS", 0)


def until_it_stops_thinking(show):
    ahead = show.broadcast._lookahead

    async def has_stopped():
        return not (ahead.is_thinking or show.town.engine.director.is_writing or ahead._wants_another())

    wait_until(lambda: show.town.wait_for(has_stopped()))


def test_a_restart_plays_the_tick_on_screen_again_at_its_pace_and_a_headless_run_counts_as_shown(trio):
    with aired(trio, speed=0.25, ahead=6) as show:
        wait_until(lambda: show.json("health")["ahead"] == 6)
        assert show.town.engine.director.tick < show.town.tick
        show.post("/api/pause")
        stopped_at, last = show.tick, show.town.tick
    assert last == stopped_at + 6
    with aired(trio) as show:
        playhead = show.broadcast.playhead
        assert (playhead.frame.tick, playhead.progress, playhead.paused) == (stopped_at, 0, True)
        assert show.state()["status"]["speed"] == 0.25
        played, play = [], show.broadcast._playout.play
        show.broadcast._playout.play = lambda frame, **options: played.append(frame.tick) or play(frame, **options)
        show.play_on(8)
        assert [tick for tick in played if tick > stopped_at][:8] == [*range(stopped_at + 1, stopped_at + 9)]
    live(trio, ticks=3)
    lived_until = report(trio)["tick"]
    with aired(trio, speed=0.25) as show:
        assert wait_until(lambda: show.tick > lived_until and show.tick) == lived_until + 1


def test_the_lead_is_one_tick_on_instinct_and_grows_to_its_bound_for_a_slow_model(trio, model, monkeypatch):
    monkeypatch.setattr(lookahead, "MOST_SECONDS_AHEAD", 40)
    monkeypatch.setattr(lookahead, "SLOW_TICKS_COVERED", 10_000)
    live(trio, ticks=1, llm="offline")
    with aired(trio, speed=0.25, llm="offline", think="always") as show:
        wait_until(lambda: show.tick == 2 and show.broadcast.ticks_ahead)
        until_it_stops_thinking(show)
        assert show.broadcast.ticks_ahead == 1
        answer = show.post("/api/llm/ollama").json()["message"]
        assert re.search(r"It shows from Day 1, 0\d:\d\d, in about \d+ s\.$", answer)
        ahead = show.broadcast._lookahead
        # The model's first tick is not timed, so the lead grows from its second.
        for tick in (3, 4):
            wait_until(lambda: ahead.ready)
            show.broadcast._playout.skip_to_the_end()
            wait_until(lambda tick=tick: show.tick >= tick)
        wait_until(lambda: ahead.seconds >= 40)
        until_it_stops_thinking(show)
        assert ahead.seconds - show.broadcast._playout.own_seconds(ahead.ready[-1].frame) < 40
        assert show.state()["status"]["thinking"] == []

        with (trio / "agents/asha/memory.md").open("a", encoding="utf-8") as memory:
            memory.write("- I keep bees.\n")
        told = wait_until(lambda: "edit" in (said := show.broadcast.status.message or "") and said)
        assert told.startswith("The edit to agents/asha/memory.md counts from Day 1, ")


def test_a_paused_town_sends_no_request_and_an_interview_or_a_meeting_still_can(trio, model, monkeypatch):
    monkeypatch.setenv("LLM_PARALLEL", "1")
    go_on = threading.Event()
    model.answer = lambda call: valid(call) if go_on.wait(60) else None
    with aired(trio, speed=0.25, ahead=4, llm="openai", think="always") as show:
        wait_until(lambda: model.calls)
        show.post("/api/pause")
        go_on.set()
        # The one slot is free between the two, so a turn that was not held would take it.
        for question in ("How are you?", "And now?"):
            assert show.post("/api/agent/bala/ask", json={"question": question}).json()["by"] == "model"
        assert [call.kind for call in model.calls[1:]] == ["interview"] * 2
        assert show.town.tick == 0

        show.post("/api/pause")
        wait_until(lambda: show.broadcast.ticks_ahead == 4)
        asked = [call.prompt for call in model.calls if call.kind != "narration"]
        assert len(asked) == len(set(asked))
        waiting = show.post("/api/meetings", json={"agenda": {"goal": "Pick a colour", "max_turns": 2}})
        assert waiting.json()["busy"]
        wait_until(lambda: "Pause to go there at once" in show.json("meetings/now")["note"])
        assert show.json("meetings") == []
        show.post("/api/pause")
        (meeting,) = wait_until(lambda: [one for one in show.json("meetings") if one["ended"]])
        assert meeting["time"] == show.state()["time"]
        assert show.tick == show.town.tick


def test_no_route_gives_away_what_has_not_been_shown_and_a_persons_edits_all_show(lived):
    last = report(lived)["tick"]
    # The evening before: the night's rewrites and the midnight paper are still to come.
    shown = last - 42
    leave_the_picture_at(lived, shown, paused=True)
    later = [event for event in events(lived) if event.tick > shown]
    diary, memory = lived / "agents/neha/diary.md", lived / "agents/neha/memory.md"
    with aired(lived) as show:
        wait_until(lambda: show.broadcast.ticks_ahead == 42)
        with show.broadcast.room.archive() as archive:
            writes = [(t, w) for t, all_ in archive.writes().items() for w in all_ if w["resident"] == "neha"]
        rewrites = [(t, w["own"]) for t, w in writes if w.get("file") == "memory.md"]
        assert rewrites[-1][0] > shown
        then = [own for t, own in rewrites if t <= shown][-1]
        diary.write_text(f"Keep out!\n\n{diary.read_text('utf-8')}I saw a zebra.\n", encoding="utf-8")
        memory.write_text(f"{memory.read_text('utf-8')}# Never lend to Rohan\n", encoding="utf-8")

        person, written = show.json("agent/neha"), show.json("agent/neha/diary", limit=500)["entries"]
        assert person["memory"][0] == "# Never lend to Rohan"
        assert len(person["memory"]) == 1 + len(then)
        headings = [w["heading"] for t, w in writes if "heading" in w and t <= shown]
        assert [entry["heading"] for entry in written] == ["Added by hand", *headings[::-1], ""]
        assert (written[0]["text"], written[-1]["text"]) == ("I saw a zebra.", "Keep out!")
        assert len(entries(diary.read_text("utf-8"))) > len(headings)
        early = show.json("agent/neha/diary", tick=20)["entries"]
        assert early[0]["heading"] == [w["heading"] for t, w in writes if "heading" in w and t <= 20][-1]

        def ticks_in(value):
            if isinstance(value, dict):
                yield from (value[key] for key in ("tick", "opened", "ended", "last_beat") if value.get(key))
            for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
                yield from ticks_in(inner)

        paths = ["state", "feed", "ties/neha/rohan", "rumours", "threads", "chronicle", "recap", "agent/neha"]
        paths += [f"threads/{thread['id']}" for thread in show.json("threads")]
        assert max(tick for path in paths for tick in ticks_in(show.json(path, tick=last))) == shown
        answer = show.post("/api/agent/neha/ask", json={"question": "What happened today?"}).json()
        assert max(ticks_in(answer)) == shown
        threads = [one for one in show.broadcast.room.threads(last, 300) if one.opened > shown]
        hidden = [f"frame/{shown + 1}", *(f"threads/{one.id}" for one in threads), f"mentions?event={later[0].id}"]
        for path in (*hidden, f"why/{later[0].id}", f"rumours/{later[-1].id}"):
            refusal = show.get(f"/api/{path}")
            assert refusal.status_code == 404, path
            assert str(later[-1].id + 1) not in refusal.text
        assert show.json("device", tick=last) == show.json("device", tick=shown) != show.broadcast.device.at(last)


def test_an_interview_is_not_told_what_is_still_to_be_shown(trio, model):
    model.answer = lambda call: valid(call, thought=f"Secret number {len(model.calls)}.")
    live(trio, ticks=6, think="always")
    thoughts = {e.tick: e.get("thought") for e in events(trio, "decided") if e.actor == "asha"}
    leave_the_picture_at(trio, 2, paused=True)
    with aired(trio) as show:
        show.post("/api/agent/asha/ask", json={"question": "What is your secret number?"})
    prompt = model.of_kind("interview")[-1].prompt
    assert max(thoughts) > 2
    assert not any(thought in prompt for tick, thought in thoughts.items() if tick > 2)


def test_the_calendars_meeting_waits_for_the_picture(tmp_path):
    meeting = {
        "name": "The Vote",
        "day": 1,
        "text": "A vote.",
        "hours": ["08:45", "09:00"],
        "meeting": {"goal": "Who pays?"},
    }
    town = hamlet(tmp_path / "pair", {"asha": {}, "bala": {}}, calendar={"calendar": [meeting]})
    with aired(town, speed=0.25, ahead=8) as show:
        opened = wait_until(lambda: events(town, "meeting_opened"))[0]
        until_it_stops_thinking(show)
        assert show.tick < opened.tick == show.town.tick
        assert (show.json("meetings"), show.json("meetings/now")["busy"]) == ([], False)
        assert show.get(f"/api/meetings/town-{opened.id}").status_code == 404
        wait_until(lambda: show.state()["status"]["hint"] is None)
        assert show.tick < opened.tick
        show.play_on(opened.tick + 1 - show.tick)
        assert show.json("meetings")[0]["ended"]


def test_cancel_ends_a_hung_summary_stop_ends_a_plan_and_a_long_last_message_is_summed_up(trio, model):
    model.answer = lambda call: Answer(delay=60) if call.kind in ("summary", "planning") else valid(call)
    live(trio, ticks=1, llm="offline")
    leave_the_picture_at(trio, 1, paused=True)
    with aired(trio) as show:
        show.post("/api/meetings", json={"agenda": {"goal": "Pick a colour", "max_turns": 2, "pattern": "sequential"}})
        wait_until(lambda: model.of_kind("summary"))
        assert show.post("/api/meetings/now/cancel").status_code == 200
        now = wait_until(lambda: not (now := show.json("meetings/now"))["busy"] and now)
        minutes = show.json(f"meetings/{now['meeting']}")
        assert minutes["summary"]["by"] == "instinct"

        show.post("/api/meetings", json={"agenda": {"goal": "Pick a name"}, "team_size": 2})
        wait_until(lambda: model.of_kind("planning"))
        stopped = show.post("/api/meetings/now/stop").json()
        assert (stopped["busy"], stopped["failed"]) == (False, False)
        assert stopped["note"] == "The meeting was called off before it began."

        show.post("/api/llm/offline")
        for message in minutes["history"]:
            message["words"] = "word " * 199 + "word!"
        show.post("/api/meetings/import", content=json.dumps(minutes | {"summary": None}))
        wait_until(lambda: [one for one in show.json("meetings") if one["id"].startswith("team") and one["ended"]])
