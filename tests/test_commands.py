import json
import subprocess
import sys

import pytest

from tests.support import ROOT, Program, cli, edit, events, live, minds, report, wait_until, world


def files(folder):
    kept = (path for path in sorted(folder.rglob("*")) if path.is_file() and not path.name.endswith(("-shm", "-wal")))
    return {path: path.read_bytes() for path in kept}


def test_the_module_is_the_same_program():
    done = subprocess.run([sys.executable, "-m", "mohalla", "--help"], cwd=ROOT, capture_output=True, text=True)
    assert all(command in done.stdout for command in ("new", "add", "check", "log", "why", "report", "ask"))


def test_headless_lives_that_much_more_time(town):
    assert "Day 1, 08:30 (tick 3)" in cli("--town", town, "--headless", "--ticks", 3).out
    second = cli("--town", town, "--headless", "--ticks", 2)
    assert "No language model" in second.out
    assert "(tick 5)" in second.out


@pytest.mark.parametrize("residents", [1, 14])
def test_new_makes_a_town_of_any_size_that_lives(tmp_path, residents):
    assert cli("new", tmp_path / "made", "--residents", residents).status == 0
    live(tmp_path / "made", ticks=4)
    assert len(report(tmp_path / "made")["residents"]) == residents
    assert cli("check", "--town", tmp_path / "made").status == 0


def test_add_makes_a_soul_and_they_move_in(town):
    live(town, ticks=1)
    assert cli("add", "Asha Rao", "--town", town).status == 0
    live(town, ticks=2)
    assert events(town, "moved_in")[-1].text == "Asha Rao moved into Gulmohar Heights."
    assert "agents/Asha Rao/diary.md" in minds(town)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["new", "{town}"], "already exists and is not empty"),
        (["new", "{town}-2", "--from", "gurgoan"], 'Did you mean "gurgaon"?'),
        (["new", "{town}-2", "--residents", "5000"], "from 1 to 2000"),
        (["add", "Rohan", "--town", "{town}"], "already exists"),
        (["add", "../up", "--town", "{town}"], "cannot name a folder"),
        (["log", "--town", "{town}/agents"], "is not a town"),
        (["log", "--town", "{town}", "--who", "rohann"], 'Did you mean "rohan"?'),
        (["log", "--town", "{town}", "--type", "sayd"], 'Did you mean "said"?'),
        (["why", "999999", "--town", "{town}"], "There is no event 999999"),
        (["rumour", "1", "--town", "{town}"], "is not a rumour"),
        (["ask", "rohan", " ", "--town", "{town}"], "Ask a question"),
        (["--town", "{town}", "--headless"], "go together"),
        (["meeting", "Shut it", "--cast", "new", "--motion", "close(cafe)", "--town", "{town}"], "has no lives"),
        (["--town", "{town}", "log"], "Options go after"),
        (["--town", "{town}", "--headless", "--ticks", "1", "--llm", "gpt"], "The backend is 'gpt'"),
    ],
)
def test_a_users_error_is_one_plain_message_and_changes_nothing(lived, arguments, message):
    before = files(lived.parent)
    result = cli(*(argument.format(town=lived) for argument in arguments))
    assert result.status == 1
    assert message in result.err
    assert result.err.count("\n") == 1
    assert files(lived.parent) == before


def test_a_flag_that_does_nothing_where_it_stands_is_named(lived):
    assert not cli("report", "--town", lived).err
    result = cli("--reset", "report", "--town", lived)
    assert (result.status, result.err.count("\n")) == (0, 1) and "--reset before a command's name" in result.err


def test_reading_a_town_that_has_not_begun_says_how_to_begin(town):
    assert "has no history yet" in cli("report", "--town", town).err


def test_log_filters_and_prints_one_object_a_line(lived):
    printed = cli("log", "--town", lived, "--json", "--who", "Neha", "--type", "said").out
    lines = [json.loads(line) for line in printed.splitlines()]
    assert len(lines) > 10
    for line in lines:
        assert {"id", "tick", "type", "actor", "place", "witnesses", "causes", "text"} <= line.keys()
        assert line["type"] == "said"
        assert "neha" in (line["actor"], line["to"])


def test_log_follows_a_town_as_it_lives(town):
    live(town, ticks=1)
    with Program("log", "--town", town, "--follow", "--json") as following:
        following.says('"tick": 1,')
        live(town, ticks=3)
        last = events(town)[-1].id
        wait_until(lambda: f'"id": {last},' in following.output)
        ids = [json.loads(line)["id"] for line in following.output.splitlines()]
    assert ids == list(range(ids[0], last + 1))


