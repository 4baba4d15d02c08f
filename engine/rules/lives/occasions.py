"""The course of an occasion: people gather, its scene is played part by part, and absences are noticed."""

from collections.abc import Iterator

from engine.rules.action import Action, perform
from engine.rules.lives.changes import LifeChanged
from engine.rules.lives.effects.occasions import OccasionEvent, announce, call_off, hosted_by
from engine.rules.lives.effects.public import VoteCalled
from engine.rules.lives.inheritance import next_of_kin
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.lives.scenes import MOST_SPEAKERS, give_the_floor
from engine.rules.scope import Scope
from engine.rules.society.facts import arise
from engine.rules.view import View
from engine.state.circumstances import Cast, PlannedOccasion
from engine.state.events import Between, Event
from engine.state.repertoire import OccasionTable, ScenePart
from engine.state.tick import Tick
from engine.state.world import Channel, Conversation, Happening, Matter, WorldState
from engine.talk import tasks
from engine.talk.messages import in_earshot, open_conversation

MINUTES_TO_GATHER, MINUTES_TO_WAIT, MINUTES_BEFORE_A_VOTE = 60, 45, 45
WOULD_COME, SAID_THAT_THEY_WOULD, FOR_EACH_PREPARATION, MOST_PREPARATIONS = 0.6, 0.5, 0.04, 4
WORTH_SPEAKING_UP, DEAR = 0.55, 0.5


class OccasionHeld(OccasionEvent):
    sentence = "{count} gathered at {place:place} for {title}"
    weight = 8

    came: list[str]
    count: str

    def diarists(self) -> list[str]:
        return self.witnesses


class OccasionOver(OccasionEvent):
    sentence = "{title} was over. {outcome}"
    diary = False

    outcome: str

    def apply(self, world: WorldState) -> None:
        del world.occasions[self.occasion]


class StayedAway(Between):
    """The actor was expected at an occasion of the one that this is `to`. Only those who came know of it."""

    sentence = "{actor:who} stayed away from {title}, and it was noticed"
    weight = 6

    occasion: int
    title: str

    def keys(self) -> list[str]:
        return [f"occasion:{self.occasion}"]


def would_come(view: View, occasion: PlannedOccasion) -> bool:
    table = repertoire_of(view.town).occasions.get(occasion.kind)
    if view.id in occasion.hosts or table is None:
        return table is not None and view.me.ill != "grave"
    if view.id not in occasion.known_to or view.id in occasion.excused or view.me.ill:
        return False
    keenness = repertoire_of(view.town).loose(table.comes)(Scope(view, occasion.cast, None, occasion.kind)) or 0
    keenness += FOR_EACH_PREPARATION * min(occasion.prepared, MOST_PREPARATIONS)
    keenness += SAID_THAT_THEY_WOULD * view.trait("reliable") * (view.id in occasion.accepted)
    return keenness >= WOULD_COME and not {*occasion.hosts} & {*view.avoided}


def announce_what_follows(tick: Tick) -> None:
    """Announces the occasions that this tick's events call for, such as a funeral or the speeches before a vote."""
    world, tables = tick.world, repertoire_of(tick.town).occasions
    for event in [it for it in tick.events if isinstance(it, LifeChanged | VoteCalled)]:
        if isinstance(event, VoteCalled) and "office" not in event.cast:
            continue
        cause = event.change if isinstance(event, LifeChanged) else event.type
        for kind in (kind for kind, table in tables.items() if cause in table.follows):
            cast, is_a_vote = _cast_after(tick, event), isinstance(event, VoteCalled)
            starts = event.due - world.clock.ticks(MINUTES_BEFORE_A_VOTE) if isinstance(event, VoteCalled) else 0
            is_free = is_a_vote or "third" in cast or not hosted_by(world, str(cast.get("actor")))
            if cast.get("actor") in world.residents and is_free and (starts > world.tick or not is_a_vote):
                announce(tick, kind, cast, event, starts)


def _cast_after(tick: Tick, event: LifeChanged | VoteCalled) -> Cast:
    if isinstance(event, VoteCalled):
        office = next((it for it in tick.town.config.offices if it.id == event.cast.get("office")), None)
        venue = office and tick.town.map.find(office.place or "")
        roles = {"actor": event.actor, "other": event.other != event.actor and event.other, "place": venue and venue.id}
        return {role: it for role, it in (roles | {"office": office and office.id}).items() if isinstance(it, str)}
    if event.kind == "death":
        adults = [who for who in tick.everyone() if not tick.town.souls[who].is_child]
        fondest = max(adults, key=lambda who: tick.world.residents[who].tie(event.actor).warmth, default="")
        return {
            "actor": next((it for it in next_of_kin(tick, event.actor) if it in adults), fondest),
            "third": event.actor,
        }
    is_a_home = event.at in tick.town.map.places and tick.town.map.places[event.at].purpose == "home"
    if event.kind == "business" and (is_a_home or tick.world.places[event.at or ""].closed):
        return {}
    return {"actor": event.actor, **({"place": event.at} if event.at and event.kind == "business" else {})}


