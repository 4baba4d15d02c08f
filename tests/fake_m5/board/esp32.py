"""The ESP32's settings store, for MicroPython, with UIFlow's `set_u8`."""

from recorder import Recorded, record


def NVS(namespace):
    record("NVS", namespace)
    return Recorded({"set_u8": "sb", "commit": ""})
