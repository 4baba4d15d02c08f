"""Whatever is in a town's file, a model's reply or a serial line, it is used or plainly refused."""

import json
import re
import shutil
import tempfile
import tomllib
from pathlib import Path

import pytest
import tomlkit
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.mind.replies.answers import Invalid
from engine.mind.replies.forms import ChoiceForm, TextForm
from engine.mind.replies.night_form import NightForm
from engine.mind.replies.reply_json import words_so_far
from engine.state.records import Reply
from engine.text import printable
from hardware import protocol
from mohalla import Town, TownError, new_town
from tests.model_server import Answer, valid
from tests.support import HOSTILE, cli, events, live

ODD_TEXT = ["", " ", "{", "{0}", "{name.x}", "%s", "../x", "rohan", "park", "24:00", "Day 9999999, 00:00", HOSTILE]
ODD_NUMBERS = [0, -1, 1, 0.5, 7, 999, 10**6, 2**63, 10**30, 1e308, float("inf"), float("nan")]
scalars = st.one_of(st.sampled_from(ODD_NUMBERS), st.sampled_from(ODD_TEXT), st.booleans(), st.text(max_size=9))
values = st.one_of(scalars, scalars, st.lists(scalars, max_size=3), st.dictionaries(st.text(max_size=3), scalars))
FILES = ["world/town.toml", "world/map.json", "world/events.json", "agents/arjun/soul.md"]
many = settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return new_town(tmp_path_factory.mktemp("clean") / "town", residents=2)


def lives_or_is_refused(clean, file, content):
    with tempfile.TemporaryDirectory() as scratch:
        town = shutil.copytree(clean, Path(scratch) / "town")
        (town / file).write_bytes(content)
        try:
            with Town(town) as running:
                running.run(2)
        except TownError as refusal:
            assert re.match(r"(world|agents)/\S+[,:] ", str(refusal))
            assert not (town / "world/history.db").exists()


def slots(node):
    for key, value in list(node.items() if isinstance(node, dict) else enumerate(node)):
        yield node, key
        if isinstance(value, dict | list):
            yield from slots(value)


@pytest.mark.parametrize("file", FILES)
@many
@given(data=st.data())
def test_any_value_anywhere_in_a_file(clean, file, data):
    text = (clean / file).read_text(encoding="utf-8")
    read, write = {
        ".toml": (tomllib.loads, tomlkit.dumps),
        ".json": (json.loads, json.dumps),
        ".md": (lambda soul: yaml.safe_load(soul.split("---")[1]), lambda front: f"---\n{yaml.dump(front)}---\nHi."),
    }[Path(file).suffix]
    tree = read(text)
    node, key = data.draw(st.sampled_from(list(slots(tree))))
    node[key] = data.draw(values)
    if data.draw(st.integers(0, 7)) == 7:
        del node[key]
    lives_or_is_refused(clean, file, write(tree).encode())


@many
@given(
    file=st.sampled_from([*FILES, "agents/arjun/memory.md", "agents/arjun/diary.md"]),
    at=st.integers(0, 9000),
    cut=st.sampled_from([0, 1, 40, 9000]),
    noise=st.binary(max_size=12)
    | st.sampled_from([b"\xff\xfe", b"\0" * 400, b"[" * 5000, b"\x92&#999999;", b"\\ud800"]),
)
def test_any_bytes_anywhere_in_a_file(clean, file, at, cut, noise):
    content = (clean / file).read_bytes() if (clean / file).exists() else b""
    at %= len(content) + 1
    lives_or_is_refused(clean, file, content[:at] + noise + content[at + cut :])


fields = st.dictionaries(
    st.sampled_from(["choice", "words", "diary", "memory", "goals", "answer"]),
    values | st.sampled_from(["eat", "I want to go home now.", "\ud800 half", "a " * 500, None]),
    min_size=2,
)


@settings(max_examples=300)
@given(text=st.one_of(fields.map(json.dumps), fields.map(json.dumps).map(lambda whole: whole[:-9]), st.text()))
def test_any_reply_is_an_answer_in_plain_text_or_is_invalid(text):
    assert words_so_far(text) == printable(words_so_far(text))
    for form in (
        ChoiceForm(["eat", "rest"], "words"),
        NightForm({"about_Asha": "asha"}),
        TextForm("answer", labels=["yes", "no"]),
    ):
        try:
            answer = form.read(Reply(text=text, backend="ollama", model="any"))
        except Invalid:
            continue
        assert answer.choice in (None, 0, 1)
        for line in (answer.words, *answer.memory, *answer.goals):
            assert line == printable(line).strip()
            assert 0 < len(line.encode()) < 2000 and "\n" not in line


def test_a_town_and_its_meeting_live_through_replies_with_any_one_field_spoilt(town, model):
    junk = [*ODD_TEXT, *ODD_NUMBERS, None, [], [[1]], {"a": 1}, True, "\ud800"]

    def spoilt(call):
        names = list(call.schema["properties"])
        return valid(call, **{names[call.number % len(names)]: junk[call.number // 7 % len(junk)]})

    model.answer = lambda call: Answer("[" * 9999) if call.number % 11 == 0 else spoilt(call)
    live(town, ticks=10)
    for pattern in ("group", "handoff", "manager"):
        assert cli("meeting", "The lift", "--town", town, "--pattern", pattern, "--max-turns", 5).status == 0
    assert {event.get("by") for event in events(town, "said")} == {"model", "instinct"}
    assert cli("check", "--town", town).status == cli("replay", "--town", town).status == 0


@settings(max_examples=300)
@given(
    before=st.binary(max_size=30),
    body=st.from_regex(r"\d{1,4}\|[a-z|]{1,20}", fullmatch=True).filter(str.isascii),
    at=st.integers(0, 99),
    flip=st.integers(1, 255),
)
def test_a_serial_line_is_read_through_noise_and_never_once_damaged(before, body, at, flip):
    line = bytearray(f"!{body}|{protocol.checksum(body.encode()):04x}".encode())
    reply = protocol.read_reply(before + line + b"\r")
    assert [reply.number, reply.verb, *reply.fields] == [int(body.split("|")[0]), *body.split("|")[1:]]
    line[at % len(line)] ^= flip
    assert protocol.read_reply(bytes(line)) is None
