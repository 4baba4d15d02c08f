"""What one resident owes another: loans that are not yet due, and whatever is overdue."""

from engine.rules.society import promises
from engine.rules.society.facts import conclude
from engine.rules.society.ledger import payment
from engine.rules.society.ties import LetGo, shift
from engine.state.basics.sums import Sum
from engine.state.events import Between, Event
from engine.state.tick import Tick
from engine.state.world import Promise, WorldState


class FellBehind(Between):
    sentence = "{actor:who} could not pay {to:whom} {coins:money} of {what}"
    weight = 3

    coins: Sum
    what: str

    def apply(self, world: WorldState) -> None:
        tie = world.residents[self.actor].own_tie(self.to)
        tie.overdue, tie.overdue_for = tie.overdue + self.coins, self.what
        world.residents[self.to].own_tie(self.actor)


class DebtCleared(Between):
    """Nothing at all is owed any more."""

    diary = False

    forgiven: bool

    def template(self) -> str:
        return "{to:who} let {actor:whom} off the debt" if self.forgiven else "{actor:who} owed {to:whom} nothing more"

    def apply(self, world: WorldState) -> None:
        tie = world.residents[self.actor].own_tie(self.to)
        tie.overdue, tie.overdue_for = 0, ""


class PromiseExtended(Between):
    sentence = "{to:who} gave {actor:whom} until {due:weekday} to pay the {coins:money}"
    weight = 4

    promise: int
    coins: Sum
    due: int

    def keys(self) -> list[str]:
        return [f"promise:{self.promise}"]

    def apply(self, world: WorldState) -> None:
        loan = world.promises[self.promise]
        loan.due, loan.reminded = self.due, []


def loans(world: WorldState, by: str, to: str) -> list[Promise]:
    return [loan for loan in world.promises.values() if loan.by == by and loan.to == to and loan.kind == "loan"]


def owed(world: WorldState, by: str, to: str) -> float:
    return sum(loan.coins for loan in loans(world, by, to)) + world.residents[by].tie(to).overdue


def repay(tick: Tick, by: str, to: str, coins: float, cause: Event | int | None) -> None:
    """Pays coins towards a debt. Loans that are not yet due come first, since they can still be kept."""
    world, tie = tick.world, tick.world.residents[by].own_tie(to)
    paid = tick.record(payment(by, to, coins, tie.overdue_for or "a debt"), cause)
    for loan in loans(world, by, to):
        if coins >= loan.coins:
            coins -= loan.coins
            promises.keep(tick, loan, paid)
        else:
            loan.coins, coins = loan.coins - coins, 0
    if coins:
        tie.overdue -= coins
        shift(tick, to, by, "a debt repaid late", paid, trust=0.05 if tie.overdue else 0.12)
    if not owed(world, by, to):
        _clear(tick, by, to, paid, forgiven=False)


def bring_forward(world: WorldState, by: str, to: str, coins: float, due: int) -> float:
    """Counts a promise of `coins` by `due` against what is already owed. Returns how much of it is a new promise."""
    new = coins
    for loan in loans(world, by, to):
        if loan.coins <= coins or loan.due <= due:
            new -= min(coins, loan.coins)
            loan.due = min(loan.due, due)
            coins -= min(coins, loan.coins)
        else:
            # Part of it is now due sooner, as a promise of its own.
            loan.coins, coins = loan.coins - coins, 0
    tie = world.residents[by].own_tie(to)
    tie.overdue -= min(tie.overdue, coins)
    return new


def forgive(tick: Tick, by: str, to: str, cause: Event | int | None) -> None:
    for loan in loans(tick.world, by, to):
        promises.release(tick, loan, "the lender forgave it", cause)
    _clear(tick, by, to, cause, forgiven=True)


def extend(tick: Tick, by: str, to: str, due: int, cause: Event | int | None) -> None:
    """Gives a debtor until `due`. What was overdue becomes a promise again."""
    for loan in loans(tick.world, by, to):
        if loan.due < due:
            tick.record(PromiseExtended(actor=by, to=to, promise=loan.id, coins=loan.coins, due=due), cause, loan.id)
    tie = tick.world.residents[by].own_tie(to)
    if tie.overdue:
        tick.record(promises.Promised(actor=by, to=to, kind="loan", due=due, coins=tie.overdue), cause)
        tie.overdue = 0


def _clear(tick: Tick, by: str, to: str, cause: Event | int | None, *, forgiven: bool) -> None:
    cleared = tick.record(DebtCleared(actor=by, to=to, forgiven=forgiven), cause)
    grudge = tick.world.residents[to].tie(by).grudge
    if grudge and not grudge.quarrel and tick.world.bond(by, to) != "feud":
        tick.record(LetGo(actor=to, toward=by, over=grudge.over), cleared, grudge.event)
    ending = "but it has been let go" if forgiven else "but it has since been paid"
    conclude(tick, promises.debt_matter(by, to), ending, [by, to], cleared)
