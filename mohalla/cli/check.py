"""check: only a fault in the town fails it."""

from collections.abc import Iterator
from pathlib import Path

import typer

from engine.errors import TownError, suggestion
from engine.mind.phrasebook import phrasebook
from engine.rulesets import vetted
from engine.state.blueprint import Blueprint
from engine.store import audit
from engine.store.folder import TownFolder
from mohalla.cli.check_backend import Finding, backend_findings
from mohalla.cli.terminal import LlmOption, TownOption, say, town_folder
from viewer.desktop.display import why_no_display


def check(town: TownOption = None, llm: LlmOption = None) -> None:
    """Check the town's files, its history against the diaries, the backend and the display."""
    root, faults = town_folder(town), 0
    TownFolder(root).require_town()
    for findings in (_files(root), _history(root), backend_findings(llm), _display()):
        for level, message in findings:
            faults += level == "FAULT"
            say(f"{level:<5}  {message}")
    if faults:
        raise typer.Exit(1)


def _files(root: Path) -> Iterator[Finding]:
    folder = TownFolder(root)
    try:
        town = vetted(folder.blueprint())
    except TownError as error:
        yield from (("FAULT", line) for line in str(error).splitlines())
        return
    dangling = list(town.dangling())
    if all(name.harmless for name in dangling):
        yield "ok", f"{town.config.name}: {len(town.souls)} residents and {len(town.map.places)} places."
    yield from (("note" if name.harmless else "FAULT", name.message) for name in dangling)
    yield from (("note", message) for message in (*folder.skipped, *_oddities(town)))


def _oddities(town: Blueprint) -> Iterator[str]:
    manners = phrasebook(town.config.language).manners
    for soul in town.souls.values():
        if soul.front.manner and soul.front.manner.casefold() not in manners:
            mend = suggestion(soul.front.manner, manners)
            yield f'agents/{soul.id}/soul.md: instinct has no manner "{soul.front.manner}". {mend}'
    if not any(place.meal or town.config.money.groceries in place.sells for place in town.map.locations):
        yield 'world/map.json: there is nowhere to get food. Give a place a "meal".'


def _history(root: Path) -> Iterator[Finding]:
    try:
        tick, notes = audit.audit(root)
    except TownError as error:
        yield "FAULT", str(error)
        return
    yield "ok", "The town has not begun." if tick is None else f"The history is whole, up to tick {tick}."
    yield from (("note", note) for note in notes)


def _display() -> Iterator[Finding]:
    why = why_no_display()
    yield ("note", f"{why} The page will be served without a window.") if why else ("ok", "There is a display.")
