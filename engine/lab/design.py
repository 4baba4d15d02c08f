"""An experiment's TOML file: conditions, crossed with a grid of settings, crossed with seeds."""

import hashlib
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from engine.errors import suggestion
from engine.lab.outcomes import MEASURES
from engine.llm.settings import Provider
from engine.state.fields import Name, Section, ShortText

MAX_RUNS = 10_000
Backend = Literal["auto", Provider]
_OF_A_FACT, _OF_A_REMOVAL = {"knowing", "unsourced"}, {"facts_lost", "errors_avoided", "same_answer"}


class Removal(Section):
    """The first message that fits is taken out of a fork, and the fork is what is measured."""

    actor: Name | None = None
    act: Name | None = None
    containing: ShortText | None = None


class Condition(Section):
    set: dict[str, Any] = {}
    """Keys of town.toml, with dots."""
    without: Removal | None = None
    llm: Backend | None = None


class Trial(BaseModel):
    """One run, with all that a worker on another machine needs."""

    condition: str
    seed: int
    town: str
    residents: int | None
    llm: str
    ticks: int
    days: int
    set: dict[str, Any]
    calendar: list[dict[str, Any]]
    without: Removal | None
    measures: list[str]
    fact: str
    plugins: dict[str, str] = {}
    """Each plugin's file, with a digest of it."""

    @property
    def key(self) -> str:
        """A result is reused only for the very same trial."""
        return hashlib.sha256(
            self.model_dump_json(exclude=set() if self.plugins else {"plugins"}).encode()
        ).hexdigest()[:16]


class Design(Section):
    title: ShortText
    town: ShortText = "gurgaon"
    """A ready-made town's name, or a folder."""
    residents: int | None = None
    llm: Backend = "offline"
    ticks: Annotated[int, Field(ge=0)] = 0
    days: Annotated[int, Field(ge=0)] = 0
    seeds: Annotated[tuple[Annotated[int, Field(ge=0, lt=2**63)], ...], Field(min_length=1)]
    measures: Annotated[tuple[Name, ...], Field(min_length=1)]
    fact: str = ""
    """Words of the fact that `knowing` and `unsourced` are about."""
    calendar: tuple[dict[str, Any], ...] = ()
    """Occasions to add to events.json."""
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    conditions: dict[Name, Condition] = {}

    @field_validator("measures")
    @classmethod
    def _are_known(cls, measures: tuple[str, ...]) -> tuple[str, ...]:
        for unknown in set(measures) - MEASURES.keys():
            raise ValueError(f'"{unknown}" is not a measure. {suggestion(unknown, MEASURES)}')
        return measures

    @field_validator("grid", mode="before")
    @classmethod
    def _with_dots(cls, raw: Any) -> Any:
        """TOML reads talk.floor, without quotes, as a table within a table."""
        while isinstance(raw, dict) and (table := next((key for key in raw if isinstance(raw[key], dict)), None)):
            inner = {f"{table}.{key}": values for key, values in raw[table].items()}
            raw = {key: values for key, values in raw.items() if key != table} | inner
        return raw

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if not self.ticks + self.days:
            raise ValueError('it has no length. Give it "ticks" or "days"')
        if not self.fact and (needy := _OF_A_FACT.intersection(self.measures)):
            raise ValueError(f'"{min(needy)}" is a measure of one fact. Give some of its words as "fact"')
        removing = self.conditions and all(condition.without for condition in self.conditions.values())
        if not removing and (needy := _OF_A_REMOVAL.intersection(self.measures)):
            raise ValueError(f'"{min(needy)}" compares a fork with its parent. Give every condition a "without"')
        if sum(1 for _ in zip(self.trials(), range(MAX_RUNS + 1), strict=False)) > MAX_RUNS:
            raise ValueError(f"it has more than {MAX_RUNS:,} runs. Use fewer seeds, or a smaller grid")
        return self

    def trials(self) -> Iterator[Trial]:
        shared = self.model_dump(include=set(Trial.model_fields))
        if {self.llm, *(condition.llm for condition in self.conditions.values())} - {"offline", None}:
            shared["measures"] = list(dict.fromkeys([*self.measures, "model_share"]))
        for name, condition in (self.conditions or {"": Condition()}).items():
            for values in product(*self.grid.values()):
                point = dict(zip(self.grid, values, strict=True))
                label = ", ".join(filter(None, [name, *(f"{key} = {value}" for key, value in point.items())]))
                own = {"set": condition.set | point, "without": condition.without, "llm": condition.llm or self.llm}
                for seed in dict.fromkeys(self.seeds):
                    yield Trial.model_validate({**shared, **own, "condition": label or "as it is", "seed": seed})
