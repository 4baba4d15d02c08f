"""The window itself: it opens, takes keys and the mouse, and shows the television."""

import math
from collections.abc import Callable

import arcade
from arcade import key

from viewer.desktop.boxes import Box
from viewer.desktop.display import NoWindow
from viewer.desktop.pixels import Decoding
from viewer.desktop.television import Television
from viewer.stage.house_style import STYLE
from viewer.stage.studio import Command, Studio

USUAL_SIZE, SMALLEST_SIZE, ROOM_NEEDED = (1280, 720), (480, 320), (720, 460)
FRAME_SECONDS, FRAME_SECONDS_IN_SOFTWARE, LONGEST_STEP = 1 / 60, 1 / 30, 0.5
SCROLL_STEP = 54
COMMANDS = {
    key.SPACE: Command("pause"),
    key.RIGHT: Command("faster"),
    key.UP: Command("faster"),
    key.LEFT: Command("slower"),
    key.DOWN: Command("slower"),
    key.KEY_0: Command("speed"),
    key.NUM_0: Command("speed"),
    key.L: Command("next_backend"),
    key.P: Command("spread"),
}


def show(studio: Studio, decoding: Decoding, *, fullscreen: bool, after_first_frame: Callable[[], None]) -> None:
    """On the main thread, until the window is closed or the town stops."""
    window = TownWindow(studio, decoding, fullscreen=fullscreen)
    try:
        window.on_draw()
        window.flip()
        after_first_frame()
        arcade.run()
    finally:
        window.television.close()
        window.close()


