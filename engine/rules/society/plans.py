"""Proposing to meet, and the answer."""

from collections.abc import Iterator

from engine.rules.society.promises import Promised
from engine.rules.society.speech import REBUFFED, SETTLED, Speech, speech
from engine.rules.society.ties import shift
from engine.rules.tool import Option
from engine.rules.view import Turn, View
from engine.state.clock import MINUTES_A_DAY
from engine.state.world import Matter
from engine.talk.messages import Said

NOTICE_MINUTES = 120


def _has_plans(view: View) -> bool:
    return any(promise.kind == "plan" for promise in view.promises)


def _is_free(view: View, tick: int) -> bool:
    return view.living.routine.intent(view.world.clock.at(tick)) not in ("work", "sleep")


def _terms(view: View, place: str | None, due: int) -> dict[str, str]:
    return {"place": view.tick.wording.format_field(place, "place"), "when": view.when(due)}


@speech
class Propose(Speech, frozen=True):
    act = "propose"
    verb = "invited {to:whom} to {detail}"
    opens = True
    lines_needed = 2
    weight = 2

    place: str
    due: int

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        proposed = view.conversation and any(message.act == "propose" for message in view.conversation.messages)
        if _has_plans(view) or view.tie.grudge or proposed:
            return
        earliest, clock, luck = view.now.minutes + NOTICE_MINUTES, view.world.clock, view.chance("plan")
        times = [earliest + (time - earliest) % MINUTES_A_DAY for time in view.config.society.meeting_times]
        choices = [
            (place, due)
            for due in map(clock.tick_of, times)
            for place in view.town.map.locations
            if _is_free(view, due) and place.pastime and place.kind != "home" and place.open_at(clock.at(due).minute)
        ]
        if choices:
            place, due = luck.choice(choices)
            terms = _terms(view, place.id, due)
            appeal = 0.25 + 0.3 * view.soul.trait("sociable") + 0.25 * view.tie.warmth
            label = f"invite {view.other_name} to meet at {terms['place']} {terms['when']}"
            yield Option(label, cls(place=place.id, due=due), appeal, terms)

    def detail(self, view: View) -> str:
        return view.town.map.places[self.place].name

    def follow(self, turn: Turn, said: Said) -> Matter:
        return Matter(kind="plan", binding=True, place=self.place, due=self.due)


@speech
class AcceptPlan(Speech, frozen=True):
    act = "accept"
    verb = "said yes to {to:whom}"
    answers = ("plan",)

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if not _has_plans(view) and view.matter.due > view.world.tick:
            terms = _terms(view, view.matter.place, view.matter.due)
            # The unreliable say yes even when they will be busy.
            busy = 0 if _is_free(view, view.matter.due) else 0.6 * view.soul.trait("reliable")
            appeal = 0.7 + 0.4 * view.tie.warmth - busy - (0.4 if view.tie.grudge else 0)
            yield Option(f"agree to meet {view.other_name} at {terms['place']} {terms['when']}", cls(), appeal, terms)

    def follow(self, turn: Turn, said: Said) -> Matter:
        turn.record(Promised(actor=turn.id, to=said.to, kind="plan", due=turn.matter.due, venue=turn.matter.place))
        return SETTLED


@speech
class DeclinePlan(Speech, frozen=True):
    act = "decline"
    verb = "turned {to:whom} down"
    answers = ("plan",)
    weight = 2

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        yield Option(f"tell {view.other_name} that you cannot come", cls(), 0.5)

    def follow(self, turn: Turn, said: Said) -> Matter:
        shift(turn.tick, said.to, turn.id, "being turned down", said, warmth=-0.04)
        return REBUFFED
