"""A soul is understood however it was laid out, and what is not understood is named."""

import pytest

from engine.errors import TownError, suggestion
from engine.store.authored.folder import TownFolder
from engine.store.authored.souls.reading import soul_from
from tests.hamlet import hamlet
from tests.support import cli, live

SECRETS = ("Asha cannot swim.", "Asha owes the baker money.")
LIST = "- Asha cannot swim.\n- Asha owes the baker money.\n"


def soul(text, folder="asha"):
    return soul_from(folder, text, "soul.md")


def family_of(tmp_path, souls):
    return TownFolder(hamlet(tmp_path / "town", souls)).blueprint()


@pytest.mark.parametrize(
    "heading",
    [
        *("## Secrets", "## **Secrets**", "Secrets:", "Secrets\n-------", "Secrets\n===", "## My secrets", "##Secrets"),
        *("## Secrets 🤫", "## Secrets\n\n### Small ones", "**Secrets**", "**Secrets:**", "__Secrets__:", "SECRETS"),
        *("# Asha's Secret", "### 3. Secrets (nobody knows)", "You keep two secrets:", "## Секреты", "*Secrets*"),
        *("## Secrets ##", "## Secrets\n**At work:**", "## Goals and secrets\n### Secrets", "## Things kept secret"),
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_secrets_are_found_under_any_heading(heading, gap):
    found = soul(f"You are Asha.{gap}{heading}{gap}{LIST}\n## Voice\n\n- Slow.\n")
    assert (found.secrets, found.goals, found.notes) == (SECRETS, (), ())


@pytest.mark.parametrize(
    "section",
    [
        "## Secrets\n* Asha cannot swim.\n* Asha owes the\n  baker money.",
        "## Secrets\n1. Asha **cannot** swim.\n2) Asha owes the baker money.",
        "## Secrets\n•\tAsha cannot swim.\n•\tAsha owes the baker money.",
        "## Secrets\n\n    - Asha cannot swim.\n    - Asha owes the baker money.",
        "## Secrets\n-Asha cannot swim.\n-Asha owes the baker money.",
        "## Secrets\nAsha cannot swim.\nAsha owes the baker money.",
        "## Secrets\nAsha cannot\nswim.\n\nAsha owes the baker money.\n---",
        "## Secrets\n### Asha cannot swim.\n### Asha owes the baker money.",
        "## Secrets\n### Water\nAsha cannot swim.\n### Money\nAsha owes the baker money.",
        f"## Secrets\n{LIST}### Mornings\nYou wake early.",
        f"Secrets:\n{LIST}\nYou wake early.",
        f"Secrets:\n{LIST}Likes:\n- Tea",
        "Secrets:\nAsha cannot swim.\nAsha owes the baker money.\n\nYou wake early.",
        "**Secret:** Asha cannot swim.\n\nYou wake early.\n\nAnother secret: Asha owes the baker money.",
        "- Secrets:\n  - Asha cannot swim.\n  - Asha owes the baker money.\n- Likes tea",
        f"## Secret Santa\n- You run it.\n\n## Secrets\n{LIST}- None",
    ],
)
def test_secrets_are_found_however_they_are_listed(section):
    assert soul(f"You are Asha.\n\n{section}\n").secrets == SECRETS


def test_goals_and_secrets_do_not_run_into_each_other():
    found = soul(f"# Default Goals\n- Buy a boat.\n## Personality\n- Shy.\n## Aims\n- Sing.\nSecrets:\n{LIST}")
    assert (found.goals, found.secrets) == (("Buy a boat.", "Sing."), SECRETS)
    mixed = soul(f"You are Asha.\n## Goals & Secrets\n{LIST}")
    assert (mixed.goals, mixed.secrets) == ((), ())
    assert "Give each its own heading" in mixed.notes[0]
    keys = soul(f"---\ngoal: Sing, loudly.\nsecrets:\n{LIST}---\nYou are Asha.")
    assert (keys.goals, keys.secrets) == (("Sing, loudly.",), SECRETS)


@pytest.mark.parametrize(
    "top",
    [
        "# Asha\n\n---\nhome: pg\nWage: 70\n---",
        "Asha Rao\n---\nhome: pg\nwage: 70\n---",
        "<!-- mine -->\n---\nhome: pg\nwage: 70\n---",
        "home: pg\nwage: 70\n---",
        "# Asha\nhome: pg\nwage: 70\n\n---",
        "—\nhome: pg\nwage: 70\n—",
        "-----\nhome: pg\nwage: 70\n-----",
        '+++\nhome = "pg"\nwage = 70\n+++',
        "```yaml\nhome: pg\nwage: 70\n```",
    ],
)
def test_front_matter_is_read_wherever_it_plainly_is(top):
    found = soul(f"{top}\nYou are Asha.\n")
    assert (found.front.home, found.front.wage, found.notes) == ("pg", 70, ())
    assert "pg" not in found.prose


def test_what_only_looks_like_front_matter_is_prose_and_is_named():
    ruled = soul("# Asha\n\n---\nNote: she is shy.\n---\nYou are Asha.")
    assert ("Note: she is shy." in ruled.prose, ruled.notes) == (True, ())
    bare = soul("Home: a small flat\nJob: baker\n\nYou are Asha.")
    assert (bare.front.job, "Job: baker" in bare.prose) == (None, True)
    assert "lines for home, job are only prose" in bare.notes[0]


def test_a_key_or_trait_that_the_rules_lack_reaches_the_model_and_is_reported(tmp_path, model):
    front = {"Hobby": ["chess", "eels"], "hoem": "house", "traits": {"brave": 0.8, "prowd": 1, "nosy": 1}, "age": 52}
    town = hamlet(tmp_path / "town", {"asha": front})
    checked = cli("check", "--town", town)
    assert checked.status == 0
    assert '"Hobby" is not a key that the rules know, so it is kept as prose.\n' in checked.out
    assert all(part in checked.out for part in ('"brave" is not a trait', 'mean "home"?', 'mean "proud"?'))
    live(town, ticks=1, think="always")
    assert all(part in model.calls[-1].prompt for part in ("Hobby: chess, eels.", "brave (0.8)", "52"))


def test_a_card_s_placeholders_and_a_repeated_key_are_named():
    found = soul("---\nwage: 1\nwage: 2\n---\n{{char}} likes {{USER}}. <USER> pays.{{// hm}}{{weather}}")
    assert (found.prose, found.front.wage) == ("Asha likes a neighbour. A neighbour pays.", 2)
    assert "wage is given twice" in found.notes[0]
    assert "Left out: {{weather}}" in found.notes[1]


def test_all_the_faults_of_a_soul_come_at_once():
    with pytest.raises(TownError) as raised:
        soul("---\nwage: lots\ncoins: -1\npension: some\ntraits: {nosy: 7, proud: 8, honest: 9}\n---\n")
    assert len(str(raised.value).splitlines()) == 7


def test_a_guess_is_offered_only_for_a_slip_and_otherwise_the_whole_list():
    places = [f"place{letter}" for letter in "abcdefghijklmnopqrst"]
    assert suggestion("age", ["wage", *places]) == f"Choose from: wage, {', '.join(places)}."
    assert suggestion("wgae", ["wage", *places]) == 'Did you mean "wage"?'


@pytest.mark.parametrize(
    ("prose", "age"),
    [
        ("You are Asha Rao, 52, a skipper. Mira, 15, is your daughter.", 52),
        ("Mira, 15, is your daughter. You are 52.", 52),
        ("You are Asha, a girl of 15, still at school.", 15),
        ("You're fifteen years old.", 15),
        ("You are Asha and you are only twelve.", 12),
        ("You are Asha, Dev's 15-year-old daughter.", 15),
        ("You are Dev's daughter, 15.", 15),
        ("Asha is the 34-year-old landlady of the inn.", 34),
        ("Asha Rao (17) works on Saturdays.", 17),
        ("She is twenty-one.", 21),
        ("Asha is tall. She is 16. You will like her.", 16),
        ("Asha lives with her daughter. She is 9.", None),
        ("I am Asha, aged 9.", 9),
        ("A 16-year-old with a temper.", 16),
        ("**Age:** 14\n\nShy.", 14),
        ('[Name("Asha") Age("14")]', 14),
        ("Тебе 15 лет.", None),
        ("You are Asha, mother of Mira, 15.", None),
        ("You are Asha and have two sons, 5 and 8.", None),
        ("You are the mother of a 6-year-old. You drive a 12-year-old van.", None),
        ("You are a teacher of 12-year-olds, and you are 5 feet tall.", None),
        ("You are a mother of 3. You left home when you were 15.", None),
        ("You are Asha. Your daughter is clever. She is 9.", None),
        ("You are 10 years older than Dev, and 10 minutes late.", None),
        ("You are Asha, and you are one of those people.", None),
    ],
)
def test_the_age_in_the_prose_is_the_resident_s_own(prose, age):
    assert (soul(prose).age, soul(prose).is_child) == (age, age is not None and age < 18)


@pytest.mark.parametrize(
    ("text", "is_child"),
    [
        ("You are a schoolgirl.", True),
        ("You are Asha, a pupil at the village school.", True),
        ("You are Asha and you are still at school.", True),
        ("You are a shy high school student.", True),
        ("You are in Class 9.", True),
        ("You are a little boy who loves trains.", True),
        ("You go to school every day.", True),
        ("---\nroutine: pupil\n---\nYou are Asha.", True),
        ("---\nage: 15 years\n---\nYou are Asha.", True),
        ("---\nage: 18\n---\nYou are a schoolgirl.", False),
        ("You are a teacher at school, and your pupils adore you.", False),
        ("You are a pupil of the great sitar master.", False),
        ("You are an only child, a child of the sixties and a student at medical school.", False),
        ("You are the mother of a schoolgirl.", False),
    ],
)
def test_a_pupil_is_a_child_unless_their_age_says_otherwise(text, is_child):
    assert soul(text).is_child == is_child


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("---\npronouns: He/Him\n---\nYou are a mother.", "he him his"),
        ("---\ngender: female\n---\nHello.", "she her her"),
        ("---\npronouns: they/them\ngender: woman\n---\nHello.", "they them their"),
        ("---\npronouns: xe/xem/xyr\n---\nHello.", "xe xem xyr"),
        ("You are Asha. She/her.", "she her her"),
        ("You are Asha, 81, a widower.", "he him his"),
        ("You are the village postmistress.", "she her her"),
        ("She mends clocks.", "she her her"),
        ("You are Asha.\n\n## Secrets\n- Asha has sold his boat.", "they them their"),
        ("You are Asha, skipper of the Girl Mira. Your wife is kind. She sings.", "they them their"),
        ("You are Asha.\n\n## Secrets\n- Asha reads Dev his letters.", "they them their"),
    ],
)
def test_pronouns_are_stated_or_plain_or_else_they(text, forms):
    assert " ".join(soul(text).pronouns[:3]) == forms


