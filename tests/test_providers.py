"""Each provider's own ways, as its documents and its users' reports give them, imitated on loopback."""

import asyncio
import json
import threading
from base64 import b64encode
from itertools import accumulate

import pytest

from engine.llm.backends.addresses import from_ollama_host
from engine.llm.request import Failure, Request
from mohalla import Town
from mohalla.settings import connect, load_settings
from tests.asking import SCHEMA, ask, refusal
from tests.hamlet import hamlet
from tests.model_server import Answer, valid
from tests.playing import scripted
from tests.support import cli, events, live


def deciders(town):
    return {event.actor: event.get("by") for event in events(town, "decided")}


@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_an_answer_that_came_as_thinking_is_used_unless_it_was_cut_off(hosted, provider):
    answers = iter([Answer("", thinking='{"words": "Yes."}'), Answer("", thinking="Hm", finish="length"), Answer("")])
    hosted.answer = lambda call: next(answers)
    whole, cut_off, *_ = ask(provider, "asha", "bela", "chand")
    assert (whole.text, cut_off.text or "") == ('{"words": "Yes."}', "")
    limits = [call.body.get("max_completion_tokens") or call.body["options"]["num_predict"] for call in hosted.calls]
    assert limits[1] < limits[2], "it is given more room to think"


@pytest.mark.parametrize(
    ("provider", "name", "least"),
    [
        ("gemini", "gemini-2.5-flash", "'thinkingBudget': 0"),
        ("gemini", "gemini-2.5-pro", "'thinkingBudget': 128"),
        ("gemini", "gemini-3.5-flash", "'thinkingLevel': 'minimal'"),
        ("gemini", "gemini-3.1-pro-preview", "'thinkingLevel': 'low'"),
        ("openai", "gpt-6-luna", "'reasoning_effort': 'none'"),
        ("openai", "gpt-5-mini", "'reasoning_effort': 'minimal'"),
        ("openai", "o4-mini", "'reasoning_effort': 'low'"),
        ("openrouter", "some/model", "'reasoning': {'effort': 'none'}"),
        ("ollama", "tiny:1b", "'think': False"),
        ("ollama", "gpt-oss:20b", "'think': 'low'"),
        ("ollama", "renamed:20b", "'think': 'low'"),
    ],
)
def test_the_least_thinking_that_a_model_allows_is_asked_for(hosted, monkeypatch, provider, name, least):
    hosted.installed += [{"name": "gpt-oss:20b"}, {"name": "renamed:20b", "details": {"family": "gptoss"}}]
    monkeypatch.setenv(f"{provider.upper()}_MODEL", name)
    ask(provider)
    assert least in str(hosted.calls[0].body)


def sends(text):
    return lambda call: text in str(call.body)


NO_ROUTE = refusal(404, "No endpoints found that can handle the requested parameters.")
FUSSY = {
    "json_object only": ("openai", sends("json_schema"), refusal(400, "This response_format type is unavailable now")),
    "no format": (
        "openai",
        sends("response_format"),
        Answer(status=422, body={"detail": [{"loc": ["response_format"]}]}),
    ),
    "the old limit": (
        "azure",
        sends("max_completion_tokens"),
        refusal(400, "Unrecognized request argument supplied: max_completion_tokens"),
    ),
    "no effort": (
        "azure",
        sends("reasoning"),
        refusal(400, "Unrecognized request argument supplied: reasoning_effort"),
    ),
    "must think": ("openrouter", sends("'none'"), refusal(400, "Reasoning is mandatory and cannot be disabled.")),
    "no route for a seed": ("openrouter", sends("seed"), NO_ROUTE),
    "no route for a schema": ("openrouter", sends("json_schema"), NO_ROUTE),
    "says nothing of why": ("openai", sends("prompt_cache_key"), refusal(400, "Invalid parameter.")),
}


@pytest.mark.parametrize("way", FUSSY)
def test_what_a_server_takes_is_learnt_once(hosted, monkeypatch, way):
    provider, is_refused, complaint = FUSSY[way]
    monkeypatch.setenv("AZURE_OPENAI_DEPLOYMENT", "gpt-5-mine")
    hosted.answer = lambda call: complaint if is_refused(call) else valid(call)
    first, second, _ = ask(provider, "asha", "bela")
    assert "words" in first.text and "words" in second.text
    assert is_refused(hosted.calls[0])
    assert [call.system for call in hosted.calls].count("You are bela.") == 1


