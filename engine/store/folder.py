"""The files that people write: town.toml, map.json, events.json, lives.toml and the souls."""

import operator
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from engine.errors import TownError
from engine.state.blueprint import Blueprint, Dangling
from engine.state.calendar import Calendar
from engine.state.config import TownConfig
from engine.state.map import TownMap
from engine.state.repertoire import Repertoire, RepertoireFile
from engine.state.soul import Soul
from engine.state.stock import Stock, completed
from engine.store import parsing, paths, resources, textfile
from engine.store.decoding import ENCODINGS
from engine.store.misnamed import overlooked
from engine.store.souls.reading import soul_from
from engine.store.validating import Faulty, Model, names_any

LIVES = "world/lives.toml"
MAX_RESIDENTS = 2000
MAX_WORLD_FILE_BYTES = 1_000_000
MAX_SOUL_BYTES = 100_000
Parsed = TypeVar("Parsed")
_BLIND_WITHOUT = {
    "world/town.toml": ("is not a routine", "listed under [goods]", "is not an office"),
    "world/map.json": ("is not a place",),
}
"""What cannot be said of the other files while one is unreadable."""
_DOCUMENTS = {"PK\x03\x04": "a Word or Pages document", "%PDF-": "a PDF", "ÐÏ\x11à": "a Word document"}


@dataclass(frozen=True)
class Survey:
    town: Blueprint
    """As far as it can be made out. Whatever is at fault has been left out of it."""
    faults: list[str]
    lost: frozenset[str] = frozenset()
    unread: frozenset[str] = frozenset()

    def dangling(self) -> list[Dangling]:
        """Without what only follows from a fault."""
        blind = [words for file in self.unread for words in _BLIND_WITHOUT.get(file, ())]
        found = [name for name in self.town.dangling() if not names_any(name.message, self.lost)]
        return [name for name in found if not any(words in name.message for words in blind)]


