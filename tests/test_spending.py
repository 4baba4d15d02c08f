"""The cap is for each user and real day: over restarts, towns and commands."""

import asyncio
from dataclasses import replace

import pytest

from engine.llm.guards.spending import Spending
from engine.llm.request import Request
from engine.state.meeting import Agenda, MeetingCommand
from engine.store.authored.inbox import Letter
from mohalla import Town
from mohalla.settings import connect, load_settings
from tests.asking import SCHEMA, ask, refusal
from tests.hamlet import hamlet
from tests.model_server import HANG_UP, Answer, ModelServer, valid
from tests.support import cli, live, report, wait_until


@pytest.mark.parametrize(
    ("name", "setting", "cap", "measure"),
    [("gpt-4o", "DAILY_CAP_USD", 0.04, "cost"), ("never-priced", "DAILY_CAP_TOKENS", 12_000, "prompt_tokens")],
)
def test_the_cap_is_hard_and_survives_a_restart(tmp_path, model, monkeypatch, name, setting, cap, measure):
    for variable, value in {"LLM_PRIMARY": "openai", "OPENAI_MODEL": name, setting: str(cap)}.items():
        monkeypatch.setenv(variable, value)
    monkeypatch.setenv("LLM_FREEDOM", "guided")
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
    assert report(town)["decisions"]["model"] > report(town)["decisions"]["instinct"] == 0


def test_no_paid_call_is_made_if_it_cannot_be_recorded(tmp_path, model, shared_home):
    shared_home.mkdir(exist_ok=True)
    (shared_home / "spending.db").write_text("not a database, though it is long enough to be taken for one " * 9)
    result = cli("--town", hamlet(tmp_path / "town", {"asha": {}}), "--headless", "--ticks", 1, "--llm", "openai")
    assert "spending cannot be recorded" in result.err
    assert not model.calls


def booked():
    return Spending(load_settings()).today().dollars


def test_a_reported_cost_is_booked_and_stops_at_the_cap_with_calls_at_once_and_a_restart(tmp_path, hosted, monkeypatch):
    monkeypatch.setenv("DAILY_CAP_USD", "0.05")
    hosted.answer = lambda call: replace(valid(call), usage={"cost": 0.02})
    town = hamlet(tmp_path / "town", {name: {} for name in ("asha", "bela", "chand", "dev")})
    for _ in range(2):
        result = cli("--town", town, "--llm", "openrouter", "--headless", "--ticks", 1, "--think", "always")
        assert "cap of $0.05 is reached" in result.err
    assert len(hosted.calls) == 2
    assert [report(town)["cost"], booked()] == pytest.approx([0.04, 0.04])


@pytest.mark.parametrize(
    ("provider", "name"),
    [("openrouter", ""), ("openrouter", "a/b"), ("azure", ""), ("ollama", "big:120b-cloud"), ("ollama", "renamed")],
)
def test_a_cap_of_nothing_makes_no_paid_call(hosted, monkeypatch, provider, name):
    hosted.installed += [{"name": "big:120b-cloud"}, {"name": "renamed:latest", "remote_host": "https://ollama.com"}]
    monkeypatch.setenv(f"{provider.upper()}_MODEL", name)
    monkeypatch.setenv("DAILY_CAP_USD", "0")
    assert ask(provider)[0].kind == "cap"
    assert not hosted.calls


USAGE = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
OWN_KEY = {"cost": 0.001, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.02}}


