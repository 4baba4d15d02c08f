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
    """A file to fill, which becomes `path` only if all goes well."""
    part = path.with_name(f"{path.name}.part")
    try:
        try:
            yield part
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:
        mend = "Close it if it is open, or choose another folder."
        raise textfile.failure(f"{path}: cannot be written", error, mend) from error


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise textfile.failure(f"{folder}: cannot be made", error, "Choose a folder that you can write.") from error


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]], *, excel: bool = False) -> int:
    """Row by row. Returns how many there were. `excel` adds the mark without which Excel misreads UTF-8."""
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
