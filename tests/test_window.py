"""The real program in a real window, worked by xdotool; and the window's arithmetic, which needs no display."""

import os
import re
import subprocess
import sys
import time
from itertools import combinations
from math import dist

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageGrab

from engine.store.authored.folder import TownFolder
from tests.model_server import all_in
from tests.stills import frames, reading_room
from tests.studio import leave_the_picture_at
from tests.support import HOSTILE, OnAir, cli, edit, live, need, report, wait_until
from viewer.art.atlas import atlas_for
from viewer.art.floorplan import floorplan
from viewer.desktop import theme
from viewer.desktop.boxes import Box
from viewer.desktop.camera import Viewport
from viewer.desktop.labels import Labels
from viewer.desktop.lettering import width_of, wrap
from viewer.desktop.seen import has_seen_the_opening, note_the_opening_as_seen
from viewer.stage.frame import Bubble

SCREEN = Box(0, 0, 1280, 720)
INSPECTOR = Box(930, 60, 40, 540)
"""The start of each of its rows."""
# What a window manager sends for a click on the close button. Xvfb has no window manager.
CLOSE_BUTTON = """
import ctypes, sys
from pyglet.libs.x11 import xlib
display, event = xlib.XOpenDisplay(None), xlib.XEvent()
message = event.xclient
message.type, message.window, message.format = xlib.ClientMessage, int(sys.argv[1]), 32
message.message_type = xlib.XInternAtom(display, b"WM_PROTOCOLS", False)
message.data.l[0] = xlib.XInternAtom(display, b"WM_DELETE_WINDOW", False)
xlib.XSendEvent(display, message.window, False, 0, ctypes.byref(event))
xlib.XCloseDisplay(display)
"""


