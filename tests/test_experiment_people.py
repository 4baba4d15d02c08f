"""Experiments that vary people, start from a past, and compare conditions seed by seed."""

import asyncio
import json
import re
import sqlite3
from contextlib import closing
from itertools import count

import pytest

from engine.lab.findings import Findings, Sample
from mohalla import History, TownError, run_experiment
from mohalla.experiments.minds import resolve
from tests.hamlet import hamlet
from tests.model_server import Answer, valid
from tests.support import cli, edit, live, world
from tests.test_experiments import table

ASHA = "---\ncoins: 100\ntraits: [proud]\n---\nYou are Asha.\n\n## Secrets\n\n- Asha sold the goat.\n"


@pytest.fixture
def lane(tmp_path):
    chat = '[[chats]]\nname = "All"\nmembers = ["asha", "bela", "chand"]'
    return hamlet(tmp_path / "lane", {"asha": ASHA, "bela": {"coins": 100}, "chand": {"coins": 100}}, chat)


@pytest.fixture
def design(lane, tmp_path):
    def write(body, head='ticks = 2\nseeds = [1]\nmeasures = ["messages"]'):
        (tmp_path / "trial.toml").write_text(f'title = "<b>Lane</b>"\ntown = "lane"\n{head}\n{body}', encoding="utf-8")
        return tmp_path / "trial.toml"

    return write


def towns(tmp_path):
    folder = tmp_path / "trial-results"
    return {row["condition"]: folder / row["town"] for row in table(folder / "towns.csv")}


def means(findings):
    return {(one.condition, one.measure): one.mean for one in findings}


