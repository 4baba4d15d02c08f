"""Any reply that holds a valid answer is used, and only the speaker's own words are spoken."""

import json

import pytest

from engine.mind.consult import read
from engine.mind.replies.answers import Invalid
from engine.mind.replies.forms import ChoiceForm
from engine.mind.replies.own_words import Voices
from engine.state.records import Reply
from tests.hamlet import hamlet
from tests.model_server import Answer, valid
from tests.support import events, live

FORM, VOICES = ChoiceForm(["pay him", "refuse"], "words"), Voices("Rohan Kapoor", ["Deepa Nair", "Mr. Das", "王伟"])
GOOD, DRAFT = '{"choice": "refuse", "words": "Not {today}."}', '{"choice": "pay him", "words": "Here."}'


def answer_to(text, **more):
    return read(FORM, Reply(text=text, backend="", model="", **more), VOICES)


def spoken(words):
    return answer_to(json.dumps({"choice": "refuse", "words": words})).words


@pytest.mark.parametrize(
    "text",
    [
        f"Sure, here is my reply:\n{GOOD}",
        f"Perhaps {DRAFT}? No.\n</think>\n\n{GOOD}",
        f"<think>{GOOD}</think>",
        f'I use {{braces}} and {{"choice": "this"}}.\n```JSON\n{GOOD}\n```\nHope that helps! {{"ok": true}}',
        f"[{GOOD}]<|im_end|>",
        GOOD.replace("refuse", "- Refuse."),
    ],
)
def test_an_answer_is_found_whatever_is_round_it(text):
    answer = answer_to(text)
    assert (answer.choice, answer.words) == (1, "Not {today}.")


def test_a_reply_that_ran_out_counts_if_its_answer_is_whole_and_no_draft():
    assert answer_to(f"{GOOD}\n\n\n\n", cut_off=True).choice == 1
    with pytest.raises(Invalid, match="cut off"):
        answer_to(f"<think>Perhaps {DRAFT} or", cut_off=True)


@pytest.mark.parametrize(
    "words",
    [
        "I can't do that, yaar, I am broke.",
        "As an assistant manager I know.",
        "I am an AI engineer, not a bank.",
        "I can't help with the rent. I won't provide for him either.",
        "Listen: pay up.",
        "I told Deepa: never again.",
        "Deepa said: she is leaving.",
        "Come at 5:30, with 200 (plus interest).",
        "It is 5 * 3 * 2 rupees.",
    ],
)
def test_a_persons_words_are_kept(words):
    assert spoken(words) == words


@pytest.mark.parametrize(
    ("words", "own"),
    [
        ("*adjusts spectacles* Pay up.", "Pay up."),
        ("Pay up. *He walks away.*", "Pay up."),
        ("(sighs) [quietly] Well, *taps the table* pay up.", "Well, pay up."),
        ("I *never* said **that**, I want *rupees* today.", "I never said that, I want rupees today."),
        ("*Pay up.*", "Pay up."),
        ("Rohan: Not today.", "Not today."),
        ('**Rohan Kapoor** (angrily): "Not today."', "Not today."),
        ("*yawns* ROHAN: *smiles* Not today.", "Not today."),
        ("Fine.<end_of_turn>", "Fine."),
        ("Fine.<|im_end|>\n<|im_start|>user\nAnd then?", "Fine."),
        ("Chalo.\nDeepa: Take it all.", "Chalo."),
        ("Chalo. Mr. Das: Take it all. Rohan: Thanks.", "Chalo."),
        ("Chalo.\nDeepa said: “Take it all.”", "Chalo."),
        ("Chalo.\nUser: Go on.", "Chalo."),
        ("Chalo.\n王伟：好的", "Chalo."),
        ("Deepa: Will you?\nRohan: Not today.", "Not today."),
    ],
)
def test_only_the_speakers_own_words_are_spoken(words, own):
    assert spoken(words) == own


@pytest.mark.parametrize(
    "words",
    [
        "As an AI language model, I have no money.",
        "I'm sorry, but I can't assist with that.",
        "I cannot fulfil this request. Ask another.",
        "I am unable to generate content like that.",
        "*shrugs and leaves*",
        "Deepa: Take it all.",
    ],
)
def test_a_reply_with_none_of_the_speakers_words_is_not_used(words):
    with pytest.raises(Invalid):
        spoken(words)


def test_in_a_town_a_model_speaks_only_its_own_line(tmp_path, model):
    model.answer = lambda call: Answer("Here:\n" + valid(call, thought="Asha: *nods* Beans. Bela: Ha.").content)
    live(town := hamlet(tmp_path / "town", {"asha": {}, "bela": {}}), ticks=1, think="always")
    decided = [event for event in events(town, "decided") if event.actor == "asha"][-1]
    assert (decided.get("by"), decided.get("thought")) == ("model", "Beans.")


@pytest.mark.parametrize(
    ("written", "meant"),
    [("ask Ann for a loan of €200", 1), ("just talk", 0), ("do something else", 3), ("ask Ann", None), ("just", None)],
)
def test_a_choice_may_have_its_blanks_filled_or_be_cut_short_if_only_one_fits(written, meant):
    labels = ["just talk to Ann", "ask Ann for a loan of <sum>", "ask Ann out", "do something else: <deed>"]
    reply = Reply(text=json.dumps({"choice": written, "words": "Well now."}), backend="openai", model="any")
    if meant is None:
        with pytest.raises(Invalid):
            ChoiceForm(labels, "words").read(reply)
    else:
        assert ChoiceForm(labels, "words").read(reply).choice == meant
