"""Borrowing, repaying, and chasing a debt."""

from collections.abc import Iterator

from engine.rules.society import promises
from engine.rules.society.facts import arise
from engine.rules.society.ledger import payment
from engine.rules.society.speech import HELPED, REBUFFED, Speech, speech
from engine.rules.society.ties import LetGo, offend, shift
from engine.rules.tool import Option
from engine.rules.view import Turn, View
from engine.state.clock import MINUTES_A_DAY
from engine.state.world import Matter, Promise
from engine.talk.messages import Said

HOURS_BETWEEN_ASKING = 20
HOURS_A_DEBT_FEELS_CLOSE = 14


def _loan(view: View, by: str, to: str) -> Promise | None:
    return next((loan for loan in view.promises if (loan.kind, loan.by, loan.to) == ("loan", by, to)), None)


def _owed(view: View, by: str, to: str) -> int:
    """Both parties know this sum. No second loan is made while there is one."""
    loan = _loan(view, by, to)
    return loan.coins if loan else view.world.residents[by].tie(to).overdue


def _is_close(view: View, loan: Promise | None) -> bool:
    return loan is None or view.hours_since(loan.due) > -HOURS_A_DEBT_FEELS_CLOSE


def may_ask(view: View) -> bool:
    return view.hours_since(view.tie.last_asked) >= HOURS_BETWEEN_ASKING


def spare(view: View) -> int:
    return view.me.coins - view.me.arrears - view.config.money.short_below


def sum_in_words(view: View, coins: int) -> dict[str, str]:
    return {"coins": view.town.money(coins)}


class AboutCoins(Speech, frozen=True):
    in_chats = False
    weight = 3

    coins: int

    def detail(self, view: View) -> str:
        return view.town.money(self.coins)


@speech
class AskLoan(AboutCoins, frozen=True):
    act = "ask_loan"
    verb = "asked {to:whom} for a loan of {detail}"
    opens = True
    pressing = True
    lines_needed = 2

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if not view.short or view.tie.grudge or view.tie.at_fault or not may_ask(view):
            return
        debts = sum(loan.kind == "loan" and loan.by == view.id for loan in view.promises)
        if not _owed(view, view.id, view.other) and not _owed(view, view.other, view.id):
            floor = view.config.money.short_below
            coins = max(1, int(round(min(floor - spare(view), 2.5 * floor), -2 if floor >= 100 else 0)))
            appeal = 1.05 - 0.4 * view.soul.trait("proud") + 0.3 * view.tie.warmth - 0.35 * debts
            label = f"ask {view.other_name} for a loan of {view.town.money(coins)}"
            yield Option(label, cls(coins=coins), appeal, sum_in_words(view, coins))

    def follow(self, turn: Turn, said: Said) -> Matter:
        turn.me.own_tie(said.to).last_asked = turn.world.tick
        return Matter(kind="loan", binding=True, coins=self.coins)


@speech
class Lend(AboutCoins, frozen=True):
    act = "lend"
    verb = "lent {to:whom} {detail}"
    answers = ("loan",)
    weight = 6

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        coins, tie = view.matter.coins, view.tie
        if view.me.coins >= coins and not _owed(view, view.other, view.id):
            appeal = 0.3 + 0.55 * view.soul.trait("generous") + 0.45 * tie.trust + 0.15 * tie.warmth
            appeal -= 0.6 if spare(view) < coins else 0
            yield Option(
                f"lend {view.other_name} {view.town.money(coins)}", cls(coins=coins), appeal, sum_in_words(view, coins)
            )

    def follow(self, turn: Turn, said: Said) -> Matter:
        society = turn.config.society
        due = turn.world.clock.tick_of((turn.now.day - 1 + society.loan_days) * MINUTES_A_DAY + society.loan_due_at)
        turn.record(payment(turn.id, said.to, self.coins, "a loan"))
        loan = turn.record(promises.Promised(actor=said.to, to=turn.id, kind="loan", due=due, coins=self.coins))
        shift(turn.tick, said.to, turn.id, "a loan when it was needed", said, trust=0.1, warmth=0.15)
        claim = f"{turn.other_name} had to borrow {said.detail} from {turn.me.name}"
        arise(turn.tick, "secret", said.to, claim, said.witnesses, loan)
        return HELPED


