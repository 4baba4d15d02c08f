"""The moves that open a haggle, and the Doctor's."""

from collections.abc import Iterator
from typing import ClassVar

from engine.rules.society.ties import shift
from engine.rules.tool import Option
from engine.rules.view import Turn, View
from engine.rulesets.village.body import treat
from engine.rulesets.village.game import ailment, game_of, stock
from engine.rulesets.village.market import described, lot, need
from engine.rulesets.village.moves import Action, Move, at, at_large, is_open, move, post_of
from engine.rulesets.village.numbers import FOOD, MEDICINE, TREATMENT, numbers_of, place_id
from engine.state.world import Channel, Matter
from engine.talk import tasks
from engine.talk.messages import open_conversation

SULK_TURNS, SULK = 2, 0.4
"""How long a failed haggle puts a villager off the same partner, and by how much appeal."""


def begin_talk(turn: Turn, other: str, matter: Matter, reason: str) -> None:
    conversation = open_conversation(turn.tick, turn.id, other, Channel(kind="place", name=turn.me.place), turn.cause)
    tasks.queue(turn.tick, conversation, turn.id, other, matter, reason)


class Deal(Move, frozen=True):
    """It is struck at the seller's post."""

    action: ClassVar[Action] = "trade"
    doing = "haggling"

    other: str
    seller: str
    item: str
    count: int

    @classmethod
    def between(cls, view: View, other: str, item: str, *, selling: bool) -> Iterator[Option]:
        tick, name = view.tick, view.world.name(other)
        seller, buyer = (view.id, other) if selling else (other, view.id)
        count, purse = lot(tick, seller, buyer, item), view.world.residents[buyer].coins
        if not count or not purse:
            return
        place = _clinic(view) if item == TREATMENT else post_of(tick, seller)
        if not is_open(view, place):
            return
        game, usual, wares = game_of(view.world), view.config.goods[item] * count, described(item, count)
        if selling:
            deed = f"treat {name} for a fee" if item == TREATMENT else f"sell {name} {wares}"
            appeal = 0.5 + 0.7 * need(tick, buyer, item)
        else:
            deed = f"pay {name} to cure you" if item == TREATMENT else f"buy {wares} from {name}"
            appeal = 0.3 + 1.3 * need(tick, buyer, item)
        appeal += 0.15 * view.me.tie(other).trust - (0.5 if purse < usual / 2 else 0)
        appeal -= 0.3 if item == FOOD and count == 1 else 0
        appeal -= SULK * (game.turn - game.villagers[view.id].refused.get(other, -SULK_TURNS) < SULK_TURNS)
        action = cls(place=place, other=other, seller=seller, item=item, count=count)
        topic = f"{'hawk' if selling else 'shop'}.{item}"
        yield Option(at(view, place, deed), action, appeal, {"other": name, "wares": wares}, topic)

    def carry_out(self, turn: Turn) -> None:
        game_of(turn.world).bids = []
        wanted = Matter(kind="deal", binding=True, subject=self.item, count=self.count, seller=self.seller)
        begin_talk(turn, self.other, wanted, "came to deal")


@move
class Sell(Deal, frozen=True):
    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        for other in at_large(view):
            for item in (FOOD, MEDICINE):
                yield from cls.between(view, other, item, selling=True)


@move
class Buy(Deal, frozen=True):
    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        for other in at_large(view):
            for item in (FOOD, MEDICINE, TREATMENT):
                yield from cls.between(view, other, item, selling=False)


@move
class Heal(Deal, frozen=True):
    """For a fee, which is haggled over."""

    action = "heal"
    doing = "healing"

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        for other in at_large(view):
            yield from cls.between(view, other, TREATMENT, selling=True)


@move
class HealFreely(Move, frozen=True):
    """With no `other`, the Doctor is the patient."""

    action = "heal"
    doing = "healing"

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        tick, place = view.tick, _clinic(view)
        is_doctor = game_of(view.world).villagers[view.id].role == "doctor"
        if not (is_doctor and stock(tick, view.id, MEDICINE) and is_open(view, place)):
            return
        if condition := ailment(tick, view.id, severe=True):
            yield Option(at(view, place, f"cure your own {condition}"), cls(place=place), 1.6, topic="nurse.self")
        for other in at_large(view):
            if urgency := need(tick, other, TREATMENT):
                name = view.world.name(other)
                broke = view.world.residents[other].coins < view.config.goods[TREATMENT] / 2
                pity = view.soul.trait("generous") * urgency + 0.5 * view.me.tie(other).trust
                label = at(view, place, f"cure {name} for nothing")
                yield Option(label, cls(place=place, other=other), pity if broke else 0.1, {"other": name}, "nurse")

    def carry_out(self, turn: Turn) -> None:
        treat(turn.tick, turn.id, self.other or turn.id, turn.cause)
        if self.other:
            thanks = numbers_of(turn.town).petitions.trust
            shift(turn.tick, self.other, turn.id, "a cure for nothing", turn.cause, trust=thanks, warmth=thanks)


def _clinic(view: View) -> str:
    return place_id(view.town, numbers_of(view.town).places.heal)
