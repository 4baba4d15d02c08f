import pytest

from engine.store.folder import TownFolder
from tests.model_server import Answer, valid
from tests.support import HOSTILE, cli, events, live
from viewer.art.atlas import atlas_for

PREMISE = "a hill-station hotel in the off season"


def inventive(model, **fields):
    def answer(call):
        count = len(model.calls)
        return valid(call, name=f"Zoë {chr(64 + count)}{count}", **fields)

    return answer


@pytest.mark.parametrize("fields", [{}, dict.fromkeys(("title", "role", "over", "life", "secret", "item_1"), HOSTILE)])
def test_a_premise_becomes_an_ordinary_town_that_lives(tmp_path, model, fields):
    model.answer = inventive(model, **fields)
    made = cli("new", tmp_path / "hotel", "--premise", PREMISE, "--residents", 3)
    assert "Step 16 of 16" in made.err
    assert all(PREMISE in call.user for call in model.calls)
    checked = cli("check", "--town", tmp_path / "hotel")
    assert "3 residents and 5 places" in checked.out
    assert "agents/" not in checked.out
    town = TownFolder(tmp_path / "hotel").blueprint()
    assert all(len(soul.goals) == len(soul.secrets) == 1 for soul in town.souls.values())
    live(tmp_path / "hotel", ticks=60, llm="offline")
    assert {"ate", "began_work", "said", "promised", "took_offence"} <= {
        event.type for event in events(tmp_path / "hotel")
    }
    if fields:
        assert atlas_for(town, tmp_path / "hotel").manifest.files


@pytest.mark.parametrize(
    ("late_reply", "llm", "message"),
    [
        (Answer("Once upon a time"), "ollama", "could not plan"),
        (Answer(status=401), "ollama", "HTTP 401"),
        (None, "offline", "needs a language model"),
    ],
)
def test_a_failure_leaves_no_half_made_folder(tmp_path, model, late_reply, llm, message):
    answer = inventive(model)
    model.answer = lambda call: late_reply if len(model.calls) > 9 else answer(call)
    (tmp_path / "towns").mkdir()
    refused = cli("new", tmp_path / "towns/hotel", "--premise", PREMISE, "--llm", llm)
    assert refused.status == 1
    assert message in refused.err
    assert not list((tmp_path / "towns").iterdir())


def test_a_folder_that_is_taken_is_refused_before_any_call(town, model):
    assert "already exists" in cli("new", town, "--premise", PREMISE).err
    assert not model.calls
