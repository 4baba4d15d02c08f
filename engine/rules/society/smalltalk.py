"""Chat, asking for news, small disagreements, and goodbye."""

from collections.abc import Iterator
from typing import Any, Self

from engine.rules import standing
from engine.rules.society import news
from engine.rules.society.declared import Declared
from engine.rules.society.speech import AWAITING, SETTLED, WORTH_GOING_ON_FOR, Speech, business, speech, step_aside
from engine.rules.society.ties import shift
from engine.rules.tool import Option
from engine.rules.view import FREE_TO_SPEAK, Turn, View
from engine.state.world import Matter
from engine.talk.messages import Said

GOOD_COMPANY_MOOD = 1.5
LINES_TO_GET_AN_ANSWER, NEVER_TO_BE_SPOKEN_TO = 3, 2
AT_TABLE = "table"
"""The cue on which somebody joins a talk with no particular cause."""


def can_just_talk(view: View) -> bool:
    """While a move awaits its answer, talk must leave room for that."""
    matter = view.matter
    if matter.kind in AWAITING:
        return view.depth + LINES_TO_GET_AN_ANSWER - (matter.kind == "why") <= view.config.talk.max_depth
    return matter.kind == "question" or not matter.binding


@speech
class Chat(Speech, frozen=True):
    """A line that makes no move. It is small talk on a `subject`, or else whatever a free reply has to say."""

    act = "chat"
    verb = "said to {to:whom}"
    opens = True
    pressing = False
    lines_needed = 2

    subject: str = ""
    aside: bool = False
    declared: Declared = Declared(0)

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if view.depth == 0 or view.matter.cue == AT_TABLE:
            subject = view.chance("subject").choice(view.config.talk.subjects)
            appeal = 0.45 + 0.2 * view.trait("sociable") - (0.4 if view.tie.grudge else 0)
            label = f"chat with {view.other_name} about {subject}"
            yield Option(label, cls(subject=subject), appeal, {"subject": subject}, topic=f"chat.{subject}")

    @classmethod
    def possible(cls, view: View) -> Iterator[Option]:
        if can_just_talk(view):
            yield Option(f"just talk to {view.other_name}", cls(), 0)
            is_overheard = view.conversation and view.conversation.listeners and not view.in_chat
            if is_overheard and standing.may_be_alone(view.town, view.id, view.other):
                yield Option(f"draw {view.other_name} aside, out of earshot, and talk", cls(aside=True), 0)

    def filled(self, declared: Declared) -> Self:
        return self.model_copy(update={"declared": declared})

    def obstacle(self, view: View) -> str | None:
        return None

    def is_idle(self, view: View) -> bool:
        return True

    def particulars(self, view: View) -> dict[str, Any]:
        if claim := self.declared.claim:
            return {"act": "tell", "verb": "told {to:whom}", "memorable": 4, "detail": claim}
        if about := self.declared.about:
            return {"act": "chat", "verb": "spoke to {to:whom} about {detail}", "memorable": 2, "detail": about}
        return super().particulars(view)

    def utter(self, turn: Turn) -> Said:
        if self.aside:
            step_aside(turn)
        return super().utter(turn)

    def follow(self, turn: Turn, said: Said) -> Matter:
        matter = turn.matter
        if self.subject:
            turn.me.change(mood=GOOD_COMPANY_MOOD)
            return Matter(kind="chat", subject=self.subject)
        if matter.kind not in AWAITING:
            return FREE_TO_SPEAK
        if self.declared.pays and matter.kind == "move":
            turn.world.residents[said.to].note_result(matter.move, turn.id, f"{turn.me.name} paid me something.")
            return SETTLED
        return matter.model_copy(update={"kind": "why" if matter.kind == "move" else "move", "round": 1})


@speech
class Answer(Speech, frozen=True):
    """A friendly reply, with nothing at stake."""

    act = "chat"
    verb = "said to {to:whom}"
    answers = ("chat", "news", "question")
    is_only_talk = True

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        name, matter = view.other_name, view.matter
        label, topic, appeal = {
            "chat": (f"answer {name} about {matter.subject}", f"answer.{matter.subject}", 0.8),
            "news": (f"tell {name} what you think of that news", "react", 0.85),
            "question": (f"tell {name} that there is no news", "no_news", 0.45),
        }[matter.kind]
        slots = {"subject": matter.subject}
        fact = view.world.facts.get(matter.fact or 0)
        if fact and fact.kind != "news" and fact.about not in (None, view.id):
            about = view.me.tie(fact.about or "")
            slots["about"] = view.world.name(fact.about or "")
            topic = "react.foe" if about.grudge else "react.friend" if about.warmth > 0.35 else f"react.{fact.kind}"
        elif fact and fact.weight >= news.WORTH_TALKING_OVER:
            topic = "mull_over"
        yield Option(label, cls(), appeal - (0.35 if view.tie.grudge else 0), slots, topic.replace(".lie", ".secret"))

    def follow(self, turn: Turn, said: Said) -> Matter | None:
        turn.me.change(mood=GOOD_COMPANY_MOOD)
        shift(turn.tick, said.to, turn.id, "a friendly word", said, warmth=0.02)
        more = business(View(turn.tick, said.to), turn.id) if turn.depth < 4 and not turn.in_chat else None
        return Matter(kind="lull") if more and more.appeal >= WORTH_GOING_ON_FOR else None


