"""Money through a place that a resident owns: what customers pay, what stock costs, and wages."""

from engine.rules.society.debts import FellBehind
from engine.rules.society.ledger import payment
from engine.rules.view import View
from engine.state.events import Event
from engine.state.tick import Tick


def price_to(view: View, place: str, price: float) -> float:
    """An owner, and their household, do not pay at their own counter."""
    world, household = view.world, view.me.household
    ours = any(
        who == view.id or (household and world.residents[who].household == household) for who in world.owners(place)
    )
    return 0 if ours else price


def charge(view: View, coins: float, what: str, cause: Event) -> None:
    """The customer pays the place where they are."""
    tick, owner = view.tick, _at_the_till(view.tick, view.me.place)
    if not coins:
        return
    paid = tick.record(payment(view.id, owner, coins, what), cause)
    if owner:
        view.world.places[view.me.place].takings += coins
        if stock := view.town.payable(coins * view.config.money.stock_share):
            tick.record(payment(owner, None, stock, "stock"), paid)


def earn(view: View, place: str, coins: float, reason: str, cause: int, *, on_the_staff: bool) -> None:
    """An employee's work brings the owner money from outside, and the owner pays the wage, as far as they can."""
    tick, owners = view.tick, view.world.owners(place)
    boss = _at_the_till(tick, place) if on_the_staff and view.id not in owners else None
    if boss is None:
        tick.record(payment(None, view.id, coins, reason), cause)
        if view.id in owners:
            view.world.places[place].takings += coins
        return
    if brought := view.town.payable(coins * view.town.map.places[place].earns):
        tick.record(payment(None, boss, brought, "takings"), cause)
        view.world.places[place].takings += brought
    can_spare = view.world.residents[boss].coins - view.config.money.short_below
    if paid := max(0, min(coins, can_spare)):
        tick.record(payment(boss, view.id, paid, "wages"), cause)
    if paid < coins:
        tick.record(FellBehind(actor=boss, to=view.id, coins=coins - paid, what="wages"), cause)


def _at_the_till(tick: Tick, place: str) -> str | None:
    """Partners take the till a day each."""
    owners = tick.world.owners(place)
    return owners[tick.world.now.day % len(owners)] if owners else None
