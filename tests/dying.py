"""Runs the real program again and again, killed outright at the Nth step of its writing: dying.py N,N,... ARGUMENTS"""

import os
import signal
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import engine.loop  # noqa: F401 (slow to import, so it is done before the forks)
from engine.store import diary, store, textfile
from mohalla.cli import main

steps_left = 0


def step(last_words=lambda: None):
    global steps_left
    steps_left -= 1
    if not steps_left:
        last_words()
        os.kill(os.getpid(), signal.SIGKILL)


def watch(owner, name):
    real = getattr(owner, name)

    def watched(*arguments, **options):
        step()
        result = real(*arguments, **options)
        step()
        return result

    setattr(owner, name, watched)


def torn_write(self, data, real=diary.Diary._write):
    step(lambda: real(self, data[: len(data) // 2]))
    real(self, data)


diary.Diary._write = torn_write
for owner, name in ((store.Store, "_put_state"), (store.Store, "_write_files"), (textfile, "replace")):
    watch(owner, name)
for steps in sys.argv[1].split(","):
    steps_left = int(steps)
    if not (child := os.fork()):
        main(sys.argv[2:])
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
