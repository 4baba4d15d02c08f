"""A move is the one thing that a villager does in a turn. Each needs a place, and includes the walk to it."""

from typing import ClassVar, Literal

from engine.rules.society import encounters
from engine.rules.tool import Tool, Toolbox
from engine.rules.view import Turn, View
from engine.rules.whereabouts import Arrived
from engine.rulesets.village.game import game_of
from engine.rulesets.village.numbers import place_for
from engine.state.events import Act, Event
from engine.state.resident import Activity
from engine.state.tick import Tick
from engine.state.world import Channel, Matter

Category = Literal["work", "trade", "steal", "heal", "protect", "petition", "rest"]
move, speech = Toolbox(), Toolbox()
NEWS_KEPT = 6


class Walked(Arrived):
    """A walk from `origin` to `place`, which the viewers show along the streets within one tick."""

    sentence = "{actor:who} walked from {origin:place} to {place:place}"
    public = False

    origin: str


class MoveResult(Event):
    """An event that tells what came of a move."""

    def as_news(self) -> str | None:
        """A template for what the rest of the village hears of it, if they hear anything."""
        return self.template()


class ActionCompleted(Act):
    sentence = "{actor:whose} move was over: {outcome}"
    diary = False

    action: Category
    outcome: str


class VillageMove(Tool, frozen=True):
    category: ClassVar[Category]
    doing: ClassVar[str]

    place: str
    other: str | None = None
    """Someone who has to be there too."""

    def carry_out(self, turn: Turn) -> None:
        raise NotImplementedError

    def apply(self, turn: Turn) -> None:
        for who in filter(None, (turn.id, self.other)):
            walk(turn.tick, who, self.place, turn.cause)
        occupy(turn.tick, turn.id, self.doing)
        self.carry_out(turn)

    def talk(self, turn: Turn, other: str, matter: Matter, reason: str) -> None:
        encounters.start(turn.tick, turn.id, other, Channel(kind="place", name=self.place), reason, turn.cause, matter)


def walk(tick: Tick, resident: str, place: str, cause: Event | int | None = None) -> None:
    state = tick.world.residents[resident]
    if state.place != place:
        state.activity = None
        tick.record(Walked(actor=resident, origin=state.place, place=place), cause)


def occupy(tick: Tick, resident: str, doing: str) -> None:
    now = tick.world.tick
    activity = Activity(tool="move", arguments={}, doing=doing, cause=tick.world.last_event, until=now + 1, began=now)
    tick.world.residents[resident].activity = activity


def post_of(tick: Tick, resident: str) -> str:
    """Where a villager works and sells, and is found between moves."""
    if game_of(tick.world).is_jailed(resident):
        return place_for(tick.town, "jail")
    job = tick.town.livings[resident].job
    return job.id if job else place_for(tick.town, "work")


def is_open(view: View, place: str) -> bool:
    return view.is_open(view.town.map.places[place])


def at_large(view: View) -> list[str]:
    """The other villagers who are not in jail."""
    game = game_of(view.world)
    return [who for who in view.tick.everyone() if who != view.id and not game.is_jailed(who)]


def at(view: View, place: str, deed: str) -> str:
    """The label for a deed, which mentions the walk if there is one."""
    return deed if place == view.me.place else f"go to {view.town.map.places[place].name} and {deed}"


def announce(tick: Tick, news: str) -> None:
    game = game_of(tick.world)
    game.news = [*game.news, f"Turn {game.turn}: {news}"][-NEWS_KEPT:]
