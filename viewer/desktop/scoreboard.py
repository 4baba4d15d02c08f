"""A game's panels: the leaderboard, the charts, a haggle and the closing screen. Each returns its box."""

from itertools import pairwise
from math import dist

from engine.state.board import Standing
from viewer.desktop import theme
from viewer.desktop.boxes import Box, around
from viewer.desktop.canvas import Canvas
from viewer.desktop.lettering import fit, width_of, wrap
from viewer.desktop.pictures import Pictures
from viewer.desktop.theme import BODY, SMALL, STRONG, TINY, TextStyle
from viewer.stage.frame import Closing, Haggle, Plot, Score

WIDTH, ROW, HEADING, PLOT_HEIGHT, STROKE = 232, 42, 28, 104, 1.8
BID_WIDTH, FINALE = 104, TextStyle(34, "Bold")
NOTE = TextStyle(11)


def leaderboard(canvas: Canvas, pictures: Pictures, score: Score, progress: float, room: Box) -> Box:
    """Draws the leaderboard in the top left corner of `room`, with as many rows as fit."""
    notice = wrap(score.notice, NOTE, WIDTH - 24, 2) if score.notice else ()
    rest = HEADING + 4 + len(notice) * NOTE.leading + 6 * bool(notice)
    rows = score.standings(progress)[: max(1, int((room.height - rest) / ROW))]
    box = Box(room.left, room.top, WIDTH, rest + len(rows) * ROW)
    canvas.panel(box, theme.PANEL)
    canvas.text(fit(score.heading.upper(), TINY, 146), box.left + 12, box.top + 16, TINY, theme.MARIGOLD)
    canvas.text(f"GOAL {score.goal}", box.right - 12, box.top + 16, TINY, theme.MUTED, 1)
    for index, row in enumerate(rows):
        _row(canvas, pictures, score, row, Box(box.left + 10, box.top + HEADING + index * ROW, WIDTH - 22, ROW))
    canvas.rows(notice, box.left + 12, box.top + HEADING + len(rows) * ROW + 2, NOTE, theme.MARIGOLD)
    return box


def _row(canvas: Canvas, pictures: Pictures, score: Score, row: Standing, box: Box) -> None:
    ink, left, is_dead = theme.colour(score.inks.get(row.id, "#ffffff")), box.left + 42, row.status == "dead"
    face = Box(box.left + 2, box.top + 4, 31, 31)
    canvas.fill(face.grown(2), theme.GREY if is_dead else ink, 20)
    canvas.picture(pictures.portrait(row.id), face, 16, theme.GREY if is_dead else theme.WHITE)
    name = fit(row.name, STRONG, box.width / 2 - 20)
    end = canvas.text(name, left, box.top + 10, STRONG, theme.MUTED if is_dead else theme.WHITE)
    canvas.text(fit(row.role, NOTE, max(20, box.right - end - 36)), end + 5, box.top + 11, NOTE, theme.MUTED)
    if is_dead:
        canvas.text(fit(f"died of {row.note}", NOTE, box.right - left), left, box.top + 26, NOTE, theme.MUTED)
        return
    canvas.text(str(row.score), box.right, box.top + 10, TextStyle(15, "Bold"), ink, 1)
    _bar(canvas, Box(left, box.top + 19, box.right - left, 3), row.score / score.goal, ink)
    for index, gauge in enumerate(row.gauges[:2]):
        paint = theme.RED if gauge.alarming else theme.MARIGOLD if index else theme.GREEN
        _bar(canvas, Box(left + index * 32, box.top + 28, 28, 5), gauge.value / gauge.most, paint)
    troubles = ", ".join(filter(None, (*row.conditions, row.note)))
    words = troubles or ", ".join(f"{count} {item}" for item, count in sorted(row.goods.items()))
    if words:
        paint = theme.CORAL if troubles else theme.MUTED
        canvas.text(fit(words, NOTE, box.right - left - 66), left + 66, box.top + 31, NOTE, paint)


def _bar(canvas: Canvas, box: Box, share: float, paint: theme.Colour) -> None:
    canvas.fill(box, theme.FAINT, 3)
    if share > 0:
        canvas.fill(box._replace(width=max(box.height, box.width * min(1, share))), paint, 3)


def charts(canvas: Canvas, score: Score, left: float, top: float, width: float) -> Box:
    box = Box(left, top, width, len(score.plots) * PLOT_HEIGHT + 14)
    canvas.panel(box, theme.PANEL)
    for index, plot in enumerate(score.plots):
        _plot(canvas, plot, Box(left + 12, top + 4 + index * PLOT_HEIGHT, width - 24, PLOT_HEIGHT))
    return box


