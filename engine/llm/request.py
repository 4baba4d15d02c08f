"""The interface that every layer shares: a request goes in, and a reply or a failure comes out."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal

from engine.llm.settings import Provider
from engine.state.records import Reply

FailureKind = Literal[
    "key", "model", "rate", "quota", "server", "connection", "timeout", "request", "prompt", "cap", "unfit", "setup"
]
"""A "prompt" failure concerns only that prompt. "unfit" means a paid model whose replies are all thrown away."""
Task = Literal["reading", "choosing", "wording", "rewording"]
OVERRUN_CHARACTERS = 20
"""A schema allows a text this much more than is kept of it, since its limit cuts mid-sentence."""


class Failure(Exception):
    """No reply came. The message gives the true cause and the fix, and never a key."""

    def __init__(
        self,
        kind: FailureKind,
        message: str,
        retry_after: float | None = None,
        *,
        may_be_billed: bool = False,
        complaint: str = "",
    ) -> None:
        super().__init__(message)
        self.kind, self.retry_after, self.may_be_billed = kind, retry_after, may_be_billed
        self.complaint = complaint
        """The server's own words about a request that it rejected."""


class Priority(IntEnum):
    RESIDENT = 0
    VISITOR = 1
    BACKGROUND = 2
    """A call that gives way to the others and is not retried. Its failure says nothing about the backend."""


@dataclass(frozen=True)
class Request:
    """One prompt for a model. To cancel it, cancel the task that awaits it."""

    system: str
    user: str
    schema: dict[str, Any]
    max_tokens: int
    seed: int = 0
    backend: str | None = None
    """A provider, "provider/model" or a model's name, if not the town's own backend."""
    priority: Priority = Priority.RESIDENT
    on_text: Callable[[str], None] | None = None
    """A function that is called with each piece of the reply as it comes."""
    key: str = ""
    """What its reply is recorded under: the prompt's hash, and the attempt."""
    resident: str = ""
    """Whose prompt it is. Where there are several servers, one resident's go to the same one."""
    opening: str = ""
    """The start of `system` that is the same from one day to the next, and so is worth keeping between runs."""
    lasting: str = ""
    """The start of `user` that the resident's next prompt is likely to begin with too."""
    task: Task = "choosing"
    """What the reply mostly is, which sets how much chance a local model is allowed."""
    may_leave_out: tuple[str, ...] = ()
    """Fields that the prompt explains and a reply can do without. With any, a hosted model gets no schema."""
    server: str = ""
    """The address of the server that it goes to, which `Servers.fail_over` fills in."""


Ask = Callable[[Request], Awaitable[Reply]]
"""A function that returns a reply or raises a Failure. Each guard wraps one of these."""


@dataclass(frozen=True)
class Backend:
    provider: Provider
    model: str
    addresses: tuple[str, ...]
    """The addresses of its servers, or the path of the embedded model's file."""
    key: str = field(default="", repr=False)
    hosted: bool = False
    """Whether it may cost money."""
    always_thinks: bool = False
    """Whether its reasoning can only be turned down, and not off."""

    @property
    def route(self) -> str:
        """The model's name in litellm."""
        prefix = "ollama_chat" if self.provider == "ollama" else self.provider
        return f"{prefix}/{'model' if self.provider == 'embedded' else self.model}"

    @property
    def address(self) -> str:
        return self.addresses[0]

    def __str__(self) -> str:
        return f"{self.provider} ({self.model})"
