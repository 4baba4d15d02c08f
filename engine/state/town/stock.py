"""What a town with a theme is given where its files say nothing: a currency, a scale, bad luck and a calendar."""

from dataclasses import replace
from typing import Any

from engine.state.basics.fields import Name, Price, Section, changed, defaulted
from engine.state.town import prices
from engine.state.town.blueprint import Blueprint
from engine.state.town.calendar import Calendar, Incident, Occasion
from engine.state.town.config import Money, Talk, TownConfig
from engine.state.town.routines import Routine
from engine.state.town.usual import furnished, with_weather


class Stock(Section):
    """A ruleset's stock.toml. Its sums are at a scale of 1."""

    ruleset: Name
    name: Name
    groceries: Price
    money: Money
    talk: Talk
    routines: dict[Name, Routine]
    rent_day: Occasion
    gatherings: tuple[Occasion, ...]
    """Each `gathers_at` lists kinds of place, of which the first that the town has is taken."""
    incidents: tuple[Incident, ...]


def completed(town: Blueprint, stocks: dict[str, Stock]) -> Blueprint:
    """With all that it left to defaults filled in. `model_fields_set` still tells what it stated."""
    money = defaulted(town.config.money, symbol=town.theme.currency)
    town = replace(town, config=changed(town.config, money=money))
    stock = stocks.get(town.config.ruleset) if town.is_themed else None
    town = _priced(_with_settings(town, stock) if stock else town, stock)
    town = replace(town, map=furnished(town))
    calendar = _calendar(town, stock) if stock else town.calendar
    incidents = tuple(_with_its_sum(town, incident) for incident in calendar.incidents)
    return replace(town, calendar=with_weather(changed(calendar, incidents=incidents), town.theme))


def _with_settings(town: Blueprint, stock: Stock) -> Blueprint:
    config, theme = town.config, town.theme
    money = defaulted(config.money, **_stated(stock.money))
    if not theme.is_indian:
        money = defaulted(money, scale=prices.reckoned(town).scale)
    config = changed(config, money=money, talk=defaulted(config.talk, **_stated(stock.talk)))
    return replace(town, config=defaulted(config, name=stock.name, setting=theme.about, routines=stock.routines))


def _priced(town: Blueprint, stock: Stock | None) -> Blueprint:
    config, money = town.config, town.config.money
    mishaps = tuple(changed(mishap, cost=prices.at_scale(town, mishap.cost)) for mishap in money.mishaps)
    sums = {key: prices.at_scale(town, getattr(money, key)) for key in prices.SCALED}
    usual_goods = {item: prices.at_scale(town, price) for item, price in TownConfig.model_validate({}).goods.items()}
    config = defaulted(changed(config, money=defaulted(money, **sums, mishaps=mishaps)), goods=usual_goods)
    if stock:
        stated = config.goods if "goods" in config.model_fields_set else {}
        config = changed(config, goods={money.groceries: prices.at_scale(town, stock.groceries)} | stated)
    return replace(town, config=config)


def _calendar(town: Blueprint, stock: Stock) -> Calendar:
    own, places, wanted = town.calendar, town.map.locations, town.config.storyteller.stock
    occasions, incidents = list(own.calendar), list(own.incidents)
    if "calendar" not in own.model_fields_set:
        for gathering in stock.gatherings:
            kinds = (gathering.gathers_at or "").split()
            if venue := next((place for kind in kinds for place in places if place.known_kind == kind), None):
                text = gathering.text.replace("{place}", venue.name)
                occasions.append(changed(gathering, gathers_at=venue.id, text=text))
    if any(place.rent for place in places) and not any(occasion.rent for occasion in occasions):
        occasions.append(stock.rent_day)
    if not own.incidents if wanted is None else wanted:
        names = {incident.name for incident in own.incidents}
        incidents += [
            changed(it, coins=prices.at_scale(town, it.coins), rent_rise=prices.at_scale(town, it.rent_rise))
            for it in stock.incidents
            if it.name not in names
        ]
    return changed(own, calendar=tuple(occasions), incidents=tuple(incidents))


def _with_its_sum(town: Blueprint, incident: Incident) -> Incident:
    coins = town.money(abs(incident.coins) or incident.rent_rise)
    texts = {key: text for key, text in incident if isinstance(text, str) and "{coins}" in text}
    return changed(incident, **{key: text.replace("{coins}", coins) for key, text in texts.items()})


def _stated(part: Section) -> dict[str, Any]:
    return {key: getattr(part, key) for key in part.model_fields_set}
