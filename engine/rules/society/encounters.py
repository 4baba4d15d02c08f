"""Who falls into conversation, and the waves in which it is spoken. The budget counts lines, never seconds."""

from collections.abc import Callable, Iterator

from engine.rules.society.speech import business
from engine.rules.view import FREE_TO_SPEAK, Summons, View
from engine.state.events import Event
from engine.state.tick import Tick
from engine.state.world import Channel, Task
from engine.talk import tasks
from engine.talk.floor import POLICIES, next_speakers
from engine.talk.messages import open_conversation

WAKING_HOURS = 16
USUAL_LINES = 3
"""What a conversation that is under way is expected still to cost."""
SAVED_LINES_EACH = 1.5
"""Lines that a resident's share can build up to during a quiet spell, or be overdrawn by."""
WORTH_SAYING = 0.6
CHAT_CHANCE = 0.1
ALWAYS_ROOM_FOR = 12
"""Conversations at once."""


def earn_lines(tick: Tick) -> None:
    world = tick.world
    awake = sum(not state.asleep for state in world.residents.values())
    earned = awake * tick.town.config.talk.lines_a_day / world.clock.ticks(WAKING_HOURS * 60)
    world.talk_credit = round(min(world.talk_credit + earned, most_saved(tick)), 2)


def most_saved(tick: Tick) -> float:
    return SAVED_LINES_EACH * len(tick.world.residents) if tick.town.config.talk.lines_a_day else 0


def lines_left(tick: Tick) -> float:
    return tick.world.talk_credit - USUAL_LINES * len(tick.world.conversations)


def talking(tick: Tick) -> set[str]:
    return {member for conversation in tick.world.conversations.values() for member in conversation.members}


def rested(view: View, other: str) -> bool:
    return view.hours_since(view.me.tie(other).last_talked) * 60 >= view.config.talk.pair_rest_minutes


def pull(view: View, other: str) -> float:
    """How much a resident wants a word with someone who is there."""
    loneliness = min(0.7, view.hours_since(view.me.last_spoke) / 14)
    company = 0.1 + 0.3 * view.soul.trait("sociable") + 0.15 * view.me.tie(other).warmth + loneliness
    novelty = min(0.2, view.hours_since(view.me.tie(other).last_talked) / 240)
    matter = business(view, other)
    return max(company + novelty - (0.3 if view.me.tie(other).grudge else 0), matter.appeal + 0.3 if matter else 0)


def start(
    tick: Tick, opener: str, partner: str, channel: Channel, reason: str, cause: Event | int | None = None
) -> None:
    conversation = open_conversation(tick, opener, partner, channel, cause)
    tasks.queue(tick, conversation, opener, partner, FREE_TO_SPEAK, reason)


def strike_up(tick: Tick) -> None:
    """Gives the floor to those who most want it, for as long as the lines last."""
    if not _room_for_more(tick):
        return
    busy = talking(tick)
    bar = 0 if tick.world.talk_credit >= most_saved(tick) else WORTH_SAYING
    urges = [*_in_chats(tick), *_face_to_face(tick, busy)]
    for urge, opener, partner, channel in sorted(urges, key=lambda urge: -urge[0]):
        if urge > bar and _room_for_more(tick) and not busy & {opener, partner}:
            start(tick, opener, partner, channel, "had most to say")
            busy |= {opener, partner}


def _room_for_more(tick: Tick) -> bool:
    return lines_left(tick) > 0 and floor_is_free(tick)


def floor_is_free(tick: Tick) -> bool:
    """In a large town, more conversations than this would only wait until their moment had passed."""
    return len(tick.world.conversations) < max(ALWAYS_ROOM_FOR, tick.town.config.talk.messages_a_tick)


def reply_waves(tick: Tick, servable: Callable[[Tick, Task], bool] = tasks.can_be_served) -> Iterator[list[Summons]]:
    """The waves in which this `tick`'s queued lines are spoken. One is dropped unless `servable(tick, task)` holds."""
    talk = tick.town.config.talk
    room = talk.messages_a_tick
    while True:
        tasks.sweep(tick, servable)
        wave = next_speakers(tick.world, POLICIES[talk.floor], room)
        if not wave:
            return
        room -= len(wave)
        yield [_summons(tick, task, POLICIES[talk.floor].reason) for task in wave]


def _summons(tick: Tick, task: Task, policy: str) -> Summons:
    name = tick.world.name(task.to)
    trigger = f"{name} has just spoken." if task.message else f"You have a moment with {name}."
    floor = f"{tick.world.name(task.resident)} {task.reason}, and {policy} ({tick.town.config.talk.floor})"
    return Summons(task.resident, "speak", trigger, task.message or task.conversation, task, floor)


def _face_to_face(tick: Tick, busy: set[str]) -> Iterator[tuple[float, str, str, Channel]]:
    for resident in tick.everyone():
        if resident in busy or tick.world.residents[resident].asleep:
            continue
        view = View(tick, resident)
        luck = view.chance("urge")
        at_work = 0.25 if view.me.activity and view.me.activity.doing == "working" else 0
        for other in view.company:
            if other not in busy and rested(view, other):
                urge = pull(view, other) - at_work + luck.uniform(-0.15, 0.15)
                yield urge, resident, other, Channel(kind="place", name=view.me.place)


def _in_chats(tick: Tick) -> Iterator[tuple[float, str, str, Channel]]:
    for name, members in tick.town.chats.items():
        luck = tick.chance("chat", name)
        awake = [who for who in members if not tick.world.residents[who].asleep]
        if len(awake) > 1 and luck.random() < CHAT_CHANCE:
            opener, partner = luck.sample(awake, 2)
            yield luck.uniform(WORTH_SAYING, 2 * WORTH_SAYING), opener, partner, Channel(kind="chat", name=name)
