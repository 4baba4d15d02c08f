"""A deed beyond the list, as a referee has ruled on it. Its effects are few and small, and bind only the doer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.rules.lives.effect import Effect, Warrant, enact, first_obstacle
from engine.rules.lives.effects import feelings, fortunes, knowledge, money, public
from engine.rules.lives.in_passing import handing_over
from engine.rules.society import encounters
from engine.rules.tool import Tool
from engine.rules.view import Turn, View
from engine.state.events import Act

ON_ANOTHER = ("give", "promise", "hand over", "forgive debt", "give time", "break off", "please", "offend")
ON_ONESELF = ("spend", "sell", "cheer", "sadden")
ON_ONES_LIFE = ("quit job", "shut business", "open business", "quit office", "leave town")
ON_THE_TOWN = ("be talked about", "make known")
CONSEQUENCES = (*ON_ANOTHER, *ON_ONESELF, *ON_ONES_LIFE, *ON_THE_TOWN)
WARMTH, HURT, MOOD = 0.1, 0.15, 6
A_DEALER_PAYS = 0.8
_THEIRS = re.compile(r"\b(?:he|she|they|his|her|their|himself|herself)\b")


class SomethingElse(Tool, frozen=True):
    """Stands on a menu for a deed in the resident's own words."""

    def obstacle(self, view: View) -> str | None:
        return None

    def apply(self, turn: Turn) -> None:
        """The ruling is carried out by the turn that asked for it."""


@dataclass(frozen=True)
class Ruling:
    """If the `proposal` happens, `account` follows the doer's name. If not, it is the reason.

    `secret` is a fact that the account would give away.
    """

    proposal: str
    happens: bool
    account: str
    consequences: tuple[str, ...] = ()
    whom: str = ""
    coins: float = 0
    in_public: bool = False
    secret: int | None = None


class Ruled(Act):
    proposal: str
    verdict: str


class DeedDone(Ruled):
    sentence = "{actor:who} {verdict}"
    weight = 5

    to: str | None
    effects: list[str]

    def parties(self) -> list[str]:
        return [who for who in (self.actor, self.to) if who in self.witnesses]

    def own_words(self, resident: str) -> str | None:
        """The verdict is in the third person, and its "his" may be anybody's. The proposal is the doer's own."""
        return f"I did this: “{self.proposal}”" if resident == self.actor and _THEIRS.search(self.verdict) else None


class DeedFailed(Ruled):
    sentence = "{actor:who} meant to do this: “{proposal}” It came to nothing: {verdict}"
    weight = 2


def carry_out(turn: Turn, ruling: Ruling) -> str | None:
    """All of it happens, or none. Returns why not."""
    world, whom = turn.world, ruling.whom if ruling.whom in turn.world.residents else ""
    encounters.charge_a_call(turn.tick)
    seeing = {turn.id, turn.other, *(turn.company if ruling.in_public else ())} - {""}
    seeing |= {whom} if whom and set(ruling.consequences) & set(ON_ANOTHER) else set()
    if ruling.secret is not None and "make known" not in ruling.consequences:
        seeing = {who for who in seeing if who == turn.id or ruling.secret in world.residents[who].beliefs}
    found = {name: _effects(turn, ruling, name, whom, seeing) for name in ruling.consequences}
    effects = [effect for some in found.values() for effect in some]
    obstacle = (
        ruling.account
        if not ruling.happens
        else next((f"there is nothing for “{name}” to act on" for name in found if not found[name]), None)
        or first_obstacle(Warrant(turn.tick, None, {turn.id}), effects)
    )
    if {"spend", "give"} <= found.keys() and 2 * ruling.coins > turn.me.coins:
        obstacle = obstacle or f"{turn.me.name} has not got enough for both"
    if obstacle:
        turn.record(DeedFailed(actor=turn.id, proposal=ruling.proposal, verdict=obstacle))
        return obstacle
    done = DeedDone(
        actor=turn.id, to=whom or None, proposal=ruling.proposal, verdict=ruling.account, effects=list(found)
    )
    turn.tick.record(done, turn.cause, witnesses=seeing)
    enact(Warrant(turn.tick, done, {turn.id}, sorted(seeing)), effects)
    return None


def _effects(turn: Turn, ruling: Ruling, name: str, whom: str, seeing: set[str]) -> Sequence[Effect]:
    world, me, coins = turn.world, turn.id, ruling.coins
    # These words reach the other, and the account may not.
    deed = f"what {turn.me.name} did"
    owned = [place for place in world.places if me in world.owners(place)]
    owned.sort(key=lambda place: place != turn.me.place)
    named = [item for item in sorted(turn.me.goods) if _mentions(ruling.proposal, item)]
    match name:
        case "give" if whom:
            return handing_over(world, me, whom, coins)
        case "promise" if whom:
            return [money.PromiseToPay(by=me, to=whom, coins=coins)]
        case "hand over" if whom:
            return [money.HandOver(giver=me, receiver=whom, item=item) for item in named[:1]]
        case "sell" if named and "hand over" not in ruling.consequences:
            price = turn.town.rounded(A_DEALER_PAYS * turn.config.goods.get(named[0], 0))
            paid = money.Pay(payer="", payee=me, coins=price, reason=f"the {named[0]}")
            return [money.HandOver(giver=me, receiver="", item=named[0]), paid]
        case "forgive debt" if whom:
            return [money.ReleaseDebt(debtor=whom, creditor=me)]
        case "give time" if whom:
            return [money.ExtendDebt(debtor=whom, creditor=me)]
        case "break off" if whom:
            return [feelings.EndBond(who=me, another=whom)]
        case "please" if whom in seeing:
            return [feelings.Shift(who=whom, toward=me, why=deed, warmth=WARMTH)]
        case "offend" if whom in seeing:
            return [feelings.Offend(who=whom, toward=me, over=deed, hurt=HURT)]
        case "spend":
            return [money.Pay(payer=me, payee="", coins=coins)]
        case "cheer" | "sadden":
            return [feelings.Cheer(who=me, mood=MOOD if name == "cheer" else -MOOD)]
        case "quit job":
            return [fortunes.LeaveJob(who=me, how="resigned")]
        case "shut business":
            return [fortunes.Close(place=place) for place in owned[:1]]
        case "open business":
            return [fortunes.Open(place=place) for place in owned if world.places[place].closed][:1]
        case "quit office":
            return [public.LeaveOffice(office=office) for office, it in world.offices.items() if it.holder == me][:1]
        case "leave town":
            return [public.Depart(who=me)]
        case "be talked about" if ruling.secret is None:
            return [knowledge.MakeFact(about=me, text=f"{turn.me.name} {ruling.account}")]
        case "make known" if ruling.secret is not None:
            return [knowledge.Publish(fact=ruling.secret)]
    return []


def _mentions(deed: str, item: str) -> bool:
    """By its whole name, or by its last word alone: "my watch" is the wrist watch."""
    deed, item = deed.casefold(), item.casefold()
    return item in deed or bool(re.search(rf"\b{re.escape(item.rpartition(' ')[2])}\b", deed))