@speech
class Disagree(Speech, frozen=True):
    act = "disagree"
    verb = "disagreed with {to:whom}"
    answers = ("chat", "news")

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        name, matter = view.other_name, view.matter
        if matter.kind == "chat":
            appeal = 0.2 + 0.6 * view.trait("irritable") - 0.3 * view.tie.warmth
            yield Option(f"disagree with {name} about {matter.subject}", cls(), appeal, {"subject": matter.subject})
        elif (fact := view.world.facts.get(matter.fact or 0)) and fact.about not in (None, view.other, view.id):
            if fact.kind == "news":
                return
            about = fact.about or ""
            appeal = 0.75 - 0.5 * view.trait("nosy") + 0.4 * view.me.tie(about).warmth
            yield Option(f"tell {name} to stop gossiping", cls(), appeal, {"about": view.world.name(about)}, "scold")

    def follow(self, turn: Turn, said: Said) -> None:
        shift(turn.tick, said.to, turn.id, "being contradicted", said, warmth=-0.04)


@speech
class AskForNews(Speech, frozen=True):
    act = "ask"
    verb = "asked {to:whom} for news"
    opens = True
    pressing = False
    lines_needed = 3
    is_only_talk = True

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        asked = view.conversation and any(message.act in ("ask", "tell") for message in view.conversation.messages)
        if not asked and not view.tie.grudge:
            yield Option(f"ask {view.other_name} what is new", cls(), 0.1 + 0.55 * view.trait("nosy"))

    def is_idle(self, view: View) -> bool:
        return True

    def follow(self, turn: Turn, said: Said) -> Matter:
        return Matter(kind="question", binding=True)


@speech
class KeepQuiet(Speech, frozen=True):
    act = "refuse"
    verb = "would give {to:whom} no news"
    answers = ("question",)
    weight = 2

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        appeal = 0.25 + 0.35 * view.trait("proud") - 0.3 * view.tie.trust
        yield Option(f"tell {view.other_name} that it is none of their business", cls(), appeal)

    def follow(self, turn: Turn, said: Said) -> None:
        shift(turn.tick, said.to, turn.id, "being brushed off", said, warmth=-0.05)


@speech
class Leave(Speech, frozen=True):
    act = "leave"
    verb = "said to {to:whom}, in parting"
    answers = ("move", "cue")
    opens = True
    pressing = False
    weight = 0

    leaves_it_open: bool = False
    """A move that was put is neither taken nor refused, and may be put again."""

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        name, matter = view.other_name, view.matter
        if view.other in view.avoided and matter.kind != "cue":
            yield Option(f"ignore {name}, and walk away", cls(), NEVER_TO_BE_SPOKEN_TO, topic="silence")
        elif matter.kind == "move":
            yield Option(f"ignore {name}, and walk away", cls(), 0.05, topic="walk_away")
        elif matter.kind == "cue":
            yield Option(f"tell {name} that you have nothing to add", cls(), 0.1, topic="nothing_to_add")
        elif matter.kind == "helped":
            yield Option(f"thank {name} for that answer, and say goodbye", cls(), 1.1, topic="thanks")
        elif matter.kind == "rebuffed":
            yield Option(f"say a disappointed goodbye to {name}", cls(), 1.0, topic="rebuffed")
        elif view.depth:
            appeal = 0.85 if matter.kind == "settled" else 0.15 + 0.17 * view.depth
            yield Option(f"say goodbye to {name}", cls(), appeal, topic="sign_off" if view.in_chat else "leave")

    @classmethod
    def possible(cls, view: View) -> Iterator[Option]:
        yield from cls.options(view)
        if view.matter.kind in AWAITING:
            yield Option(f"leave it open for now, and say goodbye to {view.other_name}", cls(leaves_it_open=True), 0)

    def obstacle(self, view: View) -> str | None:
        return None

    def particulars(self, view: View) -> dict[str, Any]:
        left_open = {"verb": "left it open with {to:whom}, and parted", "memorable": 3}
        is_a_snub = view.matter.kind == "move" or view.other in view.avoided
        ignored = {"verb": "gave {to:whom} no answer", "memorable": 3} if is_a_snub else {}
        return super().particulars(view) | (left_open if self.leaves_it_open else ignored)

    def follow(self, turn: Turn, said: Said) -> None:
        if self.leaves_it_open:
            proposer, other = turn.world.residents[str(turn.matter.cast["actor"])], str(turn.matter.cast["other"])
            proposer.note_result(turn.matter.move, other, "We left it open.")
            proposer.on_hold.pop(f"{turn.matter.move}/{other}", None)
