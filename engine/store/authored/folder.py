"""The files that people write: town.toml, map.json, events.json, lives.toml, defaults.toml and the souls."""

import operator
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from engine.errors import TownError
from engine.state.people.soul import Soul
from engine.state.places.map import TownMap
from engine.state.repertoire import Repertoire, RepertoireFile
from engine.state.town.blueprint import Blueprint, Dangling
from engine.state.town.calendar import Calendar
from engine.state.town.config import TownConfig
from engine.state.town.defaults import Defaults, completed
from engine.store.authored.souls.reading import soul_from
from engine.store.authored.wrong_names import unread_files
from engine.store.text_files import parsing, paths, resources, saving, textfile
from engine.store.text_files.validation import InvalidFile, Model, names_any

LIVES, DEFAULTS = "world/lives.toml", "world/defaults.toml"
MAX_RESIDENTS = 2000
MAX_WORLD_FILE_BYTES = 1_000_000
MAX_SOUL_BYTES = 100_000
_SOUL = "agents/{}/soul.md"
Parsed = TypeVar("Parsed")
_BLIND_WITHOUT = {
    "world/town.toml": ("is not a routine", "listed under [goods]", "is not an office"),
    "world/map.json": ("is not a place",),
}
"""For each file, the messages about other files that would be false alarms while it is unreadable."""
_TO_MEAN_NOTHING = {".json": "{}", ".toml": "a comment, such as # none"}


@dataclass(frozen=True)
class Survey:
    town: Blueprint
    """The town as far as it can be read. Whatever is invalid has been left out."""
    faults: list[str]
    lost: frozenset[str] = frozenset()
    unread: frozenset[str] = frozenset()

    def dangling(self) -> list[Dangling]:
        """The names that point at nothing, except those that do so only because of another error."""
        blind = [words for file in self.unread for words in _BLIND_WITHOUT.get(file, ())]
        found = [name for name in self.town.dangling() if not names_any(name.message, self.lost)]
        return [name for name in found if not any(words in name.message for words in blind)]


