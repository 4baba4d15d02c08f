"""Effects on work, homes and businesses."""

from collections.abc import Collection
from typing import Literal

from engine.rules import standing
from engine.rules.effect import Effect, Warrant
from engine.rules.lives import changes
from engine.rules.lives.changes import announce
from engine.rules.scope import OUTSIDE, Person, Spot
from engine.state.basics.sums import Sum
from engine.state.events import Act, Event
from engine.state.tick import Tick
from engine.state.world import WorldState

OWNERS_PREMIUM = 1.2
"""What an owner's own hour brings in, against an employee's wage."""


class WageSet(Act):
    sentence = "{actor:whose} wage went from {was:money} to {wage:money} an hour"
    weight = 5

    was: Sum
    wage: Sum

    def apply(self, world: WorldState) -> None:
        world.residents[self.actor].wage = self.wage


class ShuttersMoved(Event):
    at: str
    closed: bool
    is_public: bool = False
    """Whether the place has no owner, whose change of life would tell of it."""

    def template(self) -> str:
        return "{at:place} closed down" if self.closed else "{at:place} was open again"

    def apply(self, world: WorldState) -> None:
        world.places[self.at].closed = self.closed


def _speaks_for(tick: Tick, place: str | None, consenting: Collection[str]) -> bool:
    return bool(set(tick.world.owners(place or "")) & set(consenting))


def owners_wage(tick: Tick, place: str) -> float:
    return tick.town.payable(standing.going_wage(tick.town, place) * OWNERS_PREMIUM)


class Hire(Effect, frozen=True):
    """Somebody starts a job, in place of any other, on the usual terms unless others are given."""

    binds = ("who",)

    who: Person
    place: Spot
    wage: Sum = 0

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        needs_owner = bool(tick.world.owners(self.place))
        return self.who in consenting and (not needs_owner or _speaks_for(tick, self.place, consenting))

    def hindrance(self, tick: Tick) -> str | None:
        if tick.town.souls[self.who].is_child:
            return "a child holds no job"
        if not standing.may_work_at(tick.town, self.who, self.place):
            return "only adults work in a bar"
        if tick.world.residents[self.who].job == self.place:
            return f"{tick.world.name(self.who)} works there already"
        return None if standing.has_vacancy(tick.world, tick.town, self.place) else "there is no vacancy"

    def overreach(self, warrant: Warrant) -> str | None:
        has_a_boss = set(warrant.tick.world.owners(self.place)) - {self.who}
        is_usual = self.wage <= standing.going_wage(warrant.tick.town, self.place)
        return None if has_a_boss or is_usual else "the job does not pay that much"

    def apply(self, warrant: Warrant) -> None:
        tick, wage = warrant.tick, max(0, self.wage) or standing.going_wage(warrant.tick.town, self.place)
        wage *= tick.town.config.money.enabled
        # Of two partners, the one who said yes is the one who hired them.
        owners = [owner for owner in tick.world.owners(self.place) if owner != self.who]
        boss = max(owners, key=lambda owner: owner in (warrant.consenting or ()), default=None)
        announce(tick, changes.TookJob(actor=self.who, other=boss, at=self.place, wage=wage), warrant.cause)


class SetWage(Effect, frozen=True):
    """An employer changes a worker's pay for an hour."""

    needs = ("money",)

    who: Person
    wage: Sum

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        return _speaks_for(tick, tick.world.residents[self.who].job, set(consenting) - {self.who})

    def hindrance(self, tick: Tick) -> str | None:
        has_one = tick.world.residents[self.who].job and self.wage >= 0
        return None if has_one else f"{tick.world.name(self.who)} is on nobody's payroll"

    def apply(self, warrant: Warrant) -> None:
        was = warrant.tick.world.residents[self.who].wage
        warrant.tick.record(WageSet(actor=self.who, was=was, wage=self.wage), warrant.cause)


class LeaveJob(Effect, frozen=True):
    """A job ends. The worker or the owner may end it alone."""

    who: Person
    how: Literal["resigned", "dismissed", "lost"] = "lost"

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        return self.who in consenting or _speaks_for(tick, tick.world.residents[self.who].job, consenting)

    def hindrance(self, tick: Tick) -> str | None:
        job, name = tick.world.residents[self.who].job, tick.world.name(self.who)
        if job is None:
            return f"{name} has no job"
        return f"{name} owns the place" if self.who in tick.world.owners(job) else None

    def apply(self, warrant: Warrant) -> None:
        world = warrant.tick.world
        job = world.residents[self.who].job
        boss = max(world.owners(job or ""), key=lambda owner: owner in (warrant.consenting or ()), default=None)
        tick = warrant.tick
        left = announce(tick, changes.LeftJob(actor=self.who, other=boss, at=job, change=self.how), warrant.cause)
        open_for_work = (it for it in world.places if not (world.places[it].closed or standing.is_home(tick.town, it)))
        own = next((place for place in open_for_work if self.who in world.owners(place)), None)
        if own and (warrant.consenting is None or self.who in warrant.consenting):
            announce(tick, changes.TookJob(actor=self.who, at=own, wage=owners_wage(tick, own)), left)


