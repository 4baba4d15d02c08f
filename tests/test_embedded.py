"""The embedded backend in the real llama.cpp, on a tiny model that has the default's sliding window."""

import asyncio
from random import Random
from string import ascii_letters

import pytest

from engine.llm.request import Request
from mohalla.settings import connect
from tests.tiny_gemma import write_tiny_gemma

xllamacpp = pytest.importorskip("xllamacpp")
SCHEMA = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}


@pytest.fixture
def odds(monkeypatch):
    """For each call, the log-probability of every token as the first of the reply."""
    seen, real = [], xllamacpp.Server

    class Observed:
        def __init__(self, params):
            self.server = real(params)
            self.listening_address = self.server.listening_address

        def handle_chat_completions(self, request, deliver):
            chunks = []
            asked = request | {"logprobs": True, "top_logprobs": 259}
            self.server.handle_chat_completions(asked, lambda chunk: chunks.append(chunk) or deliver(chunk))
            choices = (c for it in chunks for one in (it if isinstance(it, list) else [it]) for c in one["choices"])
            first = next(choice["logprobs"]["content"][0] for choice in choices if choice.get("logprobs"))
            seen.append({token["id"]: token["logprob"] for token in first["top_logprobs"]})

    monkeypatch.setattr(xllamacpp, "Server", Observed)
    return seen


def read(monkeypatch, file, prompts, **settings):
    for name, value in {"EMBEDDED_MODEL": file, "LLM_THREADS": 1, "LLM_PARALLEL": 1, **settings}.items():
        monkeypatch.setenv(name, str(value))

    async def asking():
        models = await connect("embedded", print)
        return [await models.ask(Request(system, user, SCHEMA, 2, opening=system[:1100])) for system, user in prompts]

    return asyncio.run(asking())


def text(seed, length):
    return "".join(Random(seed).choices(ascii_letters, k=length))


def test_a_prompt_from_the_cache_is_read_as_a_fresh_one_is(tmp_path, monkeypatch, odds):
    # Two residents take turns, so each prompt is swapped out, brought back, and rewound to where the moment begins.
    moments = enumerate([300, 40, 600, 40])
    prompts = [(text(who, 1200), text(f"{who}{turn}", length)) for turn, length in moments for who in "ab"]
    cached = read(monkeypatch, write_tiny_gemma(tmp_path / "cached.gguf"), prompts)
    fresh = read(monkeypatch, write_tiny_gemma(tmp_path / "fresh.gguf"), prompts, EMBEDDED_CACHE_MIB=0)
    pairs = zip(odds[: len(prompts)], odds[len(prompts) :], strict=True)
    gaps = [max(abs(one[token] - other[token]) for token in one) for one, other in pairs]
    assert max(gaps) < 0.2, "rounding comes to about 0.03, and a window with holes to about 2"
    assert not any(reply.cached_tokens for reply in fresh)
    assert all(reply.cached_tokens > 1000 for reply in cached[2:])


def test_a_soul_that_was_read_in_an_earlier_run_is_not_read_again(tmp_path, monkeypatch, odds):
    file, prompts = write_tiny_gemma(tmp_path / "tiny.gguf"), [(text(who, 1200), text(0, 200)) for who in "ab"]
    read(monkeypatch, file, prompts, MOHALLA_HOME=tmp_path)
    _, damaged = (tmp_path / "prompts").iterdir()
    size = damaged.stat().st_size
    damaged.write_bytes(damaged.read_bytes()[: size // 2])
    # A larger context loads the model afresh, as a restart would.
    again = read(monkeypatch, file, prompts, LLM_CONTEXT_TOKENS=5000)
    assert damaged.stat().st_size == size, "the damaged one is read and saved again"
    assert sorted(reply.cached_tokens > 1000 for reply in again) == [False, True]
    pairs = zip(odds[:2], odds[2:], strict=True)
    assert max(abs(one[token] - other[token]) for one, other in pairs for token in one) < 0.2


def test_a_later_town_in_the_same_process_gets_the_larger_context_that_it_sets(tmp_path, monkeypatch):
    file = write_tiny_gemma(tmp_path / "tiny.gguf")
    read(monkeypatch, file, [("Hello", "Well?")], LLM_CONTEXT_TOKENS=1024)
    (reply,) = read(monkeypatch, file, [(text(1, 1500), "Well?")], LLM_CONTEXT_TOKENS=2048)
    assert reply.prompt_tokens > 1500
