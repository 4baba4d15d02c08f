"""What residents say, and its English."""

import json
import re
import tomllib
from itertools import product
from random import Random

import pytest

from engine.errors import TownError
from engine.mind.phrasebook import languages
from engine.mind.without_model.instinct import words_for
from engine.mind.without_model.lines import BEFORE_THE_ENGLISH, Speaker
from engine.placeholders import placeholders
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.tool import Option
from engine.rules.view import View
from engine.state.grammar import retelling
from engine.state.world import Channel, Matter, Message, Task
from engine.store.authored.folder import TownFolder
from engine.talk.messages import open_conversation
from tests.hamlet import hamlet, preferring
from tests.model_server import Answer, valid
from tests.playing import scripted
from tests.rehearsal import Rehearsal, idle
from tests.support import ROOT, cli, events, live, minds

PEOPLE = {"asha": {"pronouns": "she"}, "bela": {"pronouns": "she"}, "dev": {"pronouns": "he"}}
HINGLISH = 'language = "hinglish"\n'
GRUDGE = '[opening]\ngrudges = [{ by = "asha", to = "bela", over = "being left out in the rain" }]\n'
CUE = Matter(kind="cue", cue="hustings")
CHOICE = re.compile(r"\[([^\[\]]*)\]")


def gurgaon():
    return TownFolder(ROOT).blueprint()


def in_matters(matters):
    return [line for sides in matters.values() for lines in sides.values() for line in lines]


def in_the_book(language):
    book = languages()[language]
    tables = [book.lines, *book.manners.values()]
    return [*(line for table in tables for lines in table.values() for line in lines), *in_matters(book.matters)]


def in_the_files(town):
    parts = [part.table for move in repertoire_of(town).moves.values() for part in (move.step, *move.answers.values())]
    pleas = [line for kind in repertoire_of(town).kinds.values() for line in kind.table.pleas]
    return [*(line for part in parts for line in part.lines), *pleas]


def gurgaons_own():
    town = gurgaon()
    fronts = [soul.front for soul in town.souls.values()]
    pleas = [line for front in fronts for aim in front.ambitions for line in aim.pleas]
    return [*in_matters(town.repertoire[-1].tables.matters), *pleas, *(it for front in fronts for it in front.sayings)]


def test_every_hinglish_line_has_its_english_with_the_same_placeholders_and_choices():
    for line in [*in_the_book("hinglish"), *gurgaons_own()]:
        words, english = line.split(BEFORE_THE_ENGLISH)
        named = [{it.name for it in placeholders(half) if "/" not in it.form} for half in (words, english)]
        ways = [[choice.count("|") for choice in CHOICE.findall(half)] for half in (words, english)]
        assert named[0] == named[1] and ways[0] == ways[1], line


def test_every_built_in_move_can_be_said_in_hinglish():
    moves = repertoire_of(gurgaon()).moves.values()
    spoken = {
        part.mark.replace(".", "/") for it in moves for part in (it.step, *it.answers.values()) if part.table.lines
    }
    assert spoken - languages()["hinglish"].lines.keys() == set()


@pytest.mark.parametrize("language", ["english", "hinglish"])
def test_no_topic_has_two_meanings(language):
    moves = repertoire_of(gurgaon()).moves
    files = {file: tomllib.loads(file.read_text("utf-8")) for file in ROOT.glob(f"engine/**/lines/{language}.toml")}
    topics = [topic for table in files.values() for topic in table["lines"]]
    elsewhere = [topic for file, table in files.items() if "lives" not in file.parts[-3:] for topic in table["lines"]]
    assert len(topics) == len(set(topics)) and not moves.keys() & elsewhere


def test_no_shipped_line_splices_a_phrase_in_or_doubles_a_mark():
    marea = TownFolder(ROOT / "towns/marea").blueprint()
    for line in [*in_the_book("english"), *in_the_book("hinglish"), *in_the_files(marea), *gurgaons_own()]:
        # The terms of an offer or a promise in a model's own words are a whole sentence.
        assert not re.search(r"\{(stake|past|fact)\}|(?<!\. )\{terms\}", line), line
        parts = [part.split("|") if at % 2 else [part] for at, part in enumerate(CHOICE.split(line))]
        assert not any(re.search(r"[?!][,.?!]|(?<!\.)\.[,?!]", "".join(way)) for way in product(*parts)), line


def test_each_of_gurgaon_s_secrets_and_incidents_is_told_in_hinglish():
    town = Rehearsal(ROOT)
    files, view = town.tick.town, View(town.tick, "suresh")
    people = {"name": files.somebody("rohan"), "other": files.somebody("deepa")}
    written = [it.secret or it.text for it in files.calendar.incidents]
    written += [*files.config.talk.slanders, *filter(None, (it.secret for it in files.config.money.mishaps))]
    claims = [retelling.filled(text, people) for text in written]
    claims += [files.as_told(who, secret) for who, soul in files.souls.items() for secret in soul.secrets]
    assert len(claims) > 100
    for claim in claims:
        line = Speaker(view, Random(1)).line("test", {"claim": claim}, further=["{story}"])
        assert line.subtitle and claim.rstrip(".") not in line.words, claim


