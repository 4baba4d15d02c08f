"""What an incident from the town's deck does. It changes circumstances, and decides nothing for anyone."""

from random import Random

from engine.rules.lives.outside import impose
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.scope import Scope
from engine.rules.society.facts import arise, know
from engine.rules.society.ledger import payment
from engine.rules.society.ties import offend, shift
from engine.rules.view import View
from engine.rulesets.neighbourhood.bills import spend
from engine.rulesets.neighbourhood.errand import stop
from engine.state import retelling
from engine.state.calendar import Incident
from engine.state.events import Act
from engine.state.lives import Cast
from engine.state.tick import Tick

FEW = 12
"""In a large town, only so many are tried as the second person."""


class IncidentStruck(Act):
    sentence = "{news}"
    weight = 8

    name: str
    headline: str
    news: str
    other: str | None
    days_off_work: int


class BackAtWork(Act):
    sentence = "{actor:who} had a job to go to again"
    weight = 5


def bring_about(tick: Tick, incident: Incident, luck: Random) -> bool:
    """False if there is nobody whom it could befall."""
    awake = [View(tick, who) for who in tick.everyone() if not tick.world.residents[who].asleep]
    luck.shuffle(awake)
    casts = ((view, other) for view in awake for other in (awake[:FEW] if incident.needs_another else [None]))
    fitting = next(((view, other) for view, other in casts if _could_befall(view, other, incident)), None)
    if fitting is None:
        return False
    view, other = fitting

    def filled(text: str) -> str:
        roles = {"name": view, "other": other}
        return retelling.filled(text, {role: tick.town.somebody(one.id) for role, one in roles.items() if one})

    struck = IncidentStruck(
        actor=view.id,
        name=incident.name,
        headline=filled(incident.headline or incident.name),
        news=filled(incident.text),
        other=other.id if other else None,
        days_off_work=incident.days_off_work,
    )
    tick.record(struck, witnesses=[view.id, *([other.id] if other and retelling.mentions_other(incident.text) else [])])
    view.me.change(mood=incident.mood)
    _move_money(view, other, incident, struck)
    day = tick.world.clock.ticks_a_day
    if incident.days_off_work:
        view.me.laid_off_until = tick.world.tick + incident.days_off_work * day
        if view.me.activity and view.me.activity.doing == "working" and not view.me.journey:
            stop(view)
    if incident.rent_rise:
        view.me.extra_rent = incident.rent_rise
    if other and incident.blames_for:
        offend(tick, view.id, other.id, filled(incident.blames_for), struck, hurt=0.25)
    if other and incident.thanks_for:
        shift(tick, view.id, other.id, filled(incident.thanks_for), struck, trust=0.25, warmth=0.3)
    impose(tick, incident.effects, struck, _cast(view, other))
    if incident.secret:
        owner = other if other and incident.secret.startswith("{other}") else view
        secret = arise(tick, "secret", owner.id, filled(incident.secret), [owner.id], struck, topic=incident.name)
        # Somebody always notices.
        if onlookers := [one.id for one in awake if one is not view and secret.id not in one.me.beliefs]:
            know(tick, luck.choice(onlookers), secret, discovered=True)
    else:
        arise(tick, "incident", view.id, struck.text, struck.witnesses, struck)
    return True


def end_layoffs(tick: Tick) -> None:
    for resident in tick.everyone():
        me = tick.world.residents[resident]
        if me.laid_off_until and tick.world.tick >= me.laid_off_until and not me.asleep:
            me.laid_off_until = None
            tick.record(BackAtWork(actor=resident))


def _cast(view: View, other: View | None) -> Cast:
    return {"actor": view.id, "other": other.id} if other else {"actor": view.id}


def _could_befall(view: View, other: View | None, incident: Incident) -> bool:
    """Unless its own conditions say whom it is for, nobody is laid off from their own business."""
    job, owners = view.living.job, view.world.owners
    if other is view or view.soul.is_child or (other and other.soul.is_child):
        return False
    if incident.days_off_work and (job is None or view.me.laid_off_until):
        return False
    if incident.days_off_work and job and view.id in owners(job.id) and not incident.when:
        return False
    if incident.rent_rise and (not view.living.home.rent or view.me.extra_rent or view.id in owners(view.me.home)):
        return False
    scope = Scope(view, _cast(view, other))
    if not all(repertoire_of(view.town).loose(source)(scope) for source in incident.when):
        return False
    # A pension cannot be stretched by working harder.
    lost = -incident.coins if view.living.thrift(view.config) < 1 else 0
    return incident.coins >= 0 or view.me.coins - view.me.arrears - lost >= view.config.money.short_below


def _move_money(view: View, other: View | None, incident: Incident, cause: IncidentStruck) -> None:
    if incident.coins > 0:
        view.tick.record(payment(None, view.id, incident.coins, incident.name), cause)
    elif incident.coins < 0 and other and incident.goes_to_other:
        lost = min(-incident.coins, view.me.coins)
        # Through the outside account, because the loser must not learn from their own receipt who has it.
        spend(view, lost, incident.name, cause)
        view.tick.record(payment(None, other.id, lost, incident.name), cause)
    elif incident.coins < 0:
        spend(view, -incident.coins, incident.name, cause)
