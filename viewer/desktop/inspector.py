"""One resident at length: needs, goals, memory, diary and ties, in a panel that scrolls."""

from collections.abc import Iterator
from concurrent.futures import Executor, Future
from typing import NamedTuple

from engine.errors import TownError
from engine.text import as_sentence
from viewer.desktop import theme
from viewer.desktop.boxes import Box, around
from viewer.desktop.canvas import Canvas
from viewer.desktop.lettering import fit, wrap
from viewer.desktop.pictures import Pictures
from viewer.desktop.theme import MARGIN, SMALL, STRONG, TINY, Colour, Style
from viewer.stage.dossier import Dossier
from viewer.stage.life import Life
from viewer.stage.room import ReadingRoom

WIDTH, HEAD_HEIGHT, PADDING = 350, 142, 16
MOST_NOTES, MOST_TIES, MOST_ROWS = 40, 6, 60
TEXT = Style(14, "Regular")
NOWHERE = Box(-1, -1, 0, 0)


class Row(NamedTuple):
    text: str
    style: Style
    paint: Colour
    gap: float = 0
    """Above it."""


class Inspector:
    def __init__(self, room: ReadingRoom, reader: Executor) -> None:
        self.resident: str | None = None
        self.dossier: Dossier | None = None
        self.scrolled = 0.0
        self.box = self.close_button = NOWHERE
        self._room, self._reader = room, reader
        self._rows: list[Row] = []
        self._asked: tuple[str, int] | None = None
        self._reading: Future[Dossier] | None = None

    def choose(self, resident: str | None) -> None:
        self.resident, self.dossier, self.scrolled, self._rows, self._asked = resident, None, 0, [], None
        self.box = self.close_button = NOWHERE

    def keep_up(self, tick: int) -> None:
        """Files are read on another thread, one request at a time."""
        if self._reading and self._reading.done():
            reading, self._reading = self._reading, None
            if self._asked:
                try:
                    self.dossier = reading.result()
                    self._rows = list(_rows(self.dossier))
                except (TownError, OSError) as error:
                    self.dossier, self._rows = None, list(_paragraph(str(error), theme.MUTED))
        if self.resident and not self._reading and self._asked != (self.resident, tick):
            self._asked = (self.resident, tick)
            self._reading = self._reader.submit(self._room.dossier, self.resident, tick)

    def draw(self, canvas: Canvas, pictures: Pictures, top: float, bottom: float) -> Box:
        box = self.box = Box(canvas.screen.right - MARGIN - WIDTH, top, WIDTH, bottom - top)
        canvas.panel(box, theme.SOLID)
        self.close_button = around(box.right - 22, top + 22, 24, 24)
        canvas.fill(self.close_button, theme.FAINT, 12)
        canvas.text("×", *self.close_button.centre, theme.CAPTION, theme.WHITE, 0.5)
        if self.dossier:
            _head(canvas, self.dossier, box)
        canvas.picture(pictures.portrait(self.resident), Box(box.left + PADDING, top + PADDING, 68, 68), 10)
        page = Box(box.left, top + HEAD_HEIGHT, WIDTH, max(1, box.height - HEAD_HEIGHT - 8))
        length = sum(row.gap + row.style.leading for row in self._rows) + 8
        self.scrolled = max(0, min(self.scrolled, length - page.height))
        canvas.fill(Box(page.left, page.top - 1, WIDTH, 1), theme.FAINT)
        with canvas.clipped_to(page):
            y = page.top - self.scrolled
            for row in self._rows:
                y += row.gap + row.style.leading
                if page.top < y < page.bottom + row.style.leading:
                    canvas.text(row.text, page.left + PADDING, y - row.style.leading / 2, row.style, row.paint)
        if length > page.height:
            shrink = (page.height - 8) / length
            canvas.fill(
                Box(box.right - 7, page.top + 4 + self.scrolled * shrink, 3, page.height * shrink), theme.GREY, 2
            )
        return box


