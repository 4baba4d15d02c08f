"""Effects on purses, belongings and promises."""

from collections.abc import Collection

from engine.rules.effect import Effect, Warrant, in_days
from engine.rules.scope import OUTSIDE, Person, Spot
from engine.rules.society import debts
from engine.rules.society.ledger import payment
from engine.rules.society.promises import Promised
from engine.state.basics.sums import Sum
from engine.state.events import Act, Between
from engine.state.tick import Tick
from engine.state.world import WorldState

A_DEALER_PAYS = 0.8


class Gave(Between):
    sentence = "{actor:who} gave {to:whom} {coins:money}"
    weight = 6
    diary = False

    coins: Sum


class PaidTowards(Between):
    """The ledger's own entry is in nobody's day, and the line need not have named the sum."""

    sentence = "{actor:who} paid {to:whom} {coins:money} towards the debt"
    weight = 5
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
    """Coins change hands. To spend them is to pay `outside`. Between residents, and with no reason, it is a gift."""

    needs = ("money",)
    binds = ("payer",)
    may_be_outside = ("payer", "payee")

    payer: Person
    payee: Person
    coins: Sum
    reason: str = ""

    def hindrance(self, tick: Tick) -> str | None:
        return _lacks(tick, self.payer, self.coins) if self.payer or self.payee else "nobody in the town is in it"

    def overreach(self, warrant: Warrant) -> str | None:
        return None if self.payer else "nobody would pay for that"

    def apply(self, warrant: Warrant) -> None:
        tick, cause, between = warrant.tick, warrant.cause, bool(self.payer and self.payee)
        if between and not self.reason:
            cause = tick.record(Gave(actor=self.payer, to=self.payee, coins=self.coins), cause)
        reason = self.reason or ("a gift" if self.payee else "an expense")
        tick.record(payment(self.payer or None, self.payee or None, self.coins, reason, noted=not between), cause)


class Repay(Effect, frozen=True):
    """Pays off a debt, in whole or in part."""

    needs = ("money",)
    binds = ("debtor",)

    debtor: Person
    creditor: Person
    coins: Sum

    def hindrance(self, tick: Tick) -> str | None:
        too_much = self.coins > debts.owed(tick.world, self.debtor, self.creditor)
        return "that is more than is owed" if too_much else _lacks(tick, self.debtor, self.coins)

    def apply(self, warrant: Warrant) -> None:
        debts.repay(warrant.tick, self.debtor, self.creditor, self.coins, warrant.cause)


class Give(Effect, frozen=True):
    """Coins go towards any debt to the `receiver` first, and the rest is a gift."""

    needs = ("money",)
    binds = ("giver",)

    giver: Person
    receiver: Person
    coins: Sum

    def hindrance(self, tick: Tick) -> str | None:
        return _lacks(tick, self.giver, self.coins)

    def apply(self, warrant: Warrant) -> None:
        tick = warrant.tick
        if repaid := min(self.coins, debts.owed(tick.world, self.giver, self.receiver)):
            debts.repay(tick, self.giver, self.receiver, repaid, warrant.cause)
            tick.record(PaidTowards(actor=self.giver, to=self.receiver, coins=repaid), warrant.cause)
        if self.coins > repaid:
            Pay(payer=self.giver, payee=self.receiver, coins=self.coins - repaid).apply(warrant)


class HandOver(Effect, frozen=True):
    """A belonging changes hands."""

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


class Sell(Effect, frozen=True):
    """A belonging is sold or pawned to a dealer, for four fifths of its price."""

    needs = ("money",)
    binds = ("seller",)

    seller: Person
    item: str

    def hindrance(self, tick: Tick) -> str | None:
        return HandOver(giver=self.seller, receiver=OUTSIDE, item=self.item).hindrance(tick)

    def apply(self, warrant: Warrant) -> None:
        town = warrant.tick.town
        HandOver(giver=self.seller, receiver=OUTSIDE, item=self.item).apply(warrant)
        if price := town.payable(A_DEALER_PAYS * town.config.goods.get(self.item, 0)):
            Pay(payer=OUTSIDE, payee=self.seller, coins=price, reason=f"the {self.item}").apply(warrant)


class PromiseToPay(Effect, frozen=True):
    """A debt, due in some `days` or after the town's usual term. `in_all` counts what is already owed towards it.

    In a move with a `time`, it is due then.
    """

    needs = ("money",)
    binds = ("by",)
    depends_on_state = False

    by: Person
    to: Person
    coins: Sum
    days: float = 0
    in_all: bool = False

    def hindrance(self, tick: Tick) -> str | None:
        return None if self.coins > 0 else "there is nothing to pay"

    def apply(self, warrant: Warrant) -> None:
        society = warrant.tick.town.config.society
        named = 0 if self.days else warrant.due
        due = named or in_days(warrant.tick, self.days or society.loan_days, society.loan_due_at)
        world, coins = warrant.tick.world, self.coins
        if self.in_all:
            coins = debts.bring_forward(world, self.by, self.to, coins, due)
        if coins > 0:
            promised = Promised(actor=self.by, to=self.to, kind="loan", due=due, coins=coins)
            warrant.tick.record(promised.model_copy(update={"verb": "pay"}) if self.in_all else promised, warrant.cause)


class PromiseToMeet(Effect, frozen=True):
    """Two people agree to meet. Give the `time` as at(days from now, hour)."""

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
    needs = ("money",)

    debtor: Person
    creditor: Person

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        return self.creditor in consenting

    def hindrance(self, tick: Tick) -> str | None:
        return None if debts.owed(tick.world, self.debtor, self.creditor) else "nothing is owed"


class ExtendDebt(_OnADebt, frozen=True):
    """A creditor gives a debtor so many more `days`, or until the day that was named."""

    days: float = 3

    def apply(self, warrant: Warrant) -> None:
        due = warrant.due or in_days(warrant.tick, self.days, warrant.tick.town.config.society.loan_due_at)
        debts.extend(warrant.tick, self.debtor, self.creditor, due, warrant.cause)


class ReleaseDebt(_OnADebt, frozen=True):
    """A creditor forgives a debt."""

    def apply(self, warrant: Warrant) -> None:
        debts.forgive(warrant.tick, self.debtor, self.creditor, warrant.cause)
