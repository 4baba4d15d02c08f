"""Terms for what the whole town knows, and for what stands between two people."""

from engine.rules import standing
from engine.rules.formulas import term
from engine.rules.scope import OfficeId, Person, Scope, Spot
from engine.rules.society import debts, promises
from engine.state.basics.clock import MINUTES_A_DAY
from engine.state.circumstances import BondKind

NOTICE_MINUTES = 120
CLASH_MINUTES = 90
DAYS_OF_DISGRACE = 10


def _here(scope: Scope, person: str) -> bool:
    return person in scope.view.world.residents


@term
def bonded(scope: Scope, one: Person, another: Person, kind: BondKind) -> bool:
    return scope.view.world.bond(one, another) == kind


@term
def partner(scope: Scope, person: Person) -> Person | None:
    return standing.partner(scope.view.world, person)


@term
def is_family(scope: Scope, person: Person) -> bool:
    return person in scope.view.town.family.get(scope.view.id, {})


@term
def close_to(scope: Scope, person: Person) -> bool:
    """They are my friend, my partner or my family."""
    return scope.view.world.bond(scope.view.id, person) not in (None, "feud") or is_family(scope, person)


@term
def has_family(scope: Scope) -> bool:
    view = scope.view
    return any(_here(scope, relative) for relative in view.town.family.get(view.id, {}))


@term
def housemates(scope: Scope, one: Person, another: Person) -> bool:
    return _here(scope, one) and another in standing.household(scope.view.world, one)


@term
def age_gap(scope: Scope, person: Person) -> int:
    mine, theirs = scope.view.soul.age, scope.view.town.souls[person].age if _here(scope, person) else None
    return abs(mine - theirs) if mine and theirs else 0


@term
def retired(scope: Scope) -> bool:
    view = scope.view
    is_provided_for = bool(view.living.income) or not view.config.money.enabled
    return (view.soul.is_retired and is_provided_for) or (view.soul.age or 0) >= standing.RETIRING_AGE


@term
def newcomer(scope: Scope, person: Person) -> bool:
    return _here(scope, person) and scope.view.town.souls[person].front.arrived is not None


@term
def disgraced(scope: Scope, person: Person) -> bool:
    """A secret of theirs has lately come out."""
    when = scope.view.world.residents[person].disgraced if _here(scope, person) else None
    return scope.view.hours_since(when) < 24 * DAYS_OF_DISGRACE


@term
def job(scope: Scope, person: Person) -> Spot | None:
    return scope.view.world.residents[person].job if _here(scope, person) else None


@term
def days_settled(scope: Scope, person: Person) -> float:
    """The days since their job or business last changed, or since the story began."""
    return scope.view.hours_since(scope.view.world.residents[person].settled) / 24 if _here(scope, person) else 0


@term
def lately_left(scope: Scope, person: Person, place: Spot) -> bool:
    """They have lost or given up a job there in the last three weeks."""
    return _here(scope, person) and f"left:{place}" in scope.view.world.residents[person].on_hold


@term
def wage(scope: Scope, person: Person) -> float:
    return scope.view.world.residents[person].wage if job(scope, person) else 0


@term
def home(scope: Scope, person: Person) -> Spot | None:
    return (scope.view.world.residents[person].home or None) if _here(scope, person) else None


@term
def owns(scope: Scope, person: Person, place: Spot) -> bool:
    return person in scope.view.world.owners(place)


@term
def owner(scope: Scope, place: Spot) -> Person | None:
    return next(iter(scope.view.world.owners(place)), None)


@term
def in_partnership(scope: Scope, place: Spot) -> bool:
    return len(scope.view.world.owners(place)) > 1


@term
def businesses(scope: Scope, person: Person) -> list[Spot]:
    places = scope.view.world.places.items()
    return [place for place, it in places if person in it.owners and not standing.is_home(scope.view.town, place)]


@term
def other_businesses(scope: Scope) -> list[Spot]:
    """The businesses that could change hands and are not mine."""
    view = scope.view
    priced = [place.id for place in view.town.map.locations if place.purpose != "home" and place.price is not None]
    return [place for place in priced if view.id not in view.world.owners(place)]


@term
def employs(scope: Scope, boss: Person, worker: Person) -> bool:
    place = job(scope, worker)
    return place is not None and owns(scope, boss, place) and not owns(scope, worker, place)


@term
def is_closed(scope: Scope, place: Spot) -> bool:
    return place in scope.view.world.places and scope.view.world.places[place].closed


@term
def vacancy(scope: Scope, place: Spot) -> bool:
    return standing.has_vacancy(scope.view.world, scope.view.town, place)


@term
def vacancies(scope: Scope) -> list[Spot]:
    return [place for place in scope.view.world.places if vacancy(scope, place)]


@term
def outside_vacancies(scope: Scope) -> list[Spot]:
    """Places with work to give that no resident owns."""
    return [place for place in vacancies(scope) if not owner(scope, place)]


@term
def going_wage(scope: Scope, place: Spot) -> float:
    return standing.going_wage(scope.view.town, place)


@term
def price(scope: Scope, place: Spot) -> float:
    found = scope.view.town.map.places.get(place)
    return found.price if found and found.price is not None else 10 * scope.view.config.money.short_below


@term
def spare_homes(scope: Scope, person: Person) -> list[Spot]:
    """Other homes with a bed free, the cheapest first."""
    view = scope.view
    homes = sorted((place for place in view.town.map.locations if place.purpose == "home"), key=lambda it: it.rent)
    return [it.id for it in homes if it.id != home(scope, person) and standing.has_bed(view.world, view.town, it.id)]


@term
def rent(scope: Scope, place: Spot) -> float:
    return scope.view.town.map.places[place].rent if place in scope.view.town.map.places else 0


