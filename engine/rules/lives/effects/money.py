"""Effects on purses, belongings and promises."""

from collections.abc import Collection

from engine.rules.lives.effect import Effect, Warrant, in_days
from engine.rules.lives.scope import Person, Spot
from engine.rules.society import debts
from engine.rules.society.ledger import payment
from engine.rules.society.promises import Promised
from engine.state.events import Act, Between
from engine.state.sums import Sum
from engine.state.tick import Tick
from engine.state.world import WorldState


class Gave(Between):
    sentence = "{actor:who} gave {to:whom} {coins:money}"
    weight = 6
    diary = False

    coins: Sum


class HandedOver(Act):
    weight = 4

    to: str | None
    item: str

    def template(self) -> str:
        return "{actor:who} handed {to:whom} the {item}" if self.to else "{actor:who} parted with the {item}"

    def parties(self) -> list[str]:
        return [self.actor, *filter(None, [self.to])]

    def apply(self, world: WorldState) -> None:
        world.residents[self.actor].add_goods(self.item, -1)
        if self.to:
            world.residents[self.to].add_goods(self.item, 1)


def _lacks(tick: Tick, payer: str, coins: float) -> str | None:
    if coins <= 0:
        return "there is nothing to pay"
    poor = payer and tick.world.residents[payer].coins < coins
    return f"{tick.world.name(payer)} has not got {tick.town.money(coins)}" if poor else None


class Pay(Effect, frozen=True):
    """Coins change hands. Between residents, and with no reason, it is a gift."""

    binds = ("payer",)
    may_be_outside = ("payer", "payee")

    payer: Person
    payee: Person
    coins: Sum
    reason: str = ""

    def hindrance(self, tick: Tick) -> str | None:
        return _lacks(tick, self.payer, self.coins) if self.payer or self.payee else "nobody in the town is in it"

    def apply(self, warrant: Warrant) -> None:
        tick, cause, between = warrant.tick, warrant.cause, bool(self.payer and self.payee)
        if between and not self.reason:
            cause = tick.record(Gave(actor=self.payer, to=self.payee, coins=self.coins), cause)
        reason = self.reason or ("a gift" if self.payee else "an expense")
        tick.record(payment(self.payer or None, self.payee or None, self.coins, reason, noted=not between), cause)


class Repay(Effect, frozen=True):
    """Pays off a debt, in whole or in part."""

    binds = ("debtor",)

    debtor: Person
    creditor: Person
    coins: Sum

    def hindrance(self, tick: Tick) -> str | None:
        too_much = self.coins > debts.owed(tick.world, self.debtor, self.creditor)
        return "that is more than is owed" if too_much else _lacks(tick, self.debtor, self.coins)

    def apply(self, warrant: Warrant) -> None:
        debts.repay(warrant.tick, self.debtor, self.creditor, self.coins, warrant.cause)


class HandOver(Effect, frozen=True):
    binds = ("giver",)
    may_be_outside = ("receiver",)

    giver: Person
    receiver: Person
    item: str

    def hindrance(self, tick: Tick) -> str | None:
        has = self.item in tick.world.residents[self.giver].goods
        return None if has else f"{tick.world.name(self.giver)} has no {self.item}"

    def apply(self, warrant: Warrant) -> None:
        warrant.tick.record(HandedOver(actor=self.giver, to=self.receiver or None, item=self.item), warrant.cause)


class PromiseToPay(Effect, frozen=True):
    """With no `days`, it is due at the move's `time`, or else after the town's usual term."""

    binds = ("by",)

    by: Person
    to: Person
    coins: Sum
    days: float = 0

    def hindrance(self, tick: Tick) -> str | None:
        return None if self.coins > 0 else "there is nothing to pay"

    def apply(self, warrant: Warrant) -> None:
        society = warrant.tick.town.config.society
        named = 0 if self.days else warrant.due
        due = named or in_days(warrant.tick, self.days or society.loan_days, society.loan_due_at)
        warrant.tick.record(Promised(actor=self.by, to=self.to, kind="loan", due=due, coins=self.coins), warrant.cause)


class PromiseToMeet(Effect, frozen=True):
    """`time` is a tick."""

    binds = brings_together = ("by", "to")

    by: Person
    to: Person
    place: Spot
    time: int

    def hindrance(self, tick: Tick) -> str | None:
        return None if self.time > tick.world.tick else "that time has passed"

    def apply(self, warrant: Warrant) -> None:
        promised = Promised(actor=self.by, to=self.to, kind="plan", due=self.time, venue=self.place)
        warrant.tick.record(promised, warrant.cause)


class _OnADebt(Effect, frozen=True):
    debtor: Person
    creditor: Person

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        return self.creditor in consenting

    def hindrance(self, tick: Tick) -> str | None:
        return None if debts.owed(tick.world, self.debtor, self.creditor) else "nothing is owed"


class ExtendDebt(_OnADebt, frozen=True):
    days: float = 3

    def apply(self, warrant: Warrant) -> None:
        due = in_days(warrant.tick, self.days, warrant.tick.town.config.society.loan_due_at)
        debts.extend(warrant.tick, self.debtor, self.creditor, due, warrant.cause)


class ReleaseDebt(_OnADebt, frozen=True):
    def apply(self, warrant: Warrant) -> None:
        debts.forgive(warrant.tick, self.debtor, self.creditor, warrant.cause)
