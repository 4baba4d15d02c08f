"""The price scale: one figure by which every sum that a town leaves to its default is multiplied."""

from statistics import median
from typing import NamedTuple

from engine.state.basics.sums import exact
from engine.state.town.blueprint import Blueprint
from engine.state.town.config import Money

SCALED = (
    *("starting_coins", "usual_wage", "odd_job_wage", "usual_pension", "pocket_money", "daily_bills"),
    *("short_below", "comfortable", "arrears_forgiven_above", "usual_rent", "usual_business_price"),
)
"""The keys of [money] that the scale multiplies."""
USUAL_MEAL = 65
"""The price of a meal at a scale of 1."""
SCALE_OF_A_STRONG_CURRENCY = 0.15
SCALES = {"₹": 1, "rs": 1, "₱": 1, "฿": 0.8, "₽": 4, "₴": 1.2, "¥": 15, "₩": 130, "kr": 2, "zł": 0.4, "r$": 0.2}
"""The scale of a town that states only its symbol. Any other symbol is taken for a strong currency."""


class FittingScale(NamedTuple):
    scale: float
    source: str
    """What it was worked out from."""


def fitting_scale(town: Blueprint) -> FittingScale:
    """The scale that would suit the sums which the files do state."""
    money, usual_wage, places = town.config.money, Money().usual_wage, town.map.locations
    wages = [soul.front.wage for soul in town.souls.values() if not soul.front.arrived]
    evidence: dict[str, tuple[list[float | None], float]] = {
        "usual_wage": ([money.usual_wage] * ("usual_wage" in money.model_fields_set), usual_wage),
        "the wages": ([*wages, *(place.wage for place in places)], usual_wage),
        "the meals": ([it.meal.price for it in places if it.meal and "meal" in it.model_fields_set], USUAL_MEAL),
    }
    for source, (sums, usual) in evidence.items():
        if stated := [coins for coins in sums if coins]:
            return FittingScale(max(0.0001, two_figures(median(stated) / usual)), source)
    return FittingScale(scale_of("" if money.unit else money.symbol), "the currency")


def scale_of(symbol: str) -> float:
    return SCALES.get(symbol.strip(" .").casefold(), SCALE_OF_A_STRONG_CURRENCY)


def at_scale(town: Blueprint, coins: float) -> float:
    """A default sum multiplied by the town's scale. It is never rounded down to nothing."""
    scale = town.config.money.scale
    if scale == 1 or not coins:
        return coins
    size = max(town.payable(two_figures(abs(coins) * scale)), exact(0.01) if town.has_small_change else 1)
    return size if coins > 0 else -size


def two_figures(number: float) -> float:
    return float(f"{number:.2g}")
