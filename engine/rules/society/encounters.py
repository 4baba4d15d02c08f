"""Who falls into conversation, and the waves in which it is spoken. The budget counts lines, never seconds."""

from collections.abc import Callable, Iterator

from engine.rules.society import news
from engine.rules.society.speech import business, has_time_to_idle
from engine.rules.society.ties import shift
from engine.rules.view import FREE_TO_SPEAK, Summons, View
from engine.state.events import Between, Event
from engine.state.tick import Tick
from engine.state.world import Channel, Matter, Task, WorldState
from engine.talk import tasks
from engine.talk.floor import POLICIES, next_speakers
from engine.talk.messages import open_conversation

WAKING_HOURS = 16
USUAL_LINES = 3
"""What a conversation that is under way is expected still to cost."""
SAVED_LINES_EACH = 1.5
"""Lines that a resident's share can build up to during a quiet spell, or be overdrawn by."""
WORTH_SAYING, WORTH_SAYING_IN_A_LULL = 0.72, 0.5
CHAT_CHANCE = 0.025
IDLE_CHATS_OF_A_MODEL = 0.3
"""The share of its chances to post in a group chat that a model's resident takes when there is no news."""
ACQUAINTED = 0.3
"""Small talk alone makes nobody warmer than this."""
ALWAYS_ROOM_FOR = 12
"""The conversations that any town may have going at once."""
RESIDENTS_TO_AN_OPENING_SCENE = 10


class PassedAWord(Between):
    """Small talk, which costs no call and has no words."""

    sentence = "{actor:who} passed a few words with {to:whom} about {subject}"
    diary = False

    subject: str

    def apply(self, world: WorldState) -> None:
        for one, other in ((self.actor, self.to), (self.to, self.actor)):
            world.residents[one].own_tie(other).last_talked = self.tick
            world.residents[one].change(mood=1)


def earn_lines(tick: Tick) -> None:
    world = tick.world
    awake = sum(not state.asleep for state in world.residents.values())
    earned = awake * tick.town.config.talk.lines_a_day / world.clock.ticks(WAKING_HOURS * 60)
    world.talk_credit = round(min(world.talk_credit + earned, most_saved(tick)), 2)


def charge_a_call(tick: Tick) -> None:
    """Free mode's further calls come out of the day's lines, so that a day costs no more than its budget."""
    tick.world.talk_credit = round(tick.world.talk_credit - 1, 2)


def most_saved(tick: Tick) -> float:
    return SAVED_LINES_EACH * len(tick.world.residents) if tick.town.config.talk.lines_a_day else 0


def lines_left(tick: Tick) -> float:
    return tick.world.talk_credit - USUAL_LINES * len(tick.world.conversations)


def talking(tick: Tick) -> set[str]:
    """Those who are taken up by a talk. At an occasion, so is everybody who listens."""
    talks = tick.world.conversations.values()
    return {who for talk in talks for who in (*talk.members, *(talk.listeners if talk.occasion else ()))}


def rested(view: View, other: str) -> bool:
    return view.hours_since(view.me.tie(other).last_talked) * 60 >= view.config.talk.pair_rest_minutes


def start(
    tick: Tick,
    opener: str,
    partner: str,
    channel: Channel,
    reason: str,
    cause: Event | int | None = None,
    purpose: Matter = FREE_TO_SPEAK,
    *,
    private: bool = False,
) -> None:
    conversation = open_conversation(tick, opener, partner, channel, cause, private=private)
    tasks.queue(tick, conversation, opener, partner, purpose, reason)


def strike_up(tick: Tick) -> None:
    """Those who run into each other talk if one has something to say and the lines last. Else they pass a word."""
    if all(state.asleep for state in tick.world.residents.values()):
        return
    busy = talking(tick)
    bar = WORTH_SAYING_IN_A_LULL if tick.world.talk_credit >= most_saved(tick) * 0.8 else WORTH_SAYING
    for opener, partner, channel in _in_chats(tick):
        if _room_for_more(tick) and not busy & {opener, partner}:
            start(tick, opener, partner, channel, "had most to say")
            busy |= {opener, partner}
    for view, other in _face_to_face(tick, busy):
        busy |= {view.id, other}
        matter = business(view, other) if _room_for_more(tick) else None
        if matter and matter.appeal >= bar:
            start(tick, view.id, other, Channel(kind="place", name=view.me.place), "had most to say")
        elif not (_has_more_to_say(view, other) or _has_more_to_say(View(tick, other), view.id)):
            _pass_a_word(view, other)


