"""Makes the frame for a directed tick."""

from collections.abc import Iterator
from functools import partial
from math import dist
from typing import Literal, cast

from engine.director.director import DirectedTick
from engine.director.pacing import CAMERA_SECONDS, Timing, line_seconds, time_tick
from engine.director.script import moment_of, script, star_of
from engine.director.translation import translated
from engine.mind.phrasebook import told_in
from engine.state.basics.sums import exact, figure
from engine.state.events import Logged
from engine.state.resident import Resident
from engine.state.show import Edition, Shot
from engine.state.town.blueprint import Blueprint
from engine.store.history.director_store import DirectorStore
from viewer.art.floorplan import Point
from viewer.art.manifest import Emote
from viewer.stage import scoring
from viewer.stage.frame import (
    Absentee,
    Bubble,
    Camera,
    Card,
    Exit,
    Figure,
    Flourish,
    Frame,
    Occasion,
    Question,
    TimedInsert,
    TimedTake,
)
from viewer.stage.house_style import STYLE
from viewer.stage.occasions import occasions_of
from viewer.stage.placement import Placement, place_everyone
from viewer.stage.sky import sky_of
from viewer.stage.soundscape import with_sound
from viewer.stage.talks import Talk, talks_in

THOUGHTS_OFF_CAMERA = 2
FLOURISH_SECONDS = 2.2
THREADS_SHOWN = 6
WALK_SHARE, ROOM_FOR_PANELS = 0.8, 6
FRAMINGS = {"follow": (27.0, 14.0), "two_shot": (19.0, 10.0), "staged": (14.0, 7.8)}
"""The tiles that each kind of shot takes in, across and down."""
AROUND_A_GROUP = (5, 7)
"""The tiles that a shot of a group takes in beyond the group itself, across and down."""
EXIT_SECONDS = 1.6
CHEERFUL = {"happy", "love", "coins"}
_BUBBLES: dict[str, Literal["speech", "phone", "chat"]] = {"place": "speech", "call": "phone", "chat": "chat"}


def compose(
    directed: DirectedTick, before: dict[str, Placement], records: DirectorStore
) -> tuple[Frame, dict[str, Placement]]:
    """Makes a tick's frame. `before` is everyone's placement in the previous tick, and this tick's is returned too."""
    world, direction = directed.world, directed.direction
    placements, timing = (
        place_everyone(world, directed.town, directed.events),
        time_tick(direction, directed.events),
    )
    paper = next(iter(records.editions(until=world.tick, last=1)), None)
    talks, occasions = talks_in(world, directed.events), occasions_of(world, directed.town)
    occasion, mourners = (
        _in_shot(direction.shot, occasions),
        {who for it in occasions if it.solemn for who in it.present},
    )
    every_bubble = [bubble for bubble in _bubbles(directed, timing, talks) if bubble.who in placements]
    bubbles = _drawn(directed, every_bubble)
    flourishes = [it for it in _flourishes(directed, timing) if not (it.who in mourners and it.emote in CHEERFUL)]
    is_hushed = occasion and occasion.solemn and direction.cue.face == "happy"
    opens_episode = any(insert.kind == "title" for insert in direction.inserts)
    # Show the questions as they stood before this tick, or a new one would give the scene away.
    asked = direction if opens_episode else records.direction(world.tick - 1) or direction
    threads = filter(None, map(records.thread, asked.threads[:THREADS_SHOWN]))
    peak = next((event for event in directed.events if event.id == direction.cue.event), None)
    when = partial(_when, directed=directed, timing=timing)

    def camera(shot: Shot) -> Camera:
        return _camera(directed, shot, placements, timing, _group_in_shot(shot, talks, _in_shot(shot, occasions)))

    frame = Frame(
        tick=world.tick,
        town=directed.town.config.name,
        told_in=told_in(directed.town),
        time=str(world.now),
        weekday=world.now.weekday,
        seconds=timing.seconds,
        figures=[_figure(directed, who, it, before.get(who), timing, talks) for who, it in placements.items()],
        bubbles=bubbles,
        asides=[bubble for bubble in every_bubble if bubble not in bubbles],
        flourishes=[flourish for flourish in flourishes if flourish.who in placements],
        sky=sky_of(world, directed.town),
        camera=camera(direction.shot),
        shot=direction.shot,
        card=_card(directed, direction.shot),
        later=[
            TimedTake(
                at=round(start / timing.seconds, 3),
                camera=camera(take.shot),
                card=_card(directed, take.shot) if take.shot.place != last.place else None,
                occasion=_in_shot(take.shot, occasions),
                **dict(take),
            )
            for take, last, (start, _) in zip(direction.later, direction.shots, timing.takes[1:], strict=False)
        ],
        stakes=direction.stakes,
        inserts=[
            TimedInsert(**insert.model_dump(), start=start / timing.seconds, end=min(1, end / timing.seconds))
            for insert, (start, end) in zip(direction.inserts, timing.inserts, strict=True)
        ],
        narration=None,
        cue=direction.cue,
        cue_at=scoring.CLOSING_AT if world.ending else when(peak) if peak else 0,
        notes=[] if is_hushed else script().sounds.get(direction.cue.sound or "", []),
        threads=[Question(id=t.id, title=t.title, question=t.question, cast=t.cast) for t in threads],
        headlines=[],
        edition=paper.day if paper and paper.tick == world.tick else None,
        score=scoring.score_of(directed, when),
        haggle=scoring.haggle_of(directed, when),
        graves=scoring.headstones_of(directed),
        closed=[place for place, premises in world.places.items() if premises.closed],
        signs={place: premises.sign for place, premises in world.places.items() if premises.sign},
        bulletins=scoring.bulletins_of(directed.events, when),
        closing=scoring.closing_of(directed),
        occasions=occasions,
        occasion=occasion,
        gone=[
            Absentee(id=who, name=world.name(who), died_on_day=None if it.died is None else world.clock.at(it.died).day)
            for who, it in world.away.items()
        ],
    )
    told_at = max([frame.cue_at, *map(when, directed.events), *(bubble.start for bubble in bubbles)])
    return _with_words(with_sound(frame, directed), records, paper, told_at=told_at), placements


