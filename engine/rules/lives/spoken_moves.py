"""A move in conversation: it is put, perhaps questioned and pleaded, and answered in the other's own turn."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

from engine.rules.action import Action
from engine.rules.effect import Effect
from engine.rules.lives import moves, offers, own_terms
from engine.rules.lives.effects.money import Pay, Repay
from engine.rules.lives.repertoire import Move, MovePart, repertoire_of
from engine.rules.scope import Scope, template
from engine.rules.society.declared import Declared, Unfilled, required
from engine.rules.society.promises import KEEP_MY_WORD
from engine.rules.society.rumours import spread
from engine.rules.society.smalltalk import can_just_talk
from engine.rules.society.speech import (
    WORTH_GOING_ON_FOR,
    Speech,
    go_on,
    has_time_to_idle,
    raise_voice,
    speak,
    speech,
    step_aside,
)
from engine.rules.tool import Option
from engine.rules.view import FREE_TO_SPEAK, Turn, View
from engine.state.basics.sums import Sum
from engine.state.repertoire import AnswerTable, Tag
from engine.state.world import Matter
from engine.talk.messages import Said

CAME_FOR_IT, MEANT_TO_ANYWAY, FOLLOWS_ON = 0.9, 0.4, 0.25
"""Appeal that a move gains."""
WEIGHTY, MOMENTOUS = 4, 6
"""A weighty move may be questioned, and its answer gets a last word. From a model, only a momentous one does."""


def _particulars(step: MovePart, scope: Scope) -> dict[str, Any]:
    roles = scope.roles()
    detail = roles["fact"] if step.tells_fact else scope.slots().get("coins") or roles.get("terms", "")
    return {
        "act": step.table.act or step.mark.rpartition(".")[2],
        "move": step.mark,
        "verb": "",
        "told": template(step.table.told),
        "roles": roles,
        "memorable": max(2, round(step.table.drama)),
        "detail": detail,
    }


def _let_slip(turn: Turn, said: Said, step: MovePart, scope: Scope) -> None:
    if step.tells_fact:
        spread(turn.tick, turn.id, said, turn.world.facts[int(scope.cast["fact"])], str(scope.roles()["fact"]))


def _paid_by(resident: str, effects: Iterable[Effect]) -> float:
    payments = (it for it in effects if isinstance(it, Pay | Repay))
    return sum(it.coins for it in payments if resident == (it.payer if isinstance(it, Pay) else it.debtor))


def _gist(turn: Turn) -> str:
    assert turn.conversation
    return turn.conversation.messages[-1].gist


def _settings_that_fit(view: View) -> set[str]:
    conversation = view.conversation
    if conversation is None:
        return {"chats too", "anywhere", "in person"}
    if view.in_chat:
        return {"chats too"}
    if conversation.channel.kind == "call":
        return {"anywhere"}
    is_overheard = conversation.listeners or conversation.members[2:]
    return {"chats too", "anywhere", "in person", *([] if is_overheard else ["private"])}


def _ways_to_open(view: View, answered: str) -> Iterator[tuple[moves.Prospect, float]]:
    """Each move that is open, with what this talk adds to its appeal. `answered` is the last "move.answer"."""
    matter = view.matter
    if matter.kind == "open" and moves.OFFER in matter.cast:
        yield from ((it, CAME_FOR_IT) for it in [moves.still_possible(view, matter.move, matter.cast, None)] if it)
    if matter.cue:
        cued = repertoire_of(view.town).on_cue(matter.cue)
        yield from ((way, 0) for way in moves.prospects(view, cued, view.other))
    if matter.binding:
        return
    made = {message.move for message in view.conversation.messages} if view.conversation else set()
    meant = {it.move for it in view.me.intentions if it.other == view.other and not it.result}
    openers = repertoire_of(view.town).openers(frozenset(_settings_that_fit(view)), answered)
    fitting = [move for move in openers if move.name not in made] if made else openers
    if matter.kind == "rebuffed" or _drama_of(view, answered) >= WEIGHTY:
        # A pleasantry would spoil the moment.
        fitting = [move for move in fitting if not move.is_light]
    for way in moves.prospects(view, fitting, view.other):
        name = way.move.name
        bonus = CAME_FOR_IT if name == view.matter.move else MEANT_TO_ANYWAY if name in meant else 0
        yield way, bonus + FOLLOWS_ON * (answered in way.move.table.replies_to)


def _drama_of(view: View, answered: str) -> float:
    name, _, answer = answered.partition(".")
    move = repertoire_of(view.town).moves.get(name) if answer else None
    return move.answers[answer].table.drama if move and answer in move.answers else 0


def _is_idle(view: View, move: Move) -> bool:
    """Whether a move was not planned, and is a pleasantry, or a slight one that they have been taking round."""
    meant = (it.move for it in view.me.intentions if it.other == view.other and not it.result)
    is_for_anybody = move.table.toward == "anyone" and move.table.drama < WEIGHTY
    is_stale = is_for_anybody and any(it.startswith(f"{move.name}/") for it in view.me.on_hold)
    return (move.is_light or is_stale) and move.name not in (view.matter.move, *meant)


class _WithEffects(Speech, frozen=True):
    """A line from a move's table. What it changes is in its action's effects."""

    leaves_state_to_effects = True

    def apply(self, turn: Turn) -> None:
        speak(turn, self)

    def spends(self, turn: Turn) -> float:
        return _paid_by(turn.id, self.as_action(turn).effects)


@speech
class MakeMove(moves.OnAMove, _WithEffects, frozen=True):
    """Puts a move to the listener. With `blanks`, which may be none, it is on the speaker's own terms."""

    opens = True
    answers = ("cue",)
    lines_needed = 2

    blanks: tuple[str, ...] | None = None
    needs_the_sum: bool = False
    aside: bool = False

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        return (way.option(cls(**way.fields), bonus) for way, bonus in _ways_to_open(view, view.matter.move))

    @classmethod
    def best_offer(cls, view: View) -> Option | None:
        """The most appealing move. Only that one is put into words, which saves time."""
        ways = _ways_to_open(view, view.matter.move)
        way, bonus = max(ways, key=lambda entry: entry[0].appeal + entry[1], default=(None, 0))
        return way.option(cls(**way.fields), bonus) if way else None

    @classmethod
    def possible(cls, view: View) -> Iterator[Option]:
        likely, ways, matter = list(cls.options(view)), list(own_terms.ways(view)), view.matter
        serving = {it.action.move: it.action.ambition for it in likely if isinstance(it.action, MakeMove)}
        if matter.ambition and matter.cast.get("actor") == view.id:
            serving[matter.move.partition(".")[0]] = matter.ambition
        # On terms of the speaker's own, a move is not what an ambition was after, so the likely one stays beside it.
        replaced = {way.move.name for way in ways if "terms" not in way.blanks}
        yield from (option for option in likely if option.action.family not in replaced)
        for way in ways:
            name, cast, blanks = way.move.name, way.scope.cast, way.blanks
            serves = None if "terms" in blanks else serving.get(name) or moves.served_by(way.move, way.scope)
            yield Option(
                way.label, cls(move=name, cast=cast, ambition=serves, blanks=blanks, needs_the_sum=way.spends), 0
            )

    def filled(self, declared: Declared) -> Self:
        given: dict[str, tuple[str | float, str]] = {
            **{"coins": (declared.sum, "sum"), "terms": (declared.about, "about"), "time": (declared.time, "hour")},
            **{"third": (declared.person, "person"), "place": (declared.place, "place")},
        }
        cast = self.cast | {role: required(*given[role]) for role in self.blanks or ()}
        if self.needs_the_sum and declared.sum > declared.purse:
            raise Unfilled(f"it offered {declared.sum}, and you have only {declared.purse}")
        due = {"time": declared.due} if declared.due and "coins" in (self.blanks or ()) else {}
        return self.model_copy(update={"cast": {**due, **cast}})

    def obstacle(self, view: View) -> str | None:
        if self.blanks is not None and not moves.suits(view, self._way(view)[0], view.other):
            return "it would not be proper"
        if self.blanks is not None:
            return own_terms.obstacle(*self._way(view), self.blanks)
        way = self.prospect(view)
        return None if way and way.scope.cast == self.cast else "the moment had passed"

    def _way(self, view: View) -> tuple[Move, Scope]:
        scope = Scope(view, self.cast, view.world.ambitions.get(self.ambition or 0), self.move)
        return repertoire_of(view.town).moves[self.move], scope

    def is_idle(self, view: View) -> bool:
        return _is_idle(view, self._way(view)[0])

    def particulars(self, view: View) -> dict[str, Any]:
        move, scope = self._way(view)
        return _particulars(move.step, scope)

    def as_action(self, turn: Turn) -> Action:
        if self.obstacle(turn):
            return super().as_action(turn)
        move, scope = self._way(turn)
        told = [] if move.answers else [moves.account_of(move, move.step, scope, self.ambition)]
        return Action(moves.effects_of(move.step, scope), told, turn, self, due=int(self.cast.get("time", 0)))

    def tags(self, view: View) -> tuple[Tag, ...]:
        move, _ = self._way(view)
        return moves.tags_of(move, move.step)

    def before_effects(self, turn: Turn) -> None:
        move, scope = self._way(turn)
        if self.aside:
            step_aside(turn)
        if move.table.loud or (move.step.table.face == "angry" and not move.step.tells_fact):
            raise_voice(turn)
        said = self.utter(turn)
        moves.begin(move, scope)
        _let_slip(turn, said, move.step, scope)

    def after_effects(self, turn: Turn) -> None:
        if not self._way(turn)[0].answers:
            return go_on(turn, FREE_TO_SPEAK if self.move == KEEP_MY_WORD else None)
        turn.me.note_result(self.move, turn.other, f"I put it to {turn.other_name}, and got neither a yes nor a no.")
        terms = self.model_dump(include={"move", "cast", "ambition"})
        return go_on(turn, Matter(kind="move", binding=True, subject=_gist(turn), **terms))


