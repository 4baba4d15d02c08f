"""A move in conversation: it is put, perhaps questioned and pleaded, and answered in the other's own turn."""

from collections.abc import Iterator
from typing import Any

from engine.rules.lives import moves
from engine.rules.lives.effects.money import Pay, Repay
from engine.rules.lives.repertoire import Move, Step, repertoire_of
from engine.rules.lives.scope import Scope, template
from engine.rules.society.rumours import spread
from engine.rules.society.speech import WORTH_GOING_ON_FOR, Speech, speech
from engine.rules.tool import Option
from engine.rules.view import Turn, View
from engine.state.repertoire import AnswerTable
from engine.state.world import Matter
from engine.talk.messages import Said

CAME_FOR_IT, MEANT_TO_ANYWAY, FOLLOWS_ON = 0.9, 0.4, 0.25
"""Appeal that a move gains."""
WEIGHTY = 4
"""A move with this much drama may be questioned, and its answer gets a last word."""


def _particulars(step: Step, scope: Scope) -> dict[str, Any]:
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


def _let_slip(turn: Turn, said: Said, step: Step, scope: Scope) -> None:
    if step.tells_fact:
        spread(turn, said, turn.world.facts[int(scope.cast["fact"])], str(scope.roles()["fact"]))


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


def openings(view: View, answered: str) -> Iterator[Option]:
    """`answered` is the "move.answer" that the other has just given, if any."""
    return (way.option(MakeMove(**way.fields), bonus) for way, bonus in _ways_to_open(view, answered))


def _ways_to_open(view: View, answered: str) -> Iterator[tuple[moves.Prospect, float]]:
    """Each with what this talk adds to its appeal."""
    made = {message.move for message in view.conversation.messages} if view.conversation else set()
    meant = {it.move for it in view.me.intentions if it.other == view.other and not it.result}
    openers = repertoire_of(view.town).openers(frozenset(_settings_that_fit(view)), answered)
    fitting = [move for move in openers if move.name not in made] if made else openers
    for way in moves.prospects(view, fitting, view.other):
        name = way.move.name
        bonus = CAME_FOR_IT if name == view.matter.move else MEANT_TO_ANYWAY if name in meant else 0
        yield way, bonus + FOLLOWS_ON * (answered in way.move.table.replies_to)


@speech
class MakeMove(moves.OnAMove, Speech, frozen=True):
    opens = True
    lines_needed = 2

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        return openings(view, view.matter.move)

    @classmethod
    def best_offer(cls, view: View) -> Option | None:
        """Only that one is put into words."""
        ways = _ways_to_open(view, view.matter.move)
        way, bonus = max(ways, key=lambda entry: entry[0].appeal + entry[1], default=(None, 0))
        return way.option(cls(**way.fields), bonus) if way else None

    def obstacle(self, view: View) -> str | None:
        way = self.prospect(view)
        return None if way and way.scope.cast == self.cast else "the moment had passed"

    def _way(self, view: View) -> tuple[Move, Scope]:
        scope = Scope(view, self.cast, view.world.ambitions.get(self.ambition or 0), self.move)
        return repertoire_of(view.town).moves[self.move], scope

    def particulars(self, view: View) -> dict[str, Any]:
        move, scope = self._way(view)
        return _particulars(move.step, scope)

    def follow(self, turn: Turn, said: Said) -> Matter | None:
        move, scope = self._way(turn)
        moves.begin(move, scope)
        _let_slip(turn, said, move.step, scope)
        if not move.answers:
            moves.conclude(move, move.step, scope, self.ambition, said, said.witnesses)
            return None
        moves.note_result(turn.world, turn.id, self.move, said.to, f"I got no answer from {turn.other_name}.")
        moves.carry_out(move.step, scope, said, said.witnesses)
        gist = said.text.partition(": “")[0]
        return Matter(kind="move", binding=True, subject=gist, move=self.move, cast=self.cast, ambition=self.ambition)


def _put_to(view: View) -> tuple[Move, Scope] | None:
    """The move that is to be answered, unless an edit has taken it or one of its people away."""
    move, cast = repertoire_of(view.town).moves.get(view.matter.move), view.matter.cast
    fits = move is not None and all(role in cast for role, _ in move.roles)
    return (move, Scope(view, cast, None, move.name)) if move and fits else None