def _head(canvas: Canvas, dossier: Dossier, box: Box) -> None:
    left, room = box.left + PADDING + 80, WIDTH - 2 * PADDING - 80
    canvas.text(fit(dossier.name, theme.TITLE, room - 26), left, box.top + 28, theme.TITLE, theme.WHITE)
    canvas.text(fit(dossier.doing, SMALL, room), left, box.top + 54, SMALL, theme.MUTED)
    canvas.text(fit(dossier.money, theme.BODY, room), left, box.top + 75, theme.BODY, theme.MARIGOLD)
    width = (WIDTH - 2 * PADDING - 24) / 3
    gauges: list[tuple[str, float, int, float]] = [
        (gauge.label.upper(), gauge.value, gauge.most, 0 if gauge.alarming else 100) for gauge in dossier.gauges[:3]
    ]
    needs = (
        ("HUNGER", dossier.hunger, 100, 100 - dossier.hunger),
        ("ENERGY", dossier.energy, 100, dossier.energy),
        ("MOOD", dossier.mood, 100, dossier.mood),
    )
    for index, (name, level, most, comfort) in enumerate(gauges or needs):
        bar = Box(box.left + PADDING + index * (width + 12), box.top + 117, width, 7)
        canvas.text(name, bar.left, bar.top - 11, TINY, theme.MUTED)
        canvas.text(f"{level:.0f}", bar.right, bar.top - 11, TINY, theme.WHITE, 1)
        canvas.fill(bar, theme.FAINT, 4)
        paint = theme.RED if comfort < 25 else theme.MARIGOLD if comfort < 50 else theme.GREEN
        canvas.fill(bar._replace(width=max(7, width * min(1, level / most))), paint, 4)


def _rows(dossier: Dossier) -> Iterator[Row]:
    yield from _life(dossier.life)
    yield from _list("GOALS", dossier.goals)
    yield from _list("PROMISES", dossier.owes)
    yield from _list("MEMORY", dossier.memory)
    ties = [
        f"{tie.name}: warmth {tie.warmth:+.1f}, trust {tie.trust:+.1f}. {' '.join(tie.observed)}"
        for tie in dossier.ties[:MOST_TIES]
    ]
    yield from _list("TIES", ties)
    yield Row("DIARY", TINY, theme.MARIGOLD, 14)
    for entry in dossier.diary:
        yield Row(fit(entry.heading, STRONG, WIDTH - 2 * PADDING), STRONG, theme.MUTED, 8)
        yield from _paragraph(entry.text, theme.WHITE)
    if not dossier.diary:
        yield from _paragraph("Nothing written yet.", theme.MUTED)


def _life(life: Life) -> Iterator[Row]:
    yield from _paragraph(" · ".join(life.circumstances), theme.MUTED) if life.circumstances else ()
    yield Row("Press E to read their story", SMALL, theme.AQUA, 6)
    for number, want in enumerate(life.wants):
        yield from () if number else [Row("WANTS", TINY, theme.MARIGOLD, 14)]
        yield from _paragraph(f"• {want.want}", theme.WHITE)
        yield from _paragraph(f"At stake: {want.stake} {as_sentence(want.left)}", theme.MUTED)
        for step in want.steps:
            text = fit(f"{'Done' if step.done else 'To do'}: {step.text}", SMALL, WIDTH - 2 * PADDING)
            yield Row(text, SMALL, theme.GREEN if step.done else theme.MUTED)
    for number, intended in enumerate(life.plan):
        yield from () if number else [Row("TODAY'S PLAN", TINY, theme.MARIGOLD, 14)]
        yield from _paragraph(f"• {intended.text}" + f" “{intended.reason}”" * bool(intended.reason), theme.WHITE)
        yield from _paragraph(intended.result or "Still to do.", theme.MUTED)


def _list(heading: str, notes: list[str]) -> Iterator[Row]:
    if notes:
        yield Row(heading, TINY, theme.MARIGOLD, 14)
    for note in notes[:MOST_NOTES]:
        yield from _paragraph(f"• {note}", theme.WHITE)


def _paragraph(text: str, paint: Colour) -> Iterator[Row]:
    for number, words in enumerate(wrap(text, TEXT, WIDTH - 2 * PADDING, MOST_ROWS)):
        yield Row(words, TEXT, paint, 0 if number else 5)
