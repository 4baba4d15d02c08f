"""Writes CSV files that a program reads whole and a spreadsheet does not run."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from engine.store.text_files import textfile
from engine.text import printable

_FORMULA_STARTS = ("=", "+", "-", "@")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    fix = "Close it if it is open, or choose another folder."
    with textfile.explained(f"{path}: cannot be written", fix), textfile.replacing(path) as part:
        yield part


def make_folder(folder: Path) -> None:
    with textfile.explained(f"{folder}: cannot be made", "Choose a folder that you can write."):
        folder.mkdir(parents=True, exist_ok=True)


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]], *, excel: bool = False) -> int:
    """Returns the number of rows. `excel` adds the byte order mark without which Excel misreads UTF-8."""
    count = 0
    with replacing(path) as part, part.open("w", encoding="utf-8-sig" if excel else "utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_cell, columns))
        for row in rows:
            writer.writerow(map(_cell, row))
            count += 1
    return count


def _cell(value: object) -> object:
    if isinstance(value, bool):
        # The one spelling that pandas, R and spreadsheets all take for a truth value.
        return "TRUE" if value else "FALSE"
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
