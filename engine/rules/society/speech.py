"""A line is a speech act from the menu plus its words, so what is said and what is done cannot drift apart."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

from engine.rules.action import perform
from engine.rules.effect import Effect
from engine.rules.outcome import APPLIED, Outcome
from engine.rules.society.declared import Declared
from engine.rules.tool import Option, Tool, Toolbox, note_crossing
from engine.rules.view import FREE_TO_SPEAK, Turn, View
from engine.state.world import Matter
from engine.talk import tasks
from engine.talk.messages import Said, post

speech = Toolbox()
# Three ways for a matter to end. After each there is room for a parting word, or for something else.
SETTLED, HELPED, REBUFFED = Matter(kind="settled"), Matter(kind="helped"), Matter(kind="rebuffed")
AWAITING = ("move", "why")
"""The matters in which a move awaits its answer."""
HAVE_A_WORD = "have_a_word"
"""The move that stands in a plan for a talk whose purpose is only in its reason."""
WORTH_GOING_ON_FOR = 0.7
"""A talk whose matter is over goes on only if something has this much appeal."""


class Speech(Tool, frozen=True):
    """A speech act: a `Tool` that is spoken. Set `act` and `verb`, and write `offers(view)` and `follow(turn, said)`.

    Under `@speech`, it joins the menus of every town that uses the shared talk.
    """

    act: ClassVar[str]
    """Its name in the log, such as "tell" or "apologise". Several may share one."""
    verb: ClassVar[str]
    """What the speaker did, as a template like an event's."""
    answers: ClassVar[tuple[str, ...]] = ()
    """The matters that it replies to."""
    opens: ClassVar[bool] = False
    """It may also be said whenever no answer is owed."""
    pressing: ClassVar[bool] = True
    """If it `opens`, it is also reason enough to stop someone for a word."""
    in_chats: ClassVar[bool] = True
    lines_needed: ClassVar[int] = 1
    """How many lines must be left in the talk to see it through, this one included."""
    weight: ClassVar[int] = 1
    is_only_talk: ClassVar[bool] = False
    """A model in free mode does the same by just talking, so it is not on that menu."""

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        """Like `options`, once the turn of the conversation is known to allow this act."""
        raise NotImplementedError

    @classmethod
    def possible(cls, view: View) -> Iterator[Option]:
        """Every way to say it that is possible, however unlikely, for free mode. A label may hold <blanks>."""
        return iter(()) if cls.is_only_talk else cls.options(view)

    def filled(self, declared: Declared) -> Self:
        """The same line, with its blanks filled from what a free reply `declared`."""
        return self

    def spends(self, turn: Turn) -> float:
        """The coins that the speaker parts with by saying it."""
        return 0

    def is_idle(self, view: View) -> bool:
        """Whether nothing hangs on it, so that it is not worth a model's time."""
        return False

    def detail(self, view: View) -> str:
        """Fills `{detail}` in the verb."""
        return ""

    def particulars(self, view: View) -> dict[str, Any]:
        """The fields of its `Said` event that say what it is."""
        return {"act": self.act, "verb": self.verb, "memorable": self.weight, "detail": self.detail(view)}

    def follow(self, turn: Turn, said: Said) -> Matter | None:
        """Applies what the line does. Returns what it puts to the listener, or None to end the talk."""
        raise NotImplementedError

    @classmethod
    def best_offer(cls, view: View) -> Option | None:
        return max(cls.offers(view), key=lambda option: option.appeal, default=None)

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        if view.matter.kind in cls.answers or (
            cls.opens
            and not view.matter.binding
            and (cls.in_chats or not view.in_chat)
            and view.depth + cls.lines_needed <= view.config.talk.max_depth
        ):
            yield from cls.offers(view)

    def utter(self, turn: Turn) -> Said:
        """Posts the line, and ends the task that it serves."""
        task, conversation = turn.task, turn.conversation
        assert task and conversation, "a line is only ever spoken for a task"
        said = Said(
            actor=turn.id,
            to=task.to,
            words=turn.words,
            subtitle=turn.subtitle,
            by=turn.by,
            conversation=conversation.id,
            channel=str(conversation.channel),
            parent=task.message,
            task=task.id,
            is_aloud=turn.is_aloud and conversation.channel.kind == "place",
            **self.particulars(turn),
        )
        turn.line = post(turn.tick, said)
        turn.cause = said.id
        turn.me.note_result(HAVE_A_WORD, said.to, f"I spoke to {turn.other_name}.")
        tasks.finish(turn.tick, task, said.id)
        return said

    def apply(self, turn: Turn) -> None:
        go_on(turn, self.follow(turn, self.utter(turn)))