class MoveHome(Effect, frozen=True):
    """Somebody moves to a free bed, or into the household of a `host` who lives there. Their children come too."""

    binds = brings_together = ("who", "host")
    may_be_outside = ("host",)

    who: Person
    place: Spot
    host: Person = OUTSIDE

    def hindrance(self, tick: Tick) -> str | None:
        world = tick.world
        if self.host:
            host, elsewhere = world.name(self.host), world.residents[self.host].home != self.place
            together = self.who in standing.household(world, self.host)
            return f"{host} lives elsewhere" if elsewhere else "they live together already" if together else None
        if world.residents[self.who].home == self.place:
            return f"{world.name(self.who)} lives there already"
        return None if standing.has_bed(world, tick.town, self.place) else "there is no bed free"

    def apply(self, warrant: Warrant) -> None:
        tick = warrant.tick
        at_home = standing.household(tick.world, self.who)
        moved = announce(tick, changes.MovedHome(actor=self.who, other=self.host or None, at=self.place), warrant.cause)
        for kin, relation in tick.town.family.get(self.who, {}).items():
            if relation == "child" and kin in at_home and tick.town.souls[kin].is_child:
                announce(tick, changes.MovedHome(actor=kin, other=self.who, at=self.place), moved)


class Transfer(Effect, frozen=True):
    """The `giver`'s share of a business passes to the `receiver`. As `partners`, the giver keeps theirs."""

    binds = ("giver", "receiver")
    may_be_outside = ("giver", "receiver")

    place: Spot
    giver: Person
    receiver: Person
    partners: bool = False

    def hindrance(self, tick: Tick) -> str | None:
        owners = tick.world.owners(self.place)
        if self.giver not in owners if self.giver else bool(owners):
            return f"it is not {tick.world.name(self.giver)}'s to give" if self.giver else "it has an owner"
        if self.receiver and tick.town.souls[self.receiver].is_child:
            return "a child owns no business"
        if not (self.giver and self.receiver) and (self.partners or self.giver == self.receiver):
            return "it takes two"
        return "they are partners already" if self.partners and self.receiver in owners else None

    def overreach(self, warrant: Warrant) -> str | None:
        return None if self.giver else "it is not to be had for nothing"

    def apply(self, warrant: Warrant) -> None:
        kept = [who for who in warrant.tick.world.owners(self.place) if self.partners or who != self.giver]
        hand_over(warrant.tick, self.place, [*kept, self.receiver], self.giver, self.receiver, warrant.cause)


def hand_over(tick: Tick, place: str, owners: list[str], giver: str, receiver: str, cause: Event | int | None) -> None:
    declared, premises = tick.town.map.places[place], tick.world.places[place]
    owners, sign, is_home = list(dict.fromkeys(filter(None, owners))), premises.sign, declared.purpose == "home"
    if receiver and owners == [receiver] and not is_home:
        trade = declared.name.split()[-1]
        sign = "" if receiver == tick.town.owner(declared) else f"{tick.world.name(receiver).split()[0]}'s {trade}"
    change = changes.ChangedHands(
        actor=receiver or giver,
        other=(giver or None) if receiver else None,
        at=place,
        change="sold" if not receiver else "partner" if giver in owners else "took_over",
        was=premises.sign or declared.name,
        owners=owners,
        sign=sign,
        wage=0 if is_home else owners_wage(tick, place),
    )
    announce(tick, change, cause)


class Close(Effect, frozen=True):
    """A business shuts until it is opened again. Everyone who worked there is out of a job."""

    place: Spot

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        return _speaks_for(tick, self.place, consenting)

    def hindrance(self, tick: Tick) -> str | None:
        if standing.is_home(tick.town, self.place):
            return "people live there"
        return "it is closed already" if tick.world.places[self.place].closed else None

    def apply(self, warrant: Warrant) -> None:
        tick, owners = warrant.tick, warrant.tick.world.owners(self.place)
        shut = tick.record(
            ShuttersMoved(at=self.place, closed=True, is_public=not owners), warrant.cause, witnesses=tick.everyone()
        )
        for owner in owners:
            announce(tick, changes.ShutUp(actor=owner, at=self.place), shut)
        for worker in standing.workers(tick.world, self.place):
            announce(tick, changes.LeftJob(actor=worker, at=self.place, change="lost"), shut)


class Open(Effect, frozen=True):
    """A business that was shut opens again, and its owner goes back to work there."""

    place: Spot

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        return _speaks_for(tick, self.place, consenting) or not tick.world.owners(self.place)

    def hindrance(self, tick: Tick) -> str | None:
        return None if tick.world.places[self.place].closed else "it is open already"

    def apply(self, warrant: Warrant) -> None:
        tick = warrant.tick
        opened = tick.record(
            ShuttersMoved(at=self.place, closed=False, is_public=not warrant.tick.world.owners(self.place)),
            warrant.cause,
            witnesses=tick.everyone(),
        )
        for owner in tick.world.owners(self.place)[:1]:
            announce(tick, changes.OpenedUp(actor=owner, at=self.place, wage=owners_wage(tick, self.place)), opened)
