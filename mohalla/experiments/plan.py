"""Reads an experiment's file into trials. A slip in the last condition is found now, and not after hours."""

import asyncio
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import engine
from engine.errors import TownError
from engine.lab.design import Design, Variant
from engine.lab.outcomes import MEASURES
from engine.rulesets import vetted
from engine.state.blueprint import Blueprint
from engine.state.world import WorldState
from engine.store import parsing, textfile
from engine.store.archive import Archive
from engine.store.folder import MAX_WORLD_FILE_BYTES, TownFolder
from engine.store.origin import Origin
from engine.text import listed
from mohalla.experiments import minds
from mohalla.experiments.trial import Changes, Gauges, Trial
from mohalla.history import History
from mohalla.making.ready_made import ready_made
from mohalla.plugins import loaded_plugins

_SOURCES = (".py", ".j2", ".toml", ".sql", ".txt")
_ONLY_A_MODEL_READS = ("soul", "memory", "model")


@dataclass(frozen=True)
class Arm:
    """A variant, ready to run."""

    variant: Variant
    mind: minds.Mind
    own_models: dict[str, str | None]
    """By resident."""
    trials: list[Trial]


@dataclass
class Plan:
    design: Design
    source: str
    origin: Origin
    arms: list[Arm] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def trials(self) -> list[Trial]:
        return [trial for arm in self.arms for trial in arm.trials]


def plan(file: Path, tell: Callable[[str], None]) -> Plan:
    if not file.is_file():
        raise TownError(f"{file}: there is no such file.")
    source = textfile.read(file, str(file), MAX_WORLD_FILE_BYTES).text
    design = parsing.from_toml(Design, source, str(file))
    with _blaming(f"{file}:"), TemporaryDirectory() as scratch:
        made = Plan(design, source, _origin(design, file))
        made.origin.unpack(root := Path(scratch))
        town, past = TownFolder(root).blueprint(), None
        if design.start is not None:
            with Archive.open(root) as archive:
                past = archive.world()
        gauges = _gauges(design, town, past)
        inputs = minds.digest([made.origin.digest, _code_digest()])
        found: dict[str, minds.Mind] = {}
        tell_once = cache(tell)
        for variant in design.variants():
            with _blaming(f'the town for "{variant.label}" is not sound.'):
                varied = minds.varied_settings(variant.condition.set)
                keys = {key: value for key, value in variant.condition.set.items() if key.lower() not in varied}
                changes = Changes(set=keys, calendar=list(design.calendar))
                tuned = _tried(changes, made.origin, town)
            own = {soul.id: soul.front.model for soul in tuned.souls.values()}
            named, llm = {model for model in own.values() if model}, variant.condition.llm or design.llm
            if (terms := minds.digest([llm, varied, sorted(named)])) not in found:
                with _blaming(f'"{variant.label}" has no model to run on.'):
                    found[terms] = asyncio.run(minds.resolve(llm, varied, named, tell_once))
            mind = found[terms]
            a_day = past.clock.ticks_a_day if past else 24 * 60 // tuned.config.tick_minutes
            first = Trial(
                condition=variant.label,
                seed=design.seeds[0],
                ticks=design.ticks + design.days * a_day,
                changes=changes,
                without=variant.condition.without,
                settings=mind.settings,
                models={model or "": mind.identity(model) for model in mind.backends},
                gauges=gauges,
                inputs=inputs,
            )
            trials = [first.model_copy(update={"seed": seed}) for seed in dict.fromkeys(design.seeds)]
            made.arms.append(Arm(variant, mind, own, trials))
    made.notes = list(_idle_keys(made.arms))
    return made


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


def _tried(changes: Changes, origin: Origin, untouched: Blueprint) -> Blueprint:
    with TemporaryDirectory() as scratch:
        town = vetted(TownFolder(changes.made_to(origin, Path(scratch))).blueprint())
    # A town would go on without the place or routine that is named, and the condition would change nothing.
    before = set(untouched.dangling())
    if slips := [name.message for name in town.dangling() if not name.harmless and name not in before]:
        raise TownError(slips[0])
    return town


def _gauges(design: Design, town: Blueprint, past: WorldState | None) -> Gauges:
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
    return Gauges(
        named=[name for name in dict.fromkeys([*design.measured, "model_share"]) if name in MEASURES],
        personal=personal,
        count={name: patterns[name] for name in design.count},
        first={name: patterns[name] for name in design.first},
        surveys=surveys,
        fact=design.fact,
    )


def _code_digest() -> str:
    """Of the engine and the plugins, with their prompts, lines and tables."""
    files = sorted(path for path in Path(engine.__file__).parent.rglob("*") if path.suffix in _SOURCES)
    for plugin in loaded_plugins():
        beside = ("prompts/*", "lines/*", "moments.toml", "threads.toml")
        files += [plugin, *sorted(path for part in beside for path in plugin.parent.glob(part) if path.is_file())]
    return minds.digest([hashlib.sha256(path.read_bytes()).hexdigest() for path in files])


def _idle_keys(arms: list[Arm]) -> Iterator[str]:
    idle = dict.fromkeys(
        key
        for arm in arms
        for key in arm.variant.condition.set
        if arm.mind.provider == "offline"
        and (key.upper() in minds.SETTINGS or (key.startswith("souls.") and key.endswith(_ONLY_A_MODEL_READS)))
    )
    if idle:
        yield f'Instinct takes no notice of {listed(list(idle))}. Give the experiment an "llm" to see what that does.'
