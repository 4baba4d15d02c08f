"""Runs an experiment's trials on local processes or a Ray cluster, keeping each result as it comes."""

import logging
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from engine.errors import TownError
from engine.lab.findings import Findings
from engine.store.text_files import csv_files
from mohalla.experiments import results
from mohalla.experiments.estimate import Estimate, estimate, is_paid
from mohalla.experiments.minds import CapReached, digest
from mohalla.experiments.plan import plan
from mohalla.experiments.trial import Result, SharedSetup, Trial, run_trial
from mohalla.locations import Folder
from mohalla.plugins import loaded_plugins

_LOG = logging.getLogger("mohalla")


def run_experiment(
    file: Folder,
    out: Folder | None = None,
    *,
    workers: int | None = None,
    ray: str | None = None,
    keep: bool = False,
    pay: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    on_notice: Callable[[str], None] = _LOG.warning,
) -> Findings:
    """Writes the CSV files and report.html to `out`. Trials that are already there are not run again.

    `keep` also keeps each trial's town there. The file may be a stranger's, so a paid model is called only with `pay`.
    `on_notice` is told the expected cost first.
    """
    if keep and ray:
        raise TownError("--keep cannot fetch towns from a cluster. Leave out --keep or --ray.")
    planned, folder = plan(Path(file), on_notice), _folder_for(file, out)
    csv_files.make_folder(folder / "trials")
    replies = Path("replies", f"{digest(folder.resolve())}.db") if ray else folder.resolve() / "replies.db"
    setup = SharedSetup(planned.origin, tuple(loaded_plugins()), replies, folder.resolve() / "towns" if keep else None)
    trials = planned.trials
    done = {
        trial.key: result
        for trial in trials
        if (result := results.kept(folder, trial))
        and not (result.values and (town := setup.town_of(trial)) and not town.is_dir())
    }
    waiting = [trial for trial in trials if trial.key not in done]
    if any(is_paid(arm) and any(trial.key not in done for trial in arm.trials) for arm in planned.arms):
        on_notice(str(estimate(planned, waiting)))
        if not pay:
            raise TownError(f"{file}: it runs on a model that may cost money. To allow that, add --pay (or pay=True).")
    on_progress(len(done), len(trials))
    try:
        for key, result in _run_all(setup, waiting, workers, ray):
            done[key] = result
            results.keep(folder, key, result)
            on_progress(len(done), len(trials))
    except CapReached as stop:
        raise CapReached(
            f"{stop} The experiment has stopped with {len(done)} of {len(trials)} runs done. Every reply is kept, so "
            "the same command goes on from here and pays for none of them again."
        ) from None
    return results.write(folder, planned, done, Path(file))


def estimate_experiment(
    file: Folder, out: Folder | None = None, on_notice: Callable[[str], None] = _LOG.warning
) -> Estimate:
    """The calls and cost of the trials that are not yet in `out`. It asks no model, and writes nothing."""
    planned, folder = plan(Path(file), on_notice), _folder_for(file, out)
    return estimate(planned, [trial for trial in planned.trials if not results.kept(folder, trial)])


def results_folder(file: Path) -> Path:
    return Path(f"{file.stem}-results")


def _folder_for(file: Folder, out: Folder | None) -> Path:
    return Path(out).expanduser() if out else results_folder(Path(file))


def _run_all(
    setup: SharedSetup, trials: list[Trial], workers: int | None, ray: str | None
) -> Iterator[tuple[str, Result]]:
    # Only instinct runs in parallel by default, since runs on a model would queue at the same server.
    on_instinct = all(trial.llm == "offline" for trial in trials)
    workers = min(len(trials), workers or ((os.cpu_count() or 1) if on_instinct else 1))
    work = partial(run_trial, setup)
    # Run seed by seed, so that an interrupted experiment still has results that can be compared in pairs.
    trials = sorted(trials, key=lambda trial: trial.seed)
    if trials and ray:
        from mohalla.experiments.cluster import on_ray

        yield from on_ray(ray, work, trials)
    elif workers <= 1:
        yield from map(work, trials)
    else:
        ignoring_ctrl_c = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
        with multiprocessing.get_context("spawn").Pool(workers, **ignoring_ctrl_c) as pool:  # type: ignore[arg-type]
            yield from pool.imap_unordered(work, trials)
