"""An estimate of each household's week, from the town's files alone."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import mean

from engine.rulesets.neighbourhood.food import HOME_MEAL_FILLS
from engine.state.basics.clock import MINUTES_A_DAY, GameTime
from engine.state.places.map import Place
from engine.state.town.blueprint import Blueprint
from engine.state.town.routines import Intent

STEP_MINUTES = 15
HOURS_KEPT = 0.9
"""The share of the hours in a routine that is left after walks, meals and talk."""
COOKED = {"alone": 0.5, "together": 0.75}
"""The share of meals that are cooked, where there is a choice."""
INCIDENTS_A_WEEK = 3
OVERTIME_HOURS = 10
"""What somebody who is short of money adds to their week."""


@dataclass(frozen=True)
class Week:
    members: list[str]
    savings: float
    income: dict[str, float]
    costs: dict[str, float]
    """What the money goes on, the largest cost first."""
    overtime: float
    """What more they could earn once they are short."""

    @property
    def balance(self) -> float:
        return sum(self.income.values()) - sum(self.costs.values())

    @property
    def broke_on(self) -> int | None:
        """The day on which the savings are gone, if working harder cannot save them."""
        return 1 + int(7 * self.savings / -self.balance) if self.balance + self.overtime < 0 else None


def weeks(town: Blueprint) -> list[Week]:
    """Estimates a week for each household that has an adult in it."""
    homes = [members for members in _households(town) if _adults(town, members)]
    income: dict[str, defaultdict[str, float]] = {who: defaultdict(float) for who in town.souls}
    rents = [_rent(town, members) for members in homes]
    for members, rent in zip(homes, rents, strict=True):
        if landlord := town.owner(town.livings[members[0]].home):
            income[landlord]["rents"] += rent
        for adult in _adults(town, members):
            _add_earnings(town, adult, income)
    return [_week(town, members, rent, income) for members, rent in zip(homes, rents, strict=True)]


def hours_of(town: Blueprint, resident: str, intent: Intent, places: list[Place] | None = None) -> float:
    """The hours a week that a resident's routine gives to an `intent`, while one of the `places` is open."""
    routine = town.livings[resident].routine
    times = (GameTime(minute) for minute in range(0, 7 * MINUTES_A_DAY, STEP_MINUTES))
    fitting = (time for time in times if routine.intent(time) == intent)
    return sum(places is None or any(it.open_at(time.minute) for it in places) for time in fitting) * STEP_MINUTES / 60


def _households(town: Blueprint) -> list[list[str]]:
    found, placed = [], set[str]()
    for resident in town.souls:
        if resident not in placed:
            members, home = [resident], town.livings[resident].home.id
            for member in members:
                members += [it for it in town.family[member] if it not in members and town.livings[it].home.id == home]
            found.append(sorted(members))
            placed.update(members)
    return found


def _adults(town: Blueprint, members: list[str]) -> list[str]:
    return [who for who in members if not town.souls[who].is_child]


def _rent(town: Blueprint, members: list[str]) -> float:
    home, days = town.livings[members[0]].home, range(1, 12 * 7 + 1)
    rent_days = sum(it.starts_on(day) for it in town.calendar.calendar if it.rent for day in days)
    return 0 if town.owner(home) in members else home.rent * rent_days / 12


def _add_earnings(town: Blueprint, resident: str, income: dict[str, defaultdict[str, float]]) -> None:
    living = town.livings[resident]
    income[resident]["pension" if town.souls[resident].is_retired else "income"] += living.income
    if living.job is None:
        hours = hours_of(town, resident, "work", [place for place in town.map.locations if place.odd_job])
        income[resident]["odd jobs"] += HOURS_KEPT * hours * town.config.money.odd_job_wage
        return
    wages = HOURS_KEPT * hours_of(town, resident, "work", [living.job]) * living.wage
    income[resident]["wages"] += wages
    if (boss := town.owner(living.job)) and boss != resident:
        income[boss]["business"] += wages * (living.job.earns - 1)


def _week(town: Blueprint, members: list[str], rent: float, incomes: dict[str, defaultdict[str, float]]) -> Week:
    money, adults = town.config.money, _adults(town, members)
    thrift = sum(town.livings[who].thrift(town.config) for who in adults)
    mishap = mean(mishap.cost for mishap in money.mishaps) * money.mishap_chance if money.mishaps else 0
    deck = town.calendar.incidents if town.config.storyteller.enabled else ()
    incident = max(0, -mean(it.coins for it in deck)) / len(_adults(town, list(town.souls))) if deck else 0
    costs = {
        "rent": rent,
        "bills": 7 * money.daily_bills * thrift,
        "food": sum(_food(town, who, members) for who in members),
        "bad luck": (7 * mishap + min(INCIDENTS_A_WEEK, len(deck)) * incident) * thrift,
        "pocket money": 7 * money.pocket_money * (len(members) - len(adults)),
    }
    sources = dict.fromkeys(source for adult in adults for source in incomes[adult])
    income = {source: sum(incomes[adult][source] for adult in adults) for source in sources}
    purses = (town.souls[who].front.coins for who in adults)
    return Week(
        members,
        sum(money.starting_coins if coins is None else coins for coins in purses),
        {source: coins for source, coins in income.items() if coins},
        {what: coins for what, coins in sorted(costs.items(), key=lambda cost: -cost[1]) if coins},
        sum(_overtime(town, who) for who in adults),
    )


def _overtime(town: Blueprint, resident: str) -> float:
    living, has_odd_jobs = town.livings[resident], any(place.odd_job for place in town.map.locations)
    if living.job:
        return OVERTIME_HOURS * living.wage
    return OVERTIME_HOURS * town.config.money.odd_job_wage * (has_odd_jobs and not town.souls[resident].is_retired)


def _food(town: Blueprint, resident: str, members: list[str]) -> float:
    config, places, asleep = town.config, town.map.locations, hours_of(town, resident, "sleep")
    hunger = config.needs.hunger_asleep * asleep + config.needs.hunger_awake * (7 * 24 - asleep)
    meals = [(0 if town.owner(it) in members else it.meal.price) / it.meal.fills for it in places if it.meal]
    groceries = config.goods.get(config.money.groceries)
    if not (groceries and any(config.money.groceries in place.sells for place in places)):
        return hunger * mean(meals) if meals else 0
    is_homely = len(members) > 1 or town.livings[resident].thrift(config) < 1
    cooked = COOKED["together" if is_homely else "alone"] if meals else 1
    return hunger * (cooked * groceries / HOME_MEAL_FILLS + (1 - cooked) * mean(meals or [0]))
