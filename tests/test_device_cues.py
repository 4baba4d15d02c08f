"""What the host sends, and when: any text fits a line and the screen, and the gravest cue goes first."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.director.script import script
from hardware import protocol
from hardware.cues import sounds
from hardware.device_queue import DeviceQueue
from hardware.lettering import ROW_PIXELS, fold
from hardware.newspaper import BOTTOM, MOST_BLOCKS, MOST_BYTES, ROW_PITCH, typeset
from tests.fake_m5 import render
from tests.fake_m5.fixtures import cue, edition, numbered_edition

WORDS = st.one_of(st.text(max_size=30), st.sampled_from(["W" * 60, "ill", "|", "#1", "ﷺ", "₹", "क्षमा", "\ud800"]))
TEXTS = st.lists(WORDS, max_size=60).map(" ".join).map(lambda text: text.encode(errors="replace").decode())
SMILE, THEFT = cue(), cue("angry", drama=7, sound="alert")
DEATH = cue("skeleton", drama=10, sound="funeral")


def fits(row, size):
    """By the font itself, not by the host's table of it."""
    return render.font(int(size)).getlength(row, mode="1") <= ROW_PIXELS


def is_safe(message):
    sent = protocol.line(protocol.LAST_NUMBER, message).encode()
    return len(sent + protocol.LINE_END) < 200 and all(32 <= byte < 127 for byte in sent) and sent.count(b"#") == 1


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("“It’s ₹50”—déjà vu…", '"It\'s Rs.50" - deja vu...'),
        ("नमस्ते दोस्त।", "namaste dost."),
        ("好 day 🎉", "? day"),
        ("a\x03b\tc\r\nd\x1b[31m\u202e\ud800", "ab c d"),
        ("flat #4 | #gossip", "flat No. 4 / gossip"),
    ],
)
def test_text_is_folded_to_what_the_fonts_hold(text, folded):
    assert fold(text) == folded


@given(TEXTS, TEXTS, st.floats(-5, 50))
def test_any_cue_fits_a_line_and_the_screen(name, caption, drama):
    face = cue("skeleton", caption, name=name, drama=drama).face
    _, _, level, shown_name, size, *rows = face.split("|")
    assert is_safe(face)
    assert 0 <= int(level) <= 10
    assert fits(shown_name, 18) and all(fits(row, size) for row in rows)
    assert len(rows) * ROW_PITCH[int(size)] <= 60


@given(TEXTS, st.lists(st.tuples(TEXTS, TEXTS), max_size=12))
def test_any_newspaper_fits_its_lines_its_pages_and_the_boards_memory(title, stories):
    opening, *blocks, _ = typeset(edition(*stories, title=title))
    assert all(map(is_safe, (opening, *blocks)))
    assert len(blocks) <= MOST_BLOCKS and sum(map(len, blocks)) <= MOST_BYTES
    bottoms = {}
    for _, page, top, size, *rows in (block.split("|") for block in blocks):
        assert int(top) >= bottoms.get(int(page), 0)
        bottoms[int(page)] = int(top) + len(rows) * ROW_PITCH[int(size)]
        assert all(fits(row, size) for row in rows)
    assert list(bottoms) == list(range(1, int(opening.split("|")[1]) + 1))
    assert max(bottoms.values()) <= BOTTOM


def test_a_long_story_runs_on_to_a_second_page_and_loses_no_word():
    story = " ".join(f"word{n}" for n in range(90))
    opening, _, *blocks, _ = typeset(edition(("Long", story)))
    assert opening.startswith("paper|2|")
    assert " ".join(row for block in blocks for row in block.split("|")[4:]) == story


def test_the_device_knows_every_face_and_sound_that_the_director_names():
    moments = script().moments.values()
    assert {moment.face for moment in moments} <= {None, *protocol.FACES}
    for name in {moment.sound for moment in moments if moment.sound} | {"alert", "funeral"}:
        assert cue(sound=name).tune == "|".join(["tune", *(f"{hertz}:{ms}" for hertz, ms in sounds()[name])])


def test_the_checksum_is_the_standard_one():
    assert protocol.checksum(b"123456789") == 0x29B1


@given(st.binary(max_size=40), st.lists(st.integers(0, 8 * 16 - 1), max_size=3, unique=True))
def test_a_reply_is_read_after_any_noise_and_never_when_damaged(noise, flipped_bits):
    reply = bytearray(b"!" + protocol.line(42, "ok|loud").encode()[1:])
    for bit in flipped_bits:
        reply[bit // 8] ^= 1 << bit % 8
    expected = None if flipped_bits else protocol.DeviceReply(42, "ok", ["loud"])
    assert protocol.read_reply(noise + bytes(reply) + b"\r") == expected


def test_line_numbers_come_round_without_the_handshakes():
    assert [protocol.number_after(n) for n in (0, 1, protocol.LAST_NUMBER)] == [1, 2, 1]


class Evening(DeviceQueue):
    """A device queue on a clock that moves only when it is told to."""

    def __init__(self, *cues):
        self.now = 0
        super().__init__(lambda: self.now)
        for offered in cues:
            self.offer(offered)

    def after(self, seconds):
        self.now += seconds
        return list(iter(self.take, None))


@pytest.mark.parametrize("order", [(SMILE, DEATH), (DEATH, SMILE)])
def test_a_death_outranks_a_smile_whichever_came_first(order):
    assert Evening(*order).after(0) == [DEATH.face, DEATH.tune]


def test_a_death_cuts_in_and_keeps_the_screen_until_its_march_has_ended():
    evening = Evening(THEFT)
    assert evening.after(0) == [THEFT.face, THEFT.tune]
    evening.offer(DEATH)
    assert evening.after(0) == [DEATH.face, DEATH.tune]
    evening.offer(SMILE)
    assert evening.after(DEATH.tune_seconds - 0.1) == []
    assert evening.after(2) == [SMILE.face]


def test_stale_cues_are_dropped_and_the_newest_is_shown_in_silence():
    latest = cue(caption="Later.", sound="chime")
    assert Evening(DEATH, THEFT, latest).after(60) == [latest.face]


def test_a_thousand_cues_for_a_device_that_is_away_leave_no_backlog():
    evening = Evening(*(cue(caption=f"Cue {n}", drama=n % 5) for n in range(1001)))
    assert [message for _ in range(30) for message in evening.after(1)] == [
        cue(caption="Cue 999", drama=4).face,
        cue(caption="Cue 1000", drama=0).face,
    ]


def test_a_death_cuts_into_a_newspaper_which_opens_after_the_march():
    evening, paper = Evening(), typeset(numbered_edition(3))
    evening.publish(paper, opens=True)
    assert evening.take() == paper[0]
    evening.offer(DEATH)
    assert evening.after(0) == [DEATH.face, DEATH.tune, *paper[1:]]
    assert evening.after(10) == ["open"]


def test_an_old_newspaper_is_delivered_without_taking_the_screen():
    evening = Evening()
    evening.publish(typeset(numbered_edition(1)), opens=True)
    assert evening.after(600)[-1] == "print"


def test_a_newspaper_is_delivered_in_the_thick_of_the_drama():
    evening, sent = Evening(), []
    evening.publish(typeset(numbered_edition(1)), opens=True)
    for _ in range(5):
        evening.offer(THEFT)
        sent += evening.after(3)
    assert "print" in sent and "open" not in sent
