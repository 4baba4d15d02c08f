"""Changes the files of a town that an experiment or a fork has made for itself."""

import json
from collections.abc import Mapping, MutableMapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from engine.errors import TownError, suggestion
from engine.state.town.config import TownConfig
from engine.store.authored.folder import MAX_WORLD_FILE_BYTES
from engine.store.copies.soul_tuning import tune_souls
from engine.store.text_files import parsing, textfile

_ONLY_AT_THE_FOUNDING = ("opening", "starts_at", "tick_minutes", "money.starting_coins")


def with_dots(raw: Any) -> Any:
    """TOML reads talk.floor, without quotes, as a table within a table."""
    if not isinstance(raw, dict):
        return raw
    flat: dict[str, Any] = {}
    for key, value in raw.items():
        inner = with_dots(value) if isinstance(value, dict) and value else None
        flat |= {f"{key}.{rest}": one for rest, one in inner.items()} if inner else {key: value}
    return flat


def tune(root: Path, settings: Mapping[str, Any], *, begun: bool, other_keys: Sequence[str] = ()) -> None:
    """`settings` has keys of town.toml and of souls, with dots. `other_keys` are those that a slip may have meant."""
    of_souls = {key: value for key, value in settings.items() if key.startswith("souls.")}
    of_the_town = {key: value for key, value in settings.items() if key not in of_souls}
    for key in of_the_town:
        if (first := key.partition(".")[0]) not in TownConfig.model_fields:
            known = ["souls", *other_keys, *TownConfig.model_fields]
            raise TownError(f'"{key}" is not a key that can be set. {suggestion(first, known)}')
        if begun and key.startswith(_ONLY_AT_THE_FOUNDING):
            raise TownError(f'"{key}" counts only at the founding, which is past. Use an intervention instead.')
    if of_the_town:
        config = tomlkit.parse(_text(root, "world/town.toml")).unwrap()
        for key, value in of_the_town.items():
            _put(config, key, value)
        textfile.replace_in(root, "world/town.toml", tomlkit.dumps(config))
    tune_souls(root, of_souls, begun=begun)


def add_to_events(root: Path, section: str, entries: Sequence[Mapping[str, Any]]) -> None:
    if entries:
        events = json.loads(_text(root, "world/events.json").strip() or "{}")
        events[section] = [*events.get(section, ()), *entries]
        text = json.dumps(events, default=str, indent=2, ensure_ascii=False)
        textfile.replace_in(root, "world/events.json", f"{text}\n")


def _text(root: Path, file: str) -> str:
    return parsing.plain(textfile.read_in(root, file, MAX_WORLD_FILE_BYTES).text)


def _put(table: Any, key: str, value: Any) -> None:
    *outer, last = key.split(".")
    for name in outer:
        table = table.setdefault(name, {})
        if not isinstance(table, MutableMapping):
            raise TownError(f'"{key}" cannot be set, since "{name}" is not a table of town.toml.')
    if value != {} or last not in table:
        table[last] = value