class TownFolder:
    """Reads a file again only when it has changed, so that it can be asked every tick."""

    def __init__(
        self,
        root: Path,
        on_read: Callable[[str, str], None] = lambda file, text: None,
        last_seen: Callable[[str], str] | None = None,
    ) -> None:
        """With `last_seen`, which gives a file's text from an earlier run, a half-saved file stays as it was."""
        self.root = root
        self.half_saved: dict[str, str] = {}
        """A message for each file that is half saved, and whose earlier text is still in use."""
        self.saved_as: dict[str, str] = {}
        """The encoding of each file that has been read, in an editor's words."""
        self._on_read, self._last_seen = on_read, last_seen
        self._parsed: dict[str, tuple[textfile.Signature, str, Any]] = {}
        """Each file's signature, text and parsed value, from when it was last valid."""
        self._texts: dict[str, str] = {}
        self._soulless: list[str] = []
        self._last: Blueprint | None = None
        self._last_files: tuple[object, ...] = ()

    @property
    def skipped(self) -> list[str]:
        """A message for each folder or file that looks as if it were meant to be read, and is not."""
        return list(unread_files(self.root, self._soulless))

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
                if isinstance(error, InvalidFile) and error.rest is not None:
                    lost.update(error.lost)
                    return cast(Parsed, error.rest)
                unread.add(file)
                return parse(stand_in, file)

        def from_json(model: type[Model], blank: str) -> Callable[[str, str], Model]:
            return lambda text, file: parsing.from_json(model, text or blank, file, with_comments=True)

        most = MAX_WORLD_FILE_BYTES
        config = attempt("world/town.toml", partial(parsing.from_toml, TownConfig), "", most)
        town_map = attempt("world/map.json", from_json(TownMap, ""), '{"locations": ["Somewhere"]}', most)
        calendar = attempt("world/events.json", from_json(Calendar, "{}"), "{}", most)
        own = attempt(LIVES, _repertoire_from, "", most)
        defaults = attempt(DEFAULTS, partial(parsing.from_toml, Defaults), "", most)
        souls = {
            resident: attempt(f"agents/{resident}/soul.md", partial(soul_from, resident), "?", MAX_SOUL_BYTES)
            for resident in self._residents()
        }
        faults += _namesakes(list(souls.values()))
        if not (souls or may_be_empty):
            faults += ["agents/: nobody lives here. Add a resident with: mohalla add NAME", *self.skipped]
        last, files = self._last, (config, town_map, calendar, own, defaults)
        if not (last and all(map(operator.is_, files, self._last_files)) and last.souls == souls):
            tables, texts = (*_built_in(), own), dict(self._texts)
            stated = Blueprint(config, town_map, calendar, souls, repertoire=tables, texts=texts)
            last = completed(
                stated, defaults if defaults.model_fields_set else _defaults_by_ruleset().get(config.ruleset)
            )
        if not faults:
            self._last, self._last_files = last, files
        return Survey(last, faults, frozenset(lost), frozenset(unread))

    def latest_soul(self, soul: Soul) -> Soul:
        """A soul with any edit made since the tick began. One that is invalid just now stays as it was."""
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
        if known is None or signature != known[0]:
            self.half_saved.pop(file, None)
            found = textfile.read_in(self.root, file, limit)
            text, before = found.text, known and known[1]
            if self._last_seen and (doubt := self._doubt(file, signature, text, before)):
                text, signature = self._last_seen(file) if before is None else before, textfile.NEVER_READ
                if before is None and not text:
                    raise TownError(f"{file}: {doubt}")
                self.half_saved[file] = f"{file}: {doubt} Until then the town runs on the file as it was."
            self._on_read(file, text)
            if not known or text != self._texts[file] or text != before:
                self.saved_as[file], self._texts[file] = saved_as(found), text
                known = signature, text, parse(text, file)
            known = self._parsed[file] = signature, text, known[2]
        return cast(Parsed, known[2])

    def _doubt(self, file: str, signature: textfile.Signature, text: str, before: str | None) -> str | None:
        """Why the `text` that was just read may not be what its author means. `before` is from earlier in this run."""
        if saving.is_under_way(self.root / file, signature):
            return "another program is still writing it. Let that finish, or close it."
        if not text.strip() and (before or (signature and self._last_seen and self._last_seen(file)) or "").strip():
            nothing = _TO_MEAN_NOTHING.get(Path(file).suffix) if file != "world/map.json" else None
            fix = f"If you mean it to say nothing, let it hold {nothing}" if nothing else "Put its text back"
            return f"it is {'empty' if signature else 'missing'}. {fix}."
        if before and saving.is_recent(signature) and saving.looks_cut_short(text, before):
            seconds = saving.LONGEST_SAVE_SECONDS
            return f"its end is missing, as during a save. The change counts once it has stood for {seconds} seconds."
        return None

    def _residents(self) -> list[str]:
        agents = self.root / "agents"
        folders = sorted(entry.name for entry in os.scandir(agents) if entry.is_dir()) if agents.is_dir() else []
        folders = [name for name in folders if not name.startswith((".", "__"))]
        if len(folders) > MAX_RESIDENTS:
            raise TownError(f"agents/: {len(folders)} residents, and the limit is {MAX_RESIDENTS}. Remove some.")
        # A folder that comes back is read, and so journalled, again.
        for file in {file for file in self._parsed if file.startswith("agents/")} - {*map(_SOUL.format, folders)}:
            del self._parsed[file]
            self.half_saved.pop(file, None)
        living = [n for n in folders if f"agents/{n}/soul.md" in self._parsed or (agents / n / "soul.md").exists()]
        self._soulless = sorted(set(folders) - set(living))
        return living


def saved_as(found: textfile.Text) -> str:
    name = textfile.ENCODINGS[found.style.encoding.removesuffix("-le").removesuffix("-be")]
    return "Rich Text" if parsing.is_rich(found.text) else name


def _repertoire_from(text: str, file: str) -> RepertoireFile:
    try:
        return RepertoireFile(file, text, parsing.from_toml(Repertoire, text, file))
    except InvalidFile as error:
        raise TownError(str(error)) from error


@resources.cached
def _built_in() -> tuple[RepertoireFile, ...]:
    """The tables of moves and ambitions that ship, and any plugin's."""
    files = (found for pattern in ("tables/*.toml", "lives.toml") for found in resources.tables(pattern, Repertoire))
    return tuple(RepertoireFile(str(file), file.read_text("utf-8", "replace"), tables, True) for file, tables in files)


@resources.cached
def _defaults_by_ruleset() -> dict[str | None, Defaults]:
    return {stock.ruleset: stock for _, stock in resources.tables("stock.toml", Defaults)}


def _namesakes(souls: list[Soul]) -> list[str]:
    first: dict[str, str] = {}
    return [
        f'agents/{soul.id}/soul.md: the name "{soul.name}" is also that of agents/{other}. Give one another name.'
        for soul in souls
        if (other := first.setdefault(soul.name.casefold(), soul.id)) != soul.id
    ]
