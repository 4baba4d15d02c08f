import csv
import re
import statistics

import pytest

from engine.lab.findings import mean_and_margin
from engine.lab.outcomes import MEASURES
from mohalla import TownError, run_experiment
from mohalla.experiments import runner
from tests.model_server import Answer, valid
from tests.support import ROOT, cli
from tests.test_docs import blocks

SMALL = """
title = "Small"
town = "workshop"
ticks = 30
seeds = [1, 2, 3]
measures = ["messages", "facts_in_answer"]
grid = { rules.ceiling = [4, 12] }
conditions = { together = {}, "=apart" = { set = { rules.isolated = true } } }
"""


@pytest.fixture
def small(tmp_path):
    (tmp_path / "small.toml").write_text(SMALL)
    return tmp_path / "small.toml"


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_grid_runs_on_local_processes_and_reports_means_with_intervals_and_csv(small, tmp_path):
    result = cli("experiment", small, "--workers", 2)
    assert "together, rules.ceiling = 12" in result.out
    assert "12.00 ± 0.00" in result.out
    runs, means = (table(tmp_path / "small-results" / name) for name in ("runs.csv", "means.csv"))
    assert len(runs) == 12
    assert {run["facts_in_answer"] for run in runs if run["condition"].startswith("'=apart")} == {"0.0"}
    for mean in means:
        sample = [float(run[mean["measure"]]) for run in runs if run["condition"] == mean["condition"]]
        assert float(mean["mean"]) == pytest.approx(statistics.mean(sample))


def test_instincts_results_are_never_given_as_a_models(small, model):
    small.write_text(SMALL.replace("[1, 2, 3]", '[1]\nllm = "ollama"').replace("[4, 12]", "[2]"))
    assert {one.mean for one in run_experiment(small, "good") if one.measure == "model_share"} == {1}
    model.answer = lambda call: Answer("Prose.")
    with pytest.raises(TownError, match="no reply from ollama could be used"):
        run_experiment(small, "bad")
    model.answer = valid
    assert run_experiment(small, "bad")


def test_it_resumes_where_it_stopped(small, monkeypatch):
    def stop_after_five(done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_experiment(small, workers=1, on_progress=stop_after_five)
    progress = []
    resumed = run_experiment(small, workers=1, on_progress=lambda done, total: progress.append(done))
    assert progress == list(range(5, 13))
    monkeypatch.setattr(runner, "run_trial", lambda *trial: pytest.fail("a finished trial was run again"))
    assert run_experiment(small, workers=1) == resumed


@pytest.mark.parametrize(("size", "t"), [(2, 12.706), (10, 2.262), (12, 2.201), (31, 2.042)])
def test_the_interval_is_students(size, t):
    sample = range(size)
    assert mean_and_margin(sample)[1] == pytest.approx(t * statistics.stdev(sample) / size**0.5, rel=0.002)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"messages"', '"mesages"', 'line 6: measures: "mesages" is not a measure. Did you mean "messages"?'),
        ("ticks = 30", "", "no length"),
        ('"messages"', '"knowing"', "is a measure of one fact"),
        ('"messages"', '"same_answer"', "Give every condition"),
        ("together = {}", 'together = { llm = "olama" }', "llm is 'olama'"),
        ("rules.ceiling", "rules.cieling", '"cieling" is not a key'),
        ('"workshop"', '"nowhere"', "is not a town"),
    ],
)
def test_a_bad_file_is_refused_before_anything_runs(small, tmp_path, old, new, message):
    small.write_text(SMALL.replace(old, new))
    with pytest.raises(TownError) as refusal:
        run_experiment(small)
    assert message in str(refusal.value)
    assert not (tmp_path / "small-results").exists()


def small_copy(tmp_path, name, *edits):
    text = (ROOT / "experiments" / f"{name}.toml").read_text(encoding="utf-8")
    for old, new in ((r"seeds = \[[^]]*\]", "seeds = [2]"), *edits):
        text, found = re.subn(old, new, text)
        assert found
    (tmp_path / "one.toml").write_text(text, encoding="utf-8")
    return run_experiment(tmp_path / "one.toml", workers=1)


@pytest.mark.parametrize("name", ["floor", "removal", "diffusion"])
def test_each_experiment_of_the_first_release_runs(tmp_path, name):
    means = {(one.condition, one.measure): one.mean for one in small_copy(tmp_path, name)}
    if name == "floor":
        assert means["isolated", "facts_in_answer"] == 0 < means["round robin", "facts_in_answer"]
        assert means["round robin", "messages"] == 100
    elif name == "removal":
        assert means["an error", "errors_avoided"] == 1
    else:
        assert 0 < means["as it is", "coming"] <= means["as it is", "knowing"]
        assert means["as it is", "unsourced"] == 0


def test_a_nosier_town_passes_on_more_secrets(tmp_path):
    found = small_copy(tmp_path, "nosy", (r"days = \d+", "days = 1"), (r"0\.5, ", ""), (r"\[2\]", "[1, 2, 3]"))
    gaps = {one.measure: one.difference for one in found.differences}
    assert gaps["any_secret_passed_on"] > 0 and gaps["reach"] > 0


def test_rohan_is_richer_for_his_windfall(tmp_path):
    found = small_copy(tmp_path, "windfall", (r"days = \d+", "ticks = 5"), ("Day 3,", "Day 1,"))
    assert {one.measure: one.difference for one in found.differences}["rohan.coins"] > 4000


def test_two_kinds_of_mind_are_told_apart(tmp_path, model):
    conditions = '[conditions]\ninstinct = { llm = "offline" }\n"a model" = { llm = "ollama" }'
    (file := tmp_path / "minds.toml").write_text(
        f'title = "Minds"\nticks = 2\nseeds = [2]\nmeasures = ["messages"]\n{conditions}'
    )
    found = run_experiment(file, workers=1)
    assert {(one.model_share, one.baseline_model_share) for one in found.differences} == {(1, 0)}


def test_the_manuals_files_are_sound(tmp_path):
    (whole,), (interventions,) = blocks("experiments.md", "toml"), blocks("lab.md", "toml")
    (tmp_path / "one.toml").write_text(f"{whole.replace('days = 3', 'days = 5')}[conditions.more]\n{interventions}")
    assert cli("experiment", tmp_path / "one.toml", "--estimate").out.startswith("The file is sound")
    manual = (ROOT / "docs/reference/experiments.md").read_text(encoding="utf-8")
    assert all(f"`{name}`" in manual for name, one in MEASURES.items() if one.__module__.startswith("engine."))