@pytest.fixture(scope="module")
def display():
    """Without -noreset, X restarts each time that xdotool, its only client so far, hangs up."""
    command = [need("Xvfb", "xvfb"), "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


class Watching(OnAir):
    def __init__(self, folder, display, *arguments, is_new=False):
        """The viewer has seen the town's opening, unless they are new."""
        if not is_new:
            live(folder)
            with reading_room(folder) as room:
                note_the_opening_as_seen(room)
        self.display, self._xdotool = display, need("xdotool", "xdotool")
        no_audio_device = {"PULSE_SERVER": f"unix:{folder / 'no-sound'}", "ALSOFT_DRIVERS": "none"}
        super().__init__(folder, *arguments, env={"DISPLAY": display, **no_audio_device})
        try:
            self.window = wait_until(self._find_window)
            self.do("windowmove", self.window, 0, 0, "windowfocus", self.window, "mousemove", 640, 360)
        except BaseException:
            self.__exit__()
            raise

    def _find_window(self):
        assert self.process.poll() is None, self.output
        assert "without a window" not in self.output, self.output
        return self.do("search", "--onlyvisible", "--name", "^Mohalla: ")

    def do(self, *words):
        command, env = [self._xdotool, *map(str, words)], os.environ | {"DISPLAY": self.display}
        return subprocess.run(command, env=env, capture_output=True, text=True, check=False).stdout.strip()

    def press(self, *keys):
        self.do("key", *keys)

    def click(self, x, y):
        self.do("mousemove", round(x), round(y), "click", 1)

    def title(self):
        return self.do("getwindowname", self.window)

    def size(self):
        """Going fullscreen makes a new window, and with no window manager nothing gives it the focus."""
        self.window = wait_until(self._find_window)
        found = re.search(r"(\d+)x(\d+)", self.do("windowfocus", self.window, "getwindowgeometry", self.window))
        return found and (int(found[1]), int(found[2]))

    def status(self):
        return self.state()["status"]

    def pause(self):
        self.press("space")
        wait_until(lambda: self.status()["paused"])

    def picture(self, box=SCREEN):
        return ImageGrab.grab((box.left, box.top, box.right, box.bottom), xdisplay=self.display)

    def shows(self, paint, box=SCREEN, slack=3):
        """How many pixels there are of one of the theme's colours."""
        wanted = [round(channel * 255) for channel in paint[:3]]
        return sum(count for count, colour in self.picture(box).getcolors(1 << 21) if dist(colour, wanted) < slack)

    def rows_of(self, paint, box):
        """The y of each run of rows that have some of a colour."""
        picture, wanted = self.picture(box), [round(channel * 255) for channel in paint[:3]]
        found = {
            y
            for y in range(picture.height)
            for x in range(picture.width)
            if dist(picture.getpixel((x, y)), wanted) < 30
        }
        return [box.top + y + 4 for y in sorted(found) if found.isdisjoint(range(y - 6, y))]

    def close(self):
        env = os.environ | {"DISPLAY": self.display}
        subprocess.run([sys.executable, "-c", CLOSE_BUTTON, self.window], env=env, check=True)
        assert self.process.wait(60) == 0, self.output
        assert "Traceback" not in self.output
        assert "The town is saved" in self.output


def test_keys_work_the_town_and_closing_the_window_stops_it_cleanly(town, display, model):
    edit(town / "world/town.toml", "seed = 1 ", "seed = 7171 ")
    with (
        Watching(town, display, "--llm", "offline", "--speed", 16, is_new=True) as watching,
        reading_room(town) as room,
    ):
        # A new town's first scene waits for the opening, and is computed meanwhile.
        wait_until(lambda: watching.shows(theme.MARIGOLD, Box(500, 280, 280, 120)) > 300)
        watching.press("space")
        wait_until(lambda: report(town)["tick"])
        assert (watching.state()["tick"], watching.status()["paused"], has_seen_the_opening(room)) == (0, False, False)
        watching.press("Escape")
        wait_until(lambda: has_seen_the_opening(room))
        # By then a cue has been sounded, with no device to sound it on.
        wait_until(
            lambda: any(watching.get(f"/api/frame/{t}").json()["notes"] for t in range(watching.state()["tick"]))
        )
        watching.pause()
        watching.press("0", "Right", "Right", "Up", "Left")
        wait_until(lambda: watching.status()["speed"] == 4)
        watching.press("question", "space", "Right", "Escape", "0", "p")
        wait_until(lambda: "Nothing is being paid for" in (watching.status()["message"] or ""))
        assert watching.status().items() >= {"paused": True, "speed": None, "spread": False}.items()

        def says_free_camera():
            return watching.shows(theme.MUTED, Box(165, 48, 40, 16), slack=30) > 20

        wait_until(lambda: not says_free_camera())
        watching.press("d")
        wait_until(says_free_camera)
        watching.press("d")
        wait_until(lambda: not says_free_camera())

        watching.press("Return", "Tab", "Tab")
        watching.do("type", "A parcel? Open itt")
        watching.press("BackSpace")
        watching.press("Return")
        wait_until(lambda: "Deepa alone: ‘A parcel? Open it’" in (watching.status()["message"] or ""))
        told = cli("happen", "The lift has fallen", "--town", town)
        assert "The lift has fallen." in told.out and "It shows when the town plays again" in told.out
        assert watching.status()["paused"], "the typed space was no command"

        watching.press("F11")
        wait_until(lambda: watching.size() == (1600, 1000))
        wait_until(lambda: watching.shows(theme.RED, Box(0, 970, 130, 30)) > 1000)
        watching.press("F11")
        wait_until(lambda: watching.size() == (1280, 720))

        watching.press("l")
        wait_until(lambda: watching.state()["backend"] != "offline")
        watching.post("/api/speed", json={"speed": 64})
        watching.press("space")
        wait_until(lambda: model.of_kind("act", "speak"))
        watching.close()
    assert cli("check", "--town", town).status == 0


def test_a_click_on_a_resident_opens_an_inspector_that_scrolls_and_links_lead_on_and_back(lived, display):
    blueprint = TownFolder(lived).blueprint()
    manifest = atlas_for(blueprint, lived).manifest
    with Watching(lived, display, "--llm", "offline", "--speed", 0.25) as watching:
        # The next tick opens an episode, whose title would cover the residents.
        watching.post("/api/pause")
        # A town with a past opens on its "previously on", whose title is the only marigold in this part.
        recap_title = Box(330, 20, 300, 220)
        wait_until(lambda: watching.shows(theme.MARIGOLD, recap_title) > 300)
        watching.press("Escape")
        figures = frames(lived, [watching.state()["tick"]])[0].figures

        # Zoomed right out and dragged to the top, the view is known.
        watching.do("click", "--repeat", 14, "--delay", 20, 5, "mousemove", 640, 150, "mousedown", 1)
        watching.do("mousemove", 640, 600, "mouseup", 1)
        lens = Viewport(manifest)
        lens.screen = SCREEN
        lens.settle()
        lens.drag(0, 450)
        still = [figure for figure in figures if len(figure.path) == 1 and figure.path[0][0] < 35]
        chosen = max(still, key=lambda one: min(dist(one.path[0], two.path[-1]) for two in figures if two is not one))
        x, y = (tiles * manifest.tile for tiles in chosen.path[0])
        wait_until(lambda: watching.picture(Box(300, 2, 1, 1)).getpixel((0, 0))[2] > 200)

        def has_come_to_rest():
            before = watching.picture(Box(300, 300, 600, 300))
            time.sleep(1)
            return before == watching.picture(Box(300, 300, 600, 300))

        wait_until(has_come_to_rest)
        watching.click(*lens.to_screen(x, y - manifest.figure_height * 0.7))
        wait_until(lambda: watching.title() == f"Mohalla: Gurgaon, {chosen.name}")

        def headings():
            return watching.rows_of(theme.MARIGOLD, INSPECTOR._replace(top=200, height=390))

        unscrolled = wait_until(headings)
        watching.do("mousemove", 1100, 400, "click", 5)
        wait_until(lambda: headings() != unscrolled)
        watching.click(1236, 645)
        wait_until(lambda: watching.title().endswith(figures[-1].name))
        watching.press("Down", "Up", "Escape")
        wait_until(lambda: watching.title() == "Mohalla: Gurgaon")

        # The ticker opens the paper, whose links are to the issue before, to a list of days, and "Watch".
        def click_link(number):
            rows = wait_until(lambda: len(rows := watching.rows_of(theme.AQUA, INSPECTOR)) > number and rows)
            watching.click(INSPECTOR.left + 10, rows[number])

        def is_replaying():
            return watching.shows(theme.VIOLET, Box(20, 20, 70, 26)) > 200

        watching.click(60, 706)
        wait_until(lambda: watching.title().endswith("Chronicle"))
        click_link(2)
        wait_until(is_replaying)
        watching.press("space", "Left", "Escape")
        wait_until(lambda: not is_replaying())
        assert watching.title().endswith("Chronicle")
        assert watching.status().items() >= {"paused": True, "speed": 0.25}.items()
        click_link(1)
        wait_until(lambda: watching.title().endswith("Back issues"))
        click_link(4)
        wait_until(lambda: watching.title().endswith("Chronicle"))
        watching.press("Escape")
        wait_until(lambda: watching.title() == "Mohalla: Gurgaon")
        watching.click(1100, 86)
        title = wait_until(lambda: (title := watching.title()) != "Mohalla: Gurgaon" and title)
        click_link(0)
        wait_until(lambda: watching.title() not in (title, "Mohalla: Gurgaon"))
        watching.press("BackSpace")
        wait_until(lambda: watching.title() == title)

        # With no backend to switch to, L leaves the offer of a download.
        notices = Box(400, 14, 480, 60)
        watching.press("Escape", "l")
        wait_until(lambda: watching.status()["offer"] and watching.shows(theme.MARIGOLD, notices) > 2000)
        watching.press("Escape")
        wait_until(lambda: watching.shows(theme.MARIGOLD, notices) < 2000)

        watching.press("h")
        wait_until(is_replaying)
        watching.close()


def test_the_midnight_reel_pauses_with_the_town(lived, display):
    leave_the_picture_at(lived, 2 * 96 + 64)
    with Watching(lived, display, "--llm", "offline") as watching:
        badge = Box(20, 20, 70, 26)
        wait_until(lambda: watching.shows(theme.VIOLET, badge) > 200)
        watching.pause()
        wait_until(lambda: watching.shows(theme.GREY, badge) > 200)
        watching.press("space")
        wait_until(lambda: watching.shows(theme.VIOLET, badge) > 200)


def test_hostile_text_and_odd_sizes_break_nothing(town, display, model):
    words = f"{HOSTILE} 🙏🏽 नमस्ते \u202e {'w' * 120}"
    model.answer = all_in(words)
    edit(town / "agents" / "arjun" / "soul.md", "routine:", 'name: "<b>{color (1,2)}&amp;"\nroutine:')
    live(town, ticks=1)
    assert any(line.featured and "<img" in line.text for line in frames(town, [1])[0].bubbles)
    leave_the_picture_at(town, 1, paused=True)
    with Watching(town, display, "--llm", "offline", "--speed", 1) as watching:
        watching.post("/api/pause", json={"on": False})
        wait_until(lambda: watching.shows(theme.PAPERS["thought"]) + watching.shows(theme.PAPERS["speech"]) > 12_000)
        watching.press("Tab")
        wait_until(lambda: watching.title() == "Mohalla: Gurgaon, <b>{color (1,2)}&amp;")
        watching.press("m", "m", "d", "t", "r", "h", "y", "q", "question", "plus", "minus")
        # The ticker's red label stays in the bottom corner, dimmed by the help sheet.
        for width, height in ((480, 320), (200, 900), (1600, 1000)):
            watching.do("windowsize", watching.window, width, height)
            wait_until(lambda foot=height: watching.shows(theme.RED, Box(0, foot - 4, 25, 3), slack=70) > 25)
        watching.close()


def test_a_display_that_is_not_there_leaves_the_page(town):
    with OnAir(town, env={"DISPLAY": "unix:none"}) as on_air:
        on_air.says("No window could be opened.*Serving the page")
        on_air.reaches(1)
        assert on_air.interrupt() == 0


@pytest.mark.parametrize("zoom", [0.52, 0.8, 1.4, 3])
@pytest.mark.parametrize("centre", [(640, 400), (200, 180), (1100, 560)])
def test_names_and_bubbles_never_cover_each_other_with_all_ten_at_the_dhaba(town, zoom, centre):
    blueprint = TownFolder(town).blueprint()
    stands = floorplan(blueprint.map.places["dhaba"]).stands
    bodies = {
        who: Box(
            centre[0] + ((x - 30) * 40 - 13) * zoom, centre[1] + ((y - 7.7) * 40 - 56) * zoom, 26 * zoom, 56 * zoom
        )
        for who, (x, y) in zip(blueprint.souls, stands, strict=False)
    }
    panels = [Box(14, 14, 200, 56), Box(1014, 14, 252, 200), Box(0, 616, 1280, 104)]
    bodies = {
        who: body for who, body in bodies.items() if SCREEN.holds(*body.centre) and body.top < panels[-1].top - 60
    }
    line = "Arre boss, kal pakka de dunga. Builder ka phone aane hi wala hai. " * 2
    bubbles = [
        Bubble(
            who=who,
            kind="speech",
            text=line,
            subtitle="I will pay tomorrow." * (event == 0),
            by="model",
            start=0,
            end=1,
            featured=event < 2,
            event=event,
        )
        for event, who in enumerate(bodies)
    ]
    labels = Labels()
    labels.arrange(bodies, {who: blueprint.souls[who].name for who in bodies}, bubbles, SCREEN, panels)
    assert {name.who for name in labels.names} == set(bodies)
    assert {0, 1} <= {balloon.bubble.event for balloon in labels.balloons}
    boxes = [label.box for label in (*labels.names, *labels.balloons)]
    assert not any(one.touches([other, *panels]) for one, other in combinations(boxes, 2))
    assert all(box == box.kept_inside(SCREEN) for box in boxes)
    assert [balloon.subtitle for balloon in labels.balloons if balloon.subtitle] == [("I will pay tomorrow.",)]


def test_the_camera_never_shows_beyond_the_painted_ground(town):
    manifest = atlas_for(TownFolder(town).blueprint(), town).manifest
    painted, lens = Box(**manifest.bounds.model_dump()).grown(0.01), Viewport(manifest)
    for screen in (SCREEN, Box(0, 0, 480, 1400), Box(0, 0, 9000, 320)):
        lens.screen = screen
        lens.ease_to(lens.town, screen, 0.1)
        for factor, pull in ((0.01, 0), (50, 99_999), (0.3, -99_999)):
            lens.magnify(factor, (10, 10))
            lens.drag(pull, pull)
            assert lens.view == lens.view.kept_inside(painted)
    assert not lens.directed


def test_markup_is_kept_as_typed_and_terminal_codes_are_not():
    shown = " ".join(wrap(HOSTILE, theme.BODY, 270))
    assert shown == "<img src=x onerror=alert(1)> red ## Day 9, 09:00 [link](x) {b} {color (1,2)}"


@given(st.text() | st.text("Wm i", max_size=400), st.integers(1, 5))
def test_any_text_fits_its_bubble(text, most_lines):
    lines = wrap(text, theme.BODY, 120, most_lines)
    assert 1 <= len(lines) <= most_lines
    assert all(width_of(line, theme.BODY) <= 126 for line in lines)
