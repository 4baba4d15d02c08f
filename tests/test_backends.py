"""Each backend through the real litellm, against a loopback server that speaks its wire format."""

import threading
import time

import pytest

from engine.llm.request import Request
from mohalla import Town
from tests.hamlet import hamlet
from tests.model_server import Answer, ModelServer, valid
from tests.support import cli, edit, events, live, report, unused_port

KEY = "sk-test-never-shown"


@pytest.fixture
def pair(tmp_path):
    return hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, "[talk]\nlines_a_day = 0")


def deciders(town, *ticks, **filters):
    """Of real choices, in those ticks or in all."""
    decided = [event for event in events(town, "decided", **filters) if not ticks or event.tick in ticks]
    return {event.get("by") for event in decided} - {"habit"}


@pytest.mark.parametrize(
    ("provider", "settings", "path", "header"),
    [
        ("ollama", {}, "/api/chat", None),
        ("openai", {}, "/v1/chat/completions", "authorization"),
        (
            "openrouter",
            {"OPENROUTER_API_KEY": KEY, "OPENROUTER_BASE_URL": "{}/api/v1"},
            "/api/v1/chat/",
            "authorization",
        ),
        (
            "gemini",
            {"GEMINI_API_KEY": KEY, "GEMINI_BASE_URL": "{}/v1beta"},
            "flash-lite:generateContent",
            "x-goog-api-key",
        ),
        (
            "azure",
            {"AZURE_OPENAI_API_KEY": KEY, "AZURE_OPENAI_ENDPOINT": "{}", "AZURE_OPENAI_DEPLOYMENT": "mine"},
            "/openai/deployments/mine/chat/completions?api-version=2024-10-21",
            "api-key",
        ),
    ],
)
def test_each_provider_gets_its_own_shape_with_a_flat_schema(
    pair, model, monkeypatch, provider, settings, path, header
):
    for name, value in settings.items():
        monkeypatch.setenv(name, value.format(model.url))
    live(pair, ticks=1, llm=provider, think="always")
    call = model.of_kind("act")[-1]
    assert path in call.path
    assert KEY in call.headers[header] if header else "authorization" not in call.headers
    assert call.schema["required"] == ["choice", "thought"]
    assert ("repeat_penalty" in str(call.body)) == (provider == "ollama")
    assert deciders(pair) == {"model"}


def test_a_deployment_that_wants_other_parameters_gets_them(pair, model, monkeypatch):
    monkeypatch.setenv("OPENAI_MODEL", "mine")
    complaint = Answer("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", status=400)
    model.answer = lambda call: complaint if "max_tokens" in call.body else valid(call)
    live(pair, ticks=1, llm="openai")
    assert deciders(pair) == {"model"}


FAULTS = {
    401: "refused the API key (HTTP 401)",
    404: "has no model",
    429: "rate limiting this account (HTTP 429)",
    500: "had a server error (HTTP 500): the disk caught fire",
}


@pytest.mark.parametrize("provider", ["ollama", "openai"])
@pytest.mark.parametrize("status", FAULTS)
def test_a_headless_run_on_a_backend_that_never_works_exits_with_the_true_cause(pair, model, provider, status):
    model.answer = lambda call: Answer(f"the disk caught fire, {KEY}", status=status)
    result = cli("--town", pair, "--headless", "--ticks", 4, "--llm", provider)
    assert result.status == 1
    assert FAULTS[status] in result.err
    assert KEY not in result.out + result.err
    assert len(model.calls) <= 8
    assert report(pair)["tick"] == 0


@pytest.mark.parametrize(
    ("provider", "setting", "value", "message"),
    [
        ("ollama", "OLLAMA_BASE_URL", "http://127.0.0.1:{port}", "Start it with: ollama serve"),
        ("ollama", "OLLAMA_MODEL", "huge:70b", "Fetch it with: ollama pull huge:70b"),
        ("gemini", "GEMINI_MODEL", "any", "gemini needs GEMINI_API_KEY"),
        ("embedded", "EMBEDDED_MODEL", "/no/such.gguf", "there is no file /no/such.gguf"),
        ("embedded", "EMBEDDED_MODEL", __file__, "is not a GGUF file"),
    ],
)
def test_a_backend_that_is_unusable_at_the_start_is_named_before_anything_is_written(
    pair, model, monkeypatch, provider, setting, value, message
):
    monkeypatch.setenv(setting, value.format(port=unused_port()))
    result = cli("--town", pair, "--headless", "--ticks", 1, "--llm", provider)
    assert result.status == 1
    assert message in result.err
    assert not (pair / "world/history.db").exists()


def test_auto_takes_a_suitable_ollama_model_and_never_a_paid_one(pair, model, monkeypatch):
    sizes = {"nomic-embed-text": "4B", "big:70b": "70B", "fit:3b": "3.2B", "far:4b-cloud": "4B", "tiny": "135M"}
    model.installed = [{"name": name, "details": {"parameter_size": size}} for name, size in sizes.items()]
    live(pair, ticks=1, llm="auto")
    assert {call.body["model"] for call in model.calls} == {"fit:3b"}
    model.calls.clear()
    monkeypatch.setenv("OLLAMA_BASE_URL", f"127.0.0.1:{unused_port()}")
    result = cli("--town", pair, "--headless", "--ticks", 8, "--llm", "auto")
    assert "No language model: instinct only. No Ollama is running." in result.out
    assert not model.calls


