"""Mohalla's desk device, for an M5GO that runs UIFlow 2. See docs/reference/device-protocol.md."""

import gc
import time

import M5
from desk_lights import Lights
from desk_paper import MOST_BLOCKS, PAPERS
from desk_screen import ROW_PITCH, Screen
from desk_sound import Player
from desk_wire import Damaged, Wire

VERSION, BOARD = 1, "M5GO"
FACES = ("happy", "sad", "shocked", "angry", "sick", "skeleton")
GARBAGE_BYTES = 8192
LONELY_MS, REST_MS = 15000, 10


class Desk:
    def __init__(self):
        self._wire, self._screen, self._player, self._lights = Wire(), Screen(), Player(), Lights()
        self._last, self._heard_at, self._drama, self._draft = None, 0, 0, None
        self._doze()
        self._wire.reply(0, "boot")

    def step(self):
        M5.update()
        self._listen()
        if M5.BtnA.wasPressed():
            self._screen.turn(-1)
        if M5.BtnC.wasPressed():
            self._screen.turn(1)
        if M5.BtnB.wasPressed():
            self._player.toggle_mute()
            self._screen.show_muted(self._player.muted)
        if self._last is not None and time.ticks_diff(time.ticks_ms(), self._heard_at) > LONELY_MS:
            self._doze()
        self._player.step()
        self._screen.animate()
        self._lights.show(self._drama, self._screen.glow)

    def _doze(self):
        """With no last number, nothing but a hello is taken."""
        self._last, self._drama, self._draft = None, 0, None
        self._screen.show_cue("asleep", 0, "Mohalla", 18, ["Waiting for the town."])

    def _listen(self):
        try:
            received = self._wire.receive()
        except Damaged:
            self._wire.reply(0, "again")
            return
        if not received:
            return
        number, verb, fields = received
        self._heard_at = time.ticks_ms()
        if verb == "hello":
            self._last = self._last or 0
            self._wire.reply(0, "hello", VERSION, BOARD, self._last)
        elif self._last is None:
            self._wire.reply(0, "boot")
        else:
            self._wire.reply(number, self._take(number, verb, fields), "muted" if self._player.muted else "loud")

    def _take(self, number, verb, fields):
        if number == self._last:
            return "ok"
        self._last = number
        try:
            self._obey(verb, fields)
        except (ValueError, IndexError, MemoryError):
            return "no"
        return "ok"

    def _obey(self, verb, fields):
        if verb == "face" and fields[0] in FACES:
            drama, size = within(fields[1], 0, 10), font_size(fields[3])
            self._drama = drama
            self._screen.show_cue(fields[0], drama, fields[2], size, fields[4:8])
        elif verb == "tune":
            notes = [note.split(":") for note in fields]
            self._player.play([(within(hertz, 0, 9999), within(ms, 1, 4000)) for hertz, ms in notes])
        elif verb == "paper":
            PAPERS[0].begin(within(fields[0], 1, MOST_BLOCKS), fields[1], fields[2])
            self._draft = PAPERS[0]
        elif verb in ("head", "text") and self._draft:
            page, top, size = within(fields[0], 1, self._draft.pages), within(fields[1], 0, 225), font_size(fields[2])
            self._draft.add(page, top, size, verb == "head", fields[3:])
        elif verb == "print" and self._draft:
            self._draft = None
            PAPERS.reverse()
            self._screen.take_paper(PAPERS[1])
        elif verb == "open":
            self._screen.turn_to(1, by_reader=False)
        elif verb == "page":
            self._screen.turn_to(int(fields[0]))
        elif verb == "bye":
            self._doze()
        elif verb != "ping":
            raise ValueError(verb)


def within(field, least, most):
    if not least <= int(field) <= most:
        raise ValueError(field)
    return int(field)


def font_size(field):
    if int(field) not in ROW_PITCH:
        raise ValueError(field)
    return int(field)


M5.begin()
# The heap is small, and a collection left until it is full would find it in pieces.
gc.collect()
gc.threshold(GARBAGE_BYTES)
desk = Desk()
while True:
    desk.step()
    time.sleep_ms(REST_MS)
