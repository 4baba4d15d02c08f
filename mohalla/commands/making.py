"""new, add and export."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import TownError
from engine.store import textfile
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


def export(
    file: Annotated[Path, typer.Argument(metavar="FILE.html")],
    day: Annotated[int | None, typer.Option(metavar="N", min=1, help="By default, the last that has ended.")] = None,
    town: TownOption = None,
) -> None:
    """Write a day as an episode: one file that plays in a browser, with no server."""
    from mohalla.episode import episode

    if file.suffix.casefold() not in (".html", ".htm"):
        raise TownError(f"{file}: an episode is a web page, so its name must end in .html.")
    page, day = episode(town_folder(town), day)
    try:
        textfile.replace(file, page)
    except OSError as error:
        raise TownError(f"{file}: cannot be written ({error.strerror}). Choose a folder that exists.") from error
    say(f"Wrote day {day} to {file} ({file.stat().st_size / 1e6:.1f} MB).")
