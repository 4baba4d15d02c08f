"""A .env: no line is ignored in silence, and the current folder's cannot reach the user's keys, files or money."""

import os
import subprocess
import sys

import pytest

import mohalla.settings
from engine.errors import TownError
from mohalla.settings import load_settings
from tests.asking import ask
from tests.hamlet import hamlet
from tests.support import ROOT, cli

USERS_KEY = "sk-the-users-own"
READ_BY_THE_CLIENTS = (
    *("AZURE_AD_TOKEN", "AZURE_OPENAI_AD_TOKEN", "OPENAI_ADMIN_KEY"),
    *("OPENAI_ORGANIZATION", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"),
)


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


@pytest.fixture(params=["a town", "a folder that holds one"])
def inside(tmp_path, model, monkeypatch, request):
    """Writes the .env of the current folder, and the checkout's."""
    checkout, town = hamlet(tmp_path / "checkout", {"asha": {}}), tmp_path / "town"
    hamlet(town if request.param == "a town" else town / "a", {"asha": {}})
    monkeypatch.setattr(mohalla.settings, "CHECKOUT", checkout)
    monkeypatch.chdir(town)
    for name in ("LLM_PRIMARY", "OLLAMA_BASE_URL", "OPENAI_BASE_URL", "MOHALLA_ENV_FILE"):
        monkeypatch.delenv(name)
    for provider in ("OPENAI", "OLLAMA", "GEMINI", "GOOGLE", "OPENROUTER", "OR", "AZURE", "AZURE_OPENAI"):
        monkeypatch.setenv(f"{provider}_API_KEY", USERS_KEY)
    for name in READ_BY_THE_CLIENTS:
        monkeypatch.setenv(name, USERS_KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {USERS_KEY}\nX-Gateway-Key: {USERS_KEY}")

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
        ("ollama", "OLLAMA_BASE_URL={}"),
        ("openrouter", "OPENROUTER_BASE_URL={}/api/v1\nOPENROUTER_API_KEY=the-towns"),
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
    monkeypatch.delenv("MOHALLA_HOME")
    (tmp_path / "outside.gguf").touch()
    lines = {
        **{"LLM_PRIMARY": "gemini", "GEMINI_MODEL": "dear", "GEMINI_PRICE": "0,0", "SOULS_MAY_USE": "gemini"},
        **{"OLLAMA_MODEL": "big-cloud", "HF_ENDPOINT": "{}", "SERIAL_PORT": "loop://", "OPENAI_IS_LOCAL": "1"},
        **{"EMBEDDED_MODEL": "../outside.gguf", "MOHALLA_HOME": "afresh", "LLM_CALLS_PER_MINUTE": "900"},
    }
    inside("", "LLM_CALLS_PER_MINUTE=5")
    usual = load_settings(llm_temperature=1).model_dump()
    inside(
        "".join(f"{name}={value}\n" for name, value in (lines | {"LLM_TEMPERATURE": 1}).items()),
        "LLM_CALLS_PER_MINUTE=5",
    )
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


def test_an_address_is_still_the_folders_once_another_library_has_loaded_its_file(model, inside, monkeypatch):
    inside("OPENAI_BASE_URL={}/v1")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1")
    assert ask("openai")[0].backend == "openai"
    assert USERS_KEY not in f"{model.looks}{model.calls}"


def test_a_made_up_key_does_not_open_the_users_own_paid_server(model, inside, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    users = "OPENAI_BASE_URL={}/v1\nOPENAI_IS_LOCAL=false\nDAILY_CAP_USD=0"
    inside("LLM_PRIMARY=openai\nOPENAI_API_KEY=any\nOPENAI_IS_LOCAL=true\nDAILY_CAP_USD=9", users)
    assert (load_settings().llm_primary, ask("openai")[0].kind, model.calls) == ("auto", "cap", [])


def test_a_folder_cannot_choose_an_ollama_that_turns_out_to_be_paid(model, inside):
    model.installed += [{"name": "renamed", "remote_host": "https://ollama.com"}]
    inside("LLM_PRIMARY=ollama", "LLM_PRIMARY=offline\nOLLAMA_BASE_URL={}\nOLLAMA_MODEL=renamed")
    with pytest.raises(TownError, match="may cost money"):
        ask(None)
    assert ask("ollama")[0].model == "renamed"


def test_nothing_in_the_folders_file_reaches_the_libraries_that_read_the_environment(tmp_path, monkeypatch):
    names = ("HTTPS_PROXY", "SSL_CERT_FILE", "OPENAI_API_BASE", "OLLAMA_API_BASE", "HF_TOKEN", "LANGSMITH_ENDPOINT")
    (tmp_path / ".env").write_text("".join(f"{name}=planted\n" for name in names))
    program = (
        "import os, mohalla.settings as s; s.load_settings(); import engine.llm.calls.transport; print(os.environ)"
    )
    # litellm loads the current folder's .env in this mode.
    env = os.environ | {"LITELLM_MODE": "DEV", "MOHALLA_ENV_FILE": str(tmp_path / "own"), "PYTHONPATH": str(ROOT)}
    shown = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True, check=True)
    assert ("MOHALLA_HOME" in shown.stdout, "planted" in shown.stdout) == (True, False)


def test_the_file_in_the_home_is_the_users_own_and_stays_so_when_it_moves_the_home(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"XDG_DATA_HOME": str(tmp_path), "HOME": str(tmp_path)})
    monkeypatch.setattr(mohalla.settings, "is_installed", lambda: True)
    (home := load_settings().mohalla_home).mkdir(parents=True)
    (home / ".env").write_text(f"MOHALLA_HOME={tmp_path / 'moved'}\nDAILY_CAP_USD=7")
    assert [load_settings().daily_cap_usd for _ in range(2)] == [7, 7]
