"""Notices when something that matters to a resident has changed, and what they could do about it."""

from collections.abc import Iterator

from engine.rules.lives import intentions
from engine.rules.lives.ambitions import AmbitionBegan
from engine.rules.lives.changes import LeftJob
from engine.rules.lives.effects.public import VoteCalled
from engine.rules.lives.happened import Happened
from engine.rules.lives.repertoire import Move
from engine.rules.society.facts import Learned
from engine.rules.society.promises import KEEP_MY_WORD
from engine.rules.society.rumours import CameOut, GotBack
from engine.rules.tool import Option, Tool
from engine.rules.view import Summons, Turn, View
from engine.state.circumstances import Dilemma
from engine.state.tick import Tick

MOST_A_DAY = 2
WORTH_A_THOUGHT = 0.45
HOURS_OF_WARNING, HOURS_BEFORE_A_PROMISE = 9, 2


class LetItBe(Tool, frozen=True):
    def obstacle(self, view: View) -> str | None:
        return None

    def apply(self, turn: Turn) -> None:
        """To let it be changes nothing."""


def notice(tick: Tick) -> None:
    """Gives a dilemma to each resident for whom this tick changed something. They think about it in the next."""
    for resident, dilemma in _changes(tick):
        if resident in tick.world.residents:
            tick.world.residents[resident].dilemma = dilemma


def _changes(tick: Tick) -> Iterator[tuple[str, Dilemma]]:
    world = tick.world
    tonight = world.tick + world.clock.ticks(60 * HOURS_OF_WARNING)
    for ambition in world.ambitions.values():
        if ambition.deadline == tonight:
            text = f"Time runs out tonight for this: {ambition.want}"
            yield ambition.owner, Dilemma(text=text, event=ambition.id, ambition=ambition.id)
    for promise in (it for it in world.promises.values() if it.kind == "word" and it.by not in it.reminded):
        if promise.due - world.tick <= world.clock.ticks(60 * HOURS_BEFORE_A_PROMISE):
            promise.reminded.append(promise.by)
            text = (
                f"Your promise to {world.name(promise.to)} is nearly due, unless you have kept it: ‘{promise.words}’."
            )
            is_own = promise.move in ("", KEEP_MY_WORD) and tick.on_a_model(promise.by)
            yield (
                promise.by,
                Dilemma(text=text, event=promise.id, about=promise.whom or promise.to, needs_own_words=is_own),
            )
    for event in tick.events:
        match event:
            case Learned(kind="secret", out=False) if event.about != event.actor and (event.source or event.discovered):
                if event.fact in world.facts and world.facts[event.fact].fades is None:
                    text = f"You have just learnt that {event.claim}."
                    yield event.actor, Dilemma(text=text, event=event.id, about=event.about)
            case Happened():
                for resident in event.parties():
                    yield resident, Dilemma(text=event.text, event=event.id, ambition=event.ambition)
            case GotBack():
                text = f"You have just learnt that {world.name(event.blamed)} has been talking about you."
                yield event.actor, Dilemma(text=text, event=event.id, about=event.blamed)
            case CameOut():
                yield event.actor, Dilemma(text="Everybody now knows your secret.", event=event.id)
            case LeftJob(change="dismissed" | "lost"):
                yield event.actor, Dilemma(text="You have just lost your job.", event=event.id)
            case VoteCalled(other=str(target)) if event.due > world.tick:
                yield target, Dilemma(text=f"A vote has been called to {event.motion}.", event=event.id)
            case AmbitionBegan() if world.tick > 1 and not any(_planned(tick, event.actor)):
                text = f"You have a new aim: {event.want}"
                yield event.actor, Dilemma(text=text, event=event.id, ambition=event.id)


def _planned(tick: Tick, resident: str) -> Iterator[bool]:
    return (isinstance(event, intentions.Planned) and event.actor == resident for event in tick.events)


def courses(view: View) -> list[Option]:
    """What the resident could do about their dilemma. Empty if nothing is worth a thought."""
    dilemma = view.me.dilemma
    if dilemma is None:
        return []

    def could_bear_on_it(move: Move, other: str) -> bool:
        if dilemma.about:
            return other == dilemma.about or any(role in ("other", "third", "fact") for role, _ in move.roles)
        aim = view.world.ambitions.get(dilemma.ambition or 0)
        return aim is None or aim.kind in move.table.serves

    def bears_on_it(option: Option) -> bool:
        action = option.action
        assert isinstance(action, intentions.Intend)
        fact = view.world.facts.get(int(action.cast.get("fact", 0)))
        if dilemma.about:
            return dilemma.about in (action.cast.get("other"), action.cast.get("third"), fact and fact.about)
        return action.ambition == dilemma.ambition if dilemma.ambition else True

    options = list(filter(bears_on_it, intentions.conceivable(view, could_bear_on_it)))
    worth_it = dilemma.needs_own_words or any(option.appeal >= WORTH_A_THOUGHT for option in options)
    return [*options, Option("let it be, for now", LetItBe(), 0.62)] if worth_it else []


def pending(tick: Tick) -> Iterator[Summons]:
    for resident in tick.everyone():
        me = tick.world.residents[resident]
        if me.dilemma and not me.asleep:
            if (me.dilemmas_today < MOST_A_DAY or me.dilemma.needs_own_words) and courses(View(tick, resident)):
                me.dilemmas_today += 1
                yield Summons(resident, "dilemma", me.dilemma.text, me.dilemma.event)
            else:
                me.dilemma = None
