import pytest

from engine.placeholders import fill
from engine.state.grammar.pronouns import SHE
from engine.state.grammar.retelling import filled
from engine.store.authored.souls.plain_english import PlainReader
from engine.text import as_sentence, sentences_as_typed, sentences_of, shorten
from engine.text.language import is_written_in, language_named
from engine.text.words import letters_of, position_of, unbreakable_pieces, words_of


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Rao came.", "Mrs. J. Iyer left at 5 p.m. today.", "Why?"],
        ["She said “Go.”", "“Now?” he asked.", "Well... Yes."],
        ["you are ann.", "you are 15.", "*She smiles.*", "That is all"],
        ["You lied to me.", "I said no.", "I'm hurt."],
        ["यह घर है।", "वह गया।"],
        ["¿Dónde está la Sra. López?", "No.", "No lo sé."],
        ["Он живёт на ул. Ленина.", "Это я.", "Да."],
        ["هل أنت بخير؟", "نعم."],
    ],
)
def test_a_text_is_split_into_its_sentences_and_nothing_is_lost(sentences):
    assert sentences_of(" ".join(sentences)) == sentences
    assert "".join(sentences_as_typed(typed := " \n".join(sentences))) == typed


def test_shortening_does_not_stop_at_a_title():
    assert shorten("The fever rose all night. They sent for Dr. Rao at dawn.", 48) == "The fever rose all night."


def test_words_that_are_put_in_and_other_braces_stay_text():
    template = "{name} paid {coins}, {unknown} { and {{name}}"
    assert fill(template, {"name": "{coins}", "coins": "5"}) == "{coins} paid 5, {unknown} { and {{name}}"
    assert filled("{{name}} saw { other }.", {"name": ("{other}", SHE), "other": ("Ann", SHE)}) == "{other} saw Ann."


@pytest.mark.parametrize("prose", ["You got an A. Ann is 12.", "Shy... Ann is 12.", "You live on Mill St. You are 12."])
def test_an_age_is_read_after_a_full_stop_that_may_not_end_a_sentence(prose):
    assert PlainReader("Ann", prose).keys()["age"] == 12


def test_text_without_spaces_is_split_and_shortened():
    assert sentences_of("公交车晚点了。本当！？「行こう。」好") == ["公交车晚点了。", "本当！？", "「行こう。」", "好"]
    assert shorten("公交车晚点了。所以我今天迟到了很久。", 12) == "公交车晚点了。"
    assert words_of("备用钥匙在哪里？हाँ, बेचूँगा। Ferro’s 1,250") == [
        "备用",
        "钥匙",
        "在",
        "哪里",
        "हाँ",
        "बेचूँगा",
        "ferro",
        "s",
        "1250",
    ]
    assert (unbreakable_pieces("to be 今天。好"), letters_of("हाँ")) == (("to ", "be ", "今", "天。", "好"), ["हाँ"])
    assert [position_of(*it) for it in (("王伟", "我和王伟说"), ("Al", "also Al's"), ("राम", "रामू"))] == [2, 5, None]


@pytest.mark.parametrize(
    ("typed", "ended"),
    [
        ("今天公交车晚点了。", None),
        ("هل أنت بخير؟", None),
        ("晚点了", "晚点了。"),
        ("हाँ", "हाँ।"),
        ("王伟 met 李娜", "王伟 met 李娜."),
    ],
)
def test_a_sentence_gains_a_stop_only_if_it_has_none_and_then_its_own_scripts(typed, ended):
    assert as_sentence(typed) == (ended or typed)


def test_the_name_of_a_language_gives_its_code_and_direction():
    found = map(
        language_named, ["spanish", "Japanese", "Egyptian Arabic", "casual urdu", "hinglish", "English or Hindi"]
    )
    assert [f"{it.code} {it.direction}" for it in found] == [
        *("es ltr", "ja ltr", "arz rtl", "ur rtl", "hi-Latn ltr", "und ltr")
    ]


@pytest.mark.parametrize(
    ("text", "language", "verdict"),
    [
        ("I appreciate the offer, but no.", "spanish", False),
        ("Me quedé con el dinero de las fiestas.", "spanish", True),
        ("Paco went to the bakery.", "japanese", False),
        ("我把备用钥匙藏在花盆下面了。", "japanese", False),
        ("Я не буду платить.", "hinglish", False),
        ("Kal subah dukaan pe milunga, theek hai?", "hinglish", None),
        ("Ne želim da prodam ovu radnju nikome.", "serbian", True),
        ("Okay, fine.", "spanish", None),
        ("Спасибо!", "english", None),
    ],
)
def test_a_language_is_ruled_out_only_where_that_is_plain(text, language, verdict):
    assert is_written_in(text, language) is verdict
