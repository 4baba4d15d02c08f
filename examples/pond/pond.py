"""A whole ruleset as a plugin: residents take turns at a pond, and may fish it or let it recover."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pydantic import PositiveInt

from mohalla.rules import (
    Act,
    Board,
    Logged,
    Option,
    Outcome,
    Ruleset,
    RulesState,
    Run,
    Section,
    Standing,
    StoryEnded,
    Summons,
    Tick,
    Tool,
    Toolbox,
    Turn,
    View,
    WorldState,
    decide,
    measure,
    register,
    take_census,
)

tool = Toolbox()


class Numbers(Section):
    """[rules] in town.toml."""

    goal: PositiveInt = 6


class Pond(RulesState):
    """Saved with every tick."""

    ruleset: str = "pond"
    fish: int = 8
    caught: dict[str, int] = {}


class Fished(Act):
    """Its type in the log, in moments.toml and in threads.toml is "fished"."""

    sentence = "{actor:who} caught {count} fish, and left {left}"
    public = True
    weight = 3

    count: int
    left: int

    def apply(self, world: WorldState) -> None:
        pond = world.own_as(Pond)
        pond.fish = self.left
        pond.caught[self.actor] = pond.caught.get(self.actor, 0) + self.count


@tool
class Fish(Tool, frozen=True):
    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        if view.world.own_as(Pond).fish:
            yield Option("fish the pond", cls(), appeal=1.2 - view.soul.trait("generous"))

    def apply(self, turn: Turn) -> None:
        fish = turn.world.own_as(Pond).fish
        count = min(fish, turn.chance("bite").randint(1, 2))
        turn.record(Fished(actor=turn.id, count=count, left=fish - count))


@tool
class Wait(Tool, frozen=True):
    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        yield Option("let the pond recover", cls(), appeal=0.5)

    def apply(self, turn: Turn) -> None:
        turn.world.own_as(Pond).fish += 1


class Fishing(Ruleset):
    briefing = "pond.j2"
    section = Numbers

    @classmethod
    def measure(cls, world: WorldState, events: Callable[[list[str]], Iterable[Logged]]) -> dict[str, Any]:
        return {"pond": {"casts": len(list(events(["fished"]))), "fish_left": world.own_as(Pond).fish}}

    def found(self, tick: Tick) -> None:
        tick.world.own = Pond()
        take_census(tick)

    def advance(self, tick: Tick) -> None:
        take_census(tick)

    def waves(self, tick: Tick) -> Iterator[list[Summons]]:
        for resident in tick.everyone():  # a wave each, so that each sees what the last one did
            yield [Summons(resident, "act", "It is your turn at the pond.")]
        world, numbers = tick.world, tick.town.config.rules
        assert isinstance(numbers, Numbers)
        ranked = sorted(world.own_as(Pond).caught.items(), key=lambda entry: -entry[1])
        standings = [Standing(id=who, name=world.name(who), role="angler", score=fish) for who, fish in ranked]
        world.board = Board(turn=world.tick, phase="Fishing", goal=numbers.goal, standings=standings)
        if standings and standings[0].score >= numbers.goal:
            tick.record(StoryEnded(ending=f"{standings[0].name} won."))

    def menu(self, view: View) -> list[Option]:
        return tool.options(view)

    def resolve(self, turn: Turn, option: Option) -> Outcome:
        return decide(turn, option)


@measure
def fish_left(run: Run) -> float:
    return run.world.own_as(Pond).fish


register("pond", Fishing)
