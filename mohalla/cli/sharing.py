"""The `export`, `chronicle` and `story` commands."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.cells import cell_len

from engine.director.stories.arcs import Beat
from engine.errors import TownError
from engine.state.show import Item, Sentence
from engine.store.town_as_read import town_as_read
from engine.text import one_line
from engine.text.words import unbreakable_pieces
from mohalla.cli.terminal import (
    JsonOption,
    TownOption,
    complain,
    progress_bar,
    require_writable,
    save,
    say,
    say_json,
    town_folder,
)
from mohalla.history import History

COLUMNS, PERCENT_A_LINE = 88, 5
DayOption = Annotated[int | None, typer.Option(metavar="N", min=1, max=10**9, help="By default, the latest.")]


def export(
    file: Annotated[Path, typer.Argument(metavar="FILE.html|FILE.mp4")],
    day: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**9, help="By default, the last that has ended.")
    ] = None,
    who: Annotated[str | None, typer.Option(metavar="NAME", help="This resident's life, in place of a day.")] = None,
    ticks: Annotated[str | None, typer.Option(metavar="FIRST-LAST", help="For a clip: these ticks, uncut.")] = None,
    voices: Annotated[bool, typer.Option("--voices", help="For a clip: speak its words.")] = False,
    town: TownOption = None,
) -> None:
    """Write a day or a life as one page that plays with no server, or its highlights as a video."""
    from viewer.clips.clip import why_no_clips, with_voices, write_clip
    from viewer.sound.voice_files import why_no_voices
    from viewer.stage import film
    from viewer.stage.room import ReadingRoom
    from viewer.web.episode import episode, life

    is_clip = file.suffix.casefold() == ".mp4"
    if not is_clip and file.suffix.casefold() not in (".html", ".htm"):
        raise TownError(f"{file}: its name must end in .html for a web page, or in .mp4 for a video.")
    if sum(option is not None for option in (day, who, ticks)) > 1:
        raise TownError("--day, --who and --ticks do not go together. Give one of them.")
    if ticks is not None and not is_clip:
        raise TownError("--ticks is for a video. End the file's name in .mp4, or give --day.")
    if voices and not is_clip:
        raise TownError("--voices is for a video. A page speaks with the browser's own voices when you press Sound.")
    if voices and (causes := [*filter(None, (why_no_voices(), why_no_clips()))]):
        raise TownError("\n".join(causes))
    require_writable(file)
    folder = town_folder(town)
    if not is_clip:
        page, subject = episode(folder, day) if who is None else life(folder, who)
        save(file, page)
        say(f"Wrote {subject} to {file} ({file.stat().st_size / 1e6:.1f} MB).")
        _say_which_font_is_missing()
        return
    blueprint = town_as_read(folder)
    with closing(ReadingRoom(folder, lambda: blueprint)) as room:
        if ticks is not None:
            clip = film.of_ticks(room, *_range(ticks))
        else:
            clip = film.of_day(room, day) if who is None else film.of_life(room, who)
        atlas = room.atlas()
    clip, spoken = with_voices(clip) if voices else (clip, [])
    with _drawing() as on_picture:
        write_clip(file, clip, atlas, on_picture, spoken)
    say(f"Wrote {clip.subject} to {file} ({clip.seconds:.0f} s, {file.stat().st_size / 1e6:.1f} MB).")
    _say_which_font_is_missing()


def chronicle(day: DayOption = None, town: TownOption = None, as_json: JsonOption = False) -> None:
    """Print the town's newspaper."""
    with History(town_folder(town)) as history:
        paper = history.chronicle(day)
    if as_json:
        say_json(paper.model_dump(mode="json"))
        return
    say(f"{paper.title.upper()}\nDay {paper.day}, {paper.edition} edition" + f": {paper.episode}" * bool(paper.episode))
    for story in paper.stories:
        _say_item(story)
    if not paper.stories:
        say("\nNothing fit to print.")
    for kicker, item in (("", paper.summary), ("To be continued: ", paper.cliffhanger)):
        if item:
            _say_item(item, kicker)


def story(name: str, town: TownOption = None, as_json: JsonOption = False) -> None:
    """Tell a resident's life in chapters. The numbers are events, for `why`."""
    with History(town_folder(town)) as history:
        life = history.story(name)
    if as_json:
        say_json(life.model_dump(mode="json"))
        return
    say(f"{life.name.upper()}\n{life.description}{f' {life.gone}.' * life.has_left}")
    say(f"\n{_indented(_cited(life.opening))}")
    _say_list("The others, as each first appears", life.cast)
    for number, chapter in enumerate(life.chapters, 1):
        say(f"\n{number}. {chapter.title} ({chapter.days.lower()})")
        for paragraph in chapter.paragraphs:
            say(f"\n{_indented(_cited(paragraph.sentences) + ' [model]' * (paragraph.by == 'model'))}")
    if not life.chapters:
        say("\nNothing worth telling has happened yet.")
    for title, beats in (("People gained", life.gained), ("People lost", life.lost), ("Still open", life.still_open)):
        _say_list(title, beats)


def _say_list(title: str, beats: list[Beat]) -> None:
    if beats:
        say("\n".join([f"\n{title}", *(_indented(f"{beat.text} {beat.events}") for beat in beats)]))


def _say_which_font_is_missing() -> None:
    from viewer.art.drawing.fonts import advice

    if note := advice():
        complain(note)


def _say_item(item: Item, kicker: str = "") -> None:
    say(f"\n{kicker}{item.headline}{' [model]' if item.by == 'model' else ''}")
    say(_indented(_cited(item.sentences) or f"{item.text} {item.events[-8:]}"))


def _cited(sentences: list[Sentence]) -> str:
    return " ".join(f"{sentence.text} [{','.join(map(str, sentence.events))}]" for sentence in sentences)


def _indented(text: str) -> str:
    """Wraps text in any script. `textwrap` breaks only at spaces, and takes a Chinese character for one column."""
    rows = ["  "]
    for piece in unbreakable_pieces(one_line(text)):
        if rows[-1].strip() and cell_len(rows[-1] + piece.rstrip()) > COLUMNS:
            rows.append("  ")
        rows[-1] += piece
    return "\n".join(map(str.rstrip, rows))


def _range(ticks: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d{1,12})(?:\s*(?:-|:|\.\.)\s*(\d{1,12}))?\s*", ticks)):
        raise TownError(f'"{ticks}" is not a range of ticks. Write it like: --ticks 10-24')
    return int(found[1]), int(found[2] or found[1])


@contextmanager
def _drawing() -> Iterator[Callable[[int, int], None]]:
    """Reports a clip's progress, as a bar on a terminal and as occasional lines elsewhere."""

    def on_picture(done: int, total: int) -> None:
        advance("Drawing", done, total)
        step, before = (count * 100 // total // PERCENT_A_LINE for count in (done, done - 1))
        if step != before and not sys.stderr.isatty():
            complain(f"Drawing: {step * PERCENT_A_LINE}%")

    with progress_bar() as advance:
        yield on_picture
