"""An experiment's TOML file: conditions, crossed with a grid of settings, crossed with seeds."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from engine.errors import suggestion
from engine.lab.outcomes import MEASURES
from engine.lab.outcomes.facts import OF_A_FACT
from engine.lab.outcomes.people import PERSONAL
from engine.lab.patterns import PatternMeasure
from engine.lab.survey import SurveyMeasure
from engine.lab.what_if import PlannedIntervention
from engine.llm.settings import Provider
from engine.state.basics.fields import Name, Section, ShortText
from engine.store.copies.overrides import with_dots

MAX_RUNS = 10_000
Backend = Literal["auto", Provider]
_OF_A_REMOVAL = {"facts_lost", "errors_avoided", "same_answer"}
_DEFINING = ("count", "first", "survey")


class Removal(Section):
    """Describes a message. The run is forked without the first such message, and the fork is measured."""

    actor: Name | None = None
    act: Name | None = None
    containing: ShortText | None = None


class Condition(Section):
    set: Annotated[dict[str, Any], BeforeValidator(with_dots)] = {}
    """Keys of town.toml, of souls and of the model's settings, with dots."""
    interventions: Annotated[tuple[PlannedIntervention, ...], Field(max_length=100)] = ()
    without: Removal | None = None
    llm: Backend | None = None


@dataclass(frozen=True)
class Variant:
    """One condition at one point of the grid."""

    label: str
    condition: Condition
    """The condition with the grid's values set, and with the experiment's backend if it names none."""
    baselines: tuple[str, ...]
    """What it is compared with: the first condition at this point, and this condition at the first point."""


class Design(Section):
    title: ShortText
    town: ShortText = "gurgaon"
    """A ready-made town's name, or a folder."""
    start: Annotated[int, Field(ge=0, strict=True)] | ShortText | None = None
    """A tick or time of that folder's history, to go on from."""
    residents: int | None = None
    llm: Backend = "offline"
    ticks: Annotated[int, Field(ge=0)] = 0
    days: Annotated[int, Field(ge=0)] = 0
    seeds: Annotated[tuple[Annotated[int, Field(ge=0, lt=2**63)], ...], Field(min_length=1)]
    count: dict[Name, PatternMeasure] = {}
    first: dict[Name, PatternMeasure] = {}
    survey: dict[Name, SurveyMeasure] = {}
    measures: tuple[ShortText, ...] = ()
    fact: str = ""
    """Words of the fact that `knowing` and its like are about."""
    calendar: tuple[dict[str, Any], ...] = ()
    """Occasions to add to events.json."""
    grid: Annotated[dict[str, Annotated[list[Any], Field(min_length=1)]], BeforeValidator(with_dots)] = {}
    conditions: dict[Name, Condition] = {}
    baseline: Name | None = None
    """The condition that the others are compared with. By default the first."""

    @field_validator("measures")
    @classmethod
    def _check_names(cls, measures: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if any(table not in info.data for table in _DEFINING):
            return measures  # That table's own error is the one to report.
        known = [*MEASURES, *(name for table in _DEFINING for name in info.data[table])]
        for name in (name for name in measures if name not in known):
            _, dot, figure = name.rpartition(".")
            if not dot:
                raise ValueError(f'"{name}" is not a measure. {suggestion(name, known)}')
            if figure not in PERSONAL:
                raise ValueError(f'"{figure}" is not a figure that a resident has. {suggestion(figure, PERSONAL)}')
        return measures

    @model_validator(mode="after")
    def _check_measures(self) -> Self:
        own = [*self.count, *self.first, *self.survey]
        for name, uses in Counter([*own, *MEASURES, "condition", "backend", "seed"]).items():
            if uses > 1:
                raise ValueError(f'"{name}" is already the name of a measure or a column. Give this one another')
        if not (self.measured or self.survey):
            raise ValueError('it measures nothing. Give it "measures"')
        if not self.fact and (needy := OF_A_FACT.intersection(self.measures)):
            raise ValueError(f'"{min(needy)}" is a measure of one fact. Give some of its words as "fact"')
        removing = self.conditions and all(condition.without for condition in self.conditions.values())
        if not removing and (needy := _OF_A_REMOVAL.intersection(self.measures)):
            raise ValueError(f'"{min(needy)}" compares a fork with its parent. Give every condition a "without"')
        return self

    @model_validator(mode="after")
    def _check_runs(self) -> Self:
        if not self.ticks + self.days:
            raise ValueError('it has no length. Give it "ticks" or "days"')
        if self.start is not None and self.residents is not None:
            raise ValueError('"residents" is for a fresh town, and "start" for one that has lived. Remove one')
        if self.baseline and self.baseline not in self.conditions:
            raise ValueError(f'"{self.baseline}" is not a condition. {suggestion(self.baseline, self.conditions)}')
        if len(set(self.seeds)) * (len(self.conditions) or 1) * prod(map(len, self.grid.values())) > MAX_RUNS:
            raise ValueError(f"it has more than {MAX_RUNS:,} runs. Use fewer seeds, or a smaller grid")
        return self

    @property
    def measured(self) -> list[str]:
        """The measures that give a number: first those that are listed, and then those that the file defines."""
        names = dict.fromkeys([*self.measures, *self.count, *self.first, *self.survey])
        return [name for name in names if not (name in self.survey and self.survey[name].is_free_text)]

    def explain(self, name: str) -> str:
        if name in self.count:
            return f"Events of the type {self.count[name]}."
        if name in self.first:
            return f"Hours until the first event of the type {self.first[name]}. A run with none has no value."
        if name in self.survey:
            return str(self.survey[name])
        if name in MEASURES:
            return " ".join((MEASURES[name].__doc__ or "").split())
        who, _, figure = name.rpartition(".")
        return f"The {figure} of {who} at the end."

    def variants(self) -> Iterator[Variant]:
        conditions = self.conditions or {"": Condition()}
        points = [dict(zip(self.grid, values, strict=True)) for values in product(*self.grid.values())]
        points = list({_label("", point): point for point in points}.values())
        for name, condition in conditions.items():
            for point in points:
                label = _label(name, point)
                others = _label(self.baseline or next(iter(conditions)), point), _label(name, points[0])
                own = {"set": condition.set | with_dots(point), "llm": condition.llm or self.llm}
                yield Variant(label, condition.model_copy(update=own), tuple(o for o in others if o != label))


def _label(name: str, point: dict[str, Any]) -> str:
    return ", ".join(filter(None, [name, *(f"{key} = {value}" for key, value in point.items())])) or "as it is"
