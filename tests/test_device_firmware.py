"""The real firmware under real MicroPython, spoken to by hand: what a person at the desk would see and hear."""

import random
import re
import signal
from itertools import pairwise

import pytest

from hardware import protocol
from hardware.cues import FUNERAL_MARCH
from hardware.newspaper import MOST_BLOCKS, MOST_BYTES, typeset
from tests.fake_m5 import render
from tests.fake_m5.fixtures import Caller, board, cue, edition, numbered_edition  # noqa: F401
from tests.fake_m5.rig import RING_BYTES
from tests.support import ROOT, wait_until

# ruff: noqa: F811 (pytest hands over the imported fixture by its name)

STAGE = (0, 0, 320, 140)


@pytest.fixture
def caller(board):
    with Caller(board.plug_in()) as caller:
        caller.greet()
        yield caller


def test_each_face_is_its_own_moving_picture_with_a_name_and_a_caption(board, caller):
    def two_beats(since):
        board.skip(1)
        beats = [calls for calls in render.passes(board.calls) if len(calls) >= since]
        pictures = {render.picture(calls).crop(STAGE).tobytes() for calls in beats[:1] + beats[-1:]}
        return pictures if len(pictures) == 2 else None

    seen = set()
    for face in protocol.FACES:
        caller.say(cue(face, f"She is {face} today.", name="Asha Rao").face)
        board.shows("Asha Rao", f"She is {face} today.")
        since = len(board.calls)
        seen |= wait_until(lambda since=since: two_beats(since))
    assert len(seen) == 2 * len(protocol.FACES)


def test_the_funeral_march_plays_whole_while_the_skull_moves_and_lines_are_answered(board, caller):
    death = cue("skeleton", "Ravi has died.", drama=10, sound="funeral")
    caller.say(death.face, death.tune)
    while len(render.tones(board.calls)) < len(FUNERAL_MARCH):
        caller.say("ping")
        board.skip(0.3)
    calls = board.calls
    b_flat, c, d_flat = 466, 523, 554
    assert render.tones(calls) == [b_flat] * 4 + [d_flat, c, c] + [b_flat] * 4
    notes = [at for at, call in enumerate(calls) if call[0] == "tone"]
    assert all(["update"] in calls[one:next_one] for one, next_one in pairwise(notes))
    assert any(call[0] == "fillEllipse" for call in calls[notes[1] : notes[-1]])


def test_the_middle_button_cuts_a_tune_off_and_mutes_until_it_is_pressed_again(board, caller):
    caller.say("tune|100:4000" + "|0:4000" * 14 + "|200:10")
    wait_until(lambda: render.tones(board.calls))
    board.press("B")
    board.shows("unmute")
    assert ["stop"] in board.calls
    assert caller.ask("tune|300:10").fields == ["muted"]
    board.press("B")
    assert caller.ask("tune|400:10").fields == ["loud"]
    wait_until(lambda: 400 in render.tones(board.calls))
    assert render.tones(board.calls) == [100, 400]


def test_the_led_bar_has_a_light_for_each_point_of_drama(board, caller):
    for drama in (3, 10, 0, 7):
        caller.say(cue(drama=drama).face)
        wait_until(lambda drama=drama: render.lit(board.calls) == drama)


def test_the_outer_buttons_turn_the_pages_and_come_round_to_the_face(board, caller):
    board.press("C")
    caller.say(cue().face, *typeset(numbered_edition(2)))
    board.shows("All is well.", "news >")
    for button, expected in (
        ("C", ("The Chronicle", "Day 2, evening edition", "1 of 2", "Headline 1", "Story 1 is told here.")),
        ("C", ("2 of 2", "Headline 2")),
        ("C", ("All is well.",)),
        ("A", ("2 of 2",)),
        ("A", ("1 of 2",)),
    ):
        board.press(button)
        board.shows(*expected)
    assert "All is well." not in board.words


def test_a_smile_waits_behind_the_newspaper_and_a_death_takes_the_screen(board, caller):
    caller.say(*typeset(numbered_edition(2)), "page|2", cue(caption="A smile.").face, "ping")
    board.shows("2 of 2")
    assert "A smile." not in render.written(board.calls)
    caller.say(cue("skeleton", "A death.", drama=10).face)
    board.shows("A death.")


def test_a_new_paper_leafs_through_three_pages_and_gives_the_face_back(board, caller):
    caller.say(cue().face, *typeset(numbered_edition(5)), "open")
    board.shows("of 5")
    while "All is well." not in board.words:
        board.skip(4)
        caller.say("ping")
    assert [text for text in render.written(board.calls) if " of 5" in text] == ["1 of 5", "2 of 5", "3 of 5"]


def test_half_a_new_paper_leaves_the_old_one_whole(board, caller):
    caller.say(*typeset(numbered_edition(2)), *typeset(edition(("Other", "news")))[:2], "page|2")
    board.shows("2 of 2", "Headline 2")


def test_the_fullest_papers_fit_the_heap_one_after_another(board, caller):
    paper = typeset(edition(*[("ill " * 27, "ill " * 175)] * 12))
    assert sum(map(len, paper)) > 0.8 * MOST_BYTES
    for face in ("sick", "sad", "skeleton"):
        caller.say(*paper, cue(face, "ill " * 50, drama=9).face, "open")
    board.shows("1 of ", "ill ill")
    caller.say(*paper[:-1])
    assert "no" in [caller.ask(paper[-3]).verb for _ in range(MOST_BLOCKS - len(paper) + 3)]


