"""Fetching the embedded model. These weights are not real; test_live.py runs real ones."""

import os
import pty

import pytest

from tests.hamlet import hamlet
from tests.model_hub import ModelHub
from tests.support import OnAir, Program, wait_until


@pytest.fixture
def hub():
    with ModelHub(b"GGUF" + bytes(25_000_000)) as hub:
        yield hub


def test_auto_starts_on_instinct_offers_the_download_for_one_key_and_switches_when_it_is_ready(tmp_path, hub):
    town = hamlet(tmp_path / "town", {"asha": {}})
    keyboard, terminal = pty.openpty()
    name = os.ttyname(terminal)
    in_a_terminal = {"stdin": terminal, "start_new_session": True, "preexec_fn": lambda: os.open(name, os.O_RDWR)}
    with OnAir(town, "--no-window", "--llm", "auto", "--speed", 16, env=hub.settings, **in_a_terminal) as show:
        show.says(r"Press Y here or in the window to download someone/small-GGUF \(25 MB\)")
        show.reaches(2)
        assert (show.state()["backend"], hub.downloads) == ("offline", 0)

        hub.status = 403
        os.write(keyboard, b"y")
        show.says("Could not download someone/small-GGUF: the hub answered HTTP 403")
        show.reaches(show.state()["tick"] + 2)

        hub.status = 200
        hub.may_finish.clear()
        os.write(keyboard, b"y")
        wait_until(lambda: (show.state()["status"]["download"] or "").endswith(("41%", "83%")))
        hub.may_finish.set()
        wait_until(lambda: show.state()["backend"] == "embedded")
        show.says("llama.cpp cannot load")
    os.close(keyboard)
    os.close(terminal)


def test_choosing_embedded_downloads_without_asking_and_a_failure_ends_a_headless_run(tmp_path, hub):
    hub.status = 403
    town = hamlet(tmp_path / "town", {"asha": {}})
    with Program("--town", town, "--llm", "embedded", "--headless", "--ticks", 1, env=hub.settings) as run:
        assert run.process.wait(90) == 1
        assert "Could not download someone/small-GGUF: the hub answered HTTP 403" in run.output


def test_a_download_that_is_interrupted_goes_on_from_where_it_was(tmp_path, hub):
    arguments = ("--town", hamlet(tmp_path / "town", {"asha": {}}), "--llm", "embedded", "--headless", "--ticks", 0)
    hub.may_finish.clear()
    with Program(*arguments, env=hub.settings) as run:
        wait_until(lambda: any(part.stat().st_size > 20e6 for part in tmp_path.rglob("*.incomplete")))
        run.interrupt()
    hub.may_finish.set()
    with Program(*arguments, env=hub.settings) as run:
        assert run.process.wait(90) == 0, run.output
    assert hub.starts[0] == 0 < 20e6 < hub.starts[1]
    assert [file.read_bytes() == hub.weights for file in tmp_path.rglob("*.gguf")] == [True]
    assert not list(tmp_path.rglob("*.incomplete"))
