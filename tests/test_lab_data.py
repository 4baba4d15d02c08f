"""tables and survey."""

import json

import networkx
import pytest

from engine.lab.tables import TABLES
from mohalla import History, TownError, run_experiment
from tests.hamlet import hamlet
from tests.model_server import Answer, valid
from tests.support import ROOT, cli, edit, events, live, report, world
from tests.test_experiments import table

FRIENDS = '[opening]\nfriendships = [{ by = "asha", to = "bela", over = "tea" }]'
FORMULA = '=HYPERLINK("x"), ₹5'


@pytest.fixture
def lane(tmp_path):
    asha = f"---\nname: '@Asha'\n---\nYou are Asha.\n\n## Secrets\n\n- {FORMULA} is what @Asha owes\n"
    return hamlet(tmp_path / "lane", {"asha": asha, "bela": {}, "chand": {}}, f"tick_minutes = 60\n{FRIENDS}")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*") if path.suffix in (".md", ".json", ".db")}


def test_the_tables_hold_the_history_and_python_gets_the_same_rows(lane, model, tmp_path):
    model.answer = lambda call: valid(call) if model.calls[1:] else Answer("Prose.")
    live(lane, ticks=3)
    live(lane, ticks=17, llm="offline")
    assert cli("tables", "out", "--town", lane).status == 0
    written = {name: table(tmp_path / "out" / f"{name}.csv") for name in TABLES}

    assert [(int(row["id"]), row["type"]) for row in written["events"]] == [(e.id, e.type) for e in events(lane)]
    paid = next(row for row in written["events"] if row["type"] == "paid")
    assert json.loads(paid["details"])["coins"] == events(lane, "paid")[0].get("coins")
    days = [(row["day"], int(row["tick"]), int(row["coins"])) for row in written["residents"] if row["name"] == "Bela"]
    assert days == [(day, tick, world(lane, tick).residents["bela"].coins) for day, tick in (("1", 16), ("2", 20))]
    assert len(written["calls"]) == report(lane)["calls"] and sum(bool(c["invalid"]) for c in written["calls"]) == 1
    assert {call["resident"] for call in written["calls"] if call["kind"] != "director"} <= {"asha", "bela", "chand"}
    assert written["beliefs"][0]["claim"].startswith(f"'{FORMULA}") and written["residents"][0]["name"] == "'@Asha"

    graph = networkx.read_graphml(tmp_path / "out/ties.graphml")
    last = {(row["resident"], row["toward"]): float(row["warmth"]) for row in written["ties"] if row["day"] == "2"}
    assert networkx.get_edge_attributes(graph, "warmth") == last and last["asha", "bela"] > 0

    def as_cell(value):
        return "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)

    manual = (ROOT / "docs/reference/tables.md").read_text(encoding="utf-8")
    with History(lane) as history:
        for name, (columns, _) in TABLES.items():
            assert [list(map(as_cell, row.values())) for row in history.table(name)] == [
                [cell.removeprefix("'") for cell in row.values()] for row in written[name]
            ]
            assert f"`{','.join(columns)}`" in manual.replace("`, `", ",")
        with pytest.raises(TownError, match='Did you mean "events"'):
            history.table("event")
    cli("tables", "out", "--town", lane, "--excel")
    assert (tmp_path / "out/events.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    assert "cannot be made" in cli("tables", "out/events.csv", "--town", lane).err


def test_a_survey_asks_everyone_now_or_then_and_leaves_no_trace(lane, model, tmp_path):
    live(lane, ticks=2, llm="offline")
    edit(lane / "agents/bela/soul.md", "You are Bela.", "You are Bela, who has won the lottery.")
    live(lane, ticks=2, llm="offline")
    before = contents(lane)
    model.answer = lambda call: valid(call, answer=FORMULA, choice="4" if "lottery" in call.prompt else "0")

    def survey(*options):
        result = cli("survey", "How happy are you?", "--out", "a.csv", "--town", lane, *options)
        assert result.status == 0, result.err
        return [(row["resident"], row["tick"], row["value"], row["by"]) for row in table(tmp_path / "a.csv")]

    assert survey("--scale", "0-5") == [
        (who, "4", n, "model") for who, n in (("asha", "0"), ("bela", "4"), ("chand", "0"))
    ]
    assert survey("--scale", "0-5", "--who", "Bela", "--at", "Day 1, 09:00") == [("bela", "2", "0", "model")]
    assert survey("--choices", "0, 4", "--who", "bela,chand")[0] == ("bela", "4", "4", "model")
    assert survey("--who", "bela") == [("bela", "4", "", "model")]
    assert table(tmp_path / "a.csv")[0]["answer"].startswith(f"'{FORMULA}")
    assert contents(lane) == before

    asked = len(model.calls)
    for options, message in (
        (("--scale", "5-1"), "runs upwards"),
        (("--scale", "lots"), "like 1-5"),
        (("--scale", "5", "--choices", "a,b"), "not both"),
        (("--who", "bella"), 'Did you mean "bela"'),
        (("--at", "9"), "ticks 0 to 4"),
        (("--out", "nowhere/a.csv"), "cannot be written"),
    ):
        assert message in cli("survey", "Well?", "--town", lane, *options).err
    assert len(model.calls) == asked


def test_on_instinct_a_survey_answers_from_the_record_or_says_that_it_cannot(lane):
    live(lane, ticks=1)
    with History(lane) as history:
        (known,) = history.survey("Whom do you trust most?", who=["asha"], choices=["Chand", "Bela"])
        (unknown,) = history.survey("Is Pluto a planet?", who=["asha"], scale=(1, 5))
        assert (known.value, known.by, known.answered) == ("Bela", "instinct", True)
        assert all("asha" in history.archive.event(int(event)).witnesses for event in known.events.split(";"))
    assert (unknown.value, unknown.answered, unknown.events) == (None, False, "") and unknown.answer


def test_a_survey_can_be_an_experiments_measure(lane, model, tmp_path):
    (tmp_path / "ask.toml").write_text("""
        title = "Luck"
        town = "lane"
        llm = "ollama"
        ticks = 1
        seeds = [1]
        grid.souls.bela.memory = ["", "I have won the lottery."]
        survey.happy = { question = "How happy are you?", scale = [1, 4] }
        survey.top = { question = "Pick one.", choices = ["1", "4"], share_of = "4", who = ["Bela"] }
        survey.words = { question = "Any news?", who = ["chand"] }
    """)
    model.answer = lambda call: (
        valid(call, choice="4" if "lottery" in call.prompt else "1") if call.kind == "interview" else valid(call)
    )
    found = run_experiment(tmp_path / "ask.toml")
    assert [(one.measure, one.difference) for one in found.differences] == [("happy", 1), ("top", 1)]
    assert len(table(tmp_path / "ask-results/answers.csv")) == 10
    assert "a model gave 6 of the 6 answers" in found.notes[0]
