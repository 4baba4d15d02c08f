import json
import threading

import pytest

from engine.mind.interview import interview
from engine.state.meeting import MeetingCommand
from mohalla import Agenda, History, Town, TownError
from mohalla.meetings.book import MeetingBook
from tests.hamlet import hamlet
from tests.model_server import Answer, valid
from tests.support import HOSTILE, OnAir, Program, cli, events, live, minds, unused_port, wait_until, world

GOAL = "Decide how to pay for the broken lift"


@pytest.fixture
def flats(tmp_path):
    souls = {"asha": {"role": "treasurer", "pretend_tools": ["ledger"]}, "bela": {}, "chand": {"role": "mechanic"}}
    return hamlet(tmp_path / "town", souls, '[opening]\ngrudges = [{ by = "bela", to = "asha", over = "the drums" }]')


def hold(town, llm=None, **terms):
    with Town(town, llm=llm) as running:
        return running.meetings.call(Agenda(goal=GOAL, **{"max_turns": 6} | terms)).result(90)


def order(minutes):
    return "".join(line.speaker[0] for line in minutes.history)


def always_chand(call):
    spec = call.schema["properties"].get("speaker") or call.schema["properties"].get("next") or {"enum": [""]}
    return valid(call, speaker=spec["enum"][-1], next=max(spec["enum"]))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("sequential", "abcabc"), ("group", "cbcbcb"), ("handoff", "cbcbcb"), ("manager", "acacac")],
)
def test_each_pattern_has_its_order(flats, model, pattern, expected):
    model.answer = always_chand
    assert order(hold(flats, pattern=pattern)) == expected
    assert len(model.of_kind("chair")) == {"group": 6, "handoff": 1}.get(pattern, 0)


def test_a_group_falls_back_on_round_robin(flats, model):
    model.answer = lambda call: valid(call, speaker="The postman")
    assert order(hold(flats, members=["chand", "asha", "bela"])) == "cabcab"


def test_a_concurrent_round_is_in_parallel_and_from_the_same_context(flats, model):
    all_at_once = threading.Barrier(3)

    def answer(call):
        if call.kind == "speak":
            all_at_once.wait(60)
        return valid(call)

    model.answer = answer
    minutes = hold(flats, "openai", pattern="concurrent")
    assert sorted(order(minutes)[:3]) == sorted(order(minutes)[3:]) == ["a", "b", "c"]
    seen = [
        [line.words in call.user.partition("The goal")[2] for line in minutes.history]
        for call in model.of_kind("speak")
    ]
    assert seen == [[False] * 6] * 3 + [[True] * 3 + [False] * 3] * 3


def test_members_bring_their_grudges_converge_from_70_percent_and_are_summed_up_at_the_cap(flats, model):
    minutes = hold(flats, pattern="sequential", max_turns=10)
    assert "You are angry with Asha over the drums." in model.calls[1].user
    assert ["converge" in call.user for call in model.of_kind("speak")] == [False] * 7 + [True] * 3
    assert (minutes.summary.why, minutes.summary.by) == ("the turn cap was reached", "model")
    (number,) = minutes.summary.decision.cites
    assert f"(message {number}, " in minutes.markdown
    assert minutes.history[number - 1].event in events(flats, "meeting_ended")[0].causes


def test_any_member_can_declare_the_goal_complete(flats, model):
    model.answer = lambda call: valid(call, goal_complete=call.resident == "Bela")
    minutes = hold(flats, pattern="sequential")
    assert (order(minutes), minutes.summary.why) == ("ab", "Bela declared the goal complete")


def test_fast_mode_keeps_messages_very_short(flats, model):
    model.answer = lambda call: valid(
        call, words=f"Number {call.number} it is. " + "And then I go on for ever. " * 3 + "So long " * 30
    )
    assert max(len(line.words) for line in hold(flats, fast=True, max_turns=1).history) <= 80
    assert "ten words at most" in model.of_kind("speak")[0].user


def test_a_pretend_tools_result_is_marked_as_imagined_wherever_it_goes(flats, model):
    model.answer = lambda call: (
        valid(call, choice=min(call.menu, key=lambda label: "ledger" not in label))
        if call.kind == "speak"
        else valid(call, decision_message="1")
    )
    minutes = hold(flats, pattern="sequential", max_turns=2)
    assert [line.imagined for line in minutes.history] == ["ledger", None]
    assert "Asha: (Imagined result of the ledger)" in model.calls[1].user
    assert "(message 1, Asha, imagined)" in minutes.markdown