class TownWindow(arcade.Window):
    def __init__(self, studio: Studio, decoding: Decoding | None = None, *, fullscreen: bool = False) -> None:
        try:
            super().__init__(*USUAL_SIZE, "Mohalla", fullscreen, resizable=True, antialiasing=False)
        except Exception as error:  # pyglet has another kind of error for each platform and driver.
            raise NoWindow(f"No window could be opened: {str(error).rstrip('.') or type(error).__name__}.") from error
        self.set_minimum_size(*SMALLEST_SIZE)
        # Without a graphics card, every frame takes a core away from the language model.
        rate = FRAME_SECONDS_IN_SOFTWARE if "llvmpipe" in self.ctx.info.RENDERER else FRAME_SECONDS
        self.set_update_rate(rate)
        self.set_draw_rate(rate)
        self.studio, self.television = studio, Television(self.ctx, studio, decoding)
        self._dragged = 0.0
        self._fullscreen_wanted = fullscreen
        self._hidden_at: int | None = None
        self.on_update(0)

    @property
    def unit(self) -> float:
        """Window points to a unit. Panels grow with a large window, and shrink only as far as a small one needs."""
        roomy = min(self.width / USUAL_SIZE[0], self.height / USUAL_SIZE[1])
        tight = min(1, self.width / ROOM_NEEDED[0], self.height / ROOM_NEEDED[1])
        return max(0.25, math.floor(max(roomy, tight) * 8) / 8)

    def on_update(self, delta_time: float) -> None:
        if self.studio.stopped:
            arcade.exit()
        television = self.television
        screen = Box(0, 0, max(1, self.width) / self.unit, max(1, self.height) / self.unit)
        television.advance(screen, min(delta_time, LONGEST_STEP))
        dossier = television.inspector.dossier
        title = f"Mohalla: {television.instant.frame.town}" + (f", {dossier.name}" if dossier else "")
        if title != self.caption:
            self.set_caption(title)

    def on_draw(self) -> None:
        self.television.draw(self.unit * self.get_pixel_ratio())

    def on_close(self) -> None:
        arcade.exit()

    def on_hide(self) -> None:
        self._hidden_at = self.studio.playhead.frame.tick

    def on_show(self) -> None:
        hidden_at, self._hidden_at = self._hidden_at, None
        tick, away = self.studio.playhead.frame.tick, self.studio.room.clock.ticks(STYLE.minutes_away_for_a_recap)
        if hidden_at is not None and tick - hidden_at >= away:
            self.television.reel.show_recap(hidden_at, tick, asked=False)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        television, tick = self.television, self.studio.playhead.frame.tick
        if modifiers & (key.MOD_CTRL | key.MOD_COMMAND):
            if symbol in (key.Q, key.W):
                self.on_close()
        elif symbol in COMMANDS:
            self.studio.send(COMMANDS[symbol])
        elif symbol == key.Y and self.studio.status.offer:
            self.studio.send(Command("download"))
        elif symbol == key.D:
            television.lens.directed = not television.lens.directed
        elif symbol == key.T:
            television.shows_threads = not television.shows_threads
        elif symbol == key.B:
            television.shows_score = not television.shows_score
        elif symbol == key.Q:
            television.sheet = None if television.sheet == "phone" else "phone"
        elif symbol == key.S:
            television.lives.open_season(tick)
        elif symbol == key.E and (who := television.inspector.resident or television.instant.frame.shot.protagonist):
            television.lives.open_story(who, tick)
        elif symbol == key.H:
            television.reel.play_highlights(tick, asked=True)
        elif symbol == key.R:
            television.reel.show_recap(0, tick, asked=True)
        elif symbol == key.M:
            television.speaker.muted = not television.speaker.muted
            television.speaker.hush()
            television.say("Sound off." if television.speaker.muted else "Sound on.")
        elif symbol == key.TAB:
            self._choose_next(-1 if modifiers & key.MOD_SHIFT else 1)
        elif symbol in (key.PAGEUP, key.PAGEDOWN):
            television.inspector.scrolled += SCROLL_STEP * (5 if symbol == key.PAGEDOWN else -5)
        elif symbol == key.F11:
            self._fullscreen_wanted = not self.fullscreen
        elif symbol == key.ESCAPE:
            self._back_out()

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        """On X, a change of screen makes a new window. Made with the key still down, it would miss the release."""
        if symbol in (key.F11, key.ESCAPE) and self._fullscreen_wanted != self.fullscreen:
            self.set_fullscreen(self._fullscreen_wanted)

    def on_text(self, text: str) -> None:
        """These are read as typed, since each keyboard layout has them on other keys."""
        television = self.television
        if text == "?":
            television.sheet = None if television.sheet == "help" else "help"
        elif text in ("+", "=", "-"):
            television.lens.magnify(
                1 / STYLE.zoom_step if text == "-" else STYLE.zoom_step, television.lens.screen.centre
            )

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._dragged = 0

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self._dragged += math.hypot(dx, dy)
        if self._is_over_inspector(x, y):
            self.television.inspector.scrolled += dy / self.unit
        elif self._dragged > STYLE.drag_pixels:
            self.television.lens.drag(dx / self.unit, -dy / self.unit)

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        television, point = self.television, self._in_units(x, y)
        if self._dragged > STYLE.drag_pixels or button != arcade.MOUSE_BUTTON_LEFT:
            return
        if television.lives.shown:
            television.lives.click(*point)
        elif television.sheet or television.reel.recap or television.inspector.close_button.holds(*point):
            self._back_out()
        elif seated := next((who for who, seat in television.seats.items() if seat.holds(*point)), None):
            self._choose(seated)
        elif not any(panel.holds(*point) for panel in television.panels):
            self._choose(television.overheads.resident_at(*point))

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        if self.television.lives.shown:
            self.television.lives.scrolled -= scroll_y * SCROLL_STEP
        elif self._is_over_inspector(x, y):
            self.television.inspector.scrolled -= scroll_y * SCROLL_STEP
        else:
            self.television.lens.magnify(STYLE.zoom_step**scroll_y, self._in_units(x, y))

    def _in_units(self, x: float, y: float) -> tuple[float, float]:
        return x / self.unit, (self.height - y) / self.unit

    def _is_over_inspector(self, x: float, y: float) -> bool:
        return self.television.inspector.box.holds(*self._in_units(x, y))

    def _choose(self, resident: str | None) -> None:
        self.television.inspector.choose(resident)
        if resident:
            self.television.reel.stop()
            self.television.lens.directed = True

    def _choose_next(self, step: int) -> None:
        cast, chosen = list(self.television.instant.actors), self.television.inspector.resident
        if cast:
            self._choose(cast[(cast.index(chosen) + step) % len(cast) if chosen in cast else 0])

    def _back_out(self) -> None:
        television = self.television
        if television.lives.shown:
            television.lives.back_out()
        elif television.sheet:
            television.sheet = None
        elif television.reel.clips or television.reel.recap:
            television.reel.stop()
        elif television.inspector.resident:
            self._choose(None)
        elif self.fullscreen:
            self._fullscreen_wanted = False
