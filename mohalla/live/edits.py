"""Notices that a person has saved one of the town's files, so that they can be told when it will count."""

import json

from engine.store import textfile
from engine.store.packing import unpack
from mohalla.town import Town

WORLD_FILES = ("world/town.toml", "world/map.json", "world/events.json")
MIND_FILES = ("soul.md", "memory.md", "goals.md", "diary.md")


class EditWatcher:
    """It runs on the town's thread, so no commit is half done while it looks."""

    def __init__(self, town: Town) -> None:
        self._town = town
        self._tick, self._seen = town.store.archive.tick, self._signatures()

    def edited(self) -> list[str]:
        """Since the last look."""
        archive, before = self._town.store.archive, self._seen
        rows = archive.rows("SELECT body FROM writes WHERE tick > ?", self._tick)
        writes = (write for (body,) in rows for write in json.loads(unpack(body)))
        written = {f"agents/{write['resident']}/{write.get('file', 'diary.md')}" for write in writes}
        self._tick, self._seen = archive.tick, self._signatures()
        # A newcomer's files are the rules' doing, and news of them would give the arrival away.
        return [file for file, now in self._seen.items() if before.get(file, now) != now and file not in written]

    def _signatures(self) -> dict[str, textfile.Signature]:
        minds = (f"agents/{resident}/{name}" for resident in self._town.engine.town.souls for name in MIND_FILES)
        return {file: textfile.signature(self._town.folder / file) for file in (*WORLD_FILES, *minds)}
