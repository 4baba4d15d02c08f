"""A sheet that scrolls, with the season or one resident's story. A click on a sentence or a mark plays its scene."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial

from engine.director.stories.arcs import Beat
from engine.director.stories.biography import Biography
from engine.director.stories.season import CastMember, Season
from engine.errors import TownError
from engine.state.show import Item
from viewer.desktop import theme
from viewer.desktop.boxes import Box, around
from viewer.desktop.canvas import Canvas
from viewer.desktop.lettering import fit, wrap
from viewer.desktop.pictures import Pictures
from viewer.desktop.theme import BODY, MARGIN, SMALL, STRONG, TINY, TITLE, Colour, TextStyle
from viewer.stage.room import ReadingRoom
from viewer.stage.stories import as_story, biography_of, season_of

WIDTH, HEAD_HEIGHT, PADDING, WATCH_WIDTH = 720, 62, 24, 100
MOST_ROWS = 30
CHAPTER = TextStyle(17, "Bold")
OUTCOMES = {"open": theme.MUTED, "achieved": theme.GREEN, "failed": theme.CORAL, "abandoned": theme.GREY}


class Lives:
    def __init__(
        self, room: ReadingRoom, reader: Executor, play: Callable[[Item], None], inspect: Callable[[str], None]
    ) -> None:
        self.shown: Season | Biography | str | None = None
        """What the sheet shows. A string is the reason why nothing could be read."""
        self.scrolled = 0.0
        self.links: list[tuple[Box, Callable[[], None]]] = []
        self._room, self._reader, self._play = room, reader, play
        self._inspect = inspect
        self._reading: Future[Season] | Future[Biography] | None = None
        self._behind: list[tuple[Season, float]] = []
        self._box = self._page = Box(0, 0, 0, 0)

    def open_season(self, tick: int) -> None:
        self._reading, self._behind = self._reader.submit(season_of, self._room, tick), []

    def open_story(self, resident: str, tick: int) -> None:
        self._behind = [(self.shown, self.scrolled)] if isinstance(self.shown, Season) else []
        self._reading = self._reader.submit(biography_of, self._room, resident, tick)

    def back_out(self) -> None:
        self.shown, self.scrolled = self._behind.pop() if self._behind else (None, 0)

    def click(self, x: float, y: float) -> None:
        if not self._box.holds(x, y):
            self.back_out()
        elif self._page.holds(x, y):
            next((follow for box, follow in reversed(self.links) if box.holds(x, y)), lambda: None)()

    def draw(self, canvas: Canvas, pictures: Pictures) -> None:
        if self._reading and self._reading.done():
            reading, self._reading, self.scrolled = self._reading, None, 0
            try:
                self.shown = reading.result()
            except TownError as error:
                self.shown = str(error)
        if (shown := self.shown) is None:
            return
        screen, self._canvas, self._pictures, self.links = canvas.screen, canvas, pictures, []
        box = self._box = around(*screen.centre, min(WIDTH, screen.width - 2 * MARGIN), screen.height - 2 * MARGIN)
        page = self._page = Box(
            box.left + PADDING, box.top + HEAD_HEIGHT, box.width - 2 * PADDING, box.height - HEAD_HEIGHT - 8
        )
        canvas.fill(screen, theme.SHADE)
        canvas.panel(box, theme.SOLID, 14)
        title = f"{shown.name}'s story" if isinstance(shown, Biography) else "The season so far"
        canvas.text(fit(title, TITLE, page.width - 190), page.left, box.top + 28, TITLE, theme.MARIGOLD)
        canvas.text("Wheel scrolls · Esc goes back", page.right, box.top + 26, SMALL, theme.MUTED, 1)
        if isinstance(shown, Season):
            for label, share in (
                ("DAY 1", 0),
                ("GOLD: A LIFE CHANGES. CLICK A MARK TO WATCH", 0.5),
                (f"DAY {shown.days}", 1),
            ):
                canvas.text(label, page.left + page.width * share, page.top - 10, TINY, theme.MUTED, share)
        canvas.fill(Box(page.left, page.top - 1, page.width, 1), theme.GREY)
        self._y = page.top - self.scrolled + 6
        with canvas.clipped_to(Box(box.left, page.top, box.width, page.height)):
            if isinstance(shown, Biography):
                self._story(shown)
            elif isinstance(shown, Season):
                for member in shown.cast:
                    self._member(member, max(1, shown.tick))
            else:
                self._write(shown, BODY, theme.MUTED)
        length = self._y + self.scrolled - page.top + 8
        self.scrolled = max(0, min(self.scrolled, length - page.height))
        if length > page.height:
            shrink = page.height / length
            canvas.fill(Box(box.right - 9, page.top + self.scrolled * shrink, 3, page.height * shrink), theme.GREY, 2)

    def _story(self, life: Biography) -> None:
        self._canvas.picture(self._pictures.portrait(life.id), Box(self._page.left, self._y + 4, 56, 56), 10)
        bottom, self._y = self._y + 60, self._y + 8
        self._write(life.description + f" {life.gone}." * life.has_left, BODY, theme.WHITE, 68)
        if life.has_left:
            self.links.append((self._write("Read their diary", BODY, theme.AQUA, 68), partial(self._diary, life.id)))
        self._y = max(self._y, bottom)
        self._y += 8
        self._write(" ".join(sentence.text for sentence in life.opening), BODY, theme.WHITE)
        parts = [(f"CHAPTER {n} · {it.days.upper()}", it.title, it.paragraphs) for n, it in enumerate(life.chapters, 1)]
        parts.insert(0, ("", "The others, as each first appears", [as_story(beat, life.id) for beat in life.cast]))
        lists = {"People gained": life.gained, "People lost": life.lost, "Still open": life.still_open}
        parts += [("", title, [as_story(beat, life.id) for beat in beats]) for title, beats in lists.items()]
        for kicker, title, paragraphs in (part for part in parts if part[2]):
            self._y += 14
            if kicker:
                self._write(kicker, TINY, theme.MUTED)
            self._write(title, CHAPTER, theme.MARIGOLD)
            for paragraph in paragraphs:
                self._paragraph(paragraph)

    def _paragraph(self, story: Item) -> None:
        self._y += 8
        box = self._write(
            story.text + " (Worded by the model.)" * (story.by == "model"), BODY, theme.WHITE, 12, WATCH_WIDTH
        )
        if box.touches([self._page]):
            self._canvas.fill(box._replace(width=3), theme.FAINT)
            if story.tick:
                self._canvas.text(
                    f"Day {self._room.clock.at(story.tick).day} · Watch",
                    box.right,
                    box.top + BODY.leading / 2,
                    SMALL,
                    theme.AQUA,
                    1,
                )
                self.links.append((box, partial(self._play, story)))

    def _member(self, member: CastMember, last_tick: int) -> None:
        canvas, page = self._canvas, self._page

        def x_of(tick: int) -> float:
            return page.left + 6 + (page.width - 12) * tick / last_tick

        def marks(beats: list[Beat], size: float, paint: Colour) -> None:
            for beat in beats if page.top - 10 < self._y < page.bottom else ():
                canvas.fill(mark := around(x_of(beat.tick), self._y + 8, size, size), paint, 4)
                self.links.append((mark.grown(4), partial(self._watch, beat, member.id)))
            self._y += 18

        self._y += 8
        canvas.picture(self._pictures.portrait(member.id), Box(page.left, self._y, 50, 50), 10)
        top = self._write(member.name, CHAPTER, theme.AQUA, 60).top
        self._write(f"Then: {' · '.join(member.then)}", SMALL, theme.MUTED, 60)
        self._write(f"Now: {' · '.join(member.now)}", SMALL, theme.WHITE, 60)
        self.links.append(
            (Box(page.left, top, page.width, self._y - top), partial(self.open_story, member.id, last_tick))
        )
        if member.changes:
            marks(member.changes, 13, theme.MARIGOLD)
        for arc in member.arcs:
            self._write(f"{arc.question} {arc.verdict}", STRONG if arc.ended else SMALL, OUTCOMES[arc.outcome])
            left, right = x_of(arc.began), x_of(last_tick if arc.ended is None else arc.ended)
            canvas.fill(Box(left, self._y + 5, max(6, right - left), 6), OUTCOMES[arc.outcome], 3)
            marks(arc.beats, 8, theme.WHITE)
        self._y += 6
        canvas.fill(Box(page.left, self._y, page.width, 1), theme.FAINT)

    def _write(self, text: str, style: TextStyle, paint: Colour, indent: float = 0, spared: float = 0) -> Box:
        rows = wrap(text, style, room := self._page.width - indent - spared, MOST_ROWS)
        box = Box(self._page.left, self._y, self._page.width, len(rows) * style.leading)
        if box.touches([self._page]):
            self._canvas.rows(rows, box.left + indent, box.top, style, paint, room=room)
        self._y = box.bottom
        return box

    def _diary(self, resident: str) -> None:
        self.shown, self._behind = None, []
        self._inspect(resident)

    def _watch(self, beat: Beat, resident: str) -> None:
        self._play(as_story(beat, resident))
