"""A server may ignore the schema, as Ollama's MLX builds do. The prompt alone must then be enough to answer."""

import pytest

from engine.text import estimate_tokens
from mohalla import Town
from tests.asking import ask
from tests.model_server import Call, schema_in, valid
from tests.support import cli, report


@pytest.mark.parametrize("freedom", ["guided", "free"])
def test_every_prompt_names_each_field_and_each_choice(town, model, monkeypatch, freedom):
    monkeypatch.setenv("LLM_FREEDOM", freedom)
    with Town(town) as running:
        running.run(4)
        running.history.ask("deepa", "Well?")
    cli("new", "planned", "--premise", "A lighthouse.", "--residents", 2)
    assert {call.kind for call in model.calls} >= {"planning", "speak", "interview"}
    for call in model.calls:
        sent = "\n".join(message["content"] for message in call.body["messages"])
        for name, field in call.schema["properties"].items():
            assert f'"{name}"' in sent
            assert all(choice in sent for choice in (call.labels(name) if "enum" in field else ()))
    assert len({call.body["options"]["num_ctx"] for call in model.calls}) == 1, "a change makes Ollama reload the model"


def test_a_model_that_sees_only_the_prompt_has_all_of_its_replies_used(town, model):
    model.answer = lambda call: valid(Call("", {}, {}, call.system, call.user, schema_in(call.user, call.note)))
    with Town(town) as running:
        running.run(4)
        assert running.models.client.monitor.health.share_used == 1
    assert report(town)["decisions"]["model"] > 5


def test_ollama_is_given_room_for_a_prompt_that_it_would_cut_in_silence(model, monkeypatch):
    monkeypatch.setenv("LLM_CONTEXT_TOKENS", "1024")
    ask("ollama", "word " * 2000)
    (call,) = model.calls
    assert call.body["options"]["num_ctx"] >= estimate_tokens(call.prompt + call.note) + 50
