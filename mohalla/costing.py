"""Works out what a model would read and write in a day, from a rehearsal in which instinct answers its prompts."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Self

from engine.llm.backends.prices import Price
from engine.llm.calls.arguments import reply_note
from engine.llm.request import Request
from engine.llm.switchboard import Switchboard
from engine.mind.replies.reply_json import plain_name
from engine.state.records import Reply
from engine.text import estimate_tokens
from mohalla.settings import Settings
from mohalla.town import Town

SHARE_OF_LINES_SPOKEN = 0.75
"""On a first day a model uses about this much of `lines_a_day`, which instinct may be far from using up."""
TIMES_A_REHEARSAL = 1.25
"""A model's words make later prompts longer, and bring further calls: for the referee, the screen and checks."""
TIMES_A_FIRST_DAY = 1.27
"""A later day has more to talk about, and its prompts hold the residents' notes and more that they recall."""
TOKENS_AN_ESTIMATED_ONE, TOKENS_A_FIELD, CHARACTERS_OF_A_LIMIT_A_TOKEN = 0.85, 6, 10
SHARE_OF_OPTIONAL_FIELDS = 1 / 6


class Rehearsal(Switchboard):
    """Writes prompts as the backend would be sent them, and keeps them instead."""

    def __init__(self, settings: Settings, tell: Callable[[str], None]) -> None:
        super().__init__(settings, tell)
        self.requests: list[Request] = []

    async def ask(self, request: Request) -> Reply | None:
        self.requests.append(request)
        return None

    def expected(self, town: Town, ticks: int) -> Iterator[tuple[Request, "Usage"]]:
        """Each request of the `ticks` that the town has rehearsed, with the usage that it stands for in a real run."""
        world, lines = town.engine.world, sum(map(_is_a_line, self.requests))
        allowed = town.engine.town.config.talk.lines_a_day * len(world.residents) * ticks / world.clock.ticks_a_day
        more_lines = 1 if world.board or not lines else max(1, SHARE_OF_LINES_SPOKEN * allowed / lines)
        for request in self.requests:
            yield request, Usage.of([request]) * (TIMES_A_REHEARSAL * (more_lines if _is_a_line(request) else 1))


def _is_a_line(request: Request) -> bool:
    fields = [plain_name(name) for name in request.schema["properties"]]
    return "words" in fields or fields == ["choice"]


def is_made_once(request: Request) -> bool:
    """Whether a request is for the reading of a soul or a goal, which later days do not repeat."""
    return request.task == "reading"


@dataclass(frozen=True)
class Usage:
    calls: float = 0
    read: float = 0
    written: float = 0

    @classmethod
    def of(cls, requests: Collection[Request]) -> Self:
        """What these very requests are likely to use."""
        read = sum(estimate_tokens(f"{it.system}{it.user}{reply_note(it, is_loose=True)}") for it in requests)
        written = sum(
            (TOKENS_A_FIELD + field.get("maxLength", 0) / CHARACTERS_OF_A_LIMIT_A_TOKEN)
            * (SHARE_OF_OPTIONAL_FIELDS if name in it.may_leave_out else 1)
            for it in requests
            for name, field in it.schema["properties"].items()
        )
        return cls(len(requests), read * TOKENS_AN_ESTIMATED_ONE, written)

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.calls + other.calls, self.read + other.read, self.written + other.written)

    def __mul__(self, times: float) -> "Usage":
        return Usage(self.calls * times, self.read * times, self.written * times)

    def cost(self, price: Price) -> float:
        """The dollars that it comes to if nothing is cached."""
        return price.cost(round(self.read), round(self.written))