def with_latest_words(frame: Frame, records: DirectorStore) -> Frame:
    """Updates a frame with any narration and headlines that a model has written since the frame was made."""
    return _with_words(frame, records, next(iter(records.editions(until=frame.tick, last=1)), None))


def _with_words(frame: Frame, records: DirectorStore, paper: Edition | None, **others: object) -> Frame:
    # The last scene has no narration, which would give its ending away.
    narration = None if frame.closing else records.narration(frame.shot.scene)
    if paper and paper.edition == "final":
        # The final edition's headlines would give the last scene away, so the one before is used.
        paper = next(iter(records.editions(until=paper.tick - 1, last=1)), None)
    worded = frame.model_copy(update={"narration": narration, "headlines": headlines_of(paper), **others})
    return translated(worded, records, frame.told_in)


def headlines_of(paper: Edition | None) -> list[str]:
    if paper is None:
        return []
    return [item.headline for item in (*paper.stories, paper.cliffhanger) if item]


def _in_shot(shot: Shot, occasions: list[Occasion]) -> Occasion | None:
    return next((occasion for occasion in occasions if occasion.place == shot.place), None)


def _is_on_camera(shot: Shot, conversation: int, talk: Talk) -> bool:
    if shot.conversation or shot.events is not None:
        return shot.conversation == conversation
    return any(talk.last_line_of(who) for who in shot.subjects)


def _group_in_shot(shot: Shot, talks: dict[int, Talk], occasion: Occasion | None) -> list[str]:
    """Everyone whom the camera must hold together, if the shot is of an occasion or of more than two who talk."""
    groups = (talk for number, talk in talks.items() if talk.is_group and _is_on_camera(shot, number, talk))
    is_elsewhere = shot.conversation and shot.conversation not in talks
    return [
        *(who for talk in groups for who in talk.members),
        *(occasion.present if occasion and not is_elsewhere else ()),
    ]


def _figure(
    directed: DirectedTick,
    who: str,
    placement: Placement,
    before: Placement | None,
    timing: Timing,
    talks: dict[int, Talk],
) -> Figure:
    state, start = directed.world.residents[who], before.end if before else placement.way[0]
    path = [
        _rounded(point)
        for point in (placement.way if dist(start, placement.way[0]) < 0.01 else [start, *placement.way])
    ]
    return Figure(
        id=who,
        name=directed.world.name(who),
        path=_corners(path),
        arrives=_arrives(directed, placement, timing),
        haste=placement.haste,
        pose=placement.pose,
        facing=placement.facing,
        doing=doing_in_words(directed.town, state),
        alert=_alert(directed, who, state),
        exit=_exit(who, placement, timing, talks) if placement.way_out else None,
    )