@speech
class RefuseLoan(Speech, frozen=True):
    act = "refuse"
    verb = "refused {to:whom} a loan"
    answers = ("loan",)
    weight = 5

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        yield Option(f"refuse to lend {view.other_name} any money", cls(), 0.35 + 0.3 * view.soul.trait("thrifty"))

    def follow(self, turn: Turn, said: Said) -> Matter:
        turn.world.residents[said.to].change(mood=-6)
        shift(turn.tick, said.to, turn.id, "being refused a loan", said, warmth=-0.1)
        arise(
            turn.tick,
            "secret",
            said.to,
            f"{turn.other_name} has been going round asking for money",
            said.witnesses,
            said,
        )
        return REBUFFED


@speech
class Repay(AboutCoins, frozen=True):
    act = "repay"
    verb = "paid {to:whom} back {detail}"
    answers = ("debt", "complaint")
    opens = True
    pressing = True

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        coins = _owed(view, view.id, view.other)
        if 0 < coins <= view.me.coins:
            close = _is_close(view, _loan(view, view.id, view.other))
            appeal = 0.35 + 0.7 * view.soul.trait("reliable") + (0.35 if close else 0)
            appeal -= 0.45 if spare(view) < coins else 0
            label = f"pay {view.other_name} back the {view.town.money(coins)}"
            yield Option(label, cls(coins=coins), appeal, sum_in_words(view, coins))

    def follow(self, turn: Turn, said: Said) -> Matter:
        paid = turn.record(payment(turn.id, said.to, self.coins, "a debt"))
        if loan := _loan(turn, turn.id, said.to):
            promises.keep(turn.tick, loan, paid)
        else:
            turn.me.own_tie(said.to).overdue = 0
            shift(turn.tick, said.to, turn.id, "a debt repaid late", paid, trust=0.12)
            if (grudge := turn.world.residents[said.to].tie(turn.id).grudge) and not grudge.quarrel:
                turn.record(LetGo(actor=said.to, toward=turn.id, over=grudge.over), grudge.event)
        return HELPED


@speech
class ChaseDebt(AboutCoins, frozen=True):
    act = "ask"
    verb = "reminded {to:whom} about the {detail}"
    opens = True
    pressing = True
    lines_needed = 2

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        coins = _owed(view, view.other, view.id)
        if coins and may_ask(view) and _is_close(view, _loan(view, view.other, view.id)):
            appeal = 0.6 + 0.4 * view.soul.trait("thrifty") + (0.3 if view.short else 0)
            label = f"ask {view.other_name} to pay back the {view.town.money(coins)}"
            yield Option(label, cls(coins=coins), appeal, sum_in_words(view, coins))

    def follow(self, turn: Turn, said: Said) -> Matter:
        turn.me.own_tie(said.to).last_asked = turn.world.tick
        return Matter(kind="debt", binding=True, coins=self.coins)


@speech
class Stall(Speech, frozen=True):
    act = "refuse"
    verb = "put {to:whom} off"
    answers = ("debt",)
    weight = 4

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        yield Option(
            f"tell {view.other_name} that you cannot pay yet", cls(), 0.6, sum_in_words(view, view.matter.coins)
        )

    def follow(self, turn: Turn, said: Said) -> Matter:
        turn.me.change(mood=-4)
        if _loan(turn, turn.id, said.to):
            shift(turn.tick, said.to, turn.id, "being put off", said, trust=-0.04)
        else:
            offend(turn.tick, said.to, turn.id, f"the unpaid {turn.town.money(turn.matter.coins)}", said, hurt=0.05)
        return Matter(kind="stalled")


@speech
class WriteOff(AboutCoins, frozen=True):
    act = "give"
    verb = "let {to:whom} off the {detail}"
    answers = ("stalled",)
    weight = 7

    @classmethod
    def offers(cls, view: View) -> Iterator[Option]:
        if coins := _owed(view, view.other, view.id):
            appeal = 0.45 * view.soul.trait("generous") + 0.2 * view.tie.warmth - (0.4 if view.short else 0)
            label = f"tell {view.other_name} to forget the {view.town.money(coins)}"
            yield Option(label, cls(coins=coins), appeal, sum_in_words(view, coins))

    def follow(self, turn: Turn, said: Said) -> Matter:
        if loan := _loan(turn, said.to, turn.id):
            promises.release(turn.tick, loan, "the lender forgave it", said)
        turn.world.residents[said.to].own_tie(turn.id).overdue = 0
        shift(turn.tick, said.to, turn.id, "a debt forgiven", said, trust=0.1, warmth=0.25)
        return HELPED
