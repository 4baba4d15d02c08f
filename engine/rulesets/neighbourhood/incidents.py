"""What an incident from the town's deck does, and the setbacks that it can bring: a layoff, a higher rent, a loss."""

from collections.abc import Collection
from itertools import islice
from random import Random

from engine.rules import standing
from engine.rules.action import Action, perform
from engine.rules.effect import Effect, Warrant
from engine.rules.lives.effects.feelings import Cheer, Offend, Shift
from engine.rules.lives.effects.fortunes import LeaveJob
from engine.rules.lives.effects.knowledge import Learn, MakeFact
from engine.rules.lives.effects.money import Pay
from engine.rules.lives.effects.public import Want
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.scope import OUTSIDE, Person, Scope
from engine.rules.society.facts import arise, know
from engine.rules.society.ledger import payment
from engine.rules.society.news import TALK_OF_THE_TOWN
from engine.rules.view import View
from engine.rulesets.neighbourhood.bills import spend
from engine.rulesets.neighbourhood.errand import stop
from engine.state.basics.sums import Sum
from engine.state.circumstances import Cast
from engine.state.events import Act
from engine.state.grammar import retelling
from engine.state.tick import Tick
from engine.state.town.calendar import Incident
from engine.state.world import FactKind, WorldState

TOO_HONEST = 0.6
"""Anybody more honest than this would not keep what they found."""
MOST_TRIED = 40
"""How many choices of people an incident's effects are tried on, at most."""
FEW = 12
"""In a large town, only so many are tried as the second person."""
LONGEST_LAYOFF_DAYS = 60
A_MISHAP, A_BLOW = 3, 6
"""The weight of an incident as news, where it states none: a small one, and one that costs work or has effects."""


class IncidentStruck(Act):
    sentence = "{news}"
    weight = 8

    name: str
    headline: str
    news: str
    other: str | None
    days_off_work: int

    def parties(self) -> list[str]:
        return [who for who in (self.actor, self.other) if who in self.witnesses]


def bring_about(tick: Tick, incident: Incident, luck: Random) -> bool:
    """Applies the incident to the first person, in a seeded order, whom it fits. Returns False if it fits nobody."""
    awake = [View(tick, who) for who in tick.everyone() if not tick.world.residents[who].asleep]
    luck.shuffle(awake)
    casts = ((view, other) for view in awake for other in (awake[:FEW] if incident.needs_another else [None]))
    for view, other in islice((cast for cast in casts if _could_befall(*cast, incident)), MOST_TRIED):
        action = _action(view, other, incident)
        is_unlike_them = any(isinstance(it, Want) and it.goes_against_character(tick) for it in action.effects)
        if not (is_unlike_them or perform(tick, action)):
            _become_known(view, other, incident, action, luck)
            return True
    return False


def _filled(text: str, view: View, other: View | None) -> str:
    roles = {"name": view, "other": other}
    return retelling.filled(text, {role: view.town.somebody(one.id) for role, one in roles.items() if one})


def _action(view: View, other: View | None, incident: Incident) -> Action:
    """Each of an incident's keys is short for an effect."""
    who, coins, effects = view.id, incident.coins, list[Effect]()
    if incident.mood:
        effects.append(Cheer(who=who, mood=incident.mood))
    if coins > 0:
        effects.append(Pay(payer=OUTSIDE, payee=who, coins=coins, reason=incident.name))
    elif coins < 0:
        finder = other.id if other and incident.goes_to_other else OUTSIDE
        effects.append(Lose(who=who, coins=-coins, reason=incident.name, finder=finder))
    if incident.days_off_work:
        effects.append(LayOff(who=who, days=incident.days_off_work))
    if incident.rent_rise:
        effects.append(RaiseRent(who=who, coins=incident.rent_rise))
    if other and incident.blames_for:
        effects.append(Offend(who=who, toward=other.id, over=_filled(incident.blames_for, view, other), hurt=0.25))
    if other and incident.thanks_for:
        thanks = _filled(incident.thanks_for, view, other)
        effects.append(Shift(who=who, toward=other.id, why=thanks, trust=0.25, warmth=0.3))
    effects += repertoire_of(view.town).effects(incident.effects, Scope(view, _cast(view, other, incident)))
    struck = IncidentStruck(
        actor=who,
        name=incident.name,
        headline=_filled(incident.headline or incident.name, view, other),
        news=_filled(incident.text, view, other),
        other=other.id if other else None,
        days_off_work=incident.days_off_work,
    )
    witnesses = [who, other.id] if other and retelling.mentions_other(incident.text) else [who]
    return Action(effects, [struck], witnesses=witnesses)


def _become_known(view: View, other: View | None, incident: Incident, action: Action, luck: Random) -> None:
    struck = action.told[0]
    if not incident.secret:
        weight, knowers = _news_weight(incident, action), list(struck.witnesses)
        if weight:
            near = view.tick.everyone() if weight >= TALK_OF_THE_TOWN else standing.household(view.world, view.id)
            knowers += [*view.company, *(who for who in near if not view.world.residents[who].asleep)]
        places = [place for effect in action.effects if (place := getattr(effect, "place", None))]
        # Nobody is comforted over good fortune, or takes offence at its being passed on.
        kind: FactKind = "news" if incident.mood > 0 or (incident.coins > 0 and not incident.mood) else "incident"
        arise(view.tick, kind, view.id, struck.text, knowers, struck, weight=weight, places=places)
        return
    owner = other if other and incident.secret.startswith("{other}") else view
    claim = _filled(incident.secret, view, other)
    secret = arise(view.tick, "secret", owner.id, claim, [owner.id], struck, topic=incident.name)
    if onlookers := [who for who in owner.company if who != view.id]:
        know(view.tick, luck.choice(onlookers), secret, discovered=True)


