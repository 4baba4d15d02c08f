"""What the benchmarks share."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mohalla import Town, new_town


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="mohalla-bench-") as folder:
        yield Path(folder)


@contextmanager
def scratch_town(residents: int | None = None, llm: str | None = "offline", **options: Any) -> Iterator[Town]:
    """A fresh Gurgaon. With `llm` as None, it is on the backend that the settings name."""
    with scratch() as folder, Town(new_town(folder / "town", residents=residents), llm=llm, **options) as town:
        if llm is None and town.models.line is None:
            raise SystemExit("This benchmark needs a model. Set LLM_PRIMARY, or run: make bench-model")
        yield town


def verdict(met: bool) -> str:
    return "" if met else "  MISSED"