def _exit(who: str, placement: Placement, timing: Timing, talks: dict[int, Talk]) -> Exit:
    """A resident walks out once the last line that is theirs, or is said to them, has been read."""
    lines = [line for talk in talks.values() for line in talk.lines if who in (line.actor, line.get("to"))]
    start = max((timing.lines[line.id][1] for line in lines), default=timing.seconds)
    start = min(start, timing.seconds - EXIT_SECONDS / 2)
    path = [_rounded(point) for point in (placement.way[-1], *placement.way_out)]
    seconds = EXIT_SECONDS * (1 if len(path) == 2 else 3)
    start, end = (round(min(1, at / timing.seconds), 3) for at in (start, start + seconds))
    return Exit(path=_corners(path), start=start, end=end)


def _arrives(directed: DirectedTick, placement: Placement, timing: Timing) -> float:
    """When in the frame a walker arrives. A walk across town lasts as long as the thought that set it off."""
    if not placement.crosses_town:
        return 1 if placement.travelling else min(1, CAMERA_SECONDS / timing.seconds)
    thought = next((timing.lines[e.id] for e in directed.events if e.type == "decided" and e.id in timing.lines), None)
    return round(WALK_SHARE * (thought[1] / timing.seconds if thought else min(1, 5 / timing.seconds)), 3)


def doing_in_words(town: Blueprint, state: Resident) -> str:
    place = town.map.places.get(state.journey.destination if state.journey else state.place)
    where = place.name if place else "a place that is gone"
    if state.journey:
        return f"walking to {where}"
    return f"{state.activity.doing} at {where}" if state.activity else f"at {where}"


def _alert(directed: DirectedTick, who: str, state: Resident) -> Emote | None:
    needs = directed.town.config.needs
    if standing := directed.world.board and directed.world.board.standing(who):
        return standing.alert or ("sleep" if state.asleep else None)
    if state.ill:
        return "sick"
    if state.asleep:
        return "sleep"
    if state.hunger >= needs.starving:
        return "hungry"
    return "tired" if state.energy <= needs.exhausted else "sad" if state.mood <= needs.miserable else None


def _bubbles(directed: DirectedTick, timing: Timing, talks: dict[int, Talk]) -> Iterator[Bubble]:
    """A bubble for each line and each thought of the tick."""
    shot, shown = directed.direction.shot, {it for shot in directed.direction.shots for it in shot.events or ()}
    for event in directed.events:
        has_words = event.type == "said" or (event.type == "decided" and event.get("thought"))
        if event.actor is None or not has_words:
            continue
        start, end = timing.lines.get(event.id, (0, timing.seconds))
        talk = talks.get(event.get("conversation"))
        group = talk if talk and talk.is_group else None
        if shot.events is not None:
            featured = event.id in shown
        elif event.type == "decided":
            featured = event.id in timing.lines
        else:
            featured = _is_on_camera(shot, event.get("conversation"), group) if group else event.actor in shot.subjects
        yield Bubble(
            who=event.actor,
            kind=_BUBBLES[event.get("channel").partition(":")[0]] if event.type == "said" else "thought",
            to=event.get("to"),
            to_name=directed.world.name(event.get("to")) if group else "",
            audience=[who for who in group.hearers if who in event.witnesses] if group else [],
            text=event.get("words") or event.get("thought"),
            subtitle=event.get("subtitle") or "",
            by=event.get("by"),
            start=round(start / timing.seconds, 3),
            end=round(end / timing.seconds, 3),
            seconds=round(line_seconds(event), 2),
            featured=featured,
            event=event.id,
        )


def _drawn(directed: DirectedTick, bubbles: list[Bubble]) -> list[Bubble]:
    """The bubbles on camera, and those elsewhere that would neither crowd the picture nor interrupt its people."""
    shots = directed.direction.shots
    busy = {who for shot in shots if shot.events for who in shot.subjects}
    talkers = {bubble.who for bubble in bubbles if bubble.kind != "thought"}
    elsewhere = [it for it in bubbles if not it.featured and busy.isdisjoint([it.who, it.to, *it.audience])]
    thoughts = [it for it in elsewhere if it.kind == "thought" and it.who not in talkers]
    thoughts = [] if any(shot.kind == "staged" for shot in shots) else thoughts[:THOUGHTS_OFF_CAMERA]
    return [it for it in bubbles if it.featured or it in thoughts or (it in elsewhere and it.kind != "thought")]