def test_the_summary_is_safe_markdown_and_cites_only_real_messages(flats, model):
    model.answer = lambda call: valid(call, decision=HOSTILE, decision_message="99" if len(model.calls) < 4 else "2")
    minutes = hold(flats, pattern="sequential", max_turns=2)
    assert minutes.summary.decision.cites == (2,)
    assert [line for line in minutes.markdown.splitlines() if line.startswith("#")] == [f"# {GOAL}"]
    assert "\\<img" in minutes.markdown


def test_a_residents_meeting_holds_the_clock_and_is_remembered(flats, model):
    live(flats, ticks=2)
    model.answer = lambda call: valid(call, decision="Everyone pays a third.")
    hold(flats, members=["asha", "bela"])
    assert world(flats).tick == 2
    live(flats, ticks=1)
    remembered = {path.split("/")[1] for path, text in minds(flats).items() if "Everyone pays a third." in text}
    assert remembered == {"asha", "bela"}
    with History(flats) as history:
        assert any("pays a third" in event.text for event in history.ask("bela", "Who pays for the lift?").recalled)
        assert history.replay().difference is None


def test_it_ends_when_a_member_leaves_the_town(flats, model, tmp_path):
    def answer(call):
        if call.resident == "Bela":
            (flats / "agents/chand").rename(tmp_path / "chand")
        return valid(call)

    model.answer = answer
    minutes = hold(flats, pattern="sequential")
    assert (order(minutes), minutes.summary.why) == ("ab", "a member left the town")
    assert cli("replay", "--town", flats).status == 0


def test_the_calendar_can_call_one(tmp_path):
    occasion = {
        "name": "AGM",
        "text": "The AGM is on.",
        "day": 1,
        "hours": ["08:15", "09:00"],
        "meeting": {"goal": GOAL},
    }
    town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, calendar={"calendar": [occasion]})
    live(town, ticks=6)
    assert [event.tick for event in events(town, "meeting_opened", "meeting_ended", "meeting_broke_up")] == [2, 2, 3]
    assert "No model summed it up" in MeetingBook(town).all()[0].markdown
    assert cli("replay", "--town", town).status == 0


def test_words_stream_as_a_preview_and_a_cancelled_reply_counts_for_nothing(flats, model):
    halfway = threading.Event()
    long_winded = "I have been thinking about this lift for a very long time indeed, and here is all of it."

    def answer(call):
        slow = call.kind == "speak" and call.resident == "Bela"
        return Answer(valid(call, words=long_winded).content, halfway=halfway) if slow else valid(call)

    model.answer = answer
    with Town(flats, llm="openai") as town:
        holding = town.meetings.call(Agenda(goal=GOAL, pattern="sequential", max_turns=3))
        assert long_winded.startswith(wait_until(lambda: town.meetings.sitting.previews.get("bela")))
        assert order(town.meetings.book.read(town.meetings.sitting.meeting)) == "a"
        with pytest.raises(TownError, match="under way"):
            town.meetings.call(Agenda(goal="Another"))
        assert town.meetings.interrupt("cancel").result()
        assert order(holding.result(90)) == "ac"
        halfway.set()
        assert town.history.archive.rows("SELECT resident FROM tasks WHERE status = 'cancelled'") == [("bela",)]
    assert cli("replay", "--town", flats).status == 0


def hanging_after(model, messages):
    model.answer = lambda call: (
        Answer(delay=90) if call.kind == "speak" and len(model.of_kind("speak")) > messages else valid(call)
    )


def test_ctrl_c_sums_up_at_once_and_a_crash_is_resumed(flats, model):
    arguments = ("meeting", GOAL, "--town", flats, "--pattern", "sequential", "--max-turns", 4)
    hanging_after(model, 2)
    with Program(*arguments) as command:
        command.says("  2  Bela: ")
        assert command.interrupt() == 0
        assert "It ended because it was stopped early." in command.output
    model.calls.clear()
    with Program(*arguments) as command:
        command.says("  2  Bela: ")
    listed = cli("meeting", "--list", "--town", flats).out.splitlines()[2:]
    assert [row.split()[5] for row in listed] == ["ended", "open"]
    model.answer = valid
    stopped, crashed = (row.split()[0] for row in listed)
    assert "  4  Asha: " in cli("meeting", "--resume", crashed, "--town", flats).out
    assert order(MeetingBook(flats).read(crashed)) == "abca"
    assert "  3  Chand: " in cli("meeting", "--resume", stopped, "--max-turns", 1, "--town", flats).out


