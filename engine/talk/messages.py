"""Conversations and the messages in them."""

from pydantic import Field

from engine.state.events import Between, Event
from engine.state.tick import Tick
from engine.state.world import Channel, Conversation, Decider, Message, WorldState

_WHERE = {"place": "", "call": "On the phone, ", "chat": "In {channel_name}, ", "meeting": "At the meeting, "}


class Approached(Between):
    """A conversation opens. Its id is this event's."""

    sentence = "{actor:who} turned to {to:whom}"
    diary = False

    channel: str
    opened_on: Channel = Field(exclude=True)
    listeners: list[str]

    def template(self) -> str:
        ways = {"call": "{actor:who} rang {to:whom}", "chat": "{actor:who} opened {opened_on.name}"}
        return ways.get(self.opened_on.kind, self.sentence)

    def keys(self) -> list[str]:
        return [f"conversation:{self.id}"]

    def apply(self, world: WorldState) -> None:
        world.conversations[self.id] = Conversation(
            id=self.id, channel=self.opened_on, members=[self.actor, self.to], listeners=list(self.listeners)
        )
        for one, other in ((self.actor, self.to), (self.to, self.actor)):
            world.residents[one].own_tie(other).last_talked = self.tick


class Said(Between):
    """A message: a speech act and its words. The actor is its author."""

    act: str
    words: str
    detail: str = ""
    by: Decider
    conversation: int
    channel: str
    parent: int | None
    task: int
    verb: str = Field(exclude=True)
    memorable: int = Field(exclude=True)

    def template(self) -> str:
        kind, _, name = self.channel.partition(":")
        where = _WHERE[kind].format(channel_name=name.replace("{", "{{").replace("}", "}}"))
        return f"{where}{{actor:who}} {self.verb}: “{{words}}”"

    def importance(self) -> int:
        return self.memorable

    def keys(self) -> list[str]:
        return [f"conversation:{self.conversation}", f"channel:{self.channel}"]

    def apply(self, world: WorldState) -> None:
        world.residents[self.actor].last_spoke = self.tick
        world.talk_credit = round(world.talk_credit - 1, 2)


def open_conversation(
    tick: Tick, opener: str, partner: str, channel: Channel, cause: Event | int | None = None
) -> Conversation:
    """Opens one in this `tick`, between `opener` and `partner` on a `channel`, with an event as its `cause`.

    Who can hear is settled once, so that nobody catches an answer without its question.
    """
    if channel.kind == "chat":
        around = tick.town.chats[channel.name]
    elif channel.kind == "place":
        odds = tick.town.config.talk.overhear_chance
        around = [
            who for who in tick.near(channel.name, opener) if tick.chance(who, "overhear", opener).random() < odds
        ]
    else:
        around = []
    listeners = [resident for resident in around if resident not in (opener, partner)]
    opened = Approached(actor=opener, to=partner, channel=str(channel), opened_on=channel, listeners=listeners)
    return tick.world.conversations[tick.record(opened, cause).id]


def in_earshot(tick: Tick, conversation: Conversation, resident: str) -> bool:
    state, channel = tick.world.residents.get(resident), conversation.channel
    if state is None:
        return False
    if channel.kind == "meeting":
        return resident in conversation.members
    if channel.kind == "chat":
        return resident in tick.town.chats.get(channel.name, ())
    return not state.asleep and (channel.kind == "call" or (state.place == channel.name and not state.journey))


def post(tick: Tick, said: Said, *causes: int | None) -> Said:
    conversation = tick.world.conversations[said.conversation]
    if said.actor not in conversation.members:
        conversation.members.append(said.actor)
    hearers = [who for who in (*conversation.members, *conversation.listeners) if in_earshot(tick, conversation, who)]
    tick.record(said, said.parent or conversation.id, *causes, witnesses=hearers)
    conversation.messages.append(
        Message(id=said.id, author=said.actor, act=said.act, words=said.words, heard_by=said.witnesses)
    )
    return said