def _has_more_to_say(view: View, other: str) -> bool:
    return bool(view.me.tie(other).grudge) or any(it.other == other and not it.result for it in view.me.intentions)


def _pass_a_word(view: View, other: str) -> None:
    subject = view.chance("subject").choice(view.config.talk.subjects)
    word = view.tick.record(PassedAWord(actor=view.id, to=other, subject=subject))
    for one, toward in ((view.id, other), (other, view.id)):
        if view.world.residents[one].tie(toward).warmth < ACQUAINTED:
            shift(view.tick, one, toward, "a friendly word", word, warmth=0.02)


def _room_for_more(tick: Tick) -> bool:
    return lines_left(tick) > 0 and floor_is_free(tick)


def floor_is_free(tick: Tick) -> bool:
    """Whether another conversation may start. In a large town, more would wait until their moment had passed."""
    world = tick.world
    if world.tick == 1 and world.ambitions:
        # Nothing is on screen until this tick has been thought out.
        return len(world.conversations) * RESIDENTS_TO_AN_OPENING_SCENE < len(world.residents)
    return len(world.conversations) < max(ALWAYS_ROOM_FOR, tick.town.config.talk.messages_a_tick)


def reply_waves(
    tick: Tick,
    servable: Callable[[Tick, Task], bool] = tasks.can_be_served,
    at_a_lull: Callable[[Tick], None] = lambda tick: None,
) -> Iterator[list[Summons]]:
    """The waves in which this `tick`'s queued lines are spoken. One is dropped unless `servable(tick, task)` holds.

    `at_a_lull` runs before each wave, and may give somebody the floor in a talk that would otherwise end.
    """
    talk = tick.town.config.talk
    room = talk.messages_a_tick
    while True:
        at_a_lull(tick)
        tasks.sweep(tick, servable)
        wave = next_speakers(tick.world, POLICIES[talk.floor], room)
        if not wave:
            return
        room -= len(wave)
        yield [_summons(tick, task, POLICIES[talk.floor].reason) for task in wave]


def _summons(tick: Tick, task: Task, policy: str) -> Summons:
    name = tick.world.name(task.to)
    trigger = f"{name} has just spoken." if task.message else f"You have a moment with {name}."
    if task.matter.move and not task.message:
        trigger = f"You have come to {task.matter.subject}."
    trigger = task.matter.subject if task.matter.cue else trigger
    floor = f"{tick.world.name(task.resident)} {task.reason}, and {policy} ({tick.town.config.talk.floor})"
    return Summons(task.resident, "speak", trigger, task.message or task.conversation, task, floor)


def _face_to_face(tick: Tick, busy: set[str]) -> Iterator[tuple[View, str]]:
    luck, residents = tick.chance("encounters"), tick.world.residents
    about = [who for who in tick.everyone() if not (residents[who].asleep or residents[who].journey)]
    luck.shuffle(about)
    for resident in about:
        activity = residents[resident].activity
        odds = 0.12 + 0.25 * tick.town.souls[resident].trait("sociable")
        if luck.random() < (odds / 2 if activity and activity.doing == "working" else odds) and resident not in busy:
            view = View(tick, resident)
            if free := [who for who in view.company if who not in busy and rested(view, who) and _on_terms(view, who)]:
                yield view, luck.choices(free, [_draw_of(view, who) for who in free])[0]


def _draw_of(view: View, other: str) -> float:
    """How much a resident wants a word with this one, among those who are there."""
    tie, is_meant = view.me.tie(other), any(it.other == other and not it.result for it in view.me.intentions)
    is_wanted = any(aim.cast.get("other") == other for aim in view.world.ambitions_of(view.id))
    return 1 + 3 * is_meant + 2 * is_wanted + 2 * abs(tie.warmth) + bool(tie.grudge and not tie.grudge.aired)


def _on_terms(view: View, other: str) -> bool:
    """Two people do not fall into talk by chance if either keeps away from the other."""
    return other not in view.avoided and view.id not in View(view.tick, other).avoided


def _in_chats(tick: Tick) -> Iterator[tuple[str, str, Channel]]:
    residents = tick.world.residents
    for name, members in tick.town.chats.items():
        luck = tick.chance("chat", name)
        if luck.random() < CHAT_CHANCE:
            awake = [who for who in members if who in residents and not residents[who].asleep]
            if len(awake) > 1:
                opener, partner = luck.sample(awake, 2)
                view = View(tick, opener)
                has_cause = has_time_to_idle(view) or news.on_the_mind(view) or luck.random() < IDLE_CHATS_OF_A_MODEL
                if has_cause and _on_terms(view, partner):
                    yield opener, partner, Channel(kind="chat", name=name)
