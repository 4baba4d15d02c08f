"""Moves, kinds of ambition and occasions as their files have them. docs/reference/moves.md gives the format."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from engine.state.basics.clock import TimeOfDay
from engine.state.basics.features import NEEDS
from engine.state.basics.fields import Name, Names, Needed, Price, Section, ShortText

Formula = Annotated[str, Field(min_length=1, max_length=600)]


def _one_or_more(value: object) -> object:
    return [value] if isinstance(value, str) else value


Formulas = Annotated[tuple[Formula, ...], BeforeValidator(_one_or_more), Field(max_length=20)]
Texts = Annotated[tuple[ShortText, ...], BeforeValidator(_one_or_more), Field(max_length=100)]
Key = Annotated[str, Field(min_length=1, max_length=60)]
Tag = Literal["gossip", "lie", "romance", "borrow", "steal", "leave"]
"""A sort of conduct that a soul can rule out."""
CONDUCT: dict[Tag, str] = {
    **{"gossip": "gossip", "lie": "tell a lie", "romance": "court anybody"},
    **{"borrow": "borrow money", "steal": "take what is another's", "leave": "leave town"},
}
"""Each tag as it follows "never to"."""


def _tags(value: object) -> object:
    """They may be typed with commas and capitals: "Gossip, lie"."""
    words = value.split(",") if isinstance(value, str) else value
    return [str(word).strip().casefold() for word in words] if isinstance(words, list | tuple) else value


Tags = Annotated[tuple[Tag, ...], BeforeValidator(_tags)]
Days = Annotated[float, Field(ge=0, le=1000)]


Side = Literal[
    "story", "complaint", "sorry", "request", "help", "thanks", "praise", "question", "wish", "worry", "time"
]
"""What somebody may have to say of a matter."""
SIDES: tuple[Side, ...] = get_args(Side)
Matters = Annotated[dict[ShortText, dict[Side, Texts]], Field(max_length=1000)]
"""Instinct's sentences for each side of a matter, under the words by which the rules know the matter."""


class MovePartTable(Section):
    """What a move and each of its answers have alike."""

    phrase: ShortText
    told: ShortText
    needs: Needed = ()
    when: Formulas = ()
    appeal: Formula = "0.5"
    effects: Formulas = ()
    act: Name | None = None
    lines: Texts = ()
    headlines: Texts = ()
    drama: Annotated[float, Field(ge=0, le=10)] = 2
    face: Literal["happy", "sad", "shocked", "angry"] | None = None
    wins: bool = False
    tags: Tags = ()


class AnswerTable(MovePartTable):
    leaves: Literal["helped", "rebuffed", "settled", "over"] = "settled"
    or_less: bool = False


class AtWillTable(Section):
    """What a move needs of a model in free mode, in place of its own. The speaker fills any role left out."""

    roles: dict[Key, Formula] = {}
    when: Formulas = ()


class MoveTable(MovePartTable):
    roles: dict[Key, Formula] = {}
    serves: Names = ()
    toward: Literal["anyone", "their person", "nobody"] = "their person"
    replies_to: Names = ()
    only_in_reply: bool = False
    cue: Names = ()
    """It can be made only by somebody who is given the floor in a scene, on one of these cues."""
    loud: bool = False
    """Everybody at the place hears it."""
    planned: bool = True
    rest_days: Days = 2
    setting: Literal["anywhere", "in person", "private", "chats too"] = "anywhere"
    romantic: bool = False
    children: bool = False
    discloses: bool = False
    at_will: AtWillTable | None = None
    answers: Annotated[dict[Key, AnswerTable], Field(max_length=12)] = {}


class Milestone(Section):
    text: ShortText
    done: Formula


class Origin(Section):
    """One way for a kind of ambition to come about."""

    needs: Needed = ()
    roles: dict[Key, Formula] = {}
    when: Formulas = ()
    appeal: Formula = "0.5"
    wants: Texts = ()
    stake: ShortText | None = None
    question: ShortText | None = None
    if_achieved: Formulas = ()


class Endings(Section):
    """How an ambition ends. A soul may give any of these in place of its kind's."""

    achieved: Formula | None = None
    failed: Formula | None = None
    abandoned: Formula | None = None
    at_deadline: Formula | None = None
    if_achieved: Formulas = ()
    if_failed: Formulas = ()