@pytest.mark.parametrize(
    ("provider", "settings", "usage", "dollars"),
    [
        ("openai", {"OPENAI_MODEL": "gpt-4o"}, {}, 0.0035),
        ("openai", {"OPENAI_MODEL": "gpt-4o"}, {"prompt_tokens_details": {"cached_tokens": 800}}, 0.0025),
        ("openai", {"OPENAI_MODEL": "gpt-4o"}, {"cost": -5}, 0.0035),
        ("openai", {"OPENAI_MODEL": "gpt-6-luna"}, {"prompt_tokens": 300_000, "total_tokens": 300_100}, 0.075075),
        ("azure", {}, {}, 0.008),
        ("azure", {"AZURE_OPENAI_PRICE": "$1, $10"}, {}, 0.002),
        ("openrouter", {}, OWN_KEY, 0.021),
        ("openrouter", {"OPENROUTER_MODEL": "a/b:free", "DAILY_CAP_USD": "0"}, {}, 0),
    ],
    ids=["listed", "cached", "no refund", "long", "guessed", "set", "reported", "free"],
)
@pytest.mark.parametrize("options", [{}, {"on_text": len}], ids=["whole", "streamed"])
def test_every_hosted_model_has_a_price(hosted, monkeypatch, provider, settings, usage, dollars, options):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    hosted.answer = lambda call: replace(valid(call), usage=USAGE | usage)
    assert [ask(provider, **options)[0].cost, booked()] == pytest.approx([dollars, dollars])


@pytest.mark.parametrize(
    ("answer", "billed"),
    [
        (Answer("", more={"choices": []}), True),
        (Answer(body=["not", "a", "reply"]), True),
        (HANG_UP, True),
        (Answer(status=504), True),
        (Answer(status=503), False),
        (refusal(401, "Who are you?"), False),
    ],
    ids=["no choices", "unreadable", "dropped", "a gateway", "overloaded", "refused"],
)
def test_whatever_may_have_been_billed_stays_booked_for_each_server(model, monkeypatch, answer, billed):
    second = ModelServer()
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1,{second.url}/v1")
    model.answer = lambda call: answer
    reply, models = ask("openai")
    second.stop()
    assert booked() == pytest.approx(models.client.spending.charged.dollars)
    assert (booked() - reply.cost * len(second.calls) > 1e-9) == billed


@pytest.mark.parametrize("own", ["openai/gpt-4o", "OpenAI", "big:120b-cloud", "ollama/renamed", "embedded//some.gguf"])
def test_a_soul_cannot_choose_to_spend_or_to_open_a_file(tmp_path, model, own):
    model.installed += [{"name": "big:120b-cloud"}, {"name": "renamed", "remote_host": "https://ollama.com"}]
    town = hamlet(tmp_path / "town", {"asha": {"model": own}})
    (notice,) = live(town, ticks=1, llm="auto", think="always")
    assert {call.body["model"] for call in model.calls} == {"tiny:1b"}
    assert "SOULS_MAY_USE=" in notice
    assert f'agents/asha/soul.md: the model "{own}" is not used' in cli("check", "--town", town).out
    assert "sk-test" not in "".join(model.looks)


def test_a_soul_cannot_choose_a_dearer_model_on_the_towns_own_provider(tmp_path, model, monkeypatch):
    town = hamlet(tmp_path / "town", {"asha": {"model": "gpt-4o"}})
    assert "SOULS_MAY_USE=openai" in live(town, ticks=1, llm="openai", think="always")[0]
    assert {call.body["model"] for call in model.calls} == {load_settings().openai_model}
    monkeypatch.setenv("SOULS_MAY_USE", "openai")
    live(town, ticks=1, llm="openai", think="always")
    assert model.of_kind("act")[-1].body["model"] == "gpt-4o"


def ask_at_once(provider, prompt, calls, **options):
    async def asking():
        models = await connect(provider, print)
        requests = [Request("You are Asha.", prompt, SCHEMA, 50, **options)] * calls
        return await asyncio.gather(*map(models.ask, requests), return_exceptions=True)

    return asyncio.run(asking())


def at_its_longest(call):
    """The tokens of a call whose every byte is one, and whose reply runs to the limit."""
    return len(call.prompt.encode()), call.body.get("max_completion_tokens") or call.body["max_tokens"]


