"""Coins move only from one account to another, so the ledger always balances."""

from pydantic import Field

from engine.state.basics.sums import Sum
from engine.state.events import Event
from engine.state.world import WorldState


class Paid(Event):
    """`payer` or `payee` is None for the world outside the town."""

    payer: str | None
    payee: str | None
    coins: Sum
    reason: str
    noted: bool = Field(default=False, exclude=True)

    def diarists(self) -> list[str]:
        return self.parties() if self.noted else []

    def template(self) -> str:
        if self.payer is None:
            return "{payee:who} got {coins:money} for {reason}"
        if self.payee is None:
            return "{payer:who} paid {coins:money} for {reason}"
        return "{payer:who} paid {payee:whom} {coins:money} for {reason}"

    def parties(self) -> list[str]:
        return [party for party in (self.payer, self.payee) if party]

    def apply(self, world: WorldState) -> None:
        for account, change in ((self.payer, -self.coins), (self.payee, self.coins)):
            if account is None:
                world.outside += change
            elif self.coins < 0 or world.residents[account].coins + change < 0:
                raise ValueError(f"a rule tried to move {self.coins} coins that {self.payer} does not have")
            else:
                world.residents[account].coins += change


def payment(payer: str | None, payee: str | None, coins: float, reason: str, *, noted: bool = False) -> Paid:
    """The event, still to be recorded, in which `payer` gives `payee` some `coins` for a `reason` such as "the rent".

    Either may be None, for the world outside. Most payments are told by the event that they belong to; a `noted` one
    goes in the diary by itself.
    """
    return Paid(actor=payer or payee, payer=payer, payee=payee, coins=coins, reason=reason, noted=noted)