def _put_to(view: View) -> tuple[Move, Scope] | None:
    """The move that is to be answered, unless an edit has taken it or one of its people away."""
    move, cast = repertoire_of(view.town).moves.get(view.matter.move), view.matter.cast
    fits = move is not None and all(role in cast for role, _ in move.roles)
    return (move, Scope(view, cast, None, move.name)) if move and fits else None


@speech
class AnswerMove(_WithEffects, frozen=True):
    """Answers the move that has been put. A free reply may lower its `coins`, or name the day they are `due`."""

    answers = ("move",)

    answer: str
    coins: Sum = 0
    due: int = 0

    @property
    def family(self) -> str:
        return self.answer

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if put := _put_to(view):
            move, scope = put
            for key, step in move.answers.items():
                if moves.is_open_to(step, scope) and (key != offers.YES or offers.may_be_taken(view)):
                    appeal = (step.appeal(scope) or 0) - moves.reluctance(move, step, scope)
                    yield moves.option_for(move, step, scope, cls(answer=key), appeal)

    @classmethod
    def possible(cls, view: View) -> Iterator[Option]:
        """Leaves out an answer that repays a sum which its label does not name. A model's words could contradict it."""
        for option in cls.options(view):
            repaid = moves.effects_of(*cls(answer=option.action.family)._way(view)[1:])
            unnamed = any(isinstance(it, Repay) and view.town.money(it.coins) not in option.label for it in repaid)
            if not (unnamed and can_just_talk(view)):
                yield option

    def gives_a_secret_away(self, view: View) -> bool:
        _, step, scope = self._way(view)
        return step.tells_fact and view.world.facts[int(scope.cast["fact"])].kind == "secret"

    def filled(self, declared: Declared) -> Self:
        return self.model_copy(update={"coins": declared.sum or declared.pays, "due": declared.due})

    def obstacle(self, view: View) -> str | None:
        put = _put_to(view) if view.matter.kind == "move" else None
        is_open = put and self.answer in put[0].answers and moves.is_open_to(*self._way(view)[1:])
        is_on_offer = self.answer != offers.YES or offers.is_standing(view)
        return None if is_open and is_on_offer else "the moment had passed"

    def _way(self, view: View) -> tuple[Move, MovePart, Scope]:
        put = _put_to(view)
        assert put, "an answer is checked again before it is given"
        (move, scope), step = put, put[0].answers[self.answer]
        assert isinstance(step.table, AnswerTable)
        if step.table.or_less and 0 < self.coins < float(scope.cast.get("coins", 0)):
            scope.cast = scope.cast | {"coins": self.coins}
        if self.due and "coins" in scope.cast and "place" not in scope.cast:
            scope.cast = scope.cast | {"time": self.due}
        return move, step, scope

    def particulars(self, view: View) -> dict[str, Any]:
        return _particulars(*self._way(view)[1:])

    def as_action(self, turn: Turn) -> Action:
        if self.obstacle(turn):
            return super().as_action(turn)
        move, step, scope = self._way(turn)
        told, effects = moves.account_of(move, step, scope, turn.matter.ambition), moves.effects_of(step, scope)
        action = Action(effects, [told], turn, self, told.actor, due=int(scope.cast.get("time", 0)))
        return offers.taken(action, turn) if self.answer == offers.YES else action

    def tags(self, view: View) -> tuple[Tag, ...]:
        return moves.tags_of(*self._way(view)[:2])

    def before_effects(self, turn: Turn) -> None:
        _, step, scope = self._way(turn)
        if step.table.face == "angry" and not step.tells_fact and "fact" not in scope.cast:
            raise_voice(turn)
        _let_slip(turn, self.utter(turn), step, scope)

    def after_effects(self, turn: Turn) -> None:
        move, step, scope = self._way(turn)
        assert isinstance(step.table, AnswerTable)
        if move.is_romantic and step.table.leaves == "rebuffed":
            # Whoever has just said "not yet" does not ask the same thing that evening.
            moves.rest(turn, move, turn.other)
        if step.table.leaves == "over" or turn.other in turn.world.leaving:
            return go_on(turn, None)
        asker = _facing(turn, turn.other)
        if turn.is_parting and any(way.move.table.only_in_reply for way, _ in _ways_to_open(asker, step.mark)):
            # The talk must go on, since an apology, say, can be accepted only now.
            turn.is_parting = False
        may_idle = has_time_to_idle(asker)
        last_word = step.table.drama >= (WEIGHTY if may_idle else MOMENTOUS) and step.table.leaves != "settled"
        ways = (it for it in _ways_to_open(asker, step.mark) if may_idle or not _is_idle(asker, it[0].move))
        goes_on = last_word or any(way.appeal + bonus >= WORTH_GOING_ON_FOR for way, bonus in ways)
        matter = Matter(kind=step.table.leaves, subject=_gist(turn), move=step.mark, cast=scope.cast)
        return go_on(turn, matter if goes_on else None)


