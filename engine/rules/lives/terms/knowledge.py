"""Terms for what the chooser has heard."""

from engine.rules.formulas import term
from engine.rules.lives.ambitions import rivals
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.scope import FactId, KindName, Person, Scope, Spot
from engine.rules.society import discretion
from engine.state.circumstances import pair
from engine.state.world import Fact


def _held(scope: Scope, about: str | None = None) -> list[Fact]:
    """The facts that I believe, the weightiest and then the newest first."""
    facts, beliefs = scope.view.world.facts, scope.view.me.beliefs
    held = [facts[it] for it in beliefs if (about is None or facts[it].about == about) and not beliefs[it].doubted]
    return sorted(held, key=lambda fact: (fact.fades is not None, -fact.id))


@term
def secrets_of(scope: Scope, person: Person) -> list[FactId]:
    """The secrets about a person that I know. A lie that I was told counts as one."""
    return [
        fact.id
        for fact in _held(scope, person)
        if not (fact.common or fact.ending)
        if fact.kind == "secret"
        or (fact.kind == "lie" and scope.view.id not in (person, fact.liar) and fact.liar != person)
    ]


@term
def dirt(scope: Scope) -> list[FactId]:
    """Other people's grave secrets that I know, those of whom I like least first."""
    me = scope.view.me
    held = [f for f in _held(scope) if f.kind == "secret" and f.fades is None and f.about != scope.view.id]
    return [f.id for f in sorted(held, key=lambda f: (not me.tie(f.about or "").grudge, me.tie(f.about or "").warmth))]


@term
def troubles_of(scope: Scope, person: Person) -> list[FactId]:
    """What has lately befallen them, as far as I know."""
    return [f.id for f in _held(scope, person) if not f.ending and (f.kind == "incident" or f.common)]


@term
def at_odds_with(scope: Scope, person: Person) -> list[Person]:
    """Those with whom I know that they have a feud, or have quarrelled."""
    world, beliefs = scope.view.world, scope.view.me.beliefs
    known = (fact for fact in map(world.facts.__getitem__, beliefs) if fact.matter and not fact.ending)
    quarrels = {fact.matter for fact in known if not beliefs[fact.id].doubted}
    ties = world.residents[person].ties if person in world.residents else {}
    return [
        who
        for who in sorted(ties)
        if who != scope.view.id and who in world.residents
        if world.bonds.get(both := pair(person, who)) == "feud" or f"quarrel:{both}" in quarrels
    ]


@term
def knows(scope: Scope, fact: FactId) -> bool:
    belief = scope.view.me.beliefs.get(fact)
    return belief is not None and not belief.doubted


@term
def grave(scope: Scope, fact: FactId) -> bool:
    """The fact will not blow over by itself."""
    return fact in scope.view.world.facts and scope.view.world.facts[fact].fades is None


@term
def about(scope: Scope, fact: FactId) -> Person | None:
    return scope.view.world.facts[fact].about if fact in scope.view.me.beliefs else None


@term
def shared(scope: Scope, fact: FactId, person: Person) -> bool:
    """The fact has been spoken between this person and me, or it tells of something that we lately did together."""
    belief, world = scope.view.me.beliefs.get(fact), scope.view.world
    theirs = world.residents[person].beliefs.get(fact) if person in world.residents else None
    was_there = bool(theirs and not theirs.hops and world.facts[fact].fades and world.name(person) in theirs.claim)
    return belief is not None and (person in belief.shared_with or was_there)


@term
def is_known(scope: Scope, fact: FactId) -> bool:
    """I know of somebody else who knows it."""
    belief = scope.view.me.beliefs.get(fact)
    return belief is not None and any(who != scope.view.id for who in belief.shared_with)


@term
def sworn(scope: Scope, fact: FactId) -> bool:
    belief = scope.view.me.beliefs.get(fact)
    return belief is not None and belief.sworn


@term
def source(scope: Scope, fact: FactId) -> Person | None:
    belief = scope.view.me.beliefs.get(fact)
    return belief.source if belief else None


@term
def days_known(scope: Scope, fact: FactId) -> float:
    belief = scope.view.me.beliefs.get(fact)
    return scope.view.hours_since(belief.tick) / 24 if belief else 0


@term
def held_back(scope: Scope, fact: FactId) -> float:
    """From 0 to 1: I have long kept this secret and am under no real pressure, or I was in on it myself."""
    return discretion.held_back(scope.view, scope.view.world.facts[fact]) if fact in scope.view.me.beliefs else 0


@term
def made_up(scope: Scope, fact: FactId) -> bool:
    """It is about me, and I know that it is false."""
    found = scope.view.world.facts.get(fact)
    return found is not None and found.kind == "lie" and found.about == scope.view.id != found.liar


@term
def is_out(scope: Scope, fact: FactId) -> bool:
    """Everybody knows the fact."""
    return fact in scope.view.world.facts and scope.view.world.facts[fact].common


@term
def is_over(scope: Scope, fact: FactId) -> bool:
    """It has been put right, or has blown over."""
    return fact not in scope.view.world.facts or bool(scope.view.world.facts[fact].ending)


@term
def known_to_want(scope: Scope, person: Person, kind: KindName) -> bool:
    """They have let me know of such an ambition, or I have heard the secret behind it."""
    view = scope.view
    return any(
        view.id in ambition.known_by or knows(scope, int(ambition.cast.get("fact", 0)))
        for ambition in view.world.ambitions_of(person)
        if ambition.kind == kind
    )


@term
def accused(scope: Scope, person: Person) -> bool:
    """A lie or a suspicion of my own about them is going round."""
    return any(
        it.about == person and scope.view.id in (it.liar, it.suspecter) for it in scope.view.world.facts.values()
    )


@term
def is_sought(scope: Scope, place: Spot) -> bool:
    """Somebody has let me know that they would buy that business."""
    buyers = scope.view.world.ambitions_like("buy_business")
    return any(it.cast.get("place") == place and scope.view.id in it.known_by for it in buyers)


@term
def rival(scope: Scope, person: Person) -> bool:
    """I know that they are after the same thing as the ambition that this serves."""
    aim, view = scope.aim, scope.view
    kind = repertoire_of(view.town).kinds.get(aim.kind) if aim else None
    theirs = [it for it in rivals(view.world, view.id, kind, aim.cast) if it.owner == person] if aim and kind else []
    return any(view.id in it.known_by or knows(scope, int(it.cast.get("fact", 0))) for it in theirs)
