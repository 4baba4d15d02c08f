"""Makes new towns from the ready-made ones."""

from pathlib import Path

from engine.errors import TownError, suggestion
from engine.store.authored import founding
from mohalla.locations import CHECKOUT, Folder


def ready_made() -> dict[str, Path]:
    # An installed copy carries them inside the package.
    found = sorted([*CHECKOUT.glob("towns/*"), *CHECKOUT.glob("mohalla/towns/*")])
    towns = {"gurgaon": CHECKOUT} | {path.name: path for path in found}
    return {name: path for name, path in towns.items() if (path / "world" / "map.json").exists()}


def new_town(folder: Folder, source: str = "gurgaon", residents: int | None = None) -> Path:
    """Makes a fresh town in `folder`, with more or fewer `residents` if asked.

    `source` is the name of a ready-made town, or the folder of any other.
    """
    towns = ready_made()
    if source.casefold() not in towns and not Path(source).expanduser().is_dir():
        raise TownError(f'There is no ready-made town called "{source}". {suggestion(source, towns)}')
    founding.new_town(Path(folder), towns.get(source.casefold()) or Path(source).expanduser(), residents)
    return Path(folder)
