"""Wires up an interview from outside a running town."""

from collections.abc import Callable
from pathlib import Path

from engine.llm.switchboard import Switchboard
from engine.mind.interview import Interview, interview
from engine.store.archive import Archive
from mohalla.settings import load_settings


async def visit(
    folder: Path, archive: Archive, resident: str, question: str, llm: str | None, tell: Callable[[str], None]
) -> Interview:
    models = Switchboard(load_settings(llm_primary=llm, llm_when_down="instinct"), tell)
    await models.start()
    if models.settings.llm_primary != "auto":
        await models.insist(tell)
    return await interview(folder, archive, models, resident, question)
