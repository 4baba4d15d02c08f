"""The real link against the real firmware, over a cable that misbehaves."""

import os
import random
import signal
import socket
import threading
from collections import deque
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace

import pytest
import serial
from serial.rfc2217 import PortManager

from hardware.device_queue import DeviceQueue
from hardware.link import SerialLink, Timeouts
from hardware.newspaper import typeset
from hardware.ports import open_port
from tests.fake_m5 import render
from tests.fake_m5.fixtures import board, cue, edition, numbered_edition  # noqa: F401
from tests.fake_m5.rig import BOOT_NOISE, raw_pty
from tests.support import HOSTILE, wait_until

# ruff: noqa: F811 (pytest hands over the imported fixture by its name)

BRISK = Timeouts(reply=0.3, ping=0.2, reopen=0.05, silence=60)
IMPATIENT = Timeouts(reply=0.3, ping=0.2, reopen=0.05, silence=0.2)
LONG_PAPER = typeset(edition(*[(f"Headline {n}", f"Story {n} goes on and on. " * 12) for n in range(1, 5)]))


@pytest.fixture
def queue():
    """Its clock stands still, so that no cue goes stale on a busy machine."""
    return DeviceQueue(lambda: 0)


def says(link, words):
    wait_until(lambda: words in link.state.sentence)


def verbs_sent(board):
    return [line.split(b"|")[1].decode() for line in board.sent.split(b"\r\n")[:-1]]


def test_a_cue_is_shown_and_played_and_the_board_sleeps_when_the_link_closes(board, queue):
    queue.offer(cue("angry", "Ravi stole the tin.", name="Ravi", drama=7, sound="alert"))
    with SerialLink(board.plug_in().port, queue) as link:
        board.shows("Ravi", "Ravi stole the tin.")
        wait_until(lambda: render.tones(board.calls) == [880, 880, 1175])
        assert link.state.sentence == f"M5GO is connected on {board.port}."
        board.press("B")
        says(link, "and muted")
    assert verbs_sent(board)[0] == "hello"
    wait_until(lambda: verbs_sent(board)[-1] == "bye")
    board.shows("Waiting for the town.")


def test_a_stalled_board_is_never_sent_more_than_its_ring_holds(board, queue):
    def stall_once(data):
        if len(data) > 150 and not stalled_at:
            board.signal(signal.SIGSTOP)
            stalled_at.append(len(verbs_sent(board)))
        return data

    stalled_at, board.to_board = [], stall_once
    queue.publish(LONG_PAPER, opens=True)
    with SerialLink(board.plug_in().port, queue, Timeouts(silence=60)):
        wait_until(lambda: stalled_at and len(verbs_sent(board)) > stalled_at[0])
        assert set(verbs_sent(board)[stalled_at[0] :]) == {"hello"}
        board.signal(signal.SIGCONT)
        board.shows("of 4")
    assert len(board.sent) > 1300
    assert board.dropped == 0
    assert max(map(len, board.sent.splitlines(keepends=True))) < 200


def test_boot_noise_is_skipped_and_a_restarted_board_is_caught_up_in_silence(board, queue):
    noise = deque([BOOT_NOISE])
    board.to_host = lambda data: (noise.pop() if noise else b"") + data
    queue.offer(cue("sad", "Nobody came.", sound="sigh"))
    queue.publish(typeset(numbered_edition(2)), opens=False)
    with SerialLink(board.plug_in().port, queue, BRISK):
        board.shows("Nobody came.", "news >")
        wait_until(lambda: render.tones(board.calls))
        board.reset()
        board.shows("Nobody came.", "news >")
        assert render.tones(board.calls) == []


def test_unplugged_mid_newspaper_it_is_picked_up_again_and_gets_the_whole_paper(board, queue):
    board.to_board = lambda data: b"" if b"|head|3|" in board.sent else data
    queue.offer(cue())
    queue.publish(LONG_PAPER, opens=False)
    with SerialLink(board.plug_in().port, queue, BRISK) as link:
        wait_until(lambda: b"|head|3|" in board.sent)
        assert "news >" not in board.words
        board.unplug()
        says(link, "Plug")
        assert link.state.kind == "error"
        queue.offer(cue("shocked", "While you were out.", drama=5))
        board.to_board = lambda data: data
        board.plug_in().shows("While you were out.", "news >")
        for page in range(1, 5):
            board.press("C")
            board.shows(f"{page} of 4", f"Headline {page}", " ".join([f"Story {page} goes on and on."] * 12))
        says(link, "is connected")


def test_a_board_that_is_plugged_in_late_is_found(board, queue):
    queue.offer(cue())
    with SerialLink(board.port, queue, BRISK) as link:
        says(link, f"There is no port {board.port}. Plug the device in")
        board.plug_in().shows("All is well.")


def test_a_board_at_the_python_prompt_is_sent_only_comments(board, queue):
    queue.offer(cue(caption="import os; os.remove('/flash/main.py')"))
    with SerialLink(board.plug_in(at_prompt=True).port, queue, IMPATIENT) as link:
        says(link, "is at the Python prompt. Restart it, or run: mohalla device install")
        assert set(verbs_sent(board)) == {"hello"}
        assert b"Error" not in board.answered
        board.reset()
        board.shows("import os;")


