"""Runs one trial of an experiment, in a scratch folder. This is what a worker process or a Ray node does."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.errors import TownError
from engine.lab.design import Removal, Trial
from engine.lab.outcomes import MEASURES, Run
from engine.lab.outcomes.minds import model_share
from engine.rulesets import vetted
from engine.state.events import Logged
from engine.store import founding
from engine.store.folder import TownFolder
from engine.store.tuning import tune
from mohalla.history import History
from mohalla.making.ready_made import ready_made
from mohalla.plugins import load_plugin
from mohalla.town import Town


def set_up(trial: Trial, folder: Path) -> Path:
    founding.new_town(folder, ready_made().get(trial.town, Path(trial.town)), trial.residents)
    tune(folder, trial.set, trial.calendar)
    vetted(TownFolder(folder).blueprint())
    return folder


def run_trial(trial: Trial) -> dict[str, float] | None:
    """None if no message fitted the one that was to be removed."""
    for plugin in trial.plugins:
        load_plugin(plugin)
    with TemporaryDirectory() as scratch, ExitStack() as reading:
        folder = set_up(trial, Path(scratch) / "town")
        with Town(folder, llm=trial.llm, seed=trial.seed, on_notice=lambda notice: None) as town:
            length = trial.ticks + trial.days * town.engine.world.clock.ticks_a_day
            _live(town, length)
        history = reading.enter_context(History(folder))
        run = Run(history.archive, trial.fact)
        if trial.without:
            if not (message := next((m for m in history.events(types=["said"]) if _fits(m, trial.without)), None)):
                return None
            fork = history.fork(Path(scratch) / "fork", without=message.id)
            with Town(fork, llm=trial.llm, on_notice=lambda notice: None) as town:
                _live(town, length - town.tick)
            run = Run(reading.enter_context(History(fork)).archive, trial.fact, parent=run)
        if trial.llm != "offline" and not model_share(run):
            raise TownError(f'In "{trial.condition}", no reply from {trial.llm} could be used. Try another model.')
        return {name: float(MEASURES[name](run)) for name in trial.measures}


def _live(town: Town, ticks: int) -> None:
    def insist(tick: int) -> None:
        # Instinct's stand-in would otherwise be reported as the model's result.
        if town.models.client and town.models.client.down:
            raise TownError(str(town.models.client.down))

    town.run(ticks, on_tick=insist)


def _fits(message: Logged, wanted: Removal) -> bool:
    return (
        (wanted.actor or message.get("actor")).casefold() == message.get("actor").casefold()
        and wanted.act in (None, message.get("act"))
        and (wanted.containing or "").casefold() in f"{message.get('words')} {message.get('detail')}".casefold()
    )
