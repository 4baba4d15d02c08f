"""new and add."""

from pathlib import Path
from typing import Annotated

import typer

from engine.store.founding import add_resident
from mohalla.commands.terminal import TownOption, say, town_folder
from mohalla.locations import new_town


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that is new or empty.")],
    source: Annotated[str, typer.Option("--from", metavar="NAME", help="The ready-made town to copy.")] = "gurgaon",
    residents: Annotated[int | None, typer.Option(metavar="N", help="How many live there.")] = None,
) -> None:
    """Make a fresh town."""
    new_town(folder.expanduser(), source, residents)
    say(f"Made a town in {folder}. Watch it with: mohalla --town {folder}")


def add(name: Annotated[str, typer.Argument(help="Also the name of their folder.")], town: TownOption = None) -> None:
    """Add a resident, with a soul.md to fill in."""
    say(f"Made {add_resident(town_folder(town), name)}. Fill it in; they move in at the next tick.")