def test_the_command_goes_through_a_running_towns_queue(flats):
    with OnAir(flats, "--no-window", "--speed", 16) as show:
        held = cli("meeting", GOAL, "--town", flats, "--max-turns", 3)
        assert "The town is running" in held.err
        assert "**Decision:**" in held.out
        assert "two members or more" in cli("meeting", "Sulk", "--town", flats, "--cast", "asha").err
        assert not list(flats.glob("world/inbox/*"))
        tick = events(flats, "meeting_ended")[0].tick
        show.reaches(tick + 2)
        assert show.get(f"/api/frame/{tick}").status_code == 200


def test_a_fresh_team_is_planned_exported_and_imported_and_the_town_is_untouched(flats, model, tmp_path):
    names = iter(["Uma", "Uma", "Vik", "Wen"])
    model.answer = lambda call: valid(call, name=next(names)) if "name" in call.schema["properties"] else valid(call)
    file = tmp_path / "minutes.json"
    held = cli("meeting", GOAL, "--town", flats, "--cast", "new", "--size", 3, "--max-turns", 3, "--export", file)
    assert "Step 6 of 6" in held.err
    exported = json.loads(file.read_text(encoding="utf-8"))
    assert [member["name"] for member in exported["plan"]["members"]] == ["Uma", "Vik", "Wen"]
    assert exported["plan"]["links"]
    assert (len(exported["history"]), exported["settings"]["max_turns"]) == (3, 3)
    model.calls.clear()
    file.write_text(file.read_text(encoding="utf-8"), encoding="utf-16")
    assert exported["markdown"] in cli("meeting", "--import", file, "--town", flats).out
    assert [minutes.id[:5] for minutes in MeetingBook(flats).all()] == ["team1", "team2"]
    assert not model.calls
    assert not (flats / "world/history.db").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1,', '"format": 1,,', "line 2: this is not valid JSON"),
        ('"format": 1', '"format": 7', "format is 7"),
        ('"speaker": "asha"', '"speaker": "zed"', '"zed" is not the id of a member'),
        ('"pattern": "group"', '"pattern": "mob"', "pattern is 'mob'"),
        ('"cites": [', '"cites": [77, ', "cites message 77"),
    ],
)
def test_a_bad_import_gets_a_clear_error_and_makes_nothing(flats, tmp_path, old, new, message):
    file = tmp_path / "minutes.json"
    cli("meeting", GOAL, "--town", flats, "--max-turns", 2, "--export", file)
    file.write_text(file.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    refused = cli("meeting", "--import", file, "--town", flats)
    assert refused.err.startswith(str(file))
    assert message in refused.err
    assert not (flats / "meetings").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a goal"),
        ([GOAL, "--cast", "asha"], "two members or more"),
        ([GOAL, "--cast", "asha,bella"], 'Did you mean "bela"?'),
        ([GOAL, "--cast", "new"], "needs a language model"),
        ([" "], "goal: it is blank"),
        ([GOAL, "--export", "."], "Name a file"),
        (["x" * 500], "The meeting's goal is"),
        (["--show", "../x-1"], "There is no meeting"),
    ],
)
def test_a_meeting_that_cannot_be_held_says_why(flats, arguments, message):
    refused = cli("meeting", *arguments, "--town", flats)
    assert (refused.status, message in refused.err) == (1, True), refused.err


@pytest.mark.parametrize("provider", ["openai", "azure"])
def test_openai_and_azure_get_a_strict_schema_and_a_stream(flats, model, monkeypatch, provider):
    for name, value in {"ENDPOINT": model.url, "API_KEY": "azure-key", "DEPLOYMENT": "mine"}.items():
        monkeypatch.setenv(f"AZURE_OPENAI_{name}", value)
    with Town(flats, llm="offline") as town:
        minutes = town.meetings.call(Agenda(goal=GOAL, pattern="manager", max_turns=1), provider=provider).result(90)
        assert town.models.provider == "offline"
    call = model.calls[0]
    assert call.path.startswith({"openai": "/v1/chat", "azure": "/openai/deployments/mine/chat"}[provider])
    assert call.body["stream"] is call.body["response_format"]["json_schema"]["strict"] is True
    assert call.schema["required"] == ["choice", "words", "next", "goal_complete"]
    assert minutes.history[0].by == "model"


@pytest.fixture
def society(tmp_path):
    settings = """[[offices]]
id = "president"
title = "president"
holder = "asha"
"""
    return hamlet(tmp_path / "society", {"asha": {"age": 50}, "bela": "You are Bela.", "chand": {"age": 12}}, settings)