def test_keys_reach_souls_memories_and_the_model(design, model, tmp_path):
    file = design(
        """
        [conditions.plain]
        [conditions.changed.set]
        souls.Asha.traits.nosy = 0.2
        "souls.*.traits.nosy" = 0.9
        souls.asha.coins = 700
        souls.asha.soul = "You fear geese."
        souls.asha.memory = "Bela has my ladder."
        souls.bela.secret = "Bela cannot swim."
        souls.bela.model = "offline"
        souls.chand.absent = true
        LLM_FREEDOM = "free"
        LLM_TEMPERATURE = 0.15
        """,
        'llm = "ollama"\nticks = 6\nseeds = [1]\nmeasures = ["asha.coins", "chand.coins", "inequality"]',
    )
    found = run_experiment(file, keep=True)
    changed = towns(tmp_path)["changed"]
    assert world(changed, 0).residents["asha"].coins == 700 and set(world(changed).residents) == {"asha", "bela"}
    assert {fact.text for fact in world(changed, 0).facts.values()} == {"Asha sold the goat", "Bela cannot swim"}
    traits = {
        who: re.findall(r"(nosy|proud): '?([\d.]+)", (changed / f"agents/{who}/soul.md").read_text())
        for who in ["asha", "bela"]
    }
    assert traits == {"asha": [("proud", "0.9"), ("nosy", "0.2")], "bela": [("nosy", "0.9")]}
    cool = [call for call in model.calls if call.body["options"]["temperature"] == 0.15 and call.resident]
    assert {call.resident for call in cool} == {"Asha"}
    assert all("You fear geese." in call.prompt and "Bela has my ladder." in call.prompt for call in cool)
    with History(changed) as history:
        assert '"free"' in json.dumps(history.archive.journal())
        assert history.replay().difference is None
    figures = means(found)
    assert figures["plain", "model_share"] == 1 > figures["changed", "model_share"] > 0
    assert ("changed", "chand.coins") not in figures and "chand.coins has no value in 1 of 2 runs" in found.notes[0]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('grid = { "souls.*.traits.nosey" = [1] }', '"souls.*.traits.nosey" cannot be set.*Did you mean "nosy"'),
        ("grid.souls.asah.coins = [1]", 'Nobody called "asah".*Did you mean "asha"'),
        ("grid.souls.asha.coin = [1]", '"coin" is not a key of a soul. Did you mean "coins"'),
        ("grid.souls.asha.coins = [5, -1]", '"souls.asha.coins" cannot be set. coins is'),
        ("grid.souls.asha = [1]", "and then a key"),
        ("grid.souls.asha.memory = [1]", "Write a sentence"),
        ('grid.souls.asha.home = ["moon"]', 'home names "moon"'),
        ('grid."souls.*.absent" = [true]', "nobody lives here"),
        ("grid.soul.asha.coins = [1]", 'Did you mean "souls"'),
        ('grid.LLM_FREDOM = ["free"]', 'Did you mean "LLM_FREEDOM"'),
        ('grid.LLM_FREEDOM = ["wild"]', "'wild'"),
        ('grid.OPENAI_BASE_URL = ["http://127.0.0.1:9"]', "cannot set OPENAI_BASE_URL"),
        ("grid.DAILY_CAP_USD = [100]", "cannot set DAILY_CAP_USD"),
        ('count.x = { type = "saidd" }', 'Did you mean "said"'),
        ('count.x = { type = "said", actr = "asha" }', 'Did you mean "actor"'),
        ('first.x = { type = "said", actor = "asah" }', 'Nobody called "asah"'),
        ('first.x = { type = "learned", kind = "secrit" }', "kind is never 'secrit'"),
        ('first.x = { type = "learned", hops = { over = 1 } }', "Write bounds like"),
        ('count.messages = { type = "said" }', "already the name"),
        ('baseline = "none"', "is not a condition"),
        ('conditions.a.interventions = [{ do = "payy(outside, asha, 5)" }]', 'Did you mean "pay"'),
        ('conditions.a.interventions = [{ do = "pay(outside, asah, 5)" }]', 'Did you mean "asha"'),
        ('conditions.a.interventions = [{ do = "learn(bela, fact)" }]', "Give some of that fact's words"),
        ('conditions.a.interventions = [{ at = "Day 3", do = "close(cafe)" }]', "after its last tick, 2"),
        ('conditions.a.interventions = [{ at = "noon", do = "close(cafe)" }]', '"noon" is not a time'),
        ("start = 3", "has no history yet"),
    ],
)
def test_a_slip_is_named_before_anything_runs(design, tmp_path, body, message):
    with pytest.raises(TownError, match=f"trial.toml.*{message}"):
        run_experiment(design(body))
    assert not (tmp_path / "trial-results").exists()


def test_a_condition_compared_with_itself_shows_no_difference_even_on_a_model_that_never_repeats(design, model):
    serial = count()

    def never_the_same(call):
        words = dict.fromkeys(("words", "thought"), "Well" + ", well" * (next(serial) % 7) + f" and {next(serial)}.")
        return valid(call, **words)

    model.answer = never_the_same
    head = 'llm = "ollama"\nticks = 5\nseeds = [1, 2]\nmeasures = ["messages", "tokens", "calls"]'
    found = run_experiment(design("conditions = { a = {}, b = {} }", head))
    assert [(one.runs, one.difference, one.verdict) for one in found.differences] == [(2, 0, "no difference")] * 3
    assert len(model.calls) == 2 * means(found)["a", "calls"] > 0 and means(found)["a", "messages"]


def test_differences_are_paired_and_say_when_they_could_be_chance():
    def verdict(before, after):
        samples = [
            Sample(name, "offline", baselines, {seed: {"x": x, "model_share": 0} for seed, x in enumerate(values)})
            for name, baselines, values in (("a", (), before), ("b", ("a",), after))
        ]
        (one,) = Findings(samples, ["x"], []).differences
        return one.verdict, one.runs, one.low and round(one.low, 2)

    # Unpaired, the spread between seeds would swamp this.
    assert verdict([0, 100, 200], [10, 111, 212]) == ("higher", 3, 8.52)
    assert verdict([10, 111, 212], [0, 100, 200])[0] == "lower"
    assert verdict([0, 0, 0], [5, -4, 2])[0] == "cannot be told from chance"
    assert verdict([0, None, 0], [1, 1, None]) == ("too few runs to tell from chance", 1, None)
    assert verdict([0] * 5, [1] * 5)[0] == "too few runs to tell from chance"
    assert verdict([0] * 6, [1] * 6)[0] == "higher"
    assert verdict([None], [1])[:2] == ("no seed has both values", 0)


