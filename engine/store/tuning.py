"""Changes the files of a town that an experiment has made for itself."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from engine.errors import TownError
from engine.store import textfile
from engine.store.folder import MAX_WORLD_FILE_BYTES


def tune(root: Path, settings: Mapping[str, Any], occasions: Sequence[Mapping[str, Any]]) -> None:
    """`settings` has keys of town.toml, with dots. `occasions` are added to the calendar."""
    config_file, events_file = root / "world" / "town.toml", root / "world" / "events.json"
    config = tomlkit.parse(textfile.read(config_file, config_file.name, MAX_WORLD_FILE_BYTES).text).unwrap()
    _merge(config, settings)
    textfile.replace(config_file, tomlkit.dumps(config))
    events = json.loads(textfile.read(events_file, events_file.name, MAX_WORLD_FILE_BYTES).text or "{}")
    events["calendar"] = [*events.get("calendar", ()), *occasions]
    textfile.replace(events_file, json.dumps(events, default=str))


def _merge(table: Any, settings: Mapping[str, Any]) -> None:
    for path, value in settings.items():
        first, _, rest = path.partition(".")
        if not isinstance(table, dict):
            raise TownError(f'"{path}" cannot be set, since what it belongs to is not a table of town.toml.')
        if rest or isinstance(value, dict):
            _merge(table.setdefault(first, {}), {rest: value} if rest else value)
        else:
            table[first] = value