@pytest.mark.parametrize("ticks_between", [0, 3])
def test_a_motion_is_voted_on_once_however_often_its_meeting_goes_on(society, ticks_between):
    with Town(society) as town:
        first = town.meetings.call(Agenda(goal=GOAL, max_turns=2, motion=["leave_office(president)"])).result(90)
        town.run(ticks_between)
        town.meetings.resume(first.id, 2).result(90)
        town.run(3)
        (minutes,) = town.meetings.all()
        (result,) = events(society, "vote_ended")
        assert town.meetings.read(first.id, until=result.tick - 1).vote is None
    assert (minutes.id, minutes.history[:2], len(minutes.history)) == (first.id, first.history, 4)
    assert dict(minutes.vote) == {name: result.get(name) for name in ("ayes", "noes", "carried")}
    assert f"{result.get('ayes')} for and {result.get('noes')} against." in minutes.markdown
    assert cli("replay", "--town", society).status == 0


def test_an_import_has_the_motion_the_vote_the_ages_and_the_links_of_its_export(society, tmp_path):
    file = tmp_path / "minutes.json"
    cli("meeting", "Warm up", "--town", society)
    cli("meeting", GOAL, "--town", society, "--max-turns", 2, "--motion", "leave_office(president)")
    live(society, ticks=3)
    exported = MeetingBook(society).all()[1]
    cli("meeting", "--show", exported.id, "--town", society, "--export", file)
    assert cli("meeting", "--import", file, "--town", society).status == 0
    imported = MeetingBook(society).all()[2]
    assert (imported.settings, imported.plan) == (exported.settings, exported.plan)
    assert imported.vote == exported.vote is not None
    assert [member.age for member in imported.plan.members] == [50, None, 12]
    team = world(society / "meetings/team1").residents
    assert 0 < min(abs(link.warmth) for link in exported.plan.links if link.warmth) < 0.5
    assert all(team[link.member].tie(link.toward).warmth == link.warmth for link in exported.plan.links)
    assert cli("meeting", "--resume", imported.id, "--max-turns", 1, "--town", society).status == 0


def test_an_import_that_cannot_be_held_leaves_no_folder(flats, tmp_path):
    file = tmp_path / "minutes.json"
    cli("meeting", GOAL, "--town", flats, "--max-turns", 2, "--export", file)
    assert cli("meeting", "--import", file, "--town", flats, "--llm", "openai").status == 1
    assert not (flats / "meetings").exists()


def test_going_on_uses_the_provider_that_was_chosen_and_no_other(flats, model, tmp_path):
    with Town(flats, llm="offline") as town:
        paid = town.meetings.call(Agenda(goal=GOAL, max_turns=1), provider="openai").result(90)
        again = town.meetings.resume(paid.id, 1).result(90)
        assert (again.id, [line.by for line in again.history]) == (paid.id, ["model", "model"])
        model.calls.clear()
        # A file cannot choose a provider.
        town.meetings.bring_in(again.model_copy(update={"summary": None}).model_dump_json(), "file").result(90)
    assert "--llm openai" in cli("meeting", "--resume", paid.id, "--town", flats).err
    with Town(flats, llm="openai") as town:
        free = town.meetings.call(Agenda(goal=GOAL, max_turns=1), provider="offline").result(90)
        town.meetings.resume(free.id, 1).result(90)
        assert cli("meeting", GOAL, "--town", flats, "--llm", "offline").status == 0
        assert town.models.provider == "openai"
    assert cli("meeting", "--resume", free.id, "--town", flats).status == 0
    assert not model.calls


def test_a_teams_provider_is_not_the_towns_and_a_backend_picked_during_a_meeting_stays(flats, model):
    go_on = threading.Event()
    model.answer = lambda call: go_on.wait(60) and valid(call)
    with Town(flats, llm="ollama") as town:
        town.meetings.call(Agenda(goal=GOAL), team_size=2, provider="openai")
        wait_until(lambda: model.calls)
        assert town.models.provider == "ollama"
        town.meetings.interrupt("stop").result()
        model.calls.clear()
        holding = town.meetings.call(Agenda(goal=GOAL, max_turns=1), provider="openai")
        wait_until(lambda: model.calls)
        town.wait_for(town.models.switch("offline"))
        go_on.set()
        assert [line.by for line in holding.result(90).history] == ["model"]
        assert town.models.provider == "offline"


