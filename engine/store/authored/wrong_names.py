"""Finds files that were plainly meant to be read, but have the wrong name or are in the wrong folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

_WORLD_FILES = {"town": "town.toml", "events": "events.json"}
_TEXTS = (".md", ".txt", ".rtf", ".docx", ".markdown")


def unread_files(root: Path, soulless: list[str]) -> Iterator[str]:
    for resident in soulless:
        texts = [name for name in _files(root / "agents" / resident) if name.casefold().endswith(_TEXTS)]
        meant = [name for name in texts if name not in ("memory.md", "goals.md", "diary.md")]
        fix = f"Rename {meant[0]} to soul.md." if meant else "Add one, or remove the folder."
        yield f"agents/{resident}: there is no soul.md in it, so nobody lives there. {fix}"
    for name in _files(root / "agents"):
        if name.casefold().endswith(_TEXTS) and not name.casefold().startswith(("readme", "licen")):
            yield f"agents/{name}: a soul needs a folder of its own. Move it to agents/{name.split('.')[0]}/soul.md."
    present = _files(root / "world")
    for name in present:
        found = re.fullmatch(r"(town|events)(?:\.toml|\.json|\.ya?ml|\.txt|\.rtf)*", name.casefold())
        if found and not (root / "world" / _WORLD_FILES[found[1]]).exists():
            yield f"world/{name}: it is not read under that name. It must be {_WORLD_FILES[found[1]]}."


def _files(folder: Path) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entry.name for entry in entries if entry.is_file() and not entry.name.startswith("."))
    except OSError:
        return []
