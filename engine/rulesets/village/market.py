"""Who may sell what to whom, and what instinct thinks it is worth."""

from engine.rules.view import View
from engine.rulesets.village.game import ailment, game_of, living, stock
from engine.rulesets.village.numbers import FOOD, MEDICINE, TREATMENT, numbers_of
from engine.state.tick import Tick

KEPT_FOR_SUPPER = 1
DISTRUST_PREMIUM = 0.15


def lot(tick: Tick, seller: str, buyer: str, item: str) -> int:
    """How much one sale would be for, or 0 if it is not allowed or has no point."""
    game, market = game_of(tick.world), numbers_of(tick.town).market
    sells_as, buys_as = game.villagers[seller].role, game.villagers[buyer].role
    if item == TREATMENT:
        return int(sells_as == "doctor" and stock(tick, seller, MEDICINE) > 0 and need(tick, buyer, item) > 0)
    if item == MEDICINE:
        return int(stock(tick, seller, item) > 0 and need(tick, buyer, item) > 0)
    spare = stock(tick, seller, FOOD) - (0 if sells_as == "merchant" else KEPT_FOR_SUPPER)
    if spare <= 0 or sells_as not in ("farmer", "merchant", "thief") or sells_as == buys_as or buys_as == "farmer":
        return 0
    if buys_as == "merchant":
        return min(spare, market.wholesale_lot) if need(tick, buyer, item) else 0
    # This is the Merchant's hold on the village.
    if sells_as == "farmer" and living(tick, "merchant") and not game.in_force("open_market"):
        return 0
    affordable = max(1, int(tick.world.residents[buyer].coins // tick.town.config.goods[FOOD]))
    return min(spare, market.retail_lot, affordable) if need(tick, buyer, item) else 0


def need(tick: Tick, resident: str, item: str) -> float:
    """From 0, for no use, to about 1, for life and death. It shows, so a seller knows it too."""
    numbers, villager = numbers_of(tick.town), game_of(tick.world).villagers[resident]
    frailty = 1 - villager.health / numbers.body.health
    if item == TREATMENT:
        return 0.6 + 0.6 * frailty if ailment(tick, resident, severe=True) else 0
    if item == MEDICINE:
        return 0.3 + frailty if ailment(tick, resident, severe=False) and not stock(tick, resident, item) else 0
    food = stock(tick, resident, FOOD)
    if villager.role == "merchant":
        return max(0, 0.7 * (1 - food / numbers.market.wholesale_lot))
    unfed = tick.world.residents[resident].hunger + 1 - food * numbers.body.food_fills
    return max(0, min(1.2, unfed / numbers.body.hunger_harms_above))


def ceiling(tick: Tick, item: str, count: int) -> int | None:
    """The most that the law allows for a lot."""
    capped = item == FOOD and game_of(tick.world).in_force("price_cap")
    return int(numbers_of(tick.town).petitions.price_cap) * count if capped else None


def worth(view: View, item: str, count: int, *, selling: bool) -> float:
    """The least that this villager would take for a lot, or the most that they would give."""
    tick, villager = view.tick, game_of(view.world).villagers[view.id]
    usual = view.config.goods[item] * count
    if not selling:
        wholesale = item == FOOD and villager.role == "merchant"
        return usual * (0.45 + 0.35 * need(tick, view.id, item) if wholesale else 0.9 + need(tick, view.id, item))
    if item != FOOD:
        least = usual * (0.9 - 0.35 * view.soul.trait("generous"))
    elif villager.role == "merchant":
        least = max(0.75 * usual, 1.2 * (villager.food_cost or 0) * count)
    else:
        glut = min(1, stock(tick, view.id, FOOD) / (2 * numbers_of(view.town).market.wholesale_lot))
        least = usual * (0.55 - 0.2 * glut)
    least *= 1 - DISTRUST_PREMIUM * view.tie.trust
    return min(least, ceiling(tick, item, count) or least)


def described(item: str, count: int) -> str:
    return TREATMENT if item == TREATMENT else f"{count} {item}"
