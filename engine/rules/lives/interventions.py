"""Carries out the interventions in world/events.json. Being in a file, they are journalled, and so they replay."""

from collections.abc import Iterator

from engine.errors import TownError
from engine.rules.lives.outside import impose, proofread
from engine.state.circumstances import Cast
from engine.state.events import Event
from engine.state.tick import Tick
from engine.state.town.blueprint import Blueprint
from engine.state.town.calendar import Intervention


class Intervened(Event):
    """The cause of all that one effect from outside brings about. No resident sees it, only what follows."""

    sentence = "From outside the town: {effect}"
    diary = False

    by: str = "outside"
    effect: str

    def keys(self) -> list[str]:
        return ["outside"]


class InterventionFailed(Event):
    sentence = "{failure}"
    diary = False

    failure: str

    def keys(self) -> list[str]:
        return ["outside"]


def check(town: Blueprint, intervention: Intervention, where: str) -> None:
    """Raises a TownError that begins with `where` if the intervention has an error in it."""
    try:
        proofread(town, intervention.do, where, ["fact"] if intervention.fact else [])
    except TownError as error:
        if not intervention.fact and '"fact" is not' in str(error):
            raise TownError(
                f'{where}: an effect speaks of "fact". Give some of that fact\'s words as "fact".'
            ) from error
        raise


def slips(town: Blueprint) -> Iterator[str]:
    """A message for each faulty intervention. The town still runs, as an old one may name somebody who has gone."""
    for intervention in town.calendar.interventions:
        try:
            check(town, intervention, f"world/events.json, the intervention at {intervention.at}")
        except TownError as error:
            yield str(error)


def carry_out(tick: Tick) -> list[str]:
    """Applies the interventions that are due. Returns a sentence for each effect that could not happen."""
    failures = []
    for intervention in tick.town.calendar.interventions:
        for effect in intervention.do if intervention.tick_on(tick.world.clock) == tick.world.tick else ():
            cause = tick.record(Intervened(effect=effect))
            for obstacle in _obstacles_to(tick, effect, intervention.fact, cause):
                failure = f"The intervention {effect} could not happen ({obstacle})"
                failures.append(tick.record(InterventionFailed(failure=failure), cause).text)
    return failures


def _obstacles_to(tick: Tick, effect: str, words: str | None, cause: Event) -> list[str]:
    """Applies one effect, or else returns why it cannot happen."""
    # The newest, so that one effect can make a fact and the next spread it.
    facts = [fact.id for fact in tick.world.facts.values() if words and words.casefold() in fact.text.casefold()]
    cast: Cast = {"fact": max(facts)} if facts else {}
    obstacles = impose(tick, [effect], cause, cast) if tick.world.residents else ["nobody lives here"]
    if obstacles and words and not facts:
        return [f"no fact that is going round has the words “{words}”"]
    return obstacles
