"""What goes into a clip: which parts of which frames, and the words over them. It draws nothing."""

from dataclasses import dataclass

from engine.director import chronicle
from engine.director.pacing import CAMERA_SECONDS, reading_seconds
from engine.errors import TownError
from engine.state.show import Item
from engine.state.wording import Wording
from viewer.stage.frame import Frame
from viewer.stage.room import ReadingRoom
from viewer.stage.spans import day_ticks, last_directed, require_ticks

HIGHLIGHTS_SECONDS, LONGEST_RANGE_SECONDS = 54, 600
SHORTEST_CUT, LONGEST_CUT, SLATE_SECONDS = 4.0, 12.0, (3.0, 6.0)
MOST_HIGHLIGHTS = 12


@dataclass(frozen=True)
class Slate:
    """Words that fill the picture, at its start or end."""

    kicker: str
    title: str
    rows: tuple[str, ...] = ()
    resident: str | None = None


@dataclass(frozen=True)
class Cut:
    """A frame, played from the share `start` at its own pace, and held at `end` for what is left of `seconds`."""

    frame: Frame
    start: float
    end: float
    seconds: float
    heading: str = ""
    caption: str = ""
    slate: Slate | None = None
    jumps: bool = True
    """The camera does not travel here from the cut before."""

    def progress(self, seconds: float) -> float:
        return min(self.start + seconds / self.frame.seconds, self.end - 0.001)


@dataclass(frozen=True)
class Film:
    subject: str
    """Such as "day 3"."""
    cuts: list[Cut]

    @property
    def seconds(self) -> float:
        return sum(cut.seconds for cut in self.cuts)


def of_day(room: ReadingRoom, day: int | None) -> Film:
    """The day's best moments, in the order that they happened."""
    day, ticks = day_ticks(room, day)
    with room.archive() as archive:
        wording = Wording(room.world(ticks[-1]), room.town)
        best = chronicle.stories(archive, wording, (ticks[0], ticks[-1]), MOST_HIGHLIGHTS)
    if not (cuts := excerpts(room, best)):
        raise TownError(f"Day {day} has no highlights. Film all of it with: --ticks {ticks[0]}-{ticks[-1]}")
    town, paper = room.town.config.name, next(iter(room.editions(last_directed(room), day=day)), None)
    opening = Slate(town, f"Day {day}")
    ending = Slate(town, "To be continued", (paper.cliffhanger.headline,) if paper and paper.cliffhanger else ())
    return Film(f"day {day}", between_slates(opening, cuts, ending))


def of_ticks(room: ReadingRoom, first: int, last: int) -> Film:
    """All that was shown, at the director's pace."""
    cuts, seconds = list[Cut](), 0.0
    for tick in require_ticks(room, first, last):
        frame = room.frame(tick)
        if (seconds := seconds + frame.seconds) > LONGEST_RANGE_SECONDS:
            raise TownError(
                f"A clip lasts at most {LONGEST_RANGE_SECONDS // 60} minutes. Take fewer ticks: {first}-{tick - 1} fit."
            )
        star = next((figure.name for figure in frame.figures if figure.id == frame.shot.protagonist), frame.town)
        caption = frame.narration.text if frame.narration else ""
        cuts.append(Cut(frame, 0, 1, frame.seconds, star, caption, jumps=not cuts))
    return Film(f"ticks {first} to {last}", cuts)


def excerpts(room: ReadingRoom, best: list[Item]) -> list[Cut]:
    """As many as fit a minute, taken from the front of `best` and put in the order of time."""
    cuts = list[Cut]()
    for item in best:
        cut = _excerpt(room.frame(item.tick), item)
        is_new = not any(c.frame.tick == item.tick and c.start < cut.end and cut.start < c.end for c in cuts)
        if is_new and sum(other.seconds for other in cuts) + cut.seconds <= HIGHLIGHTS_SECONDS:
            cuts.append(cut)
    return sorted(cuts, key=lambda cut: (cut.frame.tick, cut.start))


def between_slates(opening: Slate, cuts: list[Cut], ending: Slate) -> list[Cut]:
    def held(slate: Slate, frame: Frame, at: float) -> Cut:
        reading = reading_seconds(" ".join((slate.title, *slate.rows)))
        return Cut(frame, at, at + 0.001, min(max(SLATE_SECONDS[0], reading), SLATE_SECONDS[1]), slate=slate)

    return [held(opening, cuts[0].frame, cuts[0].start), *cuts, held(ending, cuts[-1].frame, cuts[-1].end - 0.001)]


def _excerpt(frame: Frame, item: Item) -> Cut:
    """The line that the story turns on, with as many of those before and after it as fit."""
    lines = sorted((b for b in frame.bubbles if b.featured and b.kind != "thought"), key=lambda bubble: bubble.start)
    start, end = min(1, CAMERA_SECONDS / frame.seconds) / 2, min(1, LONGEST_CUT / 2 / frame.seconds)
    if lines:
        cited = min(lines, key=lambda line: (line.event not in item.events, abs(line.start - frame.cue_at)))
        start, end = cited.start, cited.end
        for line in sorted(lines, key=lambda line: abs(lines.index(line) - lines.index(cited) + 0.1)):
            if (max(end, line.end) - min(start, line.start)) * frame.seconds <= LONGEST_CUT:
                start, end = min(start, line.start), max(end, line.end)
    seconds = max((end - start) * frame.seconds, SHORTEST_CUT, reading_seconds(item.headline))
    place = frame.card.title if frame.card else frame.town
    return Cut(frame, start, end, seconds, place, item.headline)
