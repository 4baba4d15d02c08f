"""What `report` adds for a village, counted from the history."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from engine.rules.ruleset import Measures, Row
from engine.rulesets.village.game import game_of
from engine.state.events import Logged
from engine.state.world import WorldState

_TYPES = ["traded", "haggle_failed", "guarded", "stole", "bungled", "caught", "petitioned", "policy_granted"]


def measure(world: WorldState, events: Callable[[list[str]], Iterable[Logged]]) -> Measures:
    game, history = game_of(world), list(events([*_TYPES, "newcomer_arrived"]))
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
            "mean_rounds": _ratio(sum(deal.get("rounds") for deal in deals), len(deals)),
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
    """Over the list price and, for what was bought to be sold, over what the seller paid."""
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
