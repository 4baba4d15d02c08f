"""What goes to a model, what is made of its reply, and whose words win in the mind files."""

import json

import pytest

from engine.text import estimate_tokens
from mohalla import History, Town
from tests.hamlet import hamlet, preferring
from tests.model_server import Answer, valid
from tests.support import HOSTILE, cli, edit, events, live, minds, report


@pytest.fixture
def asha(tmp_path):
    return hamlet(tmp_path / "town", {"asha": "Asha, 40, mends clocks.\n"})


@pytest.fixture
def bedtime(tmp_path, model):
    """A town whose one resident goes to bed in the first tick, with a memory from before."""
    town = hamlet(tmp_path / "town", {"asha": "Asha, 40, mends clocks.\n"}, 'starts_at = "22:00"')
    live(town)
    return town


def acts(model):
    """The calls that only `--think always` makes."""
    return [call for call in model.of_kind("act") if "Your usual day:" in call.user]


def act_in(town):
    (decided,) = [event for event in events(town, "decided") if event.get("tool") not in ("plan", "aim")]
    return decided


def at_night(reply):
    by_day = preferring()
    return lambda call: reply(call) if call.kind == "night" else by_day(call)


def test_the_whole_soul_is_in_every_decision(town, model):
    live(town, ticks=1)
    decisions = [call for call in model.calls if call.resident]
    assert {call.kind for call in decisions} >= {"planning", "speak"}
    for call in decisions:
        soul = (town / "agents" / call.resident.lower() / "soul.md").read_text(encoding="utf-8")
        assert soul.split("---", 2)[2].strip() in call.system


def test_the_models_choice_and_thought_are_what_happens(asha, model):
    model.answer = lambda call: valid(
        call, **{"choice": call.menu[-1], "thought": "Tick."} if call in acts(model) else {}
    )
    live(asha, ticks=1, think="always")
    assert (act_in(asha).get("choice"), act_in(asha).get("by")) == (acts(model)[0].menu[-1], "model")
    assert " Tick." in minds(asha)["agents/asha/diary.md"]


@pytest.mark.parametrize("file", ["soul.md", "memory.md", "goals.md", "diary.md"])
def test_a_persons_edit_counts_from_the_next_turn_and_is_journalled(asha, model, file):
    with Town(asha, think="always") as town:
        town.run(1)
        with (asha / "agents/asha" / file).open("a") as mind:
            mind.write("\nThe pigeons are spies.\n")
        town.run(1)
        journal = town.history.archive.journal()
    first, second = acts(model)
    assert "pigeons" not in first.prompt
    assert "The pigeons are spies." in second.prompt
    assert any(row["tick"] == 2 and row.get("path") == f"agents/asha/{file}" for row in journal)


BAD_REPLIES = {
    "prose": lambda call: Answer("I think I shall have some soup."),
    "empty": lambda call: Answer(""),
    "null": lambda call: Answer(None),
    "off the menu": lambda call: valid(call, choice="rob the bank"),
    "a negative amount": lambda call: valid(call, choice="lend Bela ₹-500"),
    "a number": lambda call: valid(call, choice=-1),
    "a list": lambda call: Answer("[]"),
    "no words": lambda call: valid(call, thought="..."),
    "a refusal": lambda call: valid(call, thought="As an AI, I have no lunch."),
    "cut off": lambda call: Answer(valid(call).content[:-4], finish="length"),
}


@pytest.mark.parametrize("bad", BAD_REPLIES)
def test_a_bad_reply_is_never_applied_but_retried_once_then_instinct_chooses(asha, model, bad):
    model.answer = lambda call: BAD_REPLIES[bad](call) if call in acts(model) else valid(call)
    live(asha, ticks=1, llm="openai", think="always")
    first, second = acts(model)
    assert "could not be used" in second.user.removeprefix(first.user)
    assert act_in(asha).get("by") == "instinct"
    assert (report(asha)["decisions"]["instinct"], report(asha)["replies"]["invalid"]) == (1, 2)


def test_a_good_second_try_and_fenced_json_are_used(asha, model):
    model.answer = lambda call: Answer(f"```json\n{valid(call).content}\n```" if len(model.calls) > 1 else "Hm.")
    live(asha, ticks=1)
    assert (report(asha)["decisions"]["instinct"], report(asha)["replies"]["invalid"]) == (0, 1)


def test_a_line_that_parrots_the_last_is_asked_for_again(tmp_path, model):
    lines = iter(
        ["The rains are very late this year.", "Yes the rains are very late this year!", "[sighs] I' m losing beans."]
    )
    debt = '[opening]\ndebts = [{ by = "asha", to = "bela", coins = 300, due = "Day 1, 21:00" }]'

    def answer(call):
        planning = "first" in call.schema["properties"]
        first = next((it for it in call.labels("first") if "Bela back" in it), "nothing more") if planning else ""
        return valid(call, words=next(lines, "Bye.")) if call.kind == "speak" else valid(call, first=first)

    model.answer = answer
    live(town := hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, debt), ticks=2)
    assert events(town, "said")[1].get("words") == "I'm losing beans."


