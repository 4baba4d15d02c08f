"""Terms for the scene that the chooser is in, for coming occasions, and for illness and loss."""

from engine.rules.formulas import term
from engine.rules.lives.effects.occasions import hosted_by
from engine.rules.scope import Person, Scope

DAYS_OF_MISSING, DEAR = 40, 0.3
OLD_ENOUGH_TO_HELP = 12


@term
def concerned(scope: Scope) -> Person | None:
    """On a cue: the other party to what I have heard, the other host of an occasion, or whom it honours."""
    return str(scope.view.matter.cast.get("third", "")) or None


@term
def is_leaving(scope: Scope, person: Person) -> bool:
    """The day of their farewell is set."""
    occasion = hosted_by(scope.view.world, person)
    return occasion is not None and occasion.kind == "farewell"


@term
def hosting(scope: Scope, person: Person) -> str | None:
    """The title of their occasion, if I know that it is coming."""
    occasion = hosted_by(scope.view.world, person) if scope.view.world.occasions else None
    return occasion.title if occasion and not occasion.began and scope.view.id in occasion.known_to else None


@term
def is_solemn(scope: Scope, person: Person) -> bool:
    """Their coming occasion is a funeral, or comes before a vote."""
    occasion = hosted_by(scope.view.world, person)
    return occasion is not None and not occasion.cast.keys().isdisjoint(("third", "office"))


@term
def has_replied(scope: Scope, person: Person) -> bool:
    """They are a host of my occasion, or have said whether they will come."""
    occasion = hosted_by(scope.view.world, scope.view.id)
    return occasion is not None and person in (*occasion.hosts, *occasion.accepted, *occasion.excused)


@term
def is_ill(scope: Scope, person: Person) -> float:
    """0, or 0.5 if they are ill, or 1 if gravely."""
    state = scope.view.world.residents.get(person)
    return {"": 0, "ill": 0.5, "grave": 1}[state.ill if state else ""]


@term
def missed(scope: Scope) -> list[Person]:
    """Those dear to me who have died or left in the last weeks."""
    view = scope.view
    gone = [who for who, tick in view.world.left.items() if 2 < view.hours_since(tick) / 24 < DAYS_OF_MISSING]
    return [who for who in gone if view.me.tie(who).warmth >= DEAR]


@term
def is_little(scope: Scope, person: Person) -> bool:
    soul = scope.view.town.souls.get(person)
    return soul is not None and soul.is_child and (soul.age or 0) < OLD_ENOUGH_TO_HELP


@term
def has_died(scope: Scope, person: Person) -> bool:
    return person in scope.view.world.away and scope.view.world.away[person].died is not None


@term
def has_an_heir(scope: Scope) -> bool:
    return scope.view.me.heir in scope.view.world.residents
