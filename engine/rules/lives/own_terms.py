"""The moves that are possible on a speaker's own terms, which a move's `at_will` states apart from how likely it is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine.placeholders import fill
from engine.rules.lives import moves
from engine.rules.lives.effects.money import Pay
from engine.rules.lives.repertoire import Move, repertoire_of
from engine.rules.scope import Scope
from engine.rules.society.speech import may_change_the_subject
from engine.rules.view import View

BLANKS = {"coins": "<sum>", "terms": "<about>", "place": "<place>", "time": "<day, hour>", "third": "<person>"}
"""The roles that a speaker may fill, as a label shows them."""


@dataclass(frozen=True)
class OpenMove:
    """One move with some of its roles filled. The speaker fills the `blanks`. If it `spends`, they need the sum."""

    move: Move
    scope: Scope
    blanks: tuple[str, ...]

    @property
    def label(self) -> str:
        phrase = self.move.table.phrase
        return self.scope.fill(fill(phrase, {role: blank for role, blank in BLANKS.items() if role in self.blanks}))

    @property
    def spends(self) -> bool:
        trial = Scope(self.scope.view, {"coins": 100, "terms": "", **self.scope.cast}, None, self.move.name)
        effects = (it for step in (self.move.step, *self.move.answers.values()) for it in moves.effects_of(step, trial))
        return "coins" in self.blanks and any(isinstance(it, Pay) and it.payer == trial.view.id for it in effects)


def ways(view: View) -> Iterator[OpenMove]:
    """One may be put in place of an answer. The last move may be put again, and so may one that got no answer."""
    if not view.conversation or not may_change_the_subject(view) or view.depth + 2 > view.config.talk.max_depth:
        return
    made = {message.move for message in view.conversation.messages if message.author == view.id}
    answered = {message.move.partition(".")[0] for message in view.conversation.messages if "." in message.move}
    again = view.matter.move.partition(".")[0]
    for move in repertoire_of(view.town).moves.values():
        # Whether to say a private thing within earshot is the speaker's own affair.
        fits_the_setting = not view.in_chat or move.table.setting == "chats too"
        if move.at_will and fits_the_setting and moves.suits(view, move, view.other):
            people = Scope(view, {"actor": view.id, "other": view.other}, None, move.name)
            for scope in moves.filled(people, move.at_will.roles):
                blanks = tuple(role for role, _ in move.roles if role not in scope.cast)
                was_pushed_aside = move.answers and move.name not in (*answered, again)
                is_new = move.name not in made or was_pushed_aside or (move.name == again and blanks)
                if is_new and all(holds(scope) for holds in move.at_will.when):
                    yield OpenMove(move, scope, blanks)


def obstacle(move: Move, scope: Scope, blanks: tuple[str, ...]) -> str | None:
    """Why a move cannot be made with the roles that its speaker has filled."""
    view, cast = scope.view, scope.cast
    if "third" in cast and (cast["third"] not in view.world.residents or cast["third"] in (view.id, view.other)):
        return "it takes a third person"
    if "time" in cast and "place" in blanks:
        place = view.town.map.places[str(cast["place"])]
        if not view.is_open(place, int(cast["time"]) - view.world.tick):
            return f"{place.name} is shut then"
    is_possible = move.at_will and all(holds(scope) for holds in move.at_will.when)
    return None if is_possible and moves.is_open_to(replace(move.step, when=()), scope) else "the moment had passed"
