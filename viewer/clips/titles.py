"""The words over a clip: the time, the caption, and the slates at either end."""

from viewer.desktop import footer, theme
from viewer.desktop.boxes import Box, around
from viewer.desktop.canvas import Canvas
from viewer.desktop.lettering import fit, wrap
from viewer.desktop.pictures import Pictures
from viewer.desktop.theme import MARGIN, STRONG, Style
from viewer.stage.film import Cut, Slate

TITLE, ROW, PORTRAIT = Style(36, "Bold"), Style(20), 84


def captions(canvas: Canvas, pictures: Pictures, cut: Cut) -> list[Box]:
    frame, screen = cut.frame, canvas.screen
    dateline = fit(f"{frame.town} · {frame.time}", STRONG, screen.width / 3)
    boxes = [canvas.tag(dateline, MARGIN, MARGIN + 11, STRONG, theme.PANEL, theme.WHITE)]
    if cut.caption:
        credit = "narrated by the model" if frame.narration and frame.narration.by == "model" else ""
        credit = credit if frame.narration and frame.narration.text == cut.caption else ""
        portrait = pictures.portrait(frame.shot.protagonist)
        boxes.append(footer.lower_third(canvas, cut.heading, credit, cut.caption, portrait, screen.grown(-MARGIN)))
    return boxes


def slate(canvas: Canvas, pictures: Pictures, words: Slate) -> None:
    screen, portrait = canvas.screen, pictures.portrait(words.resident)
    with canvas.fading(0.85):
        canvas.fill(screen, theme.PANEL)
    room, middle = screen.width - 140, screen.centre[0]
    title, rows = wrap(words.title, TITLE, room, 2), [wrap(row, ROW, room, 2) for row in words.rows]
    height = 26 + len(title) * TITLE.leading + sum(len(row) * ROW.leading + 8 for row in rows)
    top = (screen.height - height + (PORTRAIT + 8) * bool(portrait)) / 2
    canvas.picture(portrait, around(middle, top - 8 - PORTRAIT / 2, PORTRAIT, PORTRAIT), 12)
    canvas.text(fit(words.kicker.upper(), STRONG, room), middle, top + 12, STRONG, theme.MUTED, 0.5)
    top = canvas.rows(title, middle, top + 26, TITLE, theme.MARIGOLD, 0.5)
    for row in rows:
        top = canvas.rows(row, middle, top + 8, ROW, theme.WHITE, 0.5)
