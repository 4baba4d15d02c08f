"""Spreads work over an existing Ray cluster, each node of which has Mohalla installed."""

import logging
import socket
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar
from urllib.parse import urlsplit

from engine.errors import TownError

Job = TypeVar("Job")
Result = TypeVar("Result")


def on_ray(address: str, work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """Runs `work` on each job on the cluster, and yields the results in the order that they finish."""
    try:
        import ray
    except ImportError as error:
        raise TownError('--ray needs Ray. In the checkout, run: pip install ".[ray]"') from error
    try:
        _knock(address)
        ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError) as error:
        raise TownError(f"No Ray cluster answers at {address} ({error}). Start one with: ray start --head") from error
    try:
        # `work` contains the town, so it is stored once and sent to each node once.
        shared, task = ray.put(work), ray.remote(_do)
        waiting = [task.remote(shared, job) for job in jobs]
        while waiting:
            (finished,), waiting = ray.wait(waiting)
            yield ray.get(finished)
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", None)
        if isinstance(cause, TownError):
            raise cause from None
        fix = "Check that each node has this Mohalla installed."
        raise TownError(f"Ray could not run a trial. {fix}\n{error}") from None
    finally:
        ray.shutdown()


def _do(work: Callable[[Job], Result], job: Job) -> Result:
    return work(job)


def _knock(address: str) -> None:
    """Checks that the cluster answers, because Ray itself would keep trying a dead address for minutes."""
    parts = urlsplit(address if "://" in address else f"//{address}")
    if parts.hostname and parts.port:
        socket.create_connection((parts.hostname, parts.port), timeout=5).close()