def test_a_day_in_gurgaon_can_be_followed_in_english(lived):
    said, thoughts = events(lived, "said"), [it for it in events(lived, "decided") if it.get("thought")]
    assert len(said) > 100 and {"habit", "instinct"} == {it.get("by") for it in thoughts}
    assert all(it.get("subtitle") and it.get("subtitle") in it.text for it in said)
    assert all(it.get("subtitle") for it in thoughts)
    log = cli("log", "--town", lived, "--type", "said", "--type", "decided").out
    assert all(f"“{it.get('words') or it.get('thought')}” (“{it.get('subtitle')}”)" in log for it in (*said, *thoughts))


def test_a_parent_is_not_called_by_name(tmp_path):
    town = Rehearsal(hamlet(tmp_path / "town", PEOPLE | {"dev": {"age": 20, "parents": ["asha"]}}))
    said, view = {}, View(town.tick, "dev")
    for other in ("asha", "bela"):
        said[other] = Speaker(view, Random(1), other.title()).line(
            "x", {"other": other.title()}, further=["Hi, {other}."]
        )
    assert (said["asha"].words, said["bela"].words) == ("Hi, Mama.", "Hi, Bela.")


def speaker(tmp_path, name, listener, settings="", lives=""):
    folder = hamlet(tmp_path / name, PEOPLE, settings)
    (folder / "world/lives.toml").write_text(lives, encoding="utf-8")
    return Speaker(View(Rehearsal(folder).tick, name), Random(1), listener)


@pytest.mark.parametrize(
    ("name", "listener", "words", "english"),
    [
        ("asha", "Dev", "Mujhe Bela se ₹50 udhaar lene pade.", "I had to borrow ₹50 from Bela."),
        ("bela", "Asha", "Tumhe mujhse ₹50 udhaar lene pade.", "You had to borrow ₹50 from me."),
        ("dev", "Bela", "Asha ko tumse ₹50 udhaar lene pade.", "Asha had to borrow ₹50 from you."),
    ],
)
def test_a_story_is_told_from_where_the_two_people_stand(tmp_path, name, listener, words, english):
    slots = {"claim": "Asha had to borrow ₹50 from Bela"}
    assert speaker(tmp_path, name, listener, HINGLISH).line("test", slots, further=["{story}"]) == (words, english)


def test_a_verb_agrees_with_its_person(tmp_path):
    asha = speaker(tmp_path, "asha", "", HINGLISH)
    lines = [asha.line("propose_marriage", {"other": name}).words for name in ("Dev", "Bela")]
    assert "shaadi karoge, Dev?" in lines[0] and "shaadi karogi, Bela?" in lines[1]


def test_a_secret_with_no_sentence_is_a_sentence_of_its_own_or_is_quoted(tmp_path):
    asha = speaker(tmp_path, "asha", "Bela")
    claims = ("Dev hides his wages", "Dev lied, and Asha has the proof", "Bela hides her wages")
    assert [asha.line("test", {"fact": claim}, further=["{story}"]).words for claim in claims] == [
        "Dev hides his wages.",
        "Dev lied, and I have the proof.",
        "This is the story: ‘Bela hides her wages’.",
    ]


def test_a_town_s_own_matter_gets_its_sentences_or_else_a_short_line(tmp_path):
    lives = '[matters]\n"being left out in the {weather}".complaint = "You locked me out in the {weather}."'
    slots = {"other": "Bela", "terms": "being left out in the rain"}
    assert (
        "You locked me out in the rain." in speaker(tmp_path, "asha", "Bela", lives=lives).line("complain", slots).words
    )
    assert "rain" not in speaker(tmp_path, "dev", "Bela").line("complain", slots).words
    with pytest.raises(TownError, match=r"world/lives.toml, line 2: in “wether”.*Did you mean"):
        speaker(tmp_path, "bela", "", lives=lives.replace("the {weather}.", "the {wether}."))


def test_a_town_turned_to_english_speaks_the_english_of_its_own_lines(tmp_path):
    line = speaker(tmp_path, "asha", "").line("test", further=["[Haan|Nahi]. // [Yes|No]."])
    assert line.words in ("Yes.", "No.") and not line.subtitle


def test_nobody_apologises_for_what_was_done_to_them(tmp_path):
    town = Rehearsal(hamlet(tmp_path / "town", PEOPLE, GRUDGE))
    town.advance()
    town.scene("asha", "bela", "complain", "retort")
    town.skip(2)
    town.scene("asha", "bela", "apologise", "forgive")
    assert town.events("scene_ended")[-1].text == "Bela accepted Asha's apology over the quarrel."
    assert town.events("reconciled")[0].text.endswith("after falling out over being left out in the rain.")


