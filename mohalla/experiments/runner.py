"""Runs an experiment's trials on local processes or a Ray cluster, keeping each result as it comes."""

import csv
import hashlib
import io
import json
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.errors import TownError
from engine.lab.design import Design, Trial
from engine.lab.intervals import mean_and_margin
from engine.store import parsing, textfile
from engine.store.folder import MAX_WORLD_FILE_BYTES
from mohalla.experiments.trial import run_trial, set_up
from mohalla.locations import Folder
from mohalla.making.ready_made import ready_made
from mohalla.plugins import loaded_plugins

Result = dict[str, float] | None


@dataclass(frozen=True)
class Finding:
    condition: str
    backend: str
    measure: str
    runs: int
    mean: float
    margin: float | None
    """Half the width of the 95% interval."""


def run_experiment(
    file: Folder,
    out: Folder | None = None,
    *,
    workers: int | None = None,
    ray: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Finding]:
    """Writes runs.csv and means.csv to `out`. Trials that are already there are not run again."""
    trials, folder = _trials_in(Path(file)), Path(out) if out else results_folder(Path(file))
    try:
        (folder / "trials").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TownError(f"{folder}: cannot be made ({error.strerror}). Choose another with --out.") from error
    results = {trial.key: kept[0] for trial in trials if (kept := _kept(folder, trial))}
    waiting = [trial for trial in trials if trial.key not in results]
    on_progress(len(results), len(trials))
    for trial, result in _run_all(waiting, workers, ray):
        results[trial.key] = result
        textfile.replace(folder / "trials" / f"{trial.key}.json", json.dumps([result]))
        on_progress(len(results), len(trials))
    measured = [(trial, result) for trial in trials if (result := results[trial.key])]
    for empty in sorted({trial.condition for trial in trials} - {trial.condition for trial, _ in measured}):
        raise TownError(f'{file}: in "{empty}", no message of any run fits "without". Correct its actor, act or words.')
    findings = list(_findings(measured))
    runs = [[trial.condition, trial.llm, trial.seed, *result.values()] for trial, result in measured]
    _write_csv(folder / "runs.csv", [["condition", "backend", "seed", *trials[0].measures], *runs])
    _write_csv(folder / "means.csv", [list(Finding.__annotations__), *(list(vars(one).values()) for one in findings)])
    return findings


def results_folder(file: Path) -> Path:
    return Path(f"{file.stem}-results")


def _trials_in(file: Path) -> list[Trial]:
    if not file.is_file():
        raise TownError(f"{file}: there is no such file.")
    design = parsing.from_toml(Design, textfile.read(file, str(file), MAX_WORLD_FILE_BYTES).text, str(file))
    if design.town not in ready_made():
        design = design.model_copy(update={"town": str((file.parent / design.town).resolve())})
    plugins = {str(path): hashlib.sha256(path.read_bytes()).hexdigest() for path in loaded_plugins()}
    trials = [trial.model_copy(update={"plugins": plugins}) for trial in design.trials()]
    # A slip in the last condition is found now, and not after hours.
    for trial in {trial.condition: trial for trial in trials}.values():
        with TemporaryDirectory() as scratch:
            try:
                set_up(trial, Path(scratch) / "town")
            except TownError as error:
                raise TownError(f'{file}: the town for "{trial.condition}" is not sound. {error}') from error
    return trials


def _kept(folder: Path, trial: Trial) -> list[Result]:
    try:
        kept: list[Result] = json.loads((folder / "trials" / f"{trial.key}.json").read_bytes())
    except (OSError, ValueError):
        return []
    return kept


def _run_all(trials: list[Trial], workers: int | None, ray: str | None) -> Iterator[tuple[Trial, Result]]:
    # Runs on a model would only queue at the same server.
    on_instinct = all(trial.llm == "offline" for trial in trials)
    workers = min(len(trials), workers or ((os.cpu_count() or 1) if on_instinct else 1))
    if trials and ray:
        from mohalla.experiments.cluster import on_ray

        yield from on_ray(ray, _labelled, trials)
    elif workers <= 1:
        yield from map(_labelled, trials)
    else:
        ignoring_ctrl_c = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
        with multiprocessing.get_context("spawn").Pool(workers, **ignoring_ctrl_c) as pool:  # type: ignore[arg-type]
            yield from pool.imap_unordered(_labelled, trials)


def _labelled(trial: Trial) -> tuple[Trial, Result]:
    return trial, run_trial(trial)


def _findings(measured: list[tuple[Trial, dict[str, float]]]) -> Iterator[Finding]:
    values: dict[tuple[str, str, str], list[float]] = {}
    for trial, result in measured:
        for measure, value in result.items():
            values.setdefault((trial.condition, trial.llm, measure), []).append(value)
    for group, sample in values.items():
        yield Finding(*group, len(sample), *mean_and_margin(sample))


def _write_csv(path: Path, rows: Sequence[Sequence[object]]) -> None:
    text = io.StringIO()
    # A spreadsheet would run a condition's name that starts like a formula.
    safe = ([f"'{c}" if isinstance(c, str) and c.startswith(tuple("=+-@")) else c for c in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(safe)
    textfile.replace(path, text.getvalue())