def would_pay(view: View) -> float:
    """The sum of a move that is put to them, if an answer could take it from their own purse."""
    if view.matter.kind != "move" or not (put := _put_to(view)):
        return 0
    effects = (effect for step in put[0].answers.values() for effect in moves.effects_of(step, put[1]))
    return float(view.matter.cast.get("coins", 0)) if _paid_by(view.id, effects) else 0


def _facing(turn: Turn, speaker: str) -> View:
    assert turn.task
    task = turn.task.model_copy(update={"resident": speaker, "to": turn.id, "matter": Matter(kind="settled")})
    return View(turn.tick, speaker, task)


@speech
class AskWhy(Speech, frozen=True):
    act = "ask"
    verb = "asked {to:whom} for a reason"
    answers = ("move",)
    is_only_talk = True

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        matter, put = view.matter, _put_to(view)
        aim = view.world.ambitions.get(matter.ambition or 0)
        room = view.depth + 3 <= view.config.talk.max_depth
        if put and aim and room and put[0].table.drama >= WEIGHTY and not matter.round and put[0].table.discloses:
            best = max((option.appeal for option in AnswerMove.offers(view)), default=0)
            topic = f"ask_why.{matter.move}"
            doubt = 0.15 * view.trait("nosy") - 0.12 * (aim.marks.get(matter.move, 1) - 1)
            label = put[1].fill("ask {actor} why this is so important to {actor:him}")
            yield Option(label, cls(), best + doubt, topic=topic)

    def follow(self, turn: Turn, said: Said) -> Matter:
        return turn.matter.model_copy(update={"kind": "why"})