@speech
class AnswerMove(Speech, frozen=True):
    answers = ("move",)

    answer: str

    @property
    def family(self) -> str:
        return self.answer

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if put := _put_to(view):
            move, scope = put
            for key, step in move.answers.items():
                if moves.is_open_to(step, scope):
                    yield moves.option_for(move, step, scope, cls(answer=key), step.appeal(scope) or 0)

    def _way(self, view: View) -> tuple[Move, Step, Scope]:
        put = _put_to(view)
        assert put, "an answer is checked again before it is given"
        return put[0], put[0].answers[self.answer], put[1]

    def particulars(self, view: View) -> dict[str, Any]:
        return _particulars(*self._way(view)[1:])

    def follow(self, turn: Turn, said: Said) -> Matter | None:
        move, step, scope = self._way(turn)
        _let_slip(turn, said, step, scope)
        moves.conclude(move, step, scope, turn.matter.ambition, said, said.witnesses)
        assert isinstance(step.table, AnswerTable)
        if step.table.leaves == "over" or said.to in turn.world.leaving:
            return None
        last_word = step.table.drama >= WEIGHTY and step.table.leaves != "settled"
        ways = _ways_to_open(_facing(turn, said.to), step.mark)
        more = (way.appeal + bonus >= WORTH_GOING_ON_FOR for way, bonus in ways)
        gist = said.text.partition(": “")[0]
        return (
            Matter(kind=step.table.leaves, subject=gist, move=step.mark, cast=scope.cast)
            if last_word or any(more)
            else None
        )


def lower_the_sum(turn: Turn, answer: str, coins: float) -> None:
    """Before an answer that may be given for less than was asked."""
    put, asked = _put_to(turn), float(turn.matter.cast.get("coins", 0))
    step = put[0].answers.get(answer) if put else None
    if step and isinstance(step.table, AnswerTable) and step.table.or_less and 0 < coins < asked:
        turn.matter = turn.matter.model_copy(update={"cast": turn.matter.cast | {"coins": coins}})


def repays_an_unnamed_sum(view: View, option: Option) -> bool:
    """Such an answer could contradict the sum in a model's words."""
    if not (isinstance(option.action, AnswerMove) and (put := _put_to(view))):
        return False
    effects = (make(put[1]) for make in put[0].answers[option.action.answer].effects)
    return any(isinstance(it, Repay) and view.town.money(it.coins) not in option.label for it in effects)


def would_pay(view: View) -> float:
    """The sum of a move that is put to them, if an answer could take it from their own purse."""
    if view.matter.kind != "move" or not (put := _put_to(view)):
        return 0
    effects = (make(put[1]) for step in put[0].answers.values() for make in step.effects)
    payers = (it.payer if isinstance(it, Pay) else it.debtor for it in effects if isinstance(it, Pay | Repay))
    return float(view.matter.cast.get("coins", 0)) if view.id in payers else 0


def _facing(turn: Turn, speaker: str) -> View:
    assert turn.task
    task = turn.task.model_copy(update={"resident": speaker, "to": turn.id, "matter": Matter(kind="settled")})
    return View(turn.tick, speaker, task)


@speech
class AskWhy(Speech, frozen=True):
    act = "ask"
    verb = "asked {to:whom} why it mattered so much"
    answers = ("move",)

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        matter, put = view.matter, _put_to(view)
        aim = view.world.ambitions.get(matter.ambition or 0)
        room = view.depth + 3 <= view.config.talk.max_depth
        if put and aim and room and put[0].table.drama >= WEIGHTY and not matter.round and put[0].table.discloses:
            best = max((option.appeal for option in AnswerMove.offers(view)), default=0)
            doubt = 0.15 * view.soul.trait("nosy") - 0.12 * (aim.marks.get(matter.move, 1) - 1)
            yield Option(f"ask {view.other_name} why it matters so much", cls(), best + doubt)

    def follow(self, turn: Turn, said: Said) -> Matter:
        return turn.matter.model_copy(update={"kind": "why"})


@speech
class Plead(Speech, frozen=True):
    act = "tell"
    verb = "told {to:whom} why it mattered"
    answers = ("why",)
    weight = 3

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if aim := view.world.ambitions.get(view.matter.ambition or 0):
            kind = repertoire_of(view.town).kinds.get(aim.kind)
            own = next((bound.pleas for bound in view.soul.front.ambitions if bound.want == aim.want), ())
            topic, lines = ("own", own) if own else (f"plea/{aim.kind}", kind.table.pleas if kind else ())
            appeal = 1 - 0.4 * view.soul.trait("proud") + 0.2 * view.tie.trust
            slots = Scope(view, aim.cast).slots()
            slots.pop("fact", None)
            yield Option(f"tell {view.other_name} why it matters", cls(), appeal, slots, topic, lines)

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
            f"give {view.other_name} no reason, and ask for an answer", cls(), 0.2 + 0.45 * view.soul.trait("proud")
        )

    def follow(self, turn: Turn, said: Said) -> Matter:
        return turn.matter.model_copy(update={"kind": "move", "round": 1})
