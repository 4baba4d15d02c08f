"""Compares two histories: where they first differ, and how they stand at the last tick that both have reached."""

from collections import Counter
from itertools import zip_longest
from statistics import fmean
from typing import Any

from pydantic import BaseModel

from engine.state.events import Logged
from engine.state.world import WorldState
from engine.store.history.archive import Archive

MOST_SAMPLES = 96
_ENDINGS = {"promise_kept": "kept", "promise_broken": "broken", "promise_released": "released"}


class Divergence(BaseModel):
    tick: int
    time: str
    a: Logged | None
    b: Logged | None


class Change(BaseModel):
    subject: str
    a: Any
    b: Any


class Series(BaseModel):
    title: str
    ticks: list[int]
    a: list[float]
    b: list[float]


class Comparison(BaseModel):
    """Each list of changes holds only what differs between the histories `a` and `b`."""

    a: str
    b: str
    tick: int
    time: str
    divergence: Divergence | None
    facts: list[Change]
    """Who knows each fact."""
    promises: list[Change]
    trust: list[Change]
    money: list[Change]
    series: list[Series]
    lives: list[Change] = []
    """Homes, jobs, and how ambitions stand."""

    @property
    def sections(self) -> dict[str, list[Change]]:
        return {
            "Lives": self.lives,
            "Who knows what": self.facts,
            "Promises": self.promises,
            "Trust": self.trust,
            "Money": self.money,
        }


def compare(archives: tuple[Archive, Archive], names: tuple[str, str]) -> Comparison:
    tick = min(archive.tick or 0 for archive in archives)
    for archive, name in zip(archives, names, strict=True):
        archive.require_kept(0, f"A comparison begins at the founding, which in {name}")
    worlds, clock = [archive.world(tick) for archive in archives], archives[0].clock
    pairs = zip_longest(*(archive.events(ticks=(0, tick)) for archive in archives))
    divergence = None
    if parted := next((pair for pair in pairs if pair[0] != pair[1]), None):
        first = min(event.tick for event in parted if event)
        divergence = Divergence(tick=first, time=str(clock.at(first)), a=parted[0], b=parted[1])
    sides = list(zip(archives, worlds, strict=True))
    return Comparison(
        a=names[0],
        b=names[1],
        tick=tick,
        time=str(clock.at(tick)),
        divergence=divergence,
        facts=_changes([_knowers(*side) for side in sides], []),
        promises=_changes([_promises(*side) for side in sides], "never made"),
        trust=sorted(_changes(list(map(_trust, worlds)), 0), key=lambda change: -abs(change.a - change.b)),
        money=_changes([{one.name: one.coins for one in world.residents.values()} for world in worlds], 0),
        series=_series(archives, tick),
        lives=_changes([_lives(*side) for side in sides], "none"),
    )


def as_text(value: object) -> str:
    return (", ".join(value) or "nobody") if isinstance(value, list) else str(value)


def _changes(sides: list[dict[str, Any]], absent: object) -> list[Change]:
    a, b = sides
    changes = (Change(subject=subject, a=a.get(subject, absent), b=b.get(subject, absent)) for subject in a | b)
    return [change for change in changes if change.a != change.b]


def _knowers(archive: Archive, world: WorldState) -> dict[str, list[str]]:
    """Who knows each fact. A fact is named by its first wording, since ids differ once two histories have parted."""
    claims, knowers = {}, dict[str, set[str]]()
    for event in archive.events(types=["fact_arose", "learned"], ticks=(0, world.tick)):
        if event.type == "fact_arose":
            claims[event.id] = event.get("claim")
        else:
            knowers.setdefault(claims[event.get("fact")], set()).add(world.name(event.get("actor")))
    return {claim: sorted(names) for claim, names in knowers.items()}


def _promises(archive: Archive, world: WorldState) -> dict[str, str]:
    made, fates, seen = {}, {}, Counter[str]()
    for event in archive.events(types=["promised", *_ENDINGS], ticks=(0, world.tick)):
        if event.type == "promised":
            subject = f"Day {world.clock.at(event.tick).day}: {event.text}"
            seen[subject] += 1
            made[event.id] = subject + (f" ({seen[subject]})" if seen[subject] > 1 else "")
        fates[made[event.get("promise") or event.id]] = _ENDINGS.get(event.type, "open")
    return fates


def _lives(archive: Archive, world: WorldState) -> dict[str, str]:
    lives: dict[str, str] = {}
    for who, state in world.residents.items():
        held = {
            "home": [state.home],
            "job": [state.job or ""],
            "property": [place for place in sorted(world.places) if who in world.owners(place)],
            "office": [name for name, office in sorted(world.offices.items()) if office.holder == who],
            "bonds": [f"{world.name(other)} ({kind})" for other, kind in sorted(world.bonds_of(who).items())],
        }
        lives |= {f"{world.name(who)}'s {what}": ", ".join(them) for what, them in held.items() if any(them)}
    for event in archive.events(types=["ambition_began", "ambition_ended"], ticks=(0, world.tick)):
        lives[f"{world.name(event.get('actor'))}: {event.get('want')}"] = event.get("outcome") or "open"
    return lives


def _trust(world: WorldState) -> dict[str, float]:
    residents = world.residents.values()
    return {f"{one.name} in {world.name(who)}": tie.trust for one in residents for who, tie in one.ties.items()}


def _series(archives: tuple[Archive, Archive], tick: int) -> list[Series]:
    ticks = sorted({round(tick * sample / MOST_SAMPLES) for sample in range(MOST_SAMPLES + 1)})
    a, b = ([_readings(archive.world(then)) for then in ticks] for archive in archives)
    return [
        Series(title=title, ticks=ticks, a=[one[title] for one in a], b=[one[title] for one in b]) for title in a[0]
    ]


def _readings(world: WorldState) -> dict[str, float]:
    residents = world.residents.values()
    return {
        "Beliefs held": sum(len(one.beliefs) for one in residents),
        "Open promises": len(world.promises),
        "Mean trust": round(fmean(_trust(world).values() or [0]), 3),
        "Coins in all purses": sum(one.coins for one in residents),
    }
