"""A resident's day in their prompts, and the notes that they make of it."""

from itertools import pairwise

from benchmarks.recall import talk
from engine.rules.view import View
from engine.state.tick import Tick
from engine.text import estimate_tokens
from mohalla import Town
from tests.hamlet import hamlet, preferring
from tests.model_server import valid
from tests.support import edit, events, minds

ALONE = "[storyteller]\nenabled = false\n[talk]\nlines_a_day = 0\n"


def three(folder, settings=""):
    return hamlet(folder / "town", {"asha": {}, "bela": {}, "chand": {}}, settings)


def prompt_of(town, **options):
    gatherer = town.engine.minds.means.gatherer
    return gatherer.gather(
        View(Tick(town.engine.world, town.engine.town), "asha"), "Well?", "", 100, **options
    ).sections


def chatter(count, start=0):
    return [f"This is remark number {n}, on the weather and the price of onions." for n in range(start, start + count)]


def test_the_day_only_grows_at_its_end_until_its_oldest_part_is_folded_in_one_step(tmp_path):
    grudge = '[opening]\ngrudges = [{ by = "asha", to = "chand", over = "the stolen mangoes" }]'
    with Town(three(tmp_path, f"[mind]\nday_tokens = 600\n{grudge}")) as town:
        days = []
        for line in chatter(40):
            talk(town, "asha", "bela", [line])
            days.append(prompt_of(town)["day"])
    assert 1 <= sum(not later.startswith(earlier) for earlier, later in pairwise(days)) <= 4
    assert all(estimate_tokens(day) < 620 for day in days)
    assert "Bela said to me: “This is remark number 39," in days[-1] and "number 0," not in days[-1]
    assert "I held a grudge against Chand over the stolen mangoes" in days[-1]


def test_ollama_gets_a_short_day_until_bedtime_and_then_all_of_it(tmp_path, model):
    model.answer = preferring()
    with Town(three(tmp_path, f'starts_at = "22:00"\n{ALONE}')) as town:
        talk(town, "asha", "bela", chatter(40))
        by_day = prompt_of(town)["day"]
        town.run(2)
        assert "remark" not in prompt_of(town).get("day", "")
    assert estimate_tokens(by_day) < 400 and "number 39," in by_day
    nights = {call.resident: call.user for call in model.of_kind("night")}
    assert all(line in nights["Asha"] for line in chatter(40))
    assert "remark" not in nights["Chand"]


def test_a_local_server_that_keeps_every_prompt_gets_the_whole_day(tmp_path, model, monkeypatch):
    monkeypatch.setenv("LLM_KEEPS_PROMPTS", "true")
    with Town(three(tmp_path, ALONE)) as town:
        talk(town, "asha", "bela", chatter(40))
        assert all(line in prompt_of(town)["day"] for line in chatter(40))


def test_what_a_person_changes_in_the_diary_replaces_what_was_lived(tmp_path, model, capable):
    folder = hamlet(tmp_path / "town", {"asha": {}})
    model.answer = lambda call: valid(
        call, **{"thought": "The pigeons are harmless."} if "usual day" in call.user else {}
    )
    with Town(folder, think="always") as town:
        town.run(1)
        assert "harmless" in prompt_of(town)["day"]
        edit(folder / "agents/asha/diary.md", "harmless", "spies")
        prompt = "\n".join(prompt_of(town).values())
    assert "The pigeons are spies." in prompt and "harmless" not in prompt


def spend_a_day(folder, other, llm):
    with Town(folder, llm=llm) as town:
        talk(town, "asha", other, ["The roof is leaking.", "I know."])
        town.run(days=1)
    return minds(folder)["agents/asha/memory.md"]


def test_notes_are_revised_one_person_at_a_time_and_what_the_record_contradicts_is_left_out(tmp_path, model, capable):
    folder, by_day = three(tmp_path, f"tick_minutes = 120\n{ALONE}"), preferring()
    notes = {"about_Bela": "Bela fears for her roof. She still owes me ₹900.", "about_Chand": "Chand is gloomy."}
    model.answer = lambda call: valid(call, **notes) if call.kind == "night" else by_day(call)
    assert "- Bela: Bela fears for her roof.\n" in spend_a_day(folder, "bela", "ollama")
    with Town(folder) as town:
        (night,) = [event for event in events(folder, "reflected") if event.actor == "asha"]
        assert "She still owes me ₹900" in town.history.why(night.id).turn.outcome
    assert "- Bela: Bela fears for her roof.\n- Chand: Chand is gloomy.\n" in spend_a_day(folder, "chand", "ollama")

    notes["about_Bela"] = "Her roof is mended."
    memory = spend_a_day(folder, "bela", "ollama")
    last = [call for call in model.of_kind("night") if call.resident == "Asha"][-1]
    assert "old note: Bela fears for her roof." in last.user
    assert "fears" not in memory and "Chand is gloomy" in memory
    on_instinct = spend_a_day(folder, "bela", "offline")
    assert "- Bela: I have no strong feelings about Bela.\n- Bela: Her roof is mended.\n" in on_instinct
    assert spend_a_day(folder, "bela", "offline") == on_instinct
