"""A scene has a cast: whoever is there may step in, be turned to, or walk out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.rules import standing
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.lives.spoken_moves import MakeMove
from engine.rules.society import encounters
from engine.rules.society.smalltalk import AT_TABLE
from engine.rules.society.speech import WORTH_GOING_ON_FOR, business, has_time_to_idle, is_idle, speech
from engine.rules.tool import Option
from engine.rules.view import Turn, View
from engine.state.tick import Tick
from engine.state.world import Channel, Conversation, Matter, Message, Task
from engine.talk import tasks
from engine.talk.messages import in_earshot, open_conversation

MOST_SPEAKERS, MOST_STEPPING_IN, MOST_CONSIDERED = 8, 3, 4
WORTH_STEPPING_IN, LINES_TO_STEP_IN = 0.6, 3
ROW, GOOD_NEWS, TALKED_OF = "row", "good news", "talked of"
"""The cues for somebody who has heard a quarrel, a happy turn, or talk about themselves."""
A_ROW, A_HAPPY_TURN = 3, 6
"""The drama from which an angry or a happy line draws others in."""
JOINS_IN_CHANCE = 0.55
SUPPER_HOURS, SUPPER_CHANCE, FEWEST_AT_SUPPER = range(19, 22), 0.6, 3


def give_the_floor(tick: Tick, talk: Conversation, who: str, to: str, matter: Matter, least: float) -> bool:
    """Queues a line for somebody who was not spoken to, if what they could say has the `least` appeal."""
    if to in View(tick, who).avoided and least:
        return False
    task = Task(id=0, resident=who, to=to, conversation=talk.id, message=None, matter=matter, queued=0, reason="")
    view = View(tick, who, task)
    offered = speech.options(view) if matter.cue == AT_TABLE else _on_cue(view)
    options = (it for it in offered if has_time_to_idle(view) or not is_idle(view, it))
    if not any(it.appeal >= least for it in options if it.action.name != "leave"):
        return False
    talk.cued.append(who)
    tasks.queue(tick, talk, who, to, matter, "was given the floor" if talk.occasion else "stepped in")
    return True


def _on_cue(view: View) -> Iterator[Option]:
    moves = repertoire_of(view.town).moves
    return (it for it in MakeMove.offers(view) if moves[it.action.family].table.cue)


def let_others_step_in(tick: Tick) -> None:
    """Where a talk is about to end, gives the floor to somebody who heard it and whom it concerns."""
    world, most = tick.world, tick.town.config.talk.max_depth
    under_way = {task.conversation for task in world.tasks.values()}
    for talk in list(world.conversations.values()):
        is_over = talk.id not in under_way and talk.channel.kind == "place" and talk.messages and not talk.occasion
        has_room = talk.depth + LINES_TO_STEP_IN <= most and len(talk.cued) < MOST_STEPPING_IN
        if is_over and has_room and talk.listeners and tick.town.config.talk.chime_in_chance:
            any(give_the_floor(tick, talk, *opening, WORTH_STEPPING_IN) for opening in _openings(tick, talk))


def _openings(tick: Tick, talk: Conversation) -> Iterator[tuple[str, str, Matter]]:
    """Who might step in, to whom, and on what: the most pressing first."""
    elsewhere = {who for other in tick.world.conversations.values() if other is not talk for who in other.members}
    there = [who for who in dict.fromkeys([*talk.members, *talk.listeners]) if in_earshot(tick, talk, who)]
    there = [who for who in there if who not in elsewhere and who not in tick.world.leaving]
    spoken = {line.author for line in talk.messages}
    silent = [who for who in there if who not in spoken and who not in talk.cued and who not in talk.members]
    if len(talk.members) >= MOST_SPEAKERS or not silent:
        return
    for cue, line in _what_was_heard(tick, talk):
        if len(pair := [who for who in line.own_gists if who in there]) < len(line.own_gists):
            continue
        heard = [who for who in silent if who in line.heard_by and (cue != TALKED_OF or who == line.about)]
        for who in _most_concerned(tick, heard, pair):
            # Only one of the two did the gossiping.
            for to, third in (it for it in (pair, pair[::-1]) if cue != TALKED_OF or it[0] == line.author):
                subject = f"{line.own_gists.get(who, line.gist)}, and you heard it."
                yield who, to, Matter(kind="cue", cue=cue, subject=subject, cast={"third": third})
    last, luck = talk.messages[-1], tick.chance("joining in", talk.id, talk.depth)
    staying = [who for who in last.own_gists if who in there and not (last.act == "leave" and who == last.author)]
    if staying and (talk.at_table or encounters.lines_left(tick) > -encounters.USUAL_LINES):
        for who in _most_concerned(tick, silent, staying)[:1]:
            if talk.at_table or luck.random() < JOINS_IN_CHANCE * 2 * View(tick, who).trait("sociable"):
                yield who, staying[0], Matter(kind="cue", cue=AT_TABLE, subject="You have been listening, and join in.")


def _what_was_heard(tick: Tick, talk: Conversation) -> Iterator[tuple[str, Message]]:
    """The latest line of each sort that would draw somebody else in."""
    known, found = repertoire_of(tick.town).moves, dict[str, Message]()
    for line in talk.messages:
        name, _, answer = line.move.partition(".")
        part = move.answers.get(answer, move.step) if (move := known.get(name)) else None
        if line.about:
            found[TALKED_OF] = line
        if part and part.table.face == "angry" and part.table.drama >= A_ROW:
            found[ROW] = line
        elif part and part.table.face == "happy" and part.table.drama >= A_HAPPY_TURN:
            found[GOOD_NEWS] = line
    return ((cue, found[cue]) for cue in (TALKED_OF, ROW, GOOD_NEWS) if cue in found)


def _most_concerned(tick: Tick, people: Sequence[str], speakers: Sequence[str]) -> list[str]:
    def concern(who: str) -> float:
        ties = [tick.world.residents[who].tie(speaker) for speaker in speakers]
        return max(abs(tie.warmth) + 0.3 * bool(tie.grudge) for tie in ties)

    return sorted(people, key=lambda who: (-concern(who), who))[:MOST_CONSIDERED]


def others_to_turn_to(view: View) -> list[str]:
    """Those at the place, besides the one who is being spoken to, whom a speaker is free to address."""
    talk = view.conversation
    if talk is None or talk.channel.kind != "place" or view.matter.binding:
        return []
    elsewhere = {who for other in view.world.conversations.values() if other is not talk for who in other.members}
    there = dict.fromkeys([*talk.members, *talk.listeners, *view.company])
    free = [who for who in there if who not in (view.id, view.other, *elsewhere) and in_earshot(view.tick, talk, who)]
    return [who for who in free if who in talk.members or len(talk.members) < MOST_SPEAKERS]


def turn_to(turn: Turn, other: str) -> str | None:
    """Makes the line of this turn one to the `other`, if any is given. Returns why it cannot be, and drops it."""
    assert turn.task
    if not other or other == turn.other or turn.task.id not in turn.world.tasks:
        return None
    if other not in others_to_turn_to(turn):
        tasks.cancel(turn.tick, turn.task)
        return f"{turn.world.name(other)} was not free to be spoken to"
    turn.turn_to(other)
    return None


def lines_to_others(view: View) -> Iterator[Option]:
    """For a menu: the most pressing thing to say to somebody else who has joined the talk."""
    talk = view.conversation
    if talk is None or not talk.members[2:] or view.depth + LINES_TO_STEP_IN > view.config.talk.max_depth:
        return
    made = {line.move for line in talk.messages}
    for other in [who for who in others_to_turn_to(view) if who in talk.members][:2]:
        option = business(view, other)
        if option and isinstance(line := option.action, MakeMove) and line.move not in made:
            is_in_order = not (repertoire_of(view.town).moves[line.move].is_romantic and view.protected)
            if option.appeal >= WORTH_GOING_ON_FOR and is_in_order:
                yield replace(option, to=other, slots={**option.slots, "other": view.world.name(other)})


def sit_down_to_supper(tick: Tick) -> None:
    """On some evenings a household that is at home together talks as one."""
    world = tick.world
    if world.now.minute // 60 not in SUPPER_HOURS or encounters.lines_left(tick) <= -encounters.most_saved(tick):
        return
    busy = encounters.talking(tick)
    for who in (who for who, me in world.residents.items() if me.household and "supper" not in me.on_hold):
        me = world.residents[who]
        family = [
            it for it in tick.present(me.home) if world.residents[it].household == me.household and it not in busy
        ]
        if len(family) < FEWEST_AT_SUPPER or who not in family or not encounters.floor_is_free(tick):
            continue
        for member in standing.household(world, who):
            world.residents[member].on_hold["supper"] = world.tick + world.clock.ticks_a_day // 2
        if (luck := tick.chance(me.household, "supper")).random() < SUPPER_CHANCE:
            opener, partner = luck.sample(family, 2)
            talk = open_conversation(tick, opener, partner, Channel(kind="place", name=me.home))
            talk.at_table, talk.listeners = True, [it for it in family if it not in talk.members]
            at_supper = Matter(kind="cue", cue=AT_TABLE, subject="You are at supper with your household.")
            give_the_floor(tick, talk, opener, partner, at_supper, WORTH_STEPPING_IN / 2)