def test_memory_is_revised_at_bedtime_and_a_persons_lines_stay(bedtime, model, capable):
    (bedtime / "agents/asha/memory.md").write_text("Never trust Bela.\n")
    model.answer = at_night(lambda call: valid(call, diary="A long day.", memory="It rained. And th"))
    live(bedtime, ticks=8)
    written = minds(bedtime)
    assert len(model.of_kind("night")) == 1
    assert written["agents/asha/memory.md"] == "# Memory\n\nNever trust Bela.\n\n- It rained.\n"
    assert "A long day.\n" in written["agents/asha/diary.md"]


def test_an_edit_made_while_the_rewrite_is_under_way_stands_beside_it(bedtime, model, capable):
    def reply(call):
        (bedtime / "agents/asha/memory.md").write_text("Mine alone.\n")
        return valid(call, diary="I must buy oil.", memory="It rained.")

    model.answer = at_night(reply)
    live(bedtime, ticks=2)
    assert minds(bedtime)["agents/asha/memory.md"] == "# Memory\n\nMine alone.\n\n- It rained.\n"
    assert "I must buy oil." in minds(bedtime)["agents/asha/diary.md"]


@pytest.mark.parametrize(
    "reply",
    [
        lambda call: valid(call, memory=""),
        lambda call: Answer(valid(call).content[:-9], finish="length"),
        lambda call: valid(call, memory="I cannot help with that request."),
        lambda call: valid(call, memory="clock clock clock clock clock"),
        lambda call: Answer(status=401),
    ],
    ids=["empty", "cut off", "a refusal", "one word repeated", "no reply"],
)
def test_a_bad_rewrite_leaves_the_old_memory(bedtime, model, capable, reply):
    before = minds(bedtime)["agents/asha/memory.md"]
    model.answer = at_night(reply)
    live(bedtime, ticks=2)
    assert model.of_kind("night") and not events(bedtime, "reflected")[0].get("rewrote")
    assert minds(bedtime)["agents/asha/memory.md"] == before


def test_a_huge_memory_is_budgeted_the_soul_and_menu_stay_whole_and_the_user_is_told_once(town, model):
    memory = "".join(f"- Thing number {number} that I must remember.\n" for number in range(750))
    (town / "agents/rohan/memory.md").write_text(memory)
    notices = live(town, ticks=3, think="always")
    assert len(memory) > 30_000
    assert [notice.partition(":")[0] for notice in notices] == ["agents/rohan/memory.md"]
    for call in (call for call in model.of_kind("act") if call.resident == "Rohan"):
        assert estimate_tokens(call.prompt) + call.body["options"]["num_predict"] < call.body["options"]["num_ctx"]
        assert all(part in call.prompt for part in ("You are Rohan Kapoor", "pretends to go", "number 749", *call.menu))
    assert memory in (town / "agents/rohan/memory.md").read_text()


def test_a_soul_too_long_for_the_context_is_never_sent_cut(asha, model):
    edit(asha / "agents/asha/soul.md", "clocks", "clocks and watches, " * 900)
    (notice,) = live(asha, ticks=1)
    assert "raise LLM_CONTEXT_TOKENS" in notice
    assert not any(call.resident for call in model.calls)


def test_model_text_stays_text_in_the_diary_and_the_terminal(asha, model):
    model.answer = lambda call: valid(call, thought=HOSTILE)
    live(asha, ticks=1, think="always")
    diary, decided = minds(asha)["agents/asha/diary.md"], act_in(asha)
    assert [line for line in diary.splitlines() if line.startswith("#")] == ["## Day 1, 08:00"]
    assert "\\<img" in diary
    assert "\\[link]" in diary
    shown = cli("log", "--town", asha).out + cli("why", decided.id, "--town", asha).out
    assert "<img src=x" in shown
    assert not {"\x1b", "\x07"} & set(diary + shown)


def test_what_a_person_deletes_from_a_diary_stays_deleted(asha):
    live(asha, ticks=1, think="always")
    (asha / "agents/asha/diary.md").unlink()
    live(asha, ticks=2, think="always")
    assert "08:00" not in minds(asha)["agents/asha/diary.md"]


def test_nothing_in_a_prompt_or_in_the_state_piles_up_as_the_town_ages(tmp_path):
    friends = '[opening]\nfriendships = [{ by = "asha", to = "bela", over = "tea" }]'
    settings = f"tick_minutes = 120\n[mind]\nmemory_tokens = 60\nrecall_tokens = 40\nday_tokens = 200\n{friends}"
    town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}, "chand": {}}, settings)
    live(town, days=16)
    with History(town) as history:
        plans = [history.why(event.id).turn.context for event in history.events(types=["planned"], last=12)]
        assert len(json.dumps(history.state())) < 1.2 * len(json.dumps(history.state(12)))
    for section, budget in {"notes": 60, "past": 40, "day": 200}.items():
        assert max(estimate_tokens(plan.get(section, "")) for plan in plans) < budget + 20
    assert any("notes" in plan and "past" in plan for plan in plans)
