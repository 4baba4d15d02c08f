"""What a capable model may say besides its menu: a move on its own terms, and talk that is no move at all."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from engine.rules.lives import moves, scenes, standing
from engine.rules.lives.effect import in_days
from engine.rules.lives.effects.money import Pay
from engine.rules.lives.repertoire import Move, repertoire_of
from engine.rules.lives.scope import SLOT, Scope
from engine.rules.society import trade
from engine.rules.society.speech import SETTLED, Speech
from engine.rules.tool import Option, Tool
from engine.rules.view import FREE_TO_SPEAK, Turn, View
from engine.state.sums import Sum
from engine.state.world import Matter
from engine.talk.messages import Said

HAVE_A_WORD = "have_a_word"
"""The move that stands in a plan for a talk whose purpose is only in its reason."""
BLANKS = {"coins": "<sum>", "terms": "<about>", "place": "<place>", "time": "<day, hour>", "third": "<person>"}
"""The roles that a speaker may fill, as a label shows them."""
LINES_TO_GET_AN_ANSWER = 3


def with_the_day(turn: Turn, line: Tool, days: int) -> Tool:
    """A day that either side names for a sum is the day that it falls due."""
    due = in_days(turn.tick, days, turn.config.society.loan_due_at)
    if isinstance(line, PutAtWill) and "coins" in line.blanks and "time" not in line.cast:
        return line.model_copy(update={"cast": line.cast | {"time": due}})
    if isinstance(line, scenes.AnswerMove) and "coins" in turn.matter.cast and "place" not in turn.matter.cast:
        turn.matter = turn.matter.model_copy(update={"cast": turn.matter.cast | {"time": due}})
    return line


def _step_aside(turn: Turn) -> None:
    assert turn.conversation
    turn.conversation.listeners = []


class PutAtWill(scenes.MakeMove, frozen=True):
    """A move whose `blanks` the speaker fills. If it `spends`, they must have the sum."""

    blanks: tuple[str, ...] = ()
    spends: bool = False
    aside: bool = False

    def utter(self, turn: Turn) -> Said:
        if self.aside:
            _step_aside(turn)
        return super().utter(turn)

    def obstacle(self, view: View) -> str | None:
        move, scope = self._way(view)
        cast, world = self.cast, view.world
        if "third" in cast and (cast["third"] not in world.residents or cast["third"] in (view.id, view.other)):
            return "there is no such third person"
        if self.spends and float(cast["coins"]) > view.me.coins:
            return "they have not got that much"
        if "time" in cast and "place" in self.blanks:
            place = view.town.map.places[str(cast["place"])]
            if not view.is_open(place, int(cast["time"]) - world.tick):
                return f"{place.name} is shut then"
        allowed = move.at_will and all(holds(scope) for holds in move.at_will.when)
        return None if allowed and moves.is_open_to(replace(move.step, when=()), scope) else "the moment had passed"


def openings(view: View, usual: list[Option]) -> Iterator[Option]:
    """Each move that may be made at will, also in place of an answer to one."""
    matter, conversation = view.matter, view.conversation
    assert conversation
    if not has_the_floor(view) or view.depth + 2 > view.config.talk.max_depth:
        return
    made = {message.move for message in conversation.messages if message.author == view.id}
    # The move that was just questioned or answered may be put again, on other terms.
    again = matter.move.partition(".")[0]
    serving = {it.action.move: it.action.ambition for it in usual if isinstance(it.action, scenes.MakeMove)}
    serving |= {again: matter.ambition} if again in made and matter.ambition else {}
    for move in repertoire_of(view.town).moves.values():
        if move.at_will and (move.name not in made or move.name == again) and _may_be_put(view, move):
            ways = _ways(view, move, serving.get(move.name))
            yield from (option for option in ways if move.name not in made or "<" in option.label)


def has_the_floor(view: View) -> bool:
    """They may bring up something else. A move that is put to them can wait, and a price or a question cannot."""
    return view.matter.kind in ("move", "why") or not view.matter.binding


def sales(view: View) -> Iterator[Option]:
    """Anything of their own, at their own price."""
    if not (view.matter.binding or view.in_chat) and view.depth + trade.ROUNDS < view.config.talk.max_depth:
        for item in sorted(view.me.goods):
            offer = OfferAtWill(item=item, coins=view.config.goods.get(item, 1), seller=view.id)
            yield Option(f"offer to sell {view.other_name} your {item} for <sum>", offer, 0)


def _may_be_put(view: View, move: Move) -> bool:
    """Whether to say a private thing within earshot is the speaker's own affair."""
    return moves.suits(view, move, view.other) and (not view.in_chat or move.table.setting == "chats too")