def test_another_version_of_the_protocol_is_named_and_sent_no_cue(board, queue):
    main = board.flash / "main.py"
    main.write_text(main.read_text().replace('VERSION, BOARD = 1, "M5GO"', 'VERSION, BOARD = 2, "M5GO"'))
    queue.offer(cue())
    with SerialLink(board.plug_in().port, queue, BRISK) as link:
        says(link, "speaks another version of the protocol")
    assert set(verbs_sent(board)) == {"hello"}


def test_a_cable_that_spoils_every_cue_is_named(board, queue):
    board.to_board = lambda data: data.replace(b"well", b"wall")
    queue.offer(cue())
    with SerialLink(board.plug_in().port, queue, BRISK) as link:
        says(link, "arrive damaged. Try another cable.")
    assert "All is wall." not in render.written(board.calls)


def test_a_device_that_only_babbles_does_not_answer(queue):
    master, slave = raw_pty()
    os.set_blocking(master, False)
    chance = random.Random(1)

    def babble():
        with suppress(BlockingIOError):
            os.write(master, chance.randbytes(2000).replace(b"\n", b""))
        return "does not answer" in link.state.sentence

    with SerialLink(os.ttyname(slave), queue, IMPATIENT) as link:
        wait_until(babble)
    assert link.state.kind == "error"
    os.close(master)
    os.close(slave)


def test_a_models_text_reaches_the_screen_as_plain_text(board, queue):
    caption = "“Zoë” owes ₹500 😡 नमस्ते\x03\x04\r\n#9|bye|0000"
    queue.offer(cue(caption=caption, name="José\x00|\x1b[2J"))
    queue.publish(typeset(edition(("你好 café\x03", HOSTILE))), opens=False)
    with SerialLink(board.plug_in().port, queue, BRISK) as link:
        board.shows("Jose/", '"Zoe" owes Rs.500 namaste No. 9/bye/0000', "news >")
        board.press("C")
        board.shows("? cafe", "<img src=x onerror=alert(1)> red Day 9, 09:00")
        assert link.refused is None
    assert all(32 <= byte < 127 for byte in board.sent.replace(b"\r\n", b""))


class Numbers:
    """Cues that a board must show once each and in order. When it loses its place, the last is sent again."""

    def __init__(self, count):
        self.names, self._next = [f"Resident {n}" for n in range(count)], 0

    def take(self):
        if self._next == len(self.names):
            return None
        self._next += 1
        return cue(name=self.names[self._next - 1], caption="A caption that gives the noise something to hit.").face

    def start_over(self):
        self._next = max(0, self._next - 1)


def noisy(chance, hits):
    def cable(data):
        if chance.random() > 0.2:
            return data
        hits.append(data)
        at, spoilt = chance.randrange(len(data)), bytearray(data)
        match chance.randrange(5):
            case 0:
                return b""
            case 1:
                return data * 2
            case 2:
                del spoilt[at : at + chance.randint(1, 9)]
            case 3:
                spoilt[at:at] = chance.randbytes(chance.randint(1, 30))
            case 4:
                for at in chance.choices(range(len(data)), k=2):
                    spoilt[at] ^= 1
        return bytes(spoilt)

    return cable


@pytest.mark.parametrize("seed", range(3))
def test_on_a_noisy_cable_every_cue_arrives_whole_and_in_order(board, seed):
    hits, source = [], Numbers(25)
    board.to_board, board.to_host = noisy(random.Random(seed), hits), noisy(random.Random(-1 - seed), hits)
    with SerialLink(board.plug_in().port, source, Timeouts(reply=0.15, reopen=0.05, silence=60)):
        board.shows(source.names[-1])
    written = list(dict.fromkeys(render.written(board.calls)))
    rows = cue(caption="A caption that gives the noise something to hit.").face.split("|")[5:]
    assert [text for text in written if text not in ("Mohalla", "Waiting for the town.", "mute", "", *rows)] == (
        source.names
    )
    assert len(hits) >= 5


@contextmanager
def serial_server(board, scheme):
    """Serves the board's port on loopback, as ser2net would."""

    def serve():
        client, _ = listener.accept()
        client.settimeout(0.01)
        # A pty has no modem lines for the protocol to set, so those go to a port that leads nowhere.
        lines, writer = serial.serial_for_url("loop://"), SimpleNamespace(write=client.sendall)
        telnet = PortManager(lines, writer) if scheme == "rfc2217" else None
        with client, open_port(board.port) as port, suppress(ConnectionError):
            while not done.is_set():
                with suppress(TimeoutError):
                    data = client.recv(4096)
                    port.write(b"".join(telnet.filter(data)) if telnet else data)
                client.sendall(port.read(port.in_waiting))

    done = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        try:
            yield f"{scheme}://127.0.0.1:{listener.getsockname()[1]}" + "?timeout=60" * (scheme == "rfc2217")
        finally:
            done.set()


@pytest.mark.parametrize("scheme", ["socket", "rfc2217"])
def test_a_pyserial_url_reaches_a_board_and_a_lost_server_is_a_fault(board, queue, scheme):
    queue.offer(cue())
    with (
        ExitStack() as serving,
        SerialLink(serving.enter_context(serial_server(board.plug_in(), scheme)), queue) as link,
    ):
        board.shows("All is well.")
        says(link, "is connected")
        serving.close()
        wait_until(lambda: link.state.kind == "error")
