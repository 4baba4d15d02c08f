"""A town's folder may have come from a stranger, so every path in it is resolved here and held inside it."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from engine.errors import TownError

FOLLOW_LINKS = "MOHALLA_FOLLOW_LINKS"
"""This variable is read only from the environment, since a .env can come with a stranger's town."""
_PARTS = ("world", "agents", "meetings", "backups")
_LEAVES = re.compile(r"(?:^|[/\\])\.\.(?:[/\\]|$)|\0")
_OPENED = re.compile(
    r"(?:agents/[^/]+/(?:soul|memory|goals|diary)\.md|world/.+\.(?:json|toml))(?:\.part)?|agents/[^/]+\.(?:png|jpe?g|webp)"
    r"|world/(?:history\.db.*|\.lock|inbox)|(?:agents|meetings)/[^/.][^/]*(?<!\.md)(?<!\.txt)|backups/migration\.part"
)


class Outside(TownError):
    pass


def inside(root: Path, file: str) -> Path:
    """Where `file`, such as "agents/asha/diary.md", really is. It need not exist yet."""
    if _LEAVES.search(file) or file.partition("/")[0] not in _PARTS:
        raise Outside(f'"{file}" is no part of a town, so it is left alone.')
    if _is_plain(root, file):
        return root / file
    home = root.resolve()
    real = Path(os.path.realpath(home / file))
    if real != home / file and not _is_a_town_s_file(real, home, file) and not _follows_links():
        raise Outside(
            f"{file}: it is a link to {real}, which is not one of this town's files, so it is not followed. "
            f"Put a copy in its place. If you made the link yourself, set {FOLLOW_LINKS}=1 in the environment."
        )
    if real.exists() and not (real.is_file() or real.is_dir()):
        raise Outside(f"{file}: it is a pipe or a device, and not a file. Remove it.")
    return real


def is_inside(root: Path, file: str) -> bool:
    try:
        inside(root, file)
    except Outside:
        return False
    return True


def stray_links(root: Path, folder: str = "") -> Iterator[str]:
    """A message for each link that the town would have to follow out of itself."""
    for file in sorted(f"{folder}/{path.name}" for path in (root / folder).glob("*")) if folder else _PARTS:
        try:
            if (not folder or _OPENED.fullmatch(file)) and (root / file).is_symlink():
                inside(root, file)
        except Outside as refusal:
            yield str(refusal)
        else:
            if not folder or (folder in ("agents", "world") and (root / file).is_dir()):
                yield from stray_links(root, file)


def _is_plain(root: Path, file: str) -> bool:
    """Whether a path has no link or Windows junction on the way. It is asked at every turn, so must be quick."""
    way = os.fspath(root)
    for name in file.split("/"):
        try:
            status = os.lstat(way := f"{way}/{name}")
        except OSError:
            break
        is_junction = getattr(status, "st_reparse_tag", None)
        if is_junction or not (stat.S_ISDIR(status.st_mode) or stat.S_ISREG(status.st_mode)):
            return False
    return True


def _is_a_town_s_file(real: Path, home: Path, file: str) -> bool:
    """Whether a link leads to the town's own file of the same kind, so that memory.md cannot stand for a .env."""
    is_within = any(real.is_relative_to(home / part) for part in ("agents", "world"))
    return is_within and real.suffix == Path(file).suffix and real.name.startswith(".") == ("/." in file)


def _follows_links() -> bool:
    return os.environ.get(FOLLOW_LINKS, "").strip().casefold() in ("1", "true", "yes", "on")