@pytest.mark.parametrize(
    ("provider", "name", "reply", "rates"),
    [
        ("openai", "gpt-4o", {}, (2.5, 10)),
        ("openai", "gpt-6-luna", {"service_tier": "priority"}, (0.25, 1)),
        ("azure", "mine", {"model": "o1"}, (15, 60)),
    ],
    ids=["a script that takes many tokens", "a dearer tier", "a deployment that is dearer than the guess"],
)
def test_calls_at_their_dearest_are_billed_no_more_than_the_cap(hosted, monkeypatch, provider, name, reply, rates):
    prompt, bill = "ᚠᛇᚻ᛫ᛒᛦᚦ" * 300, []
    cap = 3.9 * len(prompt.encode()) * rates[0] / 1e6
    monkeypatch.setenv("OPENAI_MODEL", name)
    monkeypatch.setenv("DAILY_CAP_USD", str(cap))

    def answer(call):
        read, written = at_its_longest(call)
        bill.append((read * rates[0] + written * rates[1]) / 1e6)
        usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        return replace(valid(call), usage=usage, more=reply)

    hosted.answer = answer
    assert any(getattr(result, "kind", "") == "cap" for result in ask_at_once(provider, prompt, 12))
    assert 0 < sum(bill) <= booked() + 1e-9 <= cap


def test_openrouter_is_held_to_a_price_that_the_cap_has_room_for(hosted, monkeypatch):
    monkeypatch.setenv("OPENROUTER_MODEL", "some/model")
    hosted.answer = lambda call: Answer(status=504)
    ask("openrouter")
    call = hosted.calls[0]
    (read, written), most = at_its_longest(call), call.body["provider"]["max_price"]
    dearest = (read * most["prompt"] * 1.25 + written * most["completion"]) / 1e6 + most["request"]
    assert booked() / len(hosted.calls) >= dearest
    hosted.answer = lambda call: refusal(404, "No endpoints found that satisfy the max price for this request")
    assert "Set OPENROUTER_PRICE" in str(ask("openrouter")[0])


@pytest.mark.parametrize("options", [{}, {"on_text": len}], ids=["whole", "streamed"])
def test_a_reply_that_does_not_say_what_it_used_is_booked_at_the_most(model, monkeypatch, options):
    monkeypatch.setenv("OPENAI_PRICE", "1,10")
    model.answer = lambda call: replace(valid(call), more={"usage": None})
    ask("openai", **options)
    read, written = at_its_longest(model.calls[0])
    assert booked() >= (read + 10 * written) / 1e6


def test_a_call_waits_for_those_in_flight_before_the_cap_turns_it_away(model, monkeypatch):
    monkeypatch.setenv("OPENAI_PRICE", "0,100")
    monkeypatch.setenv("DAILY_CAP_USD", "0.1")
    assert [type(result).__name__ for result in ask_at_once("openai", "Well?", 4)] == ["Reply"] * 4
    assert model.most_in_flight == 1


@pytest.mark.parametrize(
    ("name", "said"), [("x-ai/grok-4.3", "One call may cost"), ("openai/gpt-4o:online", "searches the web")]
)
def test_a_model_whose_bill_the_reply_limit_does_not_bound_is_not_called(hosted, monkeypatch, name, said):
    monkeypatch.setenv("OPENROUTER_MODEL", name)
    result = cli("new", "town", "--premise", "A lighthouse.", "--llm", "openrouter")
    assert (said in result.err, hosted.calls) == (True, [])


def test_a_request_for_a_meeting_that_came_with_the_folder_spends_nothing(tmp_path, model, monkeypatch):
    monkeypatch.setenv("LLM_PRIMARY", "offline")
    folder = hamlet(tmp_path / "town", {"asha": {}, "bela": {}})

    def post(goal, provider):
        motion = MeetingCommand(action="open", agenda=Agenda(goal=goal, max_turns=2), provider=provider)
        return Letter.post(folder, motion.model_dump_json())

    post("Planted.", "openai")
    early = post("Asked for as the town opens.", None)
    with Town(folder) as town:
        wait_until(early.look_for_answer)
        wait_until(post("Asked for later.", None).look_for_answer)
        wait_until(lambda: not town.meetings.sitting.busy)
    assert not model.calls


def test_each_reply_of_a_deployment_that_routes_is_priced_by_the_model_that_it_names(hosted):
    served = iter(["gpt-4o-mini", "o1"])
    hosted.answer = lambda call: replace(valid(call), usage=USAGE, more={"model": next(served)})
    cheap, dear, _ = ask("azure", "asha", "bela")
    assert cheap.cost < 0.001 and dear.cost >= 0.021
