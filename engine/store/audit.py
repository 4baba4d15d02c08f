"""Checks that a history is whole, and compares the residents' files with what was last written to them."""

from pathlib import Path

from engine.store.history import state_file
from engine.store.history.archive import Archive
from engine.store.history.database import open_for_reading
from engine.store.history.packing import damaged
from engine.store.mind_files import diary
from engine.store.mind_files.current_files import pending_in, read_notes
from engine.store.text_files import textfile


def audit(root: Path) -> tuple[int | None, list[str]]:
    """Returns the last tick, and notes on what people have changed. It raises only if the history is damaged."""
    state_file.refuse_if_not_ours(root)
    database = open_for_reading(root)
    if database is None:
        return None, []
    with Archive(database) as archive:
        archive.rows("BEGIN")
        verdict = archive.rows("PRAGMA quick_check")[0][0]
        world = archive.world()
        ticks, events = (archive.rows(f"SELECT count(*) FROM {table}")[0][0] for table in ("states", "events"))
        expected = (world.tick + 1 - max(0, archive.first_tick - 1), world.last_event - archive.pruned_events)
        if verdict != "ok" or (ticks, events) != expected:
            cause = verdict if verdict != "ok" else "ticks or events are missing from it"
            raise damaged(cause)
        written: dict[str, list[str]] = {resident: [] for resident in world.residents}
        for write in (write for writes in archive.writes().values() for write in writes if "heading" in write):
            written.get(write["resident"], []).append(write["heading"])
        notes = [note for resident in world.residents for note in _compare(root, archive, resident, written[resident])]
        if pending_in(database):
            notes.append("The last tick's file writes are not finished. The next start completes them.")
        return world.tick, notes


def _compare(root: Path, archive: Archive, resident: str, written: list[str]) -> list[str]:
    if not (root / "agents" / resident).is_dir():
        return [f"agents/{resident} is gone, so they move away at the next tick. Their past stays in the history."]
    present = {entry.heading for entry in diary.entries(diary.read(root, resident))}
    notes = []
    if missing := [heading for heading in written if heading not in present]:
        notes.append(
            f"agents/{resident}/diary.md lacks {len(missing)} of its {len(written)} entries, from {missing[0]}. "
            "What a person removes stays removed."
        )
    for file in (f"agents/{resident}/{name}" for name in ("memory.md", "goals.md")):
        known = archive.rows("SELECT digest FROM files WHERE path = ?", file)
        if known and known[0][0] != textfile.digest(read_notes(root, file).text):
            notes.append(f"{file} has been edited. The edit counts from their next turn.")
    return notes
