"""Loans and plans: records with a due time, each of which ends kept, broken or released."""

from typing import ClassVar, Literal

from pydantic import Field

from engine.rules.society.facts import arise
from engine.rules.society.ties import offend, shift, tie_key
from engine.rules.view import View
from engine.state.basics.sums import Sum
from engine.state.events import Between, Event
from engine.state.tick import Tick
from engine.state.world import Promise, WorldState


class PromiseEvent(Between):
    loan: ClassVar[str]
    plan: ClassVar[str]

    kind: Literal["loan", "plan"]
    due: int
    coins: Sum = 0
    venue: str | None = None

    def template(self) -> str:
        return self.loan if self.kind == "loan" else self.plan


class Promised(PromiseEvent):
    """A loan or a meeting is promised. The promise takes this event's id."""

    loan = "{actor:who} promised to {verb} {to:whom} {coins:money} by {due:when}"
    plan = "{actor:who} agreed to meet {to:whom} at {venue:place}, {due:when}"
    weight = 4

    verb: Literal["repay", "pay"] = Field(default="repay", exclude=True)

    def keys(self) -> list[str]:
        return [f"promise:{self.id}"]

    def apply(self, world: WorldState) -> None:
        world.promises[self.id] = Promise(
            id=self.id, kind=self.kind, by=self.actor, to=self.to, due=self.due, coins=self.coins, place=self.venue
        )


class PromiseEnded(PromiseEvent):
    promise: int

    def keys(self) -> list[str]:
        return [f"promise:{self.promise}", tie_key(self.to, self.actor)]

    def apply(self, world: WorldState) -> None:
        del world.promises[self.promise]


class PromiseKept(PromiseEnded):
    loan = "{actor:who} repaid {to:whom} {coins:money} in time"
    plan = "{actor:who} met {to:whom} at {venue:place}, as promised"
    weight = 5


class PromiseBroken(PromiseEnded):
    """A promise was broken by the actor."""

    loan = "{actor:who} did not repay {to:whom} {coins:money} in time"
    plan = "{actor:who} left {to:whom} waiting at {venue:place}"
    weight = 8


class PromiseReleased(PromiseEnded):
    loan = "{actor:whose} debt of {coins:money} to {to:whom} was written off: {why}"
    plan = "{actor:whose} plan to meet {to:whom} at {venue:place} was off: {why}"
    weight = 3

    why: str


def debt_matter(by: str, to: str) -> str:
    return f"debt:{by}/{to}"


def keep(tick: Tick, promise: Promise, cause: Event | int | None = None) -> None:
    kept = _end(tick, PromiseKept, promise, promise.by, cause)
    pairs = [(promise.to, promise.by)] + ([(promise.by, promise.to)] if promise.kind == "plan" else [])
    for resident, keeper in pairs:
        tie = tick.world.residents[resident].own_tie(keeper)
        if promise.kind == "loan":
            tie.their_loans_repaid += 1
            shift(tick, resident, keeper, "a loan repaid in time", kept, trust=0.2, warmth=0.05)
        else:
            tie.their_plans_kept += 1
            shift(tick, resident, keeper, "meeting as promised", kept, trust=0.08, warmth=0.12)
    for resident in kept.parties():
        tick.world.residents[resident].change(mood=8)


def release(tick: Tick, promise: Promise, why: str, cause: Event | int | None = None) -> None:
    _end(tick, PromiseReleased, promise, promise.by, cause, why=why)


def come_due(tick: Tick) -> None:
    """Reminds those with a meeting ahead, and settles each whose time has come."""
    world = tick.world
    for promise in list(world.promises.values()):
        if promise.kind == "plan":
            _watch_plan(tick, promise)
        elif world.tick >= promise.due:
            _break(tick, promise, promise.by)


def _watch_plan(tick: Tick, promise: Promise) -> None:
    world, both = tick.world, (promise.by, promise.to)
    venue = tick.town.map.places.get(promise.place or "")
    if venue is None:
        release(tick, promise, "the place is gone")
    elif world.tick < promise.due:
        for resident in both:
            if promise.due - world.tick <= View(tick, resident).ticks_to(venue) + 1:
                whom, time = world.name(promise.other(resident)), world.clock.at(promise.due).time
                _remind(tick, promise, resident, f"You promised to meet {whom} at {venue.name} at {time}.")
    else:
        promise.came = [who for who in both if who in promise.came or who in tick.present(venue.id)]
        if len(promise.came) == len(both):
            keep(tick, promise)
        elif world.tick >= promise.due + world.clock.ticks(tick.town.config.society.wait_minutes):
            if world.raining and venue.outdoors:
                release(tick, promise, "it rained")
            elif promise.came:
                _break(tick, promise, promise.other(promise.came[0]))
            else:
                release(tick, promise, "neither came")


def _remind(tick: Tick, promise: Promise, resident: str, reminder: str) -> None:
    state = tick.world.residents[resident]
    if resident not in promise.reminded and not state.asleep and not state.journey:
        promise.reminded.append(resident)
        state.trigger, state.trigger_event = reminder, promise.id


def _break(tick: Tick, promise: Promise, breaker: str) -> None:
    world, wronged = tick.world, promise.other(breaker)
    broken = _end(tick, PromiseBroken, promise, breaker, None)
    theirs, mine = world.residents[wronged].own_tie(breaker), world.residents[breaker].own_tie(wronged)
    mine.at_fault = True
    world.residents[breaker].change(mood=-6)
    if promise.kind == "loan":
        theirs.their_loans_broken += 1
        mine.overdue += promise.coins
        offend(tick, wronged, breaker, f"the unpaid {tick.town.money(promise.coins)}", broken, hurt=0.25)
    else:
        theirs.their_plans_broken += 1
        venue = tick.wording.format_field(promise.place, "place")
        offend(tick, wronged, breaker, f"not turning up at {venue}", broken, hurt=0.2)
    matter = debt_matter(breaker, wronged) if promise.kind == "loan" else ""
    arise(tick, "incident", breaker, broken.text, [wronged, breaker], broken, matter=matter)


def _end(
    tick: Tick, ending: type[PromiseEnded], promise: Promise, actor: str, cause: Event | int | None, **fields: str
) -> PromiseEnded:
    terms = {"kind": promise.kind, "due": promise.due, "coins": promise.coins, "venue": promise.place, **fields}
    event = ending.model_validate({"actor": actor, "to": promise.other(actor), "promise": promise.id, **terms})
    return tick.record(event, promise.id, cause)
