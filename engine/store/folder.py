"""The files that people write: town.toml, map.json, events.json and the souls."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from engine.errors import TownError
from engine.state.blueprint import Blueprint
from engine.state.calendar import Calendar
from engine.state.config import TownConfig
from engine.state.map import TownMap
from engine.state.soul import Soul
from engine.store import parsing, textfile
from engine.store.souls.reading import soul_from

MAX_RESIDENTS = 2000
MAX_WORLD_FILE_BYTES = 1_000_000
MAX_SOUL_BYTES = 100_000
Parsed = TypeVar("Parsed")


class TownFolder:
    """Reads a file again only when it has changed, so that it can be asked every tick."""

    def __init__(self, root: Path, on_read: Callable[[str, str], None] = lambda file, text: None) -> None:
        self.root = root
        self.skipped: list[str] = []
        """A message for each folder under agents/ that makes no resident."""
        self._on_read = on_read
        self._parsed: dict[str, tuple[textfile.Signature, Any]] = {}
        self._last: Blueprint | None = None

    def blueprint(self) -> Blueprint:
        """The town as its files now stand. Raises one error that lists every file at fault."""
        self.require_town()
        faults: list[str] = []

        def attempt(file: str, parse: Callable[[str, str], Parsed], limit: int = MAX_WORLD_FILE_BYTES) -> Parsed:
            try:
                return self._parse(file, parse, limit)
            except TownError as error:
                faults.append(str(error))
                return cast(Parsed, None)

        config = attempt("world/town.toml", partial(parsing.from_toml, TownConfig))
        town_map = attempt("world/map.json", partial(parsing.from_json, TownMap))
        calendar = attempt("world/events.json", lambda text, file: parsing.from_json(Calendar, text or "{}", file))
        souls = {
            resident: attempt(f"agents/{resident}/soul.md", partial(soul_from, resident), MAX_SOUL_BYTES)
            for resident in self._residents()
        }
        faults += _namesakes([soul for soul in souls.values() if soul])
        if faults:
            raise TownError("\n".join(faults))
        last = self._last
        same_world = last and last.config is config and last.map is town_map and last.calendar is calendar
        if not (last and same_world and last.souls == souls):
            last = self._last = Blueprint(config, town_map, calendar, souls)
        return last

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
        signature = textfile.signature(self.root / file)
        known = self._parsed.get(file)
        # Some editors remove a file for a moment while they save it.
        if known is None or (signature is not None and signature != known[0]):
            text = textfile.read(self.root / file, file, limit).text
            self._on_read(file, text)
            known = self._parsed[file] = signature, parse(text, file)
        return cast(Parsed, known[1])

    def _residents(self) -> list[str]:
        agents = self.root / "agents"
        folders = sorted(path.name for path in agents.iterdir() if path.is_dir()) if agents.is_dir() else []
        folders = [name for name in folders if not name.startswith((".", "__"))]
        if len(folders) > MAX_RESIDENTS:
            raise TownError(f"agents/: {len(folders)} residents, and the limit is {MAX_RESIDENTS}. Remove some.")
        living = [n for n in folders if f"agents/{n}/soul.md" in self._parsed or (agents / n / "soul.md").exists()]
        self.skipped = [
            f"agents/{name}: there is no soul.md in it, so nobody lives there. Add one, or remove the folder."
            for name in sorted(set(folders) - set(living))
        ]
        if not living:
            raise TownError("agents/: nobody lives here. Add a resident with: mohalla add NAME")
        return living


def _namesakes(souls: list[Soul]) -> list[str]:
    first: dict[str, str] = {}
    return [
        f'agents/{soul.id}/soul.md: the name "{soul.name}" is also that of agents/{other}. Give one another name.'
        for soul in souls
        if (other := first.setdefault(soul.name.casefold(), soul.id)) != soul.id
    ]
