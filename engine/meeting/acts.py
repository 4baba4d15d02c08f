"""What a member can do at a meeting. A reply's further fields fill in those of the act."""

from collections.abc import Iterator
from typing import Literal

from engine.meeting.events import MeetingEnded, ToolImagined
from engine.rules.society.speech import Speech
from engine.rules.society.ties import shift
from engine.rules.tool import Option, Tool, Toolbox
from engine.rules.view import Turn, View
from engine.state.meeting import Meeting, Point, Summary
from engine.state.tick import Tick
from engine.state.world import Message
from engine.talk.messages import Said

contribution = Toolbox()


def meeting_of(tick: Tick) -> Meeting:
    assert tick.world.meeting
    return tick.world.meeting


def transcript(tick: Tick) -> list[Message]:
    return tick.world.conversations[meeting_of(tick).id].messages


def _is_answering(view: View) -> bool:
    return any(message.author == view.other for message in transcript(view.tick))


class Contribute(Speech, frozen=True):
    weight = 2

    goal_complete: bool = False
    passed_to: str | None = None

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        return cls.offers(view)

    def obstacle(self, view: View) -> None:
        """Whoever has been given the floor is heard."""

    def follow(self, turn: Turn, said: Said) -> None:
        """Most only speak."""

    def apply(self, turn: Turn) -> None:
        meeting = meeting_of(turn.tick)
        self.follow(turn, self.utter(turn))
        # A meeting's lines are not taken from the town's budget for talk.
        turn.world.talk_credit = round(turn.world.talk_credit + 1, 2)
        meeting.turns, meeting.last_speaker, meeting.passed_to = meeting.turns + 1, turn.id, self.passed_to
        if self.goal_complete:
            meeting.closing = f"{turn.me.name} declared the goal complete"


@contribution
class Suggest(Contribute, frozen=True):
    act = "propose"
    verb = "suggested"

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        label = "state the decision" if meeting_of(view.tick).converging else "suggest a concrete step"
        yield Option(label, cls(), 0.6, topic="meeting.propose")


@contribution
class Second(Contribute, frozen=True):
    act = "accept"
    verb = "agreed with {to:whom}"

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if _is_answering(view):
            appeal = 0.45 + 0.4 * view.tie.warmth + (0.3 if meeting_of(view.tick).converging else 0)
            yield Option(f"agree with {view.other_name}", cls(), appeal, topic="meeting.agree")

    def follow(self, turn: Turn, said: Said) -> None:
        shift(turn.tick, said.to, turn.id, "being backed at a meeting", said, warmth=0.03)


@contribution
class Oppose(Contribute, frozen=True):
    act = "disagree"
    verb = "objected to {to:whom}"

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if _is_answering(view):
            appeal = 0.2 + 0.5 * view.soul.trait("irritable") + (0.4 if view.tie.grudge else 0)
            yield Option(f"object to what {view.other_name} said", cls(), appeal, topic="meeting.object")

    def follow(self, turn: Turn, said: Said) -> None:
        shift(turn.tick, said.to, turn.id, "being opposed at a meeting", said, warmth=-0.03)


@contribution
class Query(Contribute, frozen=True):
    act = "ask"
    verb = "asked {to:whom}"

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if _is_answering(view) and not meeting_of(view.tick).converging:
            yield Option(f"ask {view.other_name} a question", cls(), 0.45, topic="meeting.ask")


@contribution
class Pretend(Contribute, frozen=True):
    act = "tell"
    verb = "reported"

    tool: str

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        for tool in view.soul.front.pretend_tools:
            # Instinct never takes it, as it has no imagination.
            yield Option(f"use your {tool}, and report what it shows", cls(tool=tool), -1)

    def utter(self, turn: Turn) -> Said:
        # In the words themselves, so that the mark goes wherever they are quoted.
        turn.words = f"(Imagined result of the {self.tool}) {turn.words}"
        return super().utter(turn)

    def follow(self, turn: Turn, said: Said) -> None:
        turn.record(ToolImagined(actor=turn.id, meeting=said.conversation, tool=self.tool))


class GiveFloor(Tool, frozen=True):
    member: str

    def apply(self, turn: Turn) -> None:
        meeting_of(turn.tick).passed_to = self.member


class Conclude(Tool, frozen=True):
    """The turn's words are the decision."""

    cites: tuple[int, ...] = ()
    points: tuple[Point, ...] = ()

    def apply(self, turn: Turn) -> None:
        decision, why = Point(text=turn.words, cites=self.cites), meeting_of(turn.tick).closing or ""
        by: Literal["model", "instinct"] = "model" if turn.by == "model" else "instinct"
        adjourn(turn.tick, Summary(decision=decision, points=self.points, by=by, why=why))


def adjourn(tick: Tick, summary: Summary) -> None:
    meeting, messages = meeting_of(tick), transcript(tick)
    cited = [messages[number - 1].id for point in (summary.decision, *summary.points) for number in point.cites]
    ended = MeetingEnded(
        members=meeting.members, meeting=meeting.id, goal=meeting.goal, summary=summary, motion=meeting.motion
    )
    tick.record(ended, meeting.id, *cited)
