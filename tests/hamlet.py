"""A town small enough to reason about, and a model that follows a test's wishes."""

import json
import re

from tests.model_server import valid

HOUSE = {"id": "house", "name": "The House", "kind": "home", "color": "#eda57c", "tiles": [[1, 1], [6, 5]]}
CAFE = {
    **{"id": "cafe", "name": "The Cafe", "color": "#f0b23c", "tiles": [[9, 1], [14, 5]]},
    **{"meal": {"price": 0, "dishes": ["soup"]}, "pastime": "read the paper"},
}
PLACES = [HOUSE | {"connections": ["cafe"]}, CAFE | {"connections": ["house"]}]
AN_ADULT = {"age": 30, "traits": {}, "never": []}
STAY_AT_HOME = '[routines.idle]\nday = { "07:00" = "home", "22:00" = "sleep" }\n'


def hamlet(folder, souls, settings="", places=PLACES, calendar=None):
    """`souls` gives each resident's front matter, or else their whole file."""
    (folder / "world").mkdir(parents=True)
    (folder / "world/town.toml").write_text(f"{settings}\n{STAY_AT_HOME}", encoding="utf-8")
    (folder / "world/map.json").write_text(json.dumps({"locations": places}, indent=1), encoding="utf-8")
    (folder / "world/events.json").write_text(json.dumps(calendar or {}), encoding="utf-8")
    for name, soul in souls.items():
        text = soul if isinstance(soul, str) else f"---\n{json.dumps(AN_ADULT | soul)}\n---\nYou are {name.title()}.\n"
        (folder / "agents" / name).mkdir(parents=True)
        (folder / "agents" / name / "soul.md").write_text(text, encoding="utf-8")
    return folder


def preferring(*wishes):
    """Takes the first option that fits a wish, such as "Asha: lend". Failing that it stays put, or says little."""
    wishes = (
        *wishes,
        "sleep for",
        "carry on",
        "^(rest|idle) for",
        "say (a disappointed )?goodbye",
        "chat with",
        "answer",
        "react",
        "no news",
        "^nothing new",
        "^let it be",
    )

    def wished(call, labels):
        fitting = (wish.rpartition(": ") for wish in wishes)
        fitting = [pattern for who, _, pattern in fitting if who in ("", call.resident)]
        return list(dict.fromkeys(label for pattern in fitting for label in labels if re.search(pattern, label)))

    def answer(call):
        if "first" in call.schema["properties"]:
            plan = [*wished(call, call.labels("first")), *["nothing more"] * 3]
            return valid(call, **dict(zip(("first", "second", "third"), plan, strict=False)))
        chosen = wished(call, call.menu) if "choice" in call.schema["properties"] else []
        return valid(call, choice=chosen[0]) if chosen else valid(call)

    return answer