def test_a_server_that_has_no_json_mode_is_sent_the_schema(hosted):
    complaint = refusal(400, "'response_format.type' must be 'json_schema'")
    hosted.answer = lambda call: complaint if sends("json_object")(call) else valid(call)
    ask("openai", "asha", "bela", may_leave_out=("words",))
    assert [call.held_to for call in hosted.calls] == [None, SCHEMA, SCHEMA]


def test_gemini_is_asked_for_json_with_no_schema_if_a_field_may_be_left_out(hosted):
    ask("gemini", may_leave_out=("words",))
    assert hosted.calls[0].held_to is None and "application/json" in str(hosted.calls[0].body["generationConfig"])


def test_openrouter_is_held_to_the_schema_and_each_provider_is_helped_to_cache(hosted, monkeypatch):
    monkeypatch.setenv("OPENROUTER_MODEL", "anthropic/claude-haiku-4.5")
    for provider, field in (("openai", "prompt_cache_key"), ("openrouter", "session_id")):
        ask(provider, "asha", "bela", "asha")
        first, other, again = (call.body[field] for call in hosted.calls[-3:])
        assert first == again != other
    assert hosted.calls[-1].body["provider"]["require_parameters"]
    assert hosted.calls[-1].body["messages"][0]["content"][0]["cache_control"] == {"type": "ephemeral"}


