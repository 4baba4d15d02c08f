"""What a line does besides its move: it hands over coins, promises some, or lets a fact out."""

from dataclasses import dataclass

from engine.rules.lives.effect import Effect, Warrant, enact
from engine.rules.lives.effects.money import Pay, PromiseToPay, Repay
from engine.rules.society import debts
from engine.rules.society.rumours import spread
from engine.rules.view import Turn
from engine.state.events import Between
from engine.state.sums import Sum
from engine.state.world import WorldState
from engine.talk.messages import Said


class PaidTowards(Between):
    """The ledger's own entry is in nobody's day, and the line need not have named the sum."""

    sentence = "{actor:who} paid {to:whom} {coins:money} towards the debt"
    weight = 5
    diary = False

    coins: Sum


@dataclass(frozen=True)
class InPassing:
    """`promises` falls due in `days`, or at the town's usual term."""

    pays: float = 0
    promises: float = 0
    days: int = 0
    tells: int | None = None

    def obstacle(self, turn: Turn) -> str | None:
        if self.pays > turn.me.coins:
            return f"{turn.me.name} has not got {turn.town.money(self.pays)}"
        return "they do not know that" if self.tells is not None and self.tells not in turn.me.beliefs else None

    def apply(self, turn: Turn, said: Said, spent: float) -> list[str]:
        """`spent` is what the line's own move has just paid. Returns why anything could not happen."""
        warrant, world = Warrant(turn.tick, said, {turn.id}, said.witnesses), turn.world
        if self.tells is not None:
            spread(turn, said, world.facts[self.tells], turn.me.beliefs[self.tells].claim)
        owed = debts.owed(world, turn.id, said.to)
        obstacles = enact(warrant, handing_over(world, turn.id, said.to, self.pays - spent))
        if repaid := owed - debts.owed(world, turn.id, said.to):
            turn.record(PaidTowards(actor=turn.id, to=said.to, coins=repaid))
        return obstacles + promise(warrant, turn.id, said.to, self.promises, self.days)


def handing_over(world: WorldState, payer: str, payee: str, coins: float) -> list[Effect]:
    """It goes towards any debt first. The rest is a gift."""
    repaid = min(coins, debts.owed(world, payer, payee))
    effects: list[Effect] = [Repay(debtor=payer, creditor=payee, coins=repaid)] if repaid > 0 else []
    return effects + ([Pay(payer=payer, payee=payee, coins=coins - repaid)] if coins > max(0, repaid) else [])


def promise(warrant: Warrant, by: str, to: str, coins: float, days: int) -> list[str]:
    """To promise what is already owed is to name a day for it, and not to owe it twice."""
    world = warrant.tick.world
    coins -= sum(loan.coins for loan in debts.loans(world, by, to))
    if coins <= 0:
        return []
    if not (obstacles := enact(warrant, [PromiseToPay(by=by, to=to, coins=coins, days=days)])):
        tie = world.residents[by].own_tie(to)
        tie.overdue -= min(tie.overdue, coins)
    return obstacles