def test_measures_agree_with_the_record_and_the_report_has_them(design, lane, tmp_path):
    with (lane / "world/town.toml").open("a") as settings:
        settings.write('[opening]\nfriendships = [{ by = "asha", to = "bela", over = "tea" }]\n')
        settings.write('knows = [{ by = "bela", about = ["asha"] }]\n')
    body = """
        fact = "the GOAT"
        count.starts = { type = "paid", payee = ["Asha", "bela"], coins = { at_least = 200 } }
        first.arrival = { type = "moved_in", who = "bela", place = "The House" }
        first.never = { type = "said", containing = "zebra" }
        [conditions]
        even = {}
        "<i>rich".set.souls.asha.coins = 700
    """
    head = 'ticks = 1\nseeds = [1, 2]\nmeasures = ["inequality", "tie_density", "reach", "knowing", "hours_to_half"]'
    result = cli("experiment", design(body, head), "--workers", 1)
    runs = {run["condition"]: run for run in table(tmp_path / "trial-results/runs.csv")}
    rich = {name: float(value) for name, value in list(runs["<i>rich"].items())[3:] if value}
    expected = {"inequality": 4 / 9, "tie_density": 1 / 3, "reach": 2, "knowing": 2 / 3, "hours_to_half": 0}
    assert rich == pytest.approx(expected | {"starts": 1, "arrival": 0})
    assert (runs["even"]["inequality"], runs["even"]["starts"], runs["even"]["never"]) == ("0.0", "0.0", "")
    gap = table(tmp_path / "trial-results/differences.csv")[0]
    assert (gap["baseline"], gap["runs"], float(gap["difference"])) == ("even", "2", pytest.approx(4 / 9))
    page = (tmp_path / "trial-results/report.html").read_text()
    assert "<i>rich" not in page and "<b>Lane" not in page and page.count('class="run"') == 28
    for text in (page, result.out):
        assert "too few runs to tell from chance" in text and "A model made 0% of the choices" in text


def test_a_changed_input_is_never_answered_from_an_old_run(design, lane, model, monkeypatch, tmp_path):
    file = design("", 'llm = "ollama"\nticks = 1\nseeds = [1]\nmeasures = ["asha.coins"]')

    def already_done():
        progress = []
        run_experiment(file, on_progress=lambda done, total: progress.append(done))
        return progress[0]

    assert (already_done(), already_done()) == (0, 1)
    edit(lane / "agents/asha/soul.md", "100", "101")
    assert already_done() == 0
    monkeypatch.setenv("LLM_TEMPERATURE", "0.1")
    assert already_done() == 0
    model.installed[0]["name"] = "other:1b"
    assert already_done() == 0
    monkeypatch.setenv("DAILY_CAP_USD", "3")
    lane.rename(tmp_path / "moved")
    edit(file, '"lane"', '"moved"')
    assert already_done() == 1
    asked = len(model.calls)
    edit(file, '"asha.coins"', '"bela.coins"')
    assert already_done() == 0 and len(model.calls) == asked