def _news_weight(incident: Incident, action: Action) -> int:
    """Unless its weight is stated, one that makes a fact, lets one slip or stirs a want is nobody else's business."""
    if incident.weight is not None or any(isinstance(it, MakeFact | Learn | Want) for it in action.effects):
        return incident.weight or 0
    return A_BLOW if incident.effects or incident.days_off_work else A_MISHAP


def _cast(view: View, other: View | None, incident: Incident) -> Cast:
    """Its `fact` is a lasting secret of the actor's that is not out, and that the other does not know."""
    cast: Cast = {"actor": view.id, "other": other.id} if other else {"actor": view.id}
    for fact in view.world.facts_about(view.id) if incident.needs_a_secret else ():
        is_kept = fact.kind == "secret" and fact.fades is None and not (fact.common or fact.ending)
        if is_kept and not (other and fact.id in other.me.beliefs):
            return cast | {"fact": fact.id}
    return cast


def _could_befall(view: View, other: View | None, incident: Incident) -> bool:
    """Unless its own conditions say whom it is for, nobody is laid off from their own business."""
    job, owners = view.living.job, view.world.owners
    if other is view or view.soul.is_child or (other and other.soul.is_child):
        return False
    if other and incident.goes_to_other and (other.crosses(["steal"]) or other.trait("honest") > TOO_HONEST):
        return False
    if incident.days_off_work and (job is None or (view.id in owners(job.id) and not incident.when)):
        return False
    scope = Scope(view, _cast(view, other, incident))
    if incident.needs_a_secret and "fact" not in scope.cast:
        return False
    if not all(repertoire_of(view.town).loose(source)(scope) for source in incident.when):
        return False
    # A pension cannot be stretched by working harder.
    lost = -incident.coins if view.living.thrift(view.config) < 1 else 0
    return incident.coins >= 0 or view.me.coins - view.me.arrears - lost >= view.config.money.short_below


class BackAtWork(Act):
    sentence = "{actor:who} had a job to go to again"
    weight = 5


class LaidOff(Act):
    sentence = "{actor:who} had no work to go to until {until:day}"
    diary = False

    until: int

    def apply(self, world: WorldState) -> None:
        world.residents[self.actor].laid_off_until = self.until


class RentRaised(Act):
    sentence = "{actor:whose} rent went up by {coins:money}"
    diary = False

    coins: Sum

    def apply(self, world: WorldState) -> None:
        world.residents[self.actor].extra_rent = self.coins


class LayOff(Effect, frozen=True):
    """Somebody has no work or pay for some days, and keeps their job. The worker or the owner may decide it."""

    needs = ("money",)

    who: Person
    days: int

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        return LeaveJob(who=self.who).is_allowed(tick, consenting)

    def hindrance(self, tick: Tick) -> str | None:
        view = View(tick, self.who)
        return None if view.living.job and not view.me.laid_off_until else f"{view.me.name} had no work to stop"

    def apply(self, warrant: Warrant) -> None:
        view, days = View(warrant.tick, self.who), max(1, min(self.days, LONGEST_LAYOFF_DAYS))
        until = view.world.tick + days * view.world.clock.ticks_a_day
        view.tick.record(LaidOff(actor=self.who, until=until), warrant.cause)
        if view.me.activity and view.me.activity.doing == "working" and not view.me.journey:
            stop(view)


class RaiseRent(Effect, frozen=True):
    """A tenant's rent goes up by some coins, once. Their landlord may decide it."""

    needs = ("money",)

    who: Person
    coins: Sum

    def is_allowed(self, tick: Tick, consenting: Collection[str]) -> bool:
        return bool(set(tick.world.owners(tick.world.residents[self.who].home)) & set(consenting))

    def hindrance(self, tick: Tick) -> str | None:
        view = View(tick, self.who)
        if self.coins <= 0 or not view.living.home.rent or view.id in view.world.owners(view.me.home):
            return f"{view.me.name} pays no such rent"
        return "the rent has gone up already" if view.me.extra_rent else None

    def overreach(self, warrant: Warrant) -> str | None:
        return "no tenant would pay that" if self.coins > View(warrant.tick, self.who).living.home.rent else None

    def apply(self, warrant: Warrant) -> None:
        warrant.tick.record(RentRaised(actor=self.who, coins=self.coins), warrant.cause)


class Lose(Effect, frozen=True):
    """Somebody loses coins, or pays what they can of a bill that cannot wait. They are not told of any `finder`."""

    needs = ("money",)
    binds = ("who",)
    may_be_outside = ("finder",)

    who: Person
    coins: Sum
    reason: str
    finder: Person = OUTSIDE

    def hindrance(self, tick: Tick) -> str | None:
        return None if self.coins > 0 else "there is nothing to pay"

    def overreach(self, warrant: Warrant) -> str | None:
        """A bill draws on the whole household, and a deed only on its doer."""
        return Pay(payer=self.who, payee=OUTSIDE, coins=self.coins).hindrance(warrant.tick)

    def apply(self, warrant: Warrant) -> None:
        view = View(warrant.tick, self.who)
        lost = min(self.coins, view.me.coins) if self.finder else self.coins
        spend(view, lost, self.reason, warrant.cause)
        if self.finder:
            # Through the outside account, because the loser must not learn from their own receipt who has it.
            view.tick.record(payment(None, self.finder, lost, self.reason), warrant.cause)


def end_layoffs(tick: Tick) -> None:
    for resident in tick.everyone():
        me = tick.world.residents[resident]
        if me.laid_off_until and tick.world.tick >= me.laid_off_until and not me.asleep:
            me.laid_off_until = None
            tick.record(BackAtWork(actor=resident))
