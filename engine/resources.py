"""Finds prompts, lines, moments and threads. Any folder of the engine may hold its own, and so may a plugin's."""

import tomllib
from collections.abc import Callable, Iterator
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar

from engine.errors import TownError

Loaded = TypeVar("Loaded")
_ENGINE = Path(__file__).parent
_plugin_folders: list[Path] = []
_forgetters: list[Callable[[], None]] = []


def cached(load: Callable[..., Loaded]) -> Callable[..., Loaded]:
    """Keeps what was read from the folders, until they change."""
    kept = cache(load)
    _forgetters.append(kept.cache_clear)
    return wraps(load)(kept)


@cached
def folders() -> list[Path]:
    """Where two define the same name, the later one counts. So a plugin's come last."""
    packages = sorted((init.parent for init in _ENGINE.rglob("__init__.py")), key=_shared_first)
    return [*packages, *_plugin_folders]


def add_folder(folder: Path) -> None:
    if folder not in _plugin_folders:
        _plugin_folders.append(folder)
    _forget()


def remove_folder(folder: Path) -> None:
    _plugin_folders.remove(folder)
    _forget()


def tables(pattern: str) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Each TOML file that matches a pattern such as "lines/*.toml", with what it holds."""
    for file in (file for folder in folders() for file in sorted(folder.glob(pattern))):
        try:
            yield file, tomllib.loads(file.read_text(encoding="utf-8-sig"))
        except (ValueError, OSError) as error:
            raise TownError(f"{file}: it cannot be read ({error}). Save it as valid TOML, in UTF-8.") from error


def _forget() -> None:
    for forget in _forgetters:
        forget()


def _shared_first(package: Path) -> tuple[bool, Path]:
    return package.is_relative_to(_ENGINE / "rulesets"), package
