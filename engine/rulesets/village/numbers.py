"""The [rules] section of a village's town.toml. That file gives each number's unit."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from engine.errors import suggestion
from engine.state.basics.clock import MINUTES_A_DAY
from engine.state.basics.fields import Chance, Name, Names, Price, Section
from engine.state.people.soul import Soul
from engine.state.town.blueprint import Blueprint
from engine.state.town.config import Count, Shift

Role = Literal["farmer", "doctor", "merchant", "sheriff", "thief", "mayor", "labourer"]
ROLES: tuple[Role, ...] = get_args(Role)
FOOD, MEDICINE, TREATMENT = "food", "medicine", "treatment"
PHASES = ("dawn", "market", "market", "market", "watch", "dark", "night", "sleep")
"""A turn is a day, and each phase is a tick, so that every move is a scene of its own."""


def _in_order(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] > span[1]:
        raise ValueError(f"{list(span)} runs backwards. Put the least first")
    return span


Amount = Annotated[int, Field(ge=0, le=10_000)]
Span = Annotated[tuple[Amount, Amount], AfterValidator(_in_order)]


class Places(Section):
    work: Name = "green"
    heal: Name = "clinic"
    petition: Name = "hall"
    jail: Name = "jail"
    graves: Name = "graveyard"


class Body(Section):
    health: Count = 100
    hunger_rises: Span = (1, 2)
    hunger_harms_above: Count = 10
    hunger_damage: Amount = 20
    hunger_most: Annotated[int, Field(ge=1, le=100)] = 16
    food_fills: Count = 2
    recovery: Amount = 2
    rest_heals: Amount = 5
    cure_heals: Amount = 10
    sickness_chance: Chance = 0.1


class Condition(Section):
    damage: Amount
    severe: bool = False
    passes_after: Count | None = None
    odds: Count = 1


class Work(Section):
    harvest: Span = (3, 7)
    medicine: Span = (1, 2)
    wages: dict[Role, Amount] = {}
    salaries: dict[Role, Amount] = {}


class Market(Section):
    wholesale_lot: Count = 8
    retail_lot: Count = 3
    starting_goods: dict[Role, dict[Literal["food", "medicine"], Amount]] = {}


class Crime(Section):
    coins: Span = (6, 16)
    food: Span = (2, 3)
    chance: Chance = 0.7
    mild_healing_chance: Chance = 0.7
    severe_healing_chance: Chance = 0.3
    spots_guard_chance: Chance = 0.3
    bounty: Amount = 5
    fine: Amount = 4
    jail_turns: Amount = 1
    hurt: Chance = 0.2


class Petitions(Section):
    desperate_hunger: Amount = 7
    desperate_health: Amount = 50
    every_turns: Count = 4
    policy_turns: Count = 4
    price_cap: Price = 2
    relief: Price = 10
    trust: Shift = 0.2


class Newcomers(Section):
    waiting: Names = ()
    after_turns: dict[Role, Amount] = {}
    famine_share: Chance = 0.5


class Numbers(Section):
    goal: Price = 100
    reflect_every_turns: Count = 5
    places: Places = Places()
    body: Body = Body()
    conditions: Annotated[dict[Name, Condition], Field(max_length=50)] = {}
    work: Work = Work()
    market: Market = Market()
    crime: Crime = Crime()
    petitions: Petitions = Petitions()
    newcomers: Newcomers = Newcomers()


def numbers_of(town: Blueprint) -> Numbers:
    assert isinstance(town.config.rules, Numbers)
    return town.config.rules


def role_of(soul: Soul) -> Role:
    return next((role for role in ROLES if role == (soul.front.role or "").casefold()), "labourer")


def place_for(town: Blueprint, purpose: Literal["work", "heal", "petition", "jail", "graves"]) -> str:
    name: str = getattr(numbers_of(town).places, purpose)
    place = town.map.places.get(name) or town.map.find(name)
    assert place, "`Village.vet` has checked it"
    return place.id


def errors_in(town: Blueprint) -> Iterator[str]:
    config, minutes = town.config, MINUTES_A_DAY // len(PHASES)
    if config.tick_minutes != minutes:
        yield f"world/town.toml: a village's day has {len(PHASES)} ticks. Set tick_minutes = {minutes}."
    if config.talk.max_depth <= config.society.haggle_rounds or config.talk.messages_a_tick < config.talk.max_depth:
        fix = "Make max_depth more than haggle_rounds, and messages_a_tick at least max_depth."
        yield f"world/town.toml: [talk] leaves no room to finish a haggle. {fix}"
    if town.has_small_change:
        yield "world/town.toml: a village trades in whole coins. Round every sum here, and in the other files."
    for ware in (FOOD, MEDICINE, TREATMENT):
        if ware not in config.goods:
            yield f"world/town.toml: [goods] has no price for {ware}. Add one, like {ware} = 5."
    for purpose, name in numbers_of(town).places:
        if not town.map.find(name):
            fix = suggestion(name, town.map.places)
            yield f'world/town.toml: [rules.places] {purpose} names "{name}", which is not a place. {fix}'
    for soul in town.souls.values():
        if (role := soul.front.role) and role.casefold() not in ROLES:
            yield f'agents/{soul.id}/soul.md: "{role}" is not a role in a village. {suggestion(role, ROLES)}'
