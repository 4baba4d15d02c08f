"""Reads a person's goals from goals.md, and writes the rules' lines to it."""

from engine.state.records import Rewrite
from engine.store.mind_files.current_files import PROGRESS, MindFiles, as_listed
from engine.text import list_item_text

MOST_WRITTEN_GOALS = 200


def written(files: MindFiles, resident: str) -> tuple[str, ...]:
    """The goals that a person has put in the file."""
    lines = (line for line in files.notes(resident, "goals.md").persons if not line.startswith(("#", "<!--")))
    # Somebody who rewords the engine's line leaves its note of progress behind it.
    reworded = (PROGRESS.sub("", list_item_text(line)) for line in lines)
    goals = tuple(line for line in reworded if any(map(str.isalpha, line)))
    if len(goals) > MOST_WRITTEN_GOALS:
        files.tell(f"agents/{resident}/goals.md: only your last {MOST_WRITTEN_GOALS} goals are pursued. Remove some.")
    return goals[-MOST_WRITTEN_GOALS:]


def rewrite(files: MindFiles, resident: str, lines: tuple[str, ...]) -> Rewrite | None:
    """The rewrite that puts these lines in the file, or None if it has them already."""
    notes = files.notes(resident, "goals.md")
    same = notes.own == tuple(map(as_listed, lines))
    return None if same else Rewrite(resident, "goals.md", notes.digest, lines)