def test_a_family_is_stated_on_one_side_in_anybody_s_words(tmp_path):
    town = family_of(
        tmp_path,
        {
            "h": {"name": "Hamish MacLeod", "Wife": "Morag", "daughter": "Eilidh MacLeod", "son": "ewan (9)"},
            "m": {"name": "Morag MacLeod", "family": {"father": "angus", "eilidh": "daughter"}},
            "e": {"name": "Eilidh MacLeod", "age": 15, "nickname": "Ellie"},
            "ewan": {"age": 9},
            "angus": {"name": "Dr Angus Reid", "job": "retired", "pension": "£866 a month", "income": 10},
        },
    )
    assert town.family == {
        "h": {"m": "spouse", "e": "child", "ewan": "child"},
        "m": {"h": "spouse", "e": "child", "angus": "parent"},
        "e": {"h": "parent", "m": "parent", "ewan": "sibling"},
        "ewan": {"h": "parent", "e": "sibling"},
        "angus": {"m": "child"},
    }
    assert town.short_names == {"h": "Hamish", "m": "Morag", "e": "Ellie", "ewan": "Ewan", "angus": "Dr Reid"}
    assert (town.souls["angus"].weekly_income, town.souls["angus"].is_retired) == (210, True)
    assert list(town.dangling()) == []


