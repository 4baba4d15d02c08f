"""A turn: one run of the LangGraph cycle gather, decide, tool, reflect. The store is the record, so no checkpointer."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypedDict

from engine.llm.switchboard import Switchboard
from engine.meeting import proceedings
from engine.meeting.turns import at_the_meeting
from engine.mind import instinct, questions
from engine.mind.answers import Answer, words_so_far
from engine.mind.consult import MOST_ATTEMPTS, consult, request_for
from engine.mind.context import Gatherer
from engine.mind.diary import DiaryDraft
from engine.mind.questions import Question
from engine.mind.wave import Wave
from engine.rules.ruleset import Reflected, Ruleset
from engine.rules.view import Summons, Turn, View
from engine.state.records import Attempt, Receipts, Rewrite, TurnRecord
from engine.state.tick import Tick
from engine.state.world import Decider
from engine.store.store import Store
from engine.talk import tasks


@dataclass(frozen=True)
class Seat:
    """A turn's place in its tick."""

    id: int
    position: int
    summons: Summons
    wave: Wave
    tick: Tick
    receipts: Receipts
    diary: DiaryDraft


@dataclass(frozen=True)
class Decision:
    attempts: list[Attempt] = field(default_factory=list)
    answer: Answer | None = None
    by: Decider = "instinct"


class TurnState(TypedDict, total=False):
    seat: Seat
    question: Question
    decision: Decision
    outcome: str


class Minds:
    def __init__(self, ruleset: Ruleset, gatherer: Gatherer, models: Switchboard, store: Store) -> None:
        self.thinking: set[str] = set()
        """Those who are waiting for a model."""
        self.previews: dict[str, str] = {}
        """What each is saying at a meeting, as it streams in. It counts for nothing until it is committed."""
        self.omitted = store.archive.omitted()
        self._ruleset, self._gatherer, self._models, self._store = ruleset, gatherer, models, store
        self._world_lock = asyncio.Lock()

    @cached_property
    def _cycle(self) -> Any:
        # LangGraph takes a second to import, which the first frame need not wait for.
        from langgraph.graph import END, START, StateGraph

        graph = StateGraph(TurnState)
        graph.add_node("gather", self._gather)
        graph.add_node("decide", self._decide)
        graph.add_node("tool", self._tool)
        graph.add_node("reflect", self._reflect)
        graph.add_edge(START, "gather")
        graph.add_edge("gather", "decide")
        graph.add_conditional_edges("decide", _after_deciding)
        graph.add_edge("tool", "reflect")
        graph.add_edge("reflect", END)
        return graph.compile()

    async def run_wave(self, called: list[Summons], tick: Tick, receipts: Receipts, diary: DiaryDraft) -> None:
        wave = Wave(len(called), self._world_lock)
        ordered = sorted(called, key=lambda summons: tick.chance(summons.resident, "order").random())
        first = tick.world.last_turn + 1
        tick.world.last_turn += len(called)
        seats = [Seat(first + at, at, summons, wave, tick, receipts, diary) for at, summons in enumerate(ordered)]
        turns = [asyncio.create_task(self._cycle.ainvoke({"seat": seat}, stream_mode=[])) for seat in seats]
        try:
            await asyncio.gather(*turns)
        finally:
            for turn in turns:
                turn.cancel()
            await asyncio.gather(*turns, return_exceptions=True)

    async def _gather(self, state: TurnState) -> TurnState:
        seat = state["seat"]
        summons = seat.summons
        view = View(seat.tick, summons.resident, summons.task)
        self._store.minds.enter(seat.id)
        if view.world.meeting:
            question = at_the_meeting(view, summons, self._gatherer)
        elif summons.kind == "night":
            question = questions.at_bedtime(view, self._gatherer)
        else:
            menu = instinct.shortlist(view, self._ruleset.menu(view))
            question = questions.to_choose(view, summons, menu, self._gatherer)
        seat.wave.looked()
        return {"question": question, "decision": Decision()}

    async def _decide(self, state: TurnState) -> TurnState:
        seat, question, attempts = state["seat"], state["question"], state["decision"].attempts
        resident = seat.summons.resident
        own_model = seat.tick.town.souls[resident].front.model
        if question.context.fits and self._models.uses_model(own_model):
            self.thinking.add(resident)
            try:
                request = request_for(question.context, question.form, attempts, own_model)
                if seat.tick.world.meeting and seat.summons.task:
                    request = replace(request, on_text=self._previewer(resident))
                outcome = await consult(
                    self._models, self._store, seat.tick.world.tick, seat.id, question.form, request
                )
            finally:
                self.thinking.discard(resident)
                self.previews.pop(resident, None)
            if outcome:
                attempts = [*attempts, outcome.attempt]
                seat.receipts.inputs.append(outcome.journal)
                if outcome.answer:
                    return {"decision": Decision(attempts, outcome.answer, "model")}
                if outcome.worth_retrying and len(attempts) < MOST_ATTEMPTS:
                    return {"decision": Decision(attempts)}
        return {"decision": Decision(attempts, question.instinct)}

    def _previewer(self, resident: str) -> Callable[[str], None]:
        pieces: list[str] = []

        def on_text(piece: str) -> None:
            pieces.append(piece)
            self.previews[resident] = words_so_far("".join(pieces))

        return on_text

    async def _tool(self, state: TurnState) -> TurnState:
        seat, decision = state["seat"], state["decision"]
        answer = decision.answer
        assert answer
        async with seat.wave.acting(seat.position):
            turn = Turn(seat.tick, seat.summons, answer.words, decision.by)
            seat.tick.turn = seat.id
            if answer.choice is None:
                # Instinct's notes must not replace a model's just because the model failed tonight.
                rewrote = decision.by == "model" or not decision.attempts
                turn.record(Reflected(actor=turn.id, entry=answer.words, by=decision.by, rewrote=rewrote))
                outcome = "applied" if rewrote else "the old memory and goals stay"
            elif turn.task and (line := (turn.world.tick, turn.task.id, turn.id, turn.words)) in self.omitted:
                seat.receipts.omitted.append(line)
                tasks.cancel(seat.tick, turn.task)
                outcome = "dropped: this fork leaves it out"
            else:
                option = state["question"].menu[answer.choice]
                option = replace(option, action=option.action.model_copy(update=answer.details))
                outcome = (proceedings if turn.world.meeting else self._ruleset).resolve(turn, option)
            seat.tick.turn = None
        return {"outcome": outcome}

    async def _reflect(self, state: TurnState) -> TurnState:
        seat, question, decision = state["seat"], state["question"], state["decision"]
        summons, answer, context = seat.summons, decision.answer, question.context
        assert answer
        seat.diary.catch_up()
        if state["outcome"] == "applied":
            if answer.memory:
                seat.receipts.rewrites.append(
                    Rewrite(summons.resident, "memory.md", context.memory.digest, answer.memory)
                )
            if answer.goals:
                seat.receipts.rewrites.append(Rewrite(summons.resident, "goals.md", context.goals.digest, answer.goals))
        record = TurnRecord(
            id=seat.id,
            tick=seat.tick.world.tick,
            resident=summons.resident,
            kind=summons.kind,
            trigger=summons.trigger,
            floor=summons.floor,
            context=context.sections,
            menu=[(option.label, option.appeal) for option in question.menu],
            attempts=decision.attempts,
            by=decision.by,
            choice=None if answer.choice is None else question.menu[answer.choice].label,
            outcome=state["outcome"],
        )
        seat.receipts.turns.append(record)
        return {}


async def _after_deciding(state: TurnState) -> Literal["decide", "tool"]:
    return "tool" if state["decision"].answer else "decide"
