"""The effects that cost somebody work or money in an everyday town: a layoff, a rise in the rent, a loss."""

from collections.abc import Collection

from engine.rules.effect import Effect, Warrant
from engine.rules.lives.effects.fortunes import LeaveJob
from engine.rules.lives.effects.money import Pay
from engine.rules.scope import OUTSIDE, Person
from engine.rules.society.ledger import payment
from engine.rules.view import View
from engine.rulesets.neighbourhood.bills import spend
from engine.rulesets.neighbourhood.errand import stop
from engine.state.basics.sums import Sum
from engine.state.events import Act
from engine.state.tick import Tick
from engine.state.world import WorldState

LONGEST_LAYOFF_DAYS = 60


class BackAtWork(Act):
    sentence = "{actor:who} had a job to go to again"
    weight = 5


class LaidOff(Act):
    sentence = "{actor:who} had no work to go to until {until:day}"
    diary = False

    until: int

    def apply(self, world: WorldState) -> None:
        world.residents[self.actor].laid_off_until = self.until


class RentRaised(Act):
    sentence = "{actor:whose} rent went up by {coins:money}"
    diary = False

    coins: Sum

    def apply(self, world: WorldState) -> None:
        world.residents[self.actor].extra_rent = self.coins


class LayOff(Effect, frozen=True):
    """Somebody has no work or pay for some days, and keeps their job. The worker or the owner may decide it."""

    who: Person
    days: int

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        return LeaveJob(who=self.who).is_allowed(tick, consenting)

    def hindrance(self, tick: Tick) -> str | None:
        view = View(tick, self.who)
        return None if view.living.job and not view.me.laid_off_until else f"{view.me.name} had no work to stop"

    def apply(self, warrant: Warrant) -> None:
        view, days = View(warrant.tick, self.who), max(1, min(self.days, LONGEST_LAYOFF_DAYS))
        view.tick.record(
            LaidOff(actor=self.who, until=view.world.tick + days * view.world.clock.ticks_a_day), warrant.cause
        )
        if view.me.activity and view.me.activity.doing == "working" and not view.me.journey:
            stop(view)


class RaiseRent(Effect, frozen=True):
    """A tenant's rent goes up by some coins, once. Their landlord may decide it."""

    who: Person
    coins: Sum

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        return bool(set(tick.world.owners(tick.world.residents[self.who].home)) & set(consenting))

    def hindrance(self, tick: Tick) -> str | None:
        view = View(tick, self.who)
        if self.coins <= 0 or not view.living.home.rent or view.id in view.world.owners(view.me.home):
            return f"{view.me.name} pays no such rent"
        return "the rent has gone up already" if view.me.extra_rent else None

    def overreach(self, warrant: Warrant) -> str | None:
        return "no tenant would pay that" if self.coins > View(warrant.tick, self.who).living.home.rent else None

    def apply(self, warrant: Warrant) -> None:
        warrant.tick.record(RentRaised(actor=self.who, coins=self.coins), warrant.cause)


class Lose(Effect, frozen=True):
    """Somebody loses coins, or pays what they can of a bill that cannot wait. They are not told of any `finder`."""

    binds = ("who",)
    may_be_outside = ("finder",)

    who: Person
    coins: Sum
    reason: str
    finder: Person = OUTSIDE

    def hindrance(self, tick: Tick) -> str | None:
        return None if self.coins > 0 else "there is nothing to pay"

    def overreach(self, warrant: Warrant) -> str | None:
        """A bill draws on the whole household, and a deed only on its doer."""
        return Pay(payer=self.who, payee=OUTSIDE, coins=self.coins).hindrance(warrant.tick)

    def apply(self, warrant: Warrant) -> None:
        view = View(warrant.tick, self.who)
        lost = min(self.coins, view.me.coins) if self.finder else self.coins
        spend(view, lost, self.reason, warrant.cause)
        if self.finder:
            # Through the outside account, because the loser must not learn from their own receipt who has it.
            view.tick.record(payment(None, self.finder, lost, self.reason), warrant.cause)


def end_layoffs(tick: Tick) -> None:
    for resident in tick.everyone():
        me = tick.world.residents[resident]
        if me.laid_off_until and tick.world.tick >= me.laid_off_until and not me.asleep:
            me.laid_off_until = None
            tick.record(BackAtWork(actor=resident))
