"""Brings about what the owner asks for and what the storyteller proposes. Its calls are recorded, as a turn's are."""

from dataclasses import dataclass, field, replace

from engine.director import storyteller
from engine.director.outside import pressure
from engine.director.outside.form import CircumstanceForm, Written
from engine.errors import TownError, suggestion
from engine.llm.switchboard import Switchboard
from engine.mind import screening
from engine.mind.consult import MOST_ATTEMPTS, consult, request_for
from engine.mind.prompting.context import Context
from engine.mind.replies.answers import Answer, Form
from engine.rules.action import check
from engine.rules.lives import happened, outside
from engine.rules.lives.happened import Circumstance
from engine.rules.ruleset import Ruleset
from engine.state.events import Event
from engine.state.happen import Happen
from engine.state.records import Attempt, Receipts, TurnRecord
from engine.state.tick import Tick
from engine.state.town.blueprint import Blueprint
from engine.store.writer import Store
from engine.text import as_sentence, estimate_tokens, listed, shorten

TURN_KIND = "outside"
NEWS_WEIGHT, LETTER_WEIGHT, LONGEST_HEADLINE = 8, 2, 70
MOST_REMEMBERED, MOST_EFFECTS_TOLD = 8, 6


def vetted(request: Happen, town: Blueprint, ruleset: Ruleset) -> Happen:
    """The request with its resident and its place as ids. Raises a TownError if it is not one for this town."""
    request = request.tidied()
    place = town.map.find(request.at or "")
    if request.at and not place:
        raise TownError(f'There is no place called "{request.at}". {suggestion(request.at, town.map.places)}')
    if request.topic and not ruleset.has_topics:
        raise TownError("Only a workshop has topics. Leave the topic out.")
    outside.proofread(town, request.do, "The effects", ["actor"] if request.to else [])
    return request.model_copy(update={"to": request.to and town.require(request.to), "at": place and place.id})


@dataclass
class _Asking:
    """The calls that one circumstance took, and their prompts."""

    turn: int
    prompts: dict[str, str]
    attempts: list[Attempt] = field(default_factory=list)
    written: Written | None = None
    fault: str | None = None


