"""Runs one trial of an experiment, in a scratch folder. This is what a worker process or a Ray node does."""

import shutil
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel

from engine.errors import TownError
from engine.lab.design import Removal
from engine.lab.outcomes import MEASURES, Run
from engine.lab.outcomes.minds import wasted_every_reply
from engine.lab.outcomes.people import personal
from engine.lab.patterns import PatternMeasure
from engine.lab.survey import Response, SurveyMeasure, take
from engine.lab.what_if import Changes
from engine.state.events import Logged
from engine.store.copies.origin import Origin
from engine.store.copies.reply_cache import ReplyCache
from mohalla.experiments.minds import CapReached, TrialModels, digest, settings_with
from mohalla.history import History
from mohalla.plugins import load_plugin
from mohalla.town import Town


class Measurements(BaseModel):
    """What to measure in a finished run. Residents are named by their ids."""

    named: list[str]
    personal: dict[str, tuple[str, str]]
    count: dict[str, PatternMeasure]
    first: dict[str, PatternMeasure]
    surveys: dict[str, SurveyMeasure]
    fact: str


class Trial(BaseModel):
    condition: str
    seed: int
    ticks: int
    changes: Changes
    without: Removal | None
    settings: dict[str, Any]
    models: dict[str, str]
    """The identity of each model that a soul names. The key "" is the town's model."""
    measurements: Measurements
    inputs: str
    """A digest of the town's files and past, the plugins and the engine."""

    @property
    def llm(self) -> str:
        return str(self.settings["llm_primary"])

    @property
    def key(self) -> str:
        """Identifies this exact trial, so that a stored result is reused for no other. `models` covers the settings."""
        return digest(self.model_dump(mode="json", exclude={"settings"}))

    def set_up(self, origin: Origin, folder: Path) -> Path:
        origin.unpack(folder)
        self.changes.make(folder, origin.start)
        return folder


class Result(BaseModel):
    values: dict[str, float | None] | None
    """The value of each measure, or None if no message matched the one that was to be left out."""
    fact_arose: bool = False
    failures: list[str] = []
    """Why any of the trial's interventions failed."""
    responses: dict[str, list[Response]] = {}


@dataclass(frozen=True)
class SharedSetup:
    """What all the trials share. This and a trial are all that a worker on another machine needs."""

    origin: Origin
    plugins: tuple[Path, ...]
    replies: Path
    """The database of shared replies. A relative path is under the worker's own MOHALLA_HOME."""
    towns: Path | None = None
    """The folder in which finished towns are kept, or None to discard them."""

    def town_of(self, trial: Trial) -> Path | None:
        return self.towns and self.towns / trial.key


def run_trial(setup: SharedSetup, trial: Trial) -> tuple[str, Result]:
    """Runs a trial. It returns the trial's key with the result, since results arrive in the order that they finish."""
    for plugin in setup.plugins:
        load_plugin(plugin)
    settings = settings_with(trial.settings)
    book = ReplyCache(settings.mohalla_home.expanduser() / setup.replies, trial.seed)
    models = partial(TrialModels, book=book, identities=trial.models)
    start = setup.origin.start

    responses: dict[str, list[Response]] = {}

    def live(folder: Path, *, is_measured: bool) -> Path:
        with Town(folder, seed=trial.seed, settings=settings, switchboard=models, on_notice=lambda _: None) as town:
            try:
                town.run((start or 0) + trial.ticks - town.tick)
            except TownError as error:
                if not isinstance(error, CapReached):
                    book.forget_the_unusable()
                raise
            for name, survey in trial.measurements.surveys.items() if is_measured else ():
                responses[name] = town.wait_for(take(survey, folder, town.history.archive, town.models))
        return folder

    with TemporaryDirectory() as scratch, ExitStack() as reading:
        folder = trial.set_up(setup.origin, Path(scratch) / "town")
        history = reading.enter_context(History(live(folder, is_measured=not trial.without)))
        run = Run(history.archive, trial.measurements.fact, start=start)
        if trial.without:
            if not (message := next((m for m in run.events("said") if _fits(m, trial.without)), None)):
                return trial.key, Result(values=None)
            folder = history.fork(Path(scratch) / "fork", start, message.id)
            if start is not None:
                trial.changes.make(folder, start)
            history = reading.enter_context(History(live(folder, is_measured=True)))
            run = Run(history.archive, trial.measurements.fact, parent=run, start=start)
        if wasted_every_reply(run):
            book.forget_the_unusable()
            raise TownError(f'In "{trial.condition}", no reply from {trial.llm} could be used. Try another model.')
        scores = {name: survey.score(responses[name]) for name, survey in trial.measurements.surveys.items()}
        values = _read(trial.measurements, run) | scores
        failures = [event.text for event in run.events("intervention_failed")]
        result = Result(
            values=values, failures=failures, fact_arose=bool(run.fact and run.receipts), responses=responses
        )
        reading.close()
        if kept := setup.town_of(trial):
            shutil.copytree(folder, kept, dirs_exist_ok=True)
        return trial.key, result


def _read(measurements: Measurements, run: Run) -> dict[str, float | None]:
    values = {name: _take(name, run) for name in measurements.named}
    values |= {name: personal(run, *whose) for name, whose in measurements.personal.items()}
    values |= {name: pattern.count(run) for name, pattern in measurements.count.items()}
    return values | {name: pattern.first(run) for name, pattern in measurements.first.items()}


def _take(name: str, run: Run) -> float | None:
    try:
        value = MEASURES[name](run)
        return float(value) if value is not None and isfinite(value) else None
    except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise TownError(f'The measure "{name}" failed ({cause}). It must return a number, or None.') from error


def _fits(message: Logged, wanted: Removal) -> bool:
    return (
        (wanted.actor or message.get("actor")).casefold() == message.get("actor").casefold()
        and wanted.act in (None, message.get("act"))
        and (wanted.containing or "").casefold() in f"{message.get('words')} {message.get('detail')}".casefold()
    )
