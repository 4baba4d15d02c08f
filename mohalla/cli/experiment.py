"""The `experiment` command."""

from pathlib import Path
from typing import Annotated

import typer

from engine.lab.findings import Findings, interval, number, spread
from mohalla.cli.terminal import complain, progress_bar, say, say_table
from mohalla.experiments.results import REPORT
from mohalla.experiments.runner import estimate_experiment, results_folder, run_experiment

MOST_MEASURES_ACROSS = 6


def experiment(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A TOML file of conditions and seeds.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The results folder. Default: FILE-results.")] = None,
    workers: Annotated[int | None, typer.Option(metavar="N", min=1, max=256, help="How many processes to run.")] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use an existing Ray cluster.")] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Keep each run's town with the results.")] = False,
    pay: Annotated[bool, typer.Option("--pay", help="Let it call a model that costs money, within the cap.")] = False,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Only check it, and estimate its calls and cost.")
    ] = False,
    town: Annotated[Path | None, typer.Option("--town", hidden=True)] = None,
) -> None:
    """Run a grid of conditions and seeds. Run it again to go on where it stopped."""
    if town:
        complain(f'--town is ignored: an experiment names its own. Put town = "{town.as_posix()}" in {file}.')
    if estimate:
        expected = estimate_experiment(file, out, complain)
        say(str(expected) if expected.runs else "The file is sound, and no run that remains calls a model.")
        return
    with progress_bar() as show:
        findings = run_experiment(
            file,
            out,
            workers=workers,
            ray=ray,
            keep=keep,
            pay=pay,
            on_progress=lambda done, total: show("Trials", done, total),
            on_notice=say,
        )
    _say_means(findings)
    _say_differences(findings)
    for note in findings.notes:
        say(note)
    say(f"The CSV files are in {(folder := out or results_folder(file))}, and the charts in {folder / REPORT}")


def _say_means(findings: Findings) -> None:
    cells = {(one.condition, one.measure): spread(one) for one in findings}
    say("Means, with 95% intervals:")
    for first in range(0, len(findings.measures), MOST_MEASURES_ACROSS):
        measures = findings.measures[first : first + MOST_MEASURES_ACROSS]
        rows = (
            [one.condition, one.backend, len(one.runs), *(cells.get((one.condition, m), "none") for m in measures)]
            for one in findings.samples
        )
        say_table(["condition", "backend", "runs", *(name.replace("_", " ") for name in measures)], rows)
        say()


def _say_differences(findings: Findings) -> None:
    pairs: dict[tuple[str, str], list[list[object]]] = {}
    for one in findings.differences:
        gap = "none" if one.difference is None else number(one.difference, signed=True)
        row: list[object] = [one.measure.replace("_", " "), gap, interval(one), one.runs, one.verdict]
        pairs.setdefault((one.condition, one.baseline), []).append(row)
    for (condition, baseline), rows in pairs.items():
        say(f"“{condition}” against “{baseline}”, seed by seed:")
        say_table(["measure", "difference", "95% interval", "runs", "verdict"], rows)
        say()
