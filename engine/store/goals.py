"""goals.md in a town whose rules keep it: their lines go in, and a person's lines come out."""

from collections.abc import Iterable
from pathlib import Path

from engine.state.records import Rewrite
from engine.store import textfile
from engine.store.minds import MindFiles
from engine.text import list_item_text, markdown_literal

MOST_WRITTEN_GOALS = 20


class GoalFiles:
    def __init__(self, root: Path, files: MindFiles) -> None:
        self._agents, self._files = f"{root}/agents", files
        self._read: dict[str, tuple[textfile.Signature, tuple[str, ...]]] = {}

    def written(self, residents: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """The lines that a person has put in each. A file is read only when it has changed."""
        goals = {}
        for resident in residents:
            signature = textfile.signature(f"{self._agents}/{resident}/goals.md")
            if resident not in self._read or self._read[resident][0] != signature:
                lines = (
                    line
                    for line in self._files.notes(resident, "goals.md").persons
                    if not line.startswith(("#", "<!--"))
                )
                plain = map(list_item_text, lines)
                self._read[resident] = signature, tuple(line for line in plain if any(map(str.isalpha, line)))
            goals[resident] = self._read[resident][1][-MOST_WRITTEN_GOALS:]
        return goals

    def rewrite(self, resident: str, lines: tuple[str, ...]) -> Rewrite | None:
        """None if the file says so already."""
        notes = self._files.notes(resident, "goals.md")
        same = notes.own == tuple(f"- {markdown_literal(line)}" for line in lines)
        return None if same else Rewrite(resident, "goals.md", notes.digest, lines)