@term
def back_rent(scope: Scope, person: Person) -> float:
    """The rent that a tenant is behind by. Only the tenant and the landlord know it."""
    view, place = scope.view, home(scope, person)
    told = place is not None and (person == view.id or owns(scope, view.id, place))
    return view.world.residents[person].arrears if told else 0


@term
def owed(scope: Scope, by: Person, to: Person) -> float:
    """What one owes another. Only the two of them know it."""
    return debts.owed(scope.view.world, by, to) if scope.view.id in (by, to) and _here(scope, by) else 0


@term
def days_to_pay(scope: Scope, by: Person, to: Person) -> float:
    """The days until a debt is due, or 0 if any of it is overdue."""
    view = scope.view
    if not owed(scope, by, to) or view.world.residents[by].tie(to).overdue:
        return 0
    return min(-view.hours_since(loan.due) for loan in debts.loans(view.world, by, to)) / 24


@term
def wages_owed(scope: Scope, by: Person, to: Person) -> bool:
    return bool(owed(scope, by, to)) and (employs(scope, by, to) or _is_wages(scope, by, to))


def _is_wages(scope: Scope, by: str, to: str) -> bool:
    return scope.view.world.residents[by].tie(to).overdue_for == "wages"


@term
def promised(scope: Scope, person: Person) -> str | None:
    """The words of my promise that this move towards them would keep, unless I have only just put them off with it."""
    kept = promises.kept_by(scope.view.world, scope.view.id, scope.move, person)
    return next((it.words for it in kept if it.to != person or scope.view.hours_since(it.made) >= 1), None)


@term
def creditors(scope: Scope) -> list[Person]:
    return [who for who in _dealings(scope) if owed(scope, scope.view.id, who)]


@term
def debtors(scope: Scope) -> list[Person]:
    return [who for who in _dealings(scope) if owed(scope, who, scope.view.id)]


def _dealings(scope: Scope) -> list[str]:
    view = scope.view
    people = {*view.me.ties, *(promise.other(view.id) for promise in view.promises)}
    return sorted(people & view.world.residents.keys())


@term
def debts_of_mine(scope: Scope) -> int:
    """How many people I owe."""
    return len(creditors(scope))


@term
def offices(scope: Scope) -> list[OfficeId]:
    return list(scope.view.world.offices)


@term
def holder(scope: Scope, office: OfficeId) -> Person | None:
    return scope.view.world.offices[office].holder if office in scope.view.world.offices else None


@term
def is_elected(scope: Scope, office: OfficeId) -> bool:
    return standing.is_elected(scope.view.town, office)


@term
def holds_office(scope: Scope, person: Person) -> bool:
    return any(office.holder == person for office in scope.view.world.offices.values())


@term
def footloose(scope: Scope) -> bool:
    """No partner, family or office keeps me here, and I am not after an office."""
    me = scope.view.id
    is_standing = any(ambition.kind == "hold_office" for ambition in scope.view.world.ambitions_of(me))
    return not (partner(scope, me) or has_family(scope) or holds_office(scope, me) or is_standing)


@term
def vote_coming(scope: Scope) -> bool:
    return bool(scope.view.world.ballots)


@term
def my_vote(scope: Scope) -> str | None:
    """The motion of a coming vote in which I am the proposer or its target."""
    ballot = standing.ballot_of(scope.view.world, scope.view.id)
    return ballot.motion if ballot else None


@term
def opponent(scope: Scope, person: Person) -> Person | None:
    """Whom they face in a coming vote."""
    ballot = standing.ballot_of(scope.view.world, person)
    sides = [str(ballot.cast[role]) for role in ("actor", "other") if role in ballot.cast] if ballot else []
    return next((side for side in sides if side != person), None)


@term
def venue(scope: Scope) -> Spot | None:
    """Somewhere to spend time."""
    view = scope.view
    places = [it.id for it in view.town.map.locations if it.pastime and it.purpose != "home"]
    places = [place for place in places if not is_closed(scope, place)]
    # Nobody is asked out to where they work, if there is anywhere else.
    theirs = view.world.residents[view.other].job if view.other in view.world.residents else None
    places = [place for place in places if place != theirs] or places
    return view.pick(places, "venue", view.other) if places else None


@term
def free_time(scope: Scope, place: Spot) -> int | None:
    """One of the town's usual times to meet, at which I am free and that place is open."""
    view, clock = scope.view, scope.view.world.clock
    earliest = view.now.minutes + NOTICE_MINUTES
    times = sorted(earliest + (time - earliest) % MINUTES_A_DAY for time in view.config.society.meeting_times)
    dues = [due for due in map(clock.tick_of, times) if view.town.map.places[place].open_at(clock.at(due).minute)]
    dues = [due for due in dues if free_at(scope, due) and not clashes(scope, due)]
    return view.pick(dues, "time") if dues else None


@term
def at(scope: Scope, days: float, hour: float) -> int:
    """The time that is so many days on, at that hour. at(1, 17.5) is tomorrow at half past five."""
    view = scope.view
    return view.world.clock.tick_of((view.now.day - 1 + round(days)) * MINUTES_A_DAY + round(60 * hour))


@term
def free_at(scope: Scope, time: int) -> bool:
    return scope.view.living.routine.intent(scope.view.world.clock.at(int(time))) not in ("work", "school", "sleep")


@term
def clashes(scope: Scope, time: int) -> bool:
    """I have promised to meet somebody at about that time."""
    gaps = [abs(plan.due - time) for plan in scope.view.promises if plan.kind == "plan"]
    return bool(gaps) and min(gaps) < scope.view.world.clock.ticks(CLASH_MINUTES)