class TownFolder:
    """Reads a file again only when it has changed, so that it can be asked every tick."""

    def __init__(self, root: Path, on_read: Callable[[str, str], None] = lambda file, text: None) -> None:
        self.root = root
        self.skipped: list[str] = []
        """A message for each folder or file that looks as if it were meant to be read, and is not."""
        self.saved_as: dict[str, str] = {}
        """The encoding of each file that has been read, in an editor's words."""
        self._on_read = on_read
        self._parsed: dict[str, tuple[textfile.Signature, Any]] = {}
        self._remarks: dict[str, list[str]] = {}
        self._texts: dict[str, str] = {}
        self._last: Blueprint | None = None
        self._last_files: tuple[object, ...] = ()

    def blueprint(self, *, may_be_empty: bool = False) -> Blueprint:
        """The town as its files now stand. Raises one error that lists every fault."""
        survey = self.survey(may_be_empty=may_be_empty)
        if survey.faults:
            raise TownError("\n".join(survey.faults))
        return survey.town

    def survey(self, *, may_be_empty: bool = False) -> Survey:
        self.require_town()
        # Later on, each path is checked as it is used.
        faults = [] if self._last else list(paths.stray_links(self.root))
        lost, unread = set[str](), set[str]()

        def attempt(file: str, parse: Callable[[str, str], Parsed], stand_in: str, limit: int) -> Parsed:
            try:
                return self._parse(file, parse, limit)
            except TownError as error:
                if not (isinstance(error, paths.Outside) and any(file.startswith(f.split(":")[0]) for f in faults)):
                    faults.extend(str(error).splitlines())
                if isinstance(error, Faulty) and error.rest is not None:
                    lost.update(error.lost)
                    return cast(Parsed, error.rest)
                unread.add(file)
                return parse(stand_in, file)

        def from_json(model: type[Model], blank: str) -> Callable[[str, str], Model]:
            return lambda text, file: parsing.from_json(model, text or blank, file, self._remarks[file].append)

        most = MAX_WORLD_FILE_BYTES
        config = attempt("world/town.toml", partial(parsing.from_toml, TownConfig), "", most)
        town_map = attempt("world/map.json", from_json(TownMap, ""), '{"locations": ["Somewhere"]}', most)
        calendar = attempt("world/events.json", from_json(Calendar, "{}"), "{}", most)
        own = attempt(LIVES, _repertoire_from, "", most)
        souls = {
            resident: attempt(f"agents/{resident}/soul.md", partial(soul_from, resident), "?", MAX_SOUL_BYTES)
            for resident in self._residents()
        }
        faults += _namesakes(list(souls.values()))
        if not (souls or may_be_empty):
            faults += ["agents/: nobody lives here. Add a resident with: mohalla add NAME", *self.skipped]
        last, files = self._last, (config, town_map, calendar, own)
        if not (last and all(map(operator.is_, files, self._last_files)) and last.souls == souls):
            remarks = tuple(remark for remarks in self._remarks.values() for remark in remarks)
            tables, texts = (*_built_in(), own), dict(self._texts)
            stated = Blueprint(config, town_map, calendar, souls, remarks=remarks, repertoire=tables, texts=texts)
            last = completed(stated, _stocks())
        if not faults:
            self._last, self._last_files = last, files
        return Survey(last, faults, frozenset(lost), frozenset(unread))

    def latest_soul(self, soul: Soul) -> Soul:
        """With any edit made since the tick began. A soul that is broken just now stays as it was."""
        try:
            return self._parse(f"agents/{soul.id}/soul.md", partial(soul_from, soul.id), MAX_SOUL_BYTES)
        except TownError:
            return soul

    def require_town(self) -> None:
        if not (self.root / "world" / "map.json").exists():
            raise TownError(f"{self.root} is not a town: it has no world/map.json. Make one with: mohalla new DIR")

    def _parse(self, file: str, parse: Callable[[str, str], Parsed], limit: int) -> Parsed:
        signature = textfile.signature(f"{self.root}/{file}")
        known = self._parsed.get(file)
        # Some editors remove a file for a moment while they save it.
        if known is None or (signature is not None and signature != known[0]):
            self._remarks[file] = []
            found = textfile.read_in(self.root, file, limit)
            text = found.text
            if kind := next((kind for start, kind in _DOCUMENTS.items() if text.startswith(start)), None):
                raise TownError(f"{file}: it is {kind}, whatever its name. Save it as plain text.")
            self.saved_as[file] = saved_as(found)
            self._on_read(file, text)
            self._texts[file] = text
            known = self._parsed[file] = signature, parse(text, file)
        return cast(Parsed, known[1])

    def _residents(self) -> list[str]:
        agents = self.root / "agents"
        folders = sorted(entry.name for entry in os.scandir(agents) if entry.is_dir()) if agents.is_dir() else []
        folders = [name for name in folders if not name.startswith((".", "__"))]
        if len(folders) > MAX_RESIDENTS:
            raise TownError(f"agents/: {len(folders)} residents, and the limit is {MAX_RESIDENTS}. Remove some.")
        living = [n for n in folders if f"agents/{n}/soul.md" in self._parsed or (agents / n / "soul.md").exists()]
        self.skipped = list(overlooked(self.root, sorted(set(folders) - set(living))))
        return living


def saved_as(found: textfile.Text) -> str:
    name = ENCODINGS.get(found.style.encoding, found.style.encoding)
    return "Rich Text" if parsing.is_rich(found.text) else f"{name} mixed with another" if found.is_mixed else name


def _repertoire_from(text: str, file: str) -> RepertoireFile:
    try:
        return RepertoireFile(file, text, parsing.from_toml(Repertoire, text, file))
    except Faulty as error:
        raise TownError(str(error)) from error


@resources.cached
def _built_in() -> tuple[RepertoireFile, ...]:
    """Those that ship, and any plugin's."""
    files = (found for pattern in ("tables/*.toml", "lives.toml") for found in resources.tables(pattern, Repertoire))
    return tuple(RepertoireFile(str(file), file.read_text("utf-8", "replace"), tables, True) for file, tables in files)


@resources.cached
def _stocks() -> dict[str, Stock]:
    return {stock.ruleset: stock for _, stock in resources.tables("stock.toml", Stock)}


def _namesakes(souls: list[Soul]) -> list[str]:
    first: dict[str, str] = {}
    return [
        f'agents/{soul.id}/soul.md: the name "{soul.name}" is also that of agents/{other}. Give one another name.'
        for soul in souls
        if (other := first.setdefault(soul.name.casefold(), soul.id)) != soul.id
    ]