def test_it_starts_from_a_tick_and_neither_runs_nor_counts_the_past_again(design, lane, model, tmp_path):
    live(lane, ticks=8)
    before, past = (lane / "world/history.db").read_bytes(), len(model.calls)
    head = 'llm = "ollama"\nstart = "Day 1, 09:00"\nticks = 3\nseeds = [7]\nmeasures = ["calls"]'
    body = 'count.arrivals = { type = "moved_in" }\ngrid.souls.chand.absent = [true]'
    found = means(run_experiment(design(body, head), keep=True))
    ((condition, town),) = towns(tmp_path).items()
    assert found[condition, "calls"] == len(model.calls) - past and found[condition, "arrivals"] == 0
    assert world(town, 5) == world(lane, 5)
    assert (world(town).tick, world(town).seed, set(world(town).away)) == (8, 7, {"chand"})
    assert (lane / "world/history.db").read_bytes() == before
    with pytest.raises(TownError, match="only when a resident moves in"):
        run_experiment(design("grid.souls.asha.coins = [1]", head))
    with pytest.raises(TownError, match="This town has ticks 0 to 8"):
        run_experiment(design("", head.replace("Day 1", "Day 2")))


def test_a_paid_run_is_priced_first_stops_at_the_cap_and_goes_on_the_next_day(design, model, shared_home):
    file = design("", 'llm = "openai"\nticks = 6\nseeds = [1, 2]\nmeasures = ["messages", "calls"]')
    expected = cli("experiment", file, "--estimate").out
    assert not model.calls and re.search(
        r"Expect about [1-9]\d* calls .* in 2 runs, costing about \$0\.0*[1-9]", expected
    )
    unasked = cli("experiment", file)
    assert (unasked.status, "--pay" in unasked.err, model.calls) == (1, True, [])
    whole = run_experiment(file, "whole", pay=True)
    needed = len(model.calls)

    def while_another_town_spends_the_rest(call):
        if len(model.calls) == needed + 2:
            with closing(sqlite3.connect(shared_home / "spending.db")) as spending, spending:
                spending.execute("UPDATE spent SET dollars = dollars + 5")
        return valid(call)

    model.answer = while_another_town_spends_the_rest
    stopped = cli("experiment", file, "--pay")
    assert stopped.status == 1 and "Expect about" in stopped.out and "with 0 of 2 runs done" in stopped.err
    assert needed < len(model.calls) < 2 * needed
    (shared_home / "spending.db").unlink()
    assert run_experiment(file, pay=True) == whole and len(model.calls) == 2 * needed


def test_a_model_that_is_missing_or_goes_down_is_not_stood_in_for(design, model):
    head = 'llm = "ollama"\nticks = 6\nseeds = [1]\nmeasures = ["messages"]'
    with pytest.raises(TownError, match='no model "huge:9b"'):
        run_experiment(design('grid.souls.asha.model = ["huge:9b"]', head))
    model.answer = lambda call: Answer(status=404) if model.calls[2:] else valid(call)
    with pytest.raises(TownError, match="ollama"):
        run_experiment(design("", head))


def test_a_price_that_was_set_for_one_model_is_not_used_for_another(design, model, monkeypatch):
    monkeypatch.setenv("OPENAI_PRICE", "0.0001,0.0001")
    monkeypatch.setenv("DAILY_CAP_USD", "0.001")
    file = design('grid.OPENAI_MODEL = ["gpt-4o"]', 'llm = "openai"\nticks = 1\nseeds = [1]\nmeasures = ["calls"]')
    with pytest.raises(TownError, match="DAILY_CAP_USD"):
        run_experiment(file, pay=True)
    assert not model.calls


def test_a_call_that_fails_once_is_made_again_and_instinct_does_not_stand_in(design, model, monkeypatch):
    file = design("", 'llm = "ollama"\nticks = 2\nseeds = [1]\nmeasures = ["calls"]')
    whole = run_experiment(file, "whole")
    monkeypatch.setenv("LLM_TIMEOUT_SECONDS", "2")
    model.calls.clear()
    model.answer = lambda call: valid(call) if model.calls[1:] else Answer(delay=30)
    assert run_experiment(file) == whole


def test_a_hosted_model_has_the_context_that_it_has_in_a_town(model):
    assert asyncio.run(resolve("openai", {}, (), print)).settings["llm_context_tokens"] == 8192
