"""The `tables` and `survey` commands."""

import re
from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from engine.errors import TownError
from engine.lab.survey import Response, tally
from engine.store.text_files import csv_files
from mohalla.cli.terminal import (
    LlmOption,
    TownOption,
    complain,
    progress_bar,
    require_writable,
    say,
    say_table,
    town_folder,
)
from mohalla.history import History

ExcelOption = Annotated[bool, typer.Option("--excel", help="Mark the CSV as UTF-8, so that Excel shows every letter.")]


def tables(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write them in.")],
    town: TownOption = None,
    excel: ExcelOption = False,
) -> None:
    """Write the history as tidy CSV files, and the ties as GraphML."""
    with History(town_folder(town)) as history:
        written = history.write_tables(folder.expanduser(), excel=excel)
        say_table(["file", "rows"], ([file, f"{count:,}"] for file, count in written.items()))
        say(f"\nThey are in {folder}.")
        if first := history.archive.first_tick:
            complain(
                f"Before tick {first} ({history.archive.clock.at(first)}) only the story's events are kept, by "
                "keep_days in world/town.toml. The tables by day, calls.csv and turns.csv begin there."
            )


def survey(
    question: str,
    out: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write the answers to this file.")] = None,
    who: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Ask only these; repeatable.")] = None,
    at: Annotated[str | None, typer.Option(metavar="TICK", help='A past tick, or a time like "Day 2, 18:30".')] = None,
    scale: Annotated[str | None, typer.Option(metavar="1-5", help="Answer with a point on this scale.")] = None,
    choices: Annotated[
        list[str] | None,
        typer.Option("--choices", "--choice", metavar="A,B", help="Answer with one of these; or repeat it for each."),
    ] = None,
    town: TownOption = None,
    llm: LlmOption = None,
    excel: ExcelOption = False,
) -> None:
    """Put one question to everyone, now or at a past tick. It leaves no trace in the town."""
    if out:
        require_writable(out := out.expanduser())
    with History(town_folder(town)) as history, progress_bar() as show:
        responses = history.survey(
            question,
            who=[name for names in who or () for name in _split(names)],
            scale=None if scale is None else _scale(scale),
            # Choices that are given as separate options may contain commas.
            choices=_split(choices[0]) if choices and len(choices) == 1 else choices or (),
            at=at,
            llm=llm,
            on_notice=complain,
            on_progress=lambda done, total: show("Asking", done, total),
        )
    if out:
        csv_files.write_csv(out, Response._fields, responses, excel=excel)
    else:
        rows = ([one.name, one.by, "" if one.value is None else one.value, one.answer or one.note] for one in responses)
        say_table(["resident", "by", "value", "answer"], rows)
    if values := [one.value for one in responses if one.value is not None]:
        counts = ", ".join(f"{value}: {count}" for value, count in sorted(Counter(values).items()))
        say(counts + (f" (mean {fmean(map(float, values)):.2f})" if scale else ""))
    say(f"In all, {tally(responses)}." + (f" They are in {out}." if out else ""))
    for note in dict.fromkeys(one.note for one in responses if one.note and one.by):
        complain(note)


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _scale(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(?:(-?\d{1,9})\s*(?:-|–|\.\.|to|:|,)\s*)?(-?\d{1,9})\s*", text)
    if not found:
        raise TownError(f'--scale is "{text}". Give its lowest and highest points, like 1-5.')
    return int(found[1] or 1), int(found[2])