def test_a_want_to_repay_runs_on_while_the_creditor_has_given_more_time(tmp_path):
    aim = {"kind": "repay", "other": "bela", "want": "Pay Bela back.", "days": 1}
    souls = PEOPLE | {"asha": f"---\nage: 30\nambitions: [{json.dumps(aim)}]\n---\nYou are Asha.\n"}
    debt = '[opening]\ndebts = [{ by = "asha", to = "bela", coins = 9000, due = "Day 1, 20:00" }]\n'
    town = Rehearsal(hamlet(tmp_path / "town", souls, debt))
    town.advance()
    town.impose("extend_debt(asha, bela, 4)")
    for days, endings in ((2, []), (4, [("asha", "repay", "failed")])):
        town.skip(days)
        town.run(4, idle)
        assert [it for it in town.endings() if it[:2] == ("asha", "repay")] == endings


@pytest.mark.parametrize("language", ["english", "hinglish"])
def test_a_line_that_begins_like_one_in_the_scene_is_not_said(tmp_path, language):
    town = Rehearsal(hamlet(tmp_path / "town", PEOPLE, f'language = "{language}"\n'))
    town.advance()
    talk = open_conversation(town.tick, "asha", "dev", Channel(kind="place", name=town["asha"].place))
    task = Task(id=0, resident="asha", to="dev", conversation=talk.id, message=None, matter=CUE, queued=0, reason="")
    view = View(town.tick, "asha", task)
    move = repertoire_of(view.town).moves["attack_a_rival"]
    option = Option("attack", None, 1, topic="attack_a_rival", lines=move.step.table.lines)
    for number in range(3):
        words = words_for(view, option, "").words
        talk.messages.append(Message(id=number, author="bela", act="disagree", words=words, heard_by=[]))
        talk.lines_before = number + 1
    assert len({it.words[:24] for it in talk.messages}) == 3


def test_a_denial_names_what_was_denied_once(tmp_path):
    souls = PEOPLE | {"bela": "---\nage: 30\n---\nYou are Bela.\n\n## Secrets\n\n- Bela waters the milk.\n"}
    town = Rehearsal(hamlet(tmp_path / "town", souls, '[opening]\nknows = [{ by = "asha", about = ["bela"] }]\n'))
    town.advance()
    next(iter(town["asha"].beliefs.values())).source = "dev"
    town.scene("asha", "bela", "confront", "deny")
    denial = "Bela denied the story that Asha had heard: ‘Bela waters the milk’."
    assert [it.text for it in town.events("move_made", "scene_ended")] == [denial, denial]


WORD_WITH_BELA = {"first": "have a word with Bela", "why_first": "Milna hai.", "subtitle_first": "I must see her."}


def test_a_capable_model_writes_hinglish_and_its_english_in_one_reply(tmp_path, model, monkeypatch):
    monkeypatch.setenv("LLM_FREEDOM", "free")
    lines = [
        {"words": "Kaisi ho?", "subtitle": "How are you?"},
        {"words": "Fine, thanks.", "subtitle": "Fine, thanks."},
    ]
    model.answer = scripted({"Asha": WORD_WITH_BELA}, lines, {})
    live(town := hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, HINGLISH), ticks=1)
    call, (first, second, *_) = model.of_kind("speak")[0], events(town, "said")
    assert "real Hinglish" in call.prompt and list(call.schema["properties"])[:3] == [
        "words",
        "words_in_English",
        "choice",
    ]
    assert (first.get("words"), first.get("subtitle"), second.get("subtitle")) == ("Kaisi ho?", "How are you?", "")
    assert "Milna hai. (I must see her.)" in "".join(minds(town).values())


def asking_lola(tmp_path, model, language, subtitle):
    choose, script = preferring("Paco: ask Lola for help"), [subtitle]

    def answer(call):
        if call.kind == "screen":
            return valid(call, romantic="kiss" in call.user)
        if call.kind == "speak" and call.resident == "Paco" and script:
            return valid(call, words="Ven aquí.", subtitle=script.pop())
        if call.kind == "planning":
            return Answer(json.dumps(json.loads(choose(call).content) | {"why_first": "Gotea."}))
        return choose(call)

    model.answer = answer
    town = hamlet(tmp_path / "town", {"lola": {"age": 15}, "paco": {}}, f'language = "{language}"\n')
    live(town, ticks=1)
    return events(town, "said")[0]


def test_a_small_model_is_asked_for_a_subtitle_unless_it_is_to_write_english(tmp_path, model):
    assert asking_lola(tmp_path / "a", model, "spanish", "Come here.").get("subtitle") == "Come here. (a jammed window)"
    asked = len(model.of_kind("speak"))
    assert asking_lola(tmp_path / "b", model, "hinglish", "Come here.").get("subtitle") == ""
    assert "Indian English" in (prompt := model.of_kind("speak")[asked].prompt) and "_in_English" not in prompt


def test_a_subtitle_is_screened_with_its_line(tmp_path, model):
    said = asking_lola(tmp_path, model, "spanish", "Come and kiss me.")
    assert "kiss" not in said.text and "kiss" in "".join(call.user for call in model.of_kind("screen"))
