"""A turn: one run of the LangGraph cycle gather, decide, tool, reflect. The store is the record, so no checkpointer."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, Literal, TypedDict

from engine.errors import TownError, suggestion
from engine.llm.switchboard import Switchboard
from engine.mind import screening
from engine.mind.consult import MOST_ATTEMPTS, consult, request_for
from engine.mind.diary import DiaryDraft
from engine.mind.kinds import KINDS, Decision, Node, Services, TurnKind
from engine.mind.prompting.context import Context
from engine.mind.replies.answers import Answer, Form
from engine.mind.replies.own_words import Voices
from engine.mind.replies.reply_json import words_so_far
from engine.mind.screening import ScreenForm
from engine.mind.wave import Wave
from engine.mind.without_model import habit
from engine.rules.outcome import Outcome
from engine.rules.view import Summons, Turn, View
from engine.state.records import Attempt, Receipts, TurnRecord
from engine.state.tick import Tick
from engine.store.writer import Store

Waves = Callable[[], Iterable[list[Summons]]]


@dataclass(frozen=True)
class PendingTurn:
    """A turn that has been called, with its place in the wave and the tick that it belongs to."""

    id: int
    position: int
    summons: Summons
    kind: TurnKind
    wave: Wave
    tick: Tick
    receipts: Receipts
    diary: DiaryDraft


class TurnState(TypedDict, total=False):
    pending: PendingTurn
    decision: Decision
    tries: list[Attempt]
    """Each attempt at the turn's own question, not counting the referee's or the screen's."""
    try_again: bool
    outcome: Outcome


