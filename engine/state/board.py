"""A game's scoreboard. A ruleset that keeps score fills it in, and viewers draw it without knowing the game."""

from typing import Literal

from pydantic import BaseModel


class Gauge(BaseModel, frozen=True):
    """A bar beside a `Standing`: its `label`, and a `value` out of `most`. An `alarming` one stands out."""

    label: str
    value: int
    most: int
    alarming: bool = False


class Standing(BaseModel, frozen=True):
    """One row of a `Board`: a resident's `id`, `name`, `role` and `score`, and whatever else is shown of them."""

    id: str
    name: str
    role: str
    score: int
    status: Literal["playing", "won", "dead"] = "playing"
    gauges: list[Gauge] = []
    """The most important gauge comes first."""
    conditions: list[str] = []
    goods: dict[str, int] = {}
    note: str = ""
    """A remark, such as "in jail", or how they died."""
    alert: Literal["hungry", "sick"] | None = None


class Grave(BaseModel, frozen=True):
    id: str
    name: str
    place: str


class Chart(BaseModel, frozen=True):
    title: str
    lines: dict[str, dict[int, float]]
    """Each line's value by turn. A line is named by a resident's id, or else by its label."""


class Board(BaseModel, frozen=True):
    """A scoreboard: the `turn`, its `phase`, the score that is the `goal`, and the `standings`. Put it in
    `world.board`.
    """

    turn: int
    phase: str
    goal: int
    standings: list[Standing]
    """The leader comes first."""
    notice: str = ""
    """A rule that is in force for now."""
    graves: list[Grave] = []
    charts: list[Chart] = []

    def standing(self, resident: str | None) -> Standing | None:
        return next((standing for standing in self.standings if standing.id == resident), None)
