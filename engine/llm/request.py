"""The tiny interface that every layer shares: a request in; a reply out, or a failure."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal

from engine.llm.settings import Provider
from engine.state.records import Reply

FailureKind = Literal[
    "key", "model", "rate", "quota", "server", "connection", "timeout", "request", "prompt", "cap", "unfit", "setup"
]
"""A "prompt" failure is that prompt's alone. "unfit" is a paid model whose replies are all thrown away."""


class Failure(Exception):
    """No reply came. The message gives the true cause and the mend, and never a key."""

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
    """Never waited for: it gives way to the others, is not retried, and its failure says nothing about the backend."""


@dataclass(frozen=True)
class Request:
    """To cancel one, cancel the task that awaits it."""

    system: str
    user: str
    schema: dict[str, Any]
    max_tokens: int
    seed: int = 0
    backend: str | None = None
    """A provider, "provider/model" or a model's name, if not the town's own backend."""
    priority: Priority = Priority.RESIDENT
    on_text: Callable[[str], None] | None = None
    """Given each piece of the reply as it comes."""
    key: str = ""
    """What its reply is recorded under: the prompt's hash, and the attempt."""
    resident: str = ""
    """Whose prompt it is. Where there are several servers, one resident's go to the same one."""
    server: str = ""
    """The address that it is put to, which the failover fills in."""


Ask = Callable[[Request], Awaitable[Reply]]
"""Raises a Failure when no reply comes. Each layer takes one of these, and offers one."""


@dataclass(frozen=True)
class Backend:
    provider: Provider
    model: str
    """As people name it."""
    route: str
    """As litellm names it."""
    addresses: tuple[str, ...]
    """Its servers, or the embedded model's file."""
    key: str = field(default="", repr=False)
    hosted: bool = False
    """It may cost money."""
    always_thinks: bool = False
    """It takes an effort for its thinking, and cannot be told not to."""

    @property
    def address(self) -> str:
        return self.addresses[0]

    def __str__(self) -> str:
        return f"{self.provider} ({self.model})"
