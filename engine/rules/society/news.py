"""How news of something that has happened reaches people, and how much they want to talk about it."""

from engine.rules.society.facts import know
from engine.rules.view import View
from engine.state.tick import Tick
from engine.state.world import Fact, Notice

WORTH_TALKING_OVER, TALK_OF_THE_TOWN = 5, 7
"""At the first weight, people bring news up with those who know it too. At the second, it is on everybody's mind."""
PULL_OF_A_POINT = 0.09
"""What each point of a fact's weight adds to the appeal of telling it, for somebody whom it concerns."""
FROM_THE_SIDELINES = 0.65
"""The share of that pull which is felt by somebody whom it does not touch."""
AFTER_A_TELLING = 0.55
"""The share of the pull that is left for each person with whom it has been gone over."""
DAYS_TO_HALVE, DEAR = 2, 0.35


def leave_to_be_found(
    tick: Tick, fact: Fact, hours: float, *, place: str | None = None, only: str | None = None
) -> None:
    """For some `hours`, whoever is awake finds a fact out. It may be at one `place`, or for `only` one resident."""
    until = tick.world.tick + tick.world.clock.ticks(60 * hours)
    tick.world.notices.append(Notice(fact=fact.id, until=until, place=place, only=only))


def let_it_be_found(tick: Tick) -> None:
    world = tick.world
    world.notices = [it for it in world.notices if it.until >= world.tick and it.fact in world.facts]
    for notice in world.notices:
        for who in tick.present(notice.place) if notice.place else tick.everyone():
            me = world.residents[who]
            if notice.only in (None, who) and not me.asleep and notice.fact not in me.beliefs:
                know(tick, who, world.facts[notice.fact], discovered=True)


def pull(view: View, fact: Fact) -> float:
    """How much a fact's weight makes this resident want to speak of it. It wears off as the news grows old."""
    if not fact.weight:
        return 0
    freshness: float = 0.5 ** (view.hours_since(fact.born) / 24 / DAYS_TO_HALVE)
    if not has_yet_to_say_it(view, fact):
        freshness *= AFTER_A_TELLING ** len(set(view.me.beliefs[fact.id].shared_with) - {view.id})
    return PULL_OF_A_POINT * fact.weight * freshness * (1 if _concerns(view, fact) else FROM_THE_SIDELINES)


def has_yet_to_say_it(view: View, fact: Fact) -> bool:
    """Everybody wants their own say on the talk of the town, even to those who have heard it all in a group chat."""
    return _is_the_talk(view, fact) and not view.depth and f"news:{fact.id}" not in view.me.on_hold


def note_the_telling(view: View, fact: Fact) -> None:
    if _is_the_talk(view, fact):
        view.me.on_hold[f"news:{fact.id}"] = fact.born + DAYS_TO_HALVE * view.world.clock.ticks_a_day


def _is_the_talk(view: View, fact: Fact) -> bool:
    return fact.weight >= TALK_OF_THE_TOWN and view.hours_since(fact.born) < 24 * DAYS_TO_HALVE


def on_the_mind(view: View) -> str:
    """The weightiest fresh news that a resident knows, as they have it. It is empty if there is none."""
    known = (view.world.facts[fact] for fact, belief in view.me.beliefs.items() if not belief.doubted)
    fresh = [it for it in known if _is_the_talk(view, it)]
    return view.me.beliefs[max(fresh, key=lambda fact: pull(view, fact)).id].claim if fresh else ""


def _concerns(view: View, fact: Fact) -> bool:
    """News concerns those who live, work or own where it happened, and those who care about whom it befell."""
    me, tie = view.me, view.me.tie(fact.about or "")
    has_a_stake = any(place in (me.home, me.job) or view.id in view.world.owners(place) for place in fact.places)
    cares = fact.about in view.town.family[view.id] or tie.warmth > DEAR or tie.grudge is not None
    return has_a_stake or cares or not (fact.places or fact.about)