@speech
class Plead(Speech, frozen=True):
    act = "tell"
    verb = "gave {to:whom} a reason"
    answers = ("why",)
    weight = 3

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if aim := view.world.ambitions.get(view.matter.ambition or 0):
            kind = repertoire_of(view.town).kinds.get(aim.kind)
            own = next((bound.pleas for bound in view.soul.front.ambitions if bound.want == aim.want), ())
            topic, lines = ("own", own) if own else (f"plea/{aim.kind}", kind.table.pleas if kind else ())
            appeal = 1 - 0.4 * view.trait("proud") + 0.2 * view.tie.trust
            slots = Scope(view, aim.cast).slots()
            slots.pop("fact", None)
            yield Option(
                f"tell {view.other_name} why it is important, which is this aim: ‘{aim.want.rstrip('.')}’",
                cls(),
                appeal,
                slots,
                topic if lines else "give_a_reason",
                lines,
            )

    def follow(self, turn: Turn, said: Said) -> Matter:
        return turn.matter.model_copy(update={"kind": "move", "pleaded": True, "round": 1})


@speech
class Insist(Speech, frozen=True):
    act = "refuse"
    verb = "would give {to:whom} no reason"
    answers = ("why",)

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        yield Option(
            f"give {view.other_name} no reason, and ask for an answer", cls(), 0.2 + 0.45 * view.trait("proud")
        )

    def follow(self, turn: Turn, said: Said) -> Matter:
        return turn.matter.model_copy(update={"kind": "move", "round": 1})
