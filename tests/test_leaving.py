"""Somebody who has left town is remembered."""

from mohalla import Town
from tests.hamlet import hamlet
from tests.support import cli, minds, world

SETTINGS = """
tick_minutes = 60
[opening]
friendships = [{ by = "asha", to = "bina", over = "years of walks" }]
grudges = [{ by = "cal", to = "bina", over = "the hedge" }]
"""


def test_a_resident_who_leaves_is_remembered_and_missed_long_after(tmp_path):
    calendar = {"interventions": [{"at": "Day 3", "do": ["depart(bina)"]}]}
    folder = hamlet(tmp_path / "town", {"asha": {}, "bina": {}, "cal": {}}, SETTINGS, calendar=calendar)
    with Town(folder) as town:
        town.run(days=8)
    assert "bina" in world(folder).left
    assert "- Bina: I miss Bina, who has left town.\n" in minds(folder)["agents/asha/memory.md"]
    assert "- Bina: Bina has left town.\n" in minds(folder)["agents/cal/memory.md"]
    assert "no dealings with Bina" not in "".join(minds(folder).values())
    assert "I miss Bina" in cli("ask", "asha", "What do you think of Bina?", "--town", folder).out
