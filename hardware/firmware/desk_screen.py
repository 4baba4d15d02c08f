"""What is on the screen: a face with its caption, or a page of the newspaper."""

import time

from desk_actor import Actor
from M5 import Lcd

INK, CREAM, RED, GREY = 0x261C2C, 0xFBF1DC, 0xB83228, 0xA89CB4
FONTS = {9: Lcd.FONTS.DejaVu9, 12: Lcd.FONTS.DejaVu12, 18: Lcd.FONTS.DejaVu18, 24: Lcd.FONTS.DejaVu24}
ROW_PITCH = {12: 15, 18: 20, 24: 26}
MARGIN, WIDEST = 12, 306
BREAKING_DRAMA = 7
UNATTENDED_PAGES, PAGE_MS, READER_MS = 3, 7000, 30000


class Screen:
    def __init__(self):
        self.glow = 0
        self._actor = Actor()
        self._cue = self._paper = None
        self._muted = False
        self._page = 0
        """0 while the face shows."""
        self._turn_at, self._has_reader = 0, False

    def show_cue(self, face, drama, name, size, rows):
        same_face = self._cue and self._cue[0] == face
        self._cue, self.glow = (face, name, size, rows), self._actor.glow_of(face)
        if self._page:
            if drama >= BREAKING_DRAMA:
                self.turn_to(0)
        elif same_face:
            self._draw_caption()
        else:
            self.turn_to(0)

    def take_paper(self, paper):
        self._paper = paper
        if self._page:
            self.turn_to(min(self._page, paper.pages), self._has_reader)
        else:
            self._draw_labels()

    def turn(self, step):
        """The face comes between the last page and the first."""
        if self._paper:
            self.turn_to((self._page + step) % (self._paper.pages + 1))

    def turn_to(self, page, by_reader=True):
        if not 0 <= page <= (self._paper.pages if self._paper else 0):
            raise ValueError("no such page")
        self._page, self._has_reader = page, by_reader
        self._turn_at = time.ticks_add(time.ticks_ms(), READER_MS if by_reader else PAGE_MS)
        if page:
            self._draw_page()
        else:
            self._actor.enter(self._cue[0])
            self._draw_caption()
        self._draw_labels()

    def show_muted(self, muted):
        self._muted = muted
        self._draw_labels()

    def animate(self):
        if not self._page:
            self._actor.animate()
        elif time.ticks_diff(time.ticks_ms(), self._turn_at) >= 0:
            goes_on = not self._has_reader and self._page < min(UNATTENDED_PAGES, self._paper.pages)
            self.turn_to(self._page + 1 if goes_on else 0, by_reader=False)

    def _draw_caption(self):
        _, name, size, rows = self._cue
        Lcd.fillRect(0, 140, 320, 23, self.glow)
        write(name, 160, 143, 18, INK, self.glow, centred=True)
        Lcd.fillRect(0, 163, 320, 63, INK)
        top = 165 + (60 - len(rows) * ROW_PITCH[size]) // 2
        for at, row in enumerate(rows):
            write(row, 160, top + at * ROW_PITCH[size], size, CREAM, INK, centred=True)

    def _draw_page(self):
        paper = self._paper
        Lcd.fillRect(0, 0, 320, 226, CREAM)
        Lcd.fillRect(0, 0, 320, 30, INK)
        write(paper.title, 160, 7, 18, CREAM, INK, centred=True)
        write(paper.dateline, MARGIN, 34, 12, INK, CREAM)
        write(str(self._page) + " of " + str(paper.pages), 284, 34, 12, INK, CREAM, centred=True)
        Lcd.fillRect(MARGIN, 50, 320 - 2 * MARGIN, 2, INK)
        bottom = 0
        for top, size, is_headline, rows in paper.blocks_on(self._page):
            for at, row in enumerate(rows):
                write(row, MARGIN, top + at * ROW_PITCH[size], size, RED if is_headline else INK, CREAM)
            bottom = max(bottom, top + len(rows) * ROW_PITCH[size])
        if bottom < 200:
            draw_tailpiece((bottom + 226) // 2)

    def _draw_labels(self):
        """Each sits above its button."""
        Lcd.fillRect(0, 226, 320, 14, INK)
        left, right = ("< back", "next >") if self._page else ("", "news >" if self._paper else "")
        for label, x in ((left, 66), ("unmute" if self._muted else "mute", 160), (right, 254)):
            write(label, x, 227, 12, GREY, INK, centred=True)


def draw_tailpiece(y):
    """A printer's ornament, for the space under a short story."""
    Lcd.fillRect(90, y, 141, 1, GREY)
    for x, radius in ((142, 3), (160, 6), (178, 3)):
        Lcd.fillCircle(x, y, radius + 4, CREAM)
        Lcd.fillCircle(x, y, radius, RED)


def write(text, x, y, size, colour, background, centred=False):
    """The host wraps by DejaVu's widths. Where this board's font is wider, a smaller one keeps the row whole."""
    for smaller in (24, 18, 12, 9):
        if smaller <= size:
            Lcd.setFont(FONTS[smaller])
            if Lcd.textWidth(text) <= WIDEST:
                break
    Lcd.setTextColor(colour, background)
    Lcd.drawString(text, x - Lcd.textWidth(text) // 2 if centred else x, y)
