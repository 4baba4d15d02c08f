"""A town's files as they stood after any tick, from the edits that were journalled and the writes that were made."""

import json
import re
from pathlib import Path

from engine.store.history.archive import LARGEST_ID, Archive
from engine.store.history.packing import damaged
from engine.store.mind_files import diary
from engine.store.mind_files.minds import file_of
from engine.store.text_files import textfile
from engine.store.text_files.paths import inside

_KEPT_FILE = re.compile(r"agents/[^/]+/\w+\.md|world/.+\.(?:json|toml)")


def files_after(archive: Archive, tick: int = LARGEST_ID, only: str | None = None) -> dict[str, str]:
    past, writes = dict[str, str](), archive.writes(tick)
    edits: dict[int, list[tuple[str, int]]] = {}
    query = "SELECT tick, json, content FROM journal WHERE kind = 'file' AND tick <= ? ORDER BY id"
    for then, data, content in archive.rows(query, tick):
        edits.setdefault(then, []).append((_vetted(json.loads(data)["path"]), content))
    for then in sorted(edits.keys() | writes.keys()):
        past |= {path: archive.text(content) for path, content in edits.get(then, ()) if only in (None, path)}
        for write in (write for write in writes.get(then, ()) if only in (None, file_of(write))):
            path = _vetted(file_of(write))
            before = past.get(path, "")
            if "heading" not in write:
                if textfile.digest(before) == write["base"]:
                    past[path] = write["text"]
            # An edit made during a meeting is journalled with the tick before, and has that tick's entry in it.
            elif f"## {write['heading']}\n" not in before[-diary.TAIL_CHARACTERS :]:
                past[path] = before + diary.spaced(before, diary.Entry(write["heading"], write["body"]))
    return past


def put(root: Path, file: str, text: str) -> None:
    path = inside(root, _vetted(file))
    path.parent.mkdir(parents=True, exist_ok=True)
    textfile.replace(path, text)


def _vetted(file: str) -> str:
    """A history may have come from a stranger, so its paths are held to the town's own."""
    if not _KEPT_FILE.fullmatch(file) or ".." in file.split("/"):
        raise damaged(f'it names a file "{file}", which is no part of a town')
    return file
