"""What a town gets without asking: something to do at each laid-out place, and its theme's weather."""

from typing import Any, NamedTuple

from engine.state.basics.fields import defaulted
from engine.state.places.map import Meal, Place, TownMap
from engine.state.places.place_kinds import kind_called
from engine.state.town.blueprint import Blueprint
from engine.state.town.calendar import Calendar, Occasion
from engine.state.town.prices import at_scale
from engine.state.town.theme import Theme


class Offer(NamedTuple):
    pastime: str | None = None
    odd_job: str | None = None
    dishes: tuple[str, ...] = ()
    hours_of_pay: float = 0
    """The price of a meal, in hours at the town's usual wage."""
    fills: int = 60


USUAL_RENT, USUAL_PRICE = 650, 7000
"""A week of a home, and the whole of a business, at a scale of 1."""
_QUIET = Offer("sit quietly")
OFFERS = {
    "shop": Offer(odd_job="stacking shelves"),
    "stall": Offer("watch the street", None, ("a hot snack", "a sandwich"), 0.5, 45),
    "bakery": Offer(None, None, ("a warm roll", "a pastry"), 0.45, 45),
    "cafe": Offer("linger over a coffee", "clearing tables", ("soup and bread", "a sandwich"), 0.7, 55),
    "eatery": Offer(None, "washing plates", ("the dish of the day", "a hot dinner"), 1, 70),
    "pub": Offer("sit with the regulars", "collecting glasses", ("a bowl of stew", "a hot supper"), 1, 70),
    "workshop": Offer(odd_job="sweeping up"),
    "library": Offer("browse the shelves"),
    "hall": Offer("see who is about"),
    "harbour": Offer("watch the boats", "unloading boats"),
    "beach": Offer("walk along the shore"),
    "pond": Offer("sit by the water"),
    "square": Offer("watch the world go by"),
    "park": Offer("take a stroll"),
    "well": Offer("pass the time of day"),
    "farm": Offer(odd_job="weeding"),
    "ruin": Offer("look round the old walls"),
    "lighthouse": Offer("look out to sea"),
    **dict.fromkeys(("church", "mosque", "synagogue", "mandir", "gurdwara", "temple", "graveyard"), _QUIET),
}


def furnished(town: Blueprint) -> TownMap:
    if not (town_map := town.map).laid_out:
        return town_map
    return town_map.with_places(
        tuple(_furnished(place, town) if place.id in town_map.laid_out else place for place in town_map.locations)
    )


def with_weather(calendar: Calendar, theme: Theme) -> Calendar:
    """Unless it has recurring weather of its own, or has turned the theme's off."""
    has_its_own = any(occasion.rain and (occasion.every or occasion.weekday) for occasion in calendar.calendar)
    if has_its_own or not calendar.weather or not theme.showers:
        return calendar
    names = {occasion.name for occasion in calendar.calendar}
    showers = (
        Occasion.model_validate(one._asdict() | {"rain": True}) for one in theme.showers if one.name not in names
    )
    return calendar.model_copy(update={"calendar": (*calendar.calendar, *showers)})


def _furnished(place: Place, town: Blueprint) -> Place:
    kind = kind_called(place.kind if "kind" in place.model_fields_set else "home" if place.rent else place.name)
    if kind is None:
        return place
    offer, money = OFFERS.get(kind.name, Offer()), town.config.money
    usual: dict[str, Any] = {"kind": kind.name, "pastime": offer.pastime, "odd_job": offer.odd_job}
    if offer.dishes:
        price = town.rounded(money.usual_wage * offer.hours_of_pay)
        usual["meal"] = Meal(dishes=offer.dishes, price=price, fills=offer.fills)
    if kind.name == "shop" and money.groceries in town.config.goods:
        usual["sells"] = (money.groceries,)
    if kind.purpose in ("food", "shop") or kind.name in ("workshop", "salon"):
        usual["price"] = at_scale(town, USUAL_PRICE) if town.is_themed else None
    if kind.purpose == "home" and town.is_themed:
        usual["rent"] = at_scale(town, USUAL_RENT)
    return defaulted(place, **usual)
