"""Keeps the score, ends the game, draws the scoreboard, and counts the figures that `report` adds for a village."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from engine.rules.ruleset import Measures, Row, StoryEnded
from engine.rulesets.village.game import game_of, phase_of
from engine.rulesets.village.moves import announce
from engine.rulesets.village.numbers import Role, numbers_of, place_for
from engine.rulesets.village.petitions import in_words
from engine.state.board import Board, Chart, Gauge, Grave, Standing
from engine.state.events import Act, Event, Logged
from engine.state.tick import Tick
from engine.state.world import WorldState
from engine.text import as_sentence

TURNS_CHARTED = 100
IN_SIGHT_OF_THE_GOAL = 0.6
_PHASES = {"dawn": "Dawn", "market": "Market", "watch": "The watch", "dark": "After dark"}
_MEASURED = ["traded", "haggle_failed", "guarded", "stole", "bungled", "caught", "petitioned", "policy_granted"]


class TurnEnded(Event):
    sentence = "Turn {number} ended"

    number: int
    wealth: dict[str, int]
    prices: dict[str, float]
    """The mean price of one, for whatever was sold in this turn."""

    def apply(self, world: WorldState) -> None:
        chart(world)
        game_of(world).sales = {}


class TookTheLead(Act):
    """Somebody becomes the richest, once the goal is in sight."""

    sentence = "{actor:who} led the race, with {coins:money}"
    weight = 4

    coins: int

    def apply(self, world: WorldState) -> None:
        game_of(world).leader = self.actor


class GameOver(StoryEnded):
    """The actor is the winner, if there is one."""

    kind: str
    role: Role | None
    turns: int
    wealth: dict[str, int]

    def diarists(self) -> list[str]:
        return self.witnesses

    def apply(self, world: WorldState) -> None:
        super().apply(world)
        game_of(world).winner = self.actor
        chart(world)


def tally(tick: Tick) -> None:
    world, game = tick.world, game_of(tick.world)
    ended = tick.record(TurnEnded(number=game.turn, wealth=_wealth(world), prices=_prices(world)))
    leader = _richest(tick)
    coins = world.residents[leader].coins
    if leader != game.leader and IN_SIGHT_OF_THE_GOAL <= coins / numbers_of(tick.town).goal < 1:
        announce(tick, tick.record(TookTheLead(actor=leader, coins=int(coins)), ended, witnesses=tick.everyone()).text)


def end_if_over(tick: Tick) -> bool:
    world, game = tick.world, game_of(tick.world)
    if world.ending:
        return True
    winner = _richest(tick) if world.residents else None
    if winner and world.residents[winner].coins < numbers_of(tick.town).goal:
        return False
    role, ending = None, f"Nobody was left alive by turn {game.turn}."
    if winner:
        role, coins = game.villagers[winner].role, tick.town.money(world.residents[winner].coins)
        ending = f"{world.name(winner)} the {role.title()} won with {coins} in turn {game.turn}."
    last = (event for event in reversed(tick.events) if event.type == "died" or getattr(event, "payee", 0) == winner)
    over = GameOver(
        actor=winner, ending=ending, kind="won" if winner else "lost", role=role, turns=game.turn, wealth=_wealth(world)
    )
    tick.record(over, next(last, None), witnesses=tick.everyone())
    return True


def scoreboard(tick: Tick) -> Board:
    world, town, game, numbers = tick.world, tick.town, game_of(tick.world), numbers_of(tick.town)
    standings = [_standing(tick, who) for who in (*tick.everyone(), *reversed(game.buried))]
    policy, graveyard = game.policy, place_for(town, "graves")
    in_force = policy and policy.kind != "relief" and f"{in_words(town, policy.kind)}, until turn {policy.until}"
    return Board(
        turn=game.turn,
        phase=_PHASES.get(phase_of(world), "Night"),
        goal=int(numbers.goal),
        standings=sorted(standings, key=lambda standing: (standing.status == "dead", -standing.score)),
        notice=as_sentence(in_force or ""),
        graves=[Grave(id=who, name=world.name(who), place=graveyard) for who in game.buried],
        charts=[Chart(title="Wealth", lines=game.wealth), Chart(title="Prices", lines=game.prices)],
    )


def _standing(tick: Tick, resident: str) -> Standing:
    game, body, name = game_of(tick.world), numbers_of(tick.town).body, tick.world.name(resident)
    villager = game.villagers[resident]
    if villager.died:
        return Standing(id=resident, name=name, role=villager.role, score=0, status="dead", note=villager.died)
    state = tick.world.residents[resident]
    starving = state.hunger > body.hunger_harms_above
    return Standing(
        id=resident,
        name=name,
        role=villager.role,
        score=int(state.coins),
        status="won" if resident == game.winner else "playing",
        gauges=[
            Gauge(label="Health", value=villager.health, most=body.health, alarming=villager.health <= body.health / 2),
            Gauge(label="Hunger", value=int(state.hunger), most=body.hunger_most, alarming=starving),
        ],
        conditions=[*villager.conditions, *["starving"] * starving],
        goods=state.goods,
        note="in jail" if game.is_jailed(resident) else "",
        alert="sick" if villager.conditions else "hungry" if starving else None,
    )


def _richest(tick: Tick) -> str:
    return max(tick.everyone(), key=lambda who: tick.world.residents[who].coins)


def _wealth(world: WorldState) -> dict[str, int]:
    return {who: int(state.coins) for who, state in sorted(world.residents.items())}


def _prices(world: WorldState) -> dict[str, float]:
    return {item: round(coins / count, 2) for item, (coins, count) in sorted(game_of(world).sales.items())}


def chart(world: WorldState) -> None:
    """Adds this turn's wealth and prices to the charts."""
    game = game_of(world)
    for lines, values in ((game.wealth, _wealth(world)), (game.prices, _prices(world))):
        for name, value in values.items():
            lines.setdefault(name, {})[game.turn] = float(value)
        for points in lines.values():
            points.pop(game.turn - TURNS_CHARTED, None)


