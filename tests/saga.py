"""A hamlet whose story is scripted through its files: Asha gets her job, Bela runs out of time, and Chand leaves."""

import shutil

import pytest

from tests.hamlet import CAFE, HOUSE, hamlet
from tests.support import edit, live

COTTAGE = HOUSE | {"id": "cottage", "name": "The Cottage", "tiles": [[17, 1], [22, 5]], "connections": ["cafe"]}
PLACES = [HOUSE | {"connections": ["cafe"]}, CAFE | {"connections": ["house", "cottage"], "posts": 0}, COTTAGE]
QUESTION, WANT, STAKE = "Will Asha find work?", "Find a job <b>at last</b>.", "the roof over her head"
HIRED_AT, LEFT_AT, LAST_TICK = 21, 31, 75
"""The last is on day 2, just after midnight's paper."""
ASHA = f"""---
home: house
job: none
ambitions:
  - {{kind: get_work, want: "{WANT}", stake: {STAKE}, question: "{QUESTION}", days: 2}}
---
You are Asha Rao, 30, a piano tuner, and you are in a town with no pianos. You hum.

## Secrets

- Asha cannot read music.
"""
BELA = {
    "home": "house",
    "ambitions": [
        {"kind": "save_up", "coins": 90_000, "question": "Can Bela save?", "days": 1, "failed": "urgency > 0.3"}
    ],
}
SETTINGS = """starts_at = "08:00"
storyteller.enabled = false
opening.friendships = [{ by = "asha", to = "chand", over = "chess" }]"""


def found(folder, settings=SETTINGS):
    return hamlet(folder, {"asha": ASHA, "bela": BELA, "chand": {"home": "house"}}, settings, PLACES)


@pytest.fixture(scope="session")
def saga(tmp_path_factory, shared_home):
    town = found(tmp_path_factory.mktemp("saga") / "town")
    live(town, ticks=HIRED_AT - 1)
    edit(town / "agents/asha/soul.md", "job: none", "job: cafe")
    live(town, ticks=LEFT_AT - HIRED_AT)
    shutil.rmtree(town / "agents/chand")
    live(town, ticks=LAST_TICK - LEFT_AT + 1)
    return town
