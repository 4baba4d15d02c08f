"""The world from where one resident stands."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from random import Random

from engine.state.events import Event
from engine.state.people.soul import Trait
from engine.state.places.map import Place
from engine.state.repertoire import Tag
from engine.state.resident import Tie
from engine.state.tick import AnyEvent, Item, Tick
from engine.state.town.living import Living
from engine.state.world import Conversation, Decider, Matter, Promise, Task
from engine.talk.messages import Said

FREE_TO_SPEAK = Matter(kind="open")
NOTICED_IN_A_CROWD = 8
OUT_OF_CHARACTER = 10
"""The appeal lost by whatever a soul rules out. Instinct never picks it, and a model may still."""


@dataclass(frozen=True)
class Summons:
    """A call to a `resident` to take a turn of a `kind`, such as "act", "speak" or "night".

    `trigger` tells them why, and `cause` is the event behind that. A line has the `task` that it serves, and `floor`
    says why this speaker was chosen. With `by_habit`, no mind is asked.
    """

    resident: str
    kind: str
    trigger: str
    cause: int | None = None
    task: Task | None = None
    floor: str | None = None
    by_habit: bool = False


class View:
    """The world of a `tick` from where one `resident` stands. Menus are built from it, using only what `me` could know.

    In a conversation, `task` is what they are due to answer. `facing` is someone whom they only think of addressing.
    """

    def __init__(self, tick: Tick, resident: str, task: Task | None = None, facing: str = "") -> None:
        self.tick, self.world, self.town, self.config = tick, tick.world, tick.town, tick.town.config
        self.id = resident
        self.me = tick.world.residents[resident]
        self.soul = tick.town.souls[resident]
        self.now = tick.world.now
        self.task = task
        self.other = task.to if task else facing
        """Whom they are talking to, or thinking of talking to."""
        self.matter = task.matter if task else FREE_TO_SPEAK

    @cached_property
    def living(self) -> Living:
        return self.town.living(self.id, self.me)

    @property
    def here(self) -> Place:
        return self.town.map.places[self.me.place]

    @cached_property
    def company(self) -> list[str]:
        others = [] if self.me.journey else [who for who in self.tick.near(self.me.place, self.id) if who != self.id]
        if len(others) > NOTICED_IN_A_CROWD:
            return sorted(self.chance("crowd").sample(others, NOTICED_IN_A_CROWD))
        return others

    @cached_property
    def promises(self) -> list[Promise]:
        return [promise for promise in self.world.promises.values() if self.id in (promise.by, promise.to)]

    @property
    def gatherings(self) -> dict[str, str]:
        """The gatherings that are under way and open to this resident: each one's name, by its place."""
        happenings = self.world.happenings.items()
        return {h.gathers_at: name for name, h in happenings if h.gathers_at and h.is_open_to(self.me)}

    @property
    def conversation(self) -> Conversation | None:
        return self.world.conversations.get(self.task.conversation) if self.task else None

    @cached_property
    def protected(self) -> list[str]:
        """Those in this scene, the resident included, who are not known to be adults."""
        talk, meeting, souls = self.conversation, self.world.meeting, self.town.souls
        # A child among the guests does not stop a wedding.
        scene = [
            self.id,
            self.other,
            *(talk.members if talk and not talk.occasion else ()),
            *(meeting.members if meeting else ()),
        ]
        scene += talk.listeners if talk and self.in_chat else ()
        return [who for who in dict.fromkeys(scene) if who in souls and not souls[who].is_adult]

    @property
    def avoided(self) -> Collection[str | None]:
        """Ids of those whom the resident keeps away from, by their soul or by a goal."""
        stated = self.soul.front.avoids
        return sorted({*self.me.avoids, *filter(None, map(self.town.find, stated))}) if stated else self.me.avoids

    def trait(self, name: Trait) -> float:
        """The soul's trait, as turning points have moved it."""
        return max(0, min(1, self.soul.trait(name) + self.me.traits_moved.get(name, 0)))

    def crosses(self, tags: Collection[Tag]) -> Tag | None:
        """The first of some tags that the resident's soul rules out."""
        return next((tag for tag in tags if tag in self.soul.front.never), None)

    @property
    def depth(self) -> int:
        return self.conversation.depth if self.conversation else 0

    @property
    def in_chat(self) -> bool:
        return self.conversation is not None and self.conversation.channel.kind == "chat"

    @property
    def tie(self) -> Tie:
        return self.me.tie(self.other)

    @property
    def other_name(self) -> str:
        return self.world.name(self.other)

    @property
    def short(self) -> bool:
        return self.me.coins - self.me.arrears < self.config.money.short_below and not self.soul.is_child

    @property
    def has_spoken_today(self) -> bool:
        return bool(self.me.last_spoke) and self.hours_since(self.me.last_spoke) * 60 <= self.now.minute

    def chance(self, *purpose: object) -> Random:
        return self.tick.chance(self.id, *purpose)

    def pick(self, items: Sequence[Item], *purpose: object) -> Item:
        return self.tick.pick(items, self.id, *purpose)

    def ticks_to(self, place: Place) -> int:
        if place.id == self.me.place:
            return 0
        return ceil(self.town.map.distance(self.me.place, place.id) / self.config.tiles_a_tick)

    def hours_since(self, tick: int | None) -> float:
        return float("inf") if tick is None else (self.world.tick - tick) * self.world.clock.tick_minutes / 60

    def is_open(self, place: Place, in_ticks: int = 0) -> bool:
        premises = self.world.places.get(place.id)
        if premises and premises.closed:
            return False
        for happening in self.world.happenings.values():
            if place.id in happening.closes:
                return False
        return place.open_at(self.world.clock.at(self.world.tick + in_ticks).minute)

    def when(self, tick: int) -> str:
        then = self.world.clock.at(tick)
        day = {0: "today", 1: "tomorrow"}.get(then.day - self.now.day, f"on {then.weekday}")
        return f"{day} at {then.time}"


class Turn(View):
    """A `View` of the `tick` while a choice is applied, which may `record` events.

    `summons` called the turn, `words` go with the act, and `by` is "model", "instinct" or "habit". Words that are
    not English have a `subtitle`.
    """

    def __init__(self, tick: Tick, summons: Summons, words: str, by: Decider, subtitle: str = "") -> None:
        super().__init__(tick, summons.resident, summons.task)
        self.summons, self.words, self.by, self.subtitle = summons, words, by, subtitle
        self.cause = summons.cause
        """What the turn's events follow from: its trigger, and then the decision or the line itself."""
        self.line: Said | None = None
        """The line that has been spoken in this turn."""
        self.is_aloud = False
        self.is_parting = False
        """Whether the line ends the talk, unless it leaves an answer owed."""

    def on(self, tick: Tick) -> "Turn":
        """The same turn in a copy of the world."""
        copy = Turn(tick, self.summons, self.words, self.by, self.subtitle)
        copy.cause, copy.line = self.cause, self.line
        return copy

    def turn_to(self, other: str) -> None:
        """The line of this turn is for somebody else who is there, and not for the one whom it was due to."""
        assert self.task and self.conversation
        if not self.conversation.messages:
            self.conversation.members.remove(self.other)
            self.conversation.listeners.append(self.other)
        self.task = self.task.model_copy(update={"to": other, "matter": FREE_TO_SPEAK})
        self.summons, self.other, self.matter = replace(self.summons, task=self.task), other, FREE_TO_SPEAK
        vars(self).pop("protected", None)

    def record(self, event: AnyEvent, *causes: Event | int | None) -> AnyEvent:
        return self.tick.record(event, self.cause, *causes)
