"""Several servers behind one backend."""

from collections import Counter

import pytest

from engine.llm.request import Request
from mohalla import Town
from tests.model_server import Answer, ModelServer, valid
from tests.support import cli, live, report, unused_port


@pytest.fixture
def farm(model, monkeypatch):
    servers = [model, ModelServer(), ModelServer()]
    monkeypatch.setenv("OLLAMA_BASE_URL", ", ".join(server.url for server in servers))
    monkeypatch.setenv("OPENAI_BASE_URL", ",".join(f"{server.url}/v1" for server in servers))
    yield servers
    for server in servers[1:]:
        server.stop()


def checked(town):
    return cli("check", "--town", town).out


def residents_of(server):
    return {call.resident for call in server.calls if call.resident}


@pytest.mark.parametrize("provider", ["ollama", "openai"])
def test_each_resident_stays_on_one_server_and_all_are_used(town, farm, provider, monkeypatch):
    monkeypatch.setenv("LLM_FREEDOM", "guided")
    assert live(town, ticks=2, llm=provider, think="always") == []
    assert set(Counter(who for server in farm for who in residents_of(server)).values()) == {1}
    assert sorted(len(residents_of(server)) for server in farm) == [3, 3, 4]
    assert report(town)["decisions"]["instinct"] == 0


@pytest.mark.parametrize("failure", [Answer(status=500), Answer(status=404), Answer(delay=30)], ids=str)
def test_a_failing_server_loses_no_turn_and_is_left_alone(town, farm, monkeypatch, failure):
    monkeypatch.setenv("LLM_TIMEOUT_SECONDS", "3")
    monkeypatch.setenv("LLM_RETRY_SECONDS", "600")
    farm[1].answer = lambda call: failure
    (notice,) = live(town, ticks=2)
    assert f"{farm[1].url} failed a call" in notice
    assert len(farm[1].calls) == 1
    assert len(residents_of(farm[0]) | residents_of(farm[2])) == 10
    assert report(town)["decisions"]["instinct"] == 0


def test_a_server_that_is_off_at_the_start_gets_its_residents_when_it_comes(town, model, monkeypatch):
    port = unused_port()
    monkeypatch.setenv("OLLAMA_BASE_URL", f"127.0.0.1:{port},{model.url}")
    monkeypatch.setenv("LLM_RETRY_SECONDS", "0.001")
    with Town(town, think="always") as running:
        running.run(1)
        assert f"1 of its 2 servers are ready.\nnote   The server at http://127.0.0.1:{port}" in checked(town)
        late = ModelServer(port)
        running.run(2)
    late.stop()
    assert running.notices[-1].endswith("answers again.")
    monkeypatch.setenv("OLLAMA_BASE_URL", f"{model.url},127.0.0.1:80x")
    assert '"http://127.0.0.1:80x" is not an address' in checked(town)
    assert len(residents_of(late)) == 5
    assert report(town)["decisions"]["instinct"] == 0


def test_the_backend_is_down_only_when_every_server_is(town, farm, monkeypatch):
    for server in farm:
        server.answer = lambda call: Answer(status=500)
    assert "server error (HTTP 500)" in cli("--town", town, "--headless", "--ticks", 1).err
    ports = unused_port(), unused_port()
    monkeypatch.setenv("OLLAMA_BASE_URL", ",".join(f"127.0.0.1:{port}" for port in ports))
    refusal = cli("--town", town, "--headless", "--ticks", 1).err
    assert all(str(port) in refusal for port in ports)
    monkeypatch.setenv("OLLAMA_BASE_URL", ",".join(f"127.0.0.1:{ports[0]}/{n}" for n in range(17)))
    assert "Give from 1 to 16" in cli("--town", town, "--headless", "--ticks", 1).err


def test_a_stream_fails_over(town, farm):
    farm[0].answer, pieces = lambda call: Answer(status=503), []
    schema = {"type": "object", "properties": {"words": {"type": "string"}}}
    with Town(town, llm="openai") as running:
        reply = running.wait_for(running.models.ask(Request("Be brief.", "Hello.", schema, 50, on_text=pieces.append)))
        assert [farm[0].url in notice for notice in running.notices] == [True]
    assert "".join(pieces) == reply.text == valid(farm[1].calls[0]).content