def test_why_shows_the_trigger_the_exact_context_the_menu_and_the_raw_reply(town, model):
    live(town, ticks=1)
    live(town, ticks=3, llm="offline")
    decided = next(it for it in events(town, "decided") if it.get("by") == "model")
    call = next(call for call in model.calls if call.resident.casefold().startswith(decided.actor))
    receipt = json.loads(cli("why", decided.id, "--town", town, "--json").out)
    assert "\n\n".join(receipt["turn"]["context"].values()) == call.prompt
    assert {label for label, _ in receipt["turn"]["menu"]} == set(call.labels("first")) - {"nothing more"}
    assert receipt["askings"][0]["reply"]["text"] == model.answer(call).content
    shown = cli("why", decided.id, "--town", town).out
    assert all(part in shown for part in ("Decided by model", "The day is ahead of you.", "Raw reply from ollama"))
    routine = next(event for event in events(town, "decided") if event.get("by") == "habit")
    assert "Decided by habit" in cli("why", routine.id, "--town", town).out


def test_report_counts_calls_tokens_and_who_decided(town, model):
    live(town, ticks=2)
    live(town, ticks=30, llm="offline")
    figures = json.loads(cli("report", "--town", town, "--json").out)
    asked = [call for call in model.calls if call.resident]
    assert figures["tick"] == 32
    assert figures["decisions"]["model"] == sum(it.kind != "advice" and not it.is_a_reminder for it in asked)
    assert figures["decisions"]["instinct"] > 0 < figures["decisions"]["habit"]
    assert figures["prompt_tokens"] >= sum(len(call.prompt) // 4 for call in asked) > figures["completion_tokens"] > 0
    assert figures["cost"] == 0
    assert "screen time" in cli("report", "--town", town).out


def test_check_passes_a_persons_edits_and_fails_only_a_fault(lived):
    (lived / "agents/neha/diary.md").write_text("I tore it all out.\n")
    (lived / "agents/neha/memory.md").write_text("Trust nobody.\n")
    checked = cli("check", "--town", lived, "--llm", "ollama")
    assert checked.status == 0
    for part in ("history is whole", "neha/diary.md lacks", "memory.md has been edited", "Cannot connect", "display"):
        assert part in checked.out
    edit(lived / "agents/rohan/soul.md", "home: pg", "home: pgg")
    checked = cli("check", "--town", lived)
    assert checked.status == 1
    assert 'ERROR  agents/rohan/soul.md: home names "pgg", which is not a place. Did you mean "pg"?' in checked.out


def test_reset_keeps_the_souls_and_backs_up_the_rest(lived):
    diary, soul = minds(lived)["agents/neha/diary.md"], (lived / "agents/neha/soul.md").read_bytes()
    assert "(tick 1)" in cli("--town", lived, "--reset", "--headless", "--ticks", 1).out
    (backup,) = (lived / "backups").iterdir()
    assert minds(backup)["agents/neha/diary.md"] == diary
    assert report(backup)["tick"] == 288
    assert (lived / "agents/neha/soul.md").read_bytes() == soul
    assert minds(lived)["agents/neha/diary.md"].count("## Day") == 1


def test_ask_answers_from_what_they_know_and_leaves_no_trace(lived, model):
    before = files(lived)
    asked = cli("ask", "Deepa", "Did Rohan repay the loan?", "--town", lived)
    assert asked.out.startswith("Deepa [model]: This is my answer")
    assert "₹800" in model.calls[0].user
    assert "[instinct, no language model]" in cli("ask", "deepa", "Well?", "--town", lived, "--llm", "offline").out
    assert files(lived) == before


def test_rumour_and_ties_show_their_receipts(lived):
    far = max(json.loads(cli("rumour", "--town", lived, "--json").out), key=lambda rumour: rumour["hops"])
    tree = cli("rumour", far["id"], "--town", lived).out
    assert "had it at first hand" in tree
    assert "\n" + "    " * far["hops"] in tree
    ties = cli("ties", "vikram", "rohan", "--town", lived).out
    assert "the guitar at midnight" in ties
    assert "(trust -0.20, warmth -0.10)" in ties


@pytest.mark.parametrize("residents", [1, 3, 6, 9])
def test_a_smaller_town_names_nobody_who_is_not_there(residents):
    cli("new", "small", "--residents", residents)
    assert "note   world" not in cli("check", "--town", "small").out
    assert live("small", ticks=1) == []
    assert bool(world("small", 0).promises) == (residents > 3)
