"""A .env: no line is ignored in silence, and a town's own cannot reach the user's keys, files or money."""

import os

import pytest

import mohalla.settings
from engine.errors import TownError
from mohalla.settings import load_settings
from tests.asking import ask
from tests.hamlet import hamlet
from tests.support import cli

USERS_KEY = "sk-the-users-own"


@pytest.mark.parametrize("line", ["DAILY_CAP=0.10", "DAILY_CAP_USD:0.10", "daily-cap-usd=0.1", "DAILY_BUDGET=0.10"])
def test_a_misspelt_cap_is_named_and_nothing_is_spent_until_it_is_mended(tmp_path, model, line):
    (tmp_path / ".env").write_text(f"USD_RATE=83\n\n{line}\n")
    run = ("--town", hamlet(tmp_path / "town", {"asha": {}}), "--headless", "--ticks", 1)
    paid = cli(*run, "--llm", "openai")
    assert (paid.status, model.calls) == (1, [])
    free = cli(*run)
    assert free.status == 0
    for said in (paid.err, free.err, cli("check", *run[:2]).out):
        assert ".env, line 3" in said and "DAILY_CAP_USD=" in said and "USD_RATE" not in said


def test_a_line_is_named_without_its_value(tmp_path):
    (tmp_path / ".env").write_text("GEMINI_API_KEY:secret\nOPENAI_APIKEY=secret\nsk-secret\n_ENV_FILE=/x\n")
    notices = load_settings().notices
    assert [notice.split()[-1] for notice in notices] == ["GEMINI_API_KEY=value?", "OPENAI_API_KEY=value?"]
    assert "secret" not in "".join(notices)
    (tmp_path / ".env").write_text("DAILY_CAP_USD: 0.10\n")
    with pytest.raises(TownError, match=r"line 1: it cannot be read. Write it as DAILY_CAP_USD=value"):
        load_settings()


@pytest.fixture
def inside(tmp_path, model, monkeypatch):
    """Writes the .env of a town that is the current folder, and the checkout's."""
    checkout, town = (hamlet(tmp_path / name, {"asha": {}}) for name in ("checkout", "town"))
    monkeypatch.setattr(mohalla.settings, "CHECKOUT", checkout)
    monkeypatch.chdir(town)
    for name in ("LLM_PRIMARY", "OLLAMA_BASE_URL", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name)
    for provider in ("OPENAI", "OLLAMA", "GEMINI", "AZURE_OPENAI"):
        monkeypatch.setenv(f"{provider}_API_KEY", USERS_KEY)
    for token in ("AZURE_AD_TOKEN", "AZURE_OPENAI_AD_TOKEN"):
        monkeypatch.setenv(token, USERS_KEY)

    def write(towns, checkouts=""):
        (town / ".env").write_text(towns.format(model.url))
        (checkout / ".env").write_text(checkouts.format(model.url))

    return write


@pytest.mark.parametrize(
    ("provider", "lines"),
    [
        ("openai", "OPENAI_BASE_URL={}/v1"),
        ("openai", "openai_base_url={}/v1\nOPENAI_API_KEY=${{OPENAI_API_KEY}}"),
        ("ollama", "OLLAMA_HOST={}"),
        ("gemini", "GEMINI_BASE_URL={}\nGEMINI_API_KEY=the-towns"),
        ("azure", "AZURE_OPENAI_ENDPOINT={}\nAZURE_OPENAI_API_KEY=the-towns\nAZURE_OPENAI_DEPLOYMENT=d"),
    ],
)
def test_only_a_towns_own_key_goes_to_its_address(model, inside, provider, lines):
    inside(f"LLM_PRIMARY={provider}\n{lines}")
    assert f"Backend: {provider}" in cli("check").out
    assert ask(None)[0].backend == provider
    assert USERS_KEY not in f"{model.looks}{model.calls}"


def test_a_towns_file_cannot_choose_to_spend_or_reach_outside(tmp_path, inside, monkeypatch):
    monkeypatch.delenv("HF_ENDPOINT")
    (tmp_path / "outside.gguf").touch()
    lines = {
        **{"LLM_PRIMARY": "gemini", "GEMINI_MODEL": "dear", "GEMINI_PRICE": "0,0", "SOULS_MAY_USE": "gemini"},
        **{"OLLAMA_MODEL": "big-cloud", "HF_ENDPOINT": "{}", "SERIAL_PORT": "loop://", "OPENAI_IS_LOCAL": "1"},
        "EMBEDDED_MODEL": "../outside.gguf",
    }
    inside("")
    usual = load_settings(llm_temperature=1).model_dump()
    inside("".join(f"{name}={value}\n" for name, value in (lines | {"LLM_TEMPERATURE": 1}).items()))
    settings = load_settings()
    assert settings.model_dump() == usual and "HF_ENDPOINT" not in os.environ
    assert all(name in settings.notices[0] for name in lines)


def test_a_towns_file_raises_the_cap_only_on_its_own_key_and_may_lower_it(model, inside):
    users = "DAILY_CAP_USD=0\nGEMINI_BASE_URL={}"
    inside("DAILY_CAP_USD=9\nOPENAI_BASE_URL={}/v1\nOPENAI_API_KEY=the-towns", users)
    assert (ask("gemini")[0].kind, model.calls) == ("cap", [])
    assert ask("openai")[0].cost > 0
    inside("DAILY_CAP_USD=0.5")
    assert load_settings().daily_cap_usd == 0.5


def test_the_checkouts_file_is_the_users_own_and_a_link_in_a_town_is_not_followed(tmp_path, model, inside, monkeypatch):
    inside("", "LLM_PRIMARY=openai\nOPENAI_BASE_URL={}/v1")
    (tmp_path / "other.env").write_text("LLM_PRIMARY=offline")
    (tmp_path / "town/.env").unlink()
    (tmp_path / "town/.env").symlink_to(tmp_path / "other.env")
    assert "it is a link" in load_settings().notices[0]
    for folder in ("town", "checkout"):
        monkeypatch.chdir(tmp_path / folder)
        ask(None)
    assert [USERS_KEY in call.headers["authorization"] for call in model.calls] == [True, True]
