"""Puts a town on the air again and again, and kills it outright each time: dying.py SEED KILLS TOWN

Each kill comes at a seeded passage through one of SITES. It prints where, and each tick that is played, with the lead.
"""

import os
import random
import shutil
import signal
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import langgraph.graph  # noqa: F401 (slow, so done before the forks)

import engine.loop  # noqa: F401
from engine.director.director import Director
from engine.mind.prompting import templates
from engine.state.tick import Tick
from engine.store.authored import folder
from engine.store.history import bookmark
from engine.store.history.director_store import DirectorStore
from engine.store.text_files import saving
from engine.store.writer import Store
from mohalla import Town
from mohalla.live import lookahead
from mohalla.live.broadcast import Broadcast
from viewer.stage import room
from viewer.stage.playout import Playout

# Each with the most passages to let by. A call is two: going in, and coming out.
SITES = {
    "thinking": (Tick, "record", 40),
    "committing events": (Store, "_put_events", 4),
    "committing state": (Store, "_put_state", 4),
    "committing turns": (Store, "_put_turn", 8),
    "between commit and files": (Store, "_write_files", 6),
    "writing a file": (saving, "write_all", 8),
    "before a rename": (Path, "replace", 8),
    "directing": (Director, "direct", 4),
    "committing the show": (DirectorStore, "_put", 8),
    "keeping the picture's place": (bookmark, "write", 6),
    "half way through a diary entry": (saving, "write_all", 6),
}


def doom(site, passages):
    owner, name, _ = SITES[site]
    real = getattr(owner, name)

    def passing(last_words=lambda: None):
        nonlocal passages
        passages -= 1
        if not passages:
            last_words()
            os.kill(os.getpid(), signal.SIGKILL)

    def watched(*arguments, **options):
        passing()
        result = real(*arguments, **options)
        passing()
        return result

    def torn(file, data):
        if "a" in file.mode:
            passing(lambda: real(file, data[: len(data) // 2]))
        real(file, data)

    setattr(owner, name, torn if site.startswith("half way") else watched)


def go_on_air(town):
    broadcast, play = Broadcast(Town(town), speed=64, ahead=4), Playout.play

    def playing(playout, frame, **options):
        play(playout, frame, **options)
        print(f"Played {frame.tick} with {broadcast.ticks_ahead} ahead", flush=True)

    Playout.play = playing
    broadcast.start()
    while not broadcast.stopped:
        time.sleep(0.05)
    broadcast.finish()


# These would otherwise be read again at each start, and nobody is looking at the art.
folder.soul_from = cache(folder.soul_from)
room.atlas_for = lookahead.atlas_for = lambda *arguments: None
for template in templates.environment().list_templates():
    templates.environment().get_template(template)
with tempfile.TemporaryDirectory() as scratch, Town(shutil.copytree(sys.argv[3], f"{scratch}/town")) as rehearsal:
    rehearsal.run(2)
luck = random.Random(sys.argv[1])
for _ in range(int(sys.argv[2])):
    site = luck.choice(list(SITES))
    passages = luck.randint(1, SITES[site][2])
    if not (child := os.fork()):
        doom(site, passages)
        go_on_air(sys.argv[3])
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    print(f"Killed {site}", flush=True)
