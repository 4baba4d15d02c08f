"""Draws and animates the faces of desk_faces.txt."""

import time

from M5 import Lcd

CENTRE_X, CENTRE_Y = 160, 70


def read_parts():
    """Each part stays one string, which takes a fraction of the memory of its parsed shapes."""
    parts, name = {}, None
    with open("desk_faces.txt") as art:  # noqa: PTH123 (MicroPython has no pathlib)
        for line in art:
            if line[0] == "[":
                name = line.strip()[1:-1]
                parts[name] = ""
            elif name and line.strip():
                parts[name] += line.strip() + "\n"
    return parts


class Actor:
    def __init__(self):
        self.colours = {}
        self._parts = read_parts()
        self._script, self._at, self._due = "", 0, 0
        self._part("colours", 0, 0, 1)

    def enter(self, face):
        self._script, self._at = self._parts[face], 0
        self._beat()

    def glow_of(self, face):
        """The face's own colour, for its name plate and the LEDs."""
        script = self._parts[face]
        return int(step_at(script, script.index("let glow "))[0][-6:], 16)

    def animate(self):
        if time.ticks_diff(time.ticks_ms(), self._due) >= 0:
            self._beat()

    def _beat(self):
        while True:
            if self._at == len(self._script):
                self._at = self._script.index("loop\n")
            step, self._at = step_at(self._script, self._at)
            if step.startswith("wait "):
                self._due = time.ticks_add(time.ticks_ms(), int(step[5:]))
                return
            if step != "loop":
                self._draw(step, CENTRE_X, CENTRE_Y, 1)

    def _part(self, name, x, y, flip):
        script, at = self._parts[name], 0
        while at < len(script):
            step, at = step_at(script, at)
            self._draw(step, x, y, flip)

    def _draw(self, step, x, y, flip):
        shape, name, *rest = step.split()
        if shape == "let":
            self.colours[name] = int(rest[0], 16)
            return
        n = [int(number) for number in rest]
        if shape in ("use", "pair"):
            self._part(name, x + flip * n[0], y + n[1], flip)
            if shape == "pair":
                self._part(name, x - flip * n[0], y + n[1], -flip)
            return
        colour = self.colours[name]
        if shape == "box":
            left = x + n[0] if flip > 0 else x - n[0] - n[2] + 1
            if n[4]:
                Lcd.fillRoundRect(left, y + n[1], n[2], n[3], n[4], colour)
            else:
                Lcd.fillRect(left, y + n[1], n[2], n[3], colour)
        elif shape == "oval":
            Lcd.fillEllipse(x + flip * n[0], y + n[1], n[2], n[3], colour)
        elif shape == "tri":
            Lcd.fillTriangle(x + flip * n[0], y + n[1], x + flip * n[2], y + n[3], x + flip * n[4], y + n[5], colour)
        else:
            stroke([x + flip * v for v in n[1::2]], [y + v for v in n[2::2]], n[0], colour)


def step_at(script, at):
    """A line, and where the next begins. A list of all the lines would break the heap into crumbs."""
    end = script.index("\n", at)
    return script[at:end], end + 1


def stroke(xs, ys, radius, colour):
    """The display has no thick lines, so a round pen is stamped along the way."""
    if not radius:
        Lcd.drawLine(xs[0], ys[0], xs[1], ys[1], colour)
        return
    length = sum(max(abs(xs[i + 1] - xs[i]), abs(ys[i + 1] - ys[i])) for i in range(len(xs) - 1))
    stamps = length // (1 + radius // 4)
    for stamp in range(stamps + 1):
        Lcd.fillCircle(along(xs, stamp, stamps), along(ys, stamp, stamps), radius, colour)


def along(points, done, whole):
    """A point on a line or a Bezier curve. Whole numbers only, since every float would take a piece of the heap."""
    left = whole - done
    if len(points) == 2:
        return (points[0] * left + points[1] * done + whole // 2) // whole
    weighted = points[0] * left * left + 2 * points[1] * left * done + points[2] * done * done
    return (weighted + whole * whole // 2) // (whole * whole)