def draw_near(tick: Tick) -> None:
    """Calls the guests as the hour nears, and begins or ends each occasion whose time has come."""
    world, clock = tick.world, tick.world.clock
    for occasion in list(world.occasions.values()):
        table = repertoire_of(tick.town).occasions.get(occasion.kind)
        if why := _obstacle(tick, occasion, table):
            call_off(tick, occasion, why, None)
        elif table and world.tick >= occasion.starts - clock.ticks(MINUTES_TO_GATHER):
            if occasion.title not in world.happenings and not occasion.began:
                _gather(tick, occasion, table)
            if occasion.began:
                occasion.came = sorted({*occasion.came, *tick.present(occasion.place)})
                if occasion.part >= len(table.scene) and not _scene_of(tick, occasion):
                    _end(tick, occasion, table)
            elif world.tick >= occasion.starts:
                _begin(tick, occasion, table)


def _obstacle(tick: Tick, occasion: PlannedOccasion, table: OccasionTable | None) -> str:
    world = tick.world
    if occasion.began and table:
        return ""
    if table is None or occasion.place not in tick.town.map.places:
        return "there was nowhere to hold it"
    if gone := [who for who in occasion.hosts if who not in world.residents]:
        return f"{world.name(gone[0])} was no longer there"
    return "the two had parted" if table.romantic and world.bond(*occasion.hosts) != "couple" else ""


def _gather(tick: Tick, occasion: PlannedOccasion, table: OccasionTable) -> None:
    world, place = tick.world, tick.wording.format_field(occasion.place, "place")
    world.happenings[occasion.title] = Happening(
        event=occasion.id,
        text=f"It is the day of {occasion.title}, at {place}.",
        until=occasion.starts + world.clock.ticks(60 * table.hours),
        gathers_at=occasion.place,
        kind=occasion.kind,
        hosts=occasion.hosts,
        quiet=True,
    )
    for guest in (who for who in occasion.known_to if who in world.residents):
        if would_come(view := View(tick, guest), occasion):
            view.me.trigger, view.me.trigger_event = f"It is nearly time for {occasion.title}.", occasion.id


def _begin(tick: Tick, occasion: PlannedOccasion, table: OccasionTable) -> None:
    world, there = tick.world, tick.present(occasion.place)
    missing = [who for who in occasion.hosts if who not in there]
    on_the_way = any(me.journey and me.journey.destination == occasion.place for me in world.residents.values())
    if (missing or on_the_way or not there[1:]) and world.tick < occasion.starts + world.clock.ticks(MINUTES_TO_WAIT):
        return
    if missing or not there[1:]:
        why = f"{world.name(missing[0])} did not come" if missing else "nobody came"
        _follow(tick, table.if_nobody_comes, occasion.cast, call_off(tick, occasion, why, None))
        return
    about = occasion.model_dump(include={"kind", "title", "place"})
    held = OccasionHeld(
        actor=occasion.hosts[0], occasion=occasion.id, came=there, count=f"{len(there)} people", **about
    )
    held.other = next(iter(occasion.hosts[1:]), None)
    occasion.began, occasion.came = tick.record(held, occasion.id, witnesses=there).id, list(there)
    for talk in [it for it in world.conversations.values() if {*it.members} & {*there}]:
        for task in tasks.of_conversation(tick, talk.id):
            tasks.cancel(tick, task)
    tasks.sweep(tick)
    for guest in there if "third" not in occasion.cast else ():
        world.residents[guest].change(mood=4 + 2 * min(occasion.prepared, MOST_PREPARATIONS))


def _end(tick: Tick, occasion: PlannedOccasion, table: OccasionTable) -> None:
    world, host = tick.world, occasion.hosts[0]
    outcome = occasion.outcome or f"{len(occasion.came)} people came."
    over = OccasionOver(actor=host, occasion=occasion.id, kind=occasion.kind, title=occasion.title, outcome=outcome)
    came = [who for who in occasion.came if who in world.residents]
    # Its outcome may be a secret that a latecomer did not hear.
    tick.record(over, occasion.began, witnesses=[])
    for absent in _missed(tick, occasion) if host in world.residents else ():
        noticed = StayedAway(actor=absent, to=host, occasion=occasion.id, title=occasion.title)
        tick.record(noticed, occasion.began, witnesses=came)
        arise(tick, "incident", absent, f"{world.name(absent)} stayed away from {occasion.title}", came, noticed)
        _follow(tick, table.if_absent, {"actor": host, "other": absent}, noticed)


