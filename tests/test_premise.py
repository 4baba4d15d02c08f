import pytest

from engine.store.authored.folder import TownFolder
from tests.model_server import Answer, valid
from tests.support import HOSTILE, cli, events, live, world
from viewer.art.atlas import atlas_for

PREMISE = "a hill-station hotel in the off season"


def inventive(model, **fields):
    def answer(call):
        count = len(model.calls)
        return valid(call, name=f"Zoë {chr(64 + count)}{count}", **fields)

    return answer


@pytest.mark.parametrize("fields", [{}, dict.fromkeys(("title", "role", "over", "life", "secret", "item_1"), HOSTILE)])
def test_a_premise_becomes_an_ordinary_town_that_lives(tmp_path, model, fields):
    model.answer = inventive(model, **fields)
    made = cli("new", tmp_path / "hotel", "--premise", PREMISE, "--residents", 3)
    assert "Step 16 of 16" in made.err
    assert all(PREMISE in call.user for call in model.calls)
    checked = cli("check", "--town", tmp_path / "hotel")
    assert "3 residents and 5 places" in checked.out
    assert "agents/" not in checked.out
    town = TownFolder(tmp_path / "hotel").blueprint()
    assert all(len(soul.goals) == len(soul.secrets) == 1 for soul in town.souls.values())
    live(tmp_path / "hotel", ticks=60, llm="offline")
    assert {"ate", "began_work", "said", "promised", "took_offence"} <= {
        event.type for event in events(tmp_path / "hotel")
    }
    if fields:
        assert atlas_for(town, tmp_path / "hotel").manifest.files


@pytest.mark.parametrize(
    ("late_reply", "llm", "message"),
    [
        (Answer("Once upon a time"), "ollama", "could not plan"),
        (Answer(status=401), "ollama", "HTTP 401"),
        (None, "offline", "needs a language model"),
    ],
)
def test_a_failure_leaves_no_half_made_folder(tmp_path, model, late_reply, llm, message):
    answer = inventive(model)
    model.answer = lambda call: late_reply if len(model.calls) > 9 else answer(call)
    (tmp_path / "towns").mkdir()
    refused = cli("new", tmp_path / "towns/hotel", "--premise", PREMISE, "--llm", llm)
    assert refused.status == 1
    assert message in refused.err
    assert not list((tmp_path / "towns").iterdir())


def collisions(folder):
    live(folder, ticks=1, llm="offline")
    return [it.owner for it in world(folder).ambitions.values() if it.kind == "buy_business"]


def test_the_model_chooses_the_look_the_money_and_the_places_and_the_cast_are_kin_and_rivals(tmp_path, model):
    model.answer = inventive(model, look="a northern fishing village", currency="yen")
    assert cli("new", tmp_path / "isle", "--premise", PREMISE).status == 0
    town = TownFolder(tmp_path / "isle").blueprint()
    assert (town.theme.name, town.money(town.config.money.usual_wage)) == ("coast", "¥1200")
    assert "tiles" not in town.texts["world/map.json"]
    (child,) = (who for who, soul in town.souls.items() if soul.is_child)
    assert list(town.family[child].values()) == ["parent", "parent"]
    assert {town.livings[who].home.id for who in (child, *town.family[child])} == {"house"}
    assert len(collisions(tmp_path / "isle")) == 2


@pytest.mark.parametrize(
    ("premise", "size", "theme", "symbol", "kind"),
    [
        ("a distillery on a Scottish island", 2, "coast", "£", "workshop"),
        ("a feud over a vineyard in Sicily", 8, "mediterranean", "€", "farm"),
        ("a bookshop in Tokyo", 20, "modern", "¥", "library"),
    ],
)
def test_with_no_model_the_words_of_the_premise_choose(tmp_path, premise, size, theme, symbol, kind):
    made = cli("new", tmp_path / "town", "--premise", premise, "--from", "blank", "--residents", size)
    assert "No model was asked" in made.out
    town = TownFolder(tmp_path / "town").blueprint()
    assert (town.theme.name, town.config.money.symbol, town.map.places["work"].kind) == (theme, symbol, kind)
    assert len(town.souls) == size
    assert any(town.family.values())
    checked = cli("check", "--town", tmp_path / "town", "--llm", "offline")
    assert (checked.status, "agents/" in checked.out, "world/" in checked.out) == (0, False, False), checked.out


def test_a_folder_that_is_taken_is_refused_before_any_call(town, model):
    assert "already exists" in cli("new", town, "--premise", PREMISE).err
    assert not model.calls
