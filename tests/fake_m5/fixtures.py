"""What the desk device's tests share."""

import pytest

from engine.state.show import Cue, Edition, Item
from hardware import protocol
from hardware.cues import for_device
from hardware.ports import open_port
from tests.fake_m5.rig import Board
from tests.support import wait_until


@pytest.fixture
def board(tmp_path):
    """It has the firmware, and is not yet plugged in."""
    with Board(tmp_path / "board").with_firmware() as board:
        yield board


def cue(face="happy", caption="All is well.", *, name="Asha", drama=1, sound=None):
    return for_device(Cue(face=face, sound=sound, caption=caption, resident=None, name=name, drama=drama, event=None))


def edition(*stories, title="The Chronicle"):
    items = [Item(headline=headline, text=text, events=[], tick=0, residents=[]) for headline, text in stories]
    return Edition(day=2, edition="evening", tick=0, title=title, stories=items)


def numbered_edition(stories):
    """A page to each story."""
    return edition(*((f"Headline {n}", f"Story {n} is told here.") for n in range(1, stories + 1)))


class Caller:
    """Speaks the protocol by hand, with none of the link's care."""

    def __init__(self, board):
        self.port, self._number, self._unread = open_port(board.port), 0, b""

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.port.close()

    def reply(self):
        def heard():
            self._unread += self.port.read_until(b"\n")
            return self._unread.endswith(b"\n")

        wait_until(heard)
        line, self._unread = self._unread, b""
        reply = protocol.read_reply(line)
        assert reply, line + self.port.read(600)
        return reply

    def send(self, number, message):
        self.port.write(protocol.line(number, message).encode() + protocol.LINE_END)

    def greet(self):
        self.send(0, "hello|1")
        while (reply := self.reply()).verb != "hello":
            pass
        return reply

    def ask(self, message):
        self._number += 1
        self.send(self._number, message)
        return self.reply()

    def say(self, *messages):
        for message in messages:
            assert self.ask(message).verb == "ok", message