def test_a_bond_that_cannot_be_is_left_out_and_named(tmp_path):
    town = family_of(
        tmp_path,
        {
            "a": {"name": "Sam Ash", "girlfriend": "c", "mother": "b", "brother": "Far Away"},
            "b": {"name": "Sam Birch", "father": "a", "husband": "b"},
            "c": {"age": 17, "sister": "Sam"},
        },
    )
    assert town.family == {"a": {"b": "parent"}, "b": {"a": "child"}, "c": {}}
    said = " ".join(name.message for name in town.dangling())
    for part in ("C is a child", "already Sam Birch's child", "this very resident", "Sam Ash or Sam Birch", "Far Away"):
        assert part in said
    assert "Brother: Far Away." in town.souls["a"].prose
    assert town.short_names["a"] == "Sam Ash"


def test_a_single_line_on_how_somebody_speaks_is_also_kept_as_prose():
    soul = soul_from("asha", "---\nspeaks: Hindi and Tamil\n---\nYou are Asha.\n", "soul.md")
    assert soul.front.speaks == ("Hindi and Tamil",) and "Speaks: Hindi and Tamil." in soul.prose


def test_secrets_under_a_heading_that_is_not_known_get_a_note_even_if_the_goals_were_found(tmp_path):
    soul = "ひなは九歳。\n\n## 目標\n- 先生と仲良くなる。\n\n## ないしょ\n- 子猫を飼っている。\n"
    said = cli("check", "--town", hamlet(tmp_path / "town", {"hina": soul})).out
    assert 'it has no secrets, and the list under "ないしょ"' in " ".join(said.split())
