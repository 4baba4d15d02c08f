"""Health means that the model is deciding. check --trial finds that out before a long run."""

from dataclasses import replace

import pytest

from tests.hamlet import hamlet, preferring
from tests.model_server import Answer, valid
from tests.support import OnAir, cli, report, wait_until

PROSE = Answer("I would like to have some tea.")


@pytest.fixture
def trio(tmp_path):
    return hamlet(tmp_path / "town", {"asha": {}, "bela": {}, "chand": {}})


def test_a_paid_model_whose_replies_are_thrown_away_is_named_and_no_longer_paid(trio, model, monkeypatch):
    monkeypatch.setenv("LLM_RETRY_SECONDS", "600")
    model.answer = lambda call: PROSE
    result = cli("--town", trio, "--llm", "openai", "--headless", "--ticks", 8, "--think", "always")
    assert result.status == 1
    assert "Spending on openai (gpt-6-luna) has stopped" in result.err
    assert 10 <= len(model.calls) <= 16
    for said in (result.err, cli("report", "--town", trio).out):
        assert "could be used (0%). The commonest fault: it was not a JSON object." in said
    assert (report(trio)["tick"], report(trio)["health"]["share_used"]) == (8, 0)


def test_a_model_that_was_given_up_on_is_taken_up_again_when_a_try_can_be_used(trio, model, monkeypatch):
    monkeypatch.setenv("LLM_WHEN_DOWN", "wait")
    monkeypatch.setenv("LLM_RETRY_SECONDS", "0.05")
    model.answer = lambda call: PROSE if len(model.calls) <= 12 else valid(call)
    result = cli("--town", trio, "--llm", "openai", "--headless", "--ticks", 12, "--think", "always")
    assert result.status == 0
    assert "20 of the last 20 replies could be used (100%)." in result.out


def test_the_banner_the_terminal_and_the_api_say_that_replies_are_thrown_away(trio, model):
    model.answer = lambda call: Answer("")
    with OnAir(trio, "--no-window", "--think", "always", "--speed", 16) as show:
        show.says("Replies are being thrown away: .* it was empty. The model may spend its reply on thinking")
        health = show.get("/api/health").json()
        assert (health["status"], health["replies"]["share_used"]) == ("degraded", 0)
        assert "it was empty" in show.state()["status"]["banner"]
        wait_until(
            lambda: (
                show.get("/api/health").json()["replies"]["recent"] > health["replies"]["recent"]
                or health["replies"]["recent"] == 20
            )
        )
        assert show.output.count("thrown away") == 1


def test_a_trial_takes_ten_turns_on_a_copy_and_gives_the_pace_and_the_cost(town, hosted):
    before = sorted(town.rglob("*"))
    hosted.answer = lambda call: replace(preferring("^just talk")(call), usage={"cost": 0.001})
    result = cli("check", "--town", town, "--llm", "openrouter", "--trial")
    assert (result.status, len(hosted.calls), sorted(town.rglob("*"))) == (0, 10, before)
    for part in ("10 of the last 10 replies could be used", "s a tick", "The trial cost $0.0100. A game day would"):
        assert part in result.out


def test_a_trial_fails_an_unfit_model_with_the_mend_and_keeps_to_the_cap(trio, model, monkeypatch):
    model.answer = lambda call: PROSE
    unfit = cli("check", "--town", trio, "--trial")
    assert unfit.status == 1
    assert "ERROR  Trial: 0 of the last" in unfit.out and "does not hold the model to a schema" in unfit.out
    model.calls.clear()
    monkeypatch.setenv("DAILY_CAP_USD", "0")
    assert "Raise DAILY_CAP_USD" in cli("check", "--town", trio, "--llm", "openai", "--trial").out
    assert "no model to try" in cli("check", "--town", trio, "--llm", "offline", "--trial").out
    assert not model.calls
