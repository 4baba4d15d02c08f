"""Keeps one device up to date, one acknowledged line at a time, on a thread of its own."""

import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, Protocol, Self

import serial

from engine.errors import TownError
from hardware import protocol
from hardware.ports import open_port
from hardware.protocol import DeviceReply

MOST_RESENDS = 3
MOST_NOISE_BYTES = 1024
CLOSING_SECONDS = 2


class Source(Protocol):
    def take(self) -> str | None:
        """Returns the next message to send, if one is due."""

    def start_over(self) -> None:
        """Is called when the device has just connected, or has lost what it was sent."""


@dataclass(frozen=True)
class Timeouts:
    """The link's timeouts, in seconds."""

    reply: float = 1
    ping: float = 2
    reopen: float = 1
    silence: float = 8
    """This is longer than a board takes to boot."""


@dataclass(frozen=True)
class LinkState:
    kind: Literal["calling", "connected", "error"]
    sentence: str


class SerialLink:
    """A context manager that keeps a device fed. Errors of the device or the port go in `state` and never raise."""

    def __init__(self, port: str, source: Source, timeouts: Timeouts | None = None) -> None:
        self._name, self._source, self._timeouts = port, source, timeouts or Timeouts()
        self.state = LinkState("calling", f"Calling the desk device on {port}.")
        self.refused: str | None = None
        """The last message that the device did not understand."""
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="desk-link", daemon=True)
        self._unread = b""
        self._replies: deque[DeviceReply] = deque()
        self._saw_prompt = False
        self._board = ""
        self._number = 0

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *details: object) -> None:
        self._stop.set()
        self._thread.join(CLOSING_SECONDS)

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                with open_port(self._name) as port:
                    self._serve(port)
            except TownError as error:
                self.state = LinkState("error", str(error))
            except OSError:
                self.state = LinkState("error", f"The desk device on {self._name} was unplugged. Plug it in again.")
            self._stop.wait(self._timeouts.reopen)

    def _serve(self, port: serial.Serial) -> None:
        self._unread = b""
        self.state = LinkState("calling", f"Calling the desk device on {self._name}.")
        while (last := self._greet(port)) is not None:
            self._number = last
            self._source.start_over()
            self._feed(port)

    def _feed(self, port: serial.Serial) -> None:
        """Sends messages until the device loses track of them or the link closes."""
        # A late answer to an earlier hello can name an old number, and the first line then counts as a repeat.
        message: str | None = "ping"
        ping_at = 0.0
        while not self._stop.is_set():
            message = message or self._source.take() or ("ping" if time.monotonic() >= ping_at else None)
            if message is None:
                self._receive(port)
                if any(reply.verb == "boot" for reply in self._replies):
                    return
                self._replies.clear()
            elif self._deliver(port, message):
                message, ping_at = None, time.monotonic() + self._timeouts.ping
            else:
                break
        if self._stop.is_set():
            with suppress(OSError):
                self._send(port, protocol.number_after(self._number), "bye")

    def _deliver(self, port: serial.Serial, message: str) -> bool:
        """Sends a message, and returns whether the device has it and every earlier one."""
        before, self._number = self._number, protocol.number_after(self._number)
        began = time.monotonic()
        for _ in range(1 + MOST_RESENDS):
            self._send(port, self._number, message)
            reply = self._await(port, self._number, "again", "boot")
            if reply is None:
                # The line may still lie in the board's small input ring, so ask before sending it again.
                last = self._greet(port)
                if last == self._number:
                    return True
                if last != before or not last or time.monotonic() - began > self._timeouts.silence:
                    return False
            elif reply.verb == "boot":
                return False
            elif reply.verb != "again":
                self.refused = message if reply.verb == "no" else self.refused
                muted = ", and muted" if "muted" in reply.fields else ""
                self.state = LinkState("connected", f"{self._board} is connected on {self._name}{muted}.")
                return True
        self.state = LinkState("error", f"Lines to the desk device on {self._name} arrive damaged. Try another cable.")
        self._stop.wait(self._timeouts.ping)
        return False

    def _greet(self, port: serial.Serial) -> int | None:
        """Sends hello until the device answers. Returns the number of the last line that the device accepted."""
        self._saw_prompt = False
        began = time.monotonic()
        while not self._stop.is_set():
            self._replies.clear()
            self._send(port, 0, protocol.message("hello", protocol.VERSION))
            match self._await(port, None, "hello"):
                case DeviceReply(fields=[version, board, last, *_]) if (
                    version == str(protocol.VERSION) and last.isdigit()
                ):
                    self._board = board[:24]
                    return int(last) % (protocol.LAST_NUMBER + 1)
                case DeviceReply():
                    self._needs_firmware("speaks another version of the protocol")
                    self._stop.wait(self._timeouts.reopen)
                case None if time.monotonic() - began > self._timeouts.silence:
                    self._needs_firmware("is at the Python prompt" if self._saw_prompt else "does not answer")
        return None

    def _needs_firmware(self, what: str) -> None:
        fix = f"Restart it, or run: mohalla device install --serial {self._name}"
        self.state = LinkState("error", f"The device on {self._name} {what}. {fix}")

    def _await(self, port: serial.Serial, number: int | None, *verbs: str) -> DeviceReply | None:
        deadline = time.monotonic() + self._timeouts.reply
        while time.monotonic() < deadline and not self._stop.is_set():
            self._receive(port)
            while self._replies:
                reply = self._replies.popleft()
                if reply.number == number or reply.verb in verbs:
                    return reply
        return None

    def _receive(self, port: serial.Serial) -> None:
        self._unread += port.read(max(1, min(port.in_waiting, MOST_NOISE_BYTES)))
        self._saw_prompt |= b">>> " in self._unread
        *lines, rest = self._unread.split(b"\n")
        self._unread = rest[-MOST_NOISE_BYTES:]
        self._replies.extend(filter(None, map(protocol.read_reply, lines)))

    def _send(self, port: serial.Serial, number: int, message: str) -> None:
        # A write timeout means that the device is not answering, which the wait for its reply will report.
        with suppress(serial.SerialTimeoutException):
            port.write(protocol.line(number, message).encode() + protocol.LINE_END)