def speak(turn: Turn, line: Tool, besides: Sequence[Effect] = ()) -> Outcome:
    """Checks a chosen `line` again, and has it spoken in this `turn`, with any effects that it has `besides`."""
    assert turn.task
    if turn.task.id not in turn.world.tasks:
        return Outcome.dropped("its task had been cancelled")
    action = line.as_action(turn)
    if why := perform(turn.tick, replace(action, effects=[*action.effects, *besides])):
        tasks.cancel(turn.tick, turn.task)
        return Outcome.dropped(why)
    note_crossing(turn, line.tags(turn))
    return APPLIED


def go_on(turn: Turn, matter: Matter | None) -> None:
    """Hands the talk on after a line that puts a `matter` to its listener, or ends it if there is none."""
    said = turn.line
    assert said
    matter = matter or (FREE_TO_SPEAK if turn.is_aloud and said.act != "leave" else None)
    if (turn.is_parting or (turn.conversation and turn.conversation.occasion)) and not (matter and matter.binding):
        # At an occasion, the floor goes on to the next speaker once an answer has been given.
        matter = None
    if matter is None or matter.binding:
        # An answer owed comes next, and a goodbye is final: asides that were waiting are dropped.
        for waiting in tasks.of_conversation(turn.tick, said.conversation):
            tasks.cancel(turn.tick, waiting)
    if matter is not None and turn.depth < turn.config.talk.max_depth:
        _pass_the_floor(turn, said, matter)


def may_change_the_subject(view: View) -> bool:
    """A move that has been put to a resident can wait. A price or a question cannot."""
    return view.matter.kind in AWAITING or not view.matter.binding


def step_aside(turn: Turn) -> None:
    """Nobody overhears the rest of this talk."""
    talk = turn.conversation
    assert talk
    talk.members, talk.listeners = [who for who in talk.members if who in (turn.id, turn.other)], []


def raise_voice(turn: Turn) -> None:
    """Everybody at the place hears the rest of this talk."""
    if (talk := turn.conversation) and talk.channel.kind == "place":
        near = turn.tick.near(talk.channel.name, turn.id)
        talk.listeners += [who for who in near if who not in (*talk.members, *talk.listeners)]


def _pass_the_floor(turn: Turn, said: Said, matter: Matter) -> None:
    """Queues the listener's answer. On a light matter, or a line for everybody, another may come in first."""
    conversation = turn.world.conversations[said.conversation]
    waiting = {task.resident for task in tasks.of_conversation(turn.tick, conversation.id)}
    others = [
        who for who in said.witnesses if who not in (said.actor, said.to) and not turn.world.residents[who].asleep
    ]
    elsewhere = {who for talk in turn.world.conversations.values() if talk is not conversation for who in talk.members}
    others = [who for who in others if who not in elsewhere and turn.id not in View(turn.tick, who).avoided]
    is_light = matter.kind in ("chat", "news")
    if others and not waiting and (is_light or (turn.is_aloud and not matter.binding)):
        luck, opening = turn.chance("chime in", turn.depth), matter if is_light else FREE_TO_SPEAK
        if luck.random() < turn.config.talk.chime_in_chance or turn.is_aloud:
            tasks.queue(turn.tick, conversation, luck.choice(others), said.actor, opening, "was listening, and came in")
    if said.to not in waiting:
        tasks.queue(turn.tick, conversation, said.to, said.actor, matter, "was addressed")


def business(view: View, other: str) -> Option | None:
    """The most pressing thing that a resident has to say to another."""
    facing = View(view.tick, view.id, facing=other)
    if other in facing.avoided:
        return None
    tools = (speech[name] for name in sorted(speech))
    openers = (tool for tool in tools if issubclass(tool, Speech) and tool.opens and tool.pressing)
    if has_time_to_idle(facing):
        options = [option for tool in openers if (option := tool.best_offer(facing))]
    else:
        options = [option for tool in openers for option in tool.offers(facing) if not is_idle(facing, option)]
    return max(options, key=lambda option: option.appeal, default=None)


def has_time_to_idle(view: View) -> bool:
    """Each of a model's lines costs a call, so its resident makes small talk only on a day with nothing else in it."""
    return not view.tick.on_a_model(view.id) or not (view.has_spoken_today or view.me.intentions)


def is_idle(view: View, option: Option) -> bool:
    return isinstance(option.action, Speech) and option.action.is_idle(view)


def worth_saying(view: View, options: list[Option]) -> list[Option]:
    """The options without the idle ones, if the resident has no time for those and there is anything else."""
    return options if has_time_to_idle(view) else [it for it in options if not is_idle(view, it)] or options
