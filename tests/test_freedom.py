"""LLM_FREEDOM: which way a resident's model is asked."""

from engine.loop import Engine
from mohalla import Town
from tests.hamlet import hamlet
from tests.support import cli

SOULS = {"asha": {}, "bela": {"model": "offline"}}


def test_auto_is_free_on_a_hosted_model_from_the_tick_after_a_switch(tmp_path, model):
    with Town(hamlet(tmp_path / "town", SOULS)) as town:
        models = town.models
        town.run(1)
        town.wait_for(models.switch("openai"))
        assert (models.prompting_for(None).freedom, models.prompting_for(None).one_prompt_warm) == ("guided", True)
        town.run(1)
        assert (models.prompting_for(None).freedom, models.prompting_for(None).one_prompt_warm) == ("free", False)
        assert models.prompting_for("offline").freedom == "guided"


def test_the_setting_overrides_and_a_replay_follows_the_journal(tmp_path, model, monkeypatch):
    monkeypatch.setenv("LLM_FREEDOM", "Free")
    seen, think = [], Engine._think

    def spy(engine, *rest):
        seen.append(engine._models.prompting_for(None).freedom)
        return think(engine, *rest)

    monkeypatch.setattr(Engine, "_think", spy)
    with Town(hamlet(tmp_path / "town", SOULS)) as town:
        town.run(2)
        town.wait_for(town.models.switch("offline"))
        town.run(1)
    monkeypatch.delenv("LLM_FREEDOM")
    assert cli("replay", "--town", town.folder).out.startswith("Identical")
    assert seen == ["free", "free", "guided"] * 2
