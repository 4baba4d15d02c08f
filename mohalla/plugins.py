"""Loads plugins. Only the user's own command or program can load one, and a town's files never can."""

import importlib.util
import sys
import traceback
from pathlib import Path

from engine.director.script import script
from engine.director.threads import thread_kinds
from engine.errors import TownError
from engine.mind.phrasebook import languages
from engine.store.text_files import resources
from mohalla.locations import Folder

_loaded: list[Path] = []


def load_plugin(file: Folder) -> None:
    """Runs the Python `file` once, and loads any prompts/, lines/, moments.toml and threads.toml beside it."""
    path = Path(file).expanduser().resolve()
    if path in _loaded:
        return
    spec = importlib.util.spec_from_file_location(f"mohalla_plugin_{len(_loaded)}", path)
    if not (path.is_file() and spec and spec.loader):
        raise TownError(f"{file}: there is no such Python file. Give --plugin the path of one that ends in .py.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        cause = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
        raise TownError(
            f"{file}, line {_line_of(error, path)}: the plugin failed to load ({cause}). Fix it."
        ) from error
    resources.add_folder(path.parent)
    # Read the plugin's other files now, so that an error in one is not first met in the middle of a run.
    for read in (script, thread_kinds, languages):
        read()
    _loaded.append(path)


def loaded_plugins() -> list[Path]:
    return list(_loaded)


def _line_of(error: Exception, path: Path) -> int | None:
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return error.lineno
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    return frames[-1].lineno if frames else 1
