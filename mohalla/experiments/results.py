"""An experiment's folder of results: one file for each trial, and the CSV files and report made from them all."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from engine.errors import TownError
from engine.lab.findings import Difference, Finding, Findings, Sample
from engine.lab.pages import findings_page
from engine.lab.survey import Response, tally
from engine.store.text_files import csv_files
from mohalla.experiments.plan import ExperimentPlan
from mohalla.experiments.trial import Result, Trial

REPORT = "report.html"


def kept(folder: Path, trial: Trial) -> Result | None:
    try:
        return Result.model_validate_json((folder / "trials" / f"{trial.key}.json").read_bytes())
    except (OSError, ValueError):
        return None


def keep(folder: Path, key: str, result: Result) -> None:
    _write_text(folder / "trials" / f"{key}.json", result.model_dump_json())


def write(folder: Path, plan: ExperimentPlan, done: Mapping[str, Result], file: Path) -> Findings:
    samples, measures, notes = [], plan.design.measured, list(plan.notes)
    for arm in plan.arms:
        runs = {trial.seed: values for trial in arm.trials if (values := done[trial.key].values)}
        if not runs:
            fix = "Correct its actor, act or words."
            raise TownError(f'{file}: in "{arm.variant.label}", no message of any run fits "without". {fix}')
        failures = Counter(failure for trial in arm.trials for failure in dict.fromkeys(done[trial.key].failures))
        notes += [f"In {n} of {len(runs)} runs of “{arm.variant.label}”: {failure}" for failure, n in failures.items()]
        samples.append(Sample(arm.variant.label, arm.mind.provider, arm.variant.baselines, runs))
    if any(trial.llm != "offline" for trial in plan.trials):
        measures = list(dict.fromkeys([*measures, "model_share"]))
    if plan.design.fact and not any(result.fact_arose for result in done.values()):
        notes.append(f'In no run did a fact have the words "{plan.design.fact}". mohalla rumour lists a town\'s facts.')
    if plan.design.survey:
        notes += _write_answers(folder, plan, done)
    findings = Findings(samples, measures, notes)
    rows = (
        [sample.condition, sample.backend, seed, *map(values.get, measures)]
        for sample in samples
        for seed, values in sample.runs.items()
    )
    csv_files.write_csv(folder / "runs.csv", ["condition", "backend", "seed", *measures], rows)
    _write_records(folder / "means.csv", Finding, findings)
    _write_records(folder / "differences.csv", Difference, findings.differences)
    if (folder / "towns").is_dir():
        towns = ([t.condition, t.seed, f"towns/{t.key}"] for t in plan.trials if (folder / "towns" / t.key).is_dir())
        csv_files.write_csv(folder / "towns.csv", ["condition", "seed", "town"], towns)
    _write_text(folder / REPORT, findings_page(plan.design, findings, plan.source))
    return findings


def _write_answers(folder: Path, plan: ExperimentPlan, done: Mapping[str, Result]) -> list[str]:
    """Writes answers.csv, and returns a note on who answered each survey."""
    answers = [
        (trial, name, response)
        for trial in plan.trials
        for name, responses in done[trial.key].responses.items()
        for response in responses
    ]
    rows = ([trial.condition, trial.seed, name, *response] for trial, name, response in answers)
    csv_files.write_csv(folder / "answers.csv", ["condition", "seed", "survey", *Response._fields], rows)
    return [
        f"In the survey {survey}, {tally([response for _, name, response in answers if name == survey])}."
        for survey in plan.design.survey
    ]


def _write_records(path: Path, shape: type, records: Sequence[Any]) -> None:
    csv_files.write_csv(path, [column.name for column in fields(shape)], map(astuple, records))


def _write_text(path: Path, text: str) -> None:
    with csv_files.replacing(path) as part:
        part.write_text(text, encoding="utf-8")