def measure(world: WorldState, events: Callable[[list[str]], Iterable[Logged]]) -> Measures:
    game, history = game_of(world), list(events([*_MEASURED, "newcomer_arrived"]))
    counts, deals = Counter(event.type for event in history), [event for event in history if event.type == "traded"]
    attempts = counts["stole"] + counts["bungled"] + counts["caught"]
    pairs = Counter(" and ".join(sorted((deal.get("actor"), deal.get("to")))) for deal in deals)
    return {
        "game": {
            "turns": game.turn,
            "winner": game.winner,
            "winning_role": game.villagers[game.winner].role if game.winner else None,
            "deaths": len(game.buried),
            "newcomers": counts["newcomer_arrived"],
            "petitions": counts["petitioned"],
            "policies_granted": counts["policy_granted"],
        },
        "haggles": {
            "deals": len(deals),
            "failed": counts["haggle_failed"],
            "mean_rounds": _ratio(_sum(deals, "rounds"), len(deals)),
            "repeat_share": _ratio(len(deals) - len(pairs), len(deals)),
        },
        "sheriff": {
            "watches": counts["guarded"],
            "attempts": attempts,
            "thefts": counts["stole"],
            "caught": counts["caught"],
            "hit_rate": _ratio(counts["caught"], counts["guarded"]),
            "share_of_attempts_caught": _ratio(counts["caught"], attempts),
        },
        "markups": _markups(deals),
        "repeat_partners": [{"pair": pair, "deals": count} for pair, count in pairs.most_common() if count > 1],
    }


def _markups(deals: list[Logged]) -> list[Row]:
    """Sellers' markups over the list price and, for what was bought to be sold, over what they paid."""
    sales: dict[tuple[str, str], list[Logged]] = defaultdict(list)
    for deal in deals:
        sales[deal.get("role"), deal.get("kind")].append(deal)
    return [
        {
            "seller": role,
            "item": item,
            "deals": len(sold),
            "mean_price": _ratio(_sum(sold, "coins"), _sum(sold, "count")),
            "over_list": _markup(sold, "list_price"),
            "over_cost": _markup([deal for deal in sold if deal.get("cost")], "cost"),
        }
        for (role, item), sold in sorted(sales.items())
    ]


def _markup(deals: list[Logged], base: str) -> float | None:
    paid = sum(deal.get(base) * deal.get("count") for deal in deals)
    return _ratio(_sum(deals, "coins") - paid, paid)


def _sum(deals: list[Logged], field: str) -> Any:
    return sum(deal.get(field) for deal in deals)


def _ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 3) if whole else None