def test_a_429_that_never_clears_is_backed_off_from_and_then_counts_as_down(pair, model, monkeypatch):
    monkeypatch.setenv("LLM_RETRY_SECONDS", "3")
    with Town(pair, think="always") as town:
        town.run(1)
        model.answer, model.calls = lambda call: Answer(status=429), []
        town.run(1)
    assert len(model.of_kind("act")) == 4
    assert (deciders(pair, 1), deciders(pair, 2)) == ({"model"}, {"instinct"})


def test_nobody_starves_while_the_model_is_down_for_a_day_and_it_is_taken_up_again(town, model):
    with Town(town) as running:
        running.run(1)
        model.stop()
        running.run(days=1)
        assert "Cannot connect to ollama" in str(running.models.client.down)
        assert all(one.hunger < 85 for one in running.history.world().residents.values())
        assert len({event.actor for event in running.history.events(types=["ate", "cooked"], after=200)}) == 10
        again = ModelServer(model.server_port)
        time.sleep(running.models.client.seconds_until_retry())
        while not again.of_kind("act", "speak", "night"):
            assert running.tick < 200, "nobody asked it for a day"
            running.run(1)
        again.stop()
        assert running.models.client.down is None


def test_a_town_set_to_wait_makes_no_decision_on_instinct(pair, model, monkeypatch):
    monkeypatch.setenv("LLM_WHEN_DOWN", "wait")
    model.answer = lambda call: Answer(status=500) if 3 < len(model.calls) < 24 else valid(call)
    live(pair, ticks=3, think="always")
    assert deciders(pair) == {"model"}


def test_a_reply_that_hangs_times_out_and_is_dropped_when_it_comes(pair, model, monkeypatch):
    monkeypatch.setenv("LLM_TIMEOUT_SECONDS", "4")
    let_go = threading.Event()

    def answer(call):
        if call is next((one for one in model.calls if one.resident == "Asha"), None):
            let_go.wait(60)
            return valid(call, thought="Sorry I am late.")
        return valid(call)

    model.answer = answer
    with Town(pair, think="always") as town:
        town.run(1)
        let_go.set()
        town.run(1)
        receipt = town.history.why(events(pair, "decided", who="asha")[0].id)
    assert "timed out after 4 s" in receipt.askings[0].fault
    assert [event.get("by") for event in events(pair, "decided", who="asha")][:2] == ["instinct", "model"]
    assert "late" not in (pair / "agents/asha/diary.md").read_text()
    assert report(pair)["replies"]["timeouts"] == 1


@pytest.mark.parametrize(("provider", "most"), [("ollama", 1), ("openai", 4)])
def test_calls_queue_in_the_client(town, model, provider, most):
    together = threading.Barrier(most)

    def answer(call):
        if len(model.calls) <= most:
            together.wait(60)
        return Answer(valid(call).content, delay=0.03)

    model.answer = answer
    with Town(town, llm=provider) as running:
        running.wait_for(running.engine.step())
        assert model.most_in_flight == most


def test_the_rate_limit_spaces_calls(pair, model, monkeypatch):
    monkeypatch.setenv("LLM_CALLS_PER_MINUTE", "300")
    with Town(pair, think="always", llm="openai") as town:
        town.run(1)
        began = time.monotonic()
        town.run(3)
        assert time.monotonic() - began >= 5 * 60 / 300


def test_a_switch_moves_a_turn_that_is_under_way_and_loses_none(pair, model):
    asked, over = threading.Event(), threading.Event()

    def answer(call):
        if "format" in call.body:
            asked.set()
            over.wait(60)
        return valid(call)

    model.answer = answer
    with Town(pair) as town:
        tick = town.submit(town.engine.step())
        asked.wait(60)
        assert "openai" in town.wait_for(town.models.switch("openai"))
        tick.result(60)
        over.set()
        used = [town.history.why(event.id).askings for event in events(pair, "decided")]
        switches = [row["backend"] for row in town.history.archive.journal() if row["kind"] == "backend"]
    assert {asking.reply.backend for askings in used for asking in askings} == {"openai"}
    assert deciders(pair) == {"model"}
    assert switches == ["ollama", "openai"]


def test_next_goes_round_the_usable_backends_and_only_offers_one_that_costs_money(pair, model):
    with Town(pair) as town:
        models = town.models
        steps = [(town.wait_for(models.switch_to_next()), models.provider) for _ in range(4)]
        assert [provider for _, provider in steps] == ["ollama", "offline", "ollama", "ollama"]
        assert "is not downloaded yet" in steps[0][0]
        assert models.offer.startswith("pay for openai")
        town.wait_for(models.answer(True))
        assert (models.provider, models.paid_offer) == ("openai", None)


def test_a_soul_can_have_a_model_of_its_own(pair, model, monkeypatch):
    monkeypatch.setenv("SOULS_MAY_USE", "OpenAI, gemini")
    edit(pair / "agents/asha/soul.md", "{", '{"model": "openai/wise", ')
    live(pair, ticks=1, think="always")
    assert {call.resident: call.body["model"] for call in model.of_kind("act")} == {"Asha": "wise", "Bela": "tiny:1b"}


def test_a_request_can_stream(pair, model):
    pieces = []
    schema = {"type": "object", "properties": {"answer": {"type": "string"}}, "required": ["answer"]}
    with Town(pair, llm="openai") as town:
        reply = town.wait_for(town.models.ask(Request("system", "user", schema, 50, on_text=pieces.append)))
    assert len(pieces) > 1
    assert "".join(pieces) == reply.text == valid(model.calls[0]).content