def test_an_interview_during_a_meeting_does_not_use_the_meetings_provider(flats, model):
    go_on = threading.Event()
    model.answer = lambda call: (call.kind != "speak" or go_on.wait(60)) and valid(call)
    with Town(flats, llm="ollama") as town:
        holding = town.meetings.call(Agenda(goal=GOAL, pattern="sequential", max_turns=1), provider="openai")
        wait_until(lambda: model.calls)
        asking = town.submit(interview(flats, town.store.archive, town.models, "bela", "How are you?"))
        wait_until(lambda: model.calls[1:])
        go_on.set()
        asking.result(90), holding.result(90)
    assert [call.path.startswith("/v1/") for call in model.calls] == [True, False, True]


@pytest.mark.parametrize(
    ("chosen", "towns", "by"),
    [("ollama", "openai", "model"), ("offline", "openai", "instinct"), ("openai", "ollama", "instinct")],
)
def test_a_meeting_that_was_cut_off_never_goes_on_with_another_provider(flats, model, chosen, towns, by):
    agenda = Agenda(goal=GOAL, pattern="sequential", max_turns=1)
    with Town(flats, llm=chosen) as town:
        town.wait_for(town.engine.sit(MeetingCommand(action="open", agenda=agenda, provider=chosen)))
    with Town(flats, llm=towns) as town:
        town.run(1)
        (minutes,) = town.meetings.all()
        assert (minutes.history[0].by, minutes.summary.by) == (by, by)
        assert any("--llm openai" in notice for notice in town.notices) == (chosen == "openai")
        for_the_meeting = [call for call in model.calls if "goal_complete" in call.schema["properties"]]
        assert [call.path for call in for_the_meeting] == ["/api/chat"] * (chosen == "ollama")
        assert town.history.replay().difference is None


def test_a_second_stop_keeps_the_summary_and_the_markdown_has_the_transcript_throughout(flats, model):
    summed_up = threading.Event()

    def answer(call):
        if call.kind == "summary":
            summed_up.wait(60)
        return Answer(delay=90) if call.resident == "Chand" else valid(call)

    model.answer = answer
    with Town(flats) as town:
        holding = town.meetings.call(Agenda(goal=GOAL, pattern="sequential"))
        wait_until(lambda: len(model.of_kind("speak")) == 3)
        so_far = town.meetings.read(town.meetings.sitting.meeting)
        town.meetings.interrupt("stop").result()
        wait_until(lambda: model.of_kind("summary"))
        assert town.meetings.interrupt("stop").result()
        summed_up.set()
        ended = holding.result(90)
    assert (ended.summary.by, len(model.of_kind("summary"))) == ("model", 1)
    for minutes in (so_far, ended):
        first, second = minutes.history
        assert f"\n1. Asha: {first.words}\n2. Bela: {second.words}\n" in minutes.markdown


def test_two_meetings_that_the_calendar_calls_at_once_are_both_held(tmp_path):
    occasions = [
        {"name": goal, "text": "It is on.", "day": 1, "hours": ["08:15", "08:30"], "meeting": {"goal": goal}}
        for goal in ("The lift", "The roof")
    ]
    town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, calendar={"calendar": occasions})
    live(town, ticks=2)
    live(town, ticks=3)
    assert [(e.tick, e.get("goal")) for e in events(town, "meeting_ended")] == [(2, "The lift"), (3, "The roof")]
    assert cli("replay", "--town", town).status == 0


def test_a_meeting_goes_on_without_a_member_who_has_left(flats, tmp_path):
    first = hold(flats, pattern="sequential", max_turns=3)
    (flats / "agents/chand").rename(tmp_path / "chand")
    live(flats, ticks=1)
    with Town(flats) as town:
        assert order(town.meetings.resume(first.id, 3).result(90)) == "abcaba"


def test_a_town_still_waits_for_its_own_backend_after_a_meeting_on_another(flats, model, monkeypatch):
    monkeypatch.setenv("OLLAMA_BASE_URL", f"http://127.0.0.1:{unused_port()}")
    monkeypatch.setenv("LLM_WHEN_DOWN", "wait")
    with Town(flats, patient=True) as town:
        town.meetings.call(Agenda(goal=GOAL, max_turns=1), provider="openai").result(90)
        assert town.models.is_awaited


def test_what_a_model_says_at_a_meeting_with_a_child_is_screened(society, model):
    with Town(society) as town:
        model.answer = lambda call: valid(call, romantic=True)
        minutes = town.meetings.call(Agenda(goal=GOAL, pattern="sequential", max_turns=2)).result(90)
    assert [line.by for line in (*minutes.history, minutes.summary)] == ["instinct"] * 3
