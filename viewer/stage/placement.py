"""Works out where everyone is at the end of a tick, and how they got there, from that tick alone."""

from collections import defaultdict
from dataclasses import dataclass, replace
from math import dist
from zlib import crc32

from engine.state.events import Logged
from engine.state.places.map import Place
from engine.state.resident import Resident
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from viewer.art.floorplan import Point, floorplan
from viewer.art.manifest import Facing, Pose
from viewer.art.plots import plots
from viewer.stage.frame import cut_path, facing_from, hurried

_POSES: dict[str, Pose] = {
    "eating": "eat",
    "cooking": "work",
    "working": "work",
    "studying": "work",
    "sleeping": "sleep",
}
BEST_STANDS = 10
HIDING_WIDTH = 0.7
MOST_HASTE = 0.6


@dataclass(frozen=True)
class Placement:
    way: list[Point]
    """The path walked in this tick, from wherever they stood before. Its last point is where they end up."""
    pose: Pose
    facing: Facing = "front"
    travelling: bool = False
    haste: float = 0
    crosses_town: bool = False
    """Whether they go from one place to another within this tick."""


def place_everyone(world: WorldState, town: Blueprint, events: list[Logged]) -> dict[str, Placement]:
    places = plots(town)
    cast = [who for who in sorted(world.residents) if who in town.souls and world.residents[who].place in places]
    seats: dict[tuple[str, str], int] = defaultdict(int)
    placements = {}
    for number, who in enumerate(cast):
        state = world.residents[who]
        living = town.living(who, state)
        plan, doing = floorplan(places[state.place]), state.activity.doing if state.activity else ""
        # Everyone has a bed and a desk of their own, so that nobody shuffles along when another leaves.
        bed, desk = (
            _take(seats, kind, place.id if place else "")
            for kind, place in (("bed", living.home), ("desk", living.job))
        )
        if state.journey and state.journey.destination in places:
            placements[who] = _stretch_of_journey(
                world, town, state, number, _stand(places[state.journey.destination], number, len(cast))
            )
            continue
        if state.asleep and plan.beds and state.place == living.home.id:
            spot = _nth(plan.beds, bed)
        elif doing == "cooking" or (doing == "working" and living.job and state.place == living.job.id):
            spot = _nth(plan.work, number if doing == "cooking" else desk)
        else:
            spot = _stand(places[state.place], number, len(cast))
        placements[who] = Placement([spot], _POSES.get(doing, "stand"))
    _gather_for_talk(world, town, events, placements)
    _cross_town(town, events, placements)
    return placements


def _cross_town(town: Blueprint, events: list[Logged], placements: dict[str, Placement]) -> None:
    places, walks = plots(town), [event for event in events if event.type == "walked"]
    origins = {walk.actor: walk.get("origin") for walk in reversed(walks)}
    for number, (who, goal) in enumerate({walk.get("actor"): walk.get("place") for walk in walks}.items()):
        if who in placements and origins[who] != goal and {origins[who], goal} <= places.keys():
            doors = [floorplan(places[place]).entrance for place in (origins[who], goal)]
            street = [(x + 0.5, y + 0.3 + 0.14 * (number % 5)) for x, y in town.map.path(origins[who], goal)]
            placements[who] = replace(
                placements[who], way=[doors[0], *street, doors[1], placements[who].way[-1]], crosses_town=True
            )


def _take(seats: dict[tuple[str, str], int], kind: str, place: str) -> int:
    seats[kind, place] += 1
    return seats[kind, place] - 1


def _stand(place: Place, number: int, cast_size: int) -> Point:
    stands = floorplan(place).stands[: max(BEST_STANDS, cast_size)]
    return _nth(stands, number + crc32(place.id.encode()) % BEST_STANDS, laps_from=cast_size)


def _nth(spots: tuple[Point, ...], number: int, laps_from: int = 0) -> Point:
    """The spot for the nth person. When the spots run out, later people stand a little to one side of them."""
    lap = 0 if 0 < laps_from <= len(spots) else number // len(spots)
    x, y = spots[number % len(spots)]
    return x + 0.45 * ((lap * 0.618 + 0.5) % 1 - 0.5) * bool(lap) * 2, y + 0.02 * (lap % 10)


def _stretch_of_journey(world: WorldState, town: Blueprint, state: Resident, number: int, goal: Point) -> Placement:
    """This tick's part of a journey. Each walker has their own lane, pace and goal, so that none hides another."""
    journey, places = state.journey, plots(town)
    assert journey
    aside, lane, haste = (
        (number % 3 - 1) * 0.3,
        0.3 + 0.14 * (number % 5),
        (number * 0.618 % 1 * 2 - 1) * MOST_HASTE,
    )
    doors = [floorplan(places[place]).entrance for place in (state.place, journey.destination)]
    street = [(x + 0.5, y + lane) for x, y in town.map.path(state.place, journey.destination)]
    whole = [*((x + aside, y) for x, y in (doors[0], *street, doors[1])), goal]
    ticks, done = journey.arrives - journey.departed, world.tick - journey.departed
    way = cut_path(whole, hurried(done / ticks, haste), hurried(min(1, (done + 1) / ticks), haste))
    facing = "front" if done + 1 >= ticks else facing_from(*way[-2:])
    return Placement(way, "stand", facing, travelling=True, haste=round(haste / ticks, 2))


def _gather_for_talk(
    world: WorldState, town: Blueprint, events: list[Logged], placements: dict[str, Placement]
) -> None:
    """Moves speakers next to whoever was first addressed, and turns them to face that person."""
    talks: dict[int, list[str]] = defaultdict(list)
    for event in events:
        if event.type != "said":
            continue
        parties = [
            who for who in (event.get("to"), event.actor) if who in placements and not placements[who].travelling
        ]
        if event.get("channel").startswith("place:"):
            talks[event.get("conversation")] += parties
        elif event.actor in parties and event.actor:
            placements[event.actor] = replace(placements[event.actor], pose="phone")
    for parties in talks.values():
        # Someone at work keeps their post, and the others come to them.
        group = sorted(dict.fromkeys(parties), key=lambda who: placements[who].pose != "work")
        if len(group) < 2:
            continue
        host, *guests = group
        centre, stands = placements[host].way[-1], floorplan(plots(town)[world.residents[host].place]).stands
        for guest in guests:
            taken = {placement.way[-1] for who, placement in placements.items() if who != guest}
            free = [stand for stand in stands if stand not in taken] or [placements[guest].way[-1]]
            spot = min(free, key=lambda stand: _awkwardness(stand, centre))
            placements[guest] = Placement([spot], "talk", "right" if spot[0] < centre[0] else "left")
        placements[host] = Placement([centre], "talk", "left" if placements[guests[0]].facing == "right" else "right")


def _awkwardness(stand: Point, partner: Point) -> float:
    """Scores a spot for talking to a partner, lower being better. Beside them is best, and in front hides them."""
    hides = abs(stand[0] - partner[0]) < HIDING_WIDTH
    return dist(stand, partner) + abs(stand[1] - partner[1]) + 3 * hides
