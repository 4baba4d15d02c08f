"""What the benchmarks share."""

import resource
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import ParamSpec, TypeVar

from mohalla import Town
from mohalla.locations import CHECKOUT

PROGRAM = (sys.executable, str(CHECKOUT / "main.py"))
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="mohalla-bench-") as folder:
        yield Path(folder)


def require_model(town: Town) -> str:
    if town.models.client is None:
        raise SystemExit("This benchmark needs a model. Set LLM_PRIMARY, or run: make bench-model")
    return str(town.models.client.backend)


def apart(work: Callable[Arguments, Result], *values: Arguments.args, **named: Arguments.kwargs) -> Result:
    """In a fresh process, so that it has memory and caches of its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *values, **named).result()


def peak_megabytes() -> float:
    """On Linux, getrusage would count the peak of the process that started this one."""
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1e3


def bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def verdict(met: bool) -> str:
    return "" if met else "  MISSED"
