"""Conversations and the messages in them."""

import re
from zlib import crc32

from pydantic import Field

from engine.state.circumstances import Cast
from engine.state.events import Between, Event
from engine.state.tick import Tick
from engine.state.wording import Wording
from engine.state.world import Channel, Conversation, Decider, Message, WorldState

_WHERE = {"place": "", "call": "On the phone, ", "chat": "In {channel_name}, ", "meeting": "At the meeting, "}
LINES_REMEMBERED = 80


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
    subtitle: str = ""
    """The words in English, if they are in another language."""
    detail: str = ""
    by: Decider
    conversation: int
    channel: str
    parent: int | None
    task: int
    move: str = ""
    """The move that it makes, or "move.answer"."""
    is_aloud: bool = False
    """It was meant for everybody at the place."""
    verb: str = Field(exclude=True)
    told: str = Field(default="", exclude=True)
    """A whole template to use in place of the `verb`. It is filled from `roles`."""
    roles: Cast = Field(default={}, exclude=True)
    memorable: int = Field(exclude=True)

    def template(self) -> str:
        gist = self.gist_template()
        return f"{gist}{'.' if gist.endswith('’') else ':'} “{{words}}”" + " (“{subtitle}”)" * bool(self.subtitle)

    def gist_template(self) -> str:
        """The template for what the line did, without its words."""
        kind, _, name = self.channel.partition(":")
        where = _WHERE[kind].format(channel_name=name.replace("{", "{{").replace("}", "}}"))
        where = "Before everybody, " if self.is_aloud else where
        return f"{where}{self.told or '{actor:who} ' + self.verb}"

    def importance(self) -> int:
        return self.memorable

    def keys(self) -> list[str]:
        return [f"conversation:{self.conversation}", f"channel:{self.channel}"]

    def apply(self, world: WorldState) -> None:
        me = world.residents[self.actor]
        me.last_spoke = self.tick
        me.said_lately = [*me.said_lately[1 - LINES_REMEMBERED :], mark_of(self.words, world.name(self.to))]
        world.talk_credit = round(world.talk_credit - 1, 2)


class SceneEnded(Between):
    """What a conversation was about, and what came of it."""

    sentence = "{summary}"
    diary = False

    conversation: int
    subject: str
    outcome: str
    move: str
    lines: int
    gravity: int
    """How much the scene mattered, from 0 to 10."""
    summary: str = Field(exclude=True)
    voices: dict[str, str] = Field(exclude=True)

    def own_words(self, resident: str) -> str | None:
        return self.voices.get(resident)

    def importance(self) -> int:
        return self.gravity

    def keys(self) -> list[str]:
        return [f"conversation:{self.conversation}"]


def gist_in(text: str, words: str) -> str:
    """What a line did, from its sentence and the `words` that the sentence ends by quoting."""
    return text.partition(f" “{words}")[0].removesuffix(":").removesuffix(".")


def without_the_channel(gist: str, channel: str) -> str:
    """A gist without its "On the phone," or the like."""
    kind, _, name = channel.partition(":")
    return gist.removeprefix(_WHERE[kind].format(channel_name=name))


def mark_of(words: str, listener: str) -> int:
    """A checksum that is the same for two lines that differ only in their listener and their sums."""
    return crc32(re.sub(r"\d+", "", words.replace(listener, "")).encode(errors="replace")) % 100_000


def open_conversation(
    tick: Tick,
    opener: str,
    partner: str,
    channel: Channel,
    cause: Event | int | None = None,
    *,
    private: bool = False,
) -> Conversation:
    """Opens a conversation in this `tick`, between `opener` and `partner` on a `channel`, with an event as its `cause`.

    Who can hear is settled once, so that nobody catches an answer without its question. Nobody overhears a
    `private` one.
    """
    if channel.kind == "chat":
        around = tick.town.chats[channel.name]
    elif channel.kind == "place" and not private:
        odds = tick.town.config.talk.overhear_chance
        around = [
            who
            for who in tick.near(channel.name, opener)
            if _is_in_company_with(tick, who, opener, partner) or tick.chance(who, "overhear", opener).random() < odds
        ]
    else:
        around = []
    listeners = [resident for resident in around if resident not in (opener, partner)]
    opened = Approached(actor=opener, to=partner, channel=str(channel), opened_on=channel, listeners=listeners)
    return tick.world.conversations[tick.record(opened, cause).id]


