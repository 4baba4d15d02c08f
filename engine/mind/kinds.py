"""What the cycle asks of a kind of turn."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, TypeVar

from engine.mind.prompting.context import Context, Gatherer
from engine.mind.replies.answers import Answer, Form
from engine.rules.outcome import Outcome
from engine.rules.ruleset import Ruleset
from engine.rules.tool import Option
from engine.rules.view import Summons, Turn, View
from engine.state.records import Attempt, Omission, Receipts
from engine.state.world import Decider


@dataclass(frozen=True)
class Question:
    """What a turn puts to a mind.

    `context` is the prompt, from `Gatherer.gather`. `menu` lists the options, and may be empty. `form` is the shape of
    a model's reply. `instinct` is the answer if no model gives one, worked out while the world is still frozen.
    With `previewed`, viewers see the reply's words as they stream in.
    """

    context: Context
    menu: list[Option]
    form: Form
    instinct: Answer
    previewed: bool = False


@dataclass
class Decision:
    """A turn's `question`, its `answer`, and whether a model or instinct gave that (`by`).

    `attempts` lists every asking of a model in the turn. `receipts` is what the tick will commit besides its events.
    `further` holds the prompts that its nodes put.
    """

    question: Question
    answer: Answer
    receipts: Receipts
    by: Decider = "instinct"
    attempts: list[Attempt] = field(default_factory=list)
    further: dict[str, str] = field(default_factory=dict)
    """The prompt that each node put to a model, by the node's name."""

    @property
    def option(self) -> Option:
        """The option that was chosen, with any fields that the reply filled in."""
        assert self.answer.choice is not None, "this kind of turn has no menu"
        option = self.question.menu[self.answer.choice]
        return replace(option, action=option.action.model_copy(update=self.answer.details))


Ask = Callable[[Context, Form], Awaitable[Answer | None]]
"""Puts a further question to the model, on the record. None if no reply could be used."""
Node = Callable[[Decision, Ask], Awaitable[None]]


@dataclass
class Services:
    """What every kind of turn in one town works with."""

    ruleset: Ruleset
    gatherer: Gatherer
    omitted: set[Omission]
    """The lines that this town, as a fork, leaves out."""


class TurnKind(ABC):
    """One reason for a resident to think. Subclass it under `@turn_kind`, and yield a `Summons` with its `name`.

    `self.means.ruleset` is the town's ruleset, and `self.means.gatherer` makes prompts.
    """

    name: ClassVar[str]
    recorded_as: ClassVar[str | None] = None
    """Its kind in the record, if that is not its name."""

    def __init__(self, means: Services) -> None:
        self.means = means

    @abstractmethod
    def gather(self, view: View, summons: Summons) -> Question:
        """Makes the question, from the resident's `view` and the `summons` that called them. It changes nothing."""

    def nodes(self) -> Mapping[str, Node]:
        """Further steps by name, run in order between deciding and applying.

        Each is `async (decision, ask)`, and may replace `decision.answer`. They run outside the lock while others act,
        so they use only what `gather` put in the question, and never read the world.
        """
        return {}

    def chosen(self, decision: Decision) -> str | None:
        """What the record says was chosen in a `decision`."""
        return decision.option.label if decision.question.menu else None

    def needs_nodes(self, decision: Decision) -> bool:
        """Whether this `decision` goes through the `nodes`, or straight on to be applied."""
        return True

    def is_free(self, view: View) -> bool:
        """Whether the resident of `view` is played in free mode."""
        return self.means.gatherer.is_free(view)

    @abstractmethod
    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        """Carries out the `decision` under the world's lock, recording events through `turn`."""


KINDS: dict[str, type[TurnKind]] = {}
AnyKind = TypeVar("AnyKind", bound=type[TurnKind])


def turn_kind(kind: AnyKind) -> AnyKind:
    """A class decorator. It lets a `Summons` call for `kind`, a subclass of `TurnKind`, by its `name`."""
    KINDS[kind.name] = kind
    return kind