def _plot(canvas: Canvas, plot: Plot, box: Box) -> None:
    canvas.text(plot.title.upper(), box.left, box.top + 12, TINY, theme.MARIGOLD)
    canvas.text(f"turns {plot.first} to {plot.last}", box.right, box.top + 12, NOTE, theme.MUTED, 1)
    area = Box(box.left + 22, box.top + 26, box.width - 24, box.height - (52 if plot.legend else 34))
    for y, value in ((area.top, plot.top), (area.bottom, 0)):
        canvas.fill(Box(area.left, y, area.width, 1), theme.FAINT)
        canvas.text(f"{value:.0f}", area.left - 4, y, NOTE, theme.MUTED, 1)
    for index, series in enumerate(plot.lines):
        ink, across = theme.colour(series.ink), area.width / (plot.last - plot.first)
        points = [
            (area.left + (x - plot.first) * across, area.bottom - y / plot.top * area.height) for x, y in series.points
        ]
        for start, end in pairwise(points):
            if (rise := abs(end[1] - start[1])) < STROKE:
                canvas.fill(Box(start[0], (start[1] + end[1] - STROKE) / 2, end[0] - start[0], STROKE), ink)
            else:
                canvas.streak(start, end, (STROKE * dist(start, end) / rise,) * 2, ink)
        canvas.fill(around(*points[-1], 5, 5), ink, 3)
        if plot.legend and index < 4:
            key = fit(f"{series.label} {series.points[-1][1]:.3g}", NOTE, box.width / 2 - 4)
            canvas.text(key, box.left + index % 2 * box.width / 2, area.bottom + 12 + index // 2 * 13, NOTE, ink)


def haggle(canvas: Canvas, deal: Haggle, progress: float, bottom: float) -> Box:
    """Draws a card for each round of a haggle, turned over as its price is named."""
    width = (deal.rounds + 1) * (BID_WIDTH + 6) + 14
    box = Box(canvas.screen.centre[0] - width / 2, bottom - 82, width, 82)
    canvas.panel(box, theme.PANEL)
    canvas.text(fit(deal.title, STRONG, width - 20), box.centre[0], box.top + 15, STRONG, theme.MARIGOLD, 0.5)
    cards = [(f"Round {number + 1}", "", theme.FAINT) for number in range(deal.rounds)] + [("", "?", theme.FAINT)]
    for index, bid in enumerate(deal.bids):
        if progress >= bid.at:
            verb, paint = ("asks", theme.VIOLET) if bid.selling else ("offers", theme.BLUE)
            cards[index] = (f"{bid.name} {verb}", bid.price, paint)
    if progress >= deal.at:
        cards[-1] = ("Deal", deal.bids[-1].price, theme.TEAL) if deal.agreed else ("", "No deal", theme.RED)
    for index, (above, price, paint) in enumerate(cards):
        card = Box(box.left + 10 + index * (BID_WIDTH + 6), box.top + 29, BID_WIDTH, 45)
        canvas.fill(card, paint, 7)
        for words, style, y in (
            (above, NOTE, 13 if price else 23),
            (price, TextStyle(17, "Bold"), 31 if above else 23),
        ):
            if words:
                ink = theme.MUTED if paint == theme.FAINT else theme.WHITE
                canvas.text(fit(words, style, BID_WIDTH - 8), card.centre[0], card.top + y, style, ink, 0.5)
    return box


def closing_screen(canvas: Canvas, pictures: Pictures, closing: Closing, score: Score | None) -> Box:
    width = min(600, canvas.screen.width - 20)
    indent = 112 if closing.winner else 24
    ending = wrap(closing.text, BODY, int(width - indent - 24), 6)
    head = max(116, 76 + len(ending) * BODY.leading)
    rows = score.after[: max(1, int((canvas.screen.height - head - 70) / ROW))] if score else []
    body = max(len(rows) * ROW, len(score.plots) * PLOT_HEIGHT) if score else 0
    box = around(*canvas.screen.centre, width, head + body + 44)
    canvas.fill(canvas.screen, theme.colour("#140e24", 0.55))
    canvas.panel(box, theme.SOLID, 14)
    title = fit(closing.title, FINALE, width - indent - 24)
    canvas.text(title, box.left + indent, box.top + 42, FINALE, theme.MARIGOLD)
    canvas.rows(ending, box.left + indent, box.top + 64, BODY, theme.WHITE)
    canvas.picture(pictures.portrait(closing.winner), Box(box.left + 24, box.top + 22, 74, 74), 12)
    if score:
        column = (width - 72) / 2
        for index, row in enumerate(rows):
            _row(canvas, pictures, score, row, Box(box.left + 24, box.top + head + index * ROW, column, ROW))
        for index, plot in enumerate(score.plots):
            _plot(canvas, plot, Box(box.right - 24 - column, box.top + head + index * PLOT_HEIGHT, column, PLOT_HEIGHT))
    hint = "H plays the highlights. Start again with --reset."
    canvas.text(hint, box.right - 24 - width_of(hint, SMALL), box.bottom - 20, SMALL, theme.MUTED)
    return box
