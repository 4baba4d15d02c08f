"""Traces who told a rumour to whom, and lists relationships with the events behind them."""

from pydantic import BaseModel

from engine.errors import TownError
from engine.rules.society.facts import FactArose, Learned, fact_key
from engine.rules.society.ties import tie_key
from engine.state.events import Logged
from engine.state.resident import Tie
from engine.state.world import WorldState
from engine.store.history.archive import Archive


class Telling(BaseModel):
    """One resident's hearing of a fact, and all who had it from them."""

    event: int
    time: str
    resident: str
    name: str
    claim: str
    words: str
    hops: int
    told: list["Telling"] = []


class Rumour(BaseModel):
    id: int
    kind: str
    about: str | None
    claim: str
    true: bool
    time: str
    known_by: int
    hops: int
    tree: list[Telling]
    consequences: list[Logged]


class Relationship(BaseModel):
    resident: str
    toward: str
    name: str
    trust: float
    warmth: float
    observed: list[str]
    """What the rules have counted. What the resident makes of it is in their memory.md."""


def rumour(archive: Archive, world: WorldState, fact: int) -> Rumour:
    """Traces a rumour. `fact` is its id, or the id of any event that names it."""
    event = archive.event(fact)
    root = event if event.type == FactArose.type else archive.event(event.get("fact")) if event.get("fact") else None
    if root is None:
        raise TownError(f"Event {fact} is not a rumour. mohalla rumour lists those that are going round.")
    tellings: dict[int, Telling] = {}
    tree, consequences = list[Telling](), []
    for event in archive.events(key=fact_key(root.id), ticks=(0, world.tick), after=root.id):
        if event.type != Learned.type or event.actor is None:
            consequences.append(event)
            continue
        telling = tellings[event.id] = Telling(
            event=event.id,
            time=str(world.clock.at(event.tick)),
            resident=event.actor,
            name=world.name(event.actor),
            **{field: event.get(field) for field in ("claim", "words", "hops")},
        )
        next((tellings[cause].told for cause in event.causes if cause in tellings), tree).append(telling)
    return Rumour(
        id=root.id,
        kind=root.get("kind"),
        about=root.get("about"),
        claim=root.get("claim"),
        true=root.get("kind") != "lie",
        time=str(world.clock.at(root.tick)),
        known_by=len(tellings),
        hops=max((telling.hops for telling in tellings.values()), default=0),
        tree=tree,
        consequences=consequences,
    )


def relationships(world: WorldState, resident: str) -> list[Relationship]:
    """How a resident stands towards each of the others, the strongest tie first."""
    found = [
        Relationship(
            resident=resident,
            toward=other,
            name=world.name(other),
            trust=tie.trust,
            warmth=tie.warmth,
            observed=_observed(tie),
        )
        for other, tie in world.residents[resident].ties.items()
    ]
    return sorted(found, key=lambda tie: (-abs(tie.trust) - abs(tie.warmth), tie.toward))


def events_behind(archive: Archive, resident: str, toward: str, last: int | None = None) -> list[Logged]:
    return list(archive.events(key=tie_key(resident, toward), last=last))


def _observed(tie: Tie) -> list[str]:
    loans, plans = tie.their_loans_repaid + tie.their_loans_broken, tie.their_plans_kept + tie.their_plans_broken
    notes = [
        f"repaid {tie.their_loans_repaid} of {loans} loans in time" if loans else "",
        f"turned up for {tie.their_plans_kept} of {plans} plans" if plans else "",
        f"{'quarrel' if tie.grudge.quarrel else 'grudge'} over {tie.grudge.over}" if tie.grudge else "",
    ]
    return [note for note in notes if note]
