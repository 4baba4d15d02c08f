"""Ways of using the product as a person or a program would."""

import contextlib
import io
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from mohalla import History, Town
from mohalla.cli import main

ROOT = Path(__file__).resolve().parent.parent
HOSTILE = "<img src=x onerror=alert(1)> \x1b[31mred\x1b]0;title\x07\n## Day 9, 09:00\n[link](x) {b} {color (1,2)}"
_TLS = httpx.create_ssl_context()
"""Otherwise each request loads every certificate again, and a test that polls takes a whole core."""


@dataclass
class Result:
    status: int
    out: str
    err: str


def cli(*arguments):
    """Runs a command in this process, which spares each test the imports."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code or 0
    return Result(status, out.getvalue(), err.getvalue())


def live(folder, ticks=0, days=0, **options):
    """Runs a town, and returns the notices that it gave."""
    with Town(folder, **options) as town:
        town.run(ticks, days=days)
        return town.notices


def events(folder, *types, **filters):
    with History(folder) as history:
        return list(history.events(types=types, **filters))


def report(folder):
    with History(folder) as history:
        return history.report()


def world(folder, tick=None):
    with History(folder) as history:
        return history.world(tick)


def minds(folder):
    """Every file that the residents wrote."""
    files = [path for path in sorted(folder.glob("agents/*/*.md")) if path.name != "soul.md"]
    return {str(path.relative_to(folder)): path.read_text(encoding="utf-8") for path in files}


def contents(folder):
    """Every name under a folder, with each file's bytes."""
    return {str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text, f"{path} has no {old!r}"
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def wait_until(condition, seconds=90):
    """The deadline only keeps a broken test from hanging; nothing here measures speed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def need(program, package):
    if path := shutil.which(program):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is missing: install {package}")
    return None


def unused_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Program:
    """The real program in a process of its own."""

    def __init__(self, *arguments, script="main.py", program=None, env=None, **options):
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115 (closed in __exit__)
        self.process = subprocess.Popen(
            [*(program or (sys.executable, ROOT / script)), *map(str, arguments)],
            stdout=self._log,
            stderr=subprocess.STDOUT,
            env=os.environ | (env or {}),
            **{"stdin": subprocess.DEVNULL, **options},
        )

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.process.kill()
        self.process.wait()
        self._log.close()

    @property
    def output(self):
        return Path(self._log.name).read_text(encoding="utf-8", errors="replace")

    def says(self, pattern):
        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.output)
            assert match or not ended, f"it ended without saying {pattern!r}:\n{self.output}"
            return match

        return wait_until(found)

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)


class OnAir(Program):
    """A running town, served on loopback."""

    def __init__(self, folder, *arguments, port=0, **options):
        town = ("--town", folder) if folder else ()
        super().__init__(*town, "--host", "127.0.0.1", "--port", port, *arguments, **options)
        try:
            self.url = self.says(r"Watch at (\S+)/")[1]
            self.token = self.says(r"token=(\S+)\n")[1]
        except BaseException:
            self.__exit__()
            raise

    def get(self, path, **options):
        return httpx.get(self.url + path, timeout=60, verify=_TLS, **options)

    def post(self, path, **options):
        return httpx.post(self.url + path, timeout=60, verify=_TLS, **options)

    def state(self):
        return self.get("/api/state").json()

    def reaches(self, tick):
        wait_until(lambda: self.state()["tick"] >= tick)


def watch(on_air, query="", **options):
    # With messages left unread, a client never gets to the server's goodbye, and would wait ten seconds for it.
    options = {"close_timeout": 0.5} | options
    return connect(f"{on_air.url.replace('http', 'ws')}/ws{query}", proxy=None, open_timeout=60, **options)


def next_of(kind, connection):
    while (message := json.loads(connection.recv(90)))["type"] != kind:
        pass
    return message
