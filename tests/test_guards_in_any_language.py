"""The guards on a reply treat every language alike, and let ordinary lines through."""

import json
import tomllib
from pathlib import Path

import pytest

from engine.mind.consult import read
from engine.mind.replies.answers import Invalid
from engine.mind.replies.line_content import LineContent, MoneyWords
from engine.mind.replies.own_words import Voices
from engine.state.records import Reply
from engine.text.money import sums_in
from engine.turns.speak import GuidedLineForm
from tests.hamlet import hamlet, preferring
from tests.model_server import valid
from tests.support import events, live, minds

ORDINARY = tomllib.loads(Path(__file__).with_name("ordinary_lines.toml").read_text(encoding="utf-8"))
OTHERS = ["Deepa Nair", "Mr. Das", "王伟", "Иван Петров", "रोहन शर्मा", "田中 花子", "سمير"]


def spoken(words, language, heard="", subtitle=""):
    """What goes on air when somebody who owes 300 says `words`."""
    owed = LineContent(agreed="₹300", money=MoneyWords(language))
    form = GuidedLineForm(["talk"], "words", just_heard=heard, has_subtitle=True, offered=[(0, owed)])
    reply = Reply(text=json.dumps({"choice": "talk", "words": words, "subtitle": subtitle}), backend="", model="")
    return read(form, reply, Voices("李娜", OTHERS, language)).words


@pytest.mark.parametrize("language", ORDINARY)
def test_no_ordinary_line_is_refused_or_changed(language):
    lines, aired = ORDINARY[language], []
    for position, line in enumerate(lines):
        try:
            aired.append(spoken(line, language, heard=" ".join(lines[:position])))
        except Invalid as refused:
            aired.append(str(refused))
    assert aired == lines


@pytest.mark.parametrize(
    ("language", "words", "own"),
    [
        ("chinese", "我没意见。（擦了擦柜台）", "我没意见。"),
        ("chinese", "*叹气*好吧。【转身】我走了。", "好吧。我走了。"),
        ("chinese", "我没意见。王伟：那就这样吧。", "我没意见。"),
        ("chinese", "李娜（笑）：我没意见。\n王伟说：好。", "我没意见。"),
        ("chinese", "我没意见。我没意见。", "我没意见。"),
        ("japanese", "「いいですよ」", "いいですよ。"),
        ("japanese", "いいですよ。\n花子「ありがとう」", "いいですよ。"),
        ("russian", "*вздыхает* Ладно, *стучит по столу* плати. Иван: Хорошо.", "Ладно, плати."),
        ("russian", "Я *никогда* не платил. Я *никогда* не платил.", "Я никогда не платил."),
        ("spanish", "(suspira) bueno, págame.\nDeepa dice: Toma.", "Bueno, págame."),
        ("hindi", "ठीक है। (मुस्कुराते हुए) कल आना। रोहन: ज़रूर।", "ठीक है। कल आना।"),
        ("arabic", "*يتنهد* هل أنت بخير؟ هل أنت بخير؟ سمير: نعم.", "هل أنت بخير؟"),
    ],
)
def test_a_direction_another_s_turn_and_a_doubled_sentence_are_left_out(language, words, own):
    assert spoken(words, language) == own


@pytest.mark.parametrize(
    ("language", "words", "more", "fault"),
    [
        ("chinese", "好的好的好的好的好的好的好的好的好的。", {}, "repeated itself"),
        ("hindi", "दुकान दुकान दुकान दुकान दुकान", {}, "repeated itself"),
        ("chinese", "是啊，今年的雨季来得特别晚。", {"heard": "今年的雨季来得特别晚。"}, "just been said"),
        ("hindi", "इस साल बारिश बहुत देर से आई।", {"heard": "इस साल बारिश बहुत देर से आई।"}, "just been said"),
        ("chinese", "（擦了擦柜台）", {}, "no words"),
        ("chinese", "作为人工智能，我无法继续。", {"subtitle": "As an AI, I cannot go on."}, "a refusal"),
        ("russian", "Я не могу выполнить этот запрос.", {"subtitle": "I cannot fulfil this request."}, "a refusal"),
        ("spanish", "Soy un modelo de lenguaje.", {"subtitle": "I am a language model."}, "a refusal"),
        ("english", "作为人工智能，我无法继续。", {}, "not in English"),
        ("english", "Como modelo de lenguaje, no puedo ayudarte con eso.", {}, "not in English"),
        ("spanish", "I appreciate the offer, but no.", {}, "not in Spanish"),
        ("chinese", "给你900元。", {}, "wrong sum"),
        ("japanese", "九百円、返します。", {}, "wrong sum"),
        ("russian", "Вот твои 900 рублей.", {}, "wrong sum"),
        ("hindi", "ये लो ९०० रुपये।", {}, "wrong sum"),
        ("arabic", "هذه ٩٠٠ ريال.", {}, "wrong sum"),
        ("spanish", "Toma tus 900 €.", {}, "wrong sum"),
        ("spanish", "Toma tus 900 pesos.", {}, "wrong sum"),
    ],
)
def test_a_loop_an_echo_a_refusal_another_language_and_a_wrong_sum_are_refused(language, words, more, fault):
    with pytest.raises(Invalid, match=fault):
        spoken(words, language, **more)


def test_a_sum_is_read_however_it_is_written():
    text = "€2,50, 1 500 руб., Rs.1,20,000, 1万2千元, ９００元 and 7 shells, but not 8 chairs at 10:30"
    assert sums_in(text, units=["shell"]) == [2.5, 1500, 120_000, 12_000, 900, 7]


def test_in_a_town_the_field_names_both_people_and_a_reply_in_another_language_is_asked_for_again(tmp_path, model):
    debt = '[opening]\ndebts = [{ by = "wei", to = "rohan", coins = 300, due = "Day 1, 21:00" }]\n'
    town = hamlet(tmp_path / "town", {"wei": {"name": "王伟", "coins": 5000}, "rohan": {"name": "रोहन"}}, debt)
    lines, choose = iter(["Вот твои деньги, забирай.", "Your 300, with thanks."]), preferring("pay रोहन back")
    model.answer = lambda call: valid(call, words=next(lines, "Good.")) if call.kind == "speak" else choose(call)
    live(town, ticks=1)
    first, second, *_ = model.of_kind("speak")
    assert list(first.schema["properties"]) == ["王伟_says_to_रोहन"]
    assert '"words" was not in English' in second.user
    assert events(town, "said")[0].get("words") == "Your 300, with thanks."


def test_a_refusal_at_bedtime_in_the_towns_language_leaves_the_old_memory(tmp_path, model):
    town = hamlet(tmp_path / "town", {"asha": {}}, 'language = "spanish"\nstarts_at = "22:00"')
    refusal = {"memory": "Soy un modelo de lenguaje.", "subtitle": "I am a language model."}
    model.answer = lambda call: valid(call, **refusal) if call.kind == "night" else valid(call, thought="Bueno.")
    live(town, ticks=2)
    assert len(model.of_kind("night")) == 2 and "modelo" not in minds(town)["agents/asha/memory.md"]
