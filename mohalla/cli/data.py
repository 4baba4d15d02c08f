"""tables and survey."""

from pathlib import Path
from typing import Annotated

import typer

from mohalla.cli.terminal import TownOption, complain, say, say_table, town_folder
from mohalla.history import History

ExcelOption = Annotated[bool, typer.Option("--excel", help="Mark the CSV as UTF-8, so that Excel shows every sign.")]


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