def _is_in_company_with(tick: Tick, resident: str, *people: str) -> bool:
    """Somebody who is at leisure with their family or their friends hears what they say."""
    activity, kin = tick.world.residents[resident].activity, tick.town.family.get(resident, {})
    is_at_leisure = activity is not None and activity.doing in ("eating", "relaxing", "meeting")
    is_close = any(who in kin or tick.world.bond(resident, who) not in (None, "feud") for who in people)
    return is_at_leisure and is_close and tick.town.config.talk.overhear_chance > 0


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
    newly = (said.actor,) if conversation.channel.kind != "place" else said.parties()
    conversation.members += [who for who in newly if who not in conversation.members]
    hearers = [who for who in (*conversation.members, *conversation.listeners) if in_earshot(tick, conversation, who)]
    tick.record(said, said.parent or conversation.id, *causes, witnesses=hearers)
    conversation.messages.append(
        Message(
            id=said.id,
            author=said.actor,
            act=said.act,
            words=said.words,
            subtitle=said.subtitle,
            heard_by=said.witnesses,
            gist=_gist(tick, said),
            own_gists={who: _gist(tick, said, who) for who in said.parties()},
            matter=str(said.roles.get("fact" if "[fact]" in said.told else "terms", "")),
            weight=said.importance(),
            move=said.move,
        )
    )
    return said


def _gist(tick: Tick, said: Said, voice: str | None = None) -> str:
    words = Wording(tick.world, tick.town, voice).fill(said.gist_template(), vars(said))
    if said.act in ("tell", "lie") and said.detail and not said.move:
        words += f" that {said.detail}"
    return words[:1].upper() + words[1:]


def _summed_up(told: list[Message], channel: Channel, voice: str = "") -> str:
    """A move and its answer, in anybody's `voice`. An answer that names the matter again says it all by itself."""
    told = told[-1:] if told[0].matter and told[0].matter in told[-1].gist else told
    first, *rest = (one.own_gists.get(voice, one.gist) for one in told)
    return " ".join(f"{gist}." for gist in (first, *(without_the_channel(gist, str(channel)) for gist in rest)))


def close(tick: Tick, conversation: Conversation) -> None:
    """Ends a conversation. If anything of weight was said, that is its subject, and the answer is the outcome."""
    del tick.world.conversations[conversation.id]
    messages = conversation.messages
    weightiest = max(messages, key=lambda message: message.weight, default=None)
    if weightiest is None or weightiest.weight < 2:
        return
    move = weightiest.move.partition(".")[0]
    told = [one for one in messages if one.move.partition(".")[0] == move][:2] if move else [weightiest]
    heard = [who for who in told[0].heard_by if who in told[-1].heard_by and who in tick.world.residents]
    others = [who for who in (*told[0].own_gists, *conversation.members) if who != told[0].author and who in heard]
    if told[0].author in heard and others:
        ended = SceneEnded(
            actor=told[0].author,
            to=others[0],
            conversation=conversation.id,
            subject=f"{told[0].gist}.",
            outcome=f"{told[1].gist}." if told[1:] else "",
            move=told[-1].move,
            lines=len(messages),
            gravity=weightiest.weight,
            summary=_summed_up(told, conversation.channel),
            voices={who: _summed_up(told, conversation.channel, who) for who in told[0].own_gists},
        )
        tick.record(ended, told[-1].id, witnesses=heard)
