"""A part of UIFlow 2's `M5` module, for MicroPython. It is never more forgiving than the real one."""

import os
import time

from recorder import FOLDER, Recorded, check, end_pass, record

if not os.getenv("UIFLOW"):
    raise ImportError("no module named 'M5'")

_has_begun = False


class _Font:
    def __init__(self, size):
        self.size = size
        with open(f"{FOLDER}/font{size}", "rb") as advances:  # noqa: PTH123
            self.advances = advances.read()


class _Fonts:
    DejaVu9, DejaVu12, DejaVu18, DejaVu24 = _Font(9), _Font(12), _Font(18), _Font(24)


class _Display(Recorded):
    FONTS = _Fonts

    def __getattr__(self, name):
        assert _has_begun, "M5.begin() comes first"
        return Recorded.__getattr__(self, name)

    def setFont(self, font):
        if not isinstance(font, _Font):
            raise TypeError("setFont takes one of FONTS")
        self._font = font
        record("setFont", font.size)

    def textWidth(self, text):
        check("textWidth", "s", (text,))
        return sum(self._font.advances[ord(character) - 32] for character in text)


class _Button:
    """A test presses it by making a file."""

    def __init__(self, name):
        self._path, self._pressed = f"{FOLDER}/press{name}", False

    def _update(self):
        try:
            os.remove(self._path)  # noqa: PTH107
            self._pressed = True
        except OSError:
            self._pressed = False

    def wasPressed(self):
        return self._pressed


Lcd = _Display(
    {
        "fillRect": "iiiic",
        "fillRoundRect": "iiiiic",
        "fillCircle": "iiic",
        "fillEllipse": "iiiic",
        "fillTriangle": "iiiiiic",
        "drawLine": "iiiic",
        "setTextColor": "cc",
        "drawString": "sii",
    }
)
Speaker = Recorded({"tone": "ii", "setVolume": "b", "stop": ""})
BtnA, BtnB, BtnC = _Button("A"), _Button("B"), _Button("C")


def begin():
    global _has_begun
    _has_begun = True
    record("begin")


def update():
    end_pass()
    time.take_skip(f"{FOLDER}/skip")
    for button in (BtnA, BtnB, BtnC):
        button._update()