@dataclass(frozen=True)
class Authors:
    """The owner and the storyteller, in one tick. Nothing else may change the world while either is writing."""

    tick: Tick
    receipts: Receipts
    ruleset: Ruleset
    models: Switchboard
    store: Store

    async def grant(self, request: Happen) -> str:
        """Brings about the owner's request, and says what was made of it. A TownError means that nothing happened."""
        tick, request = self.tick, vetted(request, self.tick.town, self.ruleset)
        circumstance = plain = self._as_it_stands(request)
        if why := check(tick, plain.as_action(tick)):
            raise TownError(f"Nothing happened, because {why}.")
        asking = await self._ask(CircumstanceForm(tick, self.ruleset.circumstances, plain=plain))
        written, note = asking.written, ""
        if asking.fault == screening.ROMANTIC:
            self._record(asking, "owner", request.text, asking.fault)
            raise TownError(f"Nothing happened: {asking.fault}.")
        if written and written.circumstance:
            circumstance = written.circumstance
        elif written:
            said = f"word went round: ‘{request.text}’"
            circumstance = (
                plain if plain.to else replace(plain, news=as_sentence(said), claim=said, headline="A rumour")
            )
            note = "Residents speak and decide for themselves, so it is only hearsay."
        elif self.ruleset.circumstances:
            unread = f"The model's reading was not used ({asking.fault})" if asking.fault else "No model read it"
            note = f"{unread}, so it is news and no more{', but for the effects that you gave' * bool(request.do)}."
        first = len(tick.events)
        taken_up = self._bring_about(circumstance, asking, request.text, request)
        return " ".join(filter(None, [*self._account(circumstance, tick.events[first:]), taken_up, note]))

    async def propose(self) -> None:
        """Has the storyteller write a circumstance, if one is due and a capable model is there to write it."""
        tick, story = self.tick, self.tick.world.story
        # A small model cannot write effects, and its news would tell of changes that never happen.
        is_capable = self._can_ask and self.models.prompting_for(None).freedom == "free"
        if not (is_capable and storyteller.may_write(tick) and (matter := pressure.choose(tick))):
            return
        asking = await self._ask(CircumstanceForm(tick, self.ruleset.circumstances, pressure=matter))
        if not asking.attempts:
            return
        with tick.world.lock:
            story.last_proposal, story.pressed = tick.world.tick, [*story.pressed, matter.key][-MOST_REMEMBERED:]
        if not (circumstance := asking.written and asking.written.circumstance):
            self._record(asking, "storyteller", matter.text, asking.fault or "nothing was written")
            return
        self._bring_about(circumstance, asking, matter.text)
        with tick.world.lock:
            # Later prompts are shown these, and a private headline could give its matter away.
            story.written = [*story.written, *[circumstance.headline] * (not matter.is_private)][-MOST_REMEMBERED:]

    @property
    def _can_ask(self) -> bool:
        return bool(self.ruleset.circumstances and self.tick.world.residents and self.models.uses_model(None))

    def _as_it_stands(self, request: Happen) -> Circumstance:
        """The owner's words as they are with no model to read them: news, and the effects that were stated."""
        tick, text, to = self.tick, request.text, request.to
        if to and to not in tick.world.residents:
            raise TownError(f"{tick.world.name(to)} has died or gone away, so nothing can reach them.")
        effects = [(source, outside.effect_of(tick, source, {"actor": to} if to else {})) for source in request.do]
        if missing := next((source for source, effect in effects if effect is None), None):
            raise TownError(f"Nothing happened, because {missing} names what is not there.")
        stated = [(source, effect) for source, effect in effects if effect]
        if not to:
            headline = shorten(text, LONGEST_HEADLINE).rstrip(".")
            return Circumstance(
                "owner", as_sentence(text), headline, text, NEWS_WEIGHT, None, request.at, effects=stated
            )
        name = tick.world.name(to)
        news, claim = f"Word reached {name} alone: ‘{text}’", f"a message for {name} said: ‘{text}’"
        return Circumstance("owner", news, f"A message for {name}", claim, LETTER_WEIGHT, to, effects=stated)

    async def _ask(self, form: CircumstanceForm) -> _Asking:
        asking = _Asking(self.tick.world.last_turn + 1, {})
        if not self._can_ask:
            return asking
        context, tries = form.prompt(), list[Attempt]()
        if estimate_tokens(context.system + context.user) + form.max_tokens > self.models.context_tokens(None):
            asking.fault = "the town is too much for its context; raise LLM_CONTEXT_TOKENS"
            return asking
        asking.prompts |= context.sections
        while len(tries) < MOST_ATTEMPTS:
            answer, is_worth_retrying = await self._attempt(asking, context, form, tries)
            if isinstance(answer, Written):
                position = len(asking.attempts) - 1
                if not (fault := await self._screen(asking, context, answer, form.plain)):
                    asking.written, asking.fault = answer, None
                    break
                tries[-1] = asking.attempts[position] = tries[-1].model_copy(update={"fault": fault})
                is_worth_retrying = fault == screening.ROMANTIC and not form.plain
            asking.fault = tries[-1].fault if tries else None
            if not is_worth_retrying:
                break
        return asking

    async def _screen(
        self, asking: _Asking, context: Context, answer: Written, plain: Circumstance | None
    ) -> str | None:
        """Its words could name anybody, so they are screened in any town where somebody is not known to be an adult."""
        texts = [*([plain.news] if plain else []), *answer.written]
        if not (screen := screening.prompt_for_narration(self.tick.town, self.tick.everyone(), context, texts)):
            return None
        asking.prompts["screen"] = f"{screen.system}\n\n{screen.user}"
        verdict, is_worth_retrying, tries = None, True, list[Attempt]()
        while is_worth_retrying and len(tries) < MOST_ATTEMPTS:
            verdict, is_worth_retrying = await self._attempt(asking, screen, screening.ScreenForm(), tries)
        return screening.objection(verdict)

    async def _attempt(
        self, asking: _Asking, context: Context, form: Form, tries: list[Attempt]
    ) -> tuple[Answer | None, bool]:
        """Asks once. Returns any answer, and whether asking again could help."""
        request = request_for(context, form, tries, None)
        asked = await consult(self.models, self.store, self.tick.world.tick, asking.turn, form, request)
        if asked is None:
            return None, False
        tries.append(asked.attempt)
        asking.attempts.append(asked.attempt)
        self.receipts.inputs.append(asked.journal)
        return asked.answer, asked.worth_retrying

    def _bring_about(self, it: Circumstance, asking: _Asking, trigger: str, request: Happen | None = None) -> str:
        """Returns what the ruleset made of an owner's `request`."""
        tick = self.tick
        with tick.world.lock:
            tick.turn = asking.turn if asking.attempts else None
            outcome = happened.bring_about(tick, it)
            assert not isinstance(outcome, str), "it was checked, and the world has stood still since"
            event, fact = outcome
            taken_up = self.ruleset.take_up(tick, request, event, fact) if request and fact else ""
            tick.turn, tick.world.story.lull = None, 0
        self._record(asking, it.by, trigger, "applied")
        return taken_up

    def _record(self, asking: _Asking, author: str, trigger: str, outcome: str) -> None:
        if not asking.attempts:
            return
        with self.tick.world.lock:
            self.tick.world.last_turn = asking.turn
        record = TurnRecord(
            id=asking.turn,
            tick=self.tick.world.tick,
            resident=f"the {author}",
            kind=TURN_KIND,
            trigger=trigger,
            context=asking.prompts,
            menu=[],
            attempts=asking.attempts,
            by="model" if asking.written else "instinct",
            outcome=outcome,
        )
        self.receipts.turns.append(record)

    def _account(self, circumstance: Circumstance, events: list[Event]) -> list[str]:
        """What happened, who knows of it, and what it changed, in sentences for the owner."""
        world, (event, *later) = self.tick.world, events
        seen = [world.name(who) for who in event.witnesses]
        who = listed(seen) if len(seen) <= MOST_EFFECTS_TOLD else f"{len(seen)} residents"
        knows = f"{who} know{'s' * (len(seen) == 1)} of it" if seen else "Nobody knows of it yet"
        if circumstance.place:
            knows += f", and whoever comes to {self.tick.wording.format_field(circumstance.place, 'place')} will see"
        elif len(seen) < (1 if circumstance.to else len(world.residents)):
            knows += f", and {world.name(circumstance.to) if circumstance.to else 'the rest'} will on waking"
        changes = [it.text for it in later if event.id in it.causes and it.type != "fact_arose" and it.text]
        return [f"{world.now}: {event.text}", f"{knows}.", *changes[:MOST_EFFECTS_TOLD]]
