"""Finds prompts, lines, moments and threads. Any folder of the engine may hold its own, and so may a plugin's."""

from collections.abc import Callable, Iterator
from functools import cache, wraps
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from engine.store.text_files import parsing, textfile

Loaded = TypeVar("Loaded")
Shape = TypeVar("Shape", bound=BaseModel)
MAX_BYTES = 1_000_000
_ENGINE = Path(__file__).parents[2]
_plugin_folders: list[Path] = []
_forgetters: list[Callable[[], None]] = []


def cached(load: Callable[..., Loaded]) -> Callable[..., Loaded]:
    """Caches a function that reads the folders, until a plugin adds a folder."""
    kept = cache(load)
    _forgetters.append(kept.cache_clear)
    return wraps(load)(kept)


@cached
def folders() -> list[Path]:
    """The folders to search. Where two define the same name the later one counts, so a plugin's come last."""
    packages = sorted((init.parent for init in _ENGINE.rglob("__init__.py")), key=_shared_first)
    return [*packages, *_plugin_folders]


def add_folder(folder: Path) -> None:
    if folder not in _plugin_folders:
        _plugin_folders.append(folder)
    for forget in _forgetters:
        forget()


def tables(pattern: str, shape: type[Shape]) -> Iterator[tuple[Path, Shape]]:
    """Each TOML file that matches a `pattern` such as "lines/*.toml", read as a `shape`."""
    for file in (file for folder in folders() for file in sorted(folder.glob(pattern))):
        text = textfile.read(file, str(file), MAX_BYTES).text
        yield file, parsing.from_toml(shape, text, str(file))


def _shared_first(package: Path) -> tuple[bool, Path]:
    return package.is_relative_to(_ENGINE / "rulesets"), package
