"""Fetching the embedded model. These weights are not real; test_live.py runs real ones."""

import os
import pty
import sys

import pytest
from playwright.sync_api import expect

from engine.errors import TownError
from engine.state.meeting import Agenda
from mohalla import Town
from tests.browser import page  # noqa: F401
from tests.hamlet import hamlet
from tests.model_hub import ModelHub
from tests.support import ROOT, OnAir, Program, wait_until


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
        # The hub stalls just short of the end, when two of the client's 10 MiB chunks are in.
        wait_until(lambda: (show.state()["status"]["download"] or "").endswith("83%"))
        hub.may_finish.set()
        wait_until(lambda: show.state()["backend"] == "embedded")
        show.says("llama.cpp cannot load")
    os.close(keyboard)
    os.close(terminal)


def test_the_pages_menu_asks_before_it_downloads_or_spends_and_takes_no_for_an_answer(tmp_path, hub, model, page):  # noqa: F811
    hub.status = 403
    with OnAir(hamlet(tmp_path / "town", {"asha": {}}), "--no-window", "--llm", "offline", env=hub.settings) as show:
        page.goto(show.url)
        offer, menu = page.locator("#offer"), page.locator("#backend")
        menu.select_option("embedded")
        expect(offer).to_contain_text("download someone/small-GGUF (25 MB)")
        assert (show.state()["status"]["download"], "403" in show.output) == (None, False)
        page.get_by_role("button", name="Yes, download").click()
        expect(page.locator("#banner")).to_contain_text("HTTP 403")
        page.get_by_role("button", name="Not now").click()
        for gone in (offer, page.locator("#banner"), page.locator("#accept")):
            expect(gone).to_be_hidden()

        menu.select_option("openai")
        expect(offer).to_contain_text("pay for openai (gpt-6-luna), up to $1 a day")
        assert show.post("/api/download").status_code == 409
        assert (show.state()["backend"], model.calls) == ("offline", [])
        page.keyboard.press("y")
        expect(menu).to_have_value("openai")


def test_no_command_downloads_but_download(tmp_path, hub, lived):
    (tmp_path / "trial.toml").write_text('title = "A"\nllm = "embedded"\nticks = 1\nseeds = [1]\nmeasures = ["calls"]')
    embedded = ["--llm", "embedded"]
    commands = [
        ["--town", lived, "--headless", "--ticks", 1, *embedded],
        ["ask", "deepa", "Well?", "--town", lived, *embedded],
        ["survey", "Well?", "--town", lived, *embedded],
        ["check", "--trial", "--town", lived, *embedded],
        ["new", "planned", "--premise", "A lighthouse.", *embedded],
        ["experiment", "trial.toml", "--estimate"],
    ]
    # The hub's client reads its address as it is imported, so the commands share one new process.
    script = f"from tests.support import cli\nfor it in {[list(map(str, it)) for it in commands]}: print(cli(*it))"
    with Program(program=[sys.executable, "-c", script], env=hub.settings | {"PYTHONPATH": str(ROOT)}) as run:
        assert run.process.wait(120) == 0, run.output
        refusals = [line for line in run.output.splitlines() if line.startswith("Result(status=1")]
    assert ["mohalla download someone/small-GGUF" in line for line in refusals] == [True] * len(commands)
    assert hub.downloads == 0
    hub.status = 403
    with Program("download", env=hub.settings) as run:
        assert run.process.wait(90) == 1
        assert "Could not download someone/small-GGUF: the hub answered HTTP 403" in run.output


def test_a_meeting_on_a_model_that_is_not_there_is_refused_and_only_offers_it(tmp_path):
    with Town(hamlet(tmp_path / "town", {"asha": {}, "bela": {}})) as town:
        with pytest.raises(TownError, match=r"2\.8 GB"):
            town.meetings.call(Agenda(goal="Decide."), provider="embedded").result(60)
        assert not town.models.download.started


def test_a_download_that_is_interrupted_goes_on_from_where_it_was(tmp_path, hub):
    hub.may_finish.clear()
    with Program("download", env=hub.settings) as run:
        wait_until(lambda: any(part.stat().st_size > 20e6 for part in tmp_path.rglob("*.incomplete")))
        run.interrupt()
    hub.may_finish.set()
    with Program("download", env=hub.settings) as run:
        assert run.process.wait(90) == 0, run.output
    assert hub.starts[0] == 0 < 20e6 < hub.starts[1]
    assert [file.read_bytes() == hub.weights for file in tmp_path.rglob("*.gguf")] == [True]
    assert not list(tmp_path.rglob("*.incomplete"))
