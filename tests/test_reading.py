"""A soul's prose is read once into what front matter could have stated, and never guessed at."""

import pytest

from engine.store.authored.souls.reading import soul_from
from engine.store.town_as_read import town_as_read
from tests.hamlet import CAFE, HOUSE, hamlet, preferring
from tests.model_server import Answer, valid
from tests.support import cli, edit, events, live, world

SOULS = {
    "mila": "Ты Мила, тебе 44 года. Ты держишь Cafe и никогда не лжёшь. Твой муж — Oleg.\n\n## Secrets\n- Долги.\n",
    "oleg": "Ты Олег, взрослый мужчина.",
    "zoya": "Ты Зоя, тебе девять лет.",
}
READINGS = {
    "Mila": {"age": 44, "stage": "adult", "pronoun": "she", "works_at": "The Cafe", "owns_it": True}
    | {"quality": "shy", "never_words": "никогда не лжёшь", "never": "lie", "never_also": "none", "never_too": "none"},
    "Oleg": {"age_words": "взрослый мужчина", "stage": "adult"},
    "Zoya": {"age_words": "девять лет", "age": 9, "stage": "child"},
}


def reader(**instead):
    def answer(call):
        if call.kind == "soul":
            name = call.user.rpartition("say of ")[2].partition("?")[0]
            return valid(call, **READINGS[name] | instead.get(name, {}))
        return valid(call, relation="wife") if call.kind == "relation" else preferring()(call)

    return answer


@pytest.fixture
def town(tmp_path, model):
    model.answer = reader()
    return hamlet(tmp_path / "town", SOULS, "storyteller.enabled = false", [HOUSE | {"connections": ["cafe"]}, CAFE])


def test_a_soul_is_read_once_after_the_first_tick_and_what_is_read_was_always_so(town, model):
    live(town, ticks=1)
    assert not model.of_kind("soul")
    live(town, ticks=3)
    live(town, ticks=2)
    assert [len(model.of_kind(kind)) for kind in ("soul", "relation")] == [3, 1]
    assert all("Долги" not in call.prompt for call in model.of_kind("soul") if "say of Mila" not in call.user)
    now, souls = world(town), town_as_read(town).souls
    assert (now.residents["mila"].job, now.owners("cafe"), now.bond("mila", "oleg")) == ("cafe", ["mila"], "spouse")
    assert (souls["mila"].age, souls["mila"].front.never, souls["mila"].trait("sociable")) == (44, ("lie",), 0.1)
    assert souls["oleg"].is_adult and souls["zoya"].is_child
    assert not events(town, "life_changed", "file_edited")
    assert "Identical" in cli("replay", "--town", town).out
    assert "read by the model: age 44; pronouns she/her; job The Cafe (owner)" in cli("check", "--town", town).out


def test_a_town_that_began_with_no_model_is_read_when_it_gets_one_and_a_stated_key_wins(town, model):
    live(town, ticks=3, llm="offline")
    assert "unknown: age; pronouns; job; traits; never" in cli("check", "--town", town).out and not model.of_kind(
        "soul"
    )
    edit(town / "agents/mila/soul.md", "Ты Мила", "---\nage: 50\nnever: Steal, gossip\n---\nТы Мила")
    live(town, ticks=1, llm="ollama")
    mila = town_as_read(town).souls["mila"]
    assert (mila.age, mila.front.never, mila.sources["pronouns"]) == (50, ("steal", "gossip"), "model")


@pytest.mark.parametrize(
    "misread",
    [
        {"age": 35, "stage": "adult", "age_words": "тридцать пять"},
        {"age": 9, "stage": "adult"},
        {"age": 0, "stage": "adult", "age_words": ""},
    ],
)
def test_an_age_that_the_text_does_not_bear_out_stays_unknown(town, model, misread):
    model.answer = reader(Zoya=misread | {"never_words": "никогда не крадёшь", "never": "steal"})
    live(town, ticks=2)
    zoya = town_as_read(town).souls["zoya"]
    assert not (zoya.is_adult or zoya.is_child or zoya.front.never)


def test_an_unusable_reading_leaves_unknowns_and_an_edit_takes_away_what_it_no_longer_says(town, model):
    model.answer = lambda call: Answer("Adult.") if "say of Zoya" in call.user else reader()(call)
    live(town, ticks=2)
    assert set(world(town).readings) == {"mila", "oleg"}
    edit(town / "agents/oleg/soul.md", "взрослый мужчина", "мальчик")
    live(town, ticks=1, llm="offline")
    assert not town_as_read(town).souls["oleg"].is_adult


def test_check_reads_only_when_asked_and_the_run_does_not_pay_again(town, model):
    assert "age 44" not in cli("check", "--town", town).out and not model.of_kind("soul")
    assert "age 44" in cli("check", "--town", town, "--read").out
    assert "spouse Oleg" in cli("check", "--town", town).out
    live(town, ticks=2)
    assert len(model.of_kind("soul")) == 3 and world(town).bond("mila", "oleg") == "spouse"
    assert "Identical" in cli("replay", "--town", town).out
    assert "no model to read" in cli("check", "--town", town, "--read", "--llm", "offline").out


@pytest.mark.parametrize(
    ("prose", "key", "value"),
    [
        ("You never gossip and you never lie.", "never", ("gossip", "lie")),
        ("You would never steal or borrow money.", "never", ("steal", "borrow")),
        ("You never lie, except to your mother.", "never", ()),
        ("You never lie in.", "never", ()),
        ("You never borrow and steal instead.", "never", ()),
        ("Raj Oak, 45, lives with his wife, Sue Oak.", "spouse", ("Sue Oak",)),
        ("You miss your wife Sue, who left you.", "spouse", ()),
        ("You are married to Sue's brother.", "spouse", ()),
        ("You look after your younger sister Lucia.", "siblings", ("Lucia",)),
        ("Ann says “my sister Sue is mad”.", "siblings", ()),
    ],
)
def test_with_no_model_only_a_plain_statement_is_read(prose, key, value):
    assert getattr(soul_from("raj-oak", prose, "soul.md").front, key) == value


def test_a_home_a_couple_and_a_silence_are_read_from_plain_english(tmp_path):
    cottage = HOUSE | {"id": "rose", "name": "Rose Cottage", "tiles": [[17, 1], [22, 5]], "connections": ["cafe"]}
    souls = {
        "tom": "You are Tom, 30. You live in Rose Cottage. Nora is your girlfriend. You never speak to Ben.",
        "nora": "You are Nora, 29. You are shy and you never lie.",
        "ben": "You are Ben, 50. You live at The Cafe.",
    }
    live(town := hamlet(tmp_path / "town", souls, "", [HOUSE | {"connections": ["cafe"]}, CAFE, cottage]))
    now, read = world(town), town_as_read(town).souls
    assert [now.residents[who].home for who in ("tom", "ben")] == ["rose", "house"]
    assert (now.bond("tom", "nora"), read["tom"].front.avoids, read["nora"].front.never) == (
        "couple",
        ("Ben",),
        ("lie",),
    )


@pytest.mark.parametrize(("words", "job"), [("работаешь в кафе", "cafe"), ("трудишься в столовой", None)])
def test_a_workplace_in_another_language_counts_if_the_words_for_it_are_there(town, model, words, job):
    edit(town / "agents/oleg/soul.md", "мужчина.", "мужчина, и работаешь в кафе.")
    said = {"works_at": "The Cafe", "place_words": words, "place_words_in_english": "you work in the cafe"}
    model.answer = reader(Oleg=said)
    live(town, ticks=3)
    assert world(town).residents["oleg"].job == job
