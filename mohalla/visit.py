"""Wires up an interview from outside a running town."""

from collections.abc import Callable
from pathlib import Path

from engine.mind.interview import Interview, interview
from engine.store.archive import Archive
from mohalla.settings import connect


async def visit(
    folder: Path, archive: Archive, resident: str, question: str, llm: str | None, tell: Callable[[str], None]
) -> Interview:
    models = await connect(llm, tell)
    return await interview(folder, archive, models, resident, question)
