"""The cap is for each user and real day: over restarts, towns and commands."""

import pytest

from tests.hamlet import hamlet
from tests.support import cli, live, report


@pytest.mark.parametrize(
    ("name", "setting", "cap", "measure"),
    [("gpt-4o", "DAILY_CAP_USD", 0.04, "cost"), ("never-priced", "DAILY_CAP_TOKENS", 4000, "prompt_tokens")],
)
def test_the_cap_is_hard_and_survives_a_restart(tmp_path, model, monkeypatch, name, setting, cap, measure):
    for variable, value in {"LLM_PRIMARY": "openai", "OPENAI_MODEL": name, setting: str(cap)}.items():
        monkeypatch.setenv(variable, value)
    town, another = (hamlet(tmp_path / folder, {"asha": {}}, "[mind]\nmenu_size = 2") for folder in ("town", "another"))
    first = cli("--town", town, "--headless", "--ticks", 40, "--think", "always")
    figures = report(town)
    assert setting in first.err
    assert figures["tick"] == 40
    assert cap / 3 < figures[measure] <= cap
    assert figures["replies"]["capped"] > 0

    monkeypatch.setenv(setting, str(figures[measure]))
    model.calls.clear()
    for command in (["--headless", "--ticks", 4, "--town", another], ["ask", "asha", "Well?", "--town", town]):
        assert setting in cli(*command).err
    assert not model.calls


def test_a_local_model_is_not_capped(tmp_path, model, monkeypatch):
    monkeypatch.setenv("DAILY_CAP_USD", "0")
    monkeypatch.setenv("DAILY_CAP_TOKENS", "0")
    town = hamlet(tmp_path / "town", {"asha": {}})
    live(town, ticks=1)
    assert report(town)["decisions"] == {"model": 1, "instinct": 0}


def test_no_paid_call_is_made_if_it_cannot_be_recorded(tmp_path, model, shared_home):
    shared_home.mkdir(exist_ok=True)
    (shared_home / "spending.db").write_text("not a database, though it is long enough to be taken for one " * 9)
    result = cli("--town", hamlet(tmp_path / "town", {"asha": {}}), "--headless", "--ticks", 1, "--llm", "openai")
    assert "spending cannot be recorded" in result.err
    assert not model.calls
