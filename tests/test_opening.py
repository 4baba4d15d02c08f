"""The opening that a first-time viewer gets: where we are, who wants what, and what it would cost them."""

import shutil

from tests.hamlet import hamlet
from tests.saga import HIRED_AT, QUESTION, STAKE, WANT, found, saga  # noqa: F401 (a fixture)
from tests.stills import reading_room
from tests.support import live
from viewer.stage.opening import opening_key, opening_of

# ruff: noqa: F811
KEEPER = """---
age: 40
ambitions:
  - {kind: keep_hidden, secret_of: dev, want: Let nobody find the ledger., days: 20}
---
You are Dev, a bookkeeper of great patience and no imagination.

## Secrets

- Dev keeps a second ledger.
"""


def cards(folder, tick):
    with reading_room(folder) as room:
        return [frame.inserts[0] for frame in opening_of(room, tick)]


def test_the_opening_says_where_we_are_who_wants_what_and_what_it_would_cost(saga):
    with reading_room(saga) as room:
        frames = opening_of(room, 2)
    welcome, *leads, others, title = (frame.inserts[0] for frame in frames)
    assert (welcome.text, welcome.rows) == ("An Indian city.", [("Today", "Monday, day 1. It is home to 3 people.")])
    asha = next(card for card in leads if card.title == "Asha")
    assert asha.text == "Asha Rao, 30, a piano tuner, in a town with no pianos."
    assert asha.rows == [("Wants", WANT), ("At stake", f"{STAKE.capitalize()}. 2 days left.")]
    assert others.rows == [("", "Chand.")]
    assert QUESTION in (title.text, title.rows[-1][1])
    assert [frame.camera.follow for frame in frames[1:-2]] == [card.residents[0] for card in leads]
    assert not any(frame.bubbles or frame.notes for frame in frames)
    assert sum(frame.seconds for frame in frames) < 60


def test_a_late_viewer_is_told_how_things_stand_now(saga):
    told = " ".join(card.model_dump_json() for card in cards(saga, HIRED_AT + 20))
    assert "Asha, 30. Works at The Cafe" in told and "home to 2 people" in told
    assert not any(stale in told for stale in (WANT, QUESTION, "piano tuner", "Chand"))


def test_a_hidden_want_is_left_out_and_only_a_newcomer_is_introduced_in_the_show(tmp_path):
    souls = {"asha": {"ambitions": [{"kind": "save_up", "coins": 90_000, "days": 9}]}, "dev": KEEPER}
    live(town := hamlet(tmp_path / "town", souls))
    told = " ".join(card.model_dump_json() for card in cards(town, 0))
    assert "a bookkeeper" in told and "ledger" not in told
    live(town, ticks=2)
    (town / "agents/eva").mkdir()
    (town / "agents/eva/soul.md").write_text("---\nage: 30\n---\nYou are Eva, who came for a week.\n", encoding="utf-8")
    live(town, ticks=2)
    with reading_room(town) as room:
        shown = [card for tick in range(5) for card in room.frame(tick).inserts if card.kind == "introduction"]
    assert [(card.title, card.text[:24]) for card in shown] == [("Eva", "Eva, who came for a week")]


def test_a_town_is_known_again_wherever_it_is_and_is_not_taken_for_its_namesake(saga, tmp_path):
    def key_of(folder):
        with reading_room(folder) as room:
            return opening_key(room)

    live(namesake := found(tmp_path / "namesake"), seed=2)
    assert key_of(saga) == key_of(shutil.copytree(saga, tmp_path / "moved")) != key_of(namesake)