def _flourishes(directed: DirectedTick, timing: Timing) -> Iterator[Flourish]:
    """One emote at a time for each resident, and one label for all the coins that they gained or lost."""
    length = min(1, FLOURISH_SECONDS / timing.seconds)
    emotes: dict[tuple[str, float], str] = {}
    sums: dict[str, tuple[float, float]] = {}
    for event in directed.events if directed.world.tick and directed.direction.shot.pace != "skipped" else ():
        start = round(min(_when(event, directed, timing), 1 - length), 3)
        if (emote := moment_of(event).emote) and (star := star_of(event)):
            emotes[star, start] = emote
        for party, sign in (("payer", -1), ("payee", 1)):
            if who := event.get(party):
                sums[who] = (exact(sums.get(who, (0, 0))[0] + sign * event.get("coins")), start)
    for (who, start), emote in emotes.items():
        yield Flourish(who=who, emote=cast(Emote, emote), start=start, end=start + length)
    for who, (coins, start) in sums.items():
        if coins:
            # Only a symbol is shown, because a currency's name would run into the next person's label.
            amount = figure(abs(coins)) if directed.town.config.money.unit else directed.town.money(abs(coins))
            label = ("+" if coins > 0 else "-") + amount
            yield Flourish(who=who, label=label, start=start, end=start + length)


def _when(event: Logged, directed: DirectedTick, timing: Timing) -> float:
    """When in the frame an event is shown. What a line causes is shown as that line is spoken, and not before."""
    line = next((e for e in directed.events if e.type == "said" and e.turn == event.turn), None)
    if line:
        return round(timing.lines[line.id][0] / timing.seconds, 3)
    for shot, (start, _) in zip(directed.direction.shots, timing.takes, strict=True):
        if event.id in (ids := shot.events or []):
            return round(max([start, *(timing.lines[it][0] for it in ids if it in timing.lines)]) / timing.seconds, 3)
    # In a scene of one move, the deed follows the thought.
    thought = next((e for e in directed.events if e.type == "decided" and e.turn == event.turn), None)
    if thought and thought.id in timing.lines and any(moment_of(e).cut for e in directed.events):
        return round(timing.lines[thought.id][1] / timing.seconds, 3)
    return 0


def _camera(
    directed: DirectedTick, shot: Shot, placements: dict[str, Placement], timing: Timing, group: list[str]
) -> Camera:
    points = [placements[who].way[-1] for who in group or shot.subjects if who in placements]
    if directed.world.board and not points:
        # Further out, since a game's panels cover the corners.
        ground = directed.town.map.ground
        span = (ground.width + 2 * ROOM_FOR_PANELS, ground.height)
        return Camera(centre=(ground.width / 2, ground.height / 2), width=span[0], height=span[1], span=span)
    if shot.kind == "establishing" or not points:
        return Camera(centre=(0, 0), width=0, height=0)
    width, height = FRAMINGS["staged" if group else shot.kind]
    across, down = AROUND_A_GROUP if group else (10, 7)
    if len(points) == 1 and shot.protagonist in placements:
        return Camera(centre=_rounded(points[0]), width=width, height=height, follow=shot.protagonist)
    xs, ys = zip(*points, strict=True)
    lift = STYLE.group_lift_tiles if group else 0
    walker = placements.get(shot.protagonist or "")
    # Both ends of a phone call are held in one picture.
    return Camera(
        centre=_rounded(((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2 + lift)),
        span=_rounded((max(xs) - min(xs), max(ys) - min(ys))),
        width=max(width, max(xs) - min(xs) + across),
        height=max(height, max(ys) - min(ys) + down),
        is_group=bool(group),
        follow=shot.protagonist if walker and walker.crosses_town else None,
        follow_until=_arrives(directed, walker, timing) if walker and walker.crosses_town else None,
    )


def _card(directed: DirectedTick, shot: Shot) -> Card | None:
    now = directed.world.now
    if shot.scene != directed.world.tick or (shot.events == [] and directed.world.tick):
        return None
    place = directed.town.map.places.get(shot.place or "")
    sign = premises.sign if (premises := directed.world.places.get(shot.place or "")) else ""
    title = sign or place.name if place else "On the street" if shot.subjects else directed.town.config.name
    return Card(title=title, subtitle=f"{now.weekday}, {now.time}")


def _rounded(point: Point) -> Point:
    return round(point[0], 2), round(point[1], 2)


def _corners(path: list[Point]) -> list[Point]:
    """Simplifies a path by dropping the points in the middle of its straight stretches."""
    bends = [
        here
        for before, here, after in zip(path, path[1:], path[2:], strict=False)
        if not any(before[axis] == here[axis] == after[axis] for axis in (0, 1))
    ]
    return [path[0], *bends, path[-1]] if len(path) > 1 else path
