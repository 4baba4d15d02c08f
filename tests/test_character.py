"""A soul can rule conduct out. Instinct never crosses such a line, and a model that does is shown to have."""

import pytest

from engine.rules.society.speech import speech
from engine.rules.view import View
from tests.hamlet import hamlet
from tests.playing import scripted
from tests.rehearsal import Rehearsal
from tests.support import cli, events, live

NOSY = {"traits": {"nosy": 1, "sociable": 1, "honest": 0}}
SECRET = "You are Bela, 40.\n\n## Secrets\n- Bela lost the hall's money at cards.\n"
KNOWS = 'tick_minutes = 60\nopening.knows = [{ by = "asha", about = ["bela"] }]\n'
GRUDGE = 'opening.grudges = [{ by = "asha", to = "bela", over = "the fence" }]\n'


def would_say(folder, asha, settings):
    """The kinds of line about Bela that instinct finds worth saying to Cy."""
    town = Rehearsal(hamlet(folder, {"asha": asha, "bela": SECRET, "cy": {}}, settings))
    options = speech.options(View(town.tick, "asha", facing="cy"))
    return {it.action.name for it in options if "Bela" in it.label and it.appeal > 0.5} & {"tell", "slander"}


@pytest.mark.parametrize(
    ("asha", "settings", "said"),
    [
        (NOSY, KNOWS + GRUDGE, {"tell", "slander"}),
        (NOSY | {"never": ["lie"]}, KNOWS + GRUDGE, {"tell"}),
        (NOSY | {"never": ["gossip"]}, KNOWS + GRUDGE, set()),
        (NOSY, KNOWS, set()),
        (NOSY | {"children": "bela"}, GRUDGE, set()),
    ],
    ids=["under pressure", "never lies", "never gossips", "a long-kept secret", "their own child"],
)
def test_what_is_told_of_another_depends_on_who_would_tell_it(tmp_path, asha, settings, said):
    assert would_say(tmp_path, asha, settings) == said


@pytest.mark.parametrize("asha", [{"avoids": "bela"}, "You are Asha, 30.\n\n## Goals\n- Never speak to Bela again.\n"])
def test_somebody_who_is_avoided_is_never_approached(tmp_path, asha):
    town = Rehearsal(hamlet(tmp_path, {"asha": asha, "bela": {}, "cy": {}}, "tick_minutes = 60\n" + GRUDGE))
    town.run(24 * 4)
    opened = {(it.actor, it.to) for it in town.events("approached", "passed_a_word")}
    assert ("asha", "cy") in opened and ("asha", "bela") not in opened


def test_a_model_is_reminded_of_a_line_and_crossing_it_is_a_turning_point(tmp_path, model):
    town = hamlet(tmp_path / "town", {"asha": {"never": "borrow"}, "bela": {}})
    loan = {"words": "Lend me something.", "choice": "for a loan", "sum": 50}
    model.answer = scripted({"Asha": {"first": "have a word with Bela"}}, [loan], {})
    live(town, ticks=1, llm="openai")
    assert "never to borrow money" in model.of_kind("speak")[0].system
    assert [event.text for event in events(town, "crossed_a_line")] == ["Asha crossed a line: never to borrow money."]


def test_check_names_a_line_that_is_not_known(tmp_path):
    result = cli("check", "--town", hamlet(tmp_path, {"asha": {"never": ["gosip"]}}))
    assert result.status == 1 and "gossip" in result.out
