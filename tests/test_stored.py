"""A town that a release stored opens, whole, in every later one. Never remake a file in tests/stored."""

import json
import shutil

import pytest

from engine.store.database import FORMAT
from tests.support import ROOT, cli, events, live, minds, report


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_town_opens_whole_and_lives_on(tmp_path, version):
    shutil.unpack_archive(ROOT / f"tests/stored/format-{version}.tar.xz", tmp_path, filter="data")
    town = tmp_path / "town"
    # Written beside the town by the release that stored it.
    logged = [json.loads(line) for line in (tmp_path / "log.jsonl").read_text(encoding="utf-8").splitlines()]
    diaries, tick = minds(town), json.loads((town / "world/state.json").read_text(encoding="utf-8"))["tick"]
    assert cli("check", "--town", town).status == 0
    assert all(then.items() <= now.model_dump().items() for then, now in zip(logged, events(town), strict=True))
    spoken = next(event["id"] for event in logged if event["type"] == "said" and event["by"] == "model")
    assert "Raw reply from" in cli("why", spoken, "--town", town).out
    assert "ended" in cli("meeting", "--list", "--town", town).out
    assert cli("fork", tmp_path / "fork", "--at", tick // 2, "--town", town).status == 0
    live(tmp_path / "fork", ticks=2)
    live(town, ticks=4)
    assert report(town)["tick"] == tick + 4
    assert all(minds(town)[path].startswith(text) for path, text in diaries.items() if path.endswith("diary.md"))
