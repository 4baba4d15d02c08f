"""The town that every run of an experiment starts from, frozen as one value that can be sent to any worker."""

import hashlib
import io
import zipfile
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from engine.store.authored import founding
from engine.store.copies import forking
from engine.store.history.archive import Archive
from engine.store.history.database import open_for_writing
from engine.store.history.packing import EVENT, FILE, event_json

_READ_BY_THE_RULES = (".md", ".json", ".toml")


@dataclass(frozen=True)
class Origin:
    packed: bytes = field(repr=False)
    digest: str
    """A hash of everything in the town that can change a run. The folder's path is no part of it."""
    start: int | None

    @classmethod
    def of(cls, source: Path, residents: int | None, start: int | None) -> Self:
        """A fresh town from the files in `source`, or else that town as it was after the tick `start`."""
        digest, packed = hashlib.sha256(), io.BytesIO()
        with TemporaryDirectory() as scratch, zipfile.ZipFile(packed, "w") as bundle:
            root = Path(scratch) / "town"
            if start is None:
                founding.new_town(root, source, residents)
            else:
                forking.fork(source, root, start, None)
                digest.update(_settle_the_past(root))
            for path in sorted(path for path in root.rglob("*") if path.is_file()):
                name = path.relative_to(root).as_posix()
                if path.suffix in _READ_BY_THE_RULES:
                    digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
                if path.suffix in (*_READ_BY_THE_RULES, *founding.PORTRAITS) or name == FILE:
                    bundle.write(path, name)
        return cls(packed.getvalue(), digest.hexdigest(), start)

    def unpack(self, folder: Path) -> None:
        with zipfile.ZipFile(io.BytesIO(self.packed)) as bundle:
            bundle.extractall(folder)


def _settle_the_past(root: Path) -> bytes:
    """Removes the replies that a fork inherited, and returns a hash of its history."""
    with closing(open_for_writing(root)) as database:
        # What the town went on to be told may have come from a model with other settings.
        database.execute("DELETE FROM inherited")
        archive = Archive(database)
        digest = hashlib.sha256(f"{archive.world().model_dump_json()}{sorted(archive.omitted())}".encode())
        for row in database.execute(f"SELECT {EVENT} FROM events ORDER BY id"):
            digest.update(event_json(*row).encode(errors="replace"))
    return digest.digest()
