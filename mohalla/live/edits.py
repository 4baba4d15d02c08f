"""Notices that a person has saved one of the town's files, so that they can be told when it will count."""

from engine.store.authored import founding
from engine.store.text_files import textfile
from mohalla.town import Town

WORLD_FILES = tuple(f"world/{name}" for name in founding.WORLD_FILES)
MIND_FILES = ("soul.md", "memory.md", "goals.md", "diary.md")


class EditWatcher:
    """Watches the town's files for edits. It runs on the town's thread, so it never sees a commit half done."""

    def __init__(self, town: Town) -> None:
        self._town = town
        self._seen = self._signatures()

    def edited(self) -> list[str]:
        """The files that a person has changed since the last call."""
        before, self._seen, left_as = self._seen, self._signatures(), self._town.store.minds.left_as
        # New files are skipped: the rules write a newcomer's, and announcing them would give the arrival away.
        return [file for file, now in self._seen.items() if now not in (before.get(file, now), left_as.get(file, ()))]

    def _signatures(self) -> dict[str, textfile.Signature]:
        minds = (f"agents/{resident}/{name}" for resident in self._town.engine.town.souls for name in MIND_FILES)
        return {file: textfile.signature(self._town.folder / file) for file in (*WORLD_FILES, *minds)}
