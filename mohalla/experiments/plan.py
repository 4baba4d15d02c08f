"""Reads an experiment's file into trials, so that an error in any condition is found before hours are spent."""

import asyncio
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import engine
from engine.errors import TownError
from engine.lab.design import Design, Variant
from engine.lab.outcomes import MEASURES
from engine.lab.what_if import Changes
from engine.state.basics.clock import Clock
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.store.authored.folder import MAX_WORLD_FILE_BYTES, TownFolder
from engine.store.copies.origin import Origin
from engine.store.history.archive import Archive
from engine.store.text_files import parsing, textfile
from engine.text import listed
from mohalla.experiments import minds
from mohalla.experiments.trial import Measurements, Trial
from mohalla.history import History
from mohalla.making.ready_made import ready_made
from mohalla.plugins import loaded_plugins

_SOURCES = (".py", ".j2", ".toml", ".sql", ".txt")
_ONLY_A_MODEL_READS = ("soul", "memory", "model")


@dataclass(frozen=True)
class PlannedCondition:
    """One condition of an experiment, checked and ready to run."""

    variant: Variant
    mind: minds.ModelChoice
    own_models: dict[str, str | None]
    """The model that each resident's soul names, by resident id."""
    trials: list[Trial]


@dataclass(frozen=True)
class ExperimentPlan:
    design: Design
    source: str
    origin: Origin
    arms: list[PlannedCondition]
    notes: list[str]

    @property
    def trials(self) -> list[Trial]:
        return [trial for arm in self.arms for trial in arm.trials]


def plan(file: Path, tell: Callable[[str], None]) -> ExperimentPlan:
    if not file.is_file():
        raise TownError(f"{file}: there is no such file.")
    source = textfile.read(file, str(file), MAX_WORLD_FILE_BYTES).text
    design = parsing.from_toml(Design, source, str(file))
    with _blaming(f"{file}:"):
        planner = _Planner(design, _origin(design, file), tell)
        arms = [planner.arm(variant) for variant in design.variants()]
    return ExperimentPlan(design, source, planner.origin, arms, list(_idle_keys(arms)))


class _Planner:
    def __init__(self, design: Design, origin: Origin, tell: Callable[[str], None]) -> None:
        self.design, self.origin, self._tell = design, origin, cache(tell)
        self._past: WorldState | None = None
        with TemporaryDirectory() as scratch:
            origin.unpack(root := Path(scratch))
            if origin.start is not None:
                with Archive.open(root) as archive:
                    self._past = archive.world()
            self._measurements = _measurements(design, TownFolder(root).blueprint(), self._past)
        self._inputs = minds.digest([origin.digest, _code_digest()])
        self._minds: dict[str, minds.ModelChoice] = {}

    def arm(self, variant: Variant) -> PlannedCondition:
        design, condition, start = self.design, variant.condition, self.origin.start
        with _blaming(f'the town for "{variant.label}" is not sound.'), TemporaryDirectory() as scratch:
            varied = minds.varied_settings(condition.set)
            keys = {key: value for key, value in condition.set.items() if key.lower() not in varied}
            changes = Changes(set=keys, calendar=list(design.calendar), interventions=list(condition.interventions))
            self.origin.unpack(Path(scratch))
            town = changes.make_checked(Path(scratch), start, minds.SETTINGS)
            clock = self._past.clock if self._past else Clock.founded(town.config.starts_at, town.config.tick_minutes)
            ticks = design.ticks + design.days * clock.ticks_a_day
            changes.require_within(clock, start or 0, (start or 0) + ticks)
        own = {soul.id: soul.front.model for soul in town.souls.values()}
        with _blaming(f'"{variant.label}" has no model to run on.'):
            mind = self._mind(condition.llm or design.llm, varied, sorted(set(filter(None, own.values()))))
        first = Trial(
            condition=variant.label,
            seed=design.seeds[0],
            ticks=ticks,
            changes=changes,
            without=condition.without,
            settings=mind.settings,
            models={model or "": mind.identity(model) for model in mind.backends},
            measurements=self._measurements,
            inputs=self._inputs,
        )
        return PlannedCondition(
            variant, mind, own, [first.model_copy(update={"seed": s}) for s in dict.fromkeys(design.seeds)]
        )

    def _mind(self, llm: str, varied: dict[str, Any], own_models: list[str]) -> minds.ModelChoice:
        if (terms := minds.digest([llm, varied, own_models])) not in self._minds:
            self._minds[terms] = asyncio.run(minds.resolve(llm, varied, own_models, self._tell))
        return self._minds[terms]


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    try:
        yield
    except TownError as error:
        raise TownError(f"{what} {error}") from error


def _origin(design: Design, file: Path) -> Origin:
    folder = (file.parent / Path(design.town).expanduser()).resolve()
    if design.start is None:
        return Origin.of(ready_made().get(design.town, folder), design.residents, None)
    if design.town in ready_made() and not folder.is_dir():
        raise TownError(f'"start" needs a town that has lived, and "{design.town}" is a fresh one. Name a folder.')
    with History(folder) as history:
        return Origin.of(folder, None, history.tick_at(design.start))


def _measurements(design: Design, town: Blueprint, past: WorldState | None) -> Measurements:
    known = (past.residents | past.away) if past else {}
    others = {name.casefold(): who for who, state in known.items() for name in (who, state.name)}
    personal, patterns, surveys = {}, {}, {}

    def id_of(name: str) -> str:
        return others.get(name.casefold()) or town.require(name)

    for name in dict.fromkeys([*design.measured, *design.survey]):
        with _blaming(f'the measure "{name}" cannot be taken.'):
            if pattern := design.count.get(name) or design.first.get(name):
                patterns[name] = pattern.with_ids(town, others)
            elif survey := design.survey.get(name):
                surveys[name] = survey.model_copy(update={"who": tuple(map(id_of, survey.who))})
            elif name not in MEASURES:
                who, _, figure = name.rpartition(".")
                personal[name] = id_of(who), figure
    return Measurements(
        named=[name for name in dict.fromkeys([*design.measured, "model_share"]) if name in MEASURES],
        personal=personal,
        count={name: patterns[name] for name in design.count},
        first={name: patterns[name] for name in design.first},
        surveys=surveys,
        fact=design.fact,
    )


def _code_digest() -> str:
    """A digest of the engine and the plugins, including their prompts, lines and tables."""
    files = sorted(path for path in Path(engine.__file__).parent.rglob("*") if path.suffix in _SOURCES)
    for plugin in loaded_plugins():
        beside = ("prompts/*", "lines/*", "moments.toml", "threads.toml")
        files += [plugin, *sorted(path for part in beside for path in plugin.parent.glob(part) if path.is_file())]
    return minds.digest([hashlib.sha256(path.read_bytes()).hexdigest() for path in files])


def _idle_keys(arms: list[PlannedCondition]) -> Iterator[str]:
    idle = dict.fromkeys(
        key
        for arm in arms
        for key in arm.variant.condition.set
        if arm.mind.provider == "offline"
        and (key.upper() in minds.SETTINGS or (key.startswith("souls.") and key.endswith(_ONLY_A_MODEL_READS)))
    )
    if idle:
        yield f'Instinct takes no notice of {listed(list(idle))}. Give the experiment an "llm" to see what that does.'
