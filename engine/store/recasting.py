"""Writes residents out of a fresh copy of a ready-made town, so that its files name nobody who is not there."""

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import tomlkit

from engine.store import parsing, textfile
from engine.store.folder import MAX_WORLD_FILE_BYTES


def write_out(root: Path, absent: Collection[str]) -> None:
    config_file, map_file, events_file = (root / "world" / name for name in ("town.toml", "map.json", "events.json"))
    config = tomlkit.parse(_text(config_file))
    for entries in (config.get("chats", []), *config.get("opening", {}).values()):
        for entry in entries:
            _remove(entry.get("members") or entry.get("about") or [], absent)
        _remove(entries, [entry for entry in entries if _cannot_stand(entry, absent)])
    config_file.write_text(tomlkit.dumps(config), encoding="utf-8")

    # By pattern, since writing the JSON afresh would put each tile on lines of its own.
    landlords = rf',\s*"landlord": "({"|".join(map(re.escape, absent))})"'
    map_file.write_text(re.sub(landlords, "", _text(map_file)), encoding="utf-8")

    events = json.loads(_text(events_file) or "{}")
    if needless := [day for day in events.get("calendar", ()) if _cannot_stand(day.get("plant", {}), absent)]:
        _remove(events["calendar"], needless)
        events_file.write_text(json.dumps(events, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def _text(path: Path) -> str:
    return parsing.plain(textfile.read(path, path.name, MAX_WORLD_FILE_BYTES).text)


def _cannot_stand(entry: Any, absent: Collection[str]) -> bool:
    names = [entry.get(key) for key in ("by", "to", "resident", "about")]
    return any(name in absent or name == [] for name in names) or len(entry.get("members", "all")) < 2


def _remove(items: Any, unwanted: Collection[Any]) -> None:
    for position in reversed(range(len(items))):
        if items[position] in unwanted:
            del items[position]
