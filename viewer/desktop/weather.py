"""Rain and snow. Each drop falls to a point on the screen and splashes there, unless that point is under a roof."""

from math import sin
from random import Random

from viewer.desktop.boxes import around
from viewer.desktop.camera import Viewport
from viewer.desktop.canvas import Canvas
from viewer.desktop.theme import colour, faded
from viewer.stage.frame import Sky
from viewer.stage.house_style import STYLE

DROPS, LANDS_AT, FALL, SLANT = 230, STYLE.rain_lands_at, STYLE.rain_fall_pixels, STYLE.rain_slant
STREAK, SPLASH = colour(STYLE.colours.rain, 0.7), colour(STYLE.colours.rain, 0.55)
_LOT = Random("rain")
_DROPS = [(_LOT.random(), _LOT.random(), _LOT.random(), _LOT.uniform(0.7, 1.3)) for _ in range(DROPS)]


def draw_weather(canvas: Canvas, lens: Viewport, sky: Sky, strength: float, seconds: float) -> None:
    (_snow if sky.snow else _rain)(canvas, lens, strength, seconds)


def _rain(canvas: Canvas, lens: Viewport, strength: float, seconds: float) -> None:
    if not (drops := _DROPS[: round(strength * DROPS)]):
        return
    screen, shelters = canvas.screen, []
    for room in lens.manifest.shelters:
        left, top = lens.to_screen(room.left, room.top)
        if left < screen.width and top < screen.height:
            shelters.append((left, top, left + room.width * lens.zoom, top + room.height * lens.zoom))
    for across, down, phase, near in drops:
        falls, age = divmod(phase + seconds * near * 1.9, 1)
        x, y = (across + falls * 0.618) % 1 * screen.width, (down + falls * 0.414) % 1 * screen.height
        if any(left < x < right and top < y < bottom for left, top, right, bottom in shelters):
            continue
        if age < LANDS_AT:
            above, length = (LANDS_AT - age) * FALL, 26 * near
            start = (x + (above + length) * SLANT, y - above - length)
            canvas.streak(start, (x + above * SLANT, y - above), (0.4, 1.7 * near), STREAK)
        else:
            spread = (age - LANDS_AT) / (1 - LANDS_AT)
            canvas.fill(around(x, y, 5 + 13 * spread, 2 + 3 * spread), faded(SPLASH, 1 - spread), 3)


def _snow(canvas: Canvas, lens: Viewport, strength: float, seconds: float) -> None:
    screen, flake = canvas.screen, colour(STYLE.colours.snow)
    for across, down, phase, near in _DROPS[: round(strength * DROPS)]:
        fallen = seconds * near * STYLE.snow_pixels_a_second
        x = (across * screen.width - fallen * SLANT + 12 * sin(seconds + phase * 9)) % screen.width
        canvas.fill(around(x, (down * screen.height + fallen) % screen.height, 5 * near**2, 5 * near**2), flake, 5)