def _missed(tick: Tick, occasion: PlannedOccasion) -> Iterator[str]:
    """Those who had said that they would come, or are dear to a host. The ill and children are excused."""
    world = tick.world
    hosts = [world.residents[who] for who in occasion.hosts if who in world.residents]
    for who in (
        it for it in occasion.known_to if it in world.residents and it not in (*occasion.came, *occasion.excused)
    ):
        is_expected = who in occasion.accepted or any(host.tie(who).warmth >= DEAR for host in hosts)
        if is_expected and not (world.residents[who].ill or tick.town.souls[who].is_child):
            yield who


def _follow(tick: Tick, sources: tuple[str, ...], cast: Cast, cause: Event) -> None:
    for effect in repertoire_of(tick.town).effects(sources, Scope(View(tick, str(cast["actor"])), cast)):
        perform(tick, Action([effect], cause=cause))


def _scene_of(tick: Tick, occasion: PlannedOccasion) -> Conversation | None:
    return next((talk for talk in tick.world.conversations.values() if talk.occasion == occasion.id), None)


def pass_the_floor(tick: Tick) -> None:
    """At each lull in an occasion's scene, gives the floor to its next speaker."""
    for occasion in [it for it in tick.world.occasions.values() if it.began]:
        table, talk = repertoire_of(tick.town).occasions[occasion.kind], _scene_of(tick, occasion)
        if talk and talk.messages:
            occasion.outcome = f"{max(talk.messages[::-1], key=lambda line: line.weight).gist}."
        while occasion.part < len(table.scene) and not (talk and tasks.of_conversation(tick, talk.id)):
            there = tick.present(occasion.place)
            if occasion.hosts[0] not in there or not there[1:] or occasion.hosts[0] in tick.world.leaving:
                occasion.part = len(table.scene)
                break
            talk = talk or _open_the_scene(tick, occasion, there)
            if not _cue(tick, occasion, table.scene[occasion.part], talk):
                occasion.part, occasion.heard_in_this_part = occasion.part + 1, []


def _open_the_scene(tick: Tick, occasion: PlannedOccasion, there: list[str]) -> Conversation:
    host, channel = occasion.hosts[0], Channel(kind="place", name=occasion.place)
    talk = open_conversation(tick, host, _addressed_by_the_host(tick, occasion, there), channel, occasion.began)
    talk.occasion, talk.listeners = (
        occasion.id,
        [who for who in tick.near(occasion.place, host) if who not in talk.members],
    )
    return talk


def _addressed_by_the_host(tick: Tick, occasion: PlannedOccasion, there: list[str]) -> str:
    host = tick.world.residents[occasion.hosts[0]]
    others = [who for who in there if who != occasion.hosts[0]]
    return max(others, key=lambda who: (who in occasion.hosts, host.tie(who).warmth))


def _cue(tick: Tick, occasion: PlannedOccasion, part: ScenePart, talk: Conversation) -> bool:
    """Gives the floor to one more speaker in this part, if there is one with something to say."""
    if len(occasion.heard_in_this_part) >= part.most:
        return False
    there = [who for who in dict.fromkeys([*talk.members, *talk.listeners]) if in_earshot(tick, talk, who)]
    hosts, residents = [who for who in occasion.hosts if who in there], tick.world.residents
    if part.by == "guest":
        honoured = [str(occasion.cast.get("third", "")), *hosts]
        guests = [
            who for who in there if who not in (*hosts, *talk.cued) and len({*talk.members, who}) <= MOST_SPEAKERS
        ]
        kin = {who for it in honoured for who in tick.town.family.get(it, ())}
        guests.sort(key=lambda who: (who not in kin, -max(abs(residents[who].tie(it).warmth) for it in honoured)))
        pairs = [
            (who, to) for who in guests for to in sorted(hosts, key=lambda it: -abs(residents[who].tie(it).warmth))
        ]
    elif part.by == "actor":
        pairs = [(hosts[0], _addressed_by_the_host(tick, occasion, there))] if there[1:] else []
    else:
        pairs = [(who, hosts[0]) for who in hosts[1:]]
    talk.lines_before = max(0, len(talk.messages) - 1)
    for who, to in (pair for pair in pairs if pair[0] not in occasion.heard_in_this_part):
        third = occasion.cast.get("third") or next((it for it in hosts if it not in (who, to)), "")
        subject = f"You are at {occasion.title}, before everybody, and it is your turn to speak."
        matter = Matter(kind="cue", cue=part.cue, binding=True, subject=subject, cast={"third": third} if third else {})
        if give_the_floor(tick, talk, who, to, matter, WORTH_SPEAKING_UP if part.by == "guest" else 0):
            occasion.heard_in_this_part.append(who)
            return True
    return False
