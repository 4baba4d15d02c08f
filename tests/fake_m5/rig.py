"""A board on a cable. Two ptys and a relay stand in for USB, with the limits that a bare pty would hide."""

import fcntl
import json
import os
import pty
import select
import shutil
import struct
import subprocess
import termios
import threading
import tty
from contextlib import suppress
from pathlib import Path

from hardware.install import firmware_files
from tests.fake_m5 import render
from tests.support import need, wait_until

FAKES = Path(__file__).parent / "board"
RING_BYTES = 260
HEAP = "66K"
"""The 56 KB that a board starts with, and the 10 that the fakes take."""
BOOT_NOISE = (
    b"\x00\xff\xfe\x80ets Jul 29 2019 12:21:46\r\n\r\nrst:0x1 (POWERON_RESET),boot:0x17 (SPI_FAST_FLASH_BOOT)\r\n"
    b"!1|ok|0000\r\nentry 0x400805cc\r\n\x1b[0;32mI (31) boot: ESP-IDF\x1b[0m\r\nSkip sync\r\n\xe0\xe0"
)


def raw_pty():
    master, slave = pty.openpty()
    tty.setraw(slave)
    return master, slave


class Board:
    """`port` is the same path at every plugging in, as a USB device's is."""

    def __init__(self, folder, *, has_uiflow=True):
        self.folder, self.flash, self.port = folder, folder / "flash", str(folder / "ttyUSB0")
        self.to_board = self.to_host = lambda data: data
        """What the cable does to the bytes."""
        self.sent, self.answered, self.dropped = b"", b"", 0
        self._micropython = need("micropython", "conda-forge's micropython")
        self._env = {"MICROPYPATH": str(FAKES), "BOARD_FOLDER": str(folder), "UIFLOW": "yes" * has_uiflow}
        self._process = None
        self.flash.mkdir(parents=True)
        for size in render.HEIGHTS:
            (folder / f"font{size}").write_bytes(render.advances(size))

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.unplug()

    def with_firmware(self):
        for file in firmware_files():
            shutil.copy(file, self.flash)
        return self

    def plug_in(self, *, at_prompt=False):
        self._host, self._host_side = raw_pty()
        self._board, self._board_side = raw_pty()
        self._pulled = threading.Event()
        self._start(at_prompt)
        self._relay = threading.Thread(target=self._carry, daemon=True)
        self._relay.start()
        Path(self.port).symlink_to(os.ttyname(self._host_side))
        return self

    def unplug(self):
        if self._process:
            Path(self.port).unlink()
            self._pulled.set()
            self._relay.join()
            self._stop()
            for end in (self._host, self._host_side, self._board, self._board_side):
                os.close(end)

    def reset(self, *, at_prompt=False):
        """The port stays open, as the USB bridge is a chip of its own."""
        self._stop()
        tty.setraw(self._board_side)
        os.write(self._host, BOOT_NOISE)
        self._start(at_prompt)

    def signal(self, number):
        self._process.send_signal(number)

    def press(self, button):
        pressed = self.folder / f"press{button}"
        pressed.touch()
        wait_until(lambda: not pressed.exists())

    def skip(self, seconds):
        skip = self.folder / "skip"
        skip.with_suffix(".new").write_text(str(int(seconds * 1000)))
        skip.with_suffix(".new").rename(skip)
        wait_until(lambda: not skip.exists())

    @property
    def log(self):
        """Every call since the board last started."""
        assert self._process.poll() is None, self.answered[-600:].decode(errors="replace")
        return [json.loads(line) for line in (self.folder / "calls.jsonl").read_text().split("\n")[:-1]]

    @property
    def calls(self):
        """Those of the loop's finished passes."""
        log = self.log
        while log and log[-1] != ["update"]:
            log.pop()
        return log

    @property
    def words(self):
        return render.words(self.calls)

    def shows(self, *texts):
        wait_until(lambda: all(text in self.words for text in texts))

    def run(self, code):
        """Other code than the firmware, against the same fakes. Returns what it printed, with any traceback."""
        command = [self._micropython, "-c", code]
        done = subprocess.run(command, cwd=self.flash, env=self._env, stdin=subprocess.DEVNULL, capture_output=True)
        return (done.stdout + done.stderr).decode()

    def _start(self, at_prompt):
        (self.folder / "calls.jsonl").write_text("")
        self._process = subprocess.Popen(
            [self._micropython, "-X", f"heapsize={HEAP}", *(["-i", FAKES / "prompt.py"] if at_prompt else ["main.py"])],
            stdin=self._board_side,
            stdout=self._board_side,
            stderr=self._board_side,
            cwd=self.flash,
            env=self._env,
        )

    def _stop(self):
        self._process.kill()
        self._process.wait()
        self._process = None

    def _carry(self):
        os.set_blocking(self._host, False)
        while not self._pulled.is_set():
            ready = select.select([self._host, self._board], [], [], 0.05)[0]
            if self._host in ready:
                data = os.read(self._host, 4096)
                self.sent += data
                data = self.to_board(data)
                (unread,) = struct.unpack("i", fcntl.ioctl(self._board_side, termios.FIONREAD, bytes(4)))
                kept = data[: max(0, RING_BYTES - unread)]
                self.dropped += len(data) - len(kept)
                os.write(self._board, kept)
            if self._board in ready:
                data = os.read(self._board, 4096)
                self.answered += data
                with suppress(BlockingIOError):
                    os.write(self._host, self.to_host(data))