class Minds:
    def __init__(self, means: Services, models: Switchboard, store: Store) -> None:
        self.thinking: set[str] = set()
        """Ids of the residents whose model call has not returned."""
        self.previews: dict[str, str] = {}
        """The words of each previewed reply, as they stream in. They count for nothing until they are committed."""
        self.means, self._models, self._store = means, models, store
        self._kinds: dict[str, TurnKind] = {}
        self._cycles: dict[str, Any] = {}

    async def run_waves(
        self,
        waves: Waves,
        tick: Tick,
        receipts: Receipts,
        diary: DiaryDraft,
        between: Callable[[], None] = lambda: None,
    ) -> None:
        """The rules may change the world between one wave and the next. `between` is called after each."""
        with tick.world.lock:
            coming = iter(waves())
        while True:
            with tick.world.lock:
                called = next(coming, None)
            if called is None:
                return
            await self.run_wave(called, tick, receipts, diary)
            between()

    async def run_wave(self, called: list[Summons], tick: Tick, receipts: Receipts, diary: DiaryDraft) -> None:
        ordered = list(called)
        if ordered[1:]:
            ordered.sort(key=lambda summons: tick.chance(summons.resident, "order").random())
        with tick.world.lock:
            receipts.turns += [habit.follow(self.means.ruleset, tick, one) for one in ordered if one.by_habit]
        if not (ordered := [summons for summons in ordered if not summons.by_habit]):
            return
        wave = Wave(len(ordered))
        kinds = [self._kind(summons.kind) for summons in ordered]
        with tick.world.lock:
            first = tick.world.last_turn + 1
            tick.world.last_turn += len(ordered)
        pending = [
            PendingTurn(first + at, at, summons, kind, wave, tick, receipts, diary)
            for at, (summons, kind) in enumerate(zip(ordered, kinds, strict=True))
        ]
        if not self._models.uses_model(None):
            # A town with no model waits for nobody. Tasks and runs of the graph would cost a sixth of its tick.
            for state in [await self._on_instinct({"pending": one}) for one in pending]:
                await self._reflect(state | await self._tool(state))
            return
        turns = [asyncio.create_task(self._take_turn({"pending": one})) for one in pending]
        try:
            await asyncio.gather(*turns)
        finally:
            for turn in turns:
                turn.cancel()
            await asyncio.gather(*turns, return_exceptions=True)

    def _kind(self, name: str) -> TurnKind:
        if name not in self._kinds:
            if name not in KINDS:
                raise TownError(
                    f'The rules call for a turn of the kind "{name}", and there is none. {suggestion(name, KINDS)}'
                )
            self._kinds[name] = KINDS[name](self.means)
        return self._kinds[name]

    async def _take_turn(self, state: TurnState) -> None:
        kind = state["pending"].kind
        if kind.name not in self._cycles:
            self._cycles[kind.name] = self._compile(kind)
        await self._cycles[kind.name].ainvoke(state, stream_mode=[])

    async def _on_instinct(self, state: TurnState) -> TurnState:
        kind = state["pending"].kind
        state |= await self._gather(state)
        if kind.needs_nodes(state["decision"]):
            for name, node in kind.nodes().items():
                await self._own_node(name, node, state)
        return state

    def _compile(self, kind: TurnKind) -> Any:
        # LangGraph takes a second to import, which the first frame need not wait for.
        from langgraph.graph import END, START, StateGraph

        graph = StateGraph(TurnState)
        graph.add_node("gather", self._gather)
        graph.add_node("decide", self._decide)
        for name, node in (own := kind.nodes()).items():
            graph.add_node(name, partial(self._own_node, name, node))
        graph.add_node("tool", self._tool)
        graph.add_node("reflect", self._reflect)
        onward = [*own, "tool", "reflect", END]
        for step, following in (*pairwise([START, "gather", "decide"]), *pairwise(onward)):
            graph.add_edge(step, following)
        graph.add_conditional_edges("decide", _after_deciding, {"again": "decide", "nodes": onward[0], "tool": "tool"})
        return graph.compile()

    async def _gather(self, state: TurnState) -> TurnState:
        pending = state["pending"]
        self._store.minds.enter(pending.id)
        question = pending.kind.gather(
            View(pending.tick, pending.summons.resident, pending.summons.task), pending.summons
        )
        pending.wave.looked()
        return {"decision": Decision(question, question.instinct, pending.receipts), "tries": []}

    async def _decide(self, state: TurnState) -> TurnState:
        decision, question = state["decision"], state["decision"].question
        # Words that are still to be screened must not be seen as they stream in.
        previewed = question.previewed and not question.context.protected
        answer, try_again = await self._screened(state, question.context, question.form, state["tries"], previewed)
        if answer:
            decision.answer, decision.by = answer, "model"
        return {"try_again": try_again}

    async def _own_node(self, name: str, node: Node, state: TurnState) -> TurnState:
        await node(state["decision"], partial(self._ask, name, state))
        return {}

    async def _ask(self, name: str, state: TurnState, context: Context, form: Form) -> Answer | None:
        """Puts a further question of the turn, whose prompt is recorded under `name` as far as it is new."""
        answer, try_again, tries = None, True, list[Attempt]()
        while try_again:
            answer, try_again = await self._screened(state, context, form, tries)
        if tries:
            decision = state["decision"]
            earlier, own = decision.further.get(name, ""), decision.question.context.sections.values()
            new = [text for text in context.sections.values() if text not in own and text not in earlier]
            decision.further[name] = "\n\n".join(filter(None, (earlier, *new)))
        return answer

    async def _screened(
        self, state: TurnState, context: Context, form: Form, tries: list[Attempt], previewed: bool = False
    ) -> tuple[Answer | None, bool]:
        """Asks once, and screens the answer if it needs that. Returns any answer, and whether to ask again."""
        pending, attempts, asked = state["pending"], state["decision"].attempts, len(tries)
        answer, try_again = await self._attempt(pending, context, form, tries, previewed=previewed)
        position = len(attempts)
        attempts += tries[asked:]
        screen = (
            answer and not isinstance(form, ScreenForm) and screening.prompt_for(pending.tick.town, context, answer)
        )
        if screen and (fault := screening.objection(await self._ask("screen", state, screen, ScreenForm()))):
            tries[-1] = attempts[position] = tries[-1].model_copy(update={"fault": fault})
            return None, fault == screening.ROMANTIC and len(tries) < MOST_ATTEMPTS
        return answer, try_again

    async def _attempt(
        self, pending: PendingTurn, context: Context, form: Form, attempts: list[Attempt], *, previewed: bool = False
    ) -> tuple[Answer | None, bool]:
        """Asks once, and adds that to `attempts`. Returns any answer, and whether to ask again."""
        resident = pending.summons.resident
        own_model = pending.tick.town.souls[resident].front.model
        if not (context.fits and self._models.uses_model(own_model)):
            return None, False
        souls = pending.tick.town.souls
        voices = Voices(souls[resident].name, [soul.name for soul in souls.values()], pending.tick.town.config.language)
        self.thinking.add(resident)
        try:
            request = request_for(context, form, attempts, own_model)
            if previewed:
                request = replace(request, on_text=self._previewer(resident))
            asked = await consult(self._models, self._store, pending.tick.world.tick, pending.id, form, request, voices)
        finally:
            self.thinking.discard(resident)
            self.previews.pop(resident, None)
        if asked is None:
            return None, False
        attempts.append(asked.attempt)
        pending.receipts.inputs.append(asked.journal)
        return asked.answer, asked.worth_retrying and len(attempts) < MOST_ATTEMPTS

    def _previewer(self, resident: str) -> Callable[[str], None]:
        pieces: list[str] = []

        def on_text(piece: str) -> None:
            pieces.append(piece)
            self.previews[resident] = words_so_far("".join(pieces))

        return on_text

    async def _tool(self, state: TurnState) -> TurnState:
        pending, decision = state["pending"], state["decision"]
        async with pending.wave.acting(pending.position):
            with pending.tick.world.lock:
                pending.tick.turn = pending.id
                turn = Turn(pending.tick, pending.summons, decision.answer.words, decision.by, decision.answer.subtitle)
                outcome = pending.kind.apply(turn, decision)
                pending.tick.turn = None
        return {"outcome": outcome}

    async def _reflect(self, state: TurnState) -> TurnState:
        pending, decision = state["pending"], state["decision"]
        summons, question = pending.summons, decision.question
        pending.diary.catch_up()
        record = TurnRecord(
            id=pending.id,
            tick=pending.tick.world.tick,
            resident=summons.resident,
            kind=pending.kind.recorded_as or pending.kind.name,
            trigger=summons.trigger,
            floor=summons.floor,
            context=question.context.sections | decision.further,
            menu=[(option.label, option.appeal) for option in question.menu],
            attempts=decision.attempts,
            by=decision.by,
            choice=pending.kind.chosen(decision),
            outcome=str(state["outcome"]),
        )
        pending.receipts.turns.append(record)
        return {}


async def _after_deciding(state: TurnState) -> Literal["again", "nodes", "tool"]:
    return (
        "again" if state["try_again"] else "nodes" if state["pending"].kind.needs_nodes(state["decision"]) else "tool"
    )
