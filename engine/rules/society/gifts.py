"""A gift of coins, and whether it is taken."""

from collections.abc import Iterator

from engine.rules.society.ledger import payment
from engine.rules.society.loans import AboutCoins, may_ask, spare, sum_in_words
from engine.rules.society.speech import REBUFFED, SETTLED, Speech, speech
from engine.rules.society.ties import shift
from engine.rules.tool import Option
from engine.rules.view import Turn, View
from engine.state.events import Between
from engine.state.world import Matter
from engine.talk.messages import Said


class Gave(Between):
    sentence = "{actor:who} gave {to:whom} {coins:money}"
    weight = 6

    coins: int


@speech
class Give(AboutCoins, frozen=True):
    act = "give"
    verb = "offered {to:whom} {detail} as a gift"
    opens = True
    lines_needed = 2

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        coins = max(1, view.config.money.short_below // 2)
        facts = view.world.facts
        heard_of_trouble = any(
            facts[known].about == view.other and facts[known].kind == "secret" for known in view.me.beliefs
        )
        if heard_of_trouble and spare(view) > 5 * coins and view.tie.warmth > 0.2 and may_ask(view):
            appeal = 0.45 * view.soul.trait("generous") + 0.3 * view.tie.warmth
            label = f"offer {view.other_name} {view.town.money(coins)} as a gift"
            yield Option(label, cls(coins=coins), appeal, sum_in_words(view, coins))

    def follow(self, turn: Turn, said: Said) -> Matter:
        turn.me.own_tie(said.to).last_asked = turn.world.tick
        return Matter(kind="gift", binding=True, coins=self.coins)


@speech
class AcceptGift(Speech, frozen=True):
    act = "accept"
    verb = "thanked {to:whom}"
    answers = ("gift",)

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        label = f"accept the {view.town.money(view.matter.coins)} from {view.other_name}"
        yield Option(label, cls(), 0.85 if view.short else 0.45, topic="thanks")

    def obstacle(self, view: View) -> str | None:
        return "the money was gone" if view.world.residents[view.other].coins < view.matter.coins else None

    def follow(self, turn: Turn, said: Said) -> Matter:
        gift = turn.record(Gave(actor=said.to, to=turn.id, coins=turn.matter.coins))
        turn.tick.record(payment(said.to, turn.id, gift.coins, "a gift"), gift)
        shift(turn.tick, turn.id, said.to, "a gift", gift, warmth=0.2)
        turn.me.change(mood=8)
        return SETTLED


@speech
class DeclineGift(Speech, frozen=True):
    act = "decline"
    verb = "would not take {to:whose} money"
    answers = ("gift",)
    weight = 4

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        yield Option(f"refuse to take charity from {view.other_name}", cls(), 0.2 + 0.8 * view.soul.trait("proud"))

    def follow(self, turn: Turn, said: Said) -> Matter:
        return REBUFFED