OF_ONE_PROMPT = {
    "azure": ("azure", refusal(400, "The response was filtered", code="content_filter"), "content filter"),
    "moderation": ("openrouter", refusal(403, "It requires moderation. Your input was flagged."), "content filter"),
    "within a 200": ("openai", Answer(finish="content_filter"), "content filter"),
    "gemini": ("gemini", Answer(body={"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}), "content filter"),
    "too long": ("openai", refusal(400, "Reduce it.", code="context_length_exceeded"), "LLM_CONTEXT_TOKENS"),
    "unexplained": ("ollama", Answer("a strange byte", status=400), "a strange byte"),
}


@pytest.mark.parametrize("fault", OF_ONE_PROMPT)
def test_a_fault_of_one_prompt_costs_one_turn_even_in_a_town_that_waits(tmp_path, hosted, monkeypatch, fault):
    provider, answer, named = OF_ONE_PROMPT[fault]
    monkeypatch.setenv("LLM_WHEN_DOWN", "wait")
    hosted.answer = lambda call: answer if call.resident == "Asha" else valid(call)
    folder = hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, "[talk]\nlines_a_day = 0")
    with Town(folder, llm=provider, think="always") as town:
        town.run(2)
        assert town.models.client.down is None
    assert deciders(folder) == {"asha": "instinct", "bela": "model"}
    assert named in "".join(town.notices) and "API key" not in "".join(town.notices)


@pytest.mark.parametrize("status", [403, 500])
def test_a_server_that_was_answering_and_fails_on_one_prompt_stays_up(model, monkeypatch, status):
    monkeypatch.setenv("LLM_RETRY_SECONDS", "0.01")
    model.answer = lambda call: Answer(status=status) if "bela" in call.system else valid(call)
    _, failure, models = ask("ollama", "asha", "bela")
    assert (failure.kind, models.client.down) == ("prompt", None)


def test_a_server_that_rejects_everybody_is_down(hosted):
    hosted.answer = lambda call: Answer("no thanks", status=400)
    *failures, models = ask("ollama", "asha", "bela", "chand")
    assert [failure.kind for failure in failures] == ["prompt", "request", "request"]
    assert (len(hosted.calls), models.client.down.kind) == (2, "request")


def gemini_429(quota, delay):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": delay}]
    return refusal(429, "You exceeded your current quota.", details=details)


@pytest.mark.parametrize(
    ("provider", "answer", "named", "seconds"),
    [
        ("gemini", gemini_429("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "23s"), "daily quota", 3500),
        ("gemini", gemini_429("GenerateRequestsPerMinutePerProjectPerModel", "47.5s"), "rate limiting", 30),
        ("openai", refusal(429, "Check your plan.", code="insufficient_quota"), "no credit or quota", 800),
        ("openrouter", refusal(402, "Insufficient credits"), "no credit", 800),
        ("azure", Answer(status=429, headers={"Retry-After": 7200}), "rate limiting", 7000),
    ],
)
@pytest.mark.parametrize("options", [{}, {"on_text": print}], ids=["whole", "streamed"])
def test_a_quota_is_named_and_not_tried_again_early(hosted, provider, answer, named, seconds, options):
    hosted.answer = lambda call: answer
    first, second, models = ask(provider, "asha", "bela", **options)
    assert named in str(first) == str(second)
    assert len(hosted.calls) == 1
    assert models.client.seconds_until_retry() > seconds


@pytest.mark.parametrize(
    ("provider", "answer", "cause"),
    [
        ("openrouter", refusal(404, "No endpoints found matching your data policy"), "your data policy. Change"),
        ("gemini", refusal(404, "This model is no longer available to new users."), "will not serve"),
        ("ollama", Answer("the runner crashed", status=500), "(HTTP 500): the runner crashed."),
        ("openai", refusal(403, "Country not supported"), "refused access (HTTP 403): Country not supported"),
        ("openai", Answer(body={"error": "Unexpected endpoint or method."}), "an error in place of a reply"),
    ],
)
def test_a_servers_own_reason_is_given_as_a_sentence(hosted, provider, answer, cause):
    hosted.answer = lambda call: answer
    failure, _ = ask(provider)
    assert isinstance(failure, Failure)
    assert cause in str(failure) and "}" not in str(failure)


@pytest.mark.parametrize("status", [200, 404])
def test_an_address_that_lacks_v1_is_named(town, model, monkeypatch, status):
    stray = Answer(status=status, body={"error": "Unexpected endpoint or method."})
    model.strays = lambda path: None if path.startswith("/v1/") else stray
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    assert "Add /v1 to OPENAI_BASE_URL" in cli("check", "--town", town, "--llm", "openai").out


@pytest.mark.parametrize(("provider", "path"), [("ollama", ""), ("openai", "/v1")])
def test_a_password_in_an_address_is_sent_and_never_shown(town, model, monkeypatch, provider, path):
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", model.url.replace("//", "//me:hunter%2F2@") + path)
    refused = cli("check", "--town", town, "--llm", "openai").out
    assert ("only that or OPENAI_API_KEY can be sent" in refused) == (provider == "openai")
    monkeypatch.delenv("OPENAI_API_KEY")
    model.answer = lambda call: Answer(status=401)
    failure, _ = ask(provider)
    assert model.calls[0].headers["authorization"] == f"Basic {b64encode(b'me:hunter/2').decode()}"
    assert "refused the user and password" in str(failure) and "hunter" not in f"{failure}{refused}"


@pytest.mark.parametrize(
    ("settings", "is_local"),
    [
        ({"OPENAI_API_KEY": ""}, True),
        ({}, False),
        ({"OPENAI_IS_LOCAL": "true"}, True),
        ({"OPENAI_API_KEY": "", "OPENAI_IS_LOCAL": "false"}, False),
        ({"OPENAI_API_KEY": "", "OPENAI_MODEL": "big:120b-cloud"}, False),
    ],
)
def test_a_server_on_this_machine_is_local_unless_it_has_a_key(model, monkeypatch, settings, is_local):
    for name, value in (settings | {"DAILY_CAP_USD": "0"}).items():
        monkeypatch.setenv(name, value)
    result, models = ask("openai")
    assert [call.body["temperature"] for call in model.calls] == [0] * is_local
    assert result.cost == 0 if is_local else result.kind == "cap"
    assert (models.prompting_for(None).freedom == "guided") == is_local


def test_ollama_is_found_at_ollama_host_and_a_chat_model_is_picked(town, model, monkeypatch):
    model.installed += [{"name": "painter:4b", "capabilities": ["image"], "details": {"parameter_size": "4B"}}]
    monkeypatch.delenv("OLLAMA_BASE_URL")
    monkeypatch.setenv("OLLAMA_HOST", f"0.0.0.0:{model.server_port}")
    assert ask("auto")[0].model == "tiny:1b"
    monkeypatch.setenv("OLLAMA_MODEL", "painter:4b")
    assert "is not a chat model" in cli("check", "--town", town).out
    assert [from_ollama_host(typed) for typed in ("", ":99", "box", "::1", "https://box/llm")] == [
        *("http://127.0.0.1:11434", "http://127.0.0.1:99", "http://box:11434", "http://[::1]:11434", "https://box/llm")
    ]


@pytest.mark.parametrize(("provider", "order"), [("ollama", "aaabb"), ("openai", "ababa")])
def test_where_one_prompt_stays_warm_a_residents_calls_go_together(model, monkeypatch, provider, order):
    monkeypatch.setenv("LLM_PARALLEL", "1")

    async def asking():
        models = await connect(provider, print)
        await asyncio.gather(*(models.ask(Request(who, "Well?", SCHEMA, 50, resident=who)) for who in "ababa"))

    asyncio.run(asking())
    assert "".join(call.system for call in model.calls) == order


@pytest.mark.parametrize("options", [{}, {"on_text": len}], ids=["whole", "streamed"])
def test_a_rate_limit_that_openrouter_relays_as_a_bad_request_is_waited_out(hosted, options):
    limit = {"type": "rate_limit_error", "message": "Grammar compilation rate limit exceeded for structured outputs."}
    relayed = refusal(400, "Provider returned error", metadata={"raw": json.dumps({"type": "error", "error": limit})})
    hosted.answer = lambda call: relayed if len(hosted.calls) < 3 else valid(call)
    assert "words" in ask("openrouter", **options)[0].text
    assert hosted.calls[0].body == hosted.calls[-1].body
    hosted.answer = lambda call: relayed
    failure, _ = ask("openrouter", **options)
    assert (failure.kind, "rate limiting" in str(failure)) == ("rate", True)


@pytest.mark.parametrize("provider", ["openai", "gemini", "openrouter"])
def test_each_default_model_is_listed_by_the_pinned_client_and_is_not_retiring(hosted, provider):
    from engine.llm.backends import catalogue, prices
    from engine.llm.calls.transport import litellm

    listing = prices.listing_of(catalogue.describe(provider, load_settings()), litellm.model_cost)
    assert (listing["supports_response_schema"], listing.get("deprecation_date")) == (True, None)


@pytest.mark.parametrize("fault", ["hangs", "crashes", "is over the limit for a minute"])
def test_a_prompt_that_always_fails_does_not_stall_a_town_that_waits(tmp_path, model, monkeypatch, fault):
    for name, value in {"WHEN_DOWN": "wait", "TIMEOUT_SECONDS": "1", "RETRY_SECONDS": "0.01"}.items():
        monkeypatch.setenv(f"LLM_{name}", value)
    over = threading.Event()

    def answer(call):
        if not call.resident or len(model.calls) > 30:
            return valid(call)
        over.wait(60 * (fault == "hangs"))
        return Answer(status=500) if fault == "crashes" else refusal(429, "Request too large for this model.")

    model.answer = answer
    folder = hamlet(tmp_path / "town", {"asha": {}}, "[talk]\nlines_a_day = 0")
    with Town(folder, llm="auto", think="always") as town:
        town.run(1)
    over.set()
    assert deciders(folder) == {"asha": "instinct"}
    assert "Instinct takes such a turn" in "".join(town.notices)


def test_a_model_that_caches_only_at_breakpoints_gets_ones_that_its_next_prompt_has_too(tmp_path, model):
    def prefixes(call):
        parts = [part for message in call.body["messages"] for part in message["content"]]
        assert "prompt_cache_breakpoint" not in parts[-1] and call.body["prompt_cache_options"]["mode"] == "explicit"
        return list(accumulate(part["text"] for part in parts if "prompt_cache_breakpoint" in part))

    plan = {"Asha": {"first": "have a word with Bela"}}
    model.answer = scripted(plan, [{"words": f"Line {number}."} for number in range(8)], None)
    live(hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, "talk.max_depth = 10"), ticks=3, llm="openai")
    *_, earlier, last = (prefixes(call) for call in model.of_kind("speak") if call.resident == "Asha")
    assert "Line 1." in earlier[-1] and last[: len(earlier)] == earlier
