"""A running town with a board on its desk, and with the page's virtual one."""

import os
import re
import termios

import pytest
from playwright.sync_api import expect

from hardware import protocol
from hardware.cues import FUNERAL_MARCH
from hardware.newspaper import typeset
from tests.browser import page  # noqa: F401
from tests.fake_m5 import copy_faces, render
from tests.fake_m5.fixtures import board, cue, edition  # noqa: F401
from tests.fake_m5.rig import raw_pty
from tests.support import HOSTILE, OnAir, unused_port, wait_until, world

# ruff: noqa: F811 (pytest hands over the imported fixture by its name)

# Notes the pitch of each real oscillator as it is started.
LISTEN = """
window.heard = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { heard.push(this.frequency.value); start.call(this, when); };
"""
SCREEN_IN_BRIEF = "canvas => canvas.toDataURL('image/jpeg', 0.1)"


def device_state(air):
    return air.state()["status"]["device"] or ""


def virtual_device(page):
    page.get_by_role("tab", name="Device").click()
    device = page.get_by_role("group", name="Virtual M5GO")
    return device, device.get_by_role("img")


def test_a_town_drives_the_board_and_the_page_and_both_tell_of_the_cable(town, board, page):
    with OnAir(town, "--no-window", "--speed", 64, "--serial", board.port) as air:
        air.says(f"There is no port {board.port}. Plug the device in")
        wait_until(lambda: "There is no port" in device_state(air))
        board.plug_in()
        air.says("M5GO is connected")
        wait_until(lambda: device_state(air) == f"M5GO is connected on {board.port}.")
        wait_until(lambda: "news >" in render.written(board.calls) or "next >" in render.written(board.calls))
        wait_until(lambda: render.tones(board.calls))
        assert air.post("/api/pause").is_success
        names = {world(town).name(resident) for resident in world(town).residents}
        assert names & set(render.written(board.calls))
        assert b"|no|" not in board.answered

        page.goto(air.url)
        expect(page.get_by_text(f"M5GO is connected on {board.port}.")).to_be_visible()
        device, screen = virtual_device(page)

        def same_front_page():
            device.get_by_role("button", name="next page").click()
            board.press("C")
            front = re.fullmatch(r".*, page 1 of \d+: (.+)", screen.get_attribute("aria-label"))
            return front and front[1] in " ".join(render.written(board.calls))

        wait_until(same_front_page)

        board.unplug()
        expect(page.get_by_text("Plug")).to_be_visible()
        assert air.interrupt() == 0
        assert "Traceback" not in air.output


def test_a_port_that_takes_no_byte_and_gives_none_does_not_hold_the_town(town):
    master, slave = raw_pty()
    # With its output suspended, every write to the port blocks.
    termios.tcflow(slave, termios.TCOOFF)
    with OnAir(town, "--no-window", "--speed", 64, env={"SERIAL_PORT": os.ttyname(slave)}) as air:
        air.reaches(20)
        assert device_state(air).startswith(("Calling the desk device", "The device on"))
        assert air.interrupt() == 0
    os.close(master)
    os.close(slave)


def test_the_pages_faces_are_the_firmwares():
    stored = copy_faces.PAGE_COPY.read_text()
    assert stored == copy_faces.as_module(), "run: python -m tests.fake_m5.copy_faces"


@pytest.fixture
def feed(page):
    """The virtual device alone on a page. Returns a function that sends it messages."""

    def serve(route):
        name = route.request.url.rpartition("/")[2]
        if name:
            route.fulfill(path=copy_faces.PAGE_COPY.with_name(name))
        else:
            route.fulfill(content_type="text/html", body="<link rel=icon href=data:,><body>")

    page.route("**/*", serve)
    page.add_init_script(LISTEN)
    page.goto(f"http://127.0.0.1:{unused_port()}/")
    page.mouse.click(1, 1)
    page.evaluate("async () => (window.device = (await import('./device.js')).createDevice(document.body))")
    page.evaluate("device.setVisible(true)")
    return lambda *messages: page.evaluate(
        "lines => lines.forEach(device.feed)", [protocol.line(1, message) for message in messages]
    )


def test_the_virtual_device_shows_plays_mutes_and_turns_pages(page, feed):
    screen, pictures = page.get_by_role("img"), set()
    for drama, face in enumerate(protocol.FACES):
        feed(cue(face, drama=drama).face)
        expect(screen).to_have_attribute("aria-label", f"Asha, {face}: All is well.")
        expect(page.locator("[data-lit]")).to_have_count(drama)
        pictures.add(first := screen.evaluate(SCREEN_IN_BRIEF))
        pictures.add(wait_until(lambda first=first: (now := screen.evaluate(SCREEN_IN_BRIEF)) != first and now))
    assert len(pictures) == 2 * len(protocol.FACES)

    march = [hertz for hertz, _ in FUNERAL_MARCH]
    feed(cue(sound="funeral").tune)
    assert page.evaluate("heard") == march
    page.get_by_role("button", name="mute").click()
    feed(cue(sound="alert").tune)
    assert page.evaluate("heard") == march

    feed(*typeset(edition(("First", "One."), ("Second", HOSTILE))))
    page.get_by_role("button", name="previous page").click()
    expect(screen).to_have_attribute("aria-label", re.compile("page 2 of 2: Second <img src=x onerror=alert"))
    expect(page.locator("img")).to_have_count(0)
    feed(cue("skeleton", "A death.", drama=10).face)
    expect(screen).to_have_attribute("aria-label", "Asha, skeleton: A death.")

    page.get_by_role("button", name="mute").click()
    page.evaluate("line => device.feed(line)", protocol.line(1, "tune|440:99").replace("440", "404"))
    feed("tune|500:99")
    assert page.evaluate("heard") == [*march, 500]