@pytest.mark.parametrize("ending", ["bye", "silence"])
def test_it_goes_to_sleep_when_the_town_has_gone(board, caller, ending):
    caller.say(cue(drama=5).face)
    caller.say("bye") if ending == "bye" else board.skip(16)
    board.shows("Waiting for the town.")
    assert render.lit(board.calls) == 0
    assert caller.ask("ping").verb == "boot"


def test_the_exchange_in_the_docs_is_what_the_firmware_says(caller):
    manual = (ROOT / "docs/reference/device-protocol.md").read_text(encoding="utf-8")
    lines = re.findall(r"^[#!]\d.*", manual, re.MULTILINE)
    assert lines
    for sent, answer in zip(lines[::2], lines[1::2], strict=True):
        caller.port.write(sent.encode() + b"\r\n")
        assert caller.reply() == protocol.read_reply(answer.encode())


def test_a_line_that_is_sent_twice_is_obeyed_once(board, caller):
    for _ in range(2):
        caller.send(77, "tune|440:10")
        assert caller.reply() == protocol.DeviceReply(77, "ok", ["loud"])
    assert caller.greet().fields == ["1", "M5GO", "77"]
    caller.say(cue().face)
    board.shows("All is well.")
    assert render.tones(board.calls) == [440]


def test_whole_lines_that_make_no_sense_are_refused(board, caller):
    for message in (
        *("dance", "face", "face|asleep|1|A|18", "face|happy|11|A|18", "face|happy|1|A|13", "face|happy|x|A|18"),
        *(
            "tune|440",
            "tune|-1:10",
            "tune|440:0",
            "page|1",
            "page|-1",
            "print",
            "open",
            "text|1|60|12|a",
            "paper|0|a|b",
        ),
    ):
        assert caller.ask(message).verb == "no", message
    caller.say(cue().face)
    board.shows("All is well.")


def test_the_ring_drops_what_is_sent_without_waiting_and_the_torn_line_is_not_obeyed(board, caller):
    board.signal(signal.SIGSTOP)
    lines = [protocol.line(n, f"face|sad|1|Number {n}|12|" + "|".join(["i" * 50] * 3)) for n in (1, 2)]
    burst = "".join(line + "\r\n" for line in lines).encode()
    caller.port.write(burst)
    wait_until(lambda: board.dropped >= len(burst) - RING_BYTES)
    board.signal(signal.SIGCONT)
    assert caller.reply().number == 1
    caller.port.write(b"\r\n")
    assert caller.reply().verb == "again"
    assert caller.greet().fields[2] == "1"


def test_it_lives_through_any_bytes_and_any_fields(board, caller):
    chance = random.Random(6)
    verbs = ("face", "tune", "paper", "head", "text", "print", "open", "page", "ping", "")
    fields = ("happy", "skeleton", "0", "1", "2", "12", "18", "-1", "9" * 15, "1.5", "", " ", "440:9", ":", "open")
    for _ in range(40):
        caller.port.write(chance.randbytes(chance.randrange(200)).replace(b"\x03", b"#"))
        caller.greet()
        message = "|".join([chance.choice(verbs), *chance.choices(fields, k=chance.randint(1, 6))])
        assert caller.ask(message).verb in ("ok", "no")
    caller.say(cue("angry", "Still here.", drama=9).face)
    board.shows("Still here.")


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("M5.Lcd.fillCircle(1, 2, 3, 0xFFFFFF); M5.Speaker.tone(440, 10); M5.Lcd.drawString('a', 0, 0)", None),
        ("M5.Lcd.fillCircle(1.5, 2, 3, 0)", "TypeError"),
        ("M5.Lcd.fillCircle(1, 2, 3, (255, 0, 0))", "TypeError"),
        ("M5.Lcd.fillRect(0, 0, 1, 1)", "TypeError"),
        ("M5.Lcd.fillRect(0, 0, 1, 1, color=0)", "TypeError"),
        ("M5.Lcd.fillRect(0, 0, 1, 1, 0x1000000)", "AssertionError"),
        ("M5.Lcd.drawThickLine(0, 0, 9, 9, 3, 0)", "AttributeError"),
        ("M5.Lcd.drawString(5, 0, 0)", "TypeError"),
        ("M5.Lcd.drawString(chr(0x20B9), 0, 0)", "AssertionError"),
        ("M5.Lcd.setFont(18)", "TypeError"),
        ("M5.Lcd.FONTS.DejaVu14", "AttributeError"),
        ("M5.Speaker.setVolume(256)", "AssertionError"),
        ("M5.Speaker.playMelody([440])", "AttributeError"),
        ("M5.BtnD.wasPressed()", "AttributeError"),
        ("import hardware; hardware.RGB(15, 10, 'SK6812')", "TypeError"),
    ],
)
def test_the_fake_rejects_what_the_real_module_lacks(board, call, error):
    output = board.run(f"import M5; M5.begin(); {call}; print('took it')")
    assert re.match(error or "took it", output.splitlines()[-1])