class Meaning(Endings):
    """One thing that a goal can mean, where achieving the kind is achieving the sentence.

    `means` is what a model picks. `says` are the plain English sentences that mean it, with slots for the roles.
    """

    means: ShortText | None = None
    called: Name | None = None
    """Its name for a model, where its kind has several meanings."""
    says: Texts = ()
    terms: ShortText | None = None
    """The role `terms`, where that is not the goal's own sentence."""
    avoids: bool = False
    """Its owner keeps away from the `other`."""


class AmbitionTable(Endings):
    needs: Names = ()
    """The roles that must be filled, and what the world must have."""
    wants: Annotated[Texts, Field(min_length=1)]
    stake: ShortText
    question: ShortText
    days: Days = 12
    more_days: Formula | None = None
    """How much longer it runs, if at its deadline it would fail."""
    rivals_over: Name | None = None
    words: Names = ()
    catch_all: bool = False
    only_as_a_sequel: bool = False
    """No goal is read as this kind, and no deed takes it up."""
    meanings: Annotated[tuple[Meaning, ...], Field(max_length=10)] = ()
    guesses: dict[Key, Formula] = {}
    steps: Annotated[tuple[Milestone, ...], Field(max_length=8)] = ()
    arises: Annotated[tuple[Origin, ...], Field(max_length=20)] = ()
    pleas: Texts = ()
    children: bool = False
    romantic: bool = False
    tags: Tags = ()

    @cached_property
    def roles(self) -> tuple[str, ...]:
        return tuple(need for need in self.needs if need not in NEEDS)


class StatedAmbition(Endings):
    """An ambition in a soul's front matter."""

    kind: Name
    goal: Annotated[int, Field(ge=1)] | None = None
    """The line under Goals that it binds, counting from 1."""
    want: ShortText | None = None
    stake: ShortText | None = None
    question: ShortText | None = None
    days: Days | None = None
    other: Name | None = None
    third: Name | None = None
    place: Name | None = None
    office: Name | None = None
    secret_of: Name | None = None
    coins: Price | None = None
    terms: ShortText | None = None
    pleas: Texts = ()


class ScenePart(Section):
    """Who is given the floor next at an occasion, and on what cue. Up to `most` guests speak, if they care to."""

    by: Literal["actor", "other", "guest"]
    cue: Name
    most: Annotated[int, Field(ge=1, le=6)] = 1


class OccasionTable(Section):
    title: ShortText
    needs: Needed = ()
    follows: Names = ()
    """The changes of life, or types of event, after which it is announced by itself."""
    days: Annotated[float, Field(ge=1, le=30)] = 3
    at: TimeOfDay = 18 * 60
    hours: Annotated[float, Field(ge=1, le=8)] = 2
    places: Names = ()
    """The kinds of place that suit it, the best first."""
    romantic: bool = False
    comes: Formula = "0.45 + 0.25 * sociable + 0.6 * warmth(actor) + 0.4 * close_to(actor) - 0.6 * grudge(actor)"
    scene: Annotated[tuple[ScenePart, ...], Field(min_length=1, max_length=8)]
    if_absent: Formulas = ()
    """Effects for each guest who was expected and stayed away, who is the `other`."""
    if_nobody_comes: Formulas = ()


class Strangers(Section):
    """What a newcomer is made from, where a town's [extras] has nothing."""

    names: Names = ()
    surnames: Names = ()
    habits: Texts = ()
    goals: Texts = ()
    secrets: Texts = ()
    ties: dict[Literal["friend", "grudge", "debt"], Texts] = {}


class Repertoire(Section):
    moves: Annotated[dict[Key, MoveTable], Field(max_length=300)] = {}
    ambitions: Annotated[dict[Key, AmbitionTable], Field(max_length=100)] = {}
    occasions: Annotated[dict[Key, OccasionTable], Field(max_length=50)] = {}
    strangers: Strangers | None = None
    matters: Matters = {}


@dataclass(frozen=True, eq=False)
class RepertoireFile:
    file: str
    text: str
    tables: Repertoire
    built_in: bool = False
