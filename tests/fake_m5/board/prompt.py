"""Run before MicroPython's prompt, to give it a board's /flash and reset."""

import sys

import vfs
from recorder import FOLDER, Recorded

vfs.mount(vfs.VfsPosix(FOLDER + "/flash"), "/flash")
sys.modules["machine"] = Recorded({"reset": ""})