def _ways(view: View, move: Move, ambition: int | None) -> Iterator[Option]:
    assert move.at_will
    people = Scope(view, {"actor": view.id, "other": view.other}, None, move.name)
    for scope in moves.filled(people, move.at_will.roles):
        if all(holds(scope) for holds in move.at_will.when):
            blanks = tuple(role for role, _ in move.roles if role not in scope.cast)
            label = scope.fill(_blanked(move.table.phrase, blanks))
            # On terms of their own, it is not what the ambition was after.
            serves = None if "terms" in blanks else ambition or moves.served_by(move, scope)
            spends = "coins" in blanks and _spends(move, scope)
            yield Option(
                label, PutAtWill(move=move.name, cast=scope.cast, ambition=serves, blanks=blanks, spends=spends), 0
            )


def _blanked(phrase: str, blanks: tuple[str, ...]) -> str:
    return SLOT.sub(lambda slot: BLANKS[slot[1]] if slot[1] in blanks else slot[0], phrase)


def _spends(move: Move, scope: Scope) -> bool:
    trial = Scope(scope.view, {"coins": 100, "terms": "", **scope.cast}, None, move.name)
    effects = (make(trial) for step in (move.step, *move.answers.values()) for make in step.effects)
    return any(isinstance(effect, Pay) and effect.payer == scope.view.id for effect in effects)


class InOwnWords(Speech, frozen=True):
    """A line that makes no move. `about` is its subject. Said `aside`, it and the rest are not overheard.

    It `settles` a move that was put, as paying something does. Otherwise that move still awaits its answer.
    """

    act = "chat"
    verb = "said to {to:whom}"

    about: str = ""
    aside: bool = False
    settles: bool = False
    telling: str = ""
    """The claim that it passes on, if it does."""

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        matter, conversation = view.matter, view.conversation
        awaited = matter.kind in ("move", "why")
        room = view.depth + LINES_TO_GET_AN_ANSWER - (matter.kind == "why") <= view.config.talk.max_depth
        if room if awaited else matter.kind == "question" or not matter.binding:
            yield Option(f"just talk to {view.other_name}", cls(), 0)
            is_overheard = conversation and conversation.listeners and not view.in_chat
            if is_overheard and standing.may_be_alone(view.town, view.id, view.other):
                yield Option(f"draw {view.other_name} aside, out of earshot, and talk", cls(aside=True), 0)

    def obstacle(self, view: View) -> str | None:
        return None

    def particulars(self, view: View) -> dict[str, Any]:
        if self.telling:
            return {"act": "tell", "verb": "told {to:whom}", "memorable": 4, "detail": self.telling}
        if self.about:
            return {"act": "chat", "verb": "spoke to {to:whom} about {detail}", "memorable": 2, "detail": self.about}
        return super().particulars(view)

    def utter(self, turn: Turn) -> Said:
        if self.aside:
            _step_aside(turn)
        return super().utter(turn)

    def follow(self, turn: Turn, said: Said) -> Matter:
        for intention in turn.me.intentions:
            if (intention.move, intention.other) == (HAVE_A_WORD, said.to):
                intention.result = f"I spoke to {turn.other_name}."
        matter = turn.matter
        if matter.kind not in ("move", "why"):
            return FREE_TO_SPEAK
        if self.settles and matter.kind == "move":
            moves.note_result(turn.world, said.to, matter.move, turn.id, f"{turn.me.name} paid me something.")
            return SETTLED
        return matter.model_copy(update={"kind": "why" if matter.kind == "move" else "move", "round": 1})


class LeaveItOpen(Speech, frozen=True):
    """Either side ends the talk with a move neither taken nor refused."""

    act = "leave"
    verb = "left it open with {to:whom}, and parted"
    answers = ("move", "why")
    weight = 3

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        yield Option(f"leave it open for now, and say goodbye to {view.other_name}", cls(), 0)

    def follow(self, turn: Turn, said: Said) -> None:
        actor, other = (str(turn.matter.cast[role]) for role in ("actor", "other"))
        moves.note_result(turn.world, actor, turn.matter.move, other, "We left it open.")
        turn.world.residents[actor].on_hold.pop(f"{turn.matter.move}/{other}", None)


class _OwnPrice(Speech, frozen=True):
    coins: Sum

    def buys(self, view: View) -> bool:
        return getattr(self, "seller", view.matter.seller) != view.id

    def obstacle(self, view: View) -> str | None:
        return "they have not got that much" if self.buys(view) and self.coins > view.me.coins else None


class OfferAtWill(_OwnPrice, trade.Offer, frozen=True):
    """An offer at the speaker's own price."""


class CounterAtWill(_OwnPrice, trade.Counter, frozen=True):
    """Haggling at the speaker's own price."""
