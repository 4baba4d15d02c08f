"""Writes a drafted town as the ordinary files that a person might have written."""

import json
import re
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
import yaml

from engine.state.draft import Character, Draft, Purpose, Venue
from engine.store.folder import TownFolder
from engine.store.founding import folder_name, made_whole, write_soul

DEBT_COINS, EXPENSE_COINS = 600, 700
_SITES: dict[Purpose, dict[str, Any]] = {
    "home": {"kind": "home", "color": "#eda57c", "tiles": [[1, 1], [9, 7]], "rent": 900},
    "eatery": {"kind": "eatery", "color": "#f0b23c", "tiles": [[13, 3], [20, 7]], "odd_job": "washing plates"},
    "work": {"kind": "workplace", "color": "#4f8fb5", "tiles": [[24, 2], [32, 7]]},
    "hangout": {"kind": "park", "color": "#7cb84c", "tiles": [[4, 12], [13, 18]], "pastime": "pass the time"},
    "shop": {"kind": "shop", "color": "#7fc4b8", "tiles": [[19, 14], [25, 18]], "sells": ["groceries"]},
}
_STREETS = [[[0, 8], [33, 10]], [[0, 19], [33, 21]], [[15, 11], [16, 18]]]


def write_town(target: Path, draft: Draft) -> list[str]:
    """Returns the residents' ids, in the draft's order."""
    venues, ids = draft.venues or [Venue("The Meeting Room", "home")], list[str]()
    with made_whole(target) as root:
        (root / "world").mkdir(parents=True)
        places = [_place(venue, venues) for venue in venues]
        incidents = [
            {"name": e, "text": f"{{name}} had to pay for {e}.", "coins": -EXPENSE_COINS} for e in draft.expenses
        ]
        rent_day = {"name": "Rent day", "text": "It is rent day.", "weekday": "Friday", "rent": True}
        files = {
            "town.toml": tomlkit.dumps(_config(draft)),
            "map.json": _json({"locations": places, "streets": _STREETS}),
            "events.json": _json({"calendar": [rent_day], "incidents": incidents}),
        }
        for name, text in files.items():
            (root / "world" / name).write_text(text, encoding="utf-8")
        for character in draft.characters:
            plain = folder_name(character.name)
            ids.append(next(one for n in count(1) if (one := plain if n == 1 else f"{plain}-{n}") not in ids))
            write_soul(root, ids[-1], _soul(character))
        TownFolder(root).blueprint()
    return ids


def _config(draft: Draft) -> dict[str, Any]:
    opening: dict[str, list[dict[str, Any]]] = {}
    for link in draft.connections:
        terms = {"coins": DEBT_COINS, "due": "Day 2, 21:00"} if link.kind == "debt" else {"over": link.over}
        opening.setdefault(f"{link.kind}s", []).append({"by": link.by, "to": link.to, **terms})
    mishaps = [{"what": expense, "cost": EXPENSE_COINS} for expense in draft.expenses]
    return {
        "name": draft.name,
        "setting": draft.setting,
        "money": {"symbol": draft.symbol, "starting_coins": 900, "mishaps": mishaps},
        "chats": [{"name": draft.name}],
        "opening": opening,
    }


def _place(venue: Venue, venues: list[Venue]) -> dict[str, Any]:
    meal = {"meal": {"price": 80, "dishes": [venue.dish]}} if venue.dish else {}
    others = [other.purpose for other in venues if other is not venue]
    return {"id": venue.purpose, "name": venue.name, **_SITES[venue.purpose], **meal, "connections": others}


def _soul(character: Character) -> str:
    front = {key: value for key, value in vars(character).items() if value and key != "prose"}
    header = yaml.safe_dump(front, allow_unicode=True, sort_keys=False)
    return f"---\n{header}---\n\n{character.prose or f'You are {character.name}.'}\n"


def _json(value: Any) -> str:
    """With each short list on one line."""
    text = json.dumps(value, indent=2, ensure_ascii=False)
    return re.sub(r"\[\n[\d\s,\[\]]+\]", lambda tiles: json.dumps(json.loads(tiles[0])), text) + "\n"
