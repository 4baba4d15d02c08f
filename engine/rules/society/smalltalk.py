"""Chat, asking for news, small disagreements, and goodbye."""

from collections.abc import Iterator

from engine.rules.society.speech import WORTH_GOING_ON_FOR, Speech, business, speech
from engine.rules.society.ties import shift
from engine.rules.tool import Option
from engine.rules.view import Turn, View
from engine.state.world import Matter
from engine.talk.messages import Said

GOOD_COMPANY_MOOD = 1.5


@speech
class Chat(Speech, frozen=True):
    act = "chat"
    verb = "said to {to:whom}"
    opens = True
    pressing = False
    lines_needed = 2

    subject: str

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if view.depth == 0:
            subject = view.chance("subject").choice(view.config.talk.subjects)
            appeal = 0.45 + 0.2 * view.soul.trait("sociable") - (0.4 if view.tie.grudge else 0)
            label = f"chat with {view.other_name} about {subject}"
            yield Option(label, cls(subject=subject), appeal, {"subject": subject}, topic=f"chat.{subject}")

    def follow(self, turn: Turn, said: Said) -> Matter:
        turn.me.change(mood=GOOD_COMPANY_MOOD)
        return Matter(kind="chat", subject=self.subject)


@speech
class Answer(Speech, frozen=True):
    """A friendly reply, with nothing at stake."""

    act = "chat"
    verb = "said to {to:whom}"
    answers = ("chat", "news", "question")

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        name, matter = view.other_name, view.matter
        label, topic, appeal = {
            "chat": (f"answer {name} about {matter.subject}", f"answer.{matter.subject}", 0.8),
            "news": (f"tell {name} what you think of that news", "react", 0.85),
            "question": (f"tell {name} that there is no news", "no_news", 0.45),
        }[matter.kind]
        slots = {"subject": matter.subject}
        if (fact := view.world.facts.get(matter.fact or 0)) and fact.about not in (None, view.id):
            about = view.me.tie(fact.about or "")
            slots["about"] = view.world.name(fact.about or "")
            topic = "react.foe" if about.grudge else "react.friend" if about.warmth > 0.35 else f"react.{fact.kind}"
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
            appeal = 0.2 + 0.6 * view.soul.trait("irritable") - 0.3 * view.tie.warmth
            yield Option(f"disagree with {name} about {matter.subject}", cls(), appeal, {"subject": matter.subject})
        elif (fact := view.world.facts.get(matter.fact or 0)) and fact.about not in (None, view.other, view.id):
            about = fact.about or ""
            appeal = 0.75 - 0.5 * view.soul.trait("nosy") + 0.4 * view.me.tie(about).warmth
            yield Option(f"tell {name} to stop gossiping", cls(), appeal, {"about": view.world.name(about)}, "scold")

    def follow(self, turn: Turn, said: Said) -> None:
        shift(turn.tick, said.to, turn.id, "being contradicted", said, warmth=-0.04)


@speech
class AskForNews(Speech, frozen=True):
    act = "ask"
    verb = "asked {to:whom}"
    opens = True
    pressing = False
    lines_needed = 3

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        asked = view.conversation and any(message.act in ("ask", "tell") for message in view.conversation.messages)
        if not asked and not view.tie.grudge:
            yield Option(f"ask {view.other_name} what is new", cls(), 0.1 + 0.55 * view.soul.trait("nosy"))

    def follow(self, turn: Turn, said: Said) -> Matter:
        return Matter(kind="question", binding=True)


@speech
class KeepQuiet(Speech, frozen=True):
    act = "refuse"
    verb = "would not tell {to:whom}"
    answers = ("question",)
    weight = 2

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        appeal = 0.25 + 0.35 * view.soul.trait("proud") - 0.3 * view.tie.trust
        yield Option(f"tell {view.other_name} that it is none of their business", cls(), appeal)

    def follow(self, turn: Turn, said: Said) -> None:
        shift(turn.tick, said.to, turn.id, "being brushed off", said, warmth=-0.05)


@speech
class Leave(Speech, frozen=True):
    act = "leave"
    verb = "said to {to:whom}, in parting"
    answers = ("move",)
    opens = True
    pressing = False
    weight = 0

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        name, matter = view.other_name, view.matter
        if matter.kind == "move":
            yield Option(f"ignore {name}, and walk away", cls(), 0.05, topic="walk_away")
        elif matter.kind == "helped":
            yield Option(f"thank {name} and say goodbye", cls(), 1.1, _what_it_was(view), "thanks")
        elif matter.kind == "rebuffed":
            yield Option(f"let it drop and leave {name}", cls(), 1.0, _what_it_was(view), "rebuffed")
        elif view.depth:
            appeal = 0.85 if matter.kind == "settled" else 0.15 + 0.17 * view.depth
            yield Option(
                f"say goodbye to {name}", cls(), appeal, _what_it_was(view), "sign_off" if view.in_chat else "leave"
            )

    def follow(self, turn: Turn, said: Said) -> None:
        """Nothing comes of it."""


def _what_it_was(view: View) -> dict[str, str]:
    """What a last word can mention: the sum and the place of the matter that has just been answered."""
    cast, forms = view.matter.cast, {"coins": "money", "place": "place"}
    slots = {role: view.tick.wording.format_field(cast[role], form) for role, form in forms.items() if role in cast}
    return slots | {"weekday": view.now.weekday}
