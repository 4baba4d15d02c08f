"""A stored patch must give back exactly the world that it was made from."""

import json
from copy import deepcopy

import pytest

from engine.store.history import snapshot
from engine.store.history.packing import pack, to_json, unpack_json
from mohalla import Town, new_town


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([1, 2, 3], [2, 3, 4, 5]),
        ([1, 1, 2], [1, 2]),
        ([1, 2, 3], [1, 3]),
        ([1, 2], []),
        ([], [1]),
        ([{"a": 1, "b": [1]}, {"a": 2}], [{"a": 1, "b": [1, 2]}, {"c": 3}]),
        ([{"a": 1, "b": 2}], [{"b": 3, "a": 1}]),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
    ],
)
def test_a_patch_reproduces_a_change_and_its_order(old, new):
    state = {"part": deepcopy(old)}
    snapshot.apply(state, unpack_json(pack(to_json(snapshot.diff(state, {"part": new})))))
    assert json.dumps(state["part"]) == json.dumps(new)


@pytest.mark.parametrize("model", ["marea", "village"])
def test_every_tick_is_read_back_as_it_was_lived(tmp_path, model):
    lived = []
    with Town(new_town(tmp_path / "town", model), llm="offline") as town:
        town.run(days=1, on_tick=lambda tick: lived.append(town.engine.world.model_dump(mode="json")))
        stored = [world.model_dump(mode="json") for world in town.history.archive.worlds(1, town.tick)]
    assert stored == lived
